#pragma once

#include "analyses/common/analysis.h"
#include "analyses/ntf/sweeper.h"
#include "data/spectra.h"

namespace spectau::ntf {

enum class Model : std::uint8_t { Cp, Nmf, Ll1 };

struct Parameters {
    static constexpr Iteration usualIteration{.limit = 1000, .tolerance = 1e-6};

    std::int64_t rank = 0;
    Model model = Model::Cp;
    bool sumsToOne = false;
    bool leastSquares = false;
    std::optional<std::int64_t> blockRank = {};
    std::string library = {};
    std::string known = {};
    std::string start = {};
    Method method = Method::Hals;
    std::optional<std::int64_t> restarts = {};
    Iteration iteration = usualIteration;
    bool splitsInHalves = false;

    void describe(Describer& describer);

    /// Whether it asks for the materials of an image, and not for the least squared error. A setting of the descent
    /// asks for the latter if it differs from its default: forms and projects hold every parameter.
    [[nodiscard]] bool seeksMaterials(const Dataset& dataset) const;
};

/// Non-negative factors of a tensor, or of a table as a tensor of order two, with no measure of quality but the error.
/// Throws InputError if no value is positive.
[[nodiscard]] Result factorise(const Dataset& dataset, const Parameters& parameters, Run& run);

[[nodiscard]] Analysis analysis();

/// The amounts of a library's spectra in each pixel.
[[nodiscard]] Analysis unmixing();

/// Its result, for spectra that are on the bands of a cube of three axes.
[[nodiscard]] Result unmixInto(const Spectra& library, const Dataset& dataset, bool sumsToOne, Run& run);

/// Error, stability and core consistency over a range of ranks.
[[nodiscard]] Analysis rankSurvey();

void writeMethods(Methods& methods, const Settings& settings, const Summary& summary);

} // namespace spectau::ntf
