#pragma once

#include "analysis/analysis.h"
#include "ntf/sweeper.h"

namespace spectau::ntf {

struct Parameters {
    enum class Model : std::uint8_t { Cp };

    std::int64_t rank = 0;
    Model model = Model::Cp;
    Method method = Method::Hals;
    std::optional<std::int64_t> restarts = {};
    Iteration iteration{.limit = 1000, .tolerance = 1e-6};

    void describe(Describer& describer);
};

/// Non-negative CP factors of a tensor, or of a table as a tensor of order two.
/// Throws InputError if no value is positive.
[[nodiscard]] Result factorise(const Dataset& dataset, const Parameters& parameters, Run& run);

[[nodiscard]] Analysis analysis();

void writeMethods(Methods& methods, const Settings& settings, const Facts& summary);

} // namespace spectau::ntf
