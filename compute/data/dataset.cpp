#include "data/dataset.h"

#include "base/calendar.h"
#include "base/text.h"
#include "data/sparse.h"
#include "data/topology.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace spectau {
namespace {

struct Sums {
    double all = 0;
    double firstColumn = 0;
    double firstSlice = 0; ///< Over the first index of the first axis.
    std::int64_t missing = 0;
};

Sums sumsOf(const Array& array)
{
    if (const Sparse* sparse = array.sparse()) {
        Sums sums;
        sparse->forEachEntry([&](std::size_t, std::size_t, double value) {
            sums.all += std::isfinite(value) ? value : 0;
            sums.missing += std::isfinite(value) ? 0 : 1;
        });
        return sums;
    }
    const std::size_t rowsInSlice = array.rows() / array.shape().front();
    const Pieces pieces(array.rows(), array.columns());
    std::vector<Sums> parts(pieces.size());
    pieces.forEach([&](std::size_t piece, Range range) {
        Sums part;
        array.forEachRow(range, [&](std::size_t row, std::span<double> values) {
            double sum = 0;
            for (const double value : values) {
                sum += std::isfinite(value) ? value : 0;
                part.missing += std::isfinite(value) ? 0 : 1;
            }
            part.all += sum;
            part.firstColumn += std::isfinite(values[0]) ? values[0] : 0;
            part.firstSlice += row < rowsInSlice ? sum : 0;
        });
        parts[piece] = part;
    });
    Sums total;
    for (const Sums& part : parts)
        total = {total.all + part.all, total.firstColumn + part.firstColumn, total.firstSlice + part.firstSlice,
                 total.missing + part.missing};
    return total;
}

std::string extentOf(const Shape& shape)
{
    std::vector<std::string> sizes;
    for (const std::size_t size : shape)
        sizes.push_back(grouped(size));
    return joined(sizes, " × ");
}

Summary fieldsOf(const Tensor& tensor)
{
    const Shape& shape = tensor.stored.shape();
    const Sums sums = sumsOf(tensor.stored);
    const auto ifImage = [&](const char* label) { return tensor.isImage ? label : ""; };
    Summary fields{{"rows", ifImage("Rows"), std::int64_t(shape[0])},
                   {"columns", ifImage("Columns"), std::int64_t(shape[1])},
                   {"bands", ifImage("Bands"), std::int64_t(shape.back())},
                   {"shape", tensor.isImage ? "" : "Size", extentOf(shape)},
                   {"missing", "Missing", sums.missing},
                   {"sum", "", sums.all},
                   {"first_band_sum", "", sums.firstColumn},
                   {"first_row_sum", "", sums.firstSlice}};
    if (const TensorAxis& bands = tensor.axes.back(); !bands.coordinates.empty() && bands.unit == "nm") {
        fields.push_back({"wavelength_first", ifImage("First band"), bands.coordinates.front(), "nm"});
        fields.push_back({"wavelength_last", ifImage("Last band"), bands.coordinates.back(), "nm"});
    }
    return fields;
}

Summary fieldsOf(const Table& table)
{
    const Sums sums = sumsOf(table.values);
    return {{"rows", "Rows", std::int64_t(table.rows())},
            {"columns", "Columns", std::int64_t(table.columns())},
            {"missing", "Missing", sums.missing},
            {"sum", "", sums.all},
            {"first_row", "", table.ids[0]},
            {"first_column", "", table.names[0]}};
}

Summary fieldsOf(const Graph& graph)
{
    Summary fields{{"vertices", "Vertices", std::int64_t(graph.vertexCount())},
                   {"edges", "Edges", std::int64_t(graph.edgeCount())},
                   {"directed", "Directed", graph.isDirected()},
                   {"weighted", "Weighted", graph.isWeighted()}};
    std::ranges::move(overviewOf(graph), std::back_inserter(fields));
    return fields;
}

Summary fieldsOf(const ClockRecord& record)
{
    const auto gaps = std::ranges::count_if(record.samples, [](double value) { return std::isnan(value); });
    Summary fields{
        {"samples", "Samples", std::int64_t(record.samples.size())},
        {"missing", "Missing", std::int64_t(gaps)},
        {"tau0", "Sample interval", record.tau0, "s"},
        {"type", record.sensor ? "" : "Type", std::string(record.type == ClockType::Phase ? "phase" : "frequency")},
        {"channels", record.channels.size() > 1 && !record.sensor ? "Clocks in the file" : "",
         std::int64_t(std::max<std::size_t>(1, record.channels.size()))}};
    std::vector<std::string> names;
    for (const ClockRecord& clock : record.clocks())
        names.push_back(clock.name);
    const std::string noun = record.sensor ? "Sensor" : "Clock";
    if (names.size() > 1 || record.channels.size() > 1)
        fields.push_back({"clock", names.size() > 1 ? noun + "s" : noun, listed(names, 3)});
    if (record.stamps == ClockRecord::Stamps::Dates)
        fields.push_back({"start", "Start",
                          calendar::toIso(record.origin + record.start) + " " +
                              (record.timescale.empty() ? "UTC" : record.timescale)});
    return fields;
}

} // namespace

std::string_view nameOf(Kind kind)
{
    return std::array{"cube", "table", "graph", "clock"}[std::size_t(kind)];
}

std::string_view phraseFor(Kind kind)
{
    return std::array{"a cube", "a table", "a graph", "a clock record"}[std::size_t(kind)];
}

std::string extentOf(const Dataset& dataset)
{
    if (const auto* tensor = std::get_if<Tensor>(&dataset))
        return extentOf(tensor->values.shape());
    if (const auto* table = std::get_if<Table>(&dataset))
        return extentOf(table->values.shape());
    if (const auto* graph = std::get_if<Graph>(&dataset))
        return fmt::format("{}, {}", pluralise(graph->vertexCount(), "vertex", "vertices"),
                           pluralise(graph->edgeCount(), "edge"));
    const auto& record = std::get<ClockRecord>(dataset);
    return (record.partners ? pluralise(record.partners->size() + 1, record.sensor ? "sensor" : "clock") + ", " : "") +
           pluralise(record.samples.size(), "sample");
}

Dataset outlineOf(const Dataset& dataset)
{
    Dataset outline = dataset;
    if (auto* tensor = std::get_if<Tensor>(&outline))
        tensor->stored = tensor->values = Array::blank(tensor->values.shape());
    else if (auto* table = std::get_if<Table>(&outline))
        table->values = Array::blank(table->values.shape());
    else if (kindOf(outline) == Kind::Graph)
        outline = Graph({}, {}, false);
    else
        outline = ClockRecord();
    return outline;
}

std::vector<Array::Memory> memoryOf(const Dataset& dataset)
{
    if (const auto* tensor = std::get_if<Tensor>(&dataset))
        return {tensor->stored.memory(), tensor->values.memory()};
    if (const auto* table = std::get_if<Table>(&dataset))
        return {table->values.memory()};
    if (const auto* record = std::get_if<ClockRecord>(&dataset))
        return {{record->samples.data(), record->samples.size_bytes()}};
    // An edge is held as a pair, and as an arc from each end.
    const auto& graph = std::get<Graph>(dataset);
    const std::size_t perEdge = 4 * sizeof(std::uint32_t) + (graph.isWeighted() ? 3 * sizeof(double) : 0);
    return {{&graph.edges(), graph.edgeCount() * perEdge}};
}

Summary summarise(const Dataset& dataset)
{
    return std::visit([](const auto& data) { return fieldsOf(data); }, dataset);
}

} // namespace spectau
