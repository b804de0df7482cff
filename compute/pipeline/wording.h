#pragma once

#include "base/message.h"
#include "base/parameters.h"

namespace spectau::pipeline {

/// How a front end names a parameter. The choice is null unless the message names one.
using Spelling = std::function<std::string(const Parameter&, const Choice*)>;

/// A message in the words of a front end. Its parameters are sought among `own`, and then in the catalog. A flag that
/// neither has, such as one for the command line's output, stays a flag.
[[nodiscard]] std::string worded(const Message& message, const Spelling& spelling,
                                 const std::vector<Parameter>& own = {});

} // namespace spectau::pipeline
