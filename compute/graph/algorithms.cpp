// The built-in graph algorithms. Each is a vertex program in resources/programs; here are the checks before it runs,
// and the tables after.

#include "graph/algorithms.h"

#include "base/error.h"
#include "base/text.h"
#include "graph/engine.h"
#include "graph/paths.h"

#include <bit>
#include <cmath>
#include <numeric>
#include <unordered_map>

namespace spectau::graph {
namespace {

using Values = std::vector<double>;

class Job {
public:
    Job(const Graph& graph, const Parameters& parameters, Run& run)
        : m_graph(graph), m_parameters(parameters), m_run(run)
    {
    }

    Result hops()
    {
        const std::uint32_t from = source();
        return execute("bfs", {{"source", from}}, [&](Values values) {
            const std::vector<std::uint32_t> parents = parentsByHops(m_graph, values);
            return pathResult(std::move(values), parents, from, "Hops", "not used");
        });
    }

    Result distances()
    {
        const std::uint32_t from = source();
        if (firstNegativeEdge())
            m_betweenSteps = [this](Engine& engine) { refuseNegativeCycle(engine); };
        return execute("sssp", {{"source", from}}, [&](Values values) {
            const std::vector<std::uint32_t> parents = parentsByDistance(m_graph, values, from);
            return pathResult(std::move(values), parents, from, "Distance",
                              m_graph.isWeighted() ? "as lengths" : "not used");
        });
    }

    Result pageRank()
    {
        if (const auto edge = firstNegativeEdge())
            throw InputError("the edge from {} to {} has the negative weight {}, which PageRank cannot use; choose "
                             "--weights abs or --weights none",
                             inQuotes(m_graph.ids()[m_graph.edges().from[*edge]]),
                             inQuotes(m_graph.ids()[m_graph.edges().to[*edge]]), m_graph.edges().weights[*edge]);

        // The change shrinks by the damping in each step. Past that point only rounding is left, however small the
        // tolerance; but a limit that the user set stands.
        if (m_limit == Iteration::unlimited)
            m_limit = 10 + std::size_t(std::log(1e-17) / std::log(std::max(m_parameters.damping, 0.01)));
        const std::map<std::string, double> values{{"damping", m_parameters.damping},
                                                   {"tolerance", m_parameters.iteration.tolerance},
                                                   {"source", m_parameters.source.empty() ? -1.0 : double(source())}};
        return execute("pagerank", values, [&](Values ranks) {
            const std::string top = m_graph.ids()[std::size_t(std::ranges::max_element(ranks) - ranks.begin())];
            return Result{{{"top", "Top vertex", top},
                           {"weights", "Weights", std::string(m_graph.isWeighted() ? "as strengths" : "none")}},
                          {vertices("PageRank", std::move(ranks)).build()}};
        });
    }

    Result components()
    {
        return execute("components", {}, [&](Values keys) {
            const Values sizes = numberBySize(keys);
            return Result{{{"components", "Components", std::int64_t(sizes.size())},
                           {"largest", "Vertices in the largest", std::int64_t(sizes[0])}},
                          {vertices("Component", std::move(keys)).build(),
                           TableBuilder("components", "Component sizes")
                               .ids("component", "Component", Labels::numbered(sizes.size()))
                               .column("size", "Vertices", sizes)
                               .build()}};
        });
    }

private:
    Result execute(const std::string& name, const std::map<std::string, double>& values,
                   const std::function<Result(Values)>& tabulate)
    {
        const VertexProgram program = VertexProgram::builtIn(name);
        Engine engine(m_graph, program, values, m_run.team());
        const Run::Snapshot result = [&] {
            Result made = tabulate(engine.values());
            if (labels()) {
                made.tables[0].table.rowAnnotations.push_back({"label", *labels()});
                made.tables[0].headings.emplace_back("Label");
            }
            made.summary.push_back({"iterations", "Steps", std::int64_t(engine.steps())});
            return made;
        };
        while (engine.steps() < m_limit && engine.step()) {
            m_run.checkpoint(
                {{},
                 fmt::format("step {}, {} changed", engine.steps(), counted(engine.changed(), "vertex", "vertices")),
                 double(engine.changed())},
                result);
            if (m_betweenSteps)
                m_betweenSteps(engine);
        }
        if (engine.steps() == m_limit && m_parameters.iteration.tolerance > 0 && !engine.hasEnded())
            m_run.warn(fmt::format("The values were still changing at the limit of {}; raise --iterations.",
                                   counted(m_limit, "step")),
                       "iterations");
        return result();
    }

    /// Null if the vertices have no names but their ids.
    [[nodiscard]] const Labels* labels() const
    {
        const auto found = std::ranges::find(m_graph.annotations(), "label", &Annotation::name);
        return found == m_graph.annotations().end() ? nullptr : &found->values;
    }

    std::uint32_t source()
    {
        if (!m_parameters.source.empty()) {
            if (const auto found = m_graph.ids().find(m_parameters.source))
                return std::uint32_t(*found);
            const std::vector<std::string> names = labels() ? labels()->toVector() : std::vector<std::string>();
            if (const auto count = std::ranges::count(names, m_parameters.source); count == 1)
                return std::uint32_t(std::ranges::find(names, m_parameters.source) - names.begin());
            else if (count > 1)
                throw InputError("{} vertices have the label {}; give --source the id of one", count,
                                 inQuotes(m_parameters.source));
            throw InputError(
                "there is no such vertex as {}; --source takes a label, or an id as the file writes it, such as {}",
                inQuotes(m_parameters.source), inQuotes(m_graph.ids()[0]));
        }
        std::uint32_t busiest = 0;
        for (std::uint32_t v = 1; v < m_graph.vertexCount(); ++v)
            busiest = m_graph.out().degree(v) > m_graph.out().degree(busiest) ? v : busiest;
        m_run.warn(fmt::format("No --source was given, so paths start at {}, which has the most edges leaving it.",
                               inQuotes(m_graph.ids()[busiest])),
                   "source");
        return busiest;
    }

    [[nodiscard]] std::optional<std::size_t> firstNegativeEdge() const
    {
        const Values& weights = m_graph.edges().weights;
        const auto found = std::ranges::find_if(weights, [](double weight) { return weight < 0; });
        return found == weights.end() ? std::nullopt : std::optional(std::size_t(found - weights.begin()));
    }

    void refuseNegativeCycle(Engine& engine) const
    {
        // Without such a cycle, n steps are always enough.
        const bool overdue = engine.steps() > m_graph.vertexCount();
        if (!overdue && !std::has_single_bit(engine.steps()) && engine.steps() % 256 != 0)
            return;
        std::vector<std::string> names;
        for (const std::uint32_t v : negativeCycle(m_graph, engine.values()))
            names.push_back(inQuotes(m_graph.ids()[v]));
        if (overdue || !names.empty())
            throw InputError("there are no shortest paths, because the source reaches a negative cycle{}{}; choose "
                             "--weights abs or --weights none",
                             names.empty() ? "" : " through ", listed(names, 8));
    }

    /// Replaces each key by its component's number: from 1, largest first. Returns the sizes.
    static Values numberBySize(Values& keys)
    {
        std::unordered_map<std::uint32_t, std::size_t> indexOf;
        Values sizes;
        for (double& key : keys) {
            const auto [entry, isNew] = indexOf.try_emplace(std::uint32_t(key), sizes.size());
            if (isNew)
                sizes.push_back(0);
            ++sizes[entry->second];
            key = double(entry->second);
        }
        std::vector<std::size_t> order(sizes.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return sizes[i]; });
        Values numbers(sizes.size());
        for (std::size_t place = 0; place < order.size(); ++place)
            numbers[order[place]] = double(place + 1);
        for (double& key : keys)
            key = numbers[std::size_t(key)];
        std::ranges::sort(sizes, std::greater());
        return sizes;
    }

    [[nodiscard]] TableBuilder vertices(const std::string& heading, Values values) const
    {
        TableBuilder builder("vertices", "Vertices");
        builder.ids("id", "Vertex", m_graph.ids()).column("value", heading, std::move(values));
        return builder;
    }

    [[nodiscard]] Result pathResult(Values values, const std::vector<std::uint32_t>& parents, std::uint32_t from,
                                    const std::string& heading, const std::string& weights) const
    {
        const auto reached = std::ranges::count_if(values, [](double value) { return std::isfinite(value); });
        return {{{"source", "Source", m_graph.ids()[from]},
                 {"reached", "Vertices reached", std::int64_t(reached)},
                 {"weights", "Weights", weights}},
                {vertices(heading, std::move(values))
                     .text("parent", "Reached from", m_graph.ids().picked(parents))
                     .build()}};
    }

    const Graph& m_graph;
    const Parameters& m_parameters;
    Run& m_run;
    std::size_t m_limit = std::size_t(m_parameters.iteration.limit);
    std::function<void(Engine&)> m_betweenSteps;
};

} // namespace

void Parameters::describe(Describer& describer)
{
    describer
        .add(
            algorithm, {"algorithm", "Algorithm", "What to compute for each vertex"},
            {{"bfs", "Hops (BFS)"}, {"sssp", "Shortest paths"}, {"pagerank", "PageRank"}, {"components", "Components"}})
        .required("pagerank");
    describer
        .add(source,
             {"source", "Source vertex", "The id or label at which paths start; for PageRank, where every jump lands"})
        .unset("automatic")
        .onlyWith("algorithm", {"bfs", "sssp", "pagerank"});
    describer.add(damping, {"damping", "Damping", "PageRank's chance of following an edge, and not jumping"})
        .range(0, 0.9999)
        .onlyWith("algorithm", {"pagerank"});
    iteration.describe(describer, "The most steps", "PageRank stops when the ranks change by less in all");
}

Result runAlgorithm(const Dataset& dataset, const Parameters& parameters, Run& run)
{
    Job job(std::get<Graph>(dataset), parameters, run);
    switch (parameters.algorithm) {
    case Parameters::Algorithm::Bfs:
        return job.hops();
    case Parameters::Algorithm::Sssp:
        return job.distances();
    case Parameters::Algorithm::PageRank:
        return job.pageRank();
    case Parameters::Algorithm::Components:
        break;
    }
    return job.components();
}

Analysis analysis()
{
    return Analysis{"graph",
                    "Graph analysis",
                    "A vertex program run in synchronous Gather-Apply-Scatter steps. Loops and repeated edges count; "
                    "components are the weakly connected ones.",
                    {Kind::Graph},
                    writeMethods}
        .with(runAlgorithm);
}

} // namespace spectau::graph
