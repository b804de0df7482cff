#pragma once

#include "analyses/common/analysis.h"

/// For Analysis::check.
namespace spectau::clock {

void checkDeviations(const Dataset& data, const Settings& settings, const Result& result);
void checkHat(const Dataset& data, const Settings& settings, const Result& result);
void checkDynamic(const Dataset& data, const Settings& settings, const Result& result);
void checkSpectrum(const Dataset& data, const Settings& settings, const Result& result);

} // namespace spectau::clock
