#pragma once

#include "analyses/common/analysis.h"

/// For Analysis::check.
namespace spectau::ntf {

void checkAmounts(const Dataset& data, const Settings& settings, const Result& result);
void checkFactors(const Dataset& data, const Settings& settings, const Result& result);
void checkRanks(const Dataset& data, const Settings& settings, const Result& result);

} // namespace spectau::ntf
