// Agglomerative clustering, in O(n²) distances, by one of three ways:
//
//   - Single linkage is a minimum spanning tree, grown by Borůvka's rounds. It needs no matrix.
//   - Ward's linkage of complete data needs only the centroids. In each round the device finds the nearest neighbours
//     that are out of date, and all pairs that choose each other merge. That is exact, because a merge brings no third
//     cluster closer than its parts were.
//   - The others update a matrix of distances by Lance and Williams' formulas, along a chain of nearest neighbours.

#include "analyses/cluster/linkage.h"

#include "base/error.h"
#include "base/text.h"
#include "data/moments.h"
#include "data/topology.h"

#include <cstring>

namespace spectau::cluster {
namespace {

void warnOfUnrelated(std::size_t pairs, const std::string& noun, Run& run)
{
    if (pairs > 0)
        run.warn(
            Phrase::format("{} of {}s {} too few cells for a distance, and got the largest one. --max-missing leaves "
                           "out the emptiest rows.",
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

/// The upper triangle. For Ward's linkage it holds squares.
class Triangle {
public:
    Triangle(const DistanceInput& input, Linkage linkage, const std::string& noun, Run& run) : m_size(input.count)
    {
        checkMemory(2.0 * double(m_size) * double(m_size), "the matrix of distances between " + pluralise(m_size, noun),
                    linkage == Linkage::Ward ? "with --impute, Ward's linkage needs none"
                                             : "--linkage ward needs none, and --top-variable keeps fewer rows");
        m_values = SharedSpan<float>::allocate(m_size * (m_size - 1) / 2);
        const bool takesRoots = linkage != Linkage::Ward && input.distance == Distance::Euclidean;
        const auto store = [&](std::size_t i, std::span<const float> row) {
            std::ranges::transform(row, m_values.data() + (startOf(i) + i + 1),
                                   [=](float square) { return takesRoots ? std::sqrt(square) : square; });
        };
        Pairs(input, run).forEachRow(store, [&](double done) { run.checkpoint({done / 2, "distances"}); });
        if (input.measure != DistanceInput::Measure::Complete)
            warnOfUnrelated(fillUnrelated(m_values), noun, run);
    }

    [[nodiscard]] float& at(std::size_t a, std::size_t b) const
    {
        return m_values[a < b ? startOf(a) + b : startOf(b) + a];
    }

private:
    /// Of row i, were it to begin at column 0. For row 0 it wraps around, and adding a column undoes that.
    [[nodiscard]] std::size_t startOf(std::size_t i) const { return i * (2 * m_size - i - 3) / 2 - 1; }

    std::size_t m_size;
    SharedSpan<float> m_values;
};

std::vector<Merge> byChain(const DistanceInput& input, Linkage linkage, const std::string& noun, Run& run)
{
    const Triangle distances(input, linkage, noun, run);
    std::vector<std::uint32_t> alive = evenlySpaced(input.count);
    std::vector<double> sizes(input.count, 1);
    std::vector<std::uint32_t> chain;
    std::vector<Merge> merges;
    while (alive.size() > 1) {
        if (chain.empty())
            chain.push_back(alive[0]);
        // A tie goes to the one before in the chain, so that the chain ends.
        const std::uint32_t a = chain.back();
        std::uint32_t b = chain.size() > 1 ? chain[chain.size() - 2] : alive[alive[0] == a ? 1 : 0];
        float least = distances.at(a, b);
        for (const std::uint32_t other : alive) {
            if (other != a && distances.at(a, other) < least) {
                least = distances.at(a, other);
                b = other;
            }
        }
        if (chain.size() < 2 || b != chain[chain.size() - 2]) {
            chain.push_back(b);
            continue;
        }
        chain.resize(chain.size() - 2);
        const auto [kept, gone] = std::minmax(a, b);
        alive.erase(std::ranges::lower_bound(alive, gone));
        for (const std::uint32_t other : alive) {
            if (other == kept)
                continue;
            const double toKept = distances.at(kept, other);
            const double toGone = distances.at(gone, other);
            const double extra = linkage == Linkage::Ward ? sizes[other] : 0;
            const double mean = ((sizes[kept] + extra) * toKept + (sizes[gone] + extra) * toGone - extra * least) /
                                (sizes[kept] + sizes[gone] + extra);
            distances.at(kept, other) = float(linkage == Linkage::Complete ? std::max(toKept, toGone)
                                                                           : std::max(mean, std::min(toKept, toGone)));
        }
        sizes[kept] += sizes[gone];
        merges.push_back({kept, gone,
                          linkage == Linkage::Ward              ? std::sqrt(double(least)) * input.unit
                          : input.distance == Distance::Pearson ? input.distanceOf(least)
                                                                : least * input.unit});
        if (merges.size() % 64 == 0)
            reportMerges(merges.size(), input.count, run, 0.5);
    }
    return merges;
}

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
    return Tree::of(byChain(input, linkage, noun, run));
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
