#include "ui/plot/model/date_ticks.h"

#include "base/calendar.h"

#include <algorithm>

namespace spectau::ui {
namespace {

constexpr double day = calendar::secondsInDay;

/// On the first day of every so many months.
std::vector<Tick> monthTicks(Interval range, double wanted)
{
    int months = 1;
    for (const int more : {2, 3, 6, 12, 24, 60, 120, 600, 1200})
        months = months * 30 * day < wanted ? more : months;
    std::vector<Tick> ticks;
    const auto firstYear = int(std::clamp(1999 + range.low / (365.25 * day), 1.0, 9999.0));
    for (int month = 12 * firstYear / months * months;; month += months) {
        const std::optional<double> time = calendar::fromDate(month / 12, month % 12 + 1, 1);
        if (!time || *time > range.high)
            return ticks;
        if (*time >= range.low)
            ticks.push_back({*time, qText(calendar::toIso(*time)).left(months < 12 ? 7 : 4)});
    }
}

} // namespace

std::vector<Tick> dateTicks(Interval range, double count)
{
    const double wanted = range.width() / std::max(count / 1.3, 1.5);
    if (wanted > 14 * day)
        return monthTicks(range, wanted);
    constexpr auto steps = std::to_array<double>(
        {0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1,  0.2,  0.5,   1,     2,     5,   10,      15,      30,
         60,    120,   300,   600,  900,  1800, 3600, 7200, 10800, 21600, 43200, day, 2 * day, 7 * day, 14 * day});
    const double step = *std::ranges::lower_bound(steps, wanted);
    const int decimals = std::max(0, -int(std::floor(std::log10(step) + 1e-9)));
    std::vector<Tick> ticks;
    for (auto i = std::int64_t(std::ceil(range.low / step)); double(i) * step <= range.high; ++i) {
        const double time = double(i) * step;
        const QString text = qText(calendar::toIso(time, decimals));
        ticks.push_back({time, std::fmod(time, day) == 0 ? text.left(10) : text.mid(11, step < 60 ? -1 : 5)});
    }
    return ticks;
}

} // namespace spectau::ui
