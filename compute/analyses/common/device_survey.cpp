#include "analyses/common/device_survey.h"

#include "device/group/gpu_layouts.h"

#include <cmath>

namespace spectau {
namespace {

/// As in kernels/common/survey.cl.
struct ColumnPart {
    double sum, squares;
    float low, high;
    std::uint32_t count, negatives, positives;
};

void add(ColumnSurvey& survey, const std::vector<ColumnPart>& parts)
{
    for (std::size_t i = 0, j = 0; i < parts.size(); ++i, j = j + 1 < survey.sums.size() ? j + 1 : 0) {
        survey.sums[j] += parts[i].sum;
        survey.squares[j] += parts[i].squares;
        survey.counts[j] += parts[i].count;
        survey.negatives[j] += parts[i].negatives;
        survey.positives[j] += parts[i].positives;
        survey.lows[j] = std::min<double>(survey.lows[j], parts[i].low);
        survey.highs[j] = std::max<double>(survey.highs[j], parts[i].high);
    }
}

bool squaresFitFloats(const ColumnSurvey& survey)
{
    for (std::size_t j = 0; j < survey.counts.size(); ++j)
        if (const double largest = std::max(-survey.lows[j], survey.highs[j]);
            largest > 0 && (largest < 1e-10 || largest > 1e14))
            return false;
    return true;
}

} // namespace

std::optional<ColumnSurvey> ColumnSurvey::onDevices(const Array& values, const Run& run, std::vector<double> centres)
{
    constexpr std::size_t bytesBeside = 32 << 20;
    const std::size_t columns = values.columns();
    const auto floats = values.packedFloats();
    device::DeviceGroup& devices = run.devices();
    const std::size_t ofParts = bytesBeside + columns * (sizeof(ColumnPart) + sizeof(double));
    if (!floats || !devices.hasGpuShape() || floats->size_bytes() + ofParts > devices.room().all)
        return std::nullopt;

    const device::Partition blocks = devices.cutToFit(values.rows(), [&](const device::DeviceSession&, Range rows) {
        return device::MemoryFootprint{rows.size() * columns * sizeof(float), rows.size() * columns * sizeof(float)};
    });
    centres.resize(columns);
    const SharedSpan<const double> about(std::move(centres));
    const device::PerBlock<device::Program> programs = blocks.build(source());
    device::Buffers<ColumnPart> parts;
    blocks.forEach([&](const device::Block& block) {
        run.throwIfCancelled();
        const device::ColumnGrid launch(block.session, block.size(), columns);
        parts.push_back(block.session.allocate<ColumnPart>(launch.slices * columns));
        programs[block].launch("surveyColumns", launch.grid,
                               block.session.shareAndKeep(floats->slice(block.begin * columns, block.size() * columns)),
                               block.size(), columns, launch.lanes, block.session.share(about), parts.back());
    });
    const std::vector<double> zeros(columns);
    ColumnSurvey survey{
        zeros, zeros, zeros, zeros, zeros, std::vector(columns, HUGE_VAL), std::vector(columns, -HUGE_VAL)};
    for (const device::Buffer<ColumnPart>& part : parts)
        add(survey, part.read());
    if (!squaresFitFloats(survey))
        return std::nullopt;
    return survey;
}

std::vector<char> ColumnSurvey::rowsWithValues(const Array& values) const
{
    std::vector<char> haveValues(values.rows(), 1);
    if (std::ranges::max(counts) == double(values.rows()))
        return haveValues;
    const SharedSpan<const float> floats = values.packedFloats().value_or(SharedSpan<const float>());
    for (std::size_t i = 0; i < haveValues.size(); ++i)
        haveValues[i] = char(std::ranges::any_of(floats.subspan(i * values.columns(), values.columns()),
                                                 [](float value) { return std::isfinite(value); }));
    return haveValues;
}

} // namespace spectau
