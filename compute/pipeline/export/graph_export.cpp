#include "data/groups.h"
#include "pipeline/catalog.h"
#include "pipeline/export/exports.h"

#include <fmt/core.h>

#include <algorithm>

namespace spectau::pipeline {
namespace {

/// What a record gives each vertex becomes an attribute, named after its algorithm or analysis. A layout's replace x
/// and y.
std::vector<Annotation> annotationsWith(const Graph& graph, const std::vector<AnalysisRecord>& records)
{
    std::vector<Annotation> annotations = graph.annotations();
    for (const AnalysisRecord& record : records) {
        if (!record.result.has("vertices"))
            continue;
        const auto chosen = record.recipe.parameters.find("algorithm");
        const std::string& algorithm =
            chosen == record.recipe.parameters.end() ? record.recipe.analysis : chosen->second;
        const Table& vertices = record.result.table("vertices");
        for (std::size_t column = 0; column < vertices.columns(); ++column) {
            const std::string ofValue = algorithm == "statistics" ? "degree" : algorithm;
            const std::string stem = vertices.names[column] == "value" ? ofValue : vertices.names[column];
            std::string name = stem;
            for (int number = 2; algorithm != "layout" && std::ranges::count(annotations, name, &Annotation::name) > 0;
                 ++number)
                name = fmt::format("{} {}", stem, number);
            setAnnotation(annotations, {name, Labels::ofValues(vertices.values.column(column))});
        }
    }
    return annotations;
}

Messages writeGraph(const ExportSource& source, const io::Output& output)
{
    const auto& graph = std::get<Graph>(*source.data);
    std::vector<Annotation> annotations = annotationsWith(graph, source.records);
    for (const Annotation& places : source.drawnPlaces)
        setAnnotation(annotations, places);
    Graph written = graph.withAnnotations(std::move(annotations));
    for (const AnalysisRecord& record : source.records) {
        if (textOf(record.result.summary, "top_edge").empty() ||
            record.result.table("edges").rows() != graph.edgeCount())
            continue;
        Edges edges = graph.edges();
        edges.attributes["edge-betweenness"] = record.result.table("edges").column("value");
        written = written.withEdges(std::move(edges));
    }
    return io::write(catalog::graphWriters(), written, output);
}

} // namespace

Export graphExport()
{
    return {.name = "graph",
            .title = "Export the graph",
            .help = "Write the graph after its steps, with the result",
            .kind = Kind::Graph,
            .uses = Export::Uses::DataAndAllResults,
            .fileTypes = io::typesOf(catalog::graphWriters()),
            .write = writeGraph};
}

} // namespace spectau::pipeline
