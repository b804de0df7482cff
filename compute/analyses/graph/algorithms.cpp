#include "analyses/graph/algorithms.h"

#include "analyses/graph/checks.h"
#include "analyses/graph/job.h"
#include "analyses/graph/layout.h"
#include "analyses/graph/vertex_program.h"
#include "base/error.h"
#include "base/text.h"

namespace spectau::graph {
namespace {

Result degrees(const Job& job)
{
    const std::vector<VertexColumn> columns = degreesOf(job.graph);
    TableBuilder builder = job.vertices(columns[0].heading, columns[0].values);
    for (const VertexColumn& column : std::span(columns).subspan(1))
        builder.column(column.name, column.heading, column.values);
    return job.finished(
        {{{"mean_degree", "Mean degree", 2 * double(job.graph.edgeCount()) / double(job.graph.vertexCount())}},
         {builder.build()}},
        Weighing::Strength);
}

Result strongOnes(const Job& job)
{
    return job.finished(job.classified(strongComponents(job.graph), "component", "components"), Weighing::Ignored);
}

Result cores(const Job& job)
{
    const std::vector<std::uint32_t> numbers = coreNumbers(job.graph);
    return job.finished({{{"degeneracy", "Highest core", std::int64_t(std::ranges::max(numbers))}},
                         {job.vertices("Core number", {numbers.begin(), numbers.end()}).build()}},
                        Weighing::Ignored);
}

Result positions(const Job& job)
{
    const Iteration& iteration = job.parameters.iteration;
    Layout layout(job.graph,
                  {.isLinLog = job.parameters.isLinLog,
                   .seed = std::uint64_t(iteration.seed),
                   .steps = iteration.limit == Iteration::unlimited ? 0 : std::size_t(iteration.limit)},
                  job.run.devices());
    const Run::Snapshot result = [&] {
        Positions places = layout.positions();
        Result made;
        made.tables.push_back(TableBuilder("vertices", "Vertices")
                                  .ids("id", "Vertex", job.graph.ids())
                                  .column("x", "x", std::move(places.x))
                                  .column("y", "y", std::move(places.y))
                                  .build());
        return job.finished(std::move(made), Weighing::Strength, layout.steps());
    };
    while (layout.step())
        job.run.checkpoint({layout.fraction(), fmt::format("step {}", layout.steps()), {}, true}, result);
    return result();
}

struct Offer {
    const char *name, *label;
    Result (*run)(const Job&);
};

/// In the order of Parameters::Algorithm.
constexpr auto offers = std::to_array<Offer>({
    {"louvain", "Communities (Louvain)", louvain},
    {"labelprop", "Label propagation", labelPropagation},
    {"pagerank", "PageRank", pageRank},
    {"degree", "Degree", degrees},
    {"betweenness", "Betweenness", betweenness},
    {"closeness", "Closeness", closeness},
    {"eigenvector", "Eigenvector centrality", eigenvector},
    {"bfs", "Hops (BFS)", hops},
    {"sssp", "Shortest paths", distances},
    {"components", "Components", components},
    {"scc", "Strong components", strongOnes},
    {"kcore", "Core number", cores},
    {"triangles", "Triangles", triangles},
    {"clustering", "Clustering coefficient", clustering},
    {"layout", "Layout (ForceAtlas2)", positions},
    {"program", "Vertex program", usersProgram},
});

} // namespace

void Parameters::describe(Describer& describer)
{
    std::vector<Choice> choices;
    choices.reserve(offers.size());
    for (const Offer& offer : offers)
        choices.push_back({offer.name, offer.label});
    describer.add(algorithm, {"algorithm", "Algorithm", "What to compute for each vertex"}, choices)
        .required("louvain");
    describer
        .add(program,
             {"program", "Program", "A vertex program in OpenCL C, or a built-in one. It implies the algorithm"})
        .proposing(VertexProgram::builtIns())
        .file()
        .unset("none")
        .onlyWith("algorithm", {"program"});
    describer.add(programText, {"program-text", "Program text", "The program itself, in place of what its file holds"})
        .onlyWith("algorithm", {"program"})
        .isCode = true;
    describer.add(assignments, {"param", "Parameters", "NAME=VALUE for the program's parameters, with ; between them"})
        .unset("its defaults")
        .onlyWith("algorithm", {"program"})
        .accumulates = true;
    describer
        .add(source,
             {"source", "Source vertex", "The id or label at which paths start; for PageRank, where every jump lands"})
        .unset("automatic")
        .onlyWith("algorithm", {"bfs", "sssp", "pagerank", "program"})
        .onlyWith("program-takes", {"source"});
    describer.add(damping, {"damping", "Damping", "PageRank's chance of following an edge, and not jumping"})
        .range(0, 0.9999)
        .onlyWith("algorithm", {"pagerank", "program"})
        .onlyWith("program-takes", {"damping"});
    describer.add(resolution, {"resolution", "Resolution", "Above 1 it gives more and smaller communities"})
        .range(0, 1e6)
        .onlyWith("algorithm", {"louvain"});
    describer.add(samples, {"samples", "Sampled sources", "Estimate betweenness from the paths of so many vertices"})
        .range(1, 1e9)
        .unset("all")
        .onlyWith("algorithm", {"betweenness"});
    describer
        .add(isLinLog, {"linlog", "LinLog", "Attract by the logarithm of distance, which draws communities tighter"})
        .onlyWith("algorithm", {"layout"});
    describer
        .add(recordedSteps,
             {"record-steps", "Steps to record", "Keep the frontier of so many steps, taken one at a time"})
        .range(1, 1e5)
        .unset("none")
        .onlyWith("algorithm", {"bfs", "sssp", "pagerank", "eigenvector", "components", "program"});
    iteration.describe(
        describer,
        "The most steps. With a limit, label propagation and eigenvector centrality take synchronous steps alone",
        "PageRank and eigenvector centrality stop at a smaller change");
}

Result runAlgorithm(const Dataset& dataset, const Parameters& parameters, Run& run)
{
    return offers[std::size_t(parameters.algorithm)].run({std::get<Graph>(dataset), parameters, run});
}

Analysis analysis()
{
    return Analysis{"graph",
                    "Graph analysis",
                    "A value for each vertex, from a built-in algorithm or from a Gather-Apply-Scatter vertex program "
                    "of your own. Each result says what a weight meant.",
                    {Kind::Graph},
                    writeMethods,
                    checkValues}
        .with(runAlgorithm);
}

} // namespace spectau::graph
