#include "analyses/genes/neighbours.h"

#include "analyses/common/observations.h"

#include <algorithm>

namespace spectau::genes {
namespace {

using cluster::Near;

/// For each neighbour of one point.
void weighNeighbours(std::span<const Near> own, std::span<double> weights)
{
    const auto first = std::ranges::find_if(own, [](const Near& each) { return each.distance > 0; });
    const double nearest = first == own.end() ? 0 : first->distance;
    const double target = std::log2(double(own.size() + 1));
    const auto sumAt = [&](double width) {
        double sum = 0;
        for (std::size_t k = 0; k < own.size(); ++k)
            sum += weights[k] = std::exp(-std::max(own[k].distance - nearest, 0.0) / width);
        return sum;
    };
    double low = 1e-3 * own.back().distance + 1e-30;
    double high = 1e5 * low;
    for (int round = 0; round < 20; ++round) {
        const double middle = std::sqrt(low * high);
        (sumAt(middle) < target ? low : high) = middle;
    }
}

} // namespace

std::vector<Near> nearestNeighboursOf(const Array& points, std::size_t count, Run& run)
{
    const auto input = cluster::DistanceInput::of(points, Survey::of(points, run), cluster::Distance::Euclidean, run);
    constexpr float farthest = std::numeric_limits<float>::max() / 4;
    std::vector<Near> nearest(input.count * count, {0, farthest});
    std::vector<float> reach(input.count, farthest);
    const auto offer = [&](std::size_t point, Near other) {
        if (!(other.distance < reach[point]))
            return;
        Near* const begin = &nearest[point * count];
        Near* place = begin + count - 1;
        for (; place > begin && other.distance < place[-1].distance; --place)
            *place = place[-1];
        *place = other;
        reach[point] = begin[count - 1].distance;
    };
    cluster::Pairs(input, run)
        .forEachNear(
            reach, HUGE_VALF,
            [&](std::size_t point, std::span<const Near> later) {
                for (const Near& other : later) {
                    offer(point, other);
                    offer(other.index, {std::uint32_t(point), other.distance});
                }
            },
            [&](double fraction) {
                run.checkpoint({fraction, "neighbours"});
            });
    for (Near& each : nearest)
        each.distance = float(input.distanceOf(std::max(each.distance, 0.0F)));
    return nearest;
}

Graph fuzzyGraphOf(const std::vector<Near>& neighbours, std::size_t count)
{
    const std::size_t points = neighbours.size() / count;
    const auto neighboursOf = [&](std::size_t point) { return std::span(neighbours).subspan(point * count, count); };
    std::vector<double> weights(neighbours.size());
    Pieces(points, 100 * count).forEach([&](std::size_t, Range range) {
        for (std::size_t point = range.begin; point < range.end; ++point)
            weighNeighbours(neighboursOf(point), std::span(weights).subspan(point * count, count));
    });
    Edges edges;
    for (std::size_t at = 0; at < neighbours.size(); ++at) {
        const auto point = std::uint32_t(at / count);
        const std::uint32_t other = neighbours[at].index;
        const std::span<const Near> theirs = neighboursOf(other);
        const auto place = std::size_t(std::ranges::find(theirs, point, &Near::index) - theirs.begin());
        if (place < count && other < point)
            continue;
        const double back = place < count ? weights[other * count + place] : 0;
        edges.from.push_back(point);
        edges.to.push_back(other);
        edges.weights.push_back(weights[at] + back - weights[at] * back);
    }
    return {Labels::numbered(points), std::move(edges), false};
}

} // namespace spectau::genes
