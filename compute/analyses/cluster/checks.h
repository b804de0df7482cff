#pragma once

#include "analyses/common/analysis.h"

/// For Analysis::check.
namespace spectau::cluster {

void checkClusters(const Dataset& data, const Settings& settings, const Result& result);
void checkSweep(const Dataset& data, const Settings& settings, const Result& result);
void checkNetwork(const Dataset& data, const Settings& settings, const Result& result);

} // namespace spectau::cluster
