#include "analyses/cluster/quality.h"

#include "analyses/cluster/pairs.h"
#include "base/random.h"
#include "data/moments.h"

#include <map>

namespace spectau::cluster {
namespace {

using Members = std::vector<std::size_t>;

/// From one point to the members of one cluster, but for itself and those to which it has no distance.
struct Reach {
    double distances = 0;
    double squares = 0;
    double count = 0;

    [[nodiscard]] double mean() const { return distances / count; }
    [[nodiscard]] double meanSquare() const { return squares / count; }
};

struct Cluster {
    Members members;
    std::vector<Reach> from; ///< Each point of the sample.
};

double silhouetteOf(const std::vector<Cluster>& clusters)
{
    double total = 0;
    for (const Cluster& own : clusters) {
        for (const std::size_t i : own.members) {
            const double within = own.from[i].mean();
            double beyond = HUGE_VAL;
            for (const Cluster& other : clusters)
                beyond = &other == &own ? beyond : std::fmin(beyond, other.from[i].mean());
            const double width = (beyond - within) / std::max(within, beyond);
            total += std::isfinite(width) ? width : 0;
        }
    }
    return total / double(clusters[0].from.size());
}

/// A lone point stands apart at three times the distance that a cluster's members keep from each other.
double separationOfPoint(std::size_t point, const Cluster& cluster)
{
    std::vector<double> squares;
    for (const std::size_t i : cluster.members)
        squares.push_back(cluster.from[i].meanSquare());
    return std::sqrt(cluster.from[point].meanSquare() / Moments::of(squares).mean) / 3;
}

/// The difference of a point's mean squared distances to two clusters is its place on the line between their centres.
/// The point is left out of its own cluster, or in many dimensions any two sets of points would seem to stand apart.
double separationOf(const Cluster& a, const Cluster& b)
{
    const auto placesOf = [&](const Members& members) {
        std::vector<double> places;
        for (const std::size_t i : members)
            places.push_back(a.from[i].meanSquare() - b.from[i].meanSquare());
        return Moments::of(places);
    };
    const Moments first = placesOf(a.members);
    const Moments second = placesOf(b.members);
    const double deviations = (second.mean - first.mean) / std::sqrt((first.variance() + second.variance()) / 2);
    // The halves of an even spread lie √12 standard deviations apart, and those of a small sample often more.
    const double count = first.count + second.count;
    return deviations / (std::sqrt(12.0) * (1 + 2 / std::sqrt(count) + 4 / count));
}

double leastSeparationOf(const std::vector<Cluster>& clusters)
{
    double least = missingValue;
    for (const Cluster& a : clusters) {
        for (const Cluster& b : clusters) {
            if (a.members.size() == 1 && b.members.size() > 1)
                least = std::fmin(least, separationOfPoint(a.members[0], b));
            else if (&a < &b && a.members.size() > 1 && b.members.size() > 1)
                least = std::fmin(least, separationOf(a, b));
        }
    }
    return std::min(least, 1000.0); // Clusters of equal points would give infinity.
}

} // namespace

double adjustedRandIndex(const std::vector<std::uint32_t>& some, const std::vector<std::uint32_t>& others)
{
    // Each point makes a pair with every earlier one that has its label.
    std::map<std::uint64_t, double> inBoth;
    std::vector<double> inSome(std::ranges::max(some) + 1);
    std::vector<double> inOthers(std::ranges::max(others) + 1);
    double both = 0;
    double first = 0;
    double second = 0;
    for (std::size_t i = 0; i < some.size(); ++i) {
        both += inBoth[std::uint64_t(some[i]) << 32 | others[i]]++;
        first += inSome[some[i]]++;
        second += inOthers[others[i]]++;
    }
    const double chance = first * second / (double(some.size()) * double(some.size() - 1) / 2);
    const double most = (first + second) / 2;
    return most == chance ? 1 : (both - chance) / (most - chance);
}

PartitionJudge::PartitionJudge(const ClusterInput& input, Distance distance, std::uint64_t seed, Run& run)
    : m_distance(distance), m_sample(evenlySpaced(input.survey.rows.size()))
{
    Random random(seed);
    random.keepSome(m_sample, 5000);
    std::ranges::sort(m_sample);
    Survey sampled = input.survey;
    sampled.rows.clear();
    for (const std::uint32_t i : m_sample)
        sampled.rows.push_back(input.survey.rows[i]);

    const DistanceInput distanceInput = DistanceInput::of(input.observations.values, sampled, distance, run);
    m_toLater.resize(distanceInput.count);
    const auto store = [&](std::size_t i, std::span<const float> row) {
        m_toLater[i].resize(row.size());
        std::ranges::transform(row, m_toLater[i].begin(), [&](float square) {
            return float(distanceInput.distanceOf(square) / distanceInput.unit);
        });
    };
    Pairs(distanceInput, run).forEachRow(store, [&](double) { run.throwIfCancelled(); });
}

Quality PartitionJudge::of(const std::vector<std::uint32_t>& labels, std::size_t k) const
{
    const std::size_t n = m_sample.size();
    std::vector clusters(k, Cluster{{}, std::vector<Reach>(n)});
    for (std::size_t i = 0; i < n; ++i) {
        Cluster& own = clusters[labels[m_sample[i]]];
        own.members.push_back(i);
        for (std::size_t j = i + 1; j < n; ++j) {
            const double distance = m_toLater[i][j - i - 1];
            if (std::isnan(distance))
                continue;
            // 1 - r is already in proportion to a squared distance.
            const double square = m_distance == Distance::Pearson ? distance : distance * distance;
            for (Reach* reach : {&clusters[labels[m_sample[j]]].from[i], &own.from[j]})
                *reach = {reach->distances + distance, reach->squares + square, reach->count + 1};
        }
    }
    return {silhouetteOf(clusters), leastSeparationOf(clusters)};
}

} // namespace spectau::cluster
