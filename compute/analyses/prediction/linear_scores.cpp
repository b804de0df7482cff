#include "analyses/prediction/linear_scores.h"

#include "data/moments.h"
#include "numerics/gap_filling.h"

namespace spectau::prediction {
namespace {

/// The pass of kernels/cube/scores.cl, a slab of rows at a time.
class ScorePass {
public:
    using Use = std::function<void(std::size_t, std::span<const double>)>;

    ScorePass(const LinearModel& model, const Array& values)
        : m_model(model), m_values(values), m_filled(numerics::withGapsFilled(values)), m_bands(values.columns()),
          m_count(model.weights.size())
    {
        // The centred values get a size of about 1, so that their squares stay inside the range of a float.
        double largest = 0;
        for (const std::uint32_t i : evenlySpaced(values.rows(), 64))
            for (std::size_t k = 0; const double value : values.row(i))
                if (const double size = std::abs(value - model.centres[k++]); std::isfinite(size))
                    largest = std::max(largest, size);
        m_unit = largest > 0 ? std::exp2(std::round(std::log2(largest))) : 1;

        // Values that the host converts are centred there, with all their digits.
        const bool isInPlace = values.packedFloats().has_value();
        std::vector<float> centres(m_bands), scales(m_bands), weights(roundUp(m_count, 4) * m_bands);
        m_offsets = model.offsets;
        for (std::size_t k = 0; k < m_bands; ++k) {
            if (std::isnan(model.centres[k]))
                continue;
            centres[k] = isInPlace ? float(model.centres[k]) : 0;
            scales[k] = isInPlace ? float(1 / m_unit) : 1;
            for (std::size_t c = 0; c < m_count; ++c) {
                weights[c * m_bands + k] = float(model.weights[c][k] * m_unit);
                m_offsets[c] += isInPlace ? (centres[k] - model.centres[k]) * model.weights[c][k] : 0;
            }
        }
        m_centres = SharedSpan<const float>(std::move(centres));
        m_scales = SharedSpan<const float>(std::move(scales));
        m_weights = SharedSpan<const float>(std::move(weights));
    }

    void run(Run& run, const Use& use) const
    {
        const device::Partition blocks = run.devices().cut(m_values.rows());
        const device::PerBlock<device::Program> programs = blocks.build(LinearModel::source());
        for (const device::Block& block : blocks) {
            const std::size_t height = heightOn(block.session);
            for (std::size_t top = block.begin; top < block.end; top += height) {
                run.checkpoint({double(top) / double(m_values.rows()), "every pixel"});
                const Range rows{top, std::min(top + height, block.end)};
                deliver(rows, scoresOf(rows, block.session, programs[block]), use);
            }
        }
    }

private:
    [[nodiscard]] std::size_t heightOn(const device::DeviceSession& session) const
    {
        constexpr std::size_t mostBytes = 64 << 20;
        const std::size_t room = std::min({session.capacity() / 2, session.device().largestBuffer, mostBytes});
        return std::max<std::size_t>(room / ((m_bands + m_count + 1) * sizeof(float)), 1);
    }

    [[nodiscard]] SharedSpan<const float> floatsOf(Range rows, bool areNeeded) const
    {
        if (const auto packed = m_values.packedFloats())
            return packed->slice(rows.begin * m_bands, rows.size() * m_bands);
        const auto floats = SharedSpan<float>::allocate(rows.size() * m_bands);
        Pieces(areNeeded ? rows : Range(), m_bands).forEach([&](std::size_t, Range range) {
            m_values.forEachRow(range, [&, scale = 1 / m_unit](std::size_t i, std::span<double> row) {
                std::ranges::transform(
                    row, m_model.centres, &floats[(i - rows.begin) * m_bands],
                    [scale](double value, double centre) { return float((value - centre) * scale); });
            });
        });
        return floats;
    }

    [[nodiscard]] std::vector<float> scoresOf(Range rows, device::DeviceSession& session,
                                              const device::Program& program) const
    {
        constexpr std::size_t itemsOfPixel = 16;
        const auto x = session.share(floatsOf(rows, session.isHere()));
        const device::Grid grid =
            session.hasGpuShape() ? session.over(rows.size() * itemsOfPixel) : session.over(rows.size(), m_bands);
        return session.computed<float>(rows.size() * (m_count + 1), [&](const device::Buffer<float>& out) {
            program.launch("linearScores", grid.doing(double(x.size() * (2 * m_count + 8))), x, rows.size(), m_bands,
                           session.share(m_centres), session.share(m_scales), session.share(m_weights), m_count, out);
        });
    }

    void deliver(Range rows, const std::vector<float>& found, const Use& use) const
    {
        Pieces(rows, 16 * m_count).forEach([&](std::size_t, Range range) {
            std::vector<double> scores(m_count + 1);
            for (std::size_t i = range.begin; i < range.end; ++i) {
                const float* own = &found[(i - rows.begin) * scores.size()];
                std::ranges::transform(m_offsets, std::span(own, m_count), scores.begin(), std::plus());
                scores.back() = own[m_count] * m_unit * m_unit;
                if (!std::isfinite(scores.back() + own[0]))
                    m_model.score(m_filled.row(i), scores);
                use(i, scores);
            }
        });
    }

    const LinearModel& m_model;
    const Array& m_values;
    Array m_filled;
    std::size_t m_bands;
    std::size_t m_count;
    double m_unit = 1;
    std::vector<double> m_offsets; ///< They make up for the rounding of the centres.
    SharedSpan<const float> m_centres, m_scales, m_weights;
};

} // namespace

void LinearModel::score(std::span<const double> spectrum, std::span<double> out) const
{
    std::ranges::copy(offsets, out.begin());
    out.back() = 0;
    for (std::size_t k = 0; k < centres.size(); ++k) {
        if (std::isnan(centres[k]))
            continue;
        const double centred = spectrum[k] - centres[k];
        if (!std::isfinite(centred))
            return void(std::ranges::fill(out, missingValue));
        for (std::size_t c = 0; c < weights.size(); ++c)
            out[c] += centred * weights[c][k];
        out.back() += centred * centred;
    }
}

void LinearModel::forEachRow(const Array& values, Run& run,
                             const std::function<void(std::size_t, std::span<const double>)>& use) const
{
    ScorePass(*this, values).run(run, use);
}

} // namespace spectau::prediction
