#include "analyses/ntf/rank_choice.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace spectau::ntf {
namespace {

/// An error below this is that of the arithmetic.
constexpr double exactError = 1e-4;
// A gain is the fall of the error's logarithm for one more component. In real scenes, a component that only follows the
// variability of a material gains up to about 0.15.
constexpr double clearGain = 0.18;
constexpr double steepGain = 0.5;

class Curve {
public:
    explicit Curve(std::vector<RankEvidence> points) : m_points(std::move(points))
    {
        // A fit that is worse than one of a lower rank has only missed its best.
        for (std::size_t i = 1; i < m_points.size(); ++i)
            m_points[i].error = std::clamp(m_points[i].error, exactError, std::max(exactError, m_points[i - 1].error));
    }

    [[nodiscard]] double gainAt(std::size_t i) const { return gainBetween(i - 1, i); }

    /// The mean gain of the ranks beyond point i, which is not the last.
    [[nodiscard]] double gainAfter(std::size_t i) const { return gainBetween(i, m_points.size() - 1); }

    [[nodiscard]] bool counts(std::size_t i, double leastGain) const
    {
        if (!m_points[i].isSound)
            return gainAt(i) >= steepGain;
        const bool standsOut = i + 1 < m_points.size() && gainAt(i) >= std::max(leastGain, 2 * gainAfter(i));
        return standsOut || gainAt(i) >= clearGain;
    }

private:
    [[nodiscard]] double gainBetween(std::size_t from, std::size_t to) const
    {
        return std::log(m_points[from].error / m_points[to].error) / double(m_points[to].rank - m_points[from].rank);
    }

    std::vector<RankEvidence> m_points;
};

RankChoice bendOf(const std::vector<RankEvidence>& points, double leastGain)
{
    const Curve curve(points);
    std::size_t bend = points.size() - 1;
    const auto exact = std::ranges::find_if(points, [](const RankEvidence& point) { return point.error < exactError; });
    if (exact != points.end()) {
        bend = std::size_t(exact - points.begin());
    } else {
        while (bend > 0 && !curve.counts(bend, leastGain))
            --bend;
        if (bend + 1 == points.size())
            return {0, "the error has not levelled off by the last rank; try higher --ranks"};
        // One component is the answer only if it fits well, and more add next to nothing.
        const bool isBend = bend > 0 ? curve.gainAt(bend) >= 1.5 * curve.gainAfter(bend)
                                     : curve.gainAt(1) < 0.05 && curve.gainAfter(0) < 0.05 && points[0].error < 0.3;
        if (!isBend)
            return {0, "the error falls evenly, with no bend at these --ranks"};
        if (bend > 0 && curve.gainAt(bend + 1) >= std::max(clearGain, curve.gainAt(bend) / 6))
            return {0, fmt::format("the error still falls after {}, but further components are too much alike to trust",
                                   points[bend].rank)};
    }
    const std::size_t below = bend > 0 ? points[bend - 1].rank : 0;
    if (points[bend].rank > below + 2)
        return {0, fmt::format("the bend lies somewhere in {0}-{1}; try --ranks {2}-{3}", below + 1, points[bend].rank,
                               std::max<std::size_t>(below, 1), points[bend].rank + 2)};
    return {points[bend].rank};
}

} // namespace

RankChoice chooseRank(const std::vector<RankEvidence>& curve, double leastGain, const numerics::Dimensions& dimensions)
{
    const std::size_t cliff = dimensions.beforeCliff;
    if (std::ranges::count(curve, cliff, &RankEvidence::rank) > 0)
        return {cliff};
    if (cliff > 0)
        return {0, fmt::format("the pixels span {} dimensions, a rank that was not tried; try --ranks 1-{}", cliff,
                               cliff + 2)};

    // Faint materials gain little beside the noise, but stand out of it. So does the variability of the strong ones.
    const RankChoice bend = bendOf(curve, leastGain);
    const std::size_t aboveNoise = dimensions.aboveNoise;
    if (bend.rank == 0 || aboveNoise <= bend.rank || aboveNoise > curve.back().rank)
        return bend;
    if (aboveNoise == bend.rank + 1)
        return {aboveNoise};
    return {0, fmt::format("the error bends at {}, but {} components stand above the noise", bend.rank, aboveNoise)};
}

} // namespace spectau::ntf
