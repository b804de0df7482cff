// What makes counts fit for linear models.
#pragma once

#include "analyses/genes/linear_models.h"

namespace spectau::genes {

/// The trimmed mean of M-values of each column (Robinson and Oshlack 2010). The factors' product is 1.
[[nodiscard]] VectorXd trimmedMeanFactorsOf(const RowMajorMatrix& counts, const VectorXd& libraries);

/// Cleveland's robust local regression at each of the rising `x`, with three rounds of reweighting. Within a hundredth
/// of their range it interpolates.
[[nodiscard]] std::vector<double> lowessOf(const std::vector<double>& x, const std::vector<double>& y, double span);

/// How the variance of a count's logarithm falls with its size (Law and others 2014).
class VarianceTrend {
public:
    /// `means` are of each gene's log2 counts per million, and `libraries` have been scaled by their factors.
    VarianceTrend(const std::vector<GeneFit>& fits, const std::vector<double>& means, const VectorXd& libraries);

    /// The weight of each sample of a gene, at the counts that its fit predicts.
    [[nodiscard]] VectorXd weightsOf(const GeneFit& fit, const MatrixXd& design) const;

    /// The root of the standard deviation, over the log2 counts.
    std::vector<double> sizes, roots;

private:
    VectorXd m_shifts; ///< From log2 counts per million to log2 counts.
};

} // namespace spectau::genes
