#pragma once

#include "numerics/matrix.h"

#include <cstdint>
#include <span>
#include <vector>

namespace spectau::prediction {

/// Score c of a spectrum x is offsets[c] + (x - centres)' weights.col(c).
struct Discriminants {
    numerics::VectorXd centres;
    numerics::MatrixXd weights;
    numerics::VectorXd offsets;
};

/// Learns classes from spectra, with all of them or without one fold.
///
/// Linear discriminant analysis gives every class the same prior, since the size of a region says how it was drawn.
/// The pooled covariance is shrunk towards its diagonal by the amount of Ledoit and Wolf (2004). The scatter of each
/// fold is formed once, so a fit without a fold costs only a solve. With fewer spectra than bands, the system is solved
/// among the spectra instead.
class DiscriminantFitter {
public:
    static constexpr std::uint32_t noFold = UINT32_MAX;

    /// `spectra` has a column for each truth and fold. Every class has two or more.
    DiscriminantFitter(const numerics::MatrixXd& spectra, std::span<const std::uint32_t> truths, std::size_t classes,
                       std::span<const std::uint32_t> folds, std::size_t foldCount);

    /// The scores are logarithms of densities, but for a common term.
    [[nodiscard]] Discriminants linear(std::uint32_t heldOut);

    /// The weights are the class means, of length 1.
    [[nodiscard]] Discriminants directions(std::uint32_t heldOut) const;

    /// From 0 to 1. It is known after the first call of linear().
    [[nodiscard]] double shrinkage() const { return m_shrinkage; }

private:
    struct ClassMeans {
        numerics::MatrixXd means;
        numerics::VectorXd counts;
    };

    [[nodiscard]] ClassMeans meansWithout(std::uint32_t heldOut) const;
    [[nodiscard]] bool isWide() const { return m_spectra.cols() < m_spectra.rows(); }
    [[nodiscard]] numerics::MatrixXd deviations(const std::vector<numerics::Index>& places,
                                                const numerics::MatrixXd& means) const;
    void prepare();

    const numerics::MatrixXd& m_spectra;
    std::span<const std::uint32_t> m_truths;
    std::vector<std::vector<numerics::Index>> m_members; ///< Of each fold.
    std::vector<ClassMeans> m_sums;                      ///< For each fold, with sums in place of the means.
    ClassMeans m_all;
    numerics::VectorXd m_scales;                ///< Give each band a pooled deviation of 1.
    std::vector<numerics::MatrixXd> m_scatters; ///< For each fold, of the scaled deviations from the means of all.
    double m_shrinkage = 0;
};

} // namespace spectau::prediction
