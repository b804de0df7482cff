#pragma once

#include "analyses/common/analysis.h"

/// For Analysis::check.
namespace spectau::stability {

void checkDeviations(const Dataset& data, const Settings& settings, const Result& result);

} // namespace spectau::stability
