#pragma once

#include "analyses/clock/verdict.h"
#include "analyses/common/analysis.h"

namespace spectau::clock {

/// A summary has the first statistic at a few taus, each under this key and its seconds: deviation_at_100.
inline constexpr std::string_view quotedKeyStart = "deviation_at_";

struct Parameters {
    std::vector<std::string> statistics = {"oadev"};
    std::string taus = "octave";
    std::string mask = {};
    TimeErrorOptions timeError = {};
    bool showsTimeError = false;
    bool fits = false;
    std::string rankingTaus = {};
    Estimation estimation = {};

    void describe(Describer& describer);
};

/// Deviations of a clock record and its partners against averaging time, with noise types and confidence intervals.
/// Throws InputError if no tau has a term.
[[nodiscard]] Result deviations(const Dataset& dataset, const Parameters& parameters, Run& run);

[[nodiscard]] Analysis analysis();

void writeMethods(Methods& methods, const Settings& settings, const Summary& summary);

} // namespace spectau::clock
