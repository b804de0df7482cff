#include "analyses/graph/algorithms.h"

#include "analyses/graph/checks.h"
#include "analyses/graph/communities.h"
#include "analyses/graph/traits.h"
#include "analyses/graph/vertex_program.h"
#include "base/error.h"
#include "base/text.h"

namespace spectau::graph {
namespace {

bool runsUsersProgram(const Settings& settings)
{
    return algorithmOf(settings).run == usersProgram;
}

std::string titleOf(const Settings& settings)
{
    if (!settings.contains("algorithm"))
        return "Graph analysis";
    if (runsUsersProgram(settings) && settings.contains("program"))
        return std::filesystem::path(settings.at("program")).filename().string();
    return std::string(algorithmOf(settings).label);
}

/// A user's program may never end.
bool mayRunLive(const Settings& settings)
{
    return !runsUsersProgram(settings);
}

std::optional<bool> isQuick(const Dataset& dataset, const Settings& settings)
{
    if (!algorithmOf(settings).isQuadratic)
        return std::nullopt;
    const auto& graph = std::get<Graph>(dataset);
    return graph.vertexCount() * graph.edgeCount() < 100'000'000;
}

/// "program-takes" lists the program's parameters that --param leaves to other flags.
Settings traitsOfProgram(const Settings& settings)
{
    const auto given = [&](const char* name) { return settings.contains(name) ? settings.at(name) : ""; };
    try {
        if (!runsUsersProgram(settings))
            return {};
        const auto program = VertexProgram::of(given("program"), given("program-text"));
        const Settings assigned = assignmentsIn(given("param"));
        std::vector<std::string> names;
        for (const VertexProgram::Parameter& parameter : program.parameters)
            if (!assigned.contains(parameter.name))
                names.push_back(parameter.name);
        return {{"program-takes", joined(names, ",")}};
    } catch (const Error&) {
        return {}; // The run says what is wrong.
    }
}

/// Communities and layouts are no ranking, and are what a user first sees.
bool dependsOn(const Settings& settings, Matter matter)
{
    if (!settings.contains("algorithm"))
        return false;
    const AlgorithmTraits& algorithm = algorithmOf(settings);
    const bool guessesKind = algorithm.weighing == Weighing::Strength || algorithm.weighing == Weighing::Length ||
                             algorithm.run == statistics;
    return algorithm.followsArcs && (matter == Matter::Direction || guessesKind);
}

/// Random reads count as the bytes that would stream in their time.
device::Workload workloadOf(const Dataset& dataset, const Parameters& parameters)
{
    using enum Parameters::Algorithm;
    const auto& graph = std::get<Graph>(dataset);
    const auto n = double(graph.vertexCount());
    const auto arcs = double(graph.out().neighbours.size());
    const bool hasLengths =
        graph.isWeighted() && (graph.edges().weightKind == WeightKind::Length || parameters.invertsWeights);
    const double ofSearch = 70 * arcs + (hasLengths ? 2000 : 300) * n;
    const double sources = std::min(n, double(parameters.samples.value_or(INT64_MAX)));
    device::Workload work{{}, 12 * arcs + 40 * n};
    const auto addSearches = [&](double count, double share) {
        work.passes.push_back(
            {.times = std::ceil(count / 32), .bytes = 32 * share * ofSearch, .launches = 20, .waits = 10});
    };
    switch (parameters.algorithm) {
    case Betweenness:
    case EdgeBetweenness:
        addSearches(sources, 1);
        break;
    case Closeness:
        addSearches(sources, hasLengths ? 0.7 : 0.05);
        break;
    case Statistics:
        addSearches(double(sourcesOfStatistics(graph, parameters)), hasLengths ? 1.7 : 1.05);
        work.passes.push_back({.times = 600, .bytes = work.dataBytes});
        break;
    case Layout:
        work.passes.push_back(
            {.times = std::clamp(1e7 / (n + arcs / 50), 60.0, 700.0), .bytes = 30'000 * n + 50 * arcs});
        break;
    case Louvain:
        work.passes.push_back({.times = 20, .bytes = 70 * arcs + 1000 * n});
        break;
    case Bfs:
    case Components:
        work.passes.push_back({.times = 2, .bytes = work.dataBytes / 2, .launches = 8, .waits = 4});
        break;
    default:
        work.passes.push_back({.times = 30, .bytes = work.dataBytes});
    }
    return work;
}

bool needsIsolation(const Settings& settings)
{
    return runsUsersProgram(settings) && !parsed<Parameters>(settings).programText.empty();
}

} // namespace

void Parameters::describe(Describer& describer)
{
    std::vector<Choice> choices;
    std::vector<std::string> onTheEngine;
    std::vector<std::string> weighing{"statistics"};
    for (const AlgorithmTraits& each : algorithms()) {
        choices.push_back({std::string(each.name), std::string(each.label)});
        if (each.isVertexProgram)
            onTheEngine.emplace_back(each.name);
        if (each.weighing != Weighing::Ignored && each.weighing != Weighing::AsTheyAre)
            weighing.emplace_back(each.name);
    }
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
        .codeFrom("program");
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
    describer.add(samples, {"samples", "Sampled sources", "Estimate from the shortest paths of so many vertices"})
        .range(1, 1e9)
        .unset("automatic")
        .onlyWith("algorithm", {"betweenness", "edge-betweenness", "closeness", "statistics"});
    describer
        .add(column, {"diffuse", "Column to diffuse",
                      "A numeric column of the vertices, such as a fold change; by default the fold change, or the "
                      "first, of the table that was joined last"})
        .unset("automatic")
        .onlyWith("algorithm", {"diffusion"})
        .naming = Parameter::Naming::RowAnnotation;
    describer
        .add(restart, {"restart", "Restart",
                       "The share of its own value that a vertex gets back in each step. Less spreads it further"})
        .range(0.001, 1)
        .onlyWith("algorithm", {"diffusion"});
    describer
        .add(invertsWeights, {"invert-weights", "Inverse weights",
                              "Take 1 / weight, so that a strength serves as a length, or a length as a strength"})
        .onlyWith("algorithm", weighing);
    describer
        .add(arrangement,
             {"arrangement", "Arrangement",
              "By forces (ForceAtlas2); on a circle; or in layers that the edges lead down through"},
             {{"forces", "By forces"}, {"circle", "On a circle"}, {"layers", "In layers"}})
        .onlyWith("algorithm", {"layout"});
    describer
        .add(isLinLog, {"linlog", "LinLog", "Attract by the logarithm of distance, which draws communities tighter"})
        .onlyWith("algorithm", {"layout"})
        .onlyWith("arrangement", {"forces"});
    describer
        .add(gravity,
             {"gravity", "Gravity", "The pull to the centre. More draws the outskirts in, and makes the whole rounder"})
        .range(0, 100)
        .onlyWith("algorithm", {"layout"})
        .onlyWith("arrangement", {"forces"});
    describer.add(scale, {"layout-scale", "Scale", "Multiplies the coordinates"})
        .range(1e-6, 1e6)
        .onlyWith("algorithm", {"layout"});
    describer.add(rotation, {"rotation", "Rotation", "Anticlockwise, in degrees"})
        .range(-360, 360)
        .onlyWith("algorithm", {"layout"});
    describer
        .add(recordedSteps,
             {"record-steps", "Steps to record", "Keep the frontier of so many steps, taken one at a time"})
        .range(1, 1e5)
        .unset("none")
        .onlyWith("algorithm", onTheEngine);
    iteration.describe(
        describer,
        "The most steps. With a limit, label propagation and eigenvector centrality take synchronous steps alone",
        "PageRank and eigenvector centrality stop at a smaller change");
}

Result runAlgorithm(const Dataset& dataset, const Parameters& parameters, Run& run)
{
    const AlgorithmTraits& algorithm = algorithms()[std::size_t(parameters.algorithm)];
    return algorithm.run(Job::of(std::get<Graph>(dataset), algorithm, parameters, run));
}

Analysis analysis()
{
    return Analysis{
        .name = "graph",
        .title = "Graph analysis",
        .method = "A value for each vertex, from a built-in algorithm or from a Gather-Apply-Scatter vertex program "
                  "of your own. Each result says what a weight meant.",
        .kinds = {Kind::Graph},
        .gives = "The table vertices has the id and the value of each vertex. A sparse or a square matrix holds the "
                 "weights from rows to columns; its vertices are numbered from 1, and it is undirected if it is "
                 "symmetric. Any other matrix has a row for each edge: from, to and an optional weight.",
        .writeMethods = writeMethods,
        .check = checkValues,
        .goals = {{"Find communities", {"louvain", "labelprop"}},
                  {"Rank the vertices",
                   {"pagerank", "degree", "betweenness", "closeness", "eigenvector", "hits", "kcore",
                    "edge-betweenness"}},
                  {"Describe the whole graph", {"statistics"}},
                  {"Diffuse my data over it", {"diffusion"}},
                  {"Find shortest paths", {"sssp", "bfs"}},
                  {"Find the connected parts", {"components", "scc"}},
                  {"Count triangles", {"triangles", "clustering"}},
                  {"Lay it out", {"layout"}},
                  {"Run a vertex program", {"program"}}},
        .goalParameter = "algorithm",
        .resultTitle = titleOf,
        .variantParameter = "algorithm",
        .mayRunLive = mayRunLive,
        .isQuick = isQuick,
        .needsIsolation = needsIsolation,
        .traitsOf = traitsOfProgram,
        .dependsOn = dependsOn,
        .feed = Feed{"links", Kind::Graph, graphOfLinks}}
        .with(runAlgorithm, workloadOf);
}

} // namespace spectau::graph
