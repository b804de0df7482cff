#include "analyses/prediction/discriminants.h"

#include "base/parallel.h"
#include "numerics/decompositions.h"
#include "numerics/linear_algebra.h"

namespace spectau::prediction {

using numerics::Index;
using numerics::MatrixXd;
using numerics::VectorXd;

DiscriminantFitter::DiscriminantFitter(const MatrixXd& spectra, std::span<const std::uint32_t> truths,
                                       std::size_t classes, std::span<const std::uint32_t> folds, std::size_t foldCount)
    : m_spectra(spectra), m_truths(truths), m_members(foldCount),
      m_sums(foldCount, {MatrixXd::Zero(spectra.rows(), Index(classes)), VectorXd::Zero(Index(classes))})
{
    for (std::size_t i = 0; i < truths.size(); ++i) {
        m_members[folds[i]].push_back(Index(i));
        m_sums[folds[i]].means.col(truths[i]) += spectra.col(Index(i));
        ++m_sums[folds[i]].counts[truths[i]];
    }
    m_all = meansWithout(noFold);
}

DiscriminantFitter::ClassMeans DiscriminantFitter::meansWithout(std::uint32_t heldOut) const
{
    ClassMeans all{MatrixXd::Zero(m_spectra.rows(), m_sums[0].counts.size()), VectorXd::Zero(m_sums[0].counts.size())};
    for (std::size_t fold = 0; fold < m_sums.size(); ++fold) {
        if (fold != heldOut) {
            all.means += m_sums[fold].means;
            all.counts += m_sums[fold].counts;
        }
    }
    for (Index c = 0; c < all.counts.size(); ++c)
        all.means.col(c) /= std::max(all.counts[c], 1.0);
    return all;
}

/// Scaled, with a row for each spectrum.
MatrixXd DiscriminantFitter::deviations(const std::vector<Index>& places, const MatrixXd& means) const
{
    MatrixXd rows(places.size(), m_spectra.rows());
    for (Index i = 0; const Index place : places)
        rows.row(i++) = (m_spectra.col(place) - means.col(m_truths[std::size_t(place)])).cwiseProduct(m_scales);
    return rows;
}

void DiscriminantFitter::prepare()
{
    const auto count = double(m_spectra.cols());
    VectorXd variances = VectorXd::Zero(m_spectra.rows());
    for (Index i = 0; i < m_spectra.cols(); ++i)
        variances += (m_spectra.col(i) - m_all.means.col(m_truths[std::size_t(i)])).cwiseAbs2();
    // A band that does not vary within the classes still counts, and one that does not vary at all does not.
    const VectorXd spans = m_all.means.rowwise().maxCoeff() - m_all.means.rowwise().minCoeff();
    m_scales = (variances / count).cwiseSqrt().cwiseMax(1e-3 * spans);
    for (Index k = 0; k < m_scales.size(); ++k)
        m_scales[k] = m_scales[k] > 1e-12 * std::abs(m_all.means(k, 0)) ? 1 / m_scales[k] : 0;

    std::vector<MatrixXd> ofFolds(m_members.size());
    m_scatters.resize(isWide() ? 0 : ofFolds.size());
    parallelFor(ofFolds.size(), [&](std::size_t fold) {
        ofFolds[fold] = deviations(m_members[fold], m_all.means);
        if (!isWide())
            m_scatters[fold] = numerics::crossProduct(ofFolds[fold], ofFolds[fold]);
    });
    double trace = 0;
    double fourthPowers = 0;
    MatrixXd products = MatrixXd::Zero(m_spectra.rows(), isWide() ? 0 : m_spectra.rows());
    for (std::size_t fold = 0; fold < ofFolds.size(); ++fold) {
        const VectorXd squares = ofFolds[fold].rowwise().squaredNorm();
        trace += squares.sum() / count;
        fourthPowers += squares.squaredNorm() / count;
        if (isWide())
            numerics::appendColumns(products, ofFolds[fold].transpose());
        else
            products += m_scatters[fold];
    }
    const double norm =
        (isWide() ? numerics::crossProduct(products, products) : products).squaredNorm() / (count * count);
    const double spread = norm - trace * trace / double(m_spectra.rows());
    m_shrinkage = spread > 0 ? std::clamp((fourthPowers - norm) / count / spread, 1e-6, 1 - 1e-6) : 1 - 1e-6;
}

Discriminants DiscriminantFitter::linear(std::uint32_t heldOut)
{
    if (m_scales.size() == 0)
        prepare();
    const auto [means, counts] = meansWithout(heldOut);
    const VectorXd centres = m_all.means.rowwise().mean();
    const MatrixXd targets = m_scales.asDiagonal() * (means.colwise() - centres);
    const double weight = (1 - m_shrinkage) / std::max(counts.sum() - double(counts.size()), 1.0);

    MatrixXd solution;
    if (isWide()) {
        std::vector<Index> places;
        for (std::size_t fold = 0; fold < m_members.size(); ++fold)
            if (fold != heldOut)
                places.insert(places.end(), m_members[fold].begin(), m_members[fold].end());
        const MatrixXd columns = deviations(places, means).transpose();
        MatrixXd system = numerics::crossProduct(columns, columns);
        system.diagonal().array() += m_shrinkage / weight;
        solution = (targets - numerics::thinProduct(
                                  columns, numerics::solved(system, numerics::crossProduct(columns, targets)))) /
                   m_shrinkage;
    } else {
        // Without a fold the means move a little, which lessens the scatter about them.
        const MatrixXd moves =
            counts.cwiseSqrt().asDiagonal() * (means - m_all.means).transpose() * m_scales.asDiagonal();
        MatrixXd system = -numerics::crossProduct(moves, moves);
        for (std::size_t fold = 0; fold < m_scatters.size(); ++fold)
            if (fold != heldOut)
                system += m_scatters[fold];
        system *= weight;
        system.diagonal().array() += m_shrinkage;
        solution = numerics::solved(system, targets);
    }

    Discriminants found{centres, m_scales.asDiagonal() * solution,
                        -0.5 * targets.cwiseProduct(solution).colwise().sum()};
    for (Index c = 0; c < counts.size(); ++c)
        found.offsets[c] = counts[c] > 0 ? found.offsets[c] : -1e300;
    return found;
}

Discriminants DiscriminantFitter::directions(std::uint32_t heldOut) const
{
    MatrixXd means = meansWithout(heldOut).means;
    for (auto mean : means.colwise())
        mean.stableNormalize();
    return {VectorXd::Zero(means.rows()), means, VectorXd::Zero(means.cols())};
}

} // namespace spectau::prediction
