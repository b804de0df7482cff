#pragma once

#include "analyses/common/analysis.h"

/// For Analysis::check.
namespace spectau::graph {

void checkValues(const Dataset& data, const Settings& settings, const Result& result);

} // namespace spectau::graph
