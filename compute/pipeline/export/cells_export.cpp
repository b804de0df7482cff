// Single cells with their clusters and their map, for scanpy, Seurat and CELLxGENE.

#include "analyses/genes/cell_counts.h"
#include "analyses/genes/genes.h"
#include "base/text.h"
#include "data/embeddings.h"
#include "data/groups.h"
#include "io/helper/ann_data.h"
#include "pipeline/export/exports.h"

namespace spectau::pipeline {
namespace {

template <typename T>
io::StoredArray storedVectorOf(const SharedSpan<const T>& values, ValueType type)
{
    return {{values.size()},
            type,
            false,
            {{reinterpret_cast<const char*>(values.data()), values.size_bytes()}, values.owner()}};
}

/// A later column takes the place of an earlier one of its name.
io::AnnData::Frame frameOf(const Labels& ids, const std::vector<Annotation>& given)
{
    std::vector<Annotation> annotations;
    for (Annotation annotation : given) {
        std::ranges::replace(annotation.name, '/', '_');
        setAnnotation(annotations, std::move(annotation));
    }
    io::AnnData::Frame frame{ids.toVector()};
    for (const Annotation& annotation : annotations) {
        Groups groups = Groups::from(annotation);
        if (groups.numbers.empty() || annotation.name == "leiden")
            frame.categories.push_back({annotation.name, {std::move(groups.names), std::move(groups.of)}});
        else
            frame.numbers.emplace_back(annotation.name, std::move(groups.numbers));
    }
    return frame;
}

std::vector<double> inTurns(const std::vector<double>& x, const std::vector<double>& y)
{
    std::vector<double> both;
    for (std::size_t i = 0; i < x.size(); ++i)
        both.insert(both.end(), {x[i], y[i]});
    return both;
}

Messages writeCells(const ExportSource& source, const io::Output& output)
{
    const Result& result = source.records.at(0).result;
    const Table& cells = result.table("cells");
    const Table table = genes::withGenesInRows(std::get<Table>(*source.data));
    if (table.names.toVector() != cells.ids.toVector())
        throw UsageError("the result is of other cells than the data now have").withRemedy("run it again");

    io::AnnData data;
    std::vector<Annotation> annotations = table.columnAnnotations;
    for (const Embedding& own : Embedding::among(annotations)) {
        data.embeddings[own.name == "X_umap" ? "X_umap_original" : own.name] = inTurns(own.x, own.y);
        std::erase_if(annotations, [&](const Annotation& each) {
            return each.name == own.name + " 1" || each.name == own.name + " 2";
        });
    }
    data.embeddings["X_umap"] = inTurns(cells.column("x"), cells.column("y"));

    std::vector<std::string> numbers, names;
    for (const double cluster : cells.column("cluster")) {
        const std::size_t number = std::isnan(cluster) ? 0 : std::size_t(cluster);
        numbers.push_back(number == 0 ? "" : std::to_string(number));
        const bool isNamed = number > 0 && number <= result.names.size() && !result.names[number - 1].empty();
        names.push_back(isNamed ? result.names[number - 1] : numbers.back());
    }
    std::vector<Annotation> added{{"leiden", numbers},
                                  {"total_counts", Labels::ofValues(cells.column("counts"))},
                                  {"n_genes_by_counts", Labels::ofValues(cells.column("genes"))},
                                  {"pct_counts_mt", Labels::ofValues(cells.column("mitochondrial"))}};
    if (names != numbers)
        added.push_back({"cell_type", names});
    for (Annotation& own : annotations)
        if (std::ranges::count(added, own.name, &Annotation::name) > 0)
            own.name += "_original";
    annotations.insert(annotations.end(), added.begin(), added.end());
    data.cells = frameOf(table.names, annotations);
    data.genes = frameOf(table.ids, table.rowAnnotations);

    const Sparse byCell = genes::sparseOf(table.values).transposed();
    const CompressedRows& rows = byCell.byRows();
    data.values = {rows.columns, true, storedVectorOf(rows.starts, ValueType::U64),
                   storedVectorOf(rows.indices, ValueType::U32), storedVectorOf(rows.values, ValueType::F32)};
    io::writeAnnData(data, output);
    return {};
}

} // namespace

Export cellsExport()
{
    return {.name = "h5ad",
            .title = "Export the cells as h5ad",
            .help = "Write the cells' values after their steps, with their clusters, quality and map",
            .kind = Kind::Table,
            .uses = Export::Uses::DataAndResult,
            .fileTypes = {{"AnnData", {".h5ad"}}},
            .write = writeCells,
            .suits = [](const Result& result) { return result.has("cells"); },
            .needs = "a result of cells",
            .analyses = {"cells"}};
}

} // namespace spectau::pipeline
