// The algorithms that are vertex programs in resources/programs: the checks before each runs, and the tables after.

#include "analyses/graph/columns.h"
#include "analyses/graph/divergence.h"
#include "analyses/graph/engine.h"
#include "analyses/graph/job.h"
#include "analyses/graph/paths.h"
#include "analyses/graph/perron.h"
#include "base/error.h"
#include "base/large_arrays.h"
#include "base/text.h"

#include <bit>
#include <cmath>
#include <numeric>

namespace spectau::graph {
namespace {

constexpr std::size_t mostRecordedVertices = 5'000'000;

/// The vertices that raised flags in each recorded step, with their values then. Step 0 is init.
struct Frontiers {
    std::vector<std::uint32_t> vertices;
    Values steps, values;

    void add(Engine& engine)
    {
        const Values all = engine.values();
        for (const std::uint32_t v : engine.frontier()) {
            vertices.push_back(v);
            steps.push_back(double(engine.steps()));
            values.push_back(all[v]);
        }
    }

    [[nodiscard]] ResultTable table(const Graph& graph) const
    {
        Values rows(vertices.size());
        std::ranges::transform(vertices, rows.begin(), [](std::uint32_t v) { return v + 1; });
        return TableBuilder("frontiers", "Frontiers")
            .ids("id", "Vertex", graph.ids().picked(vertices))
            .column("step", "Step", steps)
            .column("row", "Row", std::move(rows))
            .column("value", "Value", values)
            .build();
    }
};

void addSteps(Result& result, const std::vector<StepRecord>& records)
{
    Values changed;
    std::vector<std::uint32_t> directions;
    for (const StepRecord& record : records) {
        changed.push_back(record.changed);
        directions.push_back(std::uint32_t(record.direction));
        result.stepSeconds.push_back(record.seconds);
    }
    if (!records.empty())
        result.tables.push_back(
            TableBuilder("steps", "Steps")
                .ids("step", "Step", Labels::numbered(records.size()))
                .column("changed", "Vertices changed", std::move(changed))
                .text("direction", "Direction", Labels({"push", "wake", "pull", "flood"}).picked(std::move(directions)))
                .build());
}

ResultTable edgeStateTable(const Graph& graph, const Values& states)
{
    std::vector<std::uint32_t> tails;
    std::vector<std::uint32_t> heads;
    Values kept;
    const Edges& edges = graph.edges();
    for (std::size_t slot = 0; slot < states.size(); ++slot) {
        // A directed edge has a state for the way back only if the program has scattered that way.
        if (slot % 2 == 1 && graph.isDirected() && states[slot] == 0)
            continue;
        tails.push_back((slot % 2 == 0 ? edges.from : edges.to)[slot / 2]);
        heads.push_back((slot % 2 == 0 ? edges.to : edges.from)[slot / 2]);
        kept.push_back(states[slot]);
    }
    return TableBuilder("edges", "Edge states")
        .ids("source", "From", graph.ids().picked(std::move(tails)))
        .column("state", "State", std::move(kept))
        .text("target", "To", graph.ids().picked(std::move(heads)))
        .build();
}

struct Task {
    VertexProgram program;
    std::map<std::string, double> values;
    std::function<Result(Values)> tabulate;
    std::size_t limit = Iteration::unlimited; ///< Where the user sets none.
    std::function<void(Engine&)> betweenSteps = {};
    bool mayDiverge = false;
    std::function<Result(Values)> tabulateFloats = {}; ///< Where that differs.
    Columns columns = {};
    std::function<Result(Values, Columns)> tabulateOutputs = {}; ///< In place of those, for a program with outputs.
};

Result execute(const Job& job, const Task& task)
{
    const bool isLimited = job.parameters.iteration.limit != Iteration::unlimited;
    const std::size_t limit = isLimited ? std::size_t(job.parameters.iteration.limit) : task.limit;
    const auto recorded = std::size_t(job.parameters.recordedSteps.value_or(0));
    // Whoever counts or watches the steps means those of the model.
    Engine engine(job.graph, task.program, task.values, job.run.devices(),
                  {.reorders = !isLimited && recorded == 0 && !task.betweenSteps}, task.columns);
    if (!engine.usesDoubles() && job.parameters.algorithm == Parameters::Algorithm::Program)
        job.run.warn("The device has no float64, so real was a float, with about 7 digits", "device",
                     "choose --device cpu for 16.");
    if (const double asked = job.parameters.iteration.tolerance;
        !engine.usesDoubles() && task.values.contains("tolerance") && asked > 0 &&
        asked < Engine::leastToleranceOfFloats && asked != Parameters().iteration.tolerance)
        job.run.warn(
            Phrase::format("The device has no float64, so the tolerance was {:g}", Engine::leastToleranceOfFloats),
            "device", "choose --device cpu for a smaller one.");
    Frontiers frontiers;
    bool looksFurther = false; // Whether the values were still changing at the limit.
    DivergenceWatch watch(job);
    const Run::Snapshot result = [&] {
        const Values edgeStates = task.program.hasEdgeState ? engine.edgeStates() : Values();
        Columns outputs;
        for (std::size_t output = 1; output <= task.program.outputs.size(); ++output)
            outputs.push_back(engine.values(output));
        Values values = looksFurther ? engine.values() : engine.lastValues();
        if (task.mayDiverge)
            watch.look(values, engine.steps());
        const auto& tabulate = engine.usesDoubles() || !task.tabulateFloats ? task.tabulate : task.tabulateFloats;
        Result made = task.tabulateOutputs ? task.tabulateOutputs(std::move(values), std::move(outputs))
                                           : tabulate(std::move(values));
        if (!engine.usesDoubles())
            made.summary.push_back({"real", "Precision", "float32"});
        if (!edgeStates.empty())
            made.tables.push_back(edgeStateTable(job.graph, edgeStates));
        addSteps(made, engine.records());
        if (!frontiers.vertices.empty())
            made.tables.push_back(frontiers.table(job.graph));
        return job.finished(std::move(made), engine.steps());
    };
    for (std::size_t nextLook = 0;;) {
        if (task.mayDiverge && engine.steps() >= nextLook) {
            watch.look(engine.values(), engine.steps());
            nextLook = std::max<std::size_t>(2 * engine.steps(), 1);
        }
        const bool records = recorded > 0 && engine.steps() <= recorded;
        if (records && frontiers.vertices.size() < mostRecordedVertices)
            frontiers.add(engine);
        else if (records)
            job.run.tell(
                done(Phrase::format("Frontiers were recorded only up to {} vertices.", grouped(mostRecordedVertices))));
        std::size_t most = task.mayDiverge ? nextLook - engine.steps() : limit;
        if (task.betweenSteps)
            most = std::max<std::size_t>(engine.steps(), 1);
        if (records)
            most = 1;
        if (engine.steps() == limit || !engine.advance(std::min(most, limit - engine.steps())))
            break;
        job.run.checkpoint(
            {{},
             fmt::format("step {}, {} changed", engine.steps(), pluralise(engine.changed(), "vertex", "vertices")),
             double(engine.changed())},
            result);
        if (task.betweenSteps)
            task.betweenSteps(engine);
    }
    looksFurther = isLimited && engine.steps() == limit;
    Result made = result();
    if (looksFurther && engine.advance())
        job.warnOfLimit();
    return made;
}

std::vector<std::uint32_t> asWords(const Values& values)
{
    std::vector<std::uint32_t> words;
    reserveLarge(words, values.size());
    words.assign(values.begin(), values.end());
    return words;
}

Result pathResult(const Job& job, Values values, std::vector<std::uint32_t> parents, std::uint32_t from,
                  const std::string& heading)
{
    const auto reached = std::ranges::count_if(values, [](double value) { return std::isfinite(value); });
    return {{{"source", "Source", job.graph.ids()[from]}, {"reached", "Vertices reached", std::int64_t(reached)}},
            {job.vertices(heading, std::move(values))
                 .text("parent", "Reached from", job.graph.ids().picked(std::move(parents)))
                 .build()}};
}

/// Looks after every doubling of the steps, so that looking costs little beside them.
void refuseNegativeCycle(const Graph& graph, Engine& engine, std::size_t& due)
{
    // Without such a cycle, n steps are always enough.
    const bool overdue = engine.steps() > graph.vertexCount();
    if (!overdue && engine.steps() < due)
        return;
    due = 2 * engine.steps();
    std::vector<std::string> names;
    for (const std::uint32_t v : negativeCycle(graph, engine.values()))
        names.push_back(inQuotes(graph.ids()[v]));
    if (overdue || !names.empty())
        throw InputError("there are no shortest paths, because the source reaches a negative cycle{}{}",
                         names.empty() ? "" : " through ", listed(names, 8))
            .withRemedy("choose --weights abs or --weights none");
}

double valueFor(const Job& job, const VertexProgram::Parameter& parameter, const Settings& given)
{
    const std::string& name = parameter.name;
    const bool isVertex = parameter.type == "vertex";
    if (const auto found = given.find(name); found != given.end()) {
        if (isVertex)
            return job.vertexNamed(found->second, "param " + name);
        const std::optional<double> number = toNumber(found->second);
        if (!number || std::isnan(*number) ||
            (parameter.type == "int" && (*number != std::round(*number) || std::abs(*number) > INT32_MAX)))
            throw UsageError("--param {} must be a {}number, not {}", name, parameter.type == "int" ? "whole " : "",
                             inQuotes(found->second));
        return *number;
    }
    // These two flags have defaults of their own, which must not overrule the program's.
    const Parameters usual;
    const Parameters& asked = job.parameters;
    if (name == "source" && (!asked.source.empty() || (isVertex && !parameter.initial)))
        return job.source();
    if (name == "damping" && (asked.damping != usual.damping || !parameter.initial))
        return asked.damping;
    if (name == "tolerance" && (asked.iteration.tolerance != usual.iteration.tolerance || !parameter.initial))
        return asked.iteration.tolerance;
    if (!parameter.initial)
        throw UsageError("the program's parameter {0} has no default; give it with --param {0}=VALUE", name);
    if (isVertex && !(*parameter.initial >= 0 && *parameter.initial < double(job.graph.vertexCount())))
        throw InputError("there is no row {} for the program's parameter {}", *parameter.initial, name);
    return *parameter.initial;
}

} // namespace

Result hops(const Job& job)
{
    const std::uint32_t from = job.source();
    return execute(job, {VertexProgram::builtIn("bfs"), {{"source", from}}, [&](Values values) {
                             std::vector<std::uint32_t> parents = parentsByHops(job.graph, values, from);
                             return pathResult(job, std::move(values), std::move(parents), from, "Hops");
                         }});
}

Result distances(const Job& job)
{
    const std::uint32_t from = job.source();
    Task task{VertexProgram::builtIn("sssp"), {{"source", from}}, [&](Values values) {
                  std::vector<std::uint32_t> parents = parentsByDistance(job.graph, values, from);
                  return pathResult(job, std::move(values), std::move(parents), from, "Distance");
              }};
    task.tabulateFloats = [&](Values values) {
        const bool isFinal = job.parameters.iteration.limit == Iteration::unlimited;
        PathTree tree = treeOfFloatDistances(job.graph, std::move(values), from, isFinal);
        return pathResult(job, std::move(tree.distances), std::move(tree.parents), from, "Distance");
    };
    std::size_t due = 1;
    if (job.graph.leastWeight() < 0)
        task.betweenSteps = [&](Engine& engine) { refuseNegativeCycle(job.graph, engine, due); };
    return execute(job, task);
}

Result pageRank(const Job& job)
{
    job.refuseNegativeWeights("PageRank");
    const Parameters& parameters = job.parameters;
    return execute(job, {VertexProgram::builtIn("pagerank"),
                         {{"damping", parameters.damping},
                          {"tolerance", parameters.iteration.tolerance},
                          {"source", parameters.source.empty() ? -1.0 : double(job.source())}},
                         [&](Values ranks) { return job.ranked("PageRank", std::move(ranks)); },
                         // The change shrinks by the damping in each step. Past this point only rounding is left.
                         10 + std::size_t(std::log(1e-17) / std::log(std::max(parameters.damping, 0.01)))});
}

namespace {

Values scaledToOne(Values scores)
{
    const double largest = std::ranges::max(scores);
    for (double& score : scores)
        score = largest > 0 ? score / largest : 0;
    return scores;
}

/// The column that a program's name for one stands for: the one that --param gives it, or else its namesake.
/// The name `data` stands for the column that was joined last, unless one is called so.
NamedColumn columnFor(const Job& job, const VertexProgram& program, const std::string& name, bool isOfEdges,
                      Settings& given)
{
    const auto chosen = given.extract(name);
    const bool isFeatured =
        !isOfEdges && name == "data" && !job.graph.annotation(name) && !job.graph.featured().empty();
    const std::string& unchosen = isFeatured ? job.graph.featured() : name;
    const std::string heading = chosen ? chosen.mapped() : unchosen;
    try {
        return isOfEdges ? edgeColumn(job.graph, heading) : vertexColumn(job.graph, heading);
    } catch (const InputError& error) {
        throw error.within(program.name);
    }
}

/// The limit of the power iteration on a graph's in-arcs, with the largest 1. The diagonal is raised by at least
/// `leastShift`.
Result powerIteration(const Job& job, double leastShift, const std::function<Result(Values)>& tabulate)
{
    // Most graphs need far fewer steps. One that does not would need very many, and is finished on the host.
    constexpr std::size_t mostSteps = 300;
    const Graph& graph = job.graph;
    // A shift far from the weights' own size would only slow the iteration.
    const Values& weights = graph.edges().weights;
    const double sum = std::reduce(weights.begin(), weights.end());
    const Iteration& iteration = job.parameters.iteration;
    Values reached;
    Result result = execute(job, {VertexProgram::builtIn("eigenvector"),
                                  {{"shift", std::max(sum > 0 ? sum / double(weights.size()) : 1, leastShift)},
                                   {"tolerance", iteration.tolerance}},
                                  [&](Values scores) { return tabulate(reached = scaledToOne(std::move(scores))); },
                                  mostSteps});
    if (iteration.limit != Iteration::unlimited || numberOf(result.summary, "iterations") < mostSteps)
        return result;
    PerronVector exact = perronVector(graph, reached, iteration.tolerance, job.run);
    Result finished = job.finished(tabulate(scaledToOne(std::move(exact.scores))), mostSteps);
    finished.summary.push_back({"finish", "Finished by", exact.method});
    finished.tables.insert(finished.tables.end(), result.tables.begin() + 1, result.tables.end());
    finished.stepSeconds = std::move(result.stepSeconds);
    return finished;
}

} // namespace

Result eigenvector(const Job& job)
{
    job.refuseNegativeWeights("eigenvector centrality");
    if (const std::size_t count = strongComponents(job.graph).sizes.size(); count > 1)
        job.run.warn(Phrase::format("The graph has {}, so whole parts of it may score 0. PageRank does not mind that.",
                                    pluralise(count, job.graph.isDirected() ? "strong component" : "component")));
    return powerIteration(job, 0,
                          [&](Values scores) { return job.ranked("Eigenvector centrality", std::move(scores)); });
}

/// Both scores are the eigenvector of an undirected graph that has each vertex twice: as a hub, with its out-arcs, and
/// as an authority, with its in-arcs.
Result hubsAndAuthorities(const Job& job)
{
    job.refuseNegativeWeights("HITS");
    const Adjacency& out = job.graph.out();
    const auto n = std::uint32_t(job.graph.vertexCount());
    Edges edges{out.tails(), {out.neighbours.begin(), out.neighbours.end()}, {out.weights.begin(), out.weights.end()}};
    for (std::uint32_t& hub : edges.from)
        hub += n;
    const Job doubled{Graph(Labels::numbered(2 * std::size_t(n)), std::move(edges), false), job.parameters, job.run};
    // That graph is bipartite, so its iteration swings. A shift of the eigenvalue's order damps that quickly.
    const Result both = powerIteration(doubled, eigenvalueBound(doubled.graph, job.run) / 3,
                                       [&](Values scores) { return doubled.ranked("", std::move(scores)); });
    const Values scores = both.table("vertices").column("value");
    // The iteration only shrinks the score of a vertex with no such arc.
    const auto half = [&](std::size_t first) {
        Values own(n);
        for (std::size_t v = 0; v < n; ++v)
            own[v] = doubled.graph.out().strength(first + v) > 0 ? scores[first + v] : 0;
        return scaledToOne(std::move(own));
    };
    const Values authorities = half(0);
    const Values hubs = half(n);
    if (!job.graph.isDirected())
        job.run.tell(done("The graph is undirected, so hubs and authorities are the same."));
    return job.finished({{{"top", "Top authority", job.topOf(authorities)}, {"top_hub", "Top hub", job.topOf(hubs)}},
                         {job.vertices("Authority", authorities).column("hub", "Hub score", hubs).build()}},
                        std::size_t(numberOf(both.summary, "iterations")));
}

Result diffusion(const Job& job)
{
    job.refuseNegativeWeights("diffusion");
    const Parameters& asked = job.parameters;
    if (asked.column.empty() && job.graph.featured().empty())
        throw InputError("there is no column to diffuse")
            .withRemedy("join a table to the vertices with --vertex-sheet, or name a column with --diffuse");
    NamedColumn column = vertexColumn(job.graph, asked.column.empty() ? job.graph.featured() : asked.column);
    const std::string& name = column.heading;
    const auto filled = std::ranges::count_if(column.values, [](double value) { return !std::isnan(value); });
    if (const auto infinite = std::ranges::find_if(column.values, [](double value) { return std::isinf(value); });
        infinite != column.values.end())
        throw InputError("the column {} is infinite for {}, so it cannot be diffused", inQuotes(name),
                         inQuotes(job.graph.ids()[std::size_t(infinite - column.values.begin())]));
    if (filled == 0)
        throw InputError("the column {} is empty for every vertex", inQuotes(name));
    std::size_t sinks = 0;
    for (std::size_t v = 0; v < job.graph.vertexCount(); ++v)
        sinks += job.graph.out().degree(v) == 0 && job.graph.in().degree(v) > 0 ? 1 : 0;
    if (sinks > 0)
        job.run.warn(Phrase::format("Heat follows the direction of the edges, and collects in {} with no way out.",
                                    pluralise(sinks, "vertex", "vertices")),
                     "undirected", "To let it spread both ways, give --undirected.");
    Task task{VertexProgram::builtIn("diffusion"),
              {{"restart", asked.restart}, {"tolerance", asked.iteration.tolerance}},
              {},
              10 + std::size_t(std::log(1e-45) / std::log(std::max(1 - asked.restart, 0.01)))};
    task.columns = {std::move(column.values)};
    task.tabulateOutputs = [&](Values heat, Columns outputs) -> Result {
        return {{{"column", "Column", name},
                 {"with_value", "Vertices with a value", std::int64_t(filled)},
                 {"top", "Hottest", job.topOf(heat)}},
                {job.vertices("Diffused " + name, std::move(heat))
                     .column("mean", "Smoothed " + name, std::move(outputs[0]))
                     .column("initial", name + " at the start", std::move(outputs[1]))
                     .build()}};
    };
    return execute(job, task);
}

Result components(const Job& job)
{
    return execute(job, {VertexProgram::builtIn("components"), {}, [&](Values keys) {
                             const Classes classes = Classes::byKey(asWords(keys));
                             keys = Values(); // Its memory serves the table.
                             return job.classified(classes, "component", "components");
                         }});
}

Result usersProgram(const Job& job)
{
    const VertexProgram program = VertexProgram::of(job.parameters.program, job.parameters.programText);
    Task task{program, {}, {}};
    // A flood only copies values, and a program with priorities or settled vertices works towards a bound.
    task.mayDiverge = !program.isFlood && !program.uses.contains("priority") && !program.uses.contains("settled");
    Settings given = assignmentsIn(job.parameters.assignments);
    Summary fields{{"program", "Program", program.name}};
    for (const VertexProgram::Parameter& parameter : program.parameters) {
        const double value = task.values[parameter.name] = valueFor(job, parameter, given);
        fields.push_back(
            {"param_" + parameter.name, parameter.name,
             parameter.type == "vertex" ? SummaryField::Value(job.graph.ids()[std::size_t(value)]) : value});
        given.erase(parameter.name);
    }
    for (const auto* names : {&program.columns, &program.edgeColumns}) {
        for (const std::string& name : *names) {
            NamedColumn column = columnFor(job, program, name, names == &program.edgeColumns, given);
            fields.push_back({"column_" + name, "Column " + name, column.heading});
            task.columns.push_back(std::move(column.values));
        }
    }
    if (!given.empty())
        throw UsageError("{} has no parameter {}", program.name, inQuotes(given.begin()->first))
            .withRemedy("check --param");
    task.tabulateOutputs = [&](Values values, Columns outputs) {
        TableBuilder table = job.vertices("Value", std::move(values));
        for (std::size_t i = 0; i < outputs.size(); ++i)
            table.column(program.outputs[i], capitalised(program.outputs[i]), std::move(outputs[i]));
        return Result{fields, {table.build()}};
    };
    return execute(job, task);
}

} // namespace spectau::graph
