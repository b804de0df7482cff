#include "spectral/features.h"

#include "base/error.h"

#include <Eigen/Eigenvalues>

#include <algorithm>
#include <cmath>

namespace spectau::spectral {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr std::size_t rowsInBatch = 128;
constexpr std::size_t mostBands = 4096;

/// Shows `visit` every stride-th batch of rows, as columns of a matrix, in at most 16 pieces side by side.
void forEachBatch(const Array& values, std::size_t stride, const Poll& poll,
                  const std::function<void(std::size_t piece, std::size_t first, MatrixXd& batch)>& visit)
{
    const std::size_t batches = divideUp(divideUp(values.rows(), rowsInBatch), stride);
    const std::size_t pieces = std::min<std::size_t>(batches, 16);
    parallelFor(pieces, [&](std::size_t piece) {
        MatrixXd batch;
        for (std::size_t b = batches * piece / pieces; b < batches * (piece + 1) / pieces; ++b) {
            poll();
            const Range rows{b * stride * rowsInBatch, std::min((b * stride + 1) * rowsInBatch, values.rows())};
            batch.resize(Index(values.columns()), Index(rows.size()));
            values.readRows(rows, batch.data());
            visit(piece, rows.begin, batch);
        }
    });
}

/// Over the bands that vary.
struct Moments {
    std::vector<Index> bands;
    VectorXd means;
    MatrixXd covariance;
    MatrixXd ofDifferences;
};

Moments momentsOf(const Array& values, std::size_t stride, bool withDifferences, const Poll& poll)
{
    const auto width = Index(values.columns());
    if (values.columns() > mostBands)
        throw InputError("it has {} bands, and this method takes at most {}; bin them with --bin-bands", width,
                         mostBands);
    std::vector<MatrixXd> totals(16, MatrixXd::Zero(width, 3));
    forEachBatch(values, stride, poll, [&](std::size_t piece, std::size_t, MatrixXd& batch) {
        const auto isThere = batch.array().isFinite();
        totals[piece].col(0) += isThere.select(batch, 0).rowwise().sum();
        totals[piece].col(1) += isThere.cast<double>().matrix().rowwise().sum();
    });
    for (std::size_t piece = 1; piece < totals.size(); ++piece)
        totals[0] += totals[piece];
    const VectorXd means = totals[0].col(0).cwiseQuotient(totals[0].col(1));
    const double count = totals[0].col(1).maxCoeff();

    std::vector<std::array<MatrixXd, 2>> products(16);
    std::vector<double> pairs(16);
    forEachBatch(values, stride, poll, [&](std::size_t piece, std::size_t first, MatrixXd& batch) {
        const auto add = [&](MatrixXd& sum, const MatrixXd& columns) {
            if (sum.size() == 0)
                sum.setZero(width, width);
            sum.selfadjointView<Eigen::Lower>().rankUpdate(MatrixXd(columns.array().isFinite().select(columns, 0)));
        };
        add(products[piece][0], batch.colwise() - means);
        if (!withDifferences || batch.cols() < 2)
            return;
        MatrixXd steps = batch.rightCols(batch.cols() - 1) - batch.leftCols(batch.cols() - 1);
        for (Index j = 0; j < steps.cols(); ++j) {
            if ((first + std::size_t(j) + 1) % values.shape()[1] == 0 || !steps.col(j).array().isFinite().any())
                steps.col(j).setZero();
            else
                ++pairs[piece];
        }
        add(products[piece][1], steps);
    });
    std::array<MatrixXd, 2> sums{MatrixXd::Zero(width, width), MatrixXd::Zero(width, width)};
    double allPairs = 0;
    for (std::size_t piece = 0; piece < products.size(); ++piece) {
        allPairs += pairs[piece];
        for (std::size_t which = 0; which < 2; ++which)
            if (products[piece][which].size() > 0)
                sums[which] += MatrixXd(products[piece][which].selfadjointView<Eigen::Lower>());
    }

    Moments moments;
    for (Index k = 0; k < width; ++k)
        if (sums[0](k, k) > 1e-20 * count * means[k] * means[k] && (!withDifferences || sums[1](k, k) > 0))
            moments.bands.push_back(k);
    if (moments.bands.empty() || count < 2)
        throw InputError("no band varies from one pixel to the next, so there are no features to find");
    if (withDifferences && allPairs < 2 * double(moments.bands.size()))
        throw InputError("the noise of {} bands cannot be estimated from {} pairs of neighbouring pixels, which must "
                         "be twice as many; use principal components, or --bin-bands",
                         moments.bands.size(), allPairs);
    moments.means = means;
    moments.covariance = sums[0](moments.bands, moments.bands) / (count - 1);
    moments.ofDifferences = sums[1](moments.bands, moments.bands) / std::max(allPairs, 1.0);
    return moments;
}

/// The solver's vectors come in rising order.
Features featuresOf(const Moments& moments, const VectorXd& eigenvalues, const MatrixXd& loadings,
                    const MatrixXd& patterns, std::size_t count)
{
    Features features{{moments.means.begin(), moments.means.end()}};
    for (Index j = eigenvalues.size(); j-- > 0;) {
        features.variances.push_back(std::max(eigenvalues[j], 0.0));
        if (features.loadings.size() == count)
            continue;
        Index largest = 0;
        patterns.col(j).cwiseAbs().maxCoeff(&largest);
        for (const auto& [to, from] : {std::pair(&features.loadings, &loadings), {&features.patterns, &patterns}}) {
            std::vector<double>& vector = to->emplace_back(features.centres);
            std::ranges::transform(vector, vector.begin(), [](double centre) { return centre * 0; });
            for (std::size_t i = 0; i < moments.bands.size(); ++i)
                vector[std::size_t(moments.bands[i])] = (*from)(Index(i), j) * (patterns(largest, j) < 0 ? -1 : 1);
        }
    }
    return features;
}

} // namespace

Features Features::principal(const Array& values, std::size_t count, std::size_t mostRows, const Poll& poll)
{
    const Moments moments = momentsOf(values, divideUp(values.rows(), std::min(mostRows, values.rows())), false, poll);
    const Eigen::SelfAdjointEigenSolver<MatrixXd> solver(moments.covariance);
    Features features = featuresOf(moments, solver.eigenvalues(), solver.eigenvectors(), solver.eigenvectors(), count);

    const VectorXd means = moments.means(moments.bands);
    const VectorXd powers =
        Eigen::SelfAdjointEigenSolver<MatrixXd>(moments.covariance + means * means.transpose(), Eigen::EigenvaluesOnly)
            .eigenvalues();
    features.floor =
        std::sqrt(std::max(0.0, powers.head(powers.size() - Index(features.loadings.size())).sum() / powers.sum()));
    return features;
}

Features Features::minimumNoise(const Array& values, std::size_t count, const Poll& poll)
{
    const Moments moments = momentsOf(values, 1, true, poll);
    // Bands that repeat others leave the noise singular.
    MatrixXd noise = moments.ofDifferences / 2;
    noise.diagonal() *= 1 + 1e-9;
    const Eigen::GeneralizedSelfAdjointEigenSolver<MatrixXd> solver(moments.covariance, noise);
    if (solver.info() != Eigen::Success || !solver.eigenvalues().allFinite())
        throw InputError("its noise cannot be estimated from neighbouring pixels; use principal components");
    return featuresOf(moments, solver.eigenvalues(), solver.eigenvectors(), noise * solver.eigenvectors(), count);
}

Array Features::of(const Array& values, const Poll& poll) const
{
    const auto width = Index(values.columns());
    MatrixXd weights(Index(loadings.size()), width);
    for (Index r = 0; r < weights.rows(); ++r)
        weights.row(r) = VectorXd::Map(loadings[std::size_t(r)].data(), width);
    weights = weights.array().isFinite().select(weights, 0);

    std::vector<float> scores(values.rows() * loadings.size());
    forEachBatch(values, 1, poll, [&](std::size_t, std::size_t first, MatrixXd& batch) {
        batch.colwise() -= VectorXd::Map(centres.data(), width);
        auto out = Eigen::MatrixXf::Map(scores.data() + first * loadings.size(), weights.rows(), batch.cols());
        out = (weights * MatrixXd(batch.array().isFinite().select(batch, 0))).cast<float>();
        for (Index j = 0; j < batch.cols(); ++j)
            if (!batch.col(j).array().isFinite().any())
                out.col(j).setConstant(NAN);
    });
    Shape shape = values.shape();
    shape.back() = loadings.size();
    return {std::move(scores), shape};
}

} // namespace spectau::spectral
