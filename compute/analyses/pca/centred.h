#pragma once

#include "analyses/common/observations.h"
#include "analyses/pca/matrix.h"
#include "data/sparse.h"

namespace spectau::pca {

/// Observations made ready for PCA. Those with no values are left out, and so are such variables.
struct Centred {
    Survey survey;
    Matrix matrix; ///< It has no values if the observations are sparse and can stay so.
    bool
        isTransposed; ///< The matrix's rows are the variables, because those are more: the long side is the one cut up.
    double unit;      ///< What 1 in the matrix stands for. It keeps squares inside the range of a float.
    std::vector<double> divisors; ///< Of each variable, after its mean.
    std::vector<double> scales; ///< By which each surveyed variable is multiplied for the matrix; 0 for a constant one.
    double sparseSquares;       ///< Of the matrix, if it has no values.

    /// Centres, and with `unitVariance` scales, in float64. Warns of what is left out and of constant variables.
    [[nodiscard]] static Centred of(const Observations& observations, bool unitVariance, bool isForNipals, Run& run);
};

} // namespace spectau::pca
