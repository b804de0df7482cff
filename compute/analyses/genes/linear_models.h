// A linear model for each gene, and the moderation of their variances (Smyth 2004).
#pragma once

#include "numerics/matrix.h"

#include <vector>

namespace spectau::genes {

using numerics::ArrayXd, numerics::Index, numerics::MatrixXd, numerics::RowMajorMatrix, numerics::VectorXd;

/// Weighted least squares of one gene's values on the columns of a design, over the samples that have a value.
struct GeneFit {
    VectorXd coefficients; ///< NaN for a column that those before it explain.
    VectorXd effects;      ///< The signed root of what each column adds to the sum of squares; NaN likewise.
    double freedom = 0;
    double variance = 0; ///< Of the residuals. NaN without freedom.

    [[nodiscard]] static GeneFit of(const MatrixXd& design, const VectorXd& values, const VectorXd& weights);
};

/// The scaled inverse χ² distribution from which the genes' variances are taken to come.
struct VariancePrior {
    double freedom; ///< Infinite if they differ no more than by chance.
    double variance;

    /// By the moments of the variances' logarithms.
    [[nodiscard]] static VariancePrior of(const std::vector<GeneFit>& fits);

    [[nodiscard]] double moderated(const GeneFit& fit) const;
};

} // namespace spectau::genes
