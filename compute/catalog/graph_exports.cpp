#include "catalog/graph_exports.h"

#include "io/writers.h"

#include <fmt/core.h>

#include <algorithm>

namespace spectau::catalog {

Notices saveGraph(const Graph& graph, const std::vector<Outcome>& outcomes, const io::InputFiles& inputs,
                  const std::filesystem::path& path)
{
    io::refuseToReplace(inputs, path);
    std::vector<Annotation> annotations = graph.annotations();
    for (const Outcome& outcome : outcomes) {
        const std::string& algorithm = outcome.recipe.parameters.at("algorithm");
        std::string name = algorithm;
        for (int number = 2; std::ranges::count(annotations, name, &Annotation::name) > 0; ++number)
            name = fmt::format("{} {}", algorithm, number);
        annotations.push_back({name, io::textsOfNumbers(outcome.result.table("vertices").column("value"))});
    }
    return io::writeGraph(graph.withAnnotations(std::move(annotations)), path);
}

} // namespace spectau::catalog
