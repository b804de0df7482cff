// Cluster 3.0's files for TreeView and Morpheus: a .cdt, and beside it a .gtr for a tree of rows and an .atr for one of
// columns.

#include "base/error.h"
#include "base/text.h"
#include "data/moments.h"
#include "io/writers.h"
#include "pipeline/export/exports.h"

#include <algorithm>

namespace spectau::pipeline {
namespace {

/// The rows or the columns.
struct Side {
    std::string_view word; ///< With which its leaves' names begin.
    std::vector<std::uint32_t> order;
    const Table* merges = nullptr;

    static Side of(const Result& result, const std::string& prefix, std::string_view word, std::size_t count)
    {
        if (!result.has(prefix + "merges"))
            return {word, evenlySpaced(count)};
        Side side{word, {}, &result.table(prefix + "merges")};
        for (const double number : result.table(prefix + "order").column("number"))
            side.order.push_back(std::uint32_t(number - 1));
        return side;
    }

    [[nodiscard]] std::string leaf(std::size_t index) const { return fmt::format("{}{}X", word, index); }

    /// A line is a node, its children, and a similarity: r, or 1 less the height over the tree's largest.
    [[nodiscard]] std::string treeText(bool isCorrelation) const
    {
        const auto nameOf = [&](double node) {
            return node < 0 ? leaf(std::size_t(-node) - 1) : fmt::format("NODE{}X", std::size_t(node));
        };
        const double top = isCorrelation || merges->rows() == 0 ? 1 : merges->column("height").back();
        std::string text;
        merges->values.forEachRow({0, merges->rows()}, [&](std::size_t s, std::span<double> merge) {
            text += fmt::format("{}\t{}\t{}\t{:.7f}\n", nameOf(double(s + 1)), nameOf(merge[0]), nameOf(merge[1]),
                                top > 0 ? 1 - merge[2] / top : 1);
        });
        return text;
    }
};

std::string fieldOf(const std::string& text)
{
    std::string field = io::inertText(text);
    std::ranges::replace_if(field, isBlank, ' ');
    return field;
}

std::string tableText(const Table& table, const Array& values, const Side& rows, const Side& columns)
{
    std::string text;
    const auto addLine = [&](const std::string& node, const std::string& start,
                             const std::function<std::string(std::size_t)>& cell) {
        text += (rows.merges ? node + '\t' : "") + start;
        for (const std::uint32_t j : columns.order)
            text += '\t' + cell(j);
        text += '\n';
    };
    addLine("GID", "UID\tNAME\tGWEIGHT", [&](std::size_t j) { return fieldOf(table.names[j]); });
    if (columns.merges)
        addLine("AID", rows.merges ? "\t\t" : "AID\t\t", [&](std::size_t j) { return columns.leaf(j); });
    addLine("EWEIGHT", rows.merges ? "\t\t" : "EWEIGHT\t\t", [](std::size_t) { return "1"; });
    const auto named = std::ranges::find_if(table.rowAnnotations, [](const Annotation& each) {
        return isOneOf(each.name, {"name", "symbol", "description"});
    });
    for (const std::uint32_t i : rows.order) {
        const std::vector<double> row = values.row(i);
        addLine(rows.leaf(i),
                fmt::format("{}\t{}\t1", fieldOf(table.ids[i]),
                            fieldOf(named == table.rowAnnotations.end() ? table.ids[i] : named->values[i])),
                [&](std::size_t j) { return std::isfinite(row[j]) ? fmt::format("{}", float(row[j])) : ""; });
    }
    return text;
}

/// Whether a result has a tree, and the values that it orders.
bool hasTrees(const Result& result)
{
    return (result.has("merges") || result.has("variable_merges")) &&
           std::ranges::count(result.arrays, "values", &ResultArray::name) > 0;
}

std::vector<std::filesystem::path> treeFilesFor(const std::filesystem::path& path)
{
    return {path, std::filesystem::path(path).replace_extension(".gtr"),
            std::filesystem::path(path).replace_extension(".atr")};
}

Messages writeTrees(const ExportSource& source, const io::Output& output)
{
    const AnalysisRecord& record = source.records.at(0);
    const Result& result = record.result;
    const std::filesystem::path& path = output.path;
    const auto& table = std::get<Table>(*record.prepared);
    const Settings& parameters = record.recipe.parameters;
    const bool isByRows = parameters.at("observations") == "rows";
    const Side rows = Side::of(result, isByRows ? "" : "variable_", "GENE", table.rows());
    const Side columns = Side::of(result, isByRows ? "variable_" : "", "ARRY", table.columns());

    std::vector<std::pair<std::filesystem::path, std::string>> files;
    for (const Side* side : {&rows, &columns})
        if (side->merges)
            files.emplace_back(
                std::filesystem::path(path).replace_extension(side == &rows ? ".gtr" : ".atr"),
                side->treeText(parameters.at("distance") == "pearson" && parameters.at("linkage") != "ward"));
    files.emplace_back(path, tableText(table, result.array("values"), rows, columns));
    for (const auto& file : files)
        system::writeFile(file.first, file.second);

    const std::size_t left = table.rows() - rows.order.size() + table.columns() - columns.order.size();
    return left == 0 ? Messages()
                     : Messages{{fmt::format("{} lacks the {} in no tree.", path.filename().string(),
                                             pluralise(left, "row or column that is", "rows or columns that are"))}};
}

} // namespace

Export treesExport()
{
    return {.name = "cdt",
            .title = "Export the trees for TreeView",
            .help = "Write the ordered table, and its trees beside it",
            .kind = Kind::Table,
            .uses = Export::Uses::Result,
            .fileTypes = {{"Clustered table, with .gtr and .atr", {".cdt"}, treeFilesFor}},
            .write = writeTrees,
            .suits = hasTrees,
            .needs = "--method hierarchical, and a table of at most 25 million cells",
            .analyses = {"cluster"}};
}

} // namespace spectau::pipeline
