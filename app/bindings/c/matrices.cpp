#include "matrices.h"

#include "base/stopwatch.h"
#include "base/text.h"
#include "data/sparse.h"
#include "data/spectral_table.h"
#include "errors.h"
#include "io/arrays/plain_array.h"
#include "io/graph/graph_builder.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace spectau::capi {
namespace {

static_assert(SPECTAU_UINT8 == int(ValueType::U8) && SPECTAU_INT64 == int(ValueType::I64) &&
              SPECTAU_FLOAT64 == int(ValueType::F64));

/// Reads a long vector a piece at a time. `visit` gets each index and value.
template <typename Visit>
void forEachValue(const Array& vector, Visit visit)
{
    constexpr std::size_t piece = 4096;
    const std::size_t whole = vector.columns() / piece * piece;
    if (whole > 0)
        vector.reshaped({whole / piece, piece})
            .forEachRow({0, whole / piece}, [&](std::size_t i, std::span<double> row) {
                for (std::size_t j = 0; j < piece; ++j)
                    visit(i * piece + j, row[j]);
            });
    vector.reshaped({vector.columns(), 1})
        .forEachRow({whole, vector.columns()}, [&](std::size_t i, std::span<double> row) { visit(i, row[0]); });
}

template <typename T>
SharedSpan<const T> converted(const Array& vector)
{
    const auto out = SharedSpan<T>::allocate(vector.columns());
    forEachValue(vector, [&](std::size_t i, double value) {
        if (std::is_integral_v<T> && !(value >= 0 && value < double(std::numeric_limits<T>::max())))
            throw InputError("its sparse matrix has the index {}", value);
        out[i] = T(value);
    });
    return out;
}

CompressedRows linesOf(const Compressed& matrix)
{
    const std::size_t count = matrix.values.columns();
    const auto floats = matrix.values.packedFloats();
    const auto* indices = static_cast<const std::uint32_t*>(matrix.rawIndices);
    CompressedRows lines{matrix.across, converted<std::uint64_t>(matrix.starts),
                         sizeOf(matrix.indices.type()) == sizeof *indices
                             ? SharedSpan<const std::uint32_t>({indices, count}, nullptr)
                             : converted<std::uint32_t>(matrix.indices),
                         floats ? *floats : converted<float>(matrix.values)};
    lines.check();
    return lines;
}

Labels labelsFor(const std::vector<std::string>& names, std::size_t count, std::string_view noun)
{
    if (!names.empty() && names.size() != count)
        throw UsageError("there are {} for {}", pluralise(names.size(), "name"), pluralise(count, noun));
    return names.empty() ? Labels::numbered(count) : Labels(names);
}

void addEdge(Edges& edges, std::size_t from, std::size_t to, double weight)
{
    if (!std::isfinite(weight))
        throw InputError("the weight of an edge is {}, and must be a finite number", weight);
    edges.from.push_back(std::uint32_t(from));
    edges.to.push_back(std::uint32_t(to));
    edges.weights.push_back(weight);
}

/// By whether the arcs and their reverses have the same sum of hashes, which needs no sorting.
bool isSymmetric(const Edges& arcs)
{
    const auto mixed = [](std::uint64_t bits) {
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
        return bits ^ bits >> 31;
    };
    std::uint64_t balance = 0;
    for (std::size_t e = 0; e < arcs.from.size(); ++e) {
        const std::uint64_t weight = mixed(std::bit_cast<std::uint64_t>(arcs.weights[e]));
        balance += mixed(weight + (std::uint64_t(arcs.from[e]) << 32 | arcs.to[e])) -
                   mixed(weight + (std::uint64_t(arcs.to[e]) << 32 | arcs.from[e]));
    }
    return balance == 0;
}

/// A symmetric matrix is undirected, as in a file.
Graph graphOfWeights(Edges arcs, const Shape& shape, const Names& names, const io::ReadOptions& options)
{
    if (shape[0] != shape[1] || shape[0] > INT32_MAX)
        throw InputError("a matrix of weights must be square, and this is {} × {}", shape[0], shape[1]);
    const bool isUndirected = !options.directed && isSymmetric(arcs);
    Edges edges;
    for (std::size_t e = 0; e < arcs.from.size() && isUndirected; ++e)
        if (arcs.from[e] <= arcs.to[e])
            addEdge(edges, arcs.from[e], arcs.to[e], arcs.weights[e]);
    if (!isUndirected)
        edges = std::move(arcs);
    if (std::ranges::all_of(edges.weights, [](double weight) { return weight == 1; }))
        edges.weights = {};
    return {labelsFor(names[0], shape[0], "vertex"), std::move(edges), options.isDirected(!isUndirected)};
}

Graph graphOfEdgeList(const Array& list, io::Input& input)
{
    std::unordered_map<std::uint64_t, std::uint32_t> rows;
    std::vector<std::uint64_t> ids;
    const auto rowOf = [&](double id) {
        if (!(id >= 0 && id <= 0x1p53) || id != std::floor(id))
            throw InputError("an edge has the end {}, and ends must be whole numbers from 0", id);
        const auto [place, isNew] = rows.emplace(std::uint64_t(id), std::uint32_t(ids.size()));
        if (isNew)
            ids.push_back(place->first);
        return place->second;
    };
    Edges edges;
    list.forEachRow({0, list.rows()}, [&](std::size_t, std::span<double> edge) {
        const std::uint32_t from = rowOf(edge[0]);
        addEdge(edges, from, rowOf(edge[1]), edge.size() > 2 ? edge[2] : 1);
    });
    if (list.columns() == 2)
        edges.weights = {};
    io::assumeDirected(input);
    return {Labels::ofNumbers(std::move(ids)), std::move(edges), input.options().isDirected(true)};
}

Graph graphOf(const Array& array, const Names& names, io::Input& input)
{
    const Shape& shape = array.shape();
    if (shape.size() != 2 || shape[0] == 0)
        throw InputError("a graph is a square matrix of weights, or a matrix with a row for each edge");
    if (shape[0] != shape[1] && (shape[1] == 2 || shape[1] == 3))
        return graphOfEdgeList(array, input);
    if (shape[0] == 2 || shape[0] == 3)
        input.notice("A square matrix is read as weights from rows to columns, not as a list of edges.");
    Edges arcs;
    array.forEachRow({0, array.rows()}, [&](std::size_t i, std::span<double> row) {
        for (std::size_t j = 0; j < row.size(); ++j)
            if (row[j] != 0 && !std::isnan(row[j]))
                addEdge(arcs, i, j, row[j]);
    });
    return graphOfWeights(std::move(arcs), shape, names, input.options());
}

/// The weights keep their double precision.
Graph graphOf(const Compressed& matrix, const Names& names, io::Input& input)
{
    const CompressedRows lines = linesOf(matrix);
    Edges arcs;
    std::size_t line = 0;
    forEachValue(matrix.values, [&](std::size_t e, double weight) {
        while (lines.starts[line + 1] <= e)
            ++line;
        addEdge(arcs, matrix.isByRows ? line : lines.indices[e], matrix.isByRows ? lines.indices[e] : line, weight);
    });
    return graphOfWeights(std::move(arcs), {lines.rows(), lines.columns}, names, input.options());
}

Dataset datasetOf(const Matrix& matrix, const Names& names, io::Input& input)
{
    if (const auto* dense = std::get_if<Array>(&matrix); dense && elementCount(dense->shape()) == 0)
        throw InputError("it is empty");
    if (input.wantedKinds == std::vector{Kind::Graph})
        return std::visit([&](const auto& each) { return graphOf(each, names, input); }, matrix);
    Dataset data;
    if (const auto* compressed = std::get_if<Compressed>(&matrix)) {
        const Sparse sparse(linesOf(*compressed));
        data = Table::numbered(Array(compressed->isByRows ? sparse : sparse.transposed()));
    } else {
        data = io::datasetOf(std::get<Array>(matrix), input);
    }
    if (auto* table = std::get_if<Table>(&data)) {
        table->ids = labelsFor(names[0], table->rows(), "row");
        table->names = labelsFor(names[1], table->columns(), "column");
    }
    return data;
}

} // namespace

Array arrayOver(const void* values, spectau_type type, Shape shape, spectau_order order)
{
    if (int(type) < 0 || type > SPECTAU_FLOAT64 || int(order) < 0 || order > SPECTAU_COLUMN_MAJOR)
        throw UsageError("there is no such type or order");
    const std::size_t bytes = elementCount(shape) * sizeOf(ValueType(type));
    if (bytes > 0)
        require(values, "array");
    if (order == SPECTAU_COLUMN_MAJOR)
        std::ranges::reverse(shape);
    const Array array({{static_cast<const char*>(values), bytes}, nullptr}, shape, ValueType(type),
                      std::endian::native == std::endian::big);
    return order == SPECTAU_COLUMN_MAJOR ? array.reversedAxes() : array;
}

Compressed Compressed::over(const void* values, spectau_type type, const void* starts, const void* indices,
                            spectau_type indexType, const std::size_t* shape, spectau_order order)
{
    if (indexType > SPECTAU_INT64)
        throw UsageError("indices must have a type of whole numbers");
    const bool isByRows = order == SPECTAU_ROW_MAJOR;
    const std::size_t lines = shape[isByRows ? 0 : 1];
    const Array ends = arrayOver(starts, indexType, {elementCount({lines}) + 1}, order);
    const double count = ends.reshaped({lines + 1, 1}).row(lines)[0];
    if (count < 0 || count > 0x1p53)
        throw InputError("its sparse matrix ends at entry {}", count);
    return {arrayOver(values, type, {std::size_t(count)}, order),
            ends,
            arrayOver(indices, indexType, {std::size_t(count)}, order),
            indices,
            shape[isByRows ? 1 : 0],
            isByRows};
}

pipeline::Loaded loadedFrom(const Matrix& matrix, const Names& names, const pipeline::Source& source,
                            const std::vector<Kind>& wanted, const std::stop_token& stop)
{
    const Stopwatch watch;
    const auto options = parsed<io::ReadOptions>(source.options);
    io::Input input(options, source.path, stop);
    input.wantedKinds = options.kind ? std::vector{*options.kind} : wanted;
    try {
        Dataset given = datasetOf(matrix, names, input);
        if (auto* table = std::get_if<Table>(&given))
            std::ranges::move(recogniseSpectra(*table), std::back_inserter(input.assumptions));
        if (auto* graph = std::get_if<Graph>(&given))
            io::settleDirection(*graph, input);
        const auto data = std::make_shared<const Dataset>(std::move(given));
        if (!wanted.empty() && std::ranges::count(wanted, kindOf(*data)) == 0)
            throw InputError("by its axes it is {}, and this analysis takes {}", phraseFor(kindOf(*data)),
                             phraseFor(wanted[0]));
        return {.source = source,
                .data = data,
                .format = "array",
                .formatTitle = "Array",
                .notices = input.notices,
                .assumptions = input.assumptions,
                .seconds = watch.seconds(),
                .offers = input.offers,
                .directionEvidence = input.directionEvidence};
    } catch (const InputError& error) {
        throw error.within(source.path.string());
    }
}

} // namespace spectau::capi
