// Agglomerative clustering, in O(n²) distances, by one of three ways:
//
//   - Single linkage is a minimum spanning tree, grown by Borůvka's rounds. It needs no matrix.
//   - Ward's linkage of complete data needs only the centroids. In each round the device finds the nearest neighbours
//     that are out of date, and all pairs that choose each other merge. That is exact, because a merge brings no third
//     cluster closer than its parts were.
//   - The others update a matrix of distances by Lance and Williams' formulas. Each cluster keeps a lower bound of its
//     distance to the later ones, and looks along its row again only when that bound is the least of all (Müllner
//     2011).

#include "analyses/cluster/linkage.h"

#include "base/error.h"
#include "base/text.h"
#include "base/thread_team.h"
#include "data/moments.h"
#include "data/topology.h"

#include <Eigen/Core>

#include <cstring>
#include <queue>

namespace spectau::cluster {
namespace {

void warnOfUnrelated(std::size_t pairs, const std::string& noun, Run& run)
{
    if (pairs > 0)
        run.warn(
            Phrase::format("{} of {}s {} too few cells for a distance, or only cells in which one is constant, and got "
                           "the largest distance. --max-missing leaves out the emptiest rows.",
                           pluralise(pairs, "pair"), noun, pairs == 1 ? "shares" : "share"),
            "max-missing");
}

void reportMerges(std::size_t done, std::size_t count, Run& run, double from = 0)
{
    run.checkpoint({from + (1 - from) * double(done) / double(count),
                    fmt::format("{} of {} merges", grouped(done), grouped(count - 1))});
}

void checkMemory(double bytes, const std::string& what, const Phrase& wayOut)
{
    if (const auto available = double(system::availableMemory()); bytes > available)
        throw InputError("{} needs {:.1f} GB of memory, and {:.1f} GB are free", what, bytes / 1e9, available / 1e9)
            .withRemedy("{}", wayOut);
}

std::vector<Merge> bySpanningTree(const DistanceInput& input, const std::string& noun, Run& run)
{
    const std::size_t n = input.count;
    Pairs pairs(input, run);
    DisjointSets sets(n);
    std::vector<Merge> merges;
    std::vector<Neighbour> nearest(n);
    std::vector<std::int32_t> groups(n);
    std::size_t unrelated = 0;
    float farthest = 0;
    const auto join = [&](std::uint32_t a, std::uint32_t b, float cost) {
        if (sets.rootOf(a) == sets.rootOf(b))
            return;
        sets.attach(sets.rootOf(a), sets.rootOf(b));
        merges.push_back({a, b, input.distanceOf(cost)});
    };
    for (std::size_t before = SIZE_MAX; merges.size() + 1 < n && merges.size() != before;) {
        before = merges.size();
        reportMerges(before, n, run);
        std::vector<std::uint32_t> queries;
        for (std::uint32_t i = 0; i < n; ++i) {
            groups[i] = std::int32_t(sets.rootOf(i));
            if (before == 0 ||
                (nearest[i].index >= 0 && sets.rootOf(std::uint32_t(nearest[i].index)) == sets.rootOf(i)))
                queries.push_back(i);
        }
        const std::vector<Neighbour> found = pairs.nearest(queries, std::vector(n, 1.0F), groups);
        for (std::size_t q = 0; q < queries.size(); ++q) {
            nearest[queries[q]] = found[q];
            unrelated += before == 0 ? std::size_t(found[q].unrelated) : 0;
            farthest = std::max(farthest, found[q].farthest);
        }
        std::vector<std::uint32_t> exits(n, Labels::none);
        for (std::uint32_t i = 0; i < n; ++i)
            if (std::uint32_t& exit = exits[std::size_t(groups[i])];
                nearest[i].index >= 0 && (exit == Labels::none || nearest[i].cost < nearest[exit].cost))
                exit = i;
        std::erase(exits, Labels::none);
        for (const std::uint32_t i : exits)
            join(i, std::uint32_t(nearest[i].index), nearest[i].cost);
    }
    for (std::uint32_t i = 1; i < n; ++i)
        join(0, i, farthest);
    warnOfUnrelated(unrelated / 2, noun, run);
    return merges;
}

class WardByCentroids {
public:
    WardByCentroids(DistanceInput input, Run& run)
        : m_input(std::move(input)), m_run(run), m_sizes(m_input.count, 1), m_heights(m_input.count),
          m_nearest(m_input.count), m_hasMerged(m_input.count, true)
    {
    }

    std::vector<Merge> merges()
    {
        mergeEqualPoints();
        Pairs pairs(m_input, m_run);
        for (std::vector<std::uint32_t> alive = evenlySpaced(m_input.count);;) {
            std::erase_if(alive, [&](std::uint32_t i) { return m_sizes[i] == 0; });
            if (alive.size() == 1)
                return std::move(m_merges);
            reportMerges(m_merges.size(), m_input.count, m_run);
            refresh(alive, pairs);
            const std::size_t before = m_merges.size();
            for (const std::uint32_t i : alive)
                if (const auto other = std::uint32_t(m_nearest[i].index);
                    i < other && std::uint32_t(m_nearest[other].index) == i)
                    merge(i, other, m_nearest[i].cost);
            // Ties may form a ring in which no two choose each other.
            if (m_merges.size() == before) {
                const std::uint32_t i =
                    std::ranges::min(alive, {}, [&](std::uint32_t each) { return m_nearest[each].cost; });
                merge(i, std::uint32_t(m_nearest[i].index), m_nearest[i].cost);
            }
        }
    }

private:
    /// They would all choose the same one, and take a round each.
    void mergeEqualPoints()
    {
        std::vector<std::uint32_t> order = evenlySpaced(m_input.count);
        const auto compare = [&](std::uint32_t a, std::uint32_t b) {
            return std::memcmp(m_input.point(a).data(), m_input.point(b).data(), m_input.point(a).size_bytes());
        };
        std::ranges::stable_sort(order, [&](std::uint32_t a, std::uint32_t b) { return compare(a, b) < 0; });
        for (std::size_t first = 0, i = 1; i < order.size(); ++i) {
            if (compare(order[first], order[i]) == 0)
                merge(order[first], order[i], 0);
            else
                first = i;
        }
    }

    void refresh(const std::vector<std::uint32_t>& alive, Pairs& pairs)
    {
        std::vector<std::uint32_t> queries;
        std::vector<float> sizes;
        for (std::uint32_t place = 0; place < alive.size(); ++place) {
            sizes.push_back(float(m_sizes[alive[place]]));
            if (m_hasMerged[alive[place]] || m_hasMerged[std::size_t(m_nearest[alive[place]].index)])
                queries.push_back(place);
        }
        pairs.hold(alive);
        const std::vector<Neighbour> found = pairs.nearest(queries, sizes, {alive.begin(), alive.end()});
        for (std::size_t q = 0; q < queries.size(); ++q)
            m_nearest[alive[queries[q]]] = {std::int32_t(alive.at(std::size_t(found[q].index))), found[q].cost};
        m_hasMerged.assign(m_hasMerged.size(), false);
    }

    void merge(std::uint32_t kept, std::uint32_t other, float cost)
    {
        const double share = m_sizes[other] / (m_sizes[kept] += m_sizes[other]);
        for (std::size_t j = 0; j < m_input.dimensions; ++j) {
            float& value = m_input.values[kept * m_input.dimensions + j];
            value = float(value + share * (double(m_input.point(other)[j]) - value));
        }
        m_sizes[other] = 0;
        m_hasMerged[kept] = m_hasMerged[other] = true;
        m_heights[kept] = std::max({m_heights[kept], m_heights[other], std::sqrt(double(cost)) * m_input.unit});
        m_merges.push_back({kept, other, m_heights[kept]});
    }

    DistanceInput m_input;
    Run& m_run;
    std::vector<double> m_sizes; ///< 0 for a point whose cluster goes by another.
    std::vector<double> m_heights;
    std::vector<Neighbour> m_nearest;
    std::vector<bool> m_hasMerged; ///< Since the neighbours were last found.
    std::vector<Merge> m_merges;
};

/// Gives the pairs that have no distance the largest one, and returns how many they were.
std::size_t fillUnrelated(std::span<float> distances)
{
    float largest = 0;
    for (const float distance : distances)
        largest = distance > largest ? distance : largest;
    std::size_t count = 0;
    for (float& distance : distances) {
        count += std::isnan(distance) ? 1 : 0;
        distance = std::isnan(distance) ? largest : distance;
    }
    return count;
}

/// The upper triangle, row after row. For Ward's linkage it holds squares.
class Triangle {
public:
    Triangle(const DistanceInput& input, Linkage linkage, const std::string& noun, Run& run) : m_size(input.count)
    {
        checkMemory(2.0 * double(m_size) * double(m_size), "the matrix of distances between " + pluralise(m_size, noun),
                    linkage == Linkage::Ward ? "with --impute, Ward's linkage needs none"
                                             : "--linkage ward needs none, and --top-variable keeps fewer rows");
        m_values = SharedSpan<float>::allocate(1 + m_size * (m_size - 1) / 2);
        m_values[0] = 0;
        const bool takesRoots = linkage != Linkage::Ward && input.distance == Distance::Euclidean;
        const auto store = [&](std::size_t i, std::span<const float> squares) {
            if (takesRoots)
                std::ranges::transform(squares, row(i) + i + 1, [](float square) { return std::sqrt(square); });
            else
                std::ranges::copy(squares, row(i) + i + 1);
        };
        Pairs(input, run).forEachRow(store, [&](double done) { run.checkpoint({done / 2, "distances"}); });
        if (input.measure != DistanceInput::Measure::Complete)
            warnOfUnrelated(fillUnrelated(m_values), noun, run);
    }

    /// Indexed by the column, which must be past `i`.
    [[nodiscard]] float* row(std::size_t i) const { return m_values.data() + i * (2 * m_size - i - 3) / 2; }

private:
    std::size_t m_size;
    SharedSpan<float> m_values;
};

class MatrixLinkage {
public:
    MatrixLinkage(const DistanceInput& input, Linkage linkage, const std::string& noun, Run& run)
        : m_input(input), m_linkage(linkage), m_run(run), m_distances(input, linkage, noun, run),
          m_alive(evenlySpaced(input.count)), m_sizes(input.count, 1), m_barred(input.count, 0), m_nearest(input.count),
          m_team(std::min(system::coreCount(), 1 + input.count / 2048))
    {
    }

    std::vector<Merge> merges()
    {
        std::vector<Bound> first(m_input.count - 1);
        m_team.run(first.size(), [&](std::size_t i, std::size_t) { first[i] = lookAlong(std::uint32_t(i)); });
        std::priority_queue bounds(std::greater{}, std::move(first));
        std::vector<Merge> merges;
        while (m_alive.size() > 1) {
            const auto [least, kept] = bounds.top();
            bounds.pop();
            if (m_sizes[kept] == 0)
                continue;
            if (const std::uint32_t gone = m_nearest[kept]; m_sizes[gone] > 0 && m_distances.row(kept)[gone] == least) {
                merge(kept, gone);
                merges.push_back({kept, gone, heightOf(least)});
                if (merges.size() % 64 == 0)
                    reportMerges(merges.size(), m_input.count, m_run, 0.5);
            }
            if (kept != m_alive.back())
                bounds.push(lookAlong(kept));
        }
        return merges;
    }

private:
    using Bound = std::pair<float, std::uint32_t>;

    [[nodiscard]] double heightOf(float distance) const
    {
        if (m_linkage == Linkage::Ward)
            return std::sqrt(double(distance)) * m_input.unit;
        return m_input.distance == Distance::Pearson ? m_input.distanceOf(distance) : distance * m_input.unit;
    }

    /// Finds the nearest of the later clusters; of equally near ones, the first.
    Bound lookAlong(std::uint32_t cluster)
    {
        constexpr std::size_t stretch = 128;
        const float* const row = m_distances.row(cluster);
        const std::size_t end = std::size_t(m_alive.back()) + 1;
        float least = HUGE_VALF;
        std::size_t nearest = end - 1;
        for (std::size_t first = cluster + 1; first < end; first += stretch) {
            const auto length = Eigen::Index(std::min(stretch, end - first));
            if (const float own =
                    (Eigen::ArrayXf::Map(row + first, length) + Eigen::ArrayXf::Map(&m_barred[first], length))
                        .minCoeff();
                own < least) {
                least = own;
                nearest = first;
            }
        }
        while (row[nearest] + m_barred[nearest] > least)
            ++nearest;
        m_nearest[cluster] = std::uint32_t(nearest);
        return {row[nearest], cluster};
    }

    /// No third cluster comes closer than it was to the parts, so every bound still holds.
    void merge(std::uint32_t kept, std::uint32_t gone)
    {
        m_alive.erase(std::ranges::lower_bound(m_alive, gone));
        const std::size_t parts = std::min(1 + m_alive.size() / 512, 4 * m_team.size());
        m_team.run(parts, [&](std::size_t part, std::size_t) {
            const std::size_t first = m_alive.size() * part / parts;
            update(std::span(m_alive).subspan(first, m_alive.size() * (part + 1) / parts - first), kept, gone);
        });
        m_sizes[kept] += std::exchange(m_sizes[gone], 0);
        m_barred[gone] = HUGE_VALF;
    }

    void update(std::span<const std::uint32_t> others, std::uint32_t kept, std::uint32_t gone) const
    {
        float* const ofKept = m_distances.row(kept);
        const float* const ofGone = m_distances.row(gone);
        const auto combine = [&, linkage = m_linkage, between = double(ofKept[gone]), a = m_sizes[kept],
                              b = m_sizes[gone]](float& toKept, float toGone, std::uint32_t other) {
            const double extra = linkage == Linkage::Ward ? m_sizes[other] : 0;
            const double mean = ((a + extra) * toKept + (b + extra) * toGone - extra * between) / (a + b + extra);
            toKept = linkage == Linkage::Complete ? std::max(toKept, toGone)
                                                  : std::max(float(mean), std::min(toKept, toGone));
        };
        // Down a column each value is on a cache line of its own, so those are asked for ahead.
        const auto soon = [&](std::size_t i) { return m_distances.row(others[std::min(i + 24, others.size() - 1)]); };
        std::size_t i = 0;
        for (; i < others.size() && others[i] < kept; ++i) {
            __builtin_prefetch(soon(i) + kept);
            __builtin_prefetch(soon(i) + gone);
            float* const row = m_distances.row(others[i]);
            combine(row[kept], row[gone], others[i]);
        }
        i += i < others.size() && others[i] == kept ? 1 : 0;
        for (; i < others.size() && others[i] < gone; ++i) {
            __builtin_prefetch(soon(i) + gone);
            combine(ofKept[others[i]], m_distances.row(others[i])[gone], others[i]);
        }
        for (; i < others.size(); ++i)
            combine(ofKept[others[i]], ofGone[others[i]], others[i]);
    }

    const DistanceInput& m_input;
    Linkage m_linkage;
    Run& m_run;
    Triangle m_distances;
    std::vector<std::uint32_t> m_alive;   ///< Ascending. A cluster goes by its first point.
    std::vector<double> m_sizes;          ///< 0 for a point whose cluster goes by another.
    std::vector<float> m_barred;          ///< Infinite for such a point, and else 0.
    std::vector<std::uint32_t> m_nearest; ///< Among the later clusters, when the bound was last found.
    ThreadTeam m_team;
};

} // namespace

Tree agglomerate(const DistanceInput& input, Linkage linkage, const std::string& noun, Run& run)
{
    if (input.count < 2)
        return {};
    run.expect(double(input.count) * double(input.count) * double(input.dimensions) / (1e10 * run.devices().strength()),
               "Clustering the scores of a PCA is quicker.");
    if (linkage == Linkage::Single)
        return Tree::of(bySpanningTree(input, noun, run));
    if (linkage == Linkage::Ward && input.measure == DistanceInput::Measure::Complete)
        return Tree::of(WardByCentroids(input, run).merges());
    return Tree::of(MatrixLinkage(input, linkage, noun, run).merges());
}

void orderOptimally(Tree& tree, const DistanceInput& input, Run& run)
{
    const std::size_t n = input.count;
    checkMemory(8.0 * double(n) * double(n), "the optimal order of " + pluralise(n, "leaf", "leaves"),
                "choose --leaf-order tree");
    run.expect(std::pow(double(n), 3) / 1e10, "--leaf-order tree takes no time.");
    std::vector<float> distances(n * n);
    Pairs pairs(input, run);
    pairs.hold(tree.order());
    const auto store = [&](std::size_t i, std::span<const float> row) {
        for (std::size_t j = i + 1; j < n; ++j)
            distances[i * n + j] = distances[j * n + i] = float(input.distanceOf(row[j - i - 1]) / input.unit);
    };
    pairs.forEachRow(store, [&](double) { run.throwIfCancelled(); });
    (void)fillUnrelated(distances);
    tree.orderOptimally(distances, [&](double done) { run.checkpoint({done, "ordering the leaves"}); });
}

} // namespace spectau::cluster
