#include "ui/plot/figure_export.h"

#include "base/error.h"
#include "base/text.h"
#include "ui/plot/figure_scene.h"

#include <QBuffer>
#include <QPainter>
#include <QPdfWriter>
#include <QRegularExpression>
#include <QSvgGenerator>

namespace spectau::ui {
namespace {

constexpr double titleHeight = 34;
constexpr double margin = 8;
constexpr double printResolution = 300.0 / 96;

QByteArray pngOf(const Figure& figure, QSizeF size)
{
    QImage image = imageOf(figure, Theme::light(), size, printResolution);
    image.setDotsPerMeterX(int(std::lround(300 / 0.0254)));
    image.setDotsPerMeterY(image.dotsPerMeterX());
    QBuffer buffer;
    image.save(&buffer, "PNG");
    return buffer.data();
}

} // namespace

QSizeF exportSize(const Figure& figure, double width)
{
    return FigureScene::naturalSize(figure, width) + QSizeF(2 * margin, titleHeight + margin);
}

void paintFigure(QPainter& painter, const Figure& figure, const Theme& theme, QSizeF size, double resolution)
{
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.fillRect(QRectF({}, size), theme.plot);
    painter.setPen(theme.text);
    painter.setFont(plotFont(15, true));
    painter.drawText(
        QPointF(margin + 6, 25),
        QFontMetricsF(plotFont(15, true)).elidedText(figure.title, Qt::ElideMiddle, size.width() - 4 * margin));

    FigureScene scene(figure, theme);
    const QRectF source({}, size - QSizeF(2 * margin, titleHeight + margin));
    scene.arrange(source.size(), resolution);
    scene.scene().render(&painter, source.translated(margin, titleHeight), source);
    painter.restore();
}

QImage imageOf(const Figure& figure, const Theme& theme, QSizeF size, double resolution)
{
    QImage image((size * resolution).toSize(), QImage::Format_RGB32);
    image.fill(theme.plot);
    QPainter painter(&image);
    painter.scale(resolution, resolution);
    paintFigure(painter, figure, theme, size, resolution);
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
    generator.setTitle(figure.title.toHtmlEscaped()); // Qt writes it as it is.
    generator.setDescription("Made with Spectau");
    QPainter painter(&generator);
    paintFigure(painter, figure, Theme::light(), size, 2);
    painter.end();

    // Qt opens a group at every change of state, used or not; and XML allows no control characters.
    QString svg = QString::fromUtf8(buffer.data());
    svg.remove(QRegularExpression(R"(<g [^>]*>\s*</g>\s*|[\x01-\x08\x0B\x0C\x0E-\x1F])"));
    svg.replace(R"(font-family="Liberation Sans")", R"(font-family="Liberation Sans, Arial, Helvetica, sans-serif")");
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

void saveFigure(const Figure& figure, const std::filesystem::path& path)
{
    const QSizeF size = exportSize(figure);
    const std::string ending = lowered(path.extension().string());
    QByteArray bytes;
    if (ending == ".png")
        bytes = pngOf(figure, size);
    else if (ending == ".svg")
        bytes = svgOf(figure, size);
    else if (ending == ".pdf")
        bytes = pdfOf(figure.title, size, [&](QPainter& painter, QPdfWriter&) {
            paintFigure(painter, figure, Theme::light(), size, printResolution);
        });
    else
        throw OutputError("{}: a figure's name must end in .png, .svg or .pdf", path.string());
    system::writeFile(path, {bytes.data(), std::size_t(bytes.size())});
}

} // namespace spectau::ui
