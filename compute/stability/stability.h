#pragma once

#include "analysis/analysis.h"

namespace spectau::stability {

struct Parameters {
    enum class Bias : std::uint8_t { On, Off };

    std::vector<std::string> statistics = {"oadev"};
    std::string taus = "octave";
    double confidence = 0.683;
    Bias bias = Bias::On;

    void describe(Describer& describer);
};

/// Deviations of a clock record against averaging time, with noise types and confidence intervals.
/// A term that touches a gap is left out. Throws InputError if no tau has a term.
[[nodiscard]] Result deviations(const Dataset& dataset, const Parameters& parameters, Run& run);

[[nodiscard]] Analysis analysis();

void writeMethods(Methods& methods, const Settings& settings, const Facts& summary);

} // namespace spectau::stability
