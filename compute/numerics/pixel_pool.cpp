#include "numerics/pixel_pool.h"

#include "numerics/gap_filling.h"

#include <algorithm>
#include <numeric>

namespace spectau::numerics {
namespace {

constexpr std::size_t valuesSampled = 4'000'000;
constexpr std::size_t leastPixelsSampled = 1000;
constexpr std::size_t mostPixelsSampled = 5000;
/// A real material may be weaker than the variability of a common one, so the basis has some more axes than materials.
constexpr Index spareAxes = 4;
/// A pixel that the basis misses by this angle's sine holds more noise than signal.
constexpr double onlyNoise = 0.7;
/// An outlier is missed by so many times as much as the median pixel, both in angle and in the data's unit.
constexpr double outlierFactor = 4;
/// What is smaller is the rounding of the data.
constexpr double leastResidual = 1e-6;

/// The pool while it is being chosen.
class Candidates {
public:
    Candidates(const MatrixXd& pixels, Index rank)
        : m_pixels(pixels.rows(), 0), m_size(std::min(rank + spareAxes, std::max(rank, pixels.rows() / 2))),
          m_rank(rank), m_axes{MatrixXd(pixels.rows(), 0), {}}
    {
        add(pixels, 1);
    }

    [[nodiscard]] bool areEnough() const { return m_pixels.cols() > m_rank && m_pixels.rows() >= m_rank; }

    void add(const MatrixXd& pixels, double count)
    {
        Index next = m_pixels.cols();
        m_pixels.conservativeResize(Eigen::NoChange, next + pixels.cols());
        for (const auto pixel : pixels.colwise()) {
            if (const double length = pixel.norm(); std::isnormal(length)) {
                m_pixels.col(next++) = pixel / length;
                m_lengths.push_back(length);
                m_counts.push_back(count);
            }
        }
        m_pixels.conservativeResize(Eigen::NoChange, next);
    }

    /// Finds the axes, and drops the pixels that are of no use. Outliers bend the axes, so that is done in rounds.
    void sift()
    {
        for (int round = 0; round < 3 && areEnough(); ++round) {
            fitAxes();
            const std::vector<Index> kept = usable();
            if (round == 2 || std::ssize(kept) == m_pixels.cols())
                return;
            m_pixels = MatrixXd(m_pixels(Eigen::indexing::all, kept));
            for (std::vector<double>* values : {&m_lengths, &m_counts}) {
                std::ranges::transform(kept, values->begin(), [&](Index i) { return (*values)[std::size_t(i)]; });
                values->resize(kept.size());
            }
        }
    }

    /// For each pixel, how far out it lies along the axes, and how far off them. An outlier lies nowhere along them.
    [[nodiscard]] MatrixXd oddnessOf(const MatrixXd& pixels) const
    {
        const MatrixXd points = crossProduct(pixels, m_axes.vectors.leftCols(m_size)).transpose();
        MatrixXd oddness = MatrixXd::Zero(2, pixels.cols());
        for (Index i = 0; i < pixels.cols(); ++i) {
            const double length = pixels.col(i).norm();
            const double missed = std::sqrt(std::max(0.0, length * length - points.col(i).squaredNorm()));
            const double weight = std::min(1 / length, 1 / m_bright);
            if (!std::isnormal(length) || missed > onlyNoise * length)
                continue;
            oddness(0, i) = isOutlier(missed / length, length) ? 0 : leverageOf(weight * points.col(i));
            oddness(1, i) = weight * missed;
        }
        return oddness;
    }

    [[nodiscard]] PixelPool pool(const MatrixXd& known, Random& random) const
    {
        PixelPool made{.pixels = m_pixels, .counts = counts(), .brightness = brightness()};
        const Index more = std::min(known.cols(), m_pixels.rows() - m_size);
        made.basis.resize(m_pixels.rows(), m_size + more);
        made.basis.leftCols(m_size) = m_axes.vectors.leftCols(m_size);
        made.basis.rightCols(more) = orthonormalised(known.leftCols(more), m_axes.vectors.leftCols(m_size), random);
        made.points = crossProduct(m_pixels, made.basis).transpose();
        made.outside = residualsOf(made.points);

        const auto bands = double(m_pixels.rows());
        const VectorXd weights = made.counts.cwiseProduct(made.brightness.cwiseAbs2());
        made.variances = m_axes.values / weights.sum();
        made.effectiveCount = std::pow(weights.sum(), 2) / weights.squaredNorm();
        if (m_axes.values.size() == m_rank) {
            // With as many materials as bands, nothing is left to tell the noise by.
            made.scatter = VectorXd::Constant(made.size(), 0.01);
            return made;
        }
        const VectorXd left = residualsOf(made.points.topRows(m_rank));
        made.scatterShare = std::clamp(m_axes.values[m_rank] / weights.dot(left.cwiseAbs2()), 1 / bands, 1.0);
        made.scatter = std::sqrt(made.scatterShare) * left;
        return made;
    }

private:
    [[nodiscard]] VectorXd counts() const { return VectorXd::Map(m_counts.data(), m_pixels.cols()); }

    [[nodiscard]] VectorXd brightness() const
    {
        return (VectorXd::Map(m_lengths.data(), m_pixels.cols()) / m_bright).cwiseMin(1);
    }

    [[nodiscard]] static VectorXd residualsOf(const MatrixXd& points)
    {
        return (1 - points.colwise().squaredNorm().array()).max(leastResidual * leastResidual).sqrt();
    }

    void fitAxes()
    {
        m_size = std::min(m_size, m_pixels.cols());
        m_bright = quantileOf(m_lengths, 0.9);
        const MatrixXd weighted = m_pixels * counts().cwiseSqrt().cwiseProduct(brightness()).asDiagonal();
        m_axes = leadingAxes(weighted, std::min(m_size + 1, m_pixels.rows()), 4, m_axes.vectors);
    }

    [[nodiscard]] double leverageOf(const VectorXd& point) const
    {
        return (point.array().square() / m_axes.values.head(m_size).array().max(1e-10 * m_axes.values[0])).sum();
    }

    [[nodiscard]] bool isOutlier(double residual, double length) const
    {
        return residual > outlierFactor * m_usualAngle && residual * length > outlierFactor * m_usualResidual;
    }

    [[nodiscard]] std::vector<Index> usable()
    {
        const MatrixXd points = crossProduct(m_pixels, m_axes.vectors.leftCols(m_size)).transpose();
        const VectorXd residuals = residualsOf(points);
        std::vector<Index> kept;
        std::vector<double> angles;
        std::vector<double> inUnit;
        for (Index i = 0; i < residuals.size(); ++i) {
            if (residuals[i] < onlyNoise) {
                kept.push_back(i);
                angles.push_back(residuals[i]);
                inUnit.push_back(residuals[i] * m_lengths[std::size_t(i)]);
            }
        }
        if (kept.empty())
            return kept;
        m_usualAngle = std::max(quantileOf(angles, 0.5), 100 * leastResidual);
        m_usualResidual = quantileOf(inUnit, 0.5);
        // An outlier may also have an axis nearly to itself, which then fits it well.
        const VectorXd weights = counts().cwiseSqrt().cwiseProduct(brightness());
        const double mostLeverage = 0.25 + 4 * double(m_size) / double(kept.size());
        std::erase_if(kept, [&](Index i) {
            return isOutlier(residuals[i], m_lengths[std::size_t(i)]) ||
                   leverageOf(weights[i] * points.col(i)) > mostLeverage;
        });
        return kept;
    }

    MatrixXd m_pixels;
    std::vector<double> m_lengths, m_counts;
    Index m_size; ///< Of the basis. There is one more axis, if the bands allow.
    Index m_rank;
    Axes m_axes;
    double m_bright = 1, m_usualAngle = 0, m_usualResidual = 0;
};

/// The oddest pixels that the sample lacks. Each of some interleaved groups gives one by each measure of oddness.
MatrixXd oddPixelsOf(const Array& values, const PixelSample& sample, const Candidates& candidates, const Watch& watch)
{
    const std::size_t groups = sample.rows.size() / 16 | 1;
    using Odd = std::pair<double, std::size_t>;
    std::vector<std::vector<Odd>> oddest(laneCount, std::vector<Odd>(2 * groups));
    forEachBatch({0, values.rows()}, 40 * values.columns(), watch, [&](std::size_t lane, Range rows) {
        MatrixXd pixels = pixelsIn(values, rows);
        if (std::ssize(sample.bands) < pixels.rows())
            pixels = MatrixXd(pixels(sample.bands, Eigen::indexing::all));
        const MatrixXd oddness = candidates.oddnessOf(pixels);
        for (std::size_t row = rows.begin; row < rows.end; ++row) {
            for (std::size_t measure = 0; measure < 2; ++measure) {
                Odd& held = oddest[lane][2 * (row % groups) + measure];
                held = std::max(held, Odd(oddness(Index(measure), Index(row - rows.begin)), row));
            }
        }
    });
    std::vector<std::size_t> rows;
    for (std::size_t slot = 0; slot < 2 * groups; ++slot) {
        const Odd odd = (*std::ranges::max_element(oddest, {}, [&](const auto& lane) { return lane[slot]; }))[slot];
        if (odd.first > 0 && !std::ranges::binary_search(sample.rows, odd.second) &&
            std::ranges::count(rows, odd.second) == 0)
            rows.push_back(odd.second);
    }
    MatrixXd pixels(std::ssize(sample.bands), std::ssize(rows));
    for (std::size_t j = 0; j < rows.size(); ++j)
        pixels.col(Index(j)) = pixelsIn(values, {rows[j], rows[j] + 1})(sample.bands, 0);
    return pixels;
}

} // namespace

double PixelPool::excessOverWhiteNoise(Index rank) const
{
    if (rank >= variances.size())
        return HUGE_VAL;
    const auto left = double(pixels.rows() - rank);
    const double mean = std::max(1 - variances.head(rank).sum(), leastResidual * leastResidual) / left;
    return variances[rank] / (mean * std::pow(1 + std::sqrt(left / effectiveCount), 2));
}

PixelPool PixelPool::of(const Array& values, Index rank, const std::vector<std::vector<double>>& known, Random& random,
                        const Watch& watch)
{
    const Array filled = withGapsFilled(values, std::size_t(rank + spareAxes));
    PixelSample sample = PixelSample::of(
        filled, std::clamp(valuesSampled / values.columns(), leastPixelsSampled, mostPixelsSampled), random);
    Candidates candidates(std::exchange(sample.pixels, {}), rank);
    candidates.sift();
    if (sample.stride > 1 && candidates.areEnough()) {
        candidates.add(oddPixelsOf(filled, sample, candidates, watch), 1 / double(sample.stride));
        candidates.sift();
    }
    if (!candidates.areEnough())
        return {};

    MatrixXd spectra(std::ssize(sample.bands), std::ssize(known));
    for (std::size_t r = 0; r < known.size(); ++r)
        spectra.col(Index(r)) = VectorXd::Map(known[r].data(), Index(values.columns()))(sample.bands);
    PixelPool pool = candidates.pool(spectra, random);
    pool.bands = sample.bands;
    return pool;
}

} // namespace spectau::numerics
