#pragma once

#include "analyses/common/analysis.h"
#include "analyses/common/observations.h"

namespace spectau::pca {

struct Parameters {
    enum class Method : std::uint8_t { Auto, Nipals };
    enum class Scale : std::uint8_t { None, Unit };

    std::int64_t components = 0;
    Method method = Method::Auto;
    Scale scale = Scale::None;
    Orientation orientation = Orientation::Rows;
    Iteration iteration{.limit = 5000, .tolerance = 1e-6};

    void describe(Describer& describer);
};

/// Principal components of a table, or of a cube's pixels. Missing cells are left out of every sum.
/// Throws InputError if nothing varies.
[[nodiscard]] Result principalComponents(const Dataset& dataset, const Parameters& parameters, Run& run);

/// The same with no more than the tables variance, scores, loadings and centres.
[[nodiscard]] Result componentsOf(const Observations& observations, const Parameters& parameters, Run& run);

[[nodiscard]] Analysis analysis();

void writeMethods(Methods& methods, const Settings& settings, const Summary& summary);

} // namespace spectau::pca
