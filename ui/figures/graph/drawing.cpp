#include "ui/figures/graph/drawing.h"

#include "base/text.h"
#include "data/moments.h"
#include "ui/figures/common/groupings.h"
#include "ui/figures/common/panels.h"
#include "ui/figures/graph/placement.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace spectau::ui {
namespace {

using Subject = std::shared_ptr<const Vertices>;
using Indices = std::vector<std::uint32_t>;

constexpr std::size_t mostColours = 60;
constexpr std::size_t mostInLegend = 10;
constexpr double usualHeight = 500; ///< Of the plot, in pixels, for which sizes are chosen.

/// What the controls have chosen.
struct Look {
    const VertexValues* colour = nullptr;
    const VertexValues* size = nullptr;
    std::string label = "name";
    std::size_t labels = 0;
    std::string layout = {};
    bool separates = false;
};

Interval rangeOf(std::span<const double> values)
{
    Interval range{HUGE_VAL, -HUGE_VAL};
    for (const double value : values)
        if (std::isfinite(value))
            range = {std::min(range.low, value), std::max(range.high, value)};
    return range.low <= range.high ? range : Interval{0, 0};
}

double shareOf(double value, Interval range)
{
    return !std::isfinite(value) ? missingValue : range.width() > 0 ? (value - range.low) / range.width() : 0.5;
}

/// The columns PREFIXx and PREFIXy, if they place every vertex and not all in one spot.
std::optional<graph::Positions> placesIn(const Vertices& vertices, const std::string& prefix)
{
    const VertexValues* x = vertices.column(prefix + "x");
    const VertexValues* y = vertices.column(prefix + "y");
    const auto isWhole = [](const VertexValues* each) {
        return each && !each->numbers.empty() &&
               std::ranges::all_of(each->numbers, [](double v) { return std::isfinite(v); });
    };
    if (!isWhole(x) || !isWhole(y) || rangeOf(x->numbers).width() + rangeOf(y->numbers).width() == 0)
        return std::nullopt;
    return graph::Positions{{x->numbers.begin(), x->numbers.end()}, {y->numbers.begin(), y->numbers.end()}};
}

std::vector<Choice> layoutsFor(const Vertices& vertices)
{
    std::vector<Choice> choices;
    if (placesIn(vertices, "layout_"))
        choices.push_back({"result", "Layout: the result"});
    if (placesIn(vertices, ""))
        choices.push_back({"file", "File's layout"});
    if (const Graph& whole = vertices.placements->whole();
        choices.empty() && (whole.vertexCount() > 200'000 || whole.edgeCount() > 2'000'000))
        choices.push_back({"none", "No layout yet"});
    choices.insert(choices.end(), {{"forces", "ForceAtlas2"}, {"linlog", "LinLog"}});
    if (vertices.graph.isWeighted())
        choices.push_back({"unweighted", "Without weights"});
    return choices;
}

Placements::State placesFor(const Vertices& vertices, const std::string& layout)
{
    using Style = Placements::Style;
    if (std::optional<graph::Positions> given = layout == "result" ? placesIn(vertices, "layout_")
                                                : layout == "file" ? placesIn(vertices, "")
                                                                   : std::nullopt)
        return {std::move(*given), 1};
    return vertices.placements->advance(layout == "linlog"       ? Style::LinLog
                                        : layout == "unweighted" ? Style::Unweighted
                                                                 : Style::Usual,
                                        vertices.graph);
}

/// The value grows with a disc's area. `side` is the length that fills the plot's height.
void setSizes(Network& network, const Vertices& vertices, const VertexValues* column, double side)
{
    const std::size_t count = vertices.graph.vertexCount();
    const double least = std::min(15 * std::pow(count, -0.28), 6.0) * side / usualHeight;
    std::vector<float> radii(count, float(1.35 * least));
    if (const Interval range = column ? rangeOf(column->numbers) : Interval{0, 0}; range.width() > 0) {
        // Where most values are high, the discs shrink until they cover a tenth of the drawing.
        double shares = 0;
        for (const double value : column->numbers)
            shares += std::fmax(shareOf(value, range), 0);
        const double most = std::max(
            1.6 * least,
            std::min({25 * std::pow(count, -0.14), 16.0, 0.18 * usualHeight / std::sqrt(shares)}) * side / usualHeight);
        for (std::size_t v = 0; v < count; ++v)
            radii[v] = float(
                std::sqrt(std::lerp(least * least, most * most, std::fmax(shareOf(column->numbers[v], range), 0))));
        network.sizeKey = {qText(column->heading), range, {least, most}};
    }
    Indices order = evenlySpaced(count);
    const Numbers& degrees = vertices.column("degree")->numbers;
    std::ranges::stable_sort(order, std::greater(), [&](std::uint32_t v) { return std::pair(radii[v], degrees[v]); });
    network.radii = SharedSpan<const float>(std::move(radii));
    network.order = SharedSpan<const std::uint32_t>(std::move(order));
}

void setWidths(Network& network, const std::vector<double>& weights)
{
    std::vector<double> sizes(weights.size());
    std::ranges::transform(weights, sizes.begin(), [](double weight) { return std::abs(weight); });
    const Interval range = rangeOf(sizes);
    if (range.width() == 0)
        return;
    const Interval drawn{0.7, weights.size() > 3000 ? 3 : 4.5};
    std::vector<float> widths(sizes.size());
    std::ranges::transform(sizes, widths.begin(), [&](double size) {
        return float(std::lerp(drawn.low, drawn.high, std::fmin(shareOf(size, range), 1)));
    });
    network.widths = SharedSpan<const float>(std::move(widths));
    network.widthKey = {std::ranges::min(weights) < 0 ? "|Weight|" : "Weight", range, drawn};
}

Series groupOf(Panel& panel, Network& network, Indices members, const QString& name, int colour)
{
    std::vector<double> x(members.size());
    std::vector<double> y(members.size());
    for (std::size_t i = 0; i < members.size(); ++i)
        std::tie(x[i], y[i]) = std::pair(network.x[members[i]], network.y[members[i]]);
    const SharedSpan<const std::uint32_t> items = network.members.emplace_back(std::move(members));
    return {.name = name,
            .style = Series::Style::Points,
            .x = Numbers(std::move(x)),
            .y = Numbers(std::move(y)),
            .colour = colour,
            .link = Link{Domain::Rows, items},
            .key = "group of vertices " + name,
            .grouping = Series::Grouping::Vertices,
            .markers = {Marker::Circle},
            .tint = colour >= distinctColours ? QColor(groupColour(std::size_t(colour))) : QColor(),
            .group = panel.series.size()};
}

/// The largest classes get a colour each. If they are many, those of one vertex get none.
void setClasses(Panel& panel, Network& network, const Groups& classes, QString heading)
{
    std::vector<Indices> members(classes.names.size() + 1);
    for (std::uint32_t v = 0; v < classes.of.size(); ++v)
        members[std::min<std::size_t>(classes.of[v], classes.names.size())].push_back(v);
    Indices order = evenlySpaced(classes.names.size());
    std::erase_if(order, [&](std::uint32_t c) { return members[c].empty(); });
    const bool areMany = order.size() > mostInLegend;
    if (areMany)
        std::ranges::stable_sort(order, std::greater(), [&](std::uint32_t c) { return members[c].size(); });
    Indices& others = members.back();
    for (std::size_t rank = 0; rank < order.size(); ++rank) {
        Indices& own = members[order[rank]];
        if (rank >= mostColours || (areMany && own.size() < std::max<std::size_t>(2, classes.of.size() / 400))) {
            others.insert(others.end(), own.begin(), own.end());
            continue;
        }
        // A result numbers its classes by size, and each keeps its colour when a filter takes others away.
        const auto colour = int(!areMany || classes.title.empty() ? order[rank] : rank);
        panel.series.push_back(groupOf(panel, network, std::move(own), qText(classes.names[order[rank]]), colour));
        if (rank >= mostInLegend)
            panel.series.back().name.clear();
    }
    std::ranges::sort(others);
    if (!others.empty())
        panel.series.push_back(groupOf(panel, network, std::move(others), "Others", Series::grey));
    const auto unnamed = std::size_t(std::ranges::count(panel.series, QString(), &Series::name));
    if (unnamed > 0)
        heading += QString(" (%1 of %2)").arg(mostInLegend).arg(mostInLegend + unnamed);
    for (Series& series : panel.series)
        series.heading = heading;
    network.coloursEdges = true;
}

void setColours(Panel& panel, Network& network, const VertexValues* column)
{
    if (column && column->classes)
        return setClasses(panel, network, *column->classes, qText(column->heading));
    panel.series.push_back(groupOf(panel, network, evenlySpaced(network.x.size()), {}, 0));
    if (!column)
        return;
    const Interval range = rangeOf(column->numbers);
    const double reach = std::max(-range.low, range.high);
    network.scale =
        isSigned(range) ? ColourScale{ColourMap::BlueOrange, {-reach, reach}} : ColourScale{ColourMap::Viridis, range};
    network.shades = column->numbers;
    network.quantity = qText(column->heading);
}

void setTexts(Panel& panel, Network& network, const Subject& subject, const Look& look)
{
    network.labels = look.labels;
    network.label = [subject, choice = look.label](std::size_t v) {
        const VertexValues* column = choice.starts_with("by ") ? subject->column(choice.substr(3)) : nullptr;
        return qText(column ? column->textAt(v) : choice == "id" ? subject->graph.ids()[v] : subject->nameOf(v));
    };
    network.hooks.search = [subject](const QString& text) {
        std::vector<Labels> columns{subject->graph.ids()};
        for (const VertexValues& column : subject->columns)
            if (column.numbers.empty() && !column.isResult)
                columns.push_back(column.texts);
        return rowsMatching(columns, text.toStdString());
    };
    for (Series& group : panel.series) {
        const SharedSpan<const std::uint32_t> members = network.members[group.group];
        group.label = [subject, members](std::size_t i) { return qText(subject->graph.ids()[members[i]]); };
        group.detail = [subject, members](std::size_t i) {
            const std::string id = subject->graph.ids()[members[i]];
            const std::string name = subject->nameOf(members[i]);
            QStringList lines{qText(name == id ? id : name + " (" + id + ")").simplified().left(80)};
            for (const VertexValues& column : subject->columns)
                if (const std::string text = column.textAt(members[i]);
                    lines.size() < 10 && !text.empty() && !isOneOf(column.name, {"label", "x", "y"}))
                    lines << qText(column.heading + ": " + text).simplified().left(80);
            return lines.join('\n');
        };
    }
}

/// Moves the vertices that have pins, and returns those.
IndexSet pinned(graph::Positions& places, const Labels& ids, const Settings& kept)
{
    std::vector<std::uint8_t> flags;
    const auto isPin = [](const auto& setting) { return setting.first.starts_with("pin "); };
    for (std::size_t v = 0, count = std::ranges::any_of(kept, isPin) ? ids.size() : 0; v < count; ++v) {
        const auto pin = kept.find("pin " + ids[v]);
        const std::vector<std::string_view> at =
            pin == kept.end() ? std::vector<std::string_view>() : split(pin->second, " ");
        if (at.size() != 2)
            continue;
        places.x[v] = toNumber(at[0]).value_or(places.x[v]);
        places.y[v] = toNumber(at[1]).value_or(places.y[v]);
        flags.resize(v + 1);
        flags[v] = 1;
    }
    return IndexSet(std::move(flags));
}

Figure standIn(const QString& name, const QString& note)
{
    return {name, name, {{.note = note, .network = Network()}}, {880, 620}};
}

Figure draw(const Subject& subject, const Look& look, const Settings& kept)
{
    if (look.layout == "none")
        return standIn("Drawing", "A layout of a graph this large takes minutes. Choose one above to start it");
    const Graph& graph = subject->graph;
    Placements::State state = placesFor(*subject, look.layout);
    Network network{
        .from = {graph.edges().from, subject}, .to = {graph.edges().to, subject}, .isDirected = graph.isDirected()};
    network.isMoving = state.fraction < 1;
    Interval across = rangeOf(state.places.x);
    Interval up = rangeOf(state.places.y);
    const double longest = std::max(up.width(), across.width() / 1.6);
    const double side = longest > 0 ? longest : 1;
    setSizes(network, *subject, look.size, side);
    setWidths(network, graph.edges().weights);
    if (look.separates && !network.isMoving) {
        state.places = graph::separated(std::move(state.places), network.radii, network.order);
        std::tie(across, up) = std::pair(rangeOf(state.places.x), rangeOf(state.places.y));
    }
    // A pin does not move the view, unless it lies beyond it.
    const double margin = 0.02 * side + network.radii[network.order[0]];
    across = {across.low - margin, across.high + margin};
    up = {up.low - margin, up.high + margin};
    network.pinned = pinned(state.places, graph.ids(), kept);
    for (auto [range, all] : {std::pair(&across, rangeOf(state.places.x)), {&up, rangeOf(state.places.y)}})
        *range = {std::min(range->low, all.low - margin), std::max(range->high, all.high + margin)};
    network.extent = {across.width(), up.width()};
    network.x = Numbers(std::move(state.places.x));
    network.y = Numbers(std::move(state.places.y));
    network.hooks.pinAt = [subject](std::size_t v, QPointF place) {
        return Settings{{"pin " + subject->graph.ids()[v], fmt::format("{:.9g} {:.9g}", place.x(), place.y())}};
    };

    Figure figure =
        standIn("Drawing", network.isMoving ? QString("Laying out: %1%").arg(int(100 * state.fraction)) : "");
    figure.isUnfinished = network.isMoving;
    Panel& panel = figure.panels[0];
    panel.x = {.title = "x", .range = across};
    panel.y = {.title = "y", .range = up};
    setColours(panel, network, look.colour);
    setTexts(panel, network, subject, look);
    panel.network = std::move(network);
    return figure;
}

/// `first` is put at the head of the list, where it is the default.
Parameter columnControl(const Vertices& vertices, const std::string& name, const std::string& label,
                        std::vector<Choice> choices, const std::function<bool(const VertexValues&)>& suits,
                        const VertexValues* first)
{
    for (const VertexValues& column : vertices.columns)
        if (suits(column) && !column.name.starts_with("layout_"))
            choices.push_back({"by " + column.name, label + ": " + column.heading});
    Parameter control = groupControl(name, label, choices);
    control.initial = first ? "by " + first->name : control.initial;
    return control;
}

const VertexValues* firstThat(const Vertices& vertices, const std::function<bool(const VertexValues&)>& suits)
{
    const auto found = std::ranges::find_if(vertices.columns, suits);
    return found == vertices.columns.end() ? nullptr : &*found;
}

Figure pendingFigure(const QString& name, const QString& title, View view)
{
    Figure figure = standIn(name, "Laying out…");
    figure.title = title;
    figure.isUnfinished = true;
    view.overridesKey = drawingKey;
    view.isPending = true;
    figure.view = std::make_shared<const View>(std::move(view));
    return figure;
}

} // namespace

bool isDrawnAtOnce(const Vertices& vertices)
{
    return layoutsFor(vertices)[0].name != "none";
}

Figure drawingOf(const Vertices& vertices, const std::string& algorithm)
{
    const VertexValues* own = vertices.column(algorithm);
    if (own && !own->rankedBy.empty())
        own = vertices.column(own->rankedBy);
    const VertexValues* size = own && own->isCentrality ? own : vertices.column("pagerank");
    const VertexValues* colour = own && own->isResult && !own->isCentrality ? own : vertices.column("louvain");
    if (!colour)
        colour = firstThat(vertices, [](const VertexValues& column) {
            return column.classes && column.classes->names.size() > 1 &&
                   (column.isResult || column.classes->names.size() <= 12);
        });
    size = size && size->isMeasure() ? size : vertices.column("degree");
    colour = colour ? colour : own;

    // A result takes the overrides of the one before, and what suits one algorithm must not hide the values of the
    // next.
    const std::string suffix = algorithm.empty() ? "" : "-" + algorithm;
    std::vector<Choice> names{{"name", "Label: name"}};
    if (vertices.graph.annotation("label"))
        names.push_back({"id", "Label: id"});
    const std::vector<Parameter> controls{
        columnControl(
            vertices, "colour" + suffix, "Colour", {{"none", "One colour"}},
            [](const VertexValues& column) { return column.classes || column.isMeasure(); }, colour),
        columnControl(vertices, "size" + suffix, "Size", {{"none", "One size"}}, &VertexValues::isMeasure, size),
        columnControl(
            vertices, "label", "Label", names, [](const VertexValues& column) { return column.name != "label"; },
            nullptr),
        {.type = Parameter::Type::Integer,
         .name = "labels",
         .label = "Labels",
         .initial = vertices.graph.vertexCount() <= 120 ? "120" : "20",
         .minimum = 0,
         .maximum = 500},
        groupControl(algorithm == "layout" ? "layout-result" : "layout", "Layout", layoutsFor(vertices)),
        groupControl("overlap", "Whether vertices may cover each other",
                     {{"allowed", "May overlap"}, {"none", "No overlap"}})};
    const auto make = [subject = std::make_shared<const Vertices>(vertices), controls](const Settings& settings,
                                                                                       const Settings& kept) {
        const auto value = [&](std::size_t control) { return settings.at(controls[control].name); };
        const auto column = [&](std::size_t control) {
            return value(control) == "none" ? nullptr : subject->column(value(control).substr(3));
        };
        return draw(subject, {column(0), column(1), value(2), std::stoul(value(3)), value(4), value(5) == "none"},
                    kept);
    };
    return pendingFigure("Drawing", "Network",
                         {.controls = controls, .make = make, .settingsKey = std::string(drawingKey)});
}

Figure frontierFigure(const Vertices& vertices, const Table& frontiers)
{
    const Numbers steps(frontiers.column("step"));
    const auto make = [vertices, steps, rows = Numbers(frontiers.column("row")),
                       values = Numbers(frontiers.column("value"))](const Settings& settings, const Settings& kept) {
        const double step = std::stod(settings.at("step"));
        const std::size_t count = vertices.graph.vertexCount();
        Groups stages{"Stage", {"Changed before", "The frontier"}, Indices(count, Groups::none)};
        std::vector<double> latest(count, missingValue);
        for (std::size_t i = 0; i < steps.size() && steps[i] <= step; ++i) {
            const auto v = std::size_t(rows[i] - 1);
            stages.of[v] = steps[i] == step ? 1 : 0;
            latest[v] = values[i];
        }
        const auto active = std::size_t(std::ranges::count(stages.of, 1));
        Vertices now = vertices;
        now.columns.insert(now.columns.begin(), {"at this step", "Value at this step", Numbers(std::move(latest))});
        const VertexValues colour{.classes = std::make_shared<const Groups>(std::move(stages))};
        const std::vector<Choice> layouts = layoutsFor(vertices);
        const auto chosen = std::ranges::find(layouts, kept.contains("layout") ? kept.at("layout") : "", &Choice::name);
        std::vector<double> emphasis(count);
        std::ranges::transform(colour.classes->of, emphasis.begin(),
                               [](std::uint32_t stage) { return stage == 1 ? 1 : 0; });
        const VertexValues size{.numbers = Numbers(std::move(emphasis))};
        Figure figure = draw(std::make_shared<const Vertices>(std::move(now)),
                             {.colour = &colour,
                              .size = 20 * active <= count ? &size : nullptr,
                              .label = "by at this step",
                              .labels = count <= 120 ? 120U : 0U,
                              .layout = (chosen == layouts.end() ? layouts[0] : *chosen).name},
                             kept);
        figure.name = "Frontier";
        Panel& panel = figure.panels[0];
        panel.title = qText(fmt::format("{}: {} changed", step == 0 ? "At the start" : fmt::format("Step {}", step),
                                        pluralise(active, "vertex", "vertices")));
        if (!panel.series.empty() && panel.series.back().colour == Series::grey)
            panel.series.back().name = "Not yet changed";
        if (panel.network) {
            panel.network->hooks.pinAt = {};
            panel.network->sizeKey.reset();
        }
        return figure;
    };
    return pendingFigure("Frontier", "Frontier",
                         {.controls = {{.type = Parameter::Type::Integer,
                                        .name = "step",
                                        .label = "Step",
                                        .initial = "0",
                                        .minimum = 0,
                                        .maximum = steps.back()}},
                          .make = make});
}

} // namespace spectau::ui
