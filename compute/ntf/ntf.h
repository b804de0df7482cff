#pragma once

#include "analysis/analysis.h"
#include "ntf/sweeper.h"

namespace spectau::ntf {

enum class Model : std::uint8_t { Cp, Nmf, Ll1 };

struct Parameters {
    static constexpr double usualTolerance = 1e-6;

    std::int64_t rank = 0;
    Model model = Model::Cp;
    bool sumsToOne = false;
    std::optional<std::int64_t> blockRank = {};
    std::string library = {};
    std::string known = {};
    std::string start = {};
    Method method = Method::Hals;
    std::optional<std::int64_t> restarts = {};
    Iteration iteration{.limit = 1000, .tolerance = usualTolerance};
    bool startsAnywhere = false; ///< N-FINDR's first start is drawn at random too. It is no flag.

    void describe(Describer& describer);
};

/// Non-negative factors of a tensor, or of a table as a tensor of order two, with no measure of quality but the error.
/// Throws InputError if no value is positive.
[[nodiscard]] Result factorise(const Dataset& dataset, const Parameters& parameters, Run& run);

[[nodiscard]] Analysis analysis();

/// The amounts of a library's spectra in each pixel.
[[nodiscard]] Analysis unmixing();

/// Error, stability and core consistency over a range of ranks.
[[nodiscard]] Analysis rankSurvey();

void writeMethods(Methods& methods, const Settings& settings, const Facts& summary);

} // namespace spectau::ntf
