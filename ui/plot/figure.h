#pragma once

#include "base/shared_span.h"

#include <QColor>
#include <QRectF>
#include <QStringList>

#include <functional>
#include <optional>
#include <string_view>

/// A plain description of a figure. The window, the exports and the report all draw the same one.
/// It holds no widget, so any thread may build it. All its text is plain text.
namespace spectau::ui {

using Numbers = SharedSpan<const double>;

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
};

struct Axis {
    QString title;
    QString unit = {};
    bool takesPrefix = false; ///< The unit gets the SI prefix that suits the visible range: ns, µs.
    bool isLog = false;
    bool isWhole = false;                              ///< Ticks stand only at whole numbers.
    bool isReversed = false;                           ///< For y: values rise downwards.
    std::function<QString(std::size_t)> category = {}; ///< If set, the name of position i + 1.
    std::size_t categories = 0;
    bool slantsLabels = false;          ///< For x: show as many names as possible, at an angle if need be.
    std::optional<Interval> range = {}; ///< By default, what shows all the data.
};

struct Series {
    enum class Style : std::uint8_t { Line, Points, LineAndPoints, Bars, HorizontalBars, Band };
    static constexpr int grey = -1;

    QString name; ///< In the legend, if the panel has several named series.
    Style style = Style::Line;
    Numbers x; ///< For lines and bands, NaN in y leaves a gap.
    Numbers y;
    Numbers lower = {}; ///< Error bars, or the edges of a Band.
    Numbers upper = {};
    int colour = 0; ///< Also picks the marker and the dashes, so that colour is never the only sign.
    bool isDashed = false;
    std::vector<bool> hollow = {};
    std::function<QString(std::size_t)> label = {};  ///< What a point is called. Drawn beside it where few are shown.
    std::function<QString(std::size_t)> detail = {}; ///< More lines for the hover text.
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
};

struct Panel {
    QString title;
    Axis x;
    Axis y;
    std::vector<Series> series = {};
    std::optional<Image> image = {};
    QRectF area = {0, 0, 1, 1}; ///< Its place within its card.
    QString note = {};          ///< Small print after the title.
    bool isThumbnail = false;   ///< A picture that goes without axes while it is small.

    /// If set, the series that this panel adds for the cell under the cursor in one of the figure's images.
    std::function<Series(std::size_t row, std::size_t column)> atCursor = {};
};

/// Panels come in cards of equal make, which flow into as many columns as fit. Most figures are one card.
struct Figure {
    QString name; ///< A word or two, for a tab or a file.
    QString title;
    std::vector<Panel> panels;
    QSizeF cardSize = {880, 520}; ///< In an export. A window may squeeze it by a third.
    std::size_t panelsInCard = 0; ///< 0 for all.

    [[nodiscard]] std::size_t cards() const { return panelsInCard == 0 ? 1 : panels.size() / panelsInCard; }
};

} // namespace spectau::ui
