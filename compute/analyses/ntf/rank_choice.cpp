#include "analyses/ntf/rank_choice.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

namespace spectau::ntf {
namespace {

/// An error below this is that of the arithmetic.
constexpr double exactError = 1e-4;
// A gain is the fall of the error's logarithm for one more component. In real scenes, a component that only follows the
// variability of a material gains up to about 0.15.
constexpr double clearGain = 0.18;
constexpr double steepGain = 0.5;
constexpr const char* notLevelled = "the error has not levelled off by the last rank; try higher --ranks";
constexpr const char* noBend = "the error falls evenly, with no bend at these --ranks";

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
            return {0, notLevelled};
        // One component is the answer only if it fits well, and more add next to nothing.
        const bool isBend = bend > 0 ? curve.gainAt(bend) >= 1.5 * curve.gainAfter(bend)
                                     : curve.gainAt(1) < 0.05 && curve.gainAfter(0) < 0.05 && points[0].error < 0.3;
        if (!isBend)
            return {0, noBend};
        if (bend > 0 && curve.gainAt(bend + 1) >= std::max(clearGain, curve.gainAt(bend) / 6))
            return {0, fmt::format("the error still falls after {}, but further components are too much alike to trust",
                                   points[bend].rank)};
    }
    const std::size_t below = bend > 0 ? points[bend - 1].rank : 0;
    if (points[bend].rank > below + 2)
        return {0, Phrase::format("the bend lies somewhere in {0}-{1}; try --ranks {2}-{3}", below + 1,
                                  points[bend].rank, std::max<std::size_t>(below, 1), points[bend].rank + 2)};
    return {points[bend].rank};
}

/// There is none if the principal axes show no cliff.
std::optional<RankChoice> choiceByCliff(const std::vector<RankEvidence>& curve, std::size_t cliff)
{
    if (cliff == 0)
        return {};
    if (std::ranges::count(curve, cliff, &RankEvidence::rank) > 0)
        return RankChoice{cliff};
    return RankChoice{0, Phrase::format("the pixels span {} dimensions, a rank that was not tried; try --ranks 1-{}",
                                        cliff, cliff + 2)};
}

enum class Support : std::uint8_t { None, Possible, Certain };

/// Whether a fit has one more material than that of the rank before. Neither sign is enough alone: a second shade of a
/// large material may gain much, and a small material gains little however distinct it is.
Support supportFor(const RankEvidence& fit, double gain)
{
    // One odd pixel can be distinct, but a material also improves the fit.
    if (gain <= 0)
        return Support::None;
    // In real scenes, two shades of one material mostly have a separation under 0.07 rad, and a contrast under 4.
    const bool isDistinct = fit.contrast >= 4.5;
    const bool isApart = isDistinct || fit.separation >= 0.1;
    if (isApart && gain >= clearGain)
        return Support::Certain;
    const bool gainsSome = gain >= 0.14 && (isApart || fit.contrast >= 3);
    return isDistinct || gainsSome || gain >= 2 * clearGain ? Support::Possible : Support::None;
}

} // namespace

RankChoice chooseRank(const std::vector<RankEvidence>& curve, double leastGain, const numerics::Dimensions& dimensions)
{
    if (const auto choice = choiceByCliff(curve, dimensions.beforeCliff))
        return *choice;

    // Faint materials gain little beside the noise, but stand out of it. So does the variability of the strong ones.
    const RankChoice bend = bendOf(curve, leastGain);
    const std::size_t aboveNoise = dimensions.aboveNoise;
    if (bend.rank == 0 || aboveNoise <= bend.rank || aboveNoise > curve.back().rank)
        return bend;
    if (aboveNoise == bend.rank + 1)
        return {aboveNoise};
    return {0, fmt::format("the error bends at {}, but {} components stand above the noise", bend.rank, aboveNoise)};
}

RankChoice countMaterials(const std::vector<RankEvidence>& curve, const numerics::Dimensions& dimensions)
{
    if (const auto choice = choiceByCliff(curve, dimensions.beforeCliff))
        return *choice;

    const Curve gains(curve);
    std::size_t certain = 1;
    std::size_t possible = curve[0].rank;
    for (std::size_t i = 1; i < curve.size() && curve[i - 1].error >= exactError; ++i) {
        const Support support = supportFor(curve[i], gains.gainAt(i));
        if (support == Support::Certain)
            certain = curve[i - 1].rank + 1;
        if (support != Support::None)
            possible = curve[i].rank;
    }
    // Faint materials gain little beside the noise, but stand out of it.
    if (dimensions.aboveNoise <= curve.back().rank)
        possible = std::max(possible, dimensions.aboveNoise);

    if (possible == curve.back().rank && curve.back().error >= exactError)
        return {0, notLevelled};
    if (possible > certain + 1)
        return {0, fmt::format("there are at least {} materials, but perhaps {} or more; compare those fits", certain,
                               possible)};
    if (possible < curve.back().rank && std::ranges::count(curve, possible + 1, &RankEvidence::rank) == 0)
        return {0, Phrase::format("rank {} was not tried; try --ranks 1-{}", possible + 1, possible + 3)};
    // Without a certain second material, the first must fit well.
    if (certain == 1 && curve[0].error >= 0.3)
        return {0, noBend};
    return {possible};
}

} // namespace spectau::ntf
