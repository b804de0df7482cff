// Gaps in spectra are filled by their expected values under probabilistic PCA (Tipping and Bishop 1999). That is least
// squares over a pixel's observed bands, with the scores shrunk as far as those bands leave them open.
//
// The model is learnt from a sample, by filling and fitting in turn. Its rank grows step by step: a model that began
// with all its components would spend some on the pattern of the gaps, and keep them.

#include "numerics/gap_filling.h"

#include "numerics/linear_algebra.h"

#include <mutex>

namespace spectau::numerics {
namespace {

constexpr std::size_t valuesLearntFrom = 1'000'000;
constexpr std::size_t leastPixelsLearntFrom = 400;
constexpr Index mostComponents = 48;

std::vector<Index> gapsIn(const Eigen::Ref<const VectorXd>& pixel)
{
    std::vector<Index> gaps;
    for (Index k = 0; k < pixel.size(); ++k)
        if (!std::isfinite(pixel[k]))
            gaps.push_back(k);
    return gaps;
}

/// Makes gaps of the values that lie far beyond all others of their band. A few of those would take over the model.
void removeSpikes(MatrixXd& pixels)
{
    for (auto band : pixels.rowwise()) {
        std::vector<double> values;
        for (const double value : band)
            if (std::isfinite(value))
                values.push_back(value);
        const double low = quantileOf(values, 0.02);
        const double high = quantileOf(values, 0.98);
        const double reach = high - low;
        for (double& value : band)
            if (reach > 0 && (value < low - reach || value > high + reach))
                value = missingValue;
    }
}

/// Of centred and scaled bands.
struct LinearModel {
    MatrixXd axes;
    VectorXd shrinkage; ///< For each axis, the variance of the noise over that of the signal.
    double noise = HUGE_VAL;

    /// One step towards the principal axes of the pixels.
    void refit(const MatrixXd& pixels, Index rank)
    {
        const Axes found = leadingAxes(pixels, rank, 2, axes);
        const double squares = pixels.squaredNorm();
        axes = found.vectors;
        noise = std::max(squares - found.values.sum(), 1e-14 * squares + 1e-300) / double(pixels.rows() - rank);
        shrinkage = noise / (found.values.array() - noise).max(1e-3 * noise);
    }

    void fill(Eigen::Ref<VectorXd> pixel, const std::vector<Index>& gaps) const
    {
        pixel(gaps).setZero();
        const MatrixXd ofGaps = axes(gaps, Eigen::indexing::all);
        MatrixXd system = -crossProduct(ofGaps, ofGaps);
        system.diagonal().array() += 1 + shrinkage.array();
        pixel(gaps) = VectorXd(ofGaps * solved(system, axes.transpose() * pixel).col(0));
    }
};

class GapFiller {
public:
    GapFiller(Array values, std::size_t components) : m_values(std::move(values)), m_components(Index(components)) {}

    void read(Range rows, double* out)
    {
        m_values.readRows(rows, out);
        auto pixels = MatrixXd::Map(out, Index(m_values.columns()), Index(rows.size()));
        for (auto pixel : pixels.colwise()) {
            if (std::isfinite(pixel.sum()))
                continue;
            std::call_once(m_sampled, [this] { sample(); });
            const std::vector<Index> gaps = gapsIn(pixel(m_sample.bands));
            if (gaps.empty() || gaps.size() == m_sample.bands.size())
                continue;
            std::call_once(m_learnt, [this] { learn(); });
            VectorXd scaled = (pixel(m_sample.bands) - m_centres).cwiseQuotient(m_scales);
            m_model.fill(scaled, gaps);
            for (const Index k : gaps)
                pixel[m_sample.bands[std::size_t(k)]] = m_centres[k] + m_scales[k] * scaled[k];
        }
    }

private:
    void sample()
    {
        Random random(1);
        m_sample =
            PixelSample::of(m_values, std::max(valuesLearntFrom / m_values.columns(), leastPixelsLearntFrom), random);
    }

    /// Gives each band a mean of 0 and a deviation of 1, and each gap the value 0.
    void standardise(MatrixXd& pixels)
    {
        const MatrixXd observed = pixels.array().isFinite().cast<double>();
        const VectorXd counts = observed.rowwise().sum();
        m_centres = MatrixXd((observed.array() > 0).select(pixels, 0)).rowwise().sum().cwiseQuotient(counts);
        pixels = (observed.array() > 0).select(pixels.colwise() - m_centres, 0);
        m_scales = pixels.rowwise().squaredNorm().cwiseQuotient(counts).cwiseSqrt();
        m_scales = m_scales.cwiseMax(1e-12 * m_centres.cwiseAbs()).cwiseMax(1e-300);
        pixels.array().colwise() /= m_scales.array();
    }

    void learn()
    {
        MatrixXd pixels = std::move(m_sample.pixels);
        removeSpikes(pixels);
        std::vector<std::vector<Index>> gaps;
        for (const auto pixel : pixels.colwise())
            gaps.push_back(gapsIn(pixel));
        standardise(pixels);
        const Index most =
            std::max<Index>(1, std::min({m_components + 4, mostComponents, 2 * pixels.rows() / 3, pixels.cols() / 4}));
        m_model.axes.resize(pixels.rows(), 0);
        for (Index rank = 1;; rank = std::min(most, rank + 1 + rank / 4)) {
            for (int round = 0; round < 60; ++round) {
                const double before = m_model.noise;
                improve(pixels, gaps, rank);
                if (m_model.noise > 0.997 * before)
                    break;
            }
            if (rank == most)
                break;
        }
    }

    void improve(MatrixXd& pixels, const std::vector<std::vector<Index>>& gaps, Index rank)
    {
        const VectorXd means = pixels.rowwise().mean();
        pixels.colwise() -= means;
        m_centres += means.cwiseProduct(m_scales);
        m_model.refit(pixels, rank);
        Pieces(gaps.size(), std::size_t(pixels.rows())).forEach([&](std::size_t, Range range) {
            for (std::size_t i = range.begin; i < range.end; ++i)
                if (!gaps[i].empty())
                    m_model.fill(pixels.col(Index(i)), gaps[i]);
        });
    }

    Array m_values;
    Index m_components;
    std::once_flag m_sampled, m_learnt;
    PixelSample m_sample;
    VectorXd m_centres, m_scales;
    LinearModel m_model;
};

} // namespace

Array withGapsFilled(const Array& values, std::size_t components)
{
    return Array::computed(values.shape(), [filler = std::make_shared<GapFiller>(values, components)](
                                               Range rows, double* out) { filler->read(rows, out); });
}

} // namespace spectau::numerics
