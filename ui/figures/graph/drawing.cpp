#include "ui/figures/graph/drawing.h"

#include "analyses/graph/arrangements.h"
#include "base/text.h"
#include "data/moments.h"
#include "ui/figures/common/groupings.h"
#include "ui/figures/common/panels.h"
#include "ui/figures/graph/drawing_controls.h"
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

double shareOf(double value, Interval range)
{
    return !std::isfinite(value) ? missingValue : range.width() > 0 ? (value - range.low) / range.width() : 0.5;
}

/// Radii in pixels, and the order of importance. A value grows with a disc's area; a signed one by its magnitude.
void setSizes(Network& network, const Vertices& vertices, const DrawingLook& look)
{
    const std::size_t count = vertices.graph.vertexCount();
    const double usualLeast = std::min(15 * std::pow(count, -0.28), 6.0);
    const double least = usualLeast * look.sizes.low;
    std::vector<float> radii(count, float(1.35 * least * look.sizes.high));
    std::vector<double> values;
    if (look.size)
        values.assign(look.size->numbers.begin(), look.size->numbers.end());
    const bool hasSigns = look.size && isSigned(finiteRangeOf(values));
    if (hasSigns)
        std::ranges::transform(values, values.begin(), [](double value) { return std::abs(value); });
    if (const Interval range = finiteRangeOf(values); range.width() > 0) {
        // Where most values are high, the discs shrink until they cover a tenth of the drawing.
        double shares = 0;
        for (const double value : values)
            shares += std::fmax(shareOf(value, range), 0);
        const double usualMost = std::max(
            1.6 * usualLeast, std::min({25 * std::pow(count, -0.14), 16.0, 0.18 * usualHeight / std::sqrt(shares)}));
        const double most = std::max(usualMost * look.sizes.high, 1.01 * least);
        for (std::size_t v = 0; v < count; ++v)
            radii[v] = float(std::sqrt(std::lerp(least * least, most * most, std::fmax(shareOf(values[v], range), 0))));
        network.sizeKey = {qText(hasSigns ? "|" + look.size->heading + "|" : look.size->heading), range, {least, most}};
    }
    Indices order = evenlySpaced(count);
    const Numbers& degrees = vertices.column("degree")->numbers;
    std::ranges::stable_sort(order, std::greater(), [&](std::uint32_t v) { return std::pair(radii[v], degrees[v]); });
    network.radii = SharedSpan<const float>(std::move(radii));
    network.order = SharedSpan<const std::uint32_t>(std::move(order));
}

/// From pixels to the units of the layout.
void scaleSizes(Network& network, double factor)
{
    std::vector<float> radii(network.radii.size());
    std::ranges::transform(network.radii, radii.begin(), [&](float radius) { return float(factor * radius); });
    network.radii = SharedSpan<const float>(std::move(radii));
    if (std::optional<Network::Key>& key = network.sizeKey)
        key->drawn = {factor * key->drawn.low, factor * key->drawn.high};
}

bool followsRule(const DrawingLook& look)
{
    return isOneOf(look.layout, {"circle", "layers"});
}

/// A layout that follows a rule leaves room for each disc, and so is in pixels too.
Placements::State placesFor(const Vertices& vertices, const DrawingLook& look, const Network& network)
{
    const Graph& graph = vertices.graph;
    if (followsRule(look)) {
        std::vector<double> widths(network.radii.size());
        std::ranges::transform(network.radii, widths.begin(), [](float radius) { return 2.3 * radius; });
        const Groups* classes = look.colour ? look.colour->classes.get() : nullptr;
        return {look.layout == "layers" ? graph::inLayers(graph, widths)
                                        : graph::onCircle(graph, widths, classes ? classes->of : Indices()),
                1};
    }
    if (isOneOf(look.layout, {"result", "file"}))
        if (std::optional<graph::Positions> given = placesIn(vertices, look.layout == "file" ? "" : "layout_"))
            return {std::move(*given), 1};
    const bool usesWeights = look.layout != "unweighted" && graph.edges().weightKind != WeightKind::Length;
    return vertices.placements->advance({look.layout == "linlog", usesWeights, look.gravity}, graph);
}

/// Room for the names of the most important vertices, as large as they are in a journal's column.
std::vector<graph::Caption> captionsOf(const Network& network, const graph::Positions& places)
{
    constexpr std::size_t most = 10;
    constexpr double columnWidth = 390; // In pixels, less the margins.
    const double pixel = network.style.labelSize *
                         std::max(finiteRangeOf(places.x).width(), finiteRangeOf(places.y).width()) / columnWidth;
    std::vector<graph::Caption> captions;
    for (const std::uint32_t v : network.order.first(std::min({most, network.labels, network.order.size()})))
        captions.push_back({pixel * (6 + 6.6 * double(std::min<qsizetype>(network.label(v).size(), 18))), pixel * 15});
    return pixel > 0 && network.order.size() > 2 * most ? captions : std::vector<graph::Caption>();
}

void setWidths(Network& network, const EdgeValues& column)
{
    std::vector<double> sizes(column.numbers.size());
    std::ranges::transform(column.numbers, sizes.begin(), [](double weight) { return std::abs(weight); });
    const Interval range = finiteRangeOf(sizes);
    if (range.width() == 0)
        return;
    const Interval drawn{0.7, sizes.size() > 3000 ? 3 : 4.5};
    std::vector<float> widths(sizes.size());
    std::ranges::transform(sizes, widths.begin(), [&](double size) {
        return float(std::lerp(drawn.low, drawn.high, std::fmax(shareOf(size, range), 0)));
    });
    network.widths = SharedSpan<const float>(std::move(widths));
    const bool hasSigns = finiteRangeOf(column.numbers).low < 0;
    network.widthKey = {qText(hasSigns ? "|" + column.heading + "|" : column.heading), range, drawn};
}

Network::Classes keyClassesOf(const std::string& title, const std::vector<std::string>& names,
                              std::vector<std::uint8_t> of)
{
    Network::Classes classes{qText(title), {}, SharedSpan<const std::uint8_t>(std::move(of))};
    for (const std::string& name : names)
        classes.names << qText(name);
    return classes;
}

void setEdgeColours(Network& network, const Vertices& vertices, const std::string& choice)
{
    network.coloursEdges &= choice == "ends";
    const std::string name = choice.substr(choice.find(' ') + 1);
    if (choice.starts_with("type ")) {
        const EdgeTypes& types = vertices.graph.edges().types.at(name);
        network.edgeClasses = keyClassesOf(name, types.names, types.of);
    } else if (choice.starts_with("sign ")) {
        const EdgeValues& column = *std::ranges::find(vertices.edgeColumns, name, &EdgeValues::name);
        std::vector<std::uint8_t> signs(column.numbers.size());
        std::ranges::transform(column.numbers, signs.begin(),
                               [](double value) { return int(value < 0) + 2 * int(value > 0); });
        network.edgeClasses = keyClassesOf(column.heading, {"", "negative", "positive"}, std::move(signs));
        network.edgeClasses->firstColour = network.shades.empty() ? 0 : 2;
    }
}

void setShapes(Network& network, const VertexValues& column)
{
    std::vector<std::string> names = column.classes->names;
    names.insert(names.begin(), "");
    std::vector<std::uint8_t> of(column.classes->of.size());
    std::ranges::transform(column.classes->of, of.begin(),
                           [](std::uint32_t c) { return c == Groups::none ? 0 : c + 1; });
    network.shapeClasses = keyClassesOf(column.heading, names, std::move(of));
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
        if (rank >= mostColours || (areMany && order.size() < classes.of.size() &&
                                    own.size() < std::max<std::size_t>(2, classes.of.size() / 400))) {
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
    if (!column || finiteRangeOf(column->numbers).width() == 0)
        return;
    const Interval range = finiteRangeOf(column->numbers);
    // A few extremes of a signed column would leave all the others white.
    const double usual = std::max(-percentile(column->numbers, 0.01), percentile(column->numbers, 0.99));
    const double reach = column->numbers.size() > 200 && usual > 0 ? usual : std::max(-range.low, range.high);
    network.scale =
        isSigned(range) ? ColourScale{ColourMap::BlueOrange, {-reach, reach}} : ColourScale{ColourMap::Viridis, range};
    network.shades = column->numbers;
    network.quantity = qText(column->heading);
}

void setLabels(Network& network, const Subject& subject, const DrawingLook& look)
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
}

void setHoverTexts(Panel& panel, const Network& network, const Subject& subject)
{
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

Figure draw(const Subject& subject, const DrawingLook& look, const Settings& kept)
{
    if (look.layout == "none")
        return standIn("Drawing", "A layout of a graph this large takes minutes. Choose one above to start it");
    const Graph& graph = subject->graph;
    Network network{.from = {graph.edges().from, subject},
                    .to = {graph.edges().to, subject},
                    .isDirected = graph.isDirected(),
                    .style = look.style,
                    .isRing = look.layout == "circle"};
    setLabels(network, subject, look);
    setSizes(network, *subject, look);
    Placements::State state = placesFor(*subject, look, network);
    network.isMoving = state.fraction < 1;
    const double longest = std::max(finiteRangeOf(state.places.y).width(), finiteRangeOf(state.places.x).width() / 1.6);
    const double side = longest > 0 ? longest : 1;
    scaleSizes(network, followsRule(look) ? std::min(side / usualHeight, 1.0) : side / usualHeight);
    state.places = graph::transformed(std::move(state.places), look.scale, look.rotation);
    if (look.separates && !network.isMoving && !followsRule(look))
        state.places = graph::separated(state.places, network.radii, network.order, captionsOf(network, state.places));
    Interval across = finiteRangeOf(state.places.x);
    Interval up = finiteRangeOf(state.places.y);
    // A pin does not move the view, unless it lies beyond it.
    const double margin = (network.isRing && look.labels > 0 ? 0.16 : 0.03) * side + network.radii[network.order[0]];
    across = {across.low - margin, across.high + margin};
    up = {up.low - margin, up.high + margin};
    network.pinned = pinned(state.places, graph.ids(), kept);
    for (auto [range, all] : {std::pair(&across, finiteRangeOf(state.places.x)), {&up, finiteRangeOf(state.places.y)}})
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
    setEdgeColours(network, *subject, look.edgeColour);
    if (look.edgeWidth)
        setWidths(network, *look.edgeWidth);
    if (look.shape)
        setShapes(network, *look.shape);
    // One legend serves for the colours and the shapes of one column.
    if (std::optional<Network::Classes>& shapes = network.shapeClasses; shapes && look.shape == look.colour) {
        for (Series& group : panel.series)
            group.look.marker = Network::Classes::shapeOf(shapes->of[network.vertexOf(group, 0)]);
        shapes->names.clear();
    }
    setHoverTexts(panel, network, subject);
    panel.network = std::move(network);
    return figure;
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
    const std::vector<Parameter> controls = drawingControls(vertices, algorithm);
    const auto make = [subject = std::make_shared<const Vertices>(vertices), algorithm](const Settings& settings,
                                                                                        const Settings& kept) {
        return draw(subject, drawingLookOf(*subject, algorithm, settings), kept);
    };
    return pendingFigure("Drawing", "Network",
                         {.controls = controls,
                          .make = make,
                          .settingsKey = std::string(drawingKey),
                          .styleControls = controls.size() - mainDrawingControls});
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
