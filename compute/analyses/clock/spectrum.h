#pragma once

#include "analyses/common/analysis.h"

namespace spectau::clock {

struct SpectrumParameters {
    std::optional<double> carrier;
    std::string jitter;
    std::string limit;
    std::optional<std::int64_t> segment;
    std::int64_t bins = 50;

    void describe(Describer& describer);
};

/// The spectral densities of one clock, its spurs and its phase noise at each decade; on request its jitter, and a test
/// against a limit. Throws InputError if the record is too short for a segment, or for the band of the jitter.
[[nodiscard]] Result spectrumOf(const ClockRecord& record, const SpectrumParameters& parameters, Run& run);

void writeSpectrumMethods(Methods& methods, const Settings& settings, const Summary& summary);

} // namespace spectau::clock
