#include "data/groups.h"

#include "base/error.h"
#include "base/text.h"
#include "data/moments.h"

#include <algorithm>
#include <unordered_map>

namespace spectau {
namespace {

bool partsWords(char c)
{
    return contains(" _-./\\:", {&c, 1});
}

/// Words that never name a group. Others, such as "none" and "-", may name the controls.
bool isNoGroup(std::string_view text)
{
    return isOneOf(text, {"", "na", "nan", "n/a", "<na>"}) || (text.starts_with('#') && isMissingWord(text));
}

} // namespace

Groups Groups::from(const Annotation& annotation)
{
    Groups groups{annotation.name};
    const std::vector<std::string> texts = annotation.values.toVector();
    std::unordered_map<std::string, std::uint32_t> places;
    for (const std::string& text : texts)
        if (!isNoGroup(text) && places.emplace(text, 0).second)
            groups.names.push_back(text);
    const auto numberIn = [](const std::string& text) { return toNumber(text).value_or(missingValue); };
    const auto isNumber = [&](const std::string& text) { return std::isfinite(numberIn(text)); };
    const auto numberCount = std::size_t(std::ranges::count_if(groups.names, isNumber));
    // Among so many numbers, any word for a missing value is one.
    if (numberCount > mostNumbered &&
        numberCount + std::size_t(std::ranges::count_if(groups.names, isMissingWord)) == groups.names.size()) {
        std::erase_if(groups.names, isMissingWord);
        std::erase_if(places, [](const auto& place) { return isMissingWord(place.first); });
    }
    const bool isNumeric = numberCount == groups.names.size();
    if (isNumeric)
        std::ranges::stable_sort(groups.names, {}, numberIn);
    for (std::uint32_t g = 0; g < groups.names.size(); ++g)
        places[groups.names[g]] = g;
    for (const std::string& text : texts) {
        const auto found = places.find(text);
        groups.of.push_back(found == places.end() ? none : found->second);
        if (isNumeric && (groups.names.size() > mostNumbered || groups.names.size() == texts.size()))
            groups.numbers.push_back(numberIn(text));
    }
    return groups;
}

Groups Groups::termNamed(const std::vector<Annotation>& annotations, std::string_view text, std::string_view flag)
{
    const bool isLine = text.ends_with(":line");
    const bool isStated = isLine || text.ends_with(":blocks");
    Groups groups = from(annotationNamed(annotations, isStated ? text.substr(0, text.rfind(':')) : text, flag));
    groups.numbers.clear();
    const bool areNumbers =
        std::ranges::all_of(groups.names, [](const std::string& name) { return toNumber(name).has_value(); });
    if (isLine && !areNumbers)
        throw InputError("{} does not hold numbers, so it cannot be fitted as a line", inQuotes(groups.title));
    const bool areWhole =
        std::ranges::all_of(groups.names, [](const std::string& name) { return toInteger(name).has_value(); });
    const auto lone = std::ranges::count_if(
        groups.of, [&](std::uint32_t group) { return std::ranges::count(groups.of, group) == 1; });
    if (isStated ? isLine : areNumbers && (!areWhole || 5 * lone > std::ssize(groups.of)))
        for (const std::uint32_t group : groups.of)
            groups.numbers.push_back(group == none ? missingValue
                                                   : toNumber(groups.names[group]).value_or(missingValue));
    return groups;
}

std::optional<Message> Groups::noteOnFit(std::string_view text, const std::string& flag) const
{
    if (text.size() != title.size() || names.size() < 3 || !toNumber(names[0]))
        return std::nullopt;
    return assumed(
        Phrase::format("The numbers of {} are fitted as {}.", inQuotes(title), numbers.empty() ? "blocks" : "a line"),
        flag, Phrase::format("Else write {}:{}.", title, numbers.empty() ? "line" : "blocks"));
}

std::vector<Groups> Groups::among(const std::vector<Annotation>& annotations)
{
    std::vector<Groups> useful;
    for (const Annotation& annotation : annotations) {
        Groups groups = from(annotation);
        const std::size_t count = groups.names.size();
        const auto blanks = std::size_t(std::ranges::count(groups.of, none));
        const bool tellsApart = count > 1 || (count == 1 && blanks > 0);
        if (tellsApart &&
            (!groups.numbers.empty() || (count <= 100 && (count == 1 || count + blanks < groups.of.size()))))
            useful.push_back(std::move(groups));
    }
    std::ranges::stable_sort(useful, {}, [](const Groups& groups) {
        return std::pair(groups.names[0].size() > 30, groups.names.size() > 1 ? groups.names.size() : mostNumbered);
    });
    return useful;
}

double Groups::explainedShareOf(std::span<const double> values) const
{
    std::vector<std::size_t> items;
    std::vector<double> ys;
    std::vector<double> xs;
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (of[i] == none || !std::isfinite(values[i]))
            continue;
        items.push_back(i);
        ys.push_back(values[i]);
        xs.push_back(numbers.empty() ? 0 : numbers[i]);
    }
    const Moments x = Moments::of(xs);
    const Moments y = Moments::of(ys);
    std::vector<double> sums(names.size());
    std::vector<double> counts(names.size());
    double products = 0;
    for (std::size_t k = 0; k < items.size(); ++k) {
        sums[of[items[k]]] += ys[k] - y.mean;
        ++counts[of[items[k]]];
        products += (xs[k] - x.mean) * (ys[k] - y.mean);
    }
    double between = 0;
    for (std::size_t g = 0; g < sums.size(); ++g)
        between += counts[g] > 0 ? sums[g] * sums[g] / counts[g] : 0;
    return (numbers.empty() ? between : products * products / x.squares) / y.squares;
}

const Annotation& annotationNamed(const std::vector<Annotation>& annotations, std::string_view name,
                                  std::string_view flag)
{
    auto found = std::ranges::find(annotations, name, &Annotation::name);
    if (found == annotations.end())
        found =
            std::ranges::find(annotations, toLower(name), [](const Annotation& each) { return toLower(each.name); });
    if (found != annotations.end())
        return *found;
    std::vector<std::string> names(annotations.size());
    std::ranges::transform(annotations, names.begin(), &Annotation::name);
    throw InputError("--{} names the annotation {}, and there {}", flag, inQuotes(name),
                     names.empty() ? "are none; add a sheet of them first" : "are only " + listed(names, 20));
}

void setAnnotation(std::vector<Annotation>& annotations, Annotation annotation)
{
    const auto found = std::ranges::find(annotations, annotation.name, &Annotation::name);
    (found == annotations.end() ? annotations.emplace_back() : *found) = std::move(annotation);
}

Labels shortened(const Labels& labels)
{
    std::vector<std::string> texts = labels.toVector();
    if (texts.size() < 2)
        return labels;
    const std::string first = texts[0];
    std::size_t head = first.size();
    std::size_t tail = first.size();
    std::size_t shortest = first.size();
    for (const std::string& text : texts) {
        head = std::min(head, std::size_t(std::ranges::mismatch(first, text).in1 - first.begin()));
        tail =
            std::min(tail, std::size_t(std::mismatch(first.rbegin(), first.rend(), text.rbegin(), text.rend()).first -
                                       first.rbegin()));
        shortest = std::min(shortest, text.size());
    }
    // A point beside a digit may be a decimal point, and a first minus is a sign.
    while (head > 0 &&
           (head == 1 || !partsWords(first[head - 1]) || (first[head - 1] == '.' && isDigit(first[head - 2]))))
        --head;
    while (tail > 0 && (first[first.size() - tail] != '.' || isDigit(first[first.size() - tail + 1])))
        --tail;
    if (head + tail == 0 || head + tail >= shortest)
        return labels;
    for (std::string& text : texts)
        text = text.substr(head, text.size() - head - tail);
    return texts;
}

} // namespace spectau
