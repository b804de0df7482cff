// Betweenness and closeness, from the shortest paths of every vertex in the simple graph.

#include "analyses/graph/job.h"
#include "base/error.h"
#include "base/random.h"
#include "base/text.h"

#include <bit>
#include <cmath>
#include <numeric>
#include <queue>

namespace spectau::graph {
namespace {

using Words = std::vector<std::uint32_t>;

/// Shortest paths from one vertex, and how many there are. It costs as what it reaches.
class Search {
public:
    explicit Search(const Adjacency& arcs) : m_arcs(arcs), m_marks(arcs.offsets.size() - 1) {}

    struct Mark {
        double distance = HUGE_VAL;
        double paths = 0;
    };

    /// Returns the vertices that it reaches, nearest first.
    const Words& from(std::uint32_t source)
    {
        for (const std::uint32_t v : m_order)
            m_marks[v] = {};
        m_order.clear();
        m_marks[source] = {0, 1};
        m_arcs.weights.empty() ? byHops(source) : byLengths(source);
        return m_order;
    }

    [[nodiscard]] const Mark& operator[](std::uint32_t vertex) const { return m_marks[vertex]; }

    /// Brandes's pass back through the last search. It uses up the counts of paths.
    void addDependencies(Values& sums)
    {
        for (std::size_t i = m_order.size(); i-- > 1;) {
            const std::uint32_t v = m_order[i];
            Mark& own = m_marks[v];
            if (std::isinf(own.paths))
                throw InputError("it has too many shortest paths to count; over 1e308 join two of its vertices");
            double shares = 0;
            for (std::uint32_t arc = m_arcs.offsets[v]; arc < m_arcs.offsets[v + 1]; ++arc) {
                const Mark& next = m_marks[m_arcs.neighbours[arc]];
                shares += next.distance > own.distance && ties(own.distance + m_arcs.weight(arc), next.distance)
                              ? next.paths
                              : 0;
            }
            sums[v] += own.paths * shares;
            own.paths = 1 / own.paths + shares;
        }
    }

private:
    /// Sums of lengths that differ by rounding alone are equally short.
    static bool ties(double offer, double best) { return offer <= best * (1 + 1e-10); }

    void byHops(std::uint32_t source)
    {
        m_order.push_back(source);
        for (std::size_t next = 0; next < m_order.size(); ++next) {
            const Mark own = m_marks[m_order[next]];
            for (const std::uint32_t u : m_arcs.of(m_order[next])) {
                Mark& mark = m_marks[u];
                if (mark.paths == 0) {
                    mark.distance = own.distance + 1;
                    m_order.push_back(u);
                }
                mark.paths += mark.distance > own.distance ? own.paths : 0;
            }
        }
    }

    void byLengths(std::uint32_t source)
    {
        using Entry = std::pair<double, std::uint32_t>;
        std::priority_queue<Entry, std::vector<Entry>, std::greater<>> heap;
        for (heap.emplace(0, source); !heap.empty();) {
            const auto [distance, v] = heap.top();
            heap.pop();
            if (distance > m_marks[v].distance)
                continue;
            m_order.push_back(v);
            for (std::uint32_t arc = m_arcs.offsets[v]; arc < m_arcs.offsets[v + 1]; ++arc) {
                Mark& mark = m_marks[m_arcs.neighbours[arc]];
                const double offer = distance + m_arcs.weights[arc];
                if (!ties(mark.distance, offer)) {
                    mark = {offer, m_marks[v].paths};
                    heap.emplace(offer, m_arcs.neighbours[arc]);
                } else if (mark.distance > distance && ties(offer, mark.distance)) {
                    mark.paths += m_marks[v].paths;
                }
            }
        }
    }

    const Adjacency& m_arcs;
    std::vector<Mark> m_marks;
    Words m_order;
};

struct Reach {
    double count = 0, distances = 0, inverses = 0;

    void add(double many, double distance)
    {
        count += many;
        distances += many * distance;
        inverses += many / distance;
    }
};

/// Searches from 64 vertices at once, a bit for each. It goes against the arcs, so that what a vertex learns is its own
/// distance to each of them.
class BitSearch {
public:
    explicit BitSearch(const Adjacency& in) : reaches(in.offsets.size() - 1), m_in(in), m_bits(reaches.size()) {}

    void from(std::span<const std::uint32_t> sources)
    {
        std::ranges::fill(m_bits, Bits());
        std::vector<std::pair<std::uint32_t, std::uint64_t>> frontier;
        for (const std::uint32_t v : sources)
            frontier.emplace_back(v, m_bits[v].seen = std::uint64_t{1} << frontier.size());
        Words next;
        for (double level = 1; !frontier.empty(); ++level) {
            for (const auto& [v, news] : frontier) {
                for (const std::uint32_t u : m_in.of(v)) {
                    Bits& bits = m_bits[u];
                    if (bits.fresh == 0 && (news & ~bits.seen) != 0)
                        next.push_back(u);
                    bits.fresh |= news & ~bits.seen;
                }
            }
            frontier.clear();
            for (const std::uint32_t u : next) {
                reaches[u].add(std::popcount(m_bits[u].fresh), level);
                m_bits[u].seen |= m_bits[u].fresh;
                frontier.emplace_back(u, std::exchange(m_bits[u].fresh, 0));
            }
            next.clear();
        }
    }

    std::vector<Reach> reaches;

private:
    struct Bits {
        std::uint64_t seen = 0, fresh = 0;
    };

    const Adjacency& m_in;
    std::vector<Bits> m_bits;
};

/// The lanes follow from the graph alone, and their sums are added in order, so the cores change no bit.
std::size_t lanesFor(const Graph& graph)
{
    return std::clamp<std::size_t>(std::bit_floor(8'000'000 / graph.vertexCount()), 4, 32);
}

/// Task i goes to lane i % lanes. Between rounds of a moment's work it reports.
void inLanes(const Job& job, std::size_t tasks, const Phrase& advice,
             const std::function<void(std::size_t lane, std::size_t task)>& work)
{
    const std::size_t lanes = lanesFor(job.graph);
    const std::size_t round = lanes * (1 + 30'000'000 / (lanes * (job.graph.edgeCount() + job.graph.vertexCount())));
    const Stopwatch watch;
    for (std::size_t first = 0; first < tasks; first += round) {
        const std::size_t end = std::min(first + round, tasks);
        parallelFor(lanes, [&](std::size_t lane) {
            for (std::size_t task = first + lane; task < end; task += lanes) {
                job.run.throwIfCancelled();
                work(lane, task);
            }
        });
        if (first == 0)
            job.run.expect(watch.seconds() * double(tasks) / double(end), advice);
        job.run.checkpoint({double(end) / double(tasks), "searching from each vertex"});
    }
}

bool usesLengths(const Job& job, std::string_view algorithm)
{
    const bool uses = job.graph.isWeighted() && job.graph.edges().areWeightsChosen;
    if (uses)
        job.refuseNegativeWeights(algorithm, false);
    return uses;
}

Words allVertices(const Graph& graph)
{
    Words vertices(graph.vertexCount());
    std::iota(vertices.begin(), vertices.end(), 0);
    return vertices;
}

} // namespace

Result betweenness(const Job& job)
{
    const std::size_t n = job.graph.vertexCount();
    const bool weighs = usesLengths(job, "betweenness");
    const Adjacency arcs = simpleArcs(job.graph, Sense::Out, weighs ? Merging::Least : Merging::NoWeights);
    Words sources = allVertices(job.graph);
    Random(std::uint64_t(job.parameters.iteration.seed))
        .keepSome(sources, std::size_t(job.parameters.samples.value_or(std::int64_t(n))));

    std::vector searches(lanesFor(job.graph), Search(arcs));
    std::vector sums(searches.size(), Values(n));
    inLanes(job, sources.size(), "With --samples 1000 it is estimated far sooner.",
            [&](std::size_t lane, std::size_t i) {
                searches[lane].from(sources[i]);
                searches[lane].addDependencies(sums[lane]);
            });
    const double scale = double(n) / double(sources.size()) / (job.graph.isDirected() ? 1 : 2);
    Values values(n);
    for (const Values& own : sums)
        for (std::size_t v = 0; v < n; ++v)
            values[v] += own[v] * scale;
    Result result = job.ranked("Betweenness", std::move(values));
    result.summary.push_back({"sources", sources.size() < n ? "Sampled sources" : "", std::int64_t(sources.size())});
    return job.finished(std::move(result), weighs ? Weighing::Length : Weighing::Ignored);
}

Result closeness(const Job& job)
{
    const Phrase advice = "A filter such as --min-core would shorten it.";
    const std::size_t n = job.graph.vertexCount();
    const bool weighs = usesLengths(job, "closeness");
    std::vector<Reach> reaches(n);
    if (weighs) {
        std::vector searches(lanesFor(job.graph), Search(job.graph.out()));
        inLanes(job, n, advice, [&](std::size_t lane, std::size_t v) {
            for (const std::uint32_t u : std::span(searches[lane].from(std::uint32_t(v))).subspan(1))
                reaches[v].add(1, searches[lane][u].distance);
        });
    } else {
        const Words sources = allVertices(job.graph);
        std::vector searches(lanesFor(job.graph), BitSearch(job.graph.in()));
        inLanes(job, divideUp(n, 64), advice, [&](std::size_t lane, std::size_t batch) {
            searches[lane].from(std::span(sources).subspan(64 * batch, std::min<std::size_t>(64, n - 64 * batch)));
        });
        for (const BitSearch& search : searches)
            std::ranges::transform(reaches, search.reaches, reaches.begin(), [](const Reach& a, const Reach& b) {
                return Reach{a.count + b.count, a.distances + b.distances, a.inverses + b.inverses};
            });
    }
    Values values(n);
    Values harmonic(n);
    for (std::size_t v = 0; v < n; ++v) {
        values[v] = reaches[v].count > 0 ? reaches[v].count / reaches[v].distances : missingValue;
        harmonic[v] = reaches[v].inverses / double(std::max<std::size_t>(n - 1, 1));
    }
    // Unless all reach all, a vertex with one near neighbour and no other has the highest closeness.
    const bool reachAll =
        std::ranges::all_of(reaches, [&](const Reach& reach) { return reach.count == double(n - 1); });
    const Values& ranking = reachAll ? values : harmonic;
    const auto top = std::size_t(std::ranges::max_element(ranking) - ranking.begin());
    return job.finished(
        {{{"top", reachAll ? "Top vertex" : "Top by harmonic closeness", job.graph.ids()[top]},
          {"ranked_by", "", std::string(reachAll ? "value" : "harmonic")}},
         {job.vertices("Closeness", std::move(values)).column("harmonic", "Harmonic closeness", harmonic).build()}},
        weighs ? Weighing::Length : Weighing::Ignored);
}

} // namespace spectau::graph
