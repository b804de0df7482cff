#include "io/time_grid.h"

#include "base/text.h"

#include <algorithm>
#include <cmath>

namespace spectau::io {
namespace {

double snapped(double value)
{
    const auto isNear = [&](double candidate) { return std::abs(candidate / value - 1) <= 0.002; };
    if (const double power = std::exp2(std::round(std::log2(value))); isNear(power))
        return power;
    for (int digits = 1;; ++digits)
        if (const double candidate = toNumber(fmt::format("{:.{}g}", value, digits)).value_or(value); isNear(candidate))
            return candidate;
}

} // namespace

bool looksLikeTime(const std::vector<double>& values)
{
    std::size_t falls = 0;
    for (std::size_t i = 1; i < values.size(); ++i)
        falls += values[i] >= values[i - 1] ? 0 : 1;
    return values.size() > 1 && 20 * falls < values.size() && values.back() > values.front();
}

double intervalOf(const std::vector<double>& stamps)
{
    // The median of a few thousand steps, spread over the record, is as good as that of all.
    std::vector<double> steps;
    const std::size_t stride = (stamps.size() / 4096) | 1;
    for (std::size_t i = 1; i < stamps.size(); i += stride)
        steps.push_back(stamps[i] - stamps[i - 1]);
    if (steps.empty())
        return 0;
    const auto middle = steps.begin() + std::ptrdiff_t((steps.size() - 1) / 2);
    std::ranges::nth_element(steps, middle);

    // Stamps that are coarser than the interval mostly repeat; then only their mean step tells it.
    double sum = 0;
    double count = 0;
    for (std::size_t i = 1; i < stamps.size(); ++i) {
        if (const double step = stamps[i] - stamps[i - 1]; *middle == 0 || std::abs(step / *middle - 1) <= 0.25) {
            sum += step;
            ++count;
        }
    }
    return std::isnormal(sum / count) && sum > 0 ? snapped(sum / count) : 0;
}

std::vector<double> placedOnGrid(std::vector<double> values, const std::vector<double>& stamps, double step,
                                 Input& input)
{
    std::size_t uneven = 0;
    std::size_t stalled = 0;
    std::size_t firstStalled = 0;
    double length = 1;
    const auto advance = [&](std::size_t i) {
        return std::max(1.0, std::floor((stamps[i] - stamps[i - 1]) / step + 0.5));
    };
    for (std::size_t i = 1; i < stamps.size(); ++i) {
        const double steps = (stamps[i] - stamps[i - 1]) / step;
        uneven += std::abs(steps - advance(i)) > 0.25 ? 1 : 0;
        if (steps <= 0 && stalled++ == 0)
            firstStalled = i;
        length += advance(i);
    }
    if (10 * uneven > stamps.size() - 1) {
        input.notice(
            fmt::format("The time stamps are uneven: {} of {} steps are no multiple of {}. The samples are taken as "
                        "consecutive, so gaps go unseen.",
                        grouped(uneven), grouped(stamps.size() - 1), withUnit(step, "s")),
            "tau0");
        return values;
    }
    if (stalled > 0)
        input.notice(fmt::format("{} or goes back, first at reading {}. Such readings are kept, in the file's order.",
                                 stalled == 1 ? "A time stamp repeats"
                                              : fmt::format("In {} places a time stamp repeats", grouped(stalled)),
                                 grouped(firstStalled + 1)));
    if (length == double(values.size()))
        return values;
    if (!(length <= 2e7 + 20 * double(values.size())))
        throw InputError("its time stamps span {:.3g} intervals of {}, but it has only {}; look for a wrong stamp, or "
                         "split the file at its long gap",
                         length, withUnit(step, "s"), counted(values.size(), "reading"));

    std::vector<double> placed(std::size_t(length), missingValue);
    for (std::size_t i = 0, at = 0; i < values.size(); ++i) {
        at += i > 0 ? std::size_t(advance(i)) : 0;
        placed[at] = values[i];
    }
    return placed;
}

} // namespace spectau::io
