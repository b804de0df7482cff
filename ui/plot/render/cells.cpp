#include "ui/plot/render/cells.h"

#include <QPainter>

#include <algorithm>

namespace spectau::ui {
namespace {

QImage coloured(const Image& image, const Theme& theme)
{
    const bool categorical = image.colours == Image::Colours::Categories;
    std::array<QRgb, 256> table{};
    for (std::size_t i = 0; i < table.size(); ++i)
        table[i] = categorical ? theme.series(int(i)).rgb() : scaleColour(image.scale(), double(i) / 255);
    for (std::size_t i = 0; i < std::min(image.categoryColours.size(), table.size()); ++i)
        table[i] = 0xFF000000 | image.categoryColours[i];
    const QRgb missing = categorical                            ? theme.grid.rgb()
                         : image.scale().map == ColourMap::Grey ? 0xFFCC79A7
                                                                : 0xFF969696;
    const double scale = categorical ? 1 : image.range.width() > 0 ? 255 / image.range.width() : 0;

    QImage result(int(image.columns), int(image.rows), QImage::Format_RGB32);
    auto* pixels = reinterpret_cast<QRgb*>(result.bits());
    std::ranges::copy(image.given, pixels);
    Pieces(image.values.size(), 1).forEach([&](std::size_t, Range range) {
        for (std::size_t i = range.begin; i < range.end; ++i) {
            const double place = (image.values[i] - image.range.low) * scale;
            pixels[i] = std::isfinite(place) ? table[std::size_t(std::clamp(place + 0.5, 0.0, 255.0))] : missing;
        }
    });
    return result;
}

/// Along one axis: for each pixel of a layer, where its edges are among the cells, from 0.
struct Sampling {
    double first;
    double step;

    [[nodiscard]] double edge(int pixel) const { return first + step * pixel; }
    [[nodiscard]] std::size_t cell(int pixel, std::size_t cells) const
    {
        return std::size_t(std::clamp(edge(pixel) + step / 2, 0.0, double(cells) - 1));
    }
    /// Whether the pixel shows any marked line of cells; true throughout if none is marked.
    [[nodiscard]] std::vector<bool> lit(int pixels, std::size_t cells, const std::optional<Link>& link,
                                        const Selection& selection) const
    {
        std::vector<bool> shows(std::size_t(pixels), true);
        for (int p = 0; p < pixels && link && selection[link->domain].count() > 0; ++p) {
            bool any = selection[link->domain].has(link->item(cell(p, cells)));
            for (auto i = std::size_t(std::max(edge(p), 0.0)); double(i) + 0.5 < edge(p + 1) && i < cells && !any; ++i)
                any = step > 1 && selection[link->domain].has(link->item(i));
            shows[std::size_t(p)] = any;
        }
        return shows;
    }
};

void veil(QImage& layer, const Canvas& canvas, const Image& image, const Sampling& across, const Sampling& down)
{
    const Selection& selection = canvas.selection;
    const std::vector<bool> litRows = down.lit(layer.height(), image.rows, image.rowLink, selection);
    const std::vector<bool> litColumns = across.lit(layer.width(), image.columns, image.columnLink, selection);
    const bool marksCells = image.cellLink && selection[image.cellLink->domain].count() > 0;
    const bool marksRows = image.rowLink && selection[image.rowLink->domain].count() > 0;
    const QRgb quarterOfBackground = (canvas.theme.plot.rgb() >> 2) & 0x3F3F3F;
    const int tick = int(5 * canvas.resolution); // One row among thousands needs a sign that can be found.
    for (int y = 0; y < layer.height(); ++y) {
        auto* pixels = reinterpret_cast<QRgb*>(layer.scanLine(y));
        const std::size_t row = down.cell(y, image.rows);
        for (int x = 0; x < layer.width(); ++x) {
            const bool isLit = litRows[std::size_t(y)] && litColumns[std::size_t(x)] &&
                               (!marksCells || selection[image.cellLink->domain].has(image.cellLink->item(
                                                   row * image.columns + across.cell(x, image.columns))));
            if (marksRows && litRows[std::size_t(y)] && x < tick)
                pixels[x] = canvas.theme.text.rgb();
            else if (!isLit)
                pixels[x] = 0xFF000000 | (((pixels[x] >> 2) & 0x3F3F3F) + 3 * quarterOfBackground);
        }
    }
}

void writeValues(const Canvas& canvas, const Image& image, const QImage& colours)
{
    canvas.painter.setFont(canvas.theme.font(11));
    for (std::size_t i = 0; i < image.values.size(); ++i) {
        const QPoint cell(int(i % image.columns), int(i / image.columns));
        const QPointF centre = canvas.projection.at(cell.x() + 1, cell.y() + 1);
        canvas.painter.setPen(qGray(colours.pixel(cell)) > 130 ? Qt::black : Qt::white);
        if (std::isfinite(image.values[i]) && canvas.projection.area.adjusted(12, 5, -12, -5).contains(centre))
            canvas.painter.drawText(centre + QPointF(-11, 4), QString::number(image.values[i], 'f', 2));
    }
}

} // namespace

std::shared_ptr<const CellColours> coloursOf(const Image& image, const Theme& theme)
{
    if (const auto& own = image.cells; own && own->scale == image.scale() &&
                                       (own->isDark == theme.isDark || image.colours != Image::Colours::Categories))
        return own;
    CellColours colours{{coloured(image, theme)}, image.scale(), theme.isDark};
    // The longer side is halved first, since a tall heat map is shown with all its columns.
    for (QSize size = colours.levels[0].size(); std::max(size.width(), size.height()) > 1024;) {
        size = {2 * size.width() > size.height() ? (size.width() + 1) / 2 : size.width(),
                2 * size.height() > size.width() ? (size.height() + 1) / 2 : size.height()};
        colours.levels.push_back(colours.levels.back().scaled(size, Qt::IgnoreAspectRatio, Qt::SmoothTransformation));
    }
    return std::make_shared<const CellColours>(std::move(colours));
}

void drawCells(const Canvas& canvas, const Image& image, const CellColours& colours)
{
    const Projection& projection = canvas.projection;
    const QRectF whole(projection.at(0.5, 0.5), projection.at(double(image.columns) + 0.5, double(image.rows) + 0.5));
    const QRectF shown = whole & projection.area;
    if (shown.isEmpty())
        return;

    const QSizeF room = whole.size() * canvas.resolution;
    const QImage* level = &colours.levels.front();
    for (const QImage& smaller : colours.levels)
        if (smaller.width() >= std::min(room.width(), double(image.columns)) &&
            smaller.height() >= std::min(room.height(), double(image.rows)))
            level = &smaller;

    // It is magnified here, since viewers of SVG and PDF would blur a small image.
    QImage layer((shown.size() * canvas.resolution).toSize().expandedTo({1, 1}), QImage::Format_RGB32);
    const auto samplingOf = [&](QSizeF cells) {
        const double perX = cells.width() / whole.width();
        const double perY = cells.height() / whole.height();
        return std::array{Sampling{(shown.left() - whole.left()) * perX, shown.width() / layer.width() * perX},
                          Sampling{(shown.top() - whole.top()) * perY, shown.height() / layer.height() * perY}};
    };
    std::array<Sampling, 2> sampling = samplingOf(level->size());
    const QRect part = QRectF(QPointF(sampling[0].first, sampling[1].first),
                              QPointF(sampling[0].edge(layer.width()), sampling[1].edge(layer.height())))
                           .toAlignedRect() &
                       level->rect();
    if (part.isEmpty())
        return;
    const QSize reduced(int(std::ceil(part.width() / std::max(sampling[0].step, 1.0))),
                        int(std::ceil(part.height() / std::max(sampling[1].step, 1.0))));
    const QImage view(level->constScanLine(part.top()) + sizeof(QRgb) * std::size_t(part.left()), part.width(),
                      part.height(), level->bytesPerLine(), QImage::Format_RGB32);
    const QImage source = view.scaled(reduced, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
    const auto within = [](const Sampling& along, int start, double scale) {
        return Sampling{(along.first - start) * scale, along.step * scale};
    };
    sampling = {within(sampling[0], part.left(), double(reduced.width()) / part.width()),
                within(sampling[1], part.top(), double(reduced.height()) / part.height())};

    std::vector<std::size_t> columns(std::size_t(layer.width()));
    for (int x = 0; x < layer.width(); ++x)
        columns[std::size_t(x)] = sampling[0].cell(x, std::size_t(source.width()));
    for (int y = 0; y < layer.height(); ++y) {
        const auto* row =
            reinterpret_cast<const QRgb*>(source.constScanLine(int(sampling[1].cell(y, std::size_t(source.height())))));
        std::ranges::transform(columns, reinterpret_cast<QRgb*>(layer.scanLine(y)),
                               [&](std::size_t column) { return row[column]; });
    }
    if (!canvas.selection.isEmpty()) {
        sampling = samplingOf(colours.levels.front().size());
        veil(layer, canvas, image, sampling[0], sampling[1]);
    }
    canvas.painter.drawImage(shown, layer);
    if (image.writesValues && whole.width() > 30 * double(image.columns) && whole.height() > 13 * double(image.rows))
        writeValues(canvas, image, colours.levels.front());
}

} // namespace spectau::ui
