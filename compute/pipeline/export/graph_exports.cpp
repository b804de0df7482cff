#include "pipeline/export/graph_exports.h"

#include "data/groups.h"
#include "io/writers.h"

#include <fmt/core.h>

#include <algorithm>

namespace spectau::pipeline {

Graph withResults(const Graph& graph, const std::vector<AnalysisRecord>& records)
{
    std::vector<Annotation> annotations = graph.annotations();
    for (const AnalysisRecord& record : records) {
        const std::string& algorithm = record.recipe.parameters.at("algorithm");
        const Table& vertices = record.result.table("vertices");
        for (std::size_t column = 0; column < vertices.columns(); ++column) {
            const std::string stem = vertices.names[column] == "value" ? algorithm : vertices.names[column];
            std::string name = stem;
            for (int number = 2; algorithm != "layout" && std::ranges::count(annotations, name, &Annotation::name) > 0;
                 ++number)
                name = fmt::format("{} {}", stem, number);
            setAnnotation(annotations, {name, Labels::ofValues(vertices.values.column(column))});
        }
    }
    return graph.withAnnotations(std::move(annotations));
}

Notices saveGraph(const Graph& graph, const std::vector<AnalysisRecord>& records, const io::InputFiles& inputs,
                  const std::filesystem::path& path)
{
    io::refuseToReplace(inputs, path);
    return io::writeGraph(withResults(graph, records), path);
}

} // namespace spectau::pipeline
