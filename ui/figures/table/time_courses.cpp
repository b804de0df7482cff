#include "ui/figures/table/time_courses.h"

#include "base/text.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace spectau::ui {
namespace {

struct Unit {
    std::string_view symbol;
    std::string_view otherNames;
    double seconds;
};

constexpr auto units = std::to_array<Unit>({{"s", "sec", 1},
                                            {"min", "m mins minutes", 60},
                                            {"h", "hr hrs hour hours hpi hpf", 3600},
                                            {"d", "day days dpi dpf", 86400},
                                            {"weeks", "w wk week", 604800}});

const Unit* unitCalled(std::string_view word)
{
    const std::string name = toLower(word);
    for (const Unit& unit : units)
        if (name == unit.symbol || std::ranges::count(split(unit.otherNames, " "), name) > 0)
            return &unit;
    return nullptr;
}

/// A name that ends in a number, and perhaps a unit of time.
struct Stamp {
    std::string stem;
    double number;
    const Unit* unit;

    [[nodiscard]] double timeIn(const Unit* wanted) const
    {
        return unit ? number * unit->seconds / wanted->seconds : number;
    }
};

std::optional<Stamp> stampIn(std::string_view name)
{
    const std::size_t end = name.find_last_of("0123456789") + 1;
    if (end == 0)
        return std::nullopt;
    std::size_t begin = name.find_last_not_of("0123456789.", end - 1) + 1;
    begin = name.find_first_not_of('.', begin);
    const std::optional<double> number = toNumber(name.substr(begin, end - begin));
    const std::string_view tail = name.substr(std::min(name.find_first_not_of(" _.", end), name.size()));
    const Unit* unit = unitCalled(tail);
    if (!number || (!unit && !tail.empty()))
        return std::nullopt;
    const std::string_view stem = name.substr(0, begin);
    return Stamp{std::string(stem.substr(0, stem.find_last_not_of(" _-.") + 1)), *number, unit};
}

bool follows(const std::optional<Stamp>& next, const Stamp& last)
{
    return next && next->stem == last.stem && (next->unit == nullptr) == (last.unit == nullptr) &&
           next->timeIn(last.unit) > last.number;
}

/// Replicates and samples count from 1 in steps of 1, with perhaps some left out, and accession numbers are large.
bool areTimes(const TimeCourse& course)
{
    if (!course.unit.empty() || isOneOf(course.name, {"t", "time", "day", "week", "hour", "zt", "ct"}))
        return true;
    std::int64_t step = 0;
    for (const double time : course.times)
        step = time < 1e9 && time == std::floor(time) ? std::gcd(step, std::int64_t(time)) : step;
    const bool hasFractions = std::ranges::any_of(course.times, [](double time) { return time != std::floor(time); });
    return 2 * course.times.front() <= course.times.back() && (course.times.front() == 0 || step > 2 || hasFractions);
}

} // namespace

std::vector<TimeCourse> timeCoursesIn(const Labels& names)
{
    std::vector<TimeCourse> courses;
    for (std::size_t begin = 0; begin < names.size();) {
        std::vector<Stamp> stamps;
        for (std::size_t j = begin; j < names.size(); ++j) {
            const std::optional<Stamp> stamp = stampIn(names[j]);
            if (!stamp || (!stamps.empty() && !follows(stamp, stamps.back())))
                break;
            stamps.push_back(*stamp);
        }
        if (stamps.size() >= 3) {
            const Unit* unit = stamps.back().unit;
            TimeCourse course{
                {begin, begin + stamps.size()}, stamps[0].stem, {}, unit ? std::string(unit->symbol) : ""};
            for (const Stamp& stamp : stamps)
                course.times.push_back(stamp.timeIn(unit));
            if (areTimes(course))
                courses.push_back(std::move(course));
        }
        begin += std::max<std::size_t>(stamps.size(), 1);
    }
    return courses;
}

} // namespace spectau::ui
