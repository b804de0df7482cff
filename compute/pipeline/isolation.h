#pragma once

#include "analyses/common/analysis.h"
#include "base/platform/channel.h"

namespace spectau::pipeline {

/// Runs an analysis as runOnDevices() does, and has it check its result. It takes the completed settings.
///
/// If the analysis asks for isolation, that happens in the helper: there a stray write is an InputError, and cancelling
/// ends an endless loop. The exception is a job of several MPI ranks, which talk to each other throughout. Each runs
/// its part itself, and the launcher ends the job if one crashes.
[[nodiscard]] Result runAnalysis(const Analysis& analysis, const Dataset& data, const Settings& parameters,
                                 device::DeviceOptions& deviceOptions, const JobControl& control);

/// The helper's side of that.
void serveAnalysis(const system::Channel& parent);

} // namespace spectau::pipeline
