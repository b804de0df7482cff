#include "ui/figures/graph/drawing_controls.h"

#include "analyses/graph/communities.h"
#include "base/text.h"
#include "ui/figures/common/groupings.h"
#include "ui/figures/graph/placement.h"

#include <algorithm>

namespace spectau::ui {
namespace {

constexpr std::size_t mostSeparated = 20'000;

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

Parameter wholeControl(const std::string& name, const std::string& label, int initial, Interval range, bool hasSlider)
{
    return {.type = Parameter::Type::Integer,
            .name = name,
            .label = label,
            .initial = std::to_string(initial),
            .minimum = range.low,
            .maximum = range.high,
            .isAdvanced = hasSlider};
}

/// A result takes the overrides of the one before, and what suits one algorithm must not hide the values of the next.
std::string ofAlgorithm(const std::string& control, const std::string& algorithm)
{
    return algorithm.empty() ? control : control + "-" + algorithm;
}

std::string layoutControlOf(const std::string& algorithm)
{
    return algorithm == "layout" ? "layout-result" : "layout";
}

std::string widthControlOf(const std::string& algorithm)
{
    return algorithm == "edge-betweenness" ? "edge-width-result" : "edge-width";
}

const VertexValues* ownColumnOf(const Vertices& vertices, const std::string& algorithm)
{
    const VertexValues* own = vertices.column(algorithm);
    return own && !own->rankedBy.empty() ? vertices.column(own->rankedBy) : own;
}

const VertexValues* usualSizeOf(const Vertices& vertices, const std::string& algorithm)
{
    const VertexValues* own = ownColumnOf(vertices, algorithm);
    for (const VertexValues* column : {own && (own->isCentrality || algorithm == "diffusion") ? own : nullptr,
                                       graph::isOfCommunities(vertices.graph) ? vertices.featured() : nullptr,
                                       vertices.column("pagerank"), vertices.column("statistics_pagerank")})
        if (column && column->isMeasure())
            return column;
    return vertices.column("degree");
}

const VertexValues* usualColourOf(const Vertices& vertices, const std::string& algorithm)
{
    const VertexValues* own = ownColumnOf(vertices, algorithm);
    const VertexValues* classes = firstThat(vertices, [](const VertexValues& column) {
        return column.classes && column.classes->names.size() > 1 &&
               (column.isResult || column.classes->names.size() <= 12);
    });
    for (const VertexValues* column :
         {own && own->isResult && !own->isCentrality ? own : nullptr,
          graph::isOfCommunities(vertices.graph) ? vertices.column("community") : vertices.featured(),
          vertices.column("louvain"), classes, own})
        if (column && (column->classes || column->isMeasure()))
            return column;
    return nullptr;
}

/// By sign where there are both, else by the first column that has several types, unless that would distract from
/// the values of the vertices.
Parameter edgeColourControl(const Vertices& vertices, const VertexValues* colour)
{
    std::vector<Choice> choices;
    for (const EdgeValues& column : vertices.edgeColumns)
        if (const Interval range = finiteRangeOf(column.numbers); range.low < 0 && range.high > 0)
            choices.push_back({"sign " + column.name, "By the sign of " + column.heading});
    for (const auto& [name, types] : vertices.graph.edges().types)
        if (types.names.size() > 2)
            choices.push_back({"type " + name, "By " + name});
    const auto isTelling = [&](const Choice& choice) {
        if (choice.name.starts_with("sign "))
            return isOneOf(choice.name.substr(5), {"weight", "r", "sign", "correlation", "mor"});
        return vertices.graph.edges().types.at(choice.name.substr(5)).names.size() <= 7 && (!colour || colour->classes);
    };
    const auto usual = std::ranges::find_if(choices, isTelling);
    const std::string initial = usual == choices.end() ? "ends" : usual->name;
    choices.insert(choices.begin(), {{"ends", "As their ends"}, {"grey", "Grey"}});
    Parameter control = groupControl("edge-colour", "Edge colour", choices);
    control.initial = initial;
    return control;
}

Parameter edgeWidthControl(const Vertices& vertices, const std::string& algorithm)
{
    std::vector<Choice> choices{{"none", "All alike"}};
    for (const EdgeValues& column : vertices.edgeColumns)
        choices.push_back({"by " + column.name, "By " + column.heading});
    Parameter control = groupControl(widthControlOf(algorithm), "Edge width", choices);
    if (std::ranges::count(choices, "by " + algorithm, &Choice::name) > 0)
        control.initial = "by " + algorithm;
    else if (vertices.graph.isWeighted() && vertices.graph.edges().weightKind != WeightKind::Length)
        control.initial = "by weight";
    return control;
}

Parameter shapeControl(const Vertices& vertices)
{
    std::vector<Choice> choices{
        {"circle", "Circle"}, {"square", "Square"}, {"triangle", "Triangle"}, {"diamond", "Diamond"}};
    for (const VertexValues& column : vertices.columns)
        if (column.classes && column.classes->names.size() <= 7)
            choices.push_back({"by " + column.name, "By " + column.heading});
    return groupControl("shape", "Shape", choices);
}

} // namespace

Interval finiteRangeOf(std::span<const double> values)
{
    Interval range{HUGE_VAL, -HUGE_VAL};
    for (const double value : values)
        if (std::isfinite(value))
            range = {std::min(range.low, value), std::max(range.high, value)};
    return range.low <= range.high ? range : Interval{0, 0};
}

std::optional<graph::Positions> placesIn(const Vertices& vertices, const std::string& prefix)
{
    const VertexValues* x = vertices.column(prefix + "x");
    const VertexValues* y = vertices.column(prefix + "y");
    const auto isWhole = [](const VertexValues* each) {
        return each && !each->numbers.empty() &&
               std::ranges::all_of(each->numbers, [](double v) { return std::isfinite(v); });
    };
    if (!isWhole(x) || !isWhole(y) || finiteRangeOf(x->numbers).width() + finiteRangeOf(y->numbers).width() == 0)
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
    if (vertices.graph.isWeighted() && vertices.graph.edges().weightKind != WeightKind::Length)
        choices.push_back({"unweighted", "Without weights"});
    choices.insert(choices.end(), {{"circle", "On a circle"}, {"layers", "In layers"}});
    return choices;
}

std::vector<Parameter> drawingControls(const Vertices& vertices, const std::string& algorithm)
{
    const std::size_t count = vertices.graph.vertexCount();
    std::vector<Choice> names{{"name", "Label: name"}};
    if (vertices.graph.annotation("label"))
        names.push_back({"id", "Label: id"});
    const std::vector<Choice> layouts = layoutsFor(vertices);
    Parameter overlap = groupControl("overlap", "Vertices", {{"none", "No overlap"}, {"allowed", "May overlap"}});
    // A file's own places may be those on a map.
    if (count > mostSeparated || layouts[0].name == "file")
        overlap.initial = "allowed";
    return {columnControl(
                vertices, ofAlgorithm("colour", algorithm), "Colour", {{"none", "One colour"}},
                [](const VertexValues& column) { return column.classes || column.isMeasure(); },
                usualColourOf(vertices, algorithm)),
            columnControl(vertices, ofAlgorithm("size", algorithm), "Size", {{"none", "One size"}},
                          &VertexValues::isMeasure, usualSizeOf(vertices, algorithm)),
            columnControl(
                vertices, "label", "Label", names, [](const VertexValues& column) { return column.name != "label"; },
                nullptr),
            wholeControl("labels", "Labels", count <= 120 ? 120 : 20, {0, 500}, false),
            groupControl(layoutControlOf(algorithm), "Layout", layouts),
            wholeControl("smallest", "Smallest vertex, %", 100, {20, 400}, true),
            wholeControl("largest", "Largest vertex, %", 100, {20, 400}, true),
            shapeControl(vertices),
            groupControl("outline", "Outline", {{"light", "Light"}, {"dark", "Dark"}, {"none", "None"}}),
            overlap,
            wholeControl("label-size", "Label size, %", 100, {60, 250}, true),
            groupControl("label-sizes", "Labels", {{"ranked", "Sized by rank"}, {"equal", "All alike"}}),
            edgeColourControl(vertices, usualColourOf(vertices, algorithm)),
            edgeWidthControl(vertices, algorithm),
            wholeControl("edge-scale", "Edge width, %", 100, {20, 400}, true),
            wholeControl("edge-opacity", "Edge opacity, %", 100, {0, 500}, true),
            groupControl("edges", "Edges", {{"straight", "Straight"}, {"curved", "Curved"}}),
            wholeControl("gravity", "Gravity", 1, {0, 100}, false),
            wholeControl("scale", "Spread, %", 100, {40, 400}, true),
            wholeControl("rotation", "Rotation, °", 0, {-180, 180}, true)};
}

DrawingLook drawingLookOf(const Vertices& vertices, const std::string& algorithm, const Settings& settings)
{
    const auto column = [&](const std::string& control) {
        const std::string& value = settings.at(control);
        return value.starts_with("by ") ? vertices.column(value.substr(3)) : nullptr;
    };
    const auto whole = [&](const char* control) { return std::stoi(settings.at(control)); };
    const auto share = [&](const char* control) { return whole(control) / 100.0; };
    const auto placeOf = [&](const char* control, std::initializer_list<std::string_view> values) {
        return std::size_t(std::ranges::find(values, settings.at(control)) - values.begin()) % values.size();
    };
    const auto width =
        std::ranges::find(vertices.edgeColumns, settings.at(widthControlOf(algorithm)).substr(3), &EdgeValues::name);
    const bool hasWidths = settings.at(widthControlOf(algorithm)) != "none" && width != vertices.edgeColumns.end();
    return {.colour = column(ofAlgorithm("colour", algorithm)),
            .size = column(ofAlgorithm("size", algorithm)),
            .shape = column("shape"),
            .label = settings.at("label"),
            .labels = std::size_t(whole("labels")),
            .layout = settings.at(layoutControlOf(algorithm)),
            .gravity = whole("gravity"),
            .scale = share("scale"),
            .rotation = double(whole("rotation")),
            .separates = settings.at("overlap") == "none",
            .sizes = {share("smallest"), share("largest")},
            .edgeColour = settings.at("edge-colour"),
            .edgeWidth = hasWidths ? &*width : nullptr,
            .style = {.shape = Marker(placeOf("shape", {"circle", "square", "triangle", "diamond"})),
                      .outline = Network::Outline(placeOf("outline", {"light", "dark", "none"})),
                      .edgeWidth = share("edge-scale"),
                      .edgeOpacity = share("edge-opacity"),
                      .labelSize = share("label-size"),
                      .sizesLabels = settings.at("label-sizes") == "ranked",
                      .isCurved = settings.at("edges") == "curved"}};
}

} // namespace spectau::ui
