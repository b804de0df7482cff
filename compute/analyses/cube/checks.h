#pragma once

#include "analyses/common/analysis.h"

/// For Analysis::check.
namespace spectau::cube {

void checkScores(const Dataset& data, const Settings& settings, const Result& result);

} // namespace spectau::cube
