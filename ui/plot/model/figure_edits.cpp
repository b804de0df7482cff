#include "ui/plot/model/figure_edits.h"

#include "base/error.h"
#include "base/text.h"
#include "ui/plot/model/scale.h"
#include "ui/plot/model/series_index.h"

#include <QFontDatabase>

#include <algorithm>

namespace spectau::ui {
namespace {

using Style = Series::Style;

constexpr std::string_view labelsSuffix = "/labels";
constexpr double usualPoints = 9; // Text of 12 pixels.

std::string scopeOf(const Figure& figure)
{
    return (figure.key.isEmpty() ? figure.name : figure.key).toStdString();
}

std::string scopeOf(const Figure& figure, std::size_t panel)
{
    const QString& key = figure.panels[panel].key;
    return scopeOf(figure) + "/" + (key.isEmpty() ? std::to_string(panel + 1) : key.toStdString());
}

std::string scopeOf(const Figure& figure, std::size_t panel, std::size_t series)
{
    const QString& key = figure.panels[panel].series[series].key;
    return scopeOf(figure, panel) + "/" + (key.isEmpty() ? std::to_string(series + 1) : key.toStdString());
}

/// The groups of a scatter share their labels, so that those stay when the points are grouped otherwise.
std::string labelsScopeOf(const Figure& figure, std::size_t panel, std::size_t series)
{
    const bool isGroup = figure.panels[panel].series[series].grouping != Series::Grouping::None;
    return (isGroup ? scopeOf(figure, panel) + "/1" : scopeOf(figure, panel, series)) + std::string(labelsSuffix);
}

void replace(QString& text, const std::string& with)
{
    text = with.empty() ? text : qText(with);
}

Parameter& addText(Describer& describer, std::string& field, Describer::Words words, const QString& usual)
{
    return describer.add(field, std::move(words)).unset(usual.isEmpty() ? "none" : usual.toStdString());
}

Parameter& addColourMap(Describer& describer, std::optional<ColourMap>& field, const std::string& help)
{
    return describer.add(field, {"colour-map", "Colour map", help},
                         {{"viridis", "Viridis"},
                          {"cividis", "Cividis"},
                          {"magma", "Magma"},
                          {"grey", "Grey"},
                          {"blue-orange", "Blue, white, orange"}});
}

struct FigureEdits {
    const Figure& figure;
    std::string title = {};
    std::string font = {};
    double points = usualPoints;
    std::optional<ColourMap> map = {};

    void describe(Describer& describer)
    {
        addText(describer, title, {"title", "Title", "The title above the figure, in exports and reports"},
                figure.title);
        describer.add(font, {"font", "Font", "The font of all text in the figure"}).unset("Liberation Sans");
        describer.add(points, {"text-size", "Text size (pt)", "Lines and markers grow with it"}).range(5, 24);
        if (std::ranges::any_of(figure.panels, [](const Panel& panel) {
                return panel.hasColourBar() || (panel.network && panel.network->colourKey);
            }))
            addColourMap(describer, map, "For every image of the figure").unset("automatic");
    }

    void apply(Figure& target) const
    {
        replace(target.title, title);
        target.font = qText(font);
        target.textScale = points / usualPoints;
        for (Panel& panel : target.panels) {
            if (panel.image && map)
                panel.image->map = map;
            if (panel.network && map)
                panel.network->map = *map;
        }
    }
};

struct AxisEdits {
    const Axis& axis;
    std::string letter;
    bool isNumeric;
    std::string title = {};
    std::optional<double> least = {};
    std::optional<double> most = {};
    bool isLog = axis.isLog;

    void describe(Describer& describer)
    {
        const std::string name = toUpper(letter);
        const std::string unit = axis.unit.isEmpty() ? "" : ", in " + axis.unit.toStdString();
        addText(describer, title, {letter + "-title", name + " title", "The unit is added to it"}, axis.title);
        for (const bool isLow : {true, false}) {
            Parameter& limit = describer.add(isLow ? least : most,
                                             {letter + (isLow ? "-from" : "-to"), name + (isLow ? " from" : " to"),
                                              "Where the axis " + std::string(isLow ? "starts" : "ends") + unit});
            limit.unset("automatic").in(axis.unit == "s" ? "s" : "");
        }
        if (isNumeric)
            describer.add(isLog, {letter + "-log", "Logarithmic " + letter, "Values at or below zero are left out"});
    }

    /// Returns how many points a logarithm that the user asked for leaves out.
    std::size_t apply(Axis& target, const std::vector<Series>& all) const
    {
        std::size_t lost = 0;
        for (const Series& series : all)
            if (isLog && !target.isLog && series.index && series.style != Style::Band)
                lost += (letter == "x" ? series.index->x : series.index->y).notPositive;
        replace(target.title, title);
        if (std::exchange(target.isLog, isLog) != isLog)
            target.range.reset();
        target.least = least;
        target.most = most;
        return lost;
    }
};

struct PanelEdits {
    const Panel& panel;
    std::string title = {};
    bool showsTitle = true;
    Legend legend = panel.legend;
    bool namesPoints = true;
    bool showsGuides = true;
    AxisEdits x{panel.x, "x", !panel.image && !panel.x.category && !panel.x.reading};
    AxisEdits y{panel.y, "y", !panel.image && !panel.y.category};
    std::optional<ColourMap> map = {};
    std::string quantity = {};
    std::optional<double> least = {};
    std::optional<double> most = {};

    void describe(Describer& describer)
    {
        addText(describer, title, {"title", "Title", "The title above the panel"}, panel.title);
        describer.add(showsTitle, {"show-title", "Show the title", "Without it the plot has more room"});
        if (!panel.image || panel.image->colours == Image::Colours::Categories || panel.image->margins)
            describer.add(legend, {"legend", "Legend", "It lists the series that have names"},
                          {{"above", "Above the plot"},
                           {"top-left", "Top left"},
                           {"top-right", "Top right"},
                           {"bottom-left", "Bottom left"},
                           {"bottom-right", "Bottom right"},
                           {"none", "None"}});
        if (panel.network)
            return;
        if (std::ranges::any_of(panel.series, [](const Series& s) { return s.label && s.style == Style::Points; }))
            describer.add(namesPoints,
                          {"name-points", "Name points when few", "Up to 40, unless you have labelled some"});
        if (!panel.guides.empty())
            describer.add(showsGuides, {"guides", "Slope guides", "The slope of each noise type, where there is room"});
        if (panel.image && panel.hasColourBar()) {
            const Interval range = panel.image->range;
            addColourMap(describer, map, "For this panel").unset("as the figure");
            describer.add(least, {"colour-from", "Colours from", "Lower values take the first colour"})
                .unset(readable(range.low, 4));
            describer.add(most, {"colour-to", "Colours to", "Higher values take the last colour"})
                .unset(readable(range.high, 4));
            addText(describer, quantity, {"colour-title", "Colour bar title", "What the colours stand for"},
                    panel.image->quantity);
        }
        x.describe(describer);
        y.describe(describer);
    }

    void apply(Panel& target) const
    {
        replace(target.title, title);
        target.legend = legend;
        target.namesPoints = namesPoints;
        if (!showsGuides)
            target.guides.clear();
        if (const std::size_t lost = std::max(x.apply(target.x, target.series), y.apply(target.y, target.series)))
            target.note = qText(pluralise(lost, "point") + " at or below zero not shown");
        if (!showsTitle)
            target.title = target.note = {};
        if (!target.image)
            return;
        Image& image = *target.image;
        replace(image.quantity, quantity);
        image.map = map ? map : image.map;
        // One limit beyond the other's default takes that with it.
        Interval range{least.value_or(image.range.low), most.value_or(image.range.high)};
        if (range.width() <= 0)
            range = least ? Interval{range.low, range.low + image.range.width()}
                          : Interval{range.high - image.range.width(), range.high};
        image.range = range;
    }
};

struct SeriesEdits {
    const Series& series;
    std::string name = {};
    std::string colour = {};
    Series::Look look = {};
    std::optional<double> points = {};

    void describe(Describer& describer)
    {
        addText(describer, name, {"name", "Name", "What the legend calls it"}, series.name);
        describer.add(colour, {"colour", "Colour", "One of these, or any as #RRGGBB"})
            .proposing({{"#0072B2", "Blue"},
                        {"#D55E00", "Vermilion"},
                        {"#009E73", "Green"},
                        {"#CC79A7", "Pink"},
                        {"#E69F00", "Orange"},
                        {"#56B4E9", "Sky blue"},
                        {"#808080", "Grey"},
                        {"#000000", "Black"}})
            .unset("automatic");
        const bool hasLine = series.style == Style::Line || series.style == Style::LineAndPoints;
        if (hasLine) {
            describer
                .add(look.dashes, {"line", "Line", "The pattern of the line"},
                     {{"solid", "Solid"},
                      {"dashed", "Dashed"},
                      {"dotted", "Dotted"},
                      {"dash-dot", "Dash and dot"},
                      {"long", "Long dashes"},
                      {"none", "None"}})
                .unset("automatic");
            describer.add(points, {"width", "Line width (pt)", "At a text size of 9 pt"}).range(0.1, 8).unset("1.2");
        }
        if ((!hasLine && series.style != Style::Points) || series.grouping == Series::Grouping::Vertices)
            return;
        describer
            .add(look.marker, {"marker", "Marker", "A line shows markers while at most 150 points are in view"},
                 {{"circle", "Circle"},
                  {"square", "Square"},
                  {"triangle", "Triangle"},
                  {"diamond", "Diamond"},
                  {"triangle-down", "Triangle, down"},
                  {"pentagon", "Pentagon"},
                  {"triangle-right", "Triangle, right"},
                  {"none", "None"}})
            .unset("automatic");
        describer.add(look.markerScale, {"marker-size", "Marker size", "As a multiple of the usual size"})
            .range(0.2, 4);
    }

    void apply(Series& target) const
    {
        replace(target.name, name);
        target.look = look;
        target.look.colour = QColor(qText(colour));
        if (points)
            target.look.width = *points / 0.75;
        if (look.marker && target.style == Style::Line)
            target.style = Style::LineAndPoints;
    }
};

template <typename Edits>
std::vector<Parameter> parametersIn(Edits edits)
{
    Describer describer;
    edits.describe(describer);
    return describer.parameters();
}

template <typename Edits, typename Target>
void applyTo(Target& target, const FigureOverrides& overrides, const std::string& scope)
{
    const auto found = overrides.find(scope);
    if (found == overrides.end())
        return;
    Edits edits{target};
    Describer describer;
    edits.describe(describer);
    try {
        describer.apply(found->second);
    } catch (const UsageError&) {
        return; // From a later version, which has more to choose from.
    }
    edits.apply(target);
}

std::string idOf(const Series& series, std::size_t point)
{
    return series.label ? series.label(point).toStdString() : fmt::format("{}", series.x[point]);
}

/// A label holds the position that its point had. That is tried first, since a search reads every name.
void findLabels(Panel& panel, Series& series, const Settings& labels)
{
    std::map<std::string, std::size_t> points;
    std::size_t lost = 0;
    for (const auto& [id, position] : labels) {
        const auto point = std::size_t(toInteger(position).value_or(0) - 1);
        const bool isThere = point < series.x.size() && idOf(series, point) == id;
        points[id] = isThere ? point : SIZE_MAX;
        lost += isThere ? 0 : 1;
    }
    for (std::size_t i = 0; i < series.x.size() && lost > 0 && series.x.size() <= 2'000'000; ++i) {
        if (const auto found = points.find(idOf(series, i)); found != points.end() && found->second == SIZE_MAX) {
            found->second = i;
            --lost;
        }
    }
    for (const auto& [id, point] : points) {
        if (point == SIZE_MAX)
            continue;
        const QString values = textOf(panel.x, series.x[point], 4) + ", " + textOf(panel.y, series.y[point], 3);
        series.chosenLabels.emplace_back(point, series.label ? qText(id) : values);
    }
}

} // namespace

Editable editableOf(const Figure& figure)
{
    Editable part{scopeOf(figure), parametersIn(FigureEdits{figure})};
    for (const QString& family : QFontDatabase::families(QFontDatabase::Latin))
        std::ranges::find(part.parameters, "font", &Parameter::name)
            ->choices.push_back({family.toStdString(), family.toStdString()});
    return part;
}

Editable editableOf(const Figure& figure, std::size_t panel)
{
    return {scopeOf(figure, panel), parametersIn(PanelEdits{figure.panels[panel]})};
}

Editable editableOf(const Figure& figure, std::size_t panel, std::size_t series)
{
    return {scopeOf(figure, panel, series), parametersIn(SeriesEdits{figure.panels[panel].series[series]})};
}

Settings checkedEdits(const Editable& part, const Settings& settings)
{
    Settings all = completed(part.parameters, settings);
    for (const std::string name : {"x", "y", "colour"}) {
        const std::optional<double> least = toNumber(all[name + "-from"]);
        const std::optional<double> most = toNumber(all[name + "-to"]);
        if (least && most && *least >= *most)
            throw UsageError("--{0}-from must be less than --{0}-to", name);
        if (all[name + "-log"] == "true" && std::min(least.value_or(1), most.value_or(1)) <= 0)
            throw UsageError("--{}-{} must be above zero on a logarithmic axis", name,
                             least <= 0.0 && least ? "from" : "to");
    }
    if (!all["colour"].empty() && !QColor(qText(all["colour"])).isValid())
        throw UsageError("--colour must be a name or #RRGGBB, not {}", inQuotes(all["colour"]));
    return withoutDefaults(part.parameters, settings);
}

Figure edited(Figure figure, const FigureOverrides& overrides)
{
    if (overrides.empty())
        return figure;
    applyTo<FigureEdits>(figure, overrides, scopeOf(figure));
    for (std::size_t p = 0; p < figure.panels.size(); ++p) {
        Panel& panel = figure.panels[p];
        applyTo<PanelEdits>(panel, overrides, scopeOf(figure, p));
        for (std::size_t s = 0; s < panel.series.size(); ++s) {
            const std::string scope = scopeOf(figure, p, s);
            applyTo<SeriesEdits>(panel.series[s], overrides, scope);
            if (const auto labels = overrides.find(labelsScopeOf(figure, p, s)); labels != overrides.end())
                findLabels(panel, panel.series[s], labels->second);
        }
    }
    return figure;
}

void setLabelled(FigureOverrides& overrides, const Figure& figure, std::size_t panel, std::size_t series,
                 std::size_t point, bool isLabelled)
{
    const std::string scope = labelsScopeOf(figure, panel, series);
    const std::string id = idOf(figure.panels[panel].series[series], point);
    if (isLabelled)
        overrides[scope][id] = std::to_string(point + 1);
    else if (overrides[scope].erase(id), overrides[scope].empty())
        overrides.erase(scope);
}

void removeEdits(FigureOverrides& overrides, const Figure& figure, bool all)
{
    const std::string scope = scopeOf(figure);
    std::erase_if(overrides, [&](const auto& part) {
        return (part.first == scope || part.first.starts_with(scope + "/")) &&
               (all || part.first.ends_with(labelsSuffix));
    });
}

} // namespace spectau::ui
