#pragma once

#include "analyses/common/run.h"

namespace spectau::pca {

/// How far each observation lies from the centre within a model, by Hotelling's T², and how far off the model, by Q,
/// which is the sum of its squared residuals.
struct Influence {
    /// What 95% of the observations that a model was fitted to stay below.
    struct Limits {
        double t2, q;
    };

    std::vector<double> t2, q;

    /// Of the observations from which a result has the tables scores, variance, loadings and centres.
    [[nodiscard]] static Influence of(const Result& result, const Array& observations, const Run& run);

    /// By the F distribution for T², and by Box's scaled χ² for Q. They are NaN for too few observations.
    [[nodiscard]] Limits limits(std::size_t components) const;

    /// Adds the table `influence`, with the ids of the scores, and the limits to the summary.
    void addTo(Result& result, Limits own) &&;
};

} // namespace spectau::pca
