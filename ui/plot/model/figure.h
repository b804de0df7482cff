#pragma once

#include "base/parameters.h"
#include "ui/plot/model/selection.h"

#include <QColor>
#include <QPolygonF>
#include <QRectF>
#include <QStringList>

#include <array>
#include <functional>
#include <optional>
#include <string_view>

/// A plain description of a figure. The window, the exports and the report all draw the same one.
/// It holds no widget, so any thread may build it. Its text is drawn as it is, unless it is typeset: see typeset.h.
namespace spectau::ui {

using Numbers = SharedSpan<const double>;
/// A text for each position, made when it is read: there may be millions, and few are ever shown.
using LazyTexts = std::function<QString(std::size_t position)>;

[[nodiscard]] inline QString qText(std::string_view text)
{
    return QString::fromUtf8(text.data(), qsizetype(text.size()));
}

/// first, first + step, ...
[[nodiscard]] Numbers sequence(std::size_t count, double first = 1, double step = 1);

/// The value below which that share of the finite values lies; NaN if there are none. Long lists are sampled.
[[nodiscard]] double percentile(std::span<const double> values, double share);

struct Interval {
    double low;
    double high;

    [[nodiscard]] double width() const { return high - low; }
    bool operator==(const Interval&) const = default;
};

struct Axis {
    /// What a person reads for a position p: origin + step × p, ten to that power, or that many seconds after 2000.
    struct Reading {
        enum class Form : std::uint8_t { Number, Logarithm, Date };

        double origin, step;
        Form form = Form::Number;
    };

    QString title;
    QString unit = {};
    bool takesPrefix = false; ///< The unit gets the SI prefix that suits the visible range; on logarithms, nano.
    bool isLog = false;
    bool isWhole = false;    ///< Ticks stand only at whole numbers.
    bool isReversed = false; ///< For y: values rise downwards.
    LazyTexts category = {}; ///< If set, the name of position i + 1.
    std::size_t categories = 0;
    bool slantsLabels = false;          ///< For x: show as many names as possible, at an angle if need be.
    std::optional<Interval> range = {}; ///< By default, what shows all the data.
    std::optional<double> least = {};   ///< The user's limits, which go before the range.
    std::optional<double> most = {};
    int digits = 6; ///< Of a value under the cursor.
    std::optional<Reading> reading = {};
    std::vector<std::pair<double, QString>> namedPlaces = {}; ///< If there are any, they are its ticks.
    QString symbol = {};                                      ///< Stands after the title: σ_y(τ).
    bool showsTitle = true;          ///< Without it, only the text under the cursor has the title.
    std::vector<double> breaks = {}; ///< For x: rising places that no line crosses, as where bands were removed.

    /// The number that a person reads for a position.
    [[nodiscard]] double valueAt(double position) const;
    [[nodiscard]] double positionOf(double value) const;
};

enum class Marker : std::uint8_t { Circle, Square, Triangle, Diamond, TriangleDown, Pentagon, TriangleRight, None };
enum class Dashes : std::uint8_t { Solid, Dashed, Dotted, DashDot, Long, None };
enum class ColourMap : std::uint8_t { Viridis, Cividis, Magma, Grey, BlueOrange };
/// Automatic is a corner that the data leave free, or else outside the plot.
enum class Legend : std::uint8_t { Automatic, Above, Right, TopLeft, TopRight, BottomLeft, BottomRight, None };

/// How values become colours.
struct ColourScale {
    ColourMap map;
    Interval range;
    /// The value that gets the middle colour, with each half of the map stretched to its end of the range. Without it,
    /// a diverging map is white at 0, and values of equal magnitude are equally dark.
    std::optional<double> centre = {};

    bool operator==(const ColourScale&) const = default;
};

struct SeriesIndex;
struct CellColours;

struct Series {
    enum class Style : std::uint8_t { Line, Points, LineAndPoints, Bars, HorizontalBars, Band, Boxes };
    /// Whether it is one of the groups into which a panel's points, or a network's vertices, are sorted.
    enum class Grouping : std::uint8_t { None, Points, Vertices };
    static constexpr int grey = -1;

    /// What the user has set in place of what `colour` picks.
    struct Look {
        QColor colour = {};
        std::optional<Dashes> dashes = {};
        std::optional<double> width = {};
        std::optional<Marker> marker = {};
        double markerScale = 1;
    };

    QString name; ///< In the legend, if the panel has several named series.
    Style style = Style::Line;
    Numbers x; ///< For lines and bands, NaN in y leaves a gap.
    Numbers y;
    Numbers lower = {}; ///< Error bars, the edges of a Band, or the whiskers of Boxes.
    Numbers upper = {};
    int colour = 0; ///< Also picks the marker and the dashes, so that colour is never the only sign.
    bool isDashed = false;
    std::vector<bool> hollow = {};
    LazyTexts label = {};          ///< What a point is called. Drawn beside it where few are shown.
    LazyTexts detail = {};         ///< More lines for the hover text.
    std::optional<Link> link = {}; ///< A Line must link to its items in order.
    /// What edits know it by, if its place among the series may change. One that starts with / names a series of
    /// another panel, whose edits it shares.
    QString key = {};
    Grouping grouping = Grouping::None;
    Look look = {};
    std::vector<std::pair<std::size_t, QString>> chosenLabels = {};
    std::shared_ptr<const SeriesIndex> index = {};

    std::array<Numbers, 2> quartiles = {}; ///< The edges of Boxes, whose y is the median.
    std::vector<Marker> markers = {};      ///< For each point, if they differ. With no points, the one for the legend.
    QColor tint = {};                      ///< In place of the colour that `colour` picks.
    QPolygonF outline = {}; ///< Curves that go with the points, in the data's coordinates, with NaN between them.
    std::size_t group = 0;  ///< In a network, its place among Network::members.
    QString heading = {};   ///< Stands in the legend before the series that share it.
    bool isBundle = false;  ///< A Line of several curves with NaN between them, each of which links to one item.
    bool isHidden = false;  ///< By the user. It has no points then, but the screen's legend lists it.

    [[nodiscard]] Marker marker() const
    {
        return look.marker.value_or(markers.empty() ? Marker(std::max(colour, 0) % 7)
                                    : x.empty()     ? markers[0]
                                                    : Marker::Circle);
    }
};

/// Whether it is a curve of single values, which a table on the plot could list.
[[nodiscard]] inline bool canListValues(const Series& series)
{
    return !series.x.empty() && (series.style == Series::Style::LineAndPoints ||
                                 (series.style == Series::Style::Bars && series.x.size() <= 40));
}

/// What stands beside the rows of a heat map, or above its columns. Positions count from 1.
struct Margin {
    static constexpr int nameWidth = 90; ///< The most pixels for the name of a strip.

    /// A bar with a colour for each position.
    struct Strip {
        QString name;
        SharedSpan<const QRgb> colours;
        LazyTexts text;      ///< Under the cursor.
        LazyTexts mark = {}; ///< Written on a stretch that has room for it.
        std::vector<std::pair<QString, QRgb>> legend = {};
        QString key = {}; ///< What edits know it by. Without one, its colours are fixed.
    };

    struct Branch {
        struct Child {
            double position;
            float height, leaves;
        };

        std::array<Child, 2> children;
        float height, leaves;
    };

    std::vector<Strip> strips;
    SharedSpan<const Branch> branches; ///< Of a tree, by rising height.
    std::optional<double> cut;     ///< The height at which it is cut into clusters. Dragging it asks for another cut.
    std::vector<std::size_t> gaps; ///< So many positions lie before each.
};

/// For the rows, and for the columns.
using Margins = std::array<Margin, 2>;

// A figure is data, but for its hooks. Those answer what the user does in the window, and exports leave them alone.
// Each may be empty.

/// The rows or vertices, from 0, that match what the user has typed.
using Search = std::function<std::vector<std::size_t>(const QString&)>;

struct ImageHooks {
    Search search = {};
    /// The dataset's rows that are in one cluster with a row from 0, and their names.
    std::function<std::pair<IndexSet, QStringList>(std::size_t)> clusterOf = {};
    /// Where a map's cell, from 0, lies on the ground: lines for the text under the cursor.
    std::function<QStringList(std::size_t row, std::size_t column)> placeOf = {};
};

struct NetworkHooks {
    Search search = {};
    /// The settings that the figure's view gets when a vertex is dragged to a place.
    std::function<Settings(std::size_t vertex, QPointF place)> pinAt = {};
};

struct PanelHooks {
    /// The series that the panel adds for the cell under the cursor in one of the figure's images.
    std::function<Series(std::size_t row, std::size_t column)> atCursor = {};
    /// The series that take the place of its own for that cell.
    std::function<std::vector<Series>(std::size_t row, std::size_t column)> seriesAtCursor = {};
    /// The series that it adds while some rows are selected.
    std::function<Series(const IndexSet& rows)> ofSelection = {};
    /// Those that take the place of its own then.
    std::function<std::vector<Series>(const IndexSet& rows)> seriesForSelection = {};
    /// The settings that the figure's view gets from any drag across the panel.
    std::function<Settings(Interval)> onSpan = {};
    /// What the panel sums up, such as the members of a cluster, and their names, which a button on it copies.
    std::function<Selection()> members = {};
    std::function<QStringList()> memberNames = {};
};

/// Cell (row, column), from 0, is centred on x = column + 1, y = row + 1.
struct Image {
    enum class Colours : std::uint8_t { Magnitude, Signed, Categories, Given };

    std::size_t rows = 0;
    std::size_t columns = 0;
    Colours colours = Colours::Magnitude;
    Numbers values = {};               ///< NaN is grey. Categories count from 1.
    SharedSpan<const QRgb> given = {}; ///< For Colours::Given, in place of values.
    Interval range = {0, 1};           ///< What the colours span.
    QString quantity = {};
    bool hasSquareCells = true;
    QStringList categoryNames = {};    ///< An empty one is its number.
    std::optional<Link> cellLink = {}; ///< For a map, whose cells count along each row in turn.
    std::optional<Link> rowLink = {};  ///< For a heat map.
    std::optional<Link> columnLink = {};
    std::optional<ColourMap> map = {};
    std::shared_ptr<const CellColours> cells = {};
    std::shared_ptr<const Margins> margins = {}; ///< With these, the names of its rows stand at its right.
    bool writesValues = false;                   ///< In the cells, where they have room.
    ImageHooks hooks = {};
    std::optional<double> centre = {};
    bool hasScaleBar = false;
    std::vector<QRgb> categoryColours = {}; ///< In place of those of the series.
    double cellMetres = 0;                  ///< The width of a map's cell on the ground, if that is known.

    [[nodiscard]] ColourScale scale() const
    {
        return {map.value_or(colours == Colours::Signed || centre ? ColourMap::BlueOrange : ColourMap::Viridis), range,
                centre};
    }
    /// Of a value from 1.
    [[nodiscard]] QString categoryName(int category) const;
};

/// A graph in the plane. Its panel has a series of points for each group of vertices, which gives them their colour and
/// their legend entry, and by which they are selected and labelled.
struct Network {
    /// A line of the key: the values from the least to the most, and the radii or widths that show those two.
    struct Key {
        QString title;
        Interval range;
        Interval drawn = {0, 1};
    };

    /// Edges or vertices in a few classes, which the key lists. The class 0 is that of those with none.
    struct Classes {
        QString title;
        QStringList names;
        SharedSpan<const std::uint8_t> of;

        int firstColour = 2; ///< The two before it are those of a diverging scale.

        /// For an edge: as Series::colour.
        [[nodiscard]] int colourOf(std::size_t index) const
        {
            return index == 0 ? Series::grey : firstColour + int(index - 1);
        }
        /// For a vertex.
        [[nodiscard]] static Marker shapeOf(std::size_t index) { return Marker(index == 0 ? 0 : (index - 1) % 7); }
    };

    enum class Outline : std::uint8_t { Light, Dark, None };

    /// What the user has chosen that no data decide.
    struct Style {
        Marker shape = Marker::Circle;
        Outline outline = Outline::Light;
        double edgeWidth = 1; ///< These three multiply what would be usual.
        double edgeOpacity = 1;
        double labelSize = 1;
        bool sizesLabels = true; ///< By the sizes of their vertices.
        bool isCurved = false;
    };

    Numbers x = {}, y = {};
    SharedSpan<const std::uint32_t> from = {}, to = {};
    SharedSpan<const float> widths = {}; ///< Of the edges, in pixels; empty if all are 1.
    bool isDirected = false;
    QSizeF extent = {1, 1};             ///< That the fitted view shows.
    SharedSpan<const float> radii = {}; ///< In the units of x and y, while the view is fitted.
    SharedSpan<const std::uint32_t> order =
        {}; ///< The vertices, most important first. Those lie on top, and are named.
    std::vector<SharedSpan<const std::uint32_t>> members = {}; ///< Of each series, rising.
    Numbers shades = {}; ///< Values on the scale, in place of the series' colours. NaN is grey.
    ColourScale scale = {ColourMap::Viridis, {0, 1}};
    bool coloursEdges = false; ///< By their ends.
    QString quantity = {};     ///< What the shades are of.
    std::optional<Key> sizeKey = {}, widthKey = {};
    std::optional<Classes> edgeClasses = {}; ///< They colour the edges.
    std::optional<Classes> shapeClasses = {};
    Style style = {};
    bool isRing = false; ///< Its vertices stand on a circle about the origin, and their names outside that.
    LazyTexts label = {};
    std::size_t labels = 0; ///< The most that are drawn unasked.
    IndexSet pinned = {};
    bool isMoving = false;
    NetworkHooks hooks = {};

    [[nodiscard]] std::size_t vertexOf(const Series& group, std::size_t point) const
    {
        return members[group.group][point];
    }
};

/// A slope on logarithmic axes, and what it means.
struct Guide {
    double slope;
    QString label;
};

/// Text, or a reference line with a label, that the user has put on a plot.
struct PlotNote {
    enum class Form : std::uint8_t { Text, Horizontal, Vertical };

    Form form;
    std::string scope; ///< Of its settings.
    QString text = {};
    QPointF shares = {}; ///< For text: where it starts, from the bottom left of the plot.
    double position = 0; ///< For a line: on its axis.
    QColor colour = {};
    Dashes dashes = Dashes::Dashed;
};

struct Panel {
    QString title;
    Axis x;
    Axis y;
    std::vector<Series> series = {};
    std::optional<Image> image = {};
    QRectF area = {0, 0, 1, 1}; ///< Its place within its card.
    QString note = {};          ///< Small print after the title.
    bool isMap = false;         ///< A picture that has a scale bar in place of axes.

    PanelHooks hooks = {};
    QString key = {};           ///< What edits know it by, if its place among the panels may change.
    bool isNamedByUser = false; ///< Its title has the user's name for a component, by which comparisons pair it.
    QString letter = {};
    Legend legend = Legend::Automatic;
    bool namesPoints = true;
    std::vector<Guide> guides = {};
    QString hint = {};                   ///< Stands on the screen where there is no note, and is left out of exports.
    std::optional<Network> network = {}; ///< With this it has no axes, and a unit is as long across as up.
    bool isTitleObvious = false;         ///< Its axes say as much, so in print the title and the note are left out.
    std::optional<bool> hasGrid = {};    ///< By default it has one on the screen, and in exports if both axes are logs.
    bool listsValues = false;            ///< In a table on the plot.
    std::vector<PlotNote> notes = {};
    std::vector<std::pair<QString, QString>> facts = {}; ///< Names and values, listed in place of a plot.
    std::vector<Interval> failing = {}; ///< Spans of x that are shaded, since a limit is exceeded there.

    [[nodiscard]] bool hasColourBar() const
    {
        return image && (image->colours == Image::Colours::Magnitude || image->colours == Image::Colours::Signed);
    }
};

struct Figure;

/// Controls that choose what a figure shows, such as a band.
struct View {
    std::vector<Parameter> controls;
    /// From a value for each control, and from the part of the owner's overrides that `overridesKey` names. It may be
    /// slow.
    std::function<Figure(const Settings& settings, const Settings& kept)> make;
    std::string overridesKey = {};
    bool isPending = false; ///< The figure that has it is a stand-in.
    /// The part of the overrides that holds the controls' values, so that they are saved and undone. With none, they
    /// last while the window is open.
    std::string settingsKey = {};

    /// A button beside the controls, which adds a step to the dataset.
    struct StepOffer {
        QString label;
        /// The step's flags for the controls' values. Without any, the button says `otherwise`.
        std::function<Settings(const Settings&)> flags;
        QString otherwise;
    };
    std::optional<StepOffer> offer = {};
    std::size_t styleControls = 0; ///< So many of the last controls stand under the button Style.

    /// A value for each control: the given one if that is valid, else its first.
    [[nodiscard]] Settings settingsFrom(const Settings& given) const;
};

/// Panels come in cards of equal make, which flow into as many columns as fit. Most figures are one card.
struct Figure {
    QString name; ///< A word or two, for a tab or a file.
    QString title;
    std::vector<Panel> panels;
    QSizeF cardSize = {880, 520}; ///< In an export. A window may squeeze it by a third.
    std::size_t panelsInCard = 0; ///< 0 for all.
    QString key = {};             ///< What edits know it by, if its name may change.
    QString font = {};
    double textScale = 1;    ///< Text of 12 pixels, and all lines and markers, are drawn so much larger.
    bool isForPrint = false; ///< All its text has one size.
    bool sharesX = false;    ///< Its panels zoom and pan across together.
    bool linksMaps = false;  ///< Its images zoom and pan together.
    std::shared_ptr<const View> view = {};
    Settings viewSettings = {}; ///< With which its view made it.
    bool isUnfinished = false;  ///< Making it again takes it further, as while a layout settles.
    /// Its images stand in a grid, as large as their shape allows, and the other panels beside or below them.
    bool fitsImages = false;
    bool hasLeadPanel = false; ///< In print, the first of its panels stands above all the others.

    [[nodiscard]] std::size_t cards() const { return panelsInCard == 0 ? 1 : panels.size() / panelsInCard; }
};

/// A key, or failing that the name.
[[nodiscard]] inline QString keyOf(const Figure& figure)
{
    return figure.key.isEmpty() ? figure.name : figure.key;
}

/// As its controls stand at first.
[[nodiscard]] Figure figureOf(View view);

/// What its view makes of these, under its own title.
[[nodiscard]] Figure remade(const Figure& figure, const Settings& settings, const Settings& kept);

/// Does the passes over a figure's numbers that drawing needs, so that the GUI thread need not.
void prepareToDraw(Figure& figure);

} // namespace spectau::ui
