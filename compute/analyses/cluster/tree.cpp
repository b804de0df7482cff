#include "analyses/cluster/tree.h"

#include "data/topology.h"

#include <algorithm>
#include <cmath>

namespace spectau::cluster {
namespace {

/// The places at which a row of a node's leaves can end, if it starts at `place`: those of its other branch.
Range farEnds(const Tree& tree, const std::vector<Range>& spans, std::uint32_t node, std::size_t place)
{
    if (node < tree.leaves())
        return spans[node];
    const Merge& merge = tree.merges[node - tree.leaves()];
    return spans[place < spans[merge.left].end ? merge.right : merge.left];
}

SPECTAU_VECTORISED void lowerTo(float* least, const float* values, float offset, Range range)
{
    for (std::size_t i = range.begin; i < range.end; ++i)
        least[i] = std::min(least[i], values[i] + offset);
}

} // namespace

Tree Tree::of(std::vector<Merge> merges)
{
    std::ranges::stable_sort(merges, {}, &Merge::height);
    auto node = std::uint32_t(merges.size() + 1);
    DisjointSets sets(2 * merges.size() + 1);
    for (Merge& merge : merges) {
        const auto [first, second] = std::minmax({sets.rootOf(merge.left), sets.rootOf(merge.right)});
        merge = {first, second, merge.height};
        sets.attach(first, node);
        sets.attach(second, node++);
    }
    return {std::move(merges)};
}

std::vector<Range> Tree::spans() const
{
    std::vector<Range> all(leaves(), {0, 1});
    for (const Merge& merge : merges)
        all.push_back({0, all[merge.left].size() + all[merge.right].size()});
    for (std::size_t s = merges.size(); s-- > 0;) {
        const Range whole = all[leaves() + s];
        const std::size_t middle = whole.begin + all[merges[s].left].size();
        all[merges[s].left] = {whole.begin, middle};
        all[merges[s].right] = {middle, whole.end};
    }
    return all;
}

std::vector<std::uint32_t> Tree::order() const
{
    const std::vector<Range> all = spans();
    std::vector<std::uint32_t> leavesInOrder(leaves());
    for (std::uint32_t leaf = 0; leaf < leaves(); ++leaf)
        leavesInOrder[all[leaf].begin] = leaf;
    return leavesInOrder;
}

std::vector<std::uint32_t> Tree::cut(std::size_t k) const
{
    std::vector<std::uint32_t> labels(leaves() + merges.size());
    std::uint32_t next = 1;
    for (std::size_t s = merges.size(); s-- > 0;) {
        labels[merges[s].left] = labels[leaves() + s];
        labels[merges[s].right] = next < k ? next++ : labels[leaves() + s];
    }
    labels.resize(leaves());
    return labels;
}

void Tree::orderOptimally(const std::vector<float>& distances, const std::function<void(double)>& progress)
{
    // least[u][w] is the cost of the best row of leaves from u to w, of the node at which those two meet.
    const std::size_t n = leaves();
    const std::vector<Range> places = spans();
    std::vector<float> least(n * n, HUGE_VALF);
    for (std::size_t u = 0; u < n; ++u)
        least[u * n + u] = 0;
    double done = 0;
    for (const Merge& merge : merges) {
        const Range left = places[merge.left];
        const Range right = places[merge.right];
        for (std::size_t first = left.begin; first < left.end; first += 64) {
            const std::size_t count = std::min<std::size_t>(64, left.end - first);
            Pieces(count, right.size() * (left.size() + right.size()) / 8).forEach([&](std::size_t, Range range) {
                std::vector<float> upTo(n);
                for (std::size_t u = first + range.begin; u < first + range.end; ++u) {
                    std::fill_n(&upTo[right.begin], right.size(), HUGE_VALF);
                    const Range inner = farEnds(*this, places, merge.left, u);
                    for (std::size_t m = inner.begin; m < inner.end; ++m)
                        lowerTo(upTo.data(), &distances[m * n], least[u * n + m], right);
                    for (std::size_t k = right.begin; k < right.end; ++k)
                        lowerTo(&least[u * n], &least[k * n], upTo[k], farEnds(*this, places, merge.right, k));
                    for (std::size_t w = right.begin; w < right.end; ++w)
                        least[w * n + u] = least[u * n + w];
                }
            });
            progress((done += double(2 * count * right.size())) / double(n * n));
        }
    }

    // Of the pairs from two ranges, the one of the least cost.
    using Ends = std::pair<std::size_t, std::size_t>;
    const auto cheapest = [](Range some, Range others, const auto& cost) {
        Ends best{some.begin, others.begin};
        for (std::size_t a = some.begin; a < some.end; ++a)
            for (std::size_t b = others.begin; b < others.end; ++b)
                best = cost(a, b) < cost(best.first, best.second) ? Ends(a, b) : best;
        return best;
    };
    std::vector<Ends> ends(places.size());
    if (!merges.empty())
        ends.back() = cheapest(places[merges.back().left], places[merges.back().right],
                               [&](std::size_t u, std::size_t w) { return least[u * n + w]; });
    for (std::size_t s = merges.size(); s-- > 0;) {
        const std::size_t u = ends[n + s].first;
        const std::size_t w = ends[n + s].second;
        Merge& merge = merges[s];
        if (u > w)
            std::swap(merge.left, merge.right);
        const Ends inner = cheapest(
            farEnds(*this, places, merge.left, u), farEnds(*this, places, merge.right, w),
            [&](std::size_t m, std::size_t k) { return least[u * n + m] + distances[m * n + k] + least[w * n + k]; });
        ends[merge.left] = {u, inner.first};
        ends[merge.right] = {inner.second, w};
    }
}

} // namespace spectau::cluster
