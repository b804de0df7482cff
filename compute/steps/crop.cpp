// Keeps a part of a dataset, of any kind. A selection that becomes a dataset is this step too, so that it can be saved
// and repeated as any other.

#include "base/error.h"
#include "base/index_list.h"
#include "base/text.h"
#include "steps/clock/each_clock.h"
#include "steps/cube/cube_steps.h"
#include "steps/steps.h"

#include <algorithm>
#include <cmath>

namespace spectau::steps {
namespace {

/// One list of positions to keep.
struct Kept {
    std::string plural;
    std::string text = {};

    [[nodiscard]] std::string flag() const { return "keep-" + plural; }
    [[nodiscard]] Ranges among(std::size_t count) const { return rangesIn(text, count, flag()); }

    Parameter& describe(Describer& describer, const std::string& remark = {})
    {
        return describer
            .add(text, {flag(), "Keep " + plural,
                        fmt::format("The {} to keep, counted from 1, such as 1-100,205,300-{}", plural, remark)})
            .unset("all");
    }
};

std::string sentenceOf(std::initializer_list<Kept> lists)
{
    std::vector<std::string> parts;
    for (const Kept& kept : lists)
        if (!kept.text.empty())
            parts.push_back(kept.text.size() > 40 ? "selected " + kept.plural : kept.plural + " " + kept.text);
    return parts.empty() ? "" : "Only " + joined(parts, " and ") + " were kept";
}

Range boundsOf(const Ranges& ranges)
{
    return {ranges.front().begin, ranges.back().end};
}

struct TableParameters {
    Kept rows{"rows"};
    Kept columns{"columns"};

    void describe(Describer& describer)
    {
        rows.describe(describer);
        columns.describe(describer);
    }
    [[nodiscard]] std::string sentence() const { return sentenceOf({rows, columns}); }
};

std::optional<Table> cropTable(const Table& table, const TableParameters& parameters, Effects& /*effects*/)
{
    if (parameters.sentence().empty())
        return std::nullopt;
    return table.picked(indicesOf(parameters.rows.among(table.rows())),
                        indicesOf(parameters.columns.among(table.columns())));
}

struct CubeParameters {
    Kept rows{"rows"};
    Kept columns{"columns"};
    Kept bands{"bands"};
    Kept pixels{"pixels"};

    void describe(Describer& describer)
    {
        rows.describe(describer);
        columns.describe(describer);
        bands.describe(describer, ". They are the last axis");
        pixels.describe(describer, ". They count along each row in turn; the others become missing").advanced();
    }
    [[nodiscard]] std::string sentence() const { return sentenceOf({rows, columns, bands, pixels}); }
};

/// The kept pixels within the least box of the kept rows and columns that holds them. Narrows `kept` to that box.
Array maskedPixels(const Array& values, const Ranges& pixels, std::vector<std::vector<std::uint32_t>>& kept)
{
    const std::size_t width = values.shape()[1];
    std::vector<std::uint8_t> inRow(values.shape()[0]);
    std::vector<std::uint8_t> inColumn(width);
    for (const std::uint32_t pixel : indicesOf(pixels))
        inRow[pixel / width] = inColumn[pixel % width] = 1;
    for (std::size_t axis = 0; axis < 2; ++axis) {
        const Range box = boundsOf(rangesOf(axis == 0 ? inRow : inColumn));
        std::erase_if(kept[axis], [&](std::size_t i) { return i < box.begin || i >= box.end; });
        if (kept[axis].empty())
            throw InputError("--keep-pixels names no pixel in the rows and columns that are kept");
    }
    Array box = values.picked(kept);
    const std::vector<std::uint8_t> marks = marksOf(pixels, values.rows());
    std::vector<std::size_t> outside;
    for (std::size_t i = 0; i < box.rows(); ++i)
        if (marks[kept[0][i / kept[1].size()] * width + kept[1][i % kept[1].size()]] == 0)
            outside.push_back(i);
    if (outside.empty())
        return box;
    return changedRows(box, [outside = std::move(outside)](std::size_t pixel, std::span<double> row) {
        if (std::ranges::binary_search(outside, pixel))
            std::ranges::fill(row, missingValue);
    });
}

std::optional<Tensor> cropCube(const Tensor& tensor, const CubeParameters& parameters, Effects& /*effects*/)
{
    if (parameters.sentence().empty())
        return std::nullopt;
    const Shape& shape = tensor.values.shape();
    if (!parameters.pixels.text.empty() && shape.size() != 3)
        throw InputError("--keep-pixels needs three axes, and it has {}", shape.size());
    std::vector<std::vector<std::uint32_t>> kept;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        const Kept all;
        const Kept& list = axis == 0                  ? parameters.rows
                           : axis == 1                ? parameters.columns
                           : axis + 1 == shape.size() ? parameters.bands
                                                      : all;
        kept.push_back(indicesOf(list.among(shape[axis])));
    }

    Tensor result = tensor;
    result.values = parameters.pixels.text.empty()
                        ? tensor.values.picked(kept)
                        : maskedPixels(tensor.values, parameters.pixels.among(tensor.values.rows()), kept);
    result.stored = result.values;
    for (std::size_t axis = 0; axis < shape.size(); ++axis)
        result.axes[axis] = tensor.axes[axis].picked(kept[axis]);
    const auto isRun = [&](std::size_t axis) {
        return kept[axis].back() - kept[axis].front() + 1 == kept[axis].size();
    };
    result.place =
        tensor.place && isRun(0) && isRun(1) ? std::optional(tensor.place->from(kept[0][0], kept[1][0])) : std::nullopt;
    result.frame = tensor.imageFrame().cropped(kept[0], kept[1]);
    if (kept.back().size() < shape.back())
        result.defaultBands.clear();
    return result;
}

struct GraphParameters {
    Kept vertices{"vertices"};

    void describe(Describer& describer)
    {
        vertices.describe(describer, ". They count in the whole graph, whatever earlier filters have left");
    }
    [[nodiscard]] std::string sentence() const { return sentenceOf({vertices}); }
};

/// The vertices, and the edges among them.
std::optional<Graph> cropGraph(const Graph& graph, const GraphParameters& parameters, Effects& /*effects*/)
{
    if (parameters.sentence().empty())
        return std::nullopt;
    const Graph::Origin* origin = graph.origin();
    const std::size_t count = (origin ? origin->whole : graph).vertexCount();
    const std::vector<std::uint8_t> marks = marksOf(parameters.vertices.among(count), count);
    std::vector<std::uint32_t> kept;
    for (std::uint32_t v = 0; v < graph.vertexCount(); ++v)
        if (marks[origin ? origin->rows[v] : v] != 0)
            kept.push_back(v);
    Graph part = graph.subgraph(kept);
    if (part.edgeCount() == 0)
        throw InputError("no edge joins the vertices of --keep-vertices").withRemedy("keep more of them");
    return part;
}

struct ClockParameters {
    Kept samples{"samples"};

    void describe(Describer& describer) { samples.describe(describer, ". Those left out between them become gaps"); }
    [[nodiscard]] std::string sentence() const { return sentenceOf({samples}); }
};

/// The samples are those of the first clock. Its partners keep the same times.
std::optional<ClockRecord> cropClock(const ClockRecord& record, const ClockParameters& parameters, Effects& effects)
{
    if (parameters.sentence().empty())
        return std::nullopt;
    const Ranges chosen = parameters.samples.among(record.samples.size());
    return eachClock(record, effects, [&](const ClockRecord& clock, Effects&) {
        const auto placeOf = [&](std::size_t index) {
            const double place = (record.timeOf(index) - record.tau0 / 2 - clock.start) / clock.tau0;
            return std::size_t(std::clamp(std::ceil(place), 0.0, double(clock.samples.size())));
        };
        Ranges kept;
        for (const Range range : chosen)
            kept.push_back({placeOf(range.begin), placeOf(range.end)});
        SharedSpan<const double> samples = clock.samples;
        if (kept.size() > 1) {
            std::vector<double> copy(samples.size(), missingValue);
            for (const Range range : kept)
                std::ranges::copy(samples.subspan(range.begin, range.size()),
                                  copy.begin() + std::ptrdiff_t(range.begin));
            samples = SharedSpan<const double>(std::move(copy));
        }
        const Range span = boundsOf(kept);
        samples = samples.slice(span.begin, span.size());
        if (std::ranges::count_if(samples, [](double value) { return !std::isnan(value); }) < 2)
            throw InputError("--keep-samples leaves fewer than two readings").withRemedy("keep more of them");
        return clock.with(samples, std::ptrdiff_t(span.begin));
    });
}

Step crop(Kind kind)
{
    return {.name = "crop", .title = "Crop", .kind = kind, .changesItems = true};
}

} // namespace

Step cubeCrop()
{
    Step step = crop(Kind::Cube).with(cropCube);
    step.modelFlags = {"keep-bands"};
    return step;
}

Step tableCrop()
{
    Step step = crop(Kind::Table).with(cropTable);
    step.modelFlags = {"keep-columns"};
    return step;
}

Step graphCrop()
{
    return crop(Kind::Graph).with(cropGraph);
}

Step clockCrop()
{
    return crop(Kind::Clock).with(cropClock);
}

} // namespace spectau::steps
