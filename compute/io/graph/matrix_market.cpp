// Matrix Market's coordinate form: as a graph, or as a sparse table, such as 10x Genomics' genes × cells with the files
// that name them.

#include "base/text.h"
#include "data/sparse.h"
#include "io/formats.h"
#include "io/graph/graph_builder.h"
#include "io/limits.h"
#include "io/table/cell_files.h"
#include "io/table/table_cells.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace spectau::io {
namespace {

namespace fs = std::filesystem;

/// "GSM1_matrix.mtx.gz" has "GSM1_barcodes.tsv.gz" beside it.
std::optional<fs::path> partnerOf(const fs::path& matrix, std::initializer_list<const char*> words)
{
    const std::string name = matrix.filename().string();
    const std::size_t end = name.rfind("matrix.mtx");
    const std::string prefix = end != std::string::npos ? name.substr(0, end) : name.substr(0, name.find(".mtx")) + "_";
    std::error_code ignored;
    for (const char* word : words)
        for (const char* ending : {".tsv.gz", ".tsv"})
            if (const fs::path path = matrix.parent_path() / (prefix + word + ending); is_regular_file(path, ignored))
                return path;
    return std::nullopt;
}

/// The files beside a 10x matrix that name its genes and cells.
std::vector<fs::path> cellPartnersOf(const fs::path& matrix)
{
    std::vector<fs::path> partners;
    if (contains(matrix.filename().string(), ".mtx"))
        for (const auto& partner : {partnerOf(matrix, {"features", "genes"}), partnerOf(matrix, {"barcodes"})})
            if (partner)
                partners.push_back(*partner);
    return partners;
}

std::optional<fs::path> matrixIn(const fs::path& folder)
{
    const std::vector<fs::path> matrices = system::filesMatching(folder / "*matrix.mtx*");
    return matrices.size() == 1 ? std::optional(matrices[0]) : std::nullopt;
}

/// Cell Ranger's own folder has just the matrix, the genes and the cells.
bool holdsMoreThanAMatrix(const fs::path& folder)
{
    return system::filesMatching(folder / "matrix.mtx*").size() != 1 || system::filesMatching(folder / "*").size() != 3;
}

Match matchMatrixMarketTable(const Input& input, Kind kind)
{
    // The banner should start with %%MatrixMarket. Some collections have one %, or a space after them.
    const std::string banner = input.head().empty() ? "" : toLower(input.head()[0].substr(0, 40));
    if (!banner.starts_with('%') || banner.find("matrixmarket") != banner.find_first_not_of("% ") ||
        !contains(banner, "matrixmarket"))
        return Match::No;
    const bool isTable = input.wantedKinds.empty() ? !cellPartnersOf(input.path()).empty()
                                                   : std::ranges::count(input.wantedKinds, Kind::Table) > 0;
    return isTable == (kind == Kind::Table) ? Match::Certain : Match::No;
}

struct Entry {
    std::uint32_t row, column;
    double value;
};

struct Coordinates {
    Shape shape;
    std::vector<std::vector<Entry>> parts;
    bool hasValues;
    bool isSymmetric;
};

std::vector<Entry> entriesIn(std::string_view chunk, const Shape& shape, bool hasValues, const TextFile& text)
{
    std::vector<Entry> entries;
    const Dialect blanks;
    Fields fields;
    while (!chunk.empty()) {
        const std::string_view line = takeLine(chunk);
        blanks.split(line, fields);
        if (fields.empty() || fields[0].starts_with('%'))
            continue;
        const bool isWhole = fields.size() == (hasValues ? 3U : 2U);
        const auto row = std::size_t(isWhole ? toInteger(fields[0]).value_or(0) - 1 : -1);
        const auto column = std::size_t(isWhole ? toInteger(fields[1]).value_or(0) - 1 : -1);
        const Cell cell = isWhole && hasValues ? blanks.cell(fields[2]) : Cell{Cell::Type::Number, 1};
        if (row >= shape[0] || column >= shape[1] || cell.isText())
            throw text.errorAt(line, "{} is not a row from 1 to {}, a column from 1 to {}{}", inQuotes(line), shape[0],
                               shape[1], hasValues ? " and a number" : "");
        entries.push_back({std::uint32_t(row), std::uint32_t(column), cell.value});
    }
    return entries;
}

Array compressed(std::vector<std::vector<Entry>> parts, const Shape& shape)
{
    std::vector<std::uint64_t> starts(shape[1] + 1);
    for (const std::vector<Entry>& part : parts)
        for (const Entry& entry : part)
            ++starts[entry.column + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    const auto indices = SharedSpan<std::uint32_t>::allocate(starts.back());
    const auto values = SharedSpan<float>::allocate(starts.back());
    std::vector<std::uint64_t> next = starts;
    for (std::vector<Entry>& part : parts) {
        for (const Entry& entry : std::exchange(part, {})) {
            indices[next[entry.column]] = entry.row;
            values[next[entry.column]++] = float(entry.value);
        }
    }
    CompressedRows columns{shape[0], SharedSpan<const std::uint64_t>(std::move(starts)), indices, values};
    columns.check();
    return Array(Sparse(std::move(columns)).transposed());
}

Coordinates readMatrix(const Input& input)
{
    const TextFile& text = *input.text();
    std::string_view rest = textFrom(text.view(), input.head()[0]);
    const std::string banner = toLower(takeLine(rest));
    const bool isSymmetric = contains(banner, " symmetric");
    if (!contains(banner, "coordinate") || !(contains(banner, "general") || isSymmetric) || contains(banner, "complex"))
        throw text
            .errorAt(input.head()[0],
                     "the matrix must be in the form 'coordinate', general or symmetric, and not complex")
            .withRemedy("save it as CSV");
    std::string_view line;
    while (!rest.empty() && (isEmptyRow(line) || isComment(line, "%")))
        line = takeLine(rest);
    Shape sizes;
    for (const std::string_view field : split(line, " \t"))
        sizes.push_back(std::size_t(toInteger(field).value_or(-1)));
    // An unfiltered 10x matrix lists millions of empty cells.
    const std::size_t most = std::clamp<std::size_t>(mostDeclared(input.bytes().view.size()), 8'000'000, INT32_MAX / 2);
    if (sizes.size() != 3 || std::max(sizes[0] - 1, sizes[1] - 1) >= most)
        throw text.errorAt(line.empty() ? input.head()[0] : line,
                           "the numbers of rows, columns and entries are wanted here, with at most {} rows or columns",
                           grouped(most));

    const std::vector<std::string_view> chunks = chunksOfLines(rest);
    std::vector<std::vector<Entry>> parts(chunks.size());
    parallelFor(chunks.size(), [&](std::size_t i) {
        input.throwIfCancelled();
        parts[i] = entriesIn(chunks[i], sizes, !contains(banner, "pattern"), text);
    });
    const std::size_t count = std::transform_reduce(parts.begin(), parts.end(), std::size_t{0}, std::plus(),
                                                    [](const auto& part) { return part.size(); });
    if (count != sizes[2] && !input.isExcerpt())
        throw text.errorAt(line, "it declares {}, and the file has {}; it may be cut short",
                           pluralise(sizes[2], "entry", "entries"), grouped(count));
    if (isSymmetric && sizes[0] != sizes[1])
        throw text.errorAt(line, "a symmetric matrix must be square");
    return {sizes, std::move(parts), !contains(banner, "pattern"), isSymmetric};
}

/// Its fields, as columns.
std::vector<std::vector<std::string>> readNames(const fs::path& path, std::size_t count, const Input& input)
{
    const std::optional<TextFile> text = input.readPartnerText(path);
    const std::vector<std::string_view> lines = filledLines(text ? text->view() : "");
    if (lines.size() != count)
        throw InputError("{} has {}, and the matrix needs {}; the files are not of one run", path.filename().string(),
                         pluralise(lines.size(), "line"), grouped(count));
    std::vector<std::vector<std::string>> columns(std::min<std::size_t>(Dialect{'\t'}.split(lines[0]).size(), 3));
    for (const std::string_view line : lines) {
        const Fields fields = Dialect{'\t'}.split(line);
        for (std::size_t j = 0; j < columns.size(); ++j)
            columns[j].push_back(j < fields.size() ? textOf(fields[j]) : "");
    }
    return columns;
}

/// The columns of a rectangular matrix are vertices of their own, after those of its rows.
Dataset readGraph(Input& input)
{
    if (!input.options().variable.empty())
        throw UsageError("--variable picks the features of a 10x matrix, and has no effect on a graph");
    Coordinates matrix = readMatrix(input);
    const std::size_t first = matrix.shape[0] == matrix.shape[1] ? 0 : matrix.shape[0];
    GraphBuilder graph;
    graph.numberVertices(first + matrix.shape[1]);
    for (std::vector<Entry>& part : matrix.parts) {
        for (const Entry& entry : std::exchange(part, {})) {
            if (!std::isfinite(entry.value))
                throw InputError("the weight of the edge from {} to {} is not a finite number", entry.row + 1,
                                 entry.column + 1);
            graph.addEdge(entry.row, std::uint32_t(first + entry.column), first == 0 && !matrix.isSymmetric);
            if (matrix.hasValues)
                graph.setWeight(entry.value);
        }
    }
    if (first > 0)
        input.notice(
            Phrase::format(
                "The matrix is not square, so it is read as a bipartite graph, whose columns are numbered from {}.",
                first + 1),
            "kind", "If it is a table, give --kind table.");
    return graph.build(input);
}

Dataset readTable(Input& input)
{
    Coordinates matrix = readMatrix(input);
    for (std::size_t p = 0; p < matrix.parts.size() && matrix.isSymmetric; ++p)
        for (const Entry& entry : std::vector(matrix.parts[p]))
            if (entry.row != entry.column)
                matrix.parts[p].push_back({entry.column, entry.row, entry.value});
    Table table = Table::numbered(compressed(std::move(matrix.parts), matrix.shape));
    const std::optional<fs::path> genes = partnerOf(input.path(), {"features", "genes"});
    const std::optional<fs::path> cells = partnerOf(input.path(), {"barcodes"});
    if (genes) {
        const auto columns = readNames(*genes, table.rows(), input);
        checkIds(columns[0], input);
        table.ids = columns[0];
        for (std::size_t j = 1; j < columns.size(); ++j)
            table.rowAnnotations.push_back({j == 1 ? "symbol" : "type", columns[j]});
    }
    if (cells)
        table.names = readNames(*cells, table.columns(), input)[0];
    if (genes.has_value() != cells.has_value())
        input.tell(done(Phrase::format("There is no {}.tsv beside it, so the {} are numbered.",
                                       genes ? "barcodes" : "features", genes ? "columns" : "rows")));
    return withFeatureType(table, input.options().variable, input);
}

} // namespace

Reader matrixMarketTableReader()
{
    return {.format = "mtx",
            .title = "Sparse table (Matrix Market, 10x)",
            .kinds = {Kind::Table},
            .match = [](const Input& input) { return matchMatrixMarketTable(input, Kind::Table); },
            .read = readTable,
            .endings = {".mtx"},
            .partnersOf = cellPartnersOf,
            .folder =
                FolderFormat{.holds = "one 10x matrix", .mainFileIn = matrixIn, .holdsMore = holdsMoreThanAMatrix},
            .holdsGenes = true,
            .options = {"variable"}};
}

Reader matrixMarketGraphReader()
{
    return {.format = "mtx",
            .title = "Matrix Market graph",
            .kinds = {Kind::Graph},
            .match = [](const Input& input) { return matchMatrixMarketTable(input, Kind::Graph); },
            .read = readGraph,
            .endings = {".mtx"}};
}

} // namespace spectau::io
