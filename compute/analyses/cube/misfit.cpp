#include "analyses/cube/misfit.h"

#include "data/moments.h"
#include "device/group/gpu_layouts.h"
#include "numerics/decompositions.h"

#include <numeric>

namespace spectau::cube {
namespace {

using numerics::ArrayXd;
using numerics::Index;
using Observer = std::optional<numerics::Observer>;

/// Colours are taken at every so many pixels, which gives about 50,000 at most.
std::size_t colourStride(const Array& values)
{
    return divideUp(values.rows(), 50'000) | 1;
}

void addColours(Misfit& misfit, const numerics::Observer& observer, std::span<const double> measured,
                std::span<const double> fitted)
{
    const std::pair colours(observer.tristimulus(measured), observer.tristimulus(fitted));
    if (std::isfinite(colours.first[1] + colours.second[1]))
        misfit.colours.push_back(colours);
}

Misfit emptyMisfit(std::size_t bands, std::size_t pixels)
{
    return {std::vector<double>(bands), std::vector<double>(bands), std::vector<float>(pixels),
            std::vector<float>(pixels)};
}

/// Of a measured spectrum x and its model y.
struct Agreement {
    double errors, xy, xx, yy, peak;
};

/// In eight lanes, so that the loop is one of vectors. `errors` gets the squared error of each band.
SPECTAU_VECTORISED Agreement agreementOf(const double* __restrict x, const double* __restrict y, std::size_t bands,
                                         double* __restrict errors)
{
    constexpr std::size_t lanes = 8;
    std::array<double, lanes> ee{}, xy{}, xx{}, yy{}, peak{};
    const auto add = [&](std::size_t k, std::size_t lane) {
        ee[lane] += errors[k] = (x[k] - y[k]) * (x[k] - y[k]);
        xy[lane] += x[k] * y[k];
        xx[lane] += x[k] * x[k];
        yy[lane] += y[k] * y[k];
        peak[lane] = x[k] > peak[lane] ? x[k] : peak[lane];
    };
    std::size_t k = 0;
    for (; k + lanes <= bands; k += lanes)
#pragma GCC unroll 1
        for (std::size_t lane = 0; lane < lanes; ++lane)
            add(k + lane, lane);
    for (; k < bands; ++k)
        add(k, 0);
    const auto sum = [](const auto& parts) { return std::reduce(parts.begin(), parts.end()); };
    return {sum(ee), sum(xy), sum(xx), sum(yy), std::ranges::max(peak)};
}

/// The sums over some pixels. Their own errors go to `all`.
Misfit ofPixels(Range range, const Array& values, const Array& fitted, const Observer& observer, Misfit& all,
                const Run& run)
{
    constexpr std::size_t together = 64;
    const auto bands = Index(values.columns());
    const std::size_t stride = colourStride(values);
    Misfit sums = emptyMisfit(values.columns(), 0);
    auto ofBands = ArrayXd::Map(sums.squaresOfBands.data(), bands);
    auto counts = ArrayXd::Map(sums.countsOfBands.data(), bands);
    numerics::ArrayXXd measured(bands, together);
    numerics::ArrayXXd modelled(bands, together);
    ArrayXd squares(bands);
    double complete = 0;
    for (std::size_t i = range.begin; i < range.end; ++i) {
        const auto j = Index((i - range.begin) % together);
        if (j == 0) {
            run.throwIfCancelled();
            values.readRows({i, std::min(i + together, range.end)}, measured.data());
            fitted.readRows({i, std::min(i + together, range.end)}, modelled.data());
        }
        auto x = measured.col(j);
        auto y = modelled.col(j);
        if (observer && i % stride == 0)
            addColours(sums, *observer, {x.data(), values.columns()}, {y.data(), values.columns()});
        Agreement found = agreementOf(x.data(), y.data(), values.columns(), squares.data());
        all.countsOfPixels[i] = float(bands);
        if (std::isfinite(found.errors)) {
            ++complete;
        } else {
            const ArrayXd present = (x - y).isFinite().cast<double>();
            x = (present > 0).select(x, 0);
            y = (present > 0).select(y, 0);
            found = agreementOf(x.data(), y.data(), values.columns(), squares.data());
            counts += present;
            all.countsOfPixels[i] = float(present.sum());
        }
        ofBands += squares;
        sums.peak = std::max(sums.peak, found.peak);
        all.errorsOfPixels[i] = float(std::sqrt(found.errors / all.countsOfPixels[i]));
        if (const double cosine = found.xy / std::sqrt(found.xx * found.yy); std::isfinite(cosine)) {
            sums.angles += std::acos(std::clamp(cosine, -1.0, 1.0));
            ++sums.spectra;
        }
    }
    counts += complete;
    return sums;
}

Misfit onHost(const Array& values, const Model& model, const Observer& observer, const Run& run)
{
    const Array fitted = model.values();
    const Pieces pieces(run.devices().ownPart(values.rows()), values.columns());
    Misfit all = emptyMisfit(values.columns(), values.rows());
    std::vector<Misfit> parts(pieces.size());
    pieces.forEach([&](std::size_t piece, Range range) {
        parts[piece] = ofPixels(range, values, fitted, observer, all, run);
        if (!values.packedFloats()) // Those are the very pages that the solver has just used.
            values.releasePages();
    });
    for (const Misfit& part : parts) {
        std::ranges::transform(part.squaresOfBands, all.squaresOfBands, all.squaresOfBands.begin(), std::plus());
        std::ranges::transform(part.countsOfBands, all.countsOfBands, all.countsOfBands.begin(), std::plus());
        all.peak = std::max(all.peak, part.peak);
        all.angles += part.angles;
        all.spectra += part.spectra;
        all.colours.insert(all.colours.end(), part.colours.begin(), part.colours.end());
    }
    const device::Ranks& ranks = run.devices().ranks();
    for (const std::span<double> sums : {std::span(all.squaresOfBands), std::span(all.countsOfBands),
                                         std::span(&all.angles, 1), std::span(&all.spectra, 1)})
        ranks.combine(sums);
    ranks.combine({&all.peak, 1}, device::Ranks::Combining::Most);
    ranks.unite(std::as_writable_bytes(std::span(all.errorsOfPixels)));
    ranks.unite(std::as_writable_bytes(std::span(all.countsOfPixels)));
    return all;
}

/// The pass of kernels/cube/misfit.cl, a slab of pixels at a time.
class DevicePass {
public:
    DevicePass(const Array& values, const Model& model)
        : m_values(values), m_model(model), m_bands(values.columns()), m_padded(roundUp(model.amounts.columns(), 4)),
          m_centres(model.centres), m_misfit(emptyMisfit(m_bands, values.rows()))
    {
        // The values get a size of about 1, and so does each spectrum, so that squares stay inside the range of a
        // float.
        double largest = 0;
        for (const std::uint32_t i : evenlySpaced(values.rows(), 64))
            largest = std::max(largest, largestOf(values.row(i)));
        m_scale = largest > 0 ? float(std::exp2(-std::round(std::log2(largest)))) : 1;
        std::vector<float> spectra(m_bands * m_padded);
        for (std::size_t r = 0; r < model.amounts.columns(); ++r) {
            const std::span spectrum = std::span(model.spectra).subspan(r * m_bands, m_bands);
            const double size = std::max(largestOf(spectrum), 1e-300);
            for (std::size_t k = 0; k < m_bands; ++k)
                spectra[k * m_padded + r] = float(spectrum[k] / size);
            m_weights.push_back(size * m_scale);
        }
        m_spectra = SharedSpan<const float>(std::move(spectra));
    }

    /// Nothing if some square has left the range of a float after all.
    std::optional<Misfit> run(const Run& run)
    {
        const device::Partition blocks = run.devices().cut(m_values.rows());
        const device::PerBlock<device::Program> programs = blocks.build(Misfit::source());
        for (const device::Block& block : blocks) {
            for (std::size_t top = block.begin, height = heightOf(block); top < block.end; top += height) {
                run.throwIfCancelled();
                compare(block.session, programs[block], {top, std::min(top + height, block.end)});
            }
        }
        const auto isFinite = [](double value) { return std::isfinite(value); };
        if (!std::ranges::all_of(m_misfit.squaresOfBands, isFinite) || m_misfit.peak * m_scale > 1e15 ||
            !std::isnormal(m_scale))
            return std::nullopt;
        return std::move(m_misfit);
    }

private:
    /// As in the kernel.
    struct PixelMisfit {
        float squares, count, angle, peak;
    };

    static double largestOf(std::span<const double> values)
    {
        double largest = 0;
        for (const double value : values)
            largest = std::isfinite(value) ? std::max(largest, std::abs(value)) : largest;
        return largest;
    }

    /// Packed floats go whole if they can, for then the device has them already.
    [[nodiscard]] std::size_t heightOf(const device::Block& block) const
    {
        const std::size_t room = std::min(block.session.capacity() / 2, block.session.device().largestBuffer);
        const std::size_t bytes = m_values.packedFloats() ? room : std::min<std::size_t>(room, 64 << 20);
        return std::max<std::size_t>(bytes / ((m_bands + m_padded + 4) * sizeof(float)), 1);
    }

    /// Some rows of an array, with each column times its weight, `pitch` apart.
    static device::Buffer<float> sharedRows(const device::DeviceSession& session, const Array& array, Range rows,
                                            std::span<const double> weights, std::size_t pitch)
    {
        const auto floats = SharedSpan<float>::allocate(rows.size() * pitch);
        Pieces(session.isHere() ? rows : Range(), pitch).forEach([&](std::size_t, Range range) {
            array.forEachRow(range, [&](std::size_t i, std::span<double> row) {
                float* out = &floats[(i - rows.begin) * pitch];
                for (std::size_t j = 0; j < row.size(); ++j)
                    out[j] = float(row[j] * weights[j]);
                std::fill(out + row.size(), out + pitch, 0.0F);
            });
        });
        return session.share(SharedSpan<const float>(floats));
    }

    void compare(device::DeviceSession& session, const device::Program& program, Range rows)
    {
        const auto packed = m_values.packedFloats();
        const auto x = packed ? session.share(packed->slice(rows.begin * m_bands, rows.size() * m_bands))
                              : sharedRows(session, m_values, rows, std::vector(m_bands, 1.0), m_bands);
        const auto amounts = sharedRows(session, m_model.amounts, rows, m_weights, m_padded);
        const auto spectra = session.share(m_spectra);
        const auto centres = session.share(m_centres);
        const auto launch = [&](std::string_view kernel, const device::Grid& grid, const auto&... more) {
            program.launch(kernel, grid.doing(double(x.size() * (m_padded + 16))), x, rows.size(), m_bands, amounts,
                           spectra, m_padded, centres, m_scale, more...);
        };
        const device::ColumnGrid byBands(session, rows.size(), m_bands);
        const auto pixels = session.allocate<PixelMisfit>(rows.size());
        const auto partial = session.allocate<double>(byBands.slices * 2 * m_bands);
        const auto sums = session.allocate<double>(2 * m_bands);
        launch("comparePixels", session.over(rows.size() * 8), pixels);
        launch("compareBands", byBands.grid, byBands.lanes, partial);
        session.sumParts(partial, byBands.slices, 2 * m_bands, sums);
        add(rows, pixels.read(), sums.read());
        if (!packed)
            m_values.releasePages();
    }

    void add(Range rows, const std::vector<PixelMisfit>& pixels, const std::vector<double>& ofBands)
    {
        for (std::size_t k = 0; k < m_bands; ++k) {
            m_misfit.squaresOfBands[k] += ofBands[k] / m_scale / m_scale;
            m_misfit.countsOfBands[k] += ofBands[m_bands + k];
        }
        for (std::size_t i = 0; i < pixels.size(); ++i) {
            const PixelMisfit& pixel = pixels[i];
            m_misfit.errorsOfPixels[rows.begin + i] = std::sqrt(pixel.squares / pixel.count) / m_scale;
            m_misfit.countsOfPixels[rows.begin + i] = pixel.count;
            m_misfit.peak = std::max<double>(m_misfit.peak, pixel.peak);
            m_misfit.angles += std::isfinite(pixel.angle) ? pixel.angle : 0;
            m_misfit.spectra += std::isfinite(pixel.angle) ? 1 : 0;
        }
    }

    const Array& m_values;
    const Model& m_model;
    std::size_t m_bands;
    std::size_t m_padded;
    float m_scale = 1;
    std::vector<double> m_weights; ///< Of each component's amounts.
    SharedSpan<const float> m_spectra;
    SharedSpan<const double> m_centres;
    Misfit m_misfit;
};

} // namespace

Misfit Misfit::of(const Array& values, const Model& model, const Observer& observer, const Run& run)
{
    constexpr std::size_t leastRoom = 64 << 20;
    const bool fitsFloats = values.type() == ValueType::F32 || sizeOf(values.type()) <= 2;
    std::optional<Misfit> misfit;
    if (fitsFloats && run.devices().hasGpuShape() && run.devices().room().all >= leastRoom)
        misfit = DevicePass(values, model).run(run);
    if (!misfit)
        return onHost(values, model, observer, run);
    const Array fitted = model.values();
    const Range own = run.devices().ownPart(values.rows());
    const std::size_t stride = colourStride(values);
    for (std::size_t i = roundUp(own.begin, stride); observer && i < own.end; i += stride)
        addColours(*misfit, *observer, values.row(i), fitted.row(i));
    return std::move(*misfit);
}

} // namespace spectau::cube
