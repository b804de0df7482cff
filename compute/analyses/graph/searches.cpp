#include "analyses/graph/searches.h"

#include <bit>
#include <cmath>
#include <queue>

namespace spectau::graph {
namespace {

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
    template <bool OfArcs>
    void addDependencies(Betweenness& sums)
    {
        for (std::size_t i = m_order.size(); i-- > (OfArcs ? 0 : 1);) {
            const std::uint32_t v = m_order[i];
            Mark& own = m_marks[v];
            double shares = 0;
            for (std::uint32_t arc = m_arcs.offsets[v]; arc < m_arcs.offsets[v + 1]; ++arc) {
                const Mark& next = m_marks[m_arcs.neighbours[arc]];
                const double share =
                    next.distance > own.distance && ties(own.distance + m_arcs.weight(arc), next.distance) ? next.paths
                                                                                                           : 0;
                shares += share;
                if constexpr (OfArcs)
                    sums.ofArcs[arc] += own.paths * share;
            }
            sums.ofVertices[v] += i > 0 ? own.paths * shares : 0;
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

/// Searches from 64 vertices at once, a bit for each. It goes against the arcs, so that what a vertex learns is its own
/// distance to each of them.
class BitSearch {
public:
    explicit BitSearch(const Adjacency& in)
        : sums{std::vector<Reach>(in.offsets.size() - 1)}, m_in(in), m_bits(sums.reaches.size())
    {
    }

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
            sums.pairsAtHops.resize(std::max(sums.pairsAtHops.size(), next.empty() ? 0 : std::size_t(level)));
            for (const std::uint32_t u : next) {
                const double found = std::popcount(m_bits[u].fresh);
                sums.reaches[u].add(found, level);
                sums.pairsAtHops[std::size_t(level) - 1] += found;
                m_bits[u].seen |= m_bits[u].fresh;
                frontier.emplace_back(u, std::exchange(m_bits[u].fresh, 0));
            }
            next.clear();
        }
    }

    PathSums sums;

private:
    struct Bits {
        std::uint64_t seen = 0, fresh = 0;
    };

    const Adjacency& m_in;
    std::vector<Bits> m_bits;
};

/// The lanes follow from the graph alone, and their sums are added in order, so the cores change no bit.
std::size_t lanesFor(std::size_t values)
{
    return std::clamp<std::size_t>(std::bit_floor(8'000'000 / std::max<std::size_t>(values, 1)), 4, 32);
}

/// Task i goes to lane i % lanes. Between rounds of a moment's work it reports.
void inLanes(const Adjacency& arcs, std::size_t lanes, std::size_t tasks, Run& run,
             const std::function<void(std::size_t lane, std::size_t task)>& work)
{
    const std::size_t round = lanes * (1 + 30'000'000 / (lanes * (arcs.neighbours.size() + arcs.offsets.size())));
    SearchProgress progress(run);
    for (std::size_t first = 0; first < tasks; first += round) {
        const std::size_t end = std::min(first + round, tasks);
        parallelFor(lanes, [&](std::size_t lane) {
            for (std::size_t task = first + lane; task < end; task += lanes) {
                run.throwIfCancelled();
                work(lane, task);
            }
        });
        progress.report(double(end) / double(tasks));
    }
}

void addInto(Values& sums, const Values& more)
{
    sums.resize(std::max(sums.size(), more.size()));
    std::ranges::transform(more, sums, sums.begin(), std::plus());
}

void addInto(PathSums& sums, const PathSums& more)
{
    addInto(sums.pairsAtHops, more.pairsAtHops);
    std::ranges::transform(sums.reaches, more.reaches, sums.reaches.begin(), [](const Reach& a, const Reach& b) {
        return Reach{a.count + b.count, a.distances + b.distances, a.inverses + b.inverses};
    });
}

} // namespace

void SearchProgress::report(double fraction)
{
    if (!std::exchange(m_hasEstimated, true))
        m_run.expect(m_watch.seconds() / fraction, "With --samples 1000 it is estimated far sooner.");
    m_run.checkpoint({fraction, "searching from each vertex"});
}

PathSums sumPathsOnHost(const Adjacency& in, const Words& targets, Run& run)
{
    const std::size_t n = in.offsets.size() - 1;
    const std::size_t lanes = lanesFor(n);
    PathSums all{std::vector<Reach>(n)};
    if (in.weights.empty()) {
        std::vector searches(lanes, BitSearch(in));
        inLanes(in, lanes, divideUp(targets.size(), 64), run, [&](std::size_t lane, std::size_t batch) {
            const auto rest = std::span(targets).subspan(64 * batch);
            searches[lane].from(rest.first(std::min<std::size_t>(64, rest.size())));
        });
        for (const BitSearch& search : searches)
            addInto(all, search.sums);
        return all;
    }
    std::vector searches(lanes, Search(in));
    std::vector sums(lanes, all);
    inLanes(in, lanes, targets.size(), run, [&](std::size_t lane, std::size_t i) {
        for (const std::uint32_t v : std::span(searches[lane].from(targets[i])).subspan(1))
            sums[lane].reaches[v].add(1, searches[lane][v].distance);
    });
    for (const PathSums& own : sums)
        addInto(all, own);
    return all;
}

Betweenness betweennessOnHost(const Adjacency& out, const Words& sources, bool ofArcs, Run& run)
{
    Betweenness all{Values(out.offsets.size() - 1), Values(ofArcs ? out.neighbours.size() : 0)};
    const std::size_t lanes = lanesFor(all.ofVertices.size() + all.ofArcs.size() / 3);
    std::vector searches(lanes, Search(out));
    std::vector sums(lanes, all);
    inLanes(out, lanes, sources.size(), run, [&](std::size_t lane, std::size_t i) {
        searches[lane].from(sources[i]);
        ofArcs ? searches[lane].addDependencies<true>(sums[lane]) : searches[lane].addDependencies<false>(sums[lane]);
    });
    for (const Betweenness& own : sums) {
        addInto(all.ofVertices, own.ofVertices);
        addInto(all.ofArcs, own.ofArcs);
    }
    return all;
}

} // namespace spectau::graph
