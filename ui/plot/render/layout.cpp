#include "ui/plot/render/layout.h"

#include "base/parallel.h"
#include "ui/plot/render/frame_sizes.h"

#include <algorithm>

namespace spectau::ui {
namespace {

constexpr double colourBarRoom = 68;
constexpr QSizeF aroundImage(10, 29); ///< What a map's title and margins take.

bool haveSameColourBar(const Panel& a, const Panel& b)
{
    return a.image && b.image && a.hasColourBar() && b.hasColourBar() && !a.image->margins &&
           a.image->scale() == b.image->scale() && a.image->quantity == b.image->quantity;
}

/// The columns that give cards the most room without making them too narrow. If the cards fit no way, the most.
std::size_t columnsFor(const Figure& figure, QSizeF size)
{
    const auto most =
        std::clamp<std::size_t>(std::size_t(size.width() / (0.67 * figure.cardSize.width())), 1, figure.cards());
    std::size_t best = most;
    double bestScale = 0.7;
    for (std::size_t columns = 1; columns <= most; ++columns) {
        const double scale =
            std::min(size.width() / double(columns) / figure.cardSize.width(),
                     size.height() / double(divideUp(figure.cards(), columns)) / figure.cardSize.height());
        if (scale > bestScale) {
            bestScale = scale;
            best = columns;
        }
    }
    return best;
}

double cardHeightIn(const Figure& figure, double room, bool hasSeveralRows, bool mayGrow)
{
    const double height =
        std::min(room, figure.cards() > 1 ? (hasSeveralRows ? 1.3 : 1.8) * figure.cardSize.height() : HUGE_VAL);
    if (!mayGrow)
        return height;
    const bool isStacked = figure.panels.size() > 1 && figure.panels[1].area.y() > 0;
    const double least = hasSeveralRows ? 0.72 * figure.cardSize.height()
                                        : std::min(220.0, figure.cardSize.height()) * (isStacked ? 1 : 0.6);
    // Beside a table or another figure, there is too little room to scroll through the names.
    const double forNames =
        figure.panels.size() == 1 && room > 400 ? heightToNameRows(figure.panels[0], leastNamePitch) : 0;
    return std::max(height >= least ? height : least / 0.8, forNames);
}

Layout layoutOfCards(const Figure& figure, QSizeF size, bool mayGrow)
{
    const std::size_t columns = columnsFor(figure, size);
    const auto rows = double(divideUp(figure.cards(), columns));
    const QSizeF card(size.width() / double(columns), cardHeightIn(figure, size.height() / rows, rows > 1, mayGrow));
    const std::size_t inCard = figure.panels.size() / figure.cards();
    Layout layout{{}, std::floor(rows * card.height() + 0.01)};
    for (std::size_t i = 0; i < figure.panels.size(); ++i) {
        const std::size_t row = i / inCard / columns;
        const QRectF& area = figure.panels[i].area;
        layout.placings.push_back(
            {{(double(i / inCard % columns) + area.x()) * card.width(), (double(row) + area.y()) * card.height(),
              area.width() * card.width(), area.height() * card.height()}});
        if (i > 0 && haveSameColourBar(figure.panels[i - 1], figure.panels[i]) &&
            layout.placings[i - 1].bounds.top() == layout.placings[i].bounds.top())
            layout.placings[i - 1].hidesColourBar = true;
    }
    return layout;
}

/// The images of a figure in a grid, and its other panels.
struct ImageGrid {
    const Figure& figure;
    std::size_t columns;
    std::vector<std::size_t> images = {};
    std::vector<std::size_t> plots = {};
    double aspect = 1; ///< Of the first image: its width over its height.
    QSizeF around = aroundImage;

    ImageGrid(const Figure& whole, std::size_t across) : figure(whole), columns(across)
    {
        for (std::size_t i = 0; i < figure.panels.size(); ++i) {
            const std::optional<Image>& image = figure.panels[i].image;
            if (image && images.empty()) {
                aspect = std::clamp(double(image->columns) / double(image->rows), 0.25, 4.0);
                around += QSizeF(0, image->colours == Image::Colours::Categories ? 18 : 0);
            }
            (image ? images : plots).push_back(i);
        }
    }

    [[nodiscard]] double rows() const { return double(divideUp(images.size(), columns)); }

    /// Of neighbours with one colour bar, the last has it. If all have the same, it ends the first row.
    [[nodiscard]] bool showsBar(std::size_t place) const
    {
        const auto isLike = [&](std::size_t other) {
            return haveSameColourBar(figure.panels[images[place]], figure.panels[other]);
        };
        if (std::ranges::all_of(images, isLike))
            return place + 1 == std::min(columns, images.size());
        return figure.panels[images[place]].hasColourBar() &&
               ((place + 1) % columns == 0 || place + 1 == images.size() || !isLike(images[place + 1]));
    }

    [[nodiscard]] double barRoomOf(std::size_t column) const
    {
        for (std::size_t place = column; place < images.size(); place += columns)
            if (showsBar(place))
                return colourBarRoom;
        return 0;
    }

    [[nodiscard]] double barRoom() const
    {
        double room = 0;
        for (std::size_t column = 0; column < columns; ++column)
            room += barRoomOf(column);
        return room;
    }

    /// The height of an image, if the grid has this size.
    [[nodiscard]] double imageHeightIn(QSizeF size) const
    {
        return std::min(((size.width() - barRoom()) / double(columns) - around.width()) / aspect,
                        size.height() / rows() - around.height());
    }

    [[nodiscard]] QSizeF sizeAt(double imageHeight) const
    {
        return {double(columns) * (imageHeight * aspect + around.width()) + barRoom(),
                rows() * (imageHeight + around.height())};
    }

    void placeImages(const QRectF& room, std::vector<Placing>& placings) const
    {
        const QSizeF cell((room.width() - barRoom()) / double(columns), room.height() / rows());
        double left = 0;
        for (std::size_t place = 0; place < images.size(); ++place) {
            const std::size_t row = place / columns;
            left = place % columns == 0 ? room.left() : left;
            const double bar = showsBar(place) ? colourBarRoom : 0;
            placings[images[place]] = {
                {left, room.top() + double(row) * cell.height(), cell.width() + bar, cell.height()},
                bar == 0,
                {0, 0, bar + aroundImage.width() / 2, 0}};
            left += cell.width() + barRoomOf(place % columns);
        }
    }

    /// One above the other, or side by side. Each gets room by the height of its area.
    void placePlots(const QRectF& room, bool isStacked, std::vector<Placing>& placings) const
    {
        double all = 0;
        for (const std::size_t i : plots)
            all += figure.panels[i].area.height();
        QRectF next = room;
        for (const std::size_t i : plots) {
            const double share = figure.panels[i].area.height() / all;
            next.setSize(isStacked ? QSizeF(room.width(), share * room.height())
                                   : QSizeF(share * room.width(), room.height()));
            placings[i] = {next};
            next.translate(isStacked ? 0 : next.width(), isStacked ? next.height() : 0);
        }
    }
};

Layout layoutOfImages(const Figure& figure, QSizeF size)
{
    ImageGrid grid(figure, 1);
    const QSizeF forPlots = grid.plots.empty()
                                ? QSizeF(0, 0)
                                : QSizeF(std::max(0.32 * size.width(), 250.0), std::max(0.3 * size.height(), 190.0));
    struct Choice {
        std::size_t columns = 1;
        bool isAbove = false;
        double imageHeight = 20;
        double merit = -HUGE_VAL;
    } best;
    for (grid.columns = 1; grid.columns <= grid.images.size(); ++grid.columns) {
        for (const bool isAbove : {true, false}) {
            const double height =
                grid.imageHeightIn(size - (isAbove ? QSizeF(0, forPlots.height()) : QSizeF(forPlots.width(), 0)));
            // Maps are read best in a row over a wide plot.
            if (const double merit = height * (isAbove && grid.images.size() > 1 && grid.rows() == 1 ? 1.15 : 1);
                merit > best.merit)
                best = {grid.columns, isAbove, std::max(height, 20.0), merit};
        }
    }
    grid.columns = best.columns;
    const QSizeF taken = grid.sizeAt(best.imageHeight);
    QRectF images({}, taken);
    images.moveCenter(QRectF({}, size).center());
    QRectF plots({}, size);
    if (!grid.plots.empty() && best.isAbove) {
        images.moveTop(0);
        plots.setTop(images.bottom());
    } else if (!grid.plots.empty()) {
        images.moveLeft(0);
        plots.setLeft(images.right());
    }
    Layout layout{std::vector<Placing>(figure.panels.size()), size.height()};
    grid.placeImages(images, layout.placings);
    grid.placePlots(plots, !best.isAbove, layout.placings);
    return layout;
}

bool hasImagesToFit(const Figure& figure)
{
    return figure.fitsImages &&
           std::ranges::any_of(figure.panels, [](const Panel& panel) { return panel.image.has_value(); });
}

} // namespace

Layout layoutOf(const Figure& figure, QSizeF size, bool mayGrow)
{
    return hasImagesToFit(figure) ? layoutOfImages(figure, size) : layoutOfCards(figure, size, mayGrow);
}

double heightOfImages(const Figure& figure, double width)
{
    ImageGrid grid(figure, 1);
    const double forPlots = grid.plots.empty() ? 0 : std::clamp(0.27 * width, 215.0, 240.0);
    if (grid.images.size() == 1 && width > 600 && !grid.plots.empty())
        return std::clamp(grid.sizeAt(grid.imageHeightIn({0.58 * width, 0.5 * width})).height(), 280.0, 0.5 * width);
    // As many in a row as can be 110 pixels wide, and rows of one length.
    for (grid.columns = grid.images.size(); grid.columns > 1; --grid.columns)
        if (grid.imageHeightIn({width, HUGE_VAL}) * grid.aspect >= 110)
            break;
    grid.columns = divideUp(grid.images.size(), std::size_t(grid.rows()));
    return grid.sizeAt(std::min(grid.imageHeightIn({width, HUGE_VAL}), 440.0)).height() + forPlots;
}

double heightToNameRows(const Panel& panel, double pitch)
{
    constexpr std::size_t mostNamedRows = 64;
    if (!panel.image || !panel.image->margins || panel.image->rows > mostNamedRows)
        return 0;
    // Besides the rows there are the names of the columns, a legend, and the margin.
    const MarginArea above((*panel.image->margins)[1], Domain::Columns, HUGE_VAL);
    return pitch * double(panel.image->rows) + above.depth() + 150;
}

QSizeF naturalSize(const Figure& figure, double width)
{
    if (hasImagesToFit(figure))
        return {figure.cardSize.width(), heightOfImages(figure, figure.cardSize.width())};
    const auto most =
        std::clamp<std::size_t>(std::size_t(std::lround(width / figure.cardSize.width())), 1, figure.cards());
    const std::size_t rows = divideUp(figure.cards(), most);
    const double forNames = figure.panels.size() == 1 ? heightToNameRows(figure.panels[0], 12) : 0;
    return {double(divideUp(figure.cards(), rows)) * figure.cardSize.width(),
            std::max(double(rows) * figure.cardSize.height(), forNames)};
}

void align(std::vector<Placing>& placings, const std::vector<Panel>& panels)
{
    const std::vector<Placing> own = placings;
    const auto isNear = [](double a, double b) { return std::abs(a - b) < 0.5; };
    for (std::size_t i = 0; i < own.size(); ++i) {
        for (std::size_t j = 0; j < own.size(); ++j) {
            const QRectF& a = own[i].bounds;
            const QRectF& b = own[j].bounds;
            const bool areAlike = panels[i].isMap == panels[j].isMap && panels[i].facts.empty() &&
                                  panels[j].facts.empty() && !panels[i].network && !panels[j].network &&
                                  panels[i].image.has_value() == panels[j].image.has_value() &&
                                  bool(panels[i].y.category) == bool(panels[j].y.category);
            if (!areAlike || a.isEmpty() || b.isEmpty())
                continue;
            QMarginsF& insets = placings[i].insets;
            const bool isSameSize = isNear(a.width(), b.width()) && isNear(a.height(), b.height());
            if (isSameSize || (isNear(a.top(), b.top()) && isNear(a.bottom(), b.bottom()))) {
                insets.setTop(std::max(insets.top(), own[j].insets.top()));
                insets.setBottom(std::max(insets.bottom(), own[j].insets.bottom()));
            }
            if (isSameSize || (isNear(a.left(), b.left()) && isNear(a.right(), b.right()))) {
                insets.setLeft(std::max(insets.left(), own[j].insets.left()));
                insets.setRight(std::max(insets.right(), own[j].insets.right()));
            }
        }
    }
}

} // namespace spectau::ui
