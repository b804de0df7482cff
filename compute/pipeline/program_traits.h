#pragma once

#include "base/parameters.h"

namespace spectau::pipeline {

/// What the conditions of parameters may ask of the vertex program that these settings choose: "program-takes" lists
/// its parameters that --param leaves to other flags. It is empty if they choose none, or one that cannot be parsed.
[[nodiscard]] Settings traitsOfProgram(const Settings& parameters);

} // namespace spectau::pipeline
