#include "ui/plot/model/figure_edits.h"

#include "base/error.h"
#include "base/text.h"
#include "ui/plot/model/edit_fields.h"
#include "ui/plot/model/scale.h"
#include "ui/plot/model/series_index.h"
#include "ui/plot/model/typeset.h"

#include <QFontDatabase>

#include <algorithm>

namespace spectau::ui {
namespace {

using Style = Series::Style;

constexpr std::string_view labelsSuffix = "/labels";
constexpr std::string_view annotationsSuffix = "/annotations";
constexpr double usualPoints = 9; // Text of 12 pixels.

std::string scopeOf(const Figure& figure)
{
    return keyOf(figure).toStdString();
}

std::string scopeOf(const Figure& figure, std::size_t panel)
{
    const QString& key = figure.panels[panel].key;
    return scopeOf(figure) + "/" + (key.isEmpty() ? std::to_string(panel + 1) : key.toStdString());
}

std::string scopeOf(const Figure& figure, std::size_t panel, std::size_t series)
{
    const QString& key = figure.panels[panel].series[series].key;
    if (key.startsWith('/'))
        return scopeOf(figure) + key.toStdString();
    return scopeOf(figure, panel) + "/" + (key.isEmpty() ? std::to_string(series + 1) : key.toStdString());
}

/// The groups of a scatter share their labels, so that those stay when the points are grouped otherwise.
std::string labelsScopeOf(const Figure& figure, std::size_t panel, std::size_t series)
{
    const bool isGroup = figure.panels[panel].series[series].grouping != Series::Grouping::None;
    return (isGroup ? scopeOf(figure, panel) + "/1" : scopeOf(figure, panel, series)) + std::string(labelsSuffix);
}

struct FigureEdits {
    const Figure& figure;
    std::string title = {};
    std::string font = {};
    double points = usualPoints;
    ColourEdits colours = {};

    void describe(Describer& describer)
    {
        addLabel(describer, title, {"title", "Title", "The title above the figure, in exports and reports"},
                 figure.title);
        describer.add(font, {"font", "Font", "The font of all text in the figure"}).unset("Liberation Sans");
        describer.add(points, {"text-size", "Text size (pt)", "Lines and markers grow with it"}).range(5, 24);
        if (std::ranges::any_of(figure.panels, [](const Panel& panel) { return colourScaleOf(panel).has_value(); }))
            colours.describe(describer, std::nullopt);
    }

    void apply(Figure& target) const
    {
        replaceLabel(target.title, title);
        target.font = qText(font);
        target.textScale = points / usualPoints;
        for (Panel& panel : target.panels)
            colours.applyTo(panel);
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
        addLabel(describer, title, {letter + "-title", name + " title", "The unit is added to it"}, axis.title);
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
        replaceLabel(target.title, title);
        if (!title.empty()) {
            target.symbol.clear();
            target.showsTitle = true;
        }
        if (std::exchange(target.isLog, isLog) != isLog)
            target.range.reset();
        target.least = least;
        target.most = most;
        return lost;
    }
};

/// Upper limits, which have no marker, are no error bars.
bool hasErrorBars(const Series& series)
{
    return !series.lower.empty() && series.marker() != Marker::None &&
           (series.style == Style::Points || series.style == Style::LineAndPoints);
}

void removeErrorBars(Series& series)
{
    series.lower = series.upper = {};
    series.index.reset();
    addIndex(series);
}

void hide(Series& series)
{
    series.isHidden = true;
    series.look.marker = series.marker();
    series.x = series.y = {};
    series.outline.clear();
    series.chosenLabels.clear();
    removeErrorBars(series);
}

struct PanelEdits {
    const Panel& panel;
    std::string title = {};
    bool showsTitle = true;
    Legend legend = panel.legend;
    bool namesPoints = true;
    bool showsGuides = true;
    AxisEdits x{panel.x, "x", !panel.image && !panel.x.category && !panel.x.reading};
    AxisEdits y{panel.y, "y", !panel.image && !panel.y.category};
    ColourEdits colours = {};
    std::string quantity = {};
    enum class Grid : std::uint8_t { Shown, Hidden };
    std::optional<Grid> grid = {};
    bool showsErrorBars = true;
    bool listsValues = panel.listsValues;

    void describe(Describer& describer)
    {
        addLabel(describer, title, {"title", "Title", "The title above the panel"}, panel.title);
        describer.add(showsTitle, {"show-title", "Show the title", "Without it the plot has more room"});
        if (!panel.image || panel.image->colours == Image::Colours::Categories || panel.image->margins)
            describer.add(legend, {"legend", "Legend", "It lists the series that have names"},
                          {{"automatic", "Where there is room"},
                           {"above", "Above the plot"},
                           {"right", "Right of the plot"},
                           {"top-left", "Top left"},
                           {"top-right", "Top right"},
                           {"bottom-left", "Bottom left"},
                           {"bottom-right", "Bottom right"},
                           {"none", "None"}});
        if (const std::optional<ColourScale> scale = colourScaleOf(panel)) {
            colours.describe(describer, scale->range);
            addLabel(describer, quantity, {"colour-title", "Colour bar title", "What the colours stand for"},
                     panel.image ? panel.image->quantity : panel.network.value_or(Network()).quantity);
        }
        if (panel.network)
            return;
        if (!panel.image)
            describer
                .add(grid, {"grid", "Grid", "By itself it is on the screen, and in exports of two logarithmic axes"},
                     {{"on", "On"}, {"off", "Off"}})
                .unset("automatic");
        if (std::ranges::any_of(panel.series, hasErrorBars))
            describer.add(showsErrorBars, {"error-bars", "Error bars", "The interval of each point"});
        if (std::ranges::any_of(panel.series, canListValues))
            describer.add(listsValues, {"values", "Table of values", "The curves' numbers, on the plot or beside it"});
        if (std::ranges::any_of(panel.series, [](const Series& s) { return s.label && s.style == Style::Points; }))
            describer.add(namesPoints,
                          {"name-points", "Name points when few", "Up to 40, unless you have labelled some"});
        if (!panel.guides.empty())
            describer.add(showsGuides, {"guides", "Slope guides", "The slope of each noise type, where there is room"});
        x.describe(describer);
        y.describe(describer);
    }

    void apply(Panel& target) const
    {
        replaceLabel(target.title, title);
        target.isTitleObvious &= title.empty();
        target.legend = legend;
        target.listsValues = listsValues;
        if (grid)
            target.hasGrid = *grid == Grid::Shown;
        for (Series& series : target.series)
            if (!showsErrorBars && hasErrorBars(series))
                removeErrorBars(series);
        target.namesPoints = namesPoints;
        if (!showsGuides)
            target.guides.clear();
        if (!showsErrorBars)
            target.note.clear(); // It tells of them.
        if (const std::size_t lost = std::max(x.apply(target.x, target.series), y.apply(target.y, target.series))) {
            target.note = qText(pluralise(lost, "point") + " at or below zero not shown");
            target.isTitleObvious = false;
        }
        if (!showsTitle)
            target.title = target.note = {};
        colours.applyTo(target);
        if (target.image)
            replaceLabel(target.image->quantity, quantity);
        if (target.network)
            replaceLabel(target.network->quantity, quantity);
    }
};

struct SeriesEdits {
    const Series& series;
    std::string name = {};
    std::string colour = {};
    Series::Look look = {};
    std::optional<double> points = {};
    bool isShown = true;

    void describe(Describer& describer)
    {
        if (canHide(series))
            describer.add(isShown, {"show", "Show it", "A click on its name in the legend hides it too"});
        addLabel(describer, name, {"name", "Name", "What the legend calls it"}, series.name);
        addColour(describer, colour);
        const bool hasLine = series.style == Style::Line || series.style == Style::LineAndPoints;
        if (hasLine) {
            addDashes(describer, look.dashes);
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
        replaceLabel(target.name, name);
        target.look.colour = QColor(qText(colour));
        target.look.dashes = look.dashes ? look.dashes : target.look.dashes;
        target.look.marker = look.marker ? look.marker : target.look.marker;
        target.look.markerScale *= look.markerScale;
        if (points)
            target.look.width = *points / 0.75;
        if (look.marker && target.style == Style::Line)
            target.style = Style::LineAndPoints;
        if (!isShown)
            hide(target);
    }
};

/// A colour for each class of each annotation.
struct AnnotationEdits {
    const Panel& panel;
    std::map<std::string, std::string> colours = {};

    static std::string nameOf(const Margin::Strip& strip, const QString& group)
    {
        return (strip.key + "=" + group).toStdString();
    }

    void describe(Describer& describer)
    {
        if (!panel.image || !panel.image->margins)
            return;
        for (const Margin& margin : *panel.image->margins)
            for (const Margin::Strip& strip : margin.strips)
                for (const auto& [group, colour] : strip.legend)
                    if (const std::string name = nameOf(strip, group); !strip.key.isEmpty() && !colours.contains(name))
                        addColour(describer, colours[name], name, plainText(group).toStdString());
    }

    void apply(Panel& target)
    {
        if (!target.image || !target.image->margins)
            return;
        Margins margins = *target.image->margins;
        for (Margin& margin : margins) {
            for (Margin::Strip& strip : margin.strips) {
                std::map<QRgb, QRgb> changes;
                for (auto& [group, colour] : strip.legend)
                    if (const QColor chosen(qText(colours[nameOf(strip, group)])); chosen.isValid())
                        colour = changes[colour] = chosen.rgb();
                std::vector<QRgb> changed(strip.colours.begin(), strip.colours.end());
                for (QRgb& colour : changed)
                    colour = changes.contains(colour) ? changes[colour] : colour;
                strip.colours = SharedSpan<const QRgb>(std::move(changed));
            }
        }
        target.image->margins = std::make_shared<const Margins>(std::move(margins));
    }
};

/// A note's scope is its panel's, one of these, and a number. They are in the order of PlotNote::Form.
constexpr std::array<std::string_view, 3> noteInfixes{"/text ", "/horizontal ", "/vertical "};

struct NoteEdits {
    const Panel& panel;
    PlotNote note;
    std::string text = {};
    std::string colour = {};
    std::optional<Dashes> dashes = {};
    std::optional<double> across = {}, up = {}, value = {};

    [[nodiscard]] const Axis& axis() const { return note.form == PlotNote::Form::Vertical ? panel.x : panel.y; }

    void describe(Describer& describer)
    {
        const bool isText = note.form == PlotNote::Form::Text;
        addLabel(describer, text, {"text", isText ? "Text" : "Label", "What is written on the plot"}, {});
        if (isText) {
            describer.add(across, {"across", "Across (%)", "From the plot's left edge. Or drag the text"})
                .range(0, 100)
                .required("50");
            describer.add(up, {"up", "Up (%)", "From the plot's bottom edge"}).range(0, 100).required("50");
        } else {
            const std::string unit = axis().unit.toStdString();
            describer.add(value, {"at", "At", "Its value on the axis" + (unit.empty() ? "" : ", in " + unit)})
                .in(unit == "s" ? "s" : "")
                .required("0");
            addDashes(describer, dashes);
        }
        addColour(describer, colour);
    }

    void apply(Panel& target)
    {
        replaceLabel(note.text, text);
        note.shares = QPointF(across.value_or(50), up.value_or(50)) / 100;
        note.position = axis().positionOf(value.value_or(0));
        note.colour = QColor(qText(colour));
        note.dashes = dashes.value_or(note.dashes);
        target.notes.push_back(note);
    }
};

template <typename Edits>
std::vector<Parameter> parametersIn(Edits edits)
{
    Describer describer;
    edits.describe(describer);
    return describer.parameters();
}

template <typename Edits, typename Target, typename... More>
void applyTo(Target& target, const FigureOverrides& overrides, const std::string& scope, const More&... more)
{
    const auto found = overrides.find(scope);
    if (found == overrides.end())
        return;
    Edits edits{target, more...};
    Describer describer;
    edits.describe(describer);
    try {
        describer.apply(found->second);
    } catch (const UsageError&) {
        return; // From a later version, which has more to choose from.
    }
    edits.apply(target);
}

void addNotes(Panel& panel, const FigureOverrides& overrides, const std::string& scope)
{
    for (std::size_t form = 0; form < noteInfixes.size(); ++form) {
        const std::string start = scope + std::string(noteInfixes[form]);
        for (auto part = overrides.lower_bound(start); part != overrides.end() && part->first.starts_with(start);
             ++part)
            applyTo<NoteEdits>(panel, overrides, part->first, PlotNote{PlotNote::Form(form), part->first});
    }
}

/// A series with no name belongs to the named one of its colour, as a band of spread or a row of upper limits does.
void hideCompanions(std::vector<Series>& all)
{
    for (Series& series : all)
        if (series.name.isEmpty() && series.colour != Series::grey &&
            std::ranges::any_of(all,
                                [&](const Series& other) { return other.isHidden && other.colour == series.colour; }))
            hide(series);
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

Editable annotationsOf(const Figure& figure, std::size_t panel)
{
    return {scopeOf(figure, panel) + std::string(annotationsSuffix),
            parametersIn(AnnotationEdits{figure.panels[panel]})};
}

Editable editableOf(const Panel& panel, const PlotNote& note)
{
    return {note.scope, parametersIn(NoteEdits{panel, note})};
}

Settings checkedEdits(const Editable& part, const Settings& settings)
{
    Settings all = completed(part.parameters, settings);
    for (const std::string name : {"x", "y", "colour"}) {
        const std::optional<double> least = toNumber(all[name + "-from"]);
        const std::optional<double> most = toNumber(all[name + "-to"]);
        if (least && most && *least >= *most)
            throw UsageError("--{0}-from must be less than --{0}-to", name);
        if (const std::optional<double> centre = toNumber(all[name + "-centre"]);
            centre && (least >= centre || (most && *most <= *centre)))
            throw UsageError("--{0}-centre must lie between --{0}-from and --{0}-to", name);
        if (all[name + "-log"] == "true" && std::min(least.value_or(1), most.value_or(1)) <= 0)
            throw UsageError("--{}-{} must be above zero on a logarithmic axis", name,
                             least <= 0.0 && least ? "from" : "to");
    }
    for (const Parameter& parameter : part.parameters)
        if (const std::string& value = all[parameter.name];
            parameter.naming == Parameter::Naming::Colour && !value.empty() && !QColor(qText(value)).isValid())
            throw UsageError("a colour must be a name or #RRGGBB, not {}", inQuotes(value));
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
        applyTo<AnnotationEdits>(panel, overrides, scopeOf(figure, p) + std::string(annotationsSuffix));
        addNotes(panel, overrides, scopeOf(figure, p));
        for (std::size_t s = 0; s < panel.series.size(); ++s) {
            const std::string scope = scopeOf(figure, p, s);
            applyTo<SeriesEdits>(panel.series[s], overrides, scope);
            if (const auto labels = overrides.find(labelsScopeOf(figure, p, s)); labels != overrides.end())
                findLabels(panel, panel.series[s], labels->second);
        }
        hideCompanions(panel.series);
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

bool canHide(const Series& series)
{
    return series.grouping != Series::Grouping::Vertices && (series.isHidden || !series.x.empty());
}

void setHidden(FigureOverrides& overrides, const Figure& figure, std::size_t panel, std::size_t series, bool isHidden)
{
    Settings& settings = overrides[scopeOf(figure, panel, series)];
    if (isHidden)
        settings["show"] = "false";
    else
        settings.erase("show");
}

std::string addNote(FigureOverrides& overrides, const Figure& figure, std::size_t panel, const PlotNote& note)
{
    PlotNote added = note;
    for (int number = 1; added.scope.empty() || overrides.contains(added.scope); ++number)
        added.scope = fmt::format("{}{}{}", scopeOf(figure, panel), noteInfixes[std::size_t(note.form)], number);
    if (note.form == PlotNote::Form::Text) {
        overrides[added.scope]["text"] = "Text";
        moveNote(overrides, added, note.shares);
    } else {
        const Axis& axis = note.form == PlotNote::Form::Vertical ? figure.panels[panel].x : figure.panels[panel].y;
        overrides[added.scope]["at"] = fmt::format("{:.{}g}", axis.valueAt(note.position), axis.reading ? 10 : 3);
    }
    return added.scope;
}

void moveNote(FigureOverrides& overrides, const PlotNote& note, QPointF shares)
{
    overrides[note.scope]["across"] = fmt::format("{:.1f}", 100 * std::clamp(shares.x(), 0.0, 1.0));
    overrides[note.scope]["up"] = fmt::format("{:.1f}", 100 * std::clamp(shares.y(), 0.0, 1.0));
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
