#include "ui/plot/render/figure_export.h"

#include "base/error.h"
#include "base/text.h"
#include "ui/plot/model/typeset.h"
#include "ui/plot/render/figure_scene.h"
#include "ui/plot/render/layout.h"
#include "ui/plot/render/text.h"

#include <QBuffer>
#include <QPainter>
#include <QPdfWriter>
#include <QRegularExpression>
#include <QSvgGenerator>

namespace spectau::ui {
namespace {

constexpr double titleHeight = 34;
constexpr double pageMargin = 8;

double roomAbove(const Figure& figure)
{
    return figure.title.isEmpty() ? 0 : titleHeight;
}

double resolutionOf(const Figure& figure)
{
    return (figure.isForPrint ? 600.0 : 300.0) / 96;
}

} // namespace

QSizeF exportSize(const Figure& figure, double width)
{
    const QSizeF size = naturalSize(figure, width) + QSizeF(2 * pageMargin, roomAbove(figure) + pageMargin);
    return figure.cards() > 1 ? size * std::max(1.0, figure.textScale)
                              : size; // Cards cannot give up room to larger text.
}

void paintFigure(QPainter& painter, const Figure& figure, QSizeF size, double resolution)
{
    Theme theme = Theme::paper();
    theme.family = figure.font;
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.fillRect(QRectF({}, size), theme.plot);
    painter.scale(figure.textScale, figure.textScale);
    size /= figure.textScale;

    const QFont font = theme.font(15);
    painter.setPen(theme.text);
    painter.setFont(font);
    drawText(painter, {pageMargin + 5, 25}, elided(figure.title, font, size.width() - 4 * pageMargin));

    Figure still = figure;
    for (Panel& panel : still.panels)
        panel.hint.clear();
    FigureScene scene(std::move(still), theme);
    const double edge = figure.isForPrint ? 0 : pageMargin;
    const QRectF source({}, size - QSizeF(2 * edge, roomAbove(figure) + edge));
    scene.arrange(source.size(), resolution * figure.textScale);
    scene.scene().render(&painter, source.translated(edge, roomAbove(figure)), source);
    painter.restore();
}

QImage imageOf(const Figure& figure, QSizeF size, double resolution)
{
    QImage image((size * resolution).toSize(), QImage::Format_RGB32);
    image.fill(Qt::white);
    QPainter painter(&image);
    painter.scale(resolution, resolution);
    paintFigure(painter, figure, size, resolution);
    return image;
}

QImage printedImageOf(const Figure& figure, QSizeF size)
{
    QImage image = imageOf(figure, size, resolutionOf(figure));
    image.setDotsPerMeterX(int(std::lround(1000 * pixelsInMillimetre * resolutionOf(figure))));
    image.setDotsPerMeterY(image.dotsPerMeterX());
    return image;
}

QByteArray svgOf(const Figure& figure, QSizeF size)
{
    QBuffer buffer;
    QSvgGenerator generator;
    generator.setOutputDevice(&buffer);
    generator.setResolution(96);
    generator.setSize(size.toSize());
    generator.setViewBox(QRectF({}, size));
    generator.setTitle(plainText(figure.title).toHtmlEscaped()); // Qt writes it as it is.
    generator.setDescription("Made with Spectau");
    QPainter painter(&generator);
    paintFigure(painter, figure, size, figure.isForPrint ? resolutionOf(figure) : 2);
    painter.end();

    // Qt opens a group at every change of state, used or not; and XML allows no control characters.
    QString svg = QString::fromUtf8(buffer.data());
    svg.remove(QRegularExpression(R"(<g [^>]*>\s*</g>\s*|[\x01-\x08\x0B\x0C\x0E-\x1F])"));
    svg.replace(R"(font-family="Liberation Sans")", R"(font-family="Liberation Sans, Arial, Helvetica, sans-serif")");
    // Qt takes the size in whole pixels, and a journal wants it to the millimetre.
    svg.replace(QRegularExpression(R"(<svg width="[^"]*" height="[^"]*")"),
                QString(R"(<svg width="%1mm" height="%2mm")")
                    .arg(size.width() / pixelsInMillimetre)
                    .arg(size.height() / pixelsInMillimetre));
    return svg.toUtf8();
}

QByteArray pdfOf(const QString& title, QSizeF pageSize, const std::function<void(QPainter&, QPdfWriter&)>& paint)
{
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QPdfWriter writer(&buffer);
    writer.setTitle(title);
    writer.setCreator("Spectau");
    writer.setResolution(96);
    writer.setPageSize(QPageSize(pageSize * 0.75, QPageSize::Point, {}, QPageSize::ExactMatch));
    writer.setPageMargins({});
    QPainter painter(&writer);
    painter.setRenderHint(QPainter::LosslessImageRendering);
    paint(painter, writer);
    painter.end();
    return buffer.data();
}

void saveFigure(const Figure& figure, QSizeF size, const std::filesystem::path& path)
{
    const std::string ending = toLower(path.extension().string());
    QByteArray bytes;
    if (QBuffer buffer(&bytes); ending == ".png")
        printedImageOf(figure, size).save(&buffer, "PNG");
    else if (ending == ".svg")
        bytes = svgOf(figure, size);
    else if (ending == ".pdf")
        bytes = pdfOf(plainText(figure.title), size, [&](QPainter& painter, QPdfWriter&) {
            paintFigure(painter, figure, size, resolutionOf(figure));
        });
    else
        throw OutputError("a figure's name must end in .png, .svg or .pdf").within(path.string());
    system::writeFile(path, {bytes.data(), std::size_t(bytes.size())});
}

} // namespace spectau::ui
