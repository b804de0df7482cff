#pragma once

#include "analysis/observations.h"
#include "pca/nipals.h"

namespace spectau::pca {

/// Observations made ready for NIPALS. Those with no values are left out, and so are such variables.
struct Centred {
    Survey survey;
    Matrix matrix;
    bool
        isTransposed; ///< The matrix's rows are the variables, because those are more: the long side is the one cut up.
    double unit;      ///< What 1 in the matrix stands for. It keeps squares inside the range of a float.
    std::vector<double> divisors; ///< Of each variable, after its mean.

    /// Centres, and with `unitVariance` scales, in float64. Warns of what is left out and of constant variables.
    [[nodiscard]] static Centred of(const Observations& observations, bool unitVariance, Run& run);
};

} // namespace spectau::pca
