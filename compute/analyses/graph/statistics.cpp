// The figures of a whole graph, and all centralities of its vertices, in one run.

#include "analyses/graph/searches.h"
#include "base/text.h"

#include <cmath>
#include <numeric>

namespace spectau::graph {
namespace {

/// Pearson's correlation over all arcs, of the out-degree at the tail with the in-degree at the head. Loops and
/// repeated edges count. NaN if either does not vary.
double assortativityOf(const Graph& graph)
{
    const Adjacency& out = graph.out();
    const Adjacency& in = graph.in();
    const auto arcs = double(out.neighbours.size());
    double tailMean = 0, headMean = 0;
    for (std::size_t v = 0; v < graph.vertexCount(); ++v) {
        tailMean += std::pow(out.degree(v), 2);
        headMean += std::pow(in.degree(v), 2);
    }
    tailMean /= arcs;
    headMean /= arcs;
    double products = 0, tailSquares = 0, headSquares = 0;
    for (std::size_t v = 0; v < graph.vertexCount(); ++v) {
        tailSquares += out.degree(v) * std::pow(out.degree(v) - tailMean, 2);
        headSquares += in.degree(v) * std::pow(in.degree(v) - headMean, 2);
        for (const std::uint32_t u : out.of(v))
            products += (out.degree(v) - tailMean) * (in.degree(u) - headMean);
    }
    return tailSquares * headSquares > 0 ? products / std::sqrt(tailSquares * headSquares) : missingValue;
}

/// Runs other algorithms on the same graph, and collects their columns.
class Survey {
public:
    explicit Survey(const Job& job) : m_job(job), m_parameters(job.parameters), m_table("vertices", "Vertices")
    {
        m_parameters.samples = sourcesOfStatistics(job.graph, job.parameters);
        m_table.ids("id", "Vertex", job.graph.ids());
        for (VertexColumn& column : degreesOf(job.graph))
            m_table.column(column.name == "degree" ? "value" : column.name, column.heading, std::move(column.values));
    }

    /// The job for an algorithm, whose progress ends at `until`. It holds until the next is asked for.
    Job next(const std::string& name, double until)
    {
        const AlgorithmTraits& algorithm = algorithmOf({{"algorithm", name}});
        m_part.emplace(m_job.run.part(std::exchange(m_done, until), until, toLower(algorithm.label)));
        const WeightKind needed = algorithm.weighing == Weighing::Strength ? WeightKind::Strength : WeightKind::Length;
        m_parameters.invertsWeights =
            m_job.parameters.invertsWeights && m_job.graph.isWeighted() && m_job.graph.edges().weightKind != needed &&
            (needed == WeightKind::Length || m_job.graph.edges().weightKind == WeightKind::Length);
        return Job::of(m_job.graph, algorithm, m_parameters, *m_part);
    }

    /// Takes a result's columns, with `name` for its value. Returns its summary.
    Summary add(const std::string& name, const Result& result)
    {
        const ResultTable& own = result.tables[0];
        for (std::size_t c = 0; c < own.table.columns(); ++c)
            m_table.column(c == 0 ? name : own.table.names[c], own.headings[c + 1], own.table.values.column(c));
        return result.summary;
    }

    [[nodiscard]] ResultTable table() { return m_table.build(); }

private:
    const Job& m_job;
    Parameters m_parameters;
    TableBuilder m_table;
    std::optional<Run> m_part;
    double m_done = 0;
};

/// `pairs` has been scaled to the whole graph.
Summary fieldsOfPaths(const Values& pairs, bool isSampled)
{
    if (pairs.empty())
        return {};
    double hops = 0;
    for (std::size_t i = 0; i < pairs.size(); ++i)
        hops += pairs[i] * double(i + 1);
    return {
        {"diameter", isSampled ? "Diameter, at least" : "Diameter", std::int64_t(pairs.size())},
        {"mean_path", isSampled ? "Mean path, sampled" : "Mean path", hops / std::reduce(pairs.begin(), pairs.end())}};
}

} // namespace

std::int64_t sourcesOfStatistics(const Graph& graph, const Parameters& parameters)
{
    constexpr double mostArcsSearched = 4e9;
    const double affordable = mostArcsSearched / double(graph.out().neighbours.size() + 8 * graph.vertexCount());
    return std::min(parameters.samples.value_or(std::int64_t(roundUp(std::size_t(affordable) + 1, 256))),
                    std::int64_t(graph.vertexCount()));
}

Result statistics(const Job& whole)
{
    Job job = whole;
    if (job.graph.leastWeight() < 0 ||
        (job.graph.leastWeight() == 0 && job.graph.edges().weightKind == WeightKind::Length)) {
        job.run.warn("Some weights are negative, or lengths of 0, so the centralities count every edge as 1.",
                     "weights");
        Edges edges = job.graph.edges();
        edges.weights.clear();
        job.graph = job.graph.withEdges(std::move(edges));
    }
    const Graph& graph = job.graph;
    const std::size_t n = graph.vertexCount();
    Survey survey(job);
    const std::string ofStrengths = textOf(survey.add("pagerank", pageRank(survey.next("pagerank", 0.02))), "weights");
    const std::string ofLengths =
        textOf(survey.add("betweenness", betweenness(survey.next("betweenness", 0.8))), "weights");

    const Words targets = sampledVertices(job, sourcesOfStatistics(graph, job.parameters));
    Job searching = survey.next("closeness", 0.9);
    PathSums sums = sumPaths(searching, targets);
    survey.add("closeness", closenessFrom(searching, sums, targets));
    if (std::exchange(searching.usesWeights, false))
        sums = sumPaths(searching, targets);
    Values& pairs = sums.pairsAtHops;
    for (double& count : pairs)
        count *= double(n) / double(targets.size()) / (graph.isDirected() ? 1 : 2);

    survey.add("eigenvector", eigenvector(survey.next("eigenvector", 0.92)));
    if (graph.isDirected())
        survey.add("authority", hubsAndAuthorities(survey.next("hits", 0.94)));
    const Summary ofTriangles = survey.add("clustering", clustering(survey.next("clustering", 0.98)));
    const Summary ofCores = survey.add("core", cores(survey.next("kcore", 1)));

    Result result{fieldsOfPaths(pairs, targets.size() < n), {survey.table()}};
    Summary& fields = result.summary;
    if (const double assortativity = assortativityOf(graph); !std::isnan(assortativity))
        fields.push_back({"assortativity", "Degree assortativity", assortativity});
    fields.insert(fields.end(), {{"mean_clustering", "Mean clustering", numberOf(ofTriangles, "mean_clustering")},
                                 {"transitivity", "Transitivity", numberOf(ofTriangles, "transitivity")},
                                 {"triangles", "Triangles", std::int64_t(numberOf(ofTriangles, "triangles"))},
                                 ofCores[0],
                                 {"vertices", "Vertices", std::int64_t(n)},
                                 {"edges", "Edges", std::int64_t(graph.edgeCount())},
                                 {"mean_degree", "Mean degree", 2 * double(graph.edgeCount()) / double(n)}});
    std::ranges::move(overviewOf(graph), std::back_inserter(fields));
    if (graph.isDirected())
        fields.push_back(
            {"strong_components", "Strong components", std::int64_t(strongComponents(graph).sizes.size())});
    fields.push_back({"sources", targets.size() < n ? "Sampled sources" : "", std::int64_t(targets.size())});
    if (targets.size() < n)
        job.run.tell(
            assumed(Phrase::format("The paths, betweenness and closeness are estimated from {} of the {} vertices.",
                                   grouped(targets.size()), grouped(n)),
                    "samples", "Raise --samples for more.")
                .inBrief("Paths sampled"));
    if (!pairs.empty())
        result.tables.push_back(TableBuilder("path_lengths", "Path lengths")
                                    .ids("hops", "Hops", Labels::numbered(pairs.size()))
                                    .column("pairs", "Pairs", pairs)
                                    .build());
    job.useOfWeights = whole.graph.isWeighted() ? "not used" : "none";
    if (graph.isWeighted())
        job.useOfWeights =
            fmt::format("{} for PageRank and eigenvectors; {} for betweenness and closeness", ofStrengths, ofLengths);
    return job.finished(std::move(result));
}

} // namespace spectau::graph
