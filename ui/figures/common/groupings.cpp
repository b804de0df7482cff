#include "ui/figures/common/groupings.h"

#include "base/text.h"
#include "steps/table/name_parts.h"
#include "ui/figures/common/panels.h"

#include <cmath>

namespace spectau::ui {

std::string choiceOf(const Groups& groups)
{
    return "by " + toLower(groups.title);
}

std::string headingOf(const Groups& groups)
{
    if (!steps::isPartOfNames(groups.title) || groups.names.empty())
        return groups.title;
    return groups.names.size() <= 2 ? joined(groups.names, " / ") : groups.names.front() + " … " + groups.names.back();
}

Parameter groupControl(std::string name, std::string label, std::vector<Choice> choices,
                       const std::vector<Groups>& groupings, const std::string& start)
{
    for (const Groups& groups : groupings)
        choices.push_back({choiceOf(groups), start + headingOf(groups)});
    return {.type = Parameter::Type::OneOf,
            .name = std::move(name),
            .label = std::move(label),
            .initial = choices[0].name,
            .choices = choices};
}

const Groups* chosenGroups(const std::vector<Groups>& groupings, const std::string& choice)
{
    const auto found = std::ranges::find(groupings, choice, choiceOf);
    return found == groupings.end() ? nullptr : &*found;
}

Groups inClasses(Groups groups)
{
    const std::size_t count = groups.names.size();
    const std::size_t classes = std::min<std::size_t>(count, 5);
    std::vector<std::string> names;
    for (std::size_t c = 0; c < classes; ++c) {
        const auto textOf = [&](std::size_t group) { return readable(toNumber(groups.names[group]).value_or(0), 3); };
        names.push_back(textOf(divideUp(c * count, classes)) +
                        (count > classes ? " to " + textOf(divideUp((c + 1) * count, classes) - 1) : ""));
    }
    for (std::uint32_t& group : groups.of)
        group = group == Groups::none ? group : std::uint32_t(group * classes / count);
    groups.names = names;
    return groups;
}

QString legendHeadingOf(const Groups& groups)
{
    return headingOf(groups) == groups.title ? qText(groups.title) : QString();
}

void colourAsGroup(Series& series, const Groups& groups, std::uint32_t group)
{
    const QString name = group == Groups::none ? "(blank)" : qText(groups.names[group]);
    series.key = "group " + name;
    series.grouping = Series::Grouping::Points;
    series.heading = legendHeadingOf(groups);
    series.colour = group == Groups::none ? Series::grey : int(group);
    series.detail = [text = qText(headingOf(groups)) + ": " + name](std::size_t) { return text; };
    series.name = groups.names.size() <= mostCards ? name : QString();
    if (group != Groups::none && (group >= distinctColours || !groups.numbers.empty()))
        series.tint = groups.numbers.empty()
                          ? groupColour(group)
                          : scaleColour(ColourMap::Viridis, 0.9 * group / double(groups.names.size() - 1));
}

void colourAsClass(Series& series, std::size_t index, std::uint32_t colour)
{
    series.colour = int(index % inkColour);
    if (const QColor own = QColor::fromRgb(colour); own != Theme::light().series(series.colour))
        series.tint = own;
}

Groups clustersOf(const Result& clustering)
{
    Groups groups{"Cluster"};
    for (std::size_t c = 0; c < clustering.table("clusters").rows(); ++c)
        groups.names.push_back(partName(clustering, c, QString::number(c + 1)).toStdString());
    for (const double number : clustering.table("assignments").column("cluster"))
        groups.of.push_back(std::isnan(number) ? Groups::none : std::uint32_t(number - 1));
    return groups;
}

QRgb groupColour(std::size_t group)
{
    static const Theme theme = Theme::light();
    if (group == Groups::none)
        return 0xFFC8C8C8;
    // The golden angle keeps neighbours far apart.
    return group < distinctColours ? theme.series(int(group)).rgb()
                                   : QColor::fromHslF(float(std::fmod(0.381966 * double(group), 1.0)), 0.55F,
                                                      group % 2 == 0 ? 0.42F : 0.62F)
                                         .rgb();
}

QRgb barColour(std::size_t group)
{
    constexpr std::array<QRgb, 12> colours{0xFF117733, 0xFFCC79A7, 0xFF5D3A9B, 0xFFDDCC77, 0xFF44AA99, 0xFF882255,
                                           0xFF999933, 0xFF303030, 0xFFB8A6E0, 0xFFA6DBA0, 0xFFAA4499, 0xFFF4C2D7};
    return group < colours.size() ? colours[group] : groupColour(group);
}

} // namespace spectau::ui
