// Principal components and the minimum noise fraction, on the host.
//
// With few bands, one pass forms the covariance matrices, and their eigenvectors are exact. With many, that would take
// the square of the bands in memory and their cube in time. Block Lanczos then finds the leading axes from products
// with the data. MNF is done among those, after each band has been scaled by its own noise; that also serves an image
// with too few pixels to tell the noise of all pairs of bands.

#include "numerics/features.h"

#include "base/error.h"
#include "numerics/linear_algebra.h"

#include <Eigen/Cholesky>

#include <algorithm>
#include <numeric>

namespace spectau::numerics {
namespace {

constexpr Index mostBandsForCovariance = 400;
constexpr Index mostBandsForNoise = 1024;
constexpr int lanczosSteps = 12;
/// MNF needs only a space that holds the signal, and no single axis of it.
constexpr int reductionSteps = 4;
constexpr Index spareComponents = 16;

/// Sums that each lane of a pass keeps for itself.
class LaneSums {
public:
    LaneSums(Index rows, Index columns) : m_zero(MatrixXd::Zero(rows, columns)) {}

    MatrixXd& operator[](std::size_t lane) { return m_sums[lane].size() > 0 ? m_sums[lane] : m_sums[lane] = m_zero; }

    [[nodiscard]] MatrixXd total() const
    {
        MatrixXd sum = m_zero;
        for (const MatrixXd& part : m_sums)
            if (part.size() > 0)
                sum += part;
        return sum;
    }

private:
    MatrixXd m_zero;
    std::array<MatrixXd, laneCount> m_sums;
};

/// The pixels less their mean, on the bands that vary.
class Centred {
public:
    /// Without `hasNeighbours` it knows nothing of the noise.
    Centred(const Array& values, bool hasNeighbours, const Watch& watch)
        : m_values(values), m_hasNeighbours(hasNeighbours), m_hasValue(values.rows())
    {
        findMeans(partOf(watch, 0, 0.5));
        bands.resize(values.columns());
        std::iota(bands.begin(), bands.end(), 0);
        LaneSums squares(size(), 2);
        forEach(20, partOf(watch, 0.5, 1), true, [&](std::size_t lane, const MatrixXd& pixels, const MatrixXd& steps) {
            for (const auto pixel : pixels.colwise())
                squares[lane].col(0) += pixel.cwiseAbs2();
            for (const auto step : steps.colwise())
                squares[lane].col(1) += step.cwiseAbs2();
        });
        const MatrixXd sums = squares.total();
        std::erase_if(bands, [&](Index k) {
            return !(sums(k, 0) > 1e-20 * count * means[k] * means[k]) || (hasNeighbours && sums(k, 1) == 0);
        });
        if (bands.empty() || count < 2)
            throw InputError("no band varies from one pixel to the next, so there are no features to find");
        variances = sums(bands, 0) / (count - 1);
        noises = sums(bands, 1) / (2 * pairs);
    }

    [[nodiscard]] Index size() const { return std::ssize(bands); }

    /// Shows `visit` batches of pixels, in which a missing one is 0; and `withSteps`, the differences of neighbours.
    void
    forEach(std::size_t costOfValue, const Watch& watch, bool withSteps,
            const std::function<void(std::size_t lane, const MatrixXd& pixels, const MatrixXd& steps)>& visit) const
    {
        const bool needsSteps = withSteps && m_hasNeighbours;
        forEachBatch({0, m_values.rows()}, costOfValue * bands.size(), watch, [&](std::size_t lane, Range rows) {
            MatrixXd pixels = read({rows.begin, rows.end + (needsSteps && isPaired(rows.end - 1) ? 1 : 0)});
            MatrixXd steps = MatrixXd::Zero(size(), needsSteps ? Index(rows.size()) : 0);
            for (Index j = 0; j < steps.cols(); ++j)
                if (isPaired(rows.begin + std::size_t(j)))
                    steps.col(j) = pixels.col(j + 1) - pixels.col(j);
            pixels.conservativeResize(Eigen::NoChange, Index(rows.size()));
            visit(lane, pixels, steps);
        });
    }

    VectorXd means; ///< Of all bands.
    std::vector<Index> bands;
    VectorXd variances, noises;
    double count = 0; ///< Of the pixels that have a value.
    double pairs = 0; ///< Of those that are neighbours in a row.

private:
    [[nodiscard]] bool isPaired(std::size_t row) const
    {
        return (row + 1) % m_values.shape()[1] != 0 && m_hasValue[row] != 0 && m_hasValue[row + 1] != 0;
    }

    [[nodiscard]] MatrixXd read(Range rows) const
    {
        MatrixXd pixels = pixelsIn(m_values, rows);
        pixels.colwise() -= means;
        if (size() < pixels.rows())
            pixels = MatrixXd(pixels(bands, Eigen::indexing::all));
        if (!std::isfinite(pixels.sum()))
            pixels = pixels.array().isFinite().select(pixels, 0);
        return pixels;
    }

    void findMeans(const Watch& watch)
    {
        LaneSums totals(Index(m_values.columns()), 2);
        forEachBatch({0, m_values.rows()}, 20 * m_values.columns(), watch, [&](std::size_t lane, Range rows) {
            MatrixXd& sums = totals[lane];
            m_values.forEachRow(rows, [&](std::size_t i, std::span<double> row) {
                for (Index k = 0; k < sums.rows(); ++k) {
                    const bool isThere = std::isfinite(row[std::size_t(k)]);
                    sums(k, 0) += isThere ? row[std::size_t(k)] : 0;
                    sums(k, 1) += isThere ? 1 : 0;
                }
                m_hasValue[i] = char(std::ranges::any_of(row, [](double value) { return std::isfinite(value); }));
            });
        });
        const MatrixXd sums = totals.total();
        means = sums.col(0).cwiseQuotient(sums.col(1));
        count = sums.col(1).maxCoeff();
        for (std::size_t row = 0; row < m_values.rows() && m_hasNeighbours; ++row)
            pairs += isPaired(row) ? 1 : 0;
    }

    const Array& m_values;
    bool m_hasNeighbours;
    std::vector<char> m_hasValue;
};

struct Covariances {
    MatrixXd ofData, ofNoise;
};

/// Those of the bands, or of the pixels' products with the columns of `basis` if it has any.
Covariances covariancesOf(const Centred& centred, const MatrixXd& basis, const Watch& watch)
{
    const Index size = basis.size() > 0 ? basis.cols() : centred.size();
    LaneSums ofData(size, size);
    LaneSums ofNoise(size, size);
    const auto add = [&](MatrixXd& sum, const MatrixXd& columns) {
        if (basis.size() > 0)
            sum.selfadjointView<Eigen::Lower>().rankUpdate(MatrixXd(crossProduct(columns, basis).transpose()));
        else
            sum.selfadjointView<Eigen::Lower>().rankUpdate(columns);
    };
    centred.forEach(std::size_t(size) + 20, watch, true,
                    [&](std::size_t lane, const MatrixXd& pixels, const MatrixXd& steps) {
                        add(ofData[lane], pixels);
                        if (steps.size() > 0)
                            add(ofNoise[lane], steps);
                    });
    return {MatrixXd(ofData.total().selfadjointView<Eigen::Lower>()) / (centred.count - 1),
            MatrixXd(ofNoise.total().selfadjointView<Eigen::Lower>()) / std::max(2 * centred.pairs, 1.0)};
}

/// The covariance of the pixels, times some vectors.
MatrixXd covarianceTimes(const Centred& centred, const MatrixXd& vectors, const Watch& watch)
{
    LaneSums sums(vectors.rows(), vectors.cols());
    centred.forEach(std::size_t(vectors.cols()) + 20, watch, false,
                    [&](std::size_t lane, const MatrixXd& pixels, const MatrixXd&) {
                        sums[lane] += thinProduct(pixels, crossProduct(pixels, vectors));
                    });
    return sums.total() / (centred.count - 1);
}

/// The principal axes of the bands times `scales`.
Axes lanczosAxesOf(const Centred& centred, const VectorXd& scales, Index count, int steps, const Watch& watch)
{
    double step = 0;
    const auto times = [&](const MatrixXd& vectors) {
        const Watch own = partOf(watch, step / steps, (step + 1) / steps);
        ++step;
        return MatrixXd(scales.asDiagonal() * covarianceTimes(centred, scales.asDiagonal() * vectors, own));
    };
    return leadingAxes(times, count, steps, MatrixXd(centred.size(), 0));
}

/// Each pattern's largest entry is made positive.
Features featuresOf(const Centred& centred, const MatrixXd& loadings, const MatrixXd& patterns,
                    const VectorXd& variances)
{
    const auto onAllBands = [&](const VectorXd& values) {
        VectorXd all = centred.means * 0; // A constant band has 0, and a missing one NaN.
        all(centred.bands) = values;
        return std::vector(all.begin(), all.end());
    };
    Features features{.centres = {centred.means.begin(), centred.means.end()},
                      .loadings = {},
                      .variances = {variances.begin(), variances.end()}};
    for (Index r = 0; r < loadings.cols(); ++r) {
        Index largest = 0;
        patterns.col(r).cwiseAbs().maxCoeff(&largest);
        const double sign = patterns(largest, r) < 0 ? -1 : 1;
        features.loadings.push_back(onAllBands(sign * loadings.col(r)));
        features.patterns.push_back(onAllBands(sign * patterns.col(r)));
    }
    return features;
}

/// The directions of falling variance over noise, scaled so that the noise along each is 1.
Axes noiseAxesOf(Covariances covariances)
{
    covariances.ofNoise.diagonal() *= 1 + 1e-9; // Bands that repeat others leave the noise singular.
    const Eigen::LLT<MatrixXd> noise(covariances.ofNoise);
    const MatrixXd half = noise.matrixL().solve(covariances.ofData).transpose();
    const MatrixXd whitened = noise.matrixL().solve(half);
    if (noise.info() != Eigen::Success || !whitened.allFinite())
        throw InputError("its noise cannot be estimated from neighbouring pixels")
            .withRemedy("use principal components");
    const Axes axes = axesOf(whitened);
    return {noise.matrixU().solve(axes.vectors), axes.values};
}

Features reducedMinimumNoise(const Centred& centred, Index count, const Watch& watch)
{
    const Index size = std::min({count + spareComponents, centred.size(), Index(centred.pairs / 2)});
    const VectorXd scales = centred.noises.cwiseSqrt().cwiseInverse();
    const Axes reduced = lanczosAxesOf(centred, scales, size, reductionSteps, partOf(watch, 0, 0.65));
    // Axes that hold only rounding have no noise to divide by.
    const Index rank = (reduced.values.array() > 1e-13 * reduced.values[0]).count();
    const MatrixXd basis = scales.asDiagonal() * reduced.vectors.leftCols(rank);
    const Axes axes = noiseAxesOf(covariancesOf(centred, basis, partOf(watch, 0.65, 0.85)));
    const MatrixXd loadings = thinProduct(basis, axes.vectors.leftCols(std::min(count, rank)));
    // A pattern is the regression of the bands on a feature.
    const MatrixXd patterns = covarianceTimes(centred, loadings, partOf(watch, 0.85, 1)) *
                              axes.values.head(loadings.cols()).cwiseInverse().asDiagonal();
    Features features = featuresOf(centred, loadings, patterns, axes.values);
    features.totalVariance = axes.values.sum() + double(centred.size() - rank);
    features.reducedTo = std::size_t(rank);
    return features;
}

/// A column for each vector, with 0 for NaN.
MatrixXd columnsOf(const std::vector<std::vector<double>>& vectors)
{
    MatrixXd columns(Index(vectors[0].size()), Index(vectors.size()));
    for (Index r = 0; r < columns.cols(); ++r)
        columns.col(r) = VectorXd::Map(vectors[std::size_t(r)].data(), columns.rows());
    return columns.array().isFinite().select(columns, 0);
}

/// Fits patterns to the observed bands of one pixel after another.
class GapFit {
public:
    GapFit(const MatrixXd& patterns, const VectorXd& weights) : m_weights(weights)
    {
        m_patterns = weights.asDiagonal() * patterns;
        m_lengths = m_patterns.colwise().norm().cwiseMax(1e-300);
        m_patterns *= m_lengths.cwiseInverse().asDiagonal();
        m_gram = crossProduct(m_patterns, m_patterns);
    }

    /// The pixel is centred, and has 0 in its gaps.
    [[nodiscard]] VectorXd scoresOf(const VectorXd& pixel, const std::vector<Index>& gaps) const
    {
        constexpr double worstCondition = 1e9;
        const MatrixXd ofGaps = m_patterns(gaps, Eigen::indexing::all);
        const MatrixXd gram = m_gram - crossProduct(ofGaps, ofGaps);
        if (gram.diagonal().maxCoeff() * worstCondition < 1)
            return VectorXd::Constant(gram.rows(), missingValue);
        const VectorXd products = m_patterns.transpose() * pixel.cwiseProduct(m_weights);
        return solved(gram, products, worstCondition).col(0).cwiseQuotient(m_lengths);
    }

private:
    VectorXd m_weights, m_lengths;
    MatrixXd m_patterns, m_gram;
};

} // namespace

Features Features::principal(const Array& values, std::size_t count, const Watch& watch)
{
    const Centred centred(values, false, partOf(watch, 0, 0.2));
    const Index wanted = std::min(Index(count), centred.size());
    const Watch rest = partOf(watch, 0.2, 1);
    const Axes axes = centred.size() <= std::max(mostBandsForCovariance, lanczosSteps * wanted)
                          ? axesOf(covariancesOf(centred, {}, rest).ofData)
                          : lanczosAxesOf(centred, VectorXd::Ones(centred.size()), wanted, lanczosSteps, rest);
    Features features = featuresOf(centred, axes.vectors.leftCols(wanted), axes.vectors.leftCols(wanted), axes.values);
    features.totalVariance = centred.variances.sum();
    return features;
}

Features Features::minimumNoise(const Array& values, std::size_t count, const Watch& watch)
{
    const Centred centred(values, true, partOf(watch, 0, 0.2));
    const Index wanted = std::min(Index(count), centred.size());
    if (centred.pairs < 2 * double(wanted))
        throw InputError("the noise of {} components cannot be estimated from {} pairs of neighbouring pixels, which "
                         "must be twice as many",
                         wanted, centred.pairs)
            .withRemedy("ask for fewer, or use principal components");
    if (centred.size() > std::max(mostBandsForNoise, wanted) || centred.pairs < 2 * double(centred.size()))
        return reducedMinimumNoise(centred, wanted, partOf(watch, 0.2, 1));

    const Covariances covariances = covariancesOf(centred, {}, partOf(watch, 0.2, 1));
    const Axes axes = noiseAxesOf(covariances);
    const MatrixXd loadings = axes.vectors.leftCols(wanted);
    Features features = featuresOf(centred, loadings, thinProduct(covariances.ofNoise, loadings), axes.values);
    features.totalVariance = axes.values.sum();
    return features;
}

Array Features::of(const Array& values, const Watch& watch, const std::vector<double>& spreads) const
{
    const MatrixXd weights = columnsOf(loadings);
    const auto means = VectorXd::Map(centres.data(), weights.rows());
    VectorXd bandWeights = VectorXd::Ones(means.size());
    if (!spreads.empty())
        bandWeights = columnsOf({spreads}).unaryExpr([](double spread) { return spread > 0 ? 1 / spread : 0; });
    const GapFit fit(columnsOf(patterns), bandWeights);

    std::vector<float> scores(values.rows() * loadings.size());
    forEachBatch({0, values.rows()}, (loadings.size() + 20) * values.columns(), watch, [&](std::size_t, Range rows) {
        MatrixXd pixels = pixelsIn(values, rows);
        pixels.colwise() -= means;
        std::vector<std::vector<Index>> gaps(rows.size());
        for (Index j = 0; j < pixels.cols(); ++j) {
            const bool isComplete = std::isfinite(pixels.col(j).sum());
            for (Index k = 0; k < pixels.rows() && !isComplete; ++k) {
                if (!std::isfinite(pixels(k, j)) && std::isfinite(means[k]))
                    gaps[std::size_t(j)].push_back(k);
                pixels(k, j) = std::isfinite(pixels(k, j)) ? pixels(k, j) : 0;
            }
        }
        auto out = Eigen::MatrixXf::Map(scores.data() + rows.begin * loadings.size(), weights.cols(), pixels.cols());
        out = crossProduct(pixels, weights).transpose().cast<float>();
        for (Index j = 0; j < pixels.cols(); ++j)
            if (!gaps[std::size_t(j)].empty())
                out.col(j) = fit.scoresOf(pixels.col(j), gaps[std::size_t(j)]).cast<float>();
    });
    Shape shape = values.shape();
    shape.back() = loadings.size();
    return {std::move(scores), shape};
}

} // namespace spectau::numerics
