#include "ui/report/report.h"

#include "base/error.h"
#include "base/text.h"
#include "ui/plot/model/typeset.h"
#include "ui/plot/render/figure_export.h"
#include "ui/report/html.h"
#include "ui/report/report_text.h"

#include <QAbstractTextDocumentLayout>
#include <QPainter>
#include <QPdfWriter>
#include <QTextBlock>
#include <QTextCursor>
#include <QTextDocument>

namespace spectau::ui {
namespace {

/// The narrowest arrangement that is not tall, so that the text shrinks as little as it can to fit the page.
QSizeF sizeInReport(const Figure& figure)
{
    for (const double width : {700.0, 1000.0, 1300.0})
        if (const QSizeF size = exportSize(figure, width); size.height() < 0.9 * size.width())
            return size;
    return exportSize(figure, 1600);
}

/// Fills a document with the report, and returns its figures. They are images named by their index, which `picture`
/// provides, at most as large as `room`.
std::vector<Figure> fill(QTextDocument& document, const Report& report, QSizeF room,
                         const std::function<QImage(const Figure&, QSizeF shown)>& picture)
{
    document.clear();
    document.setDefaultFont(plotFont(13));
    document.setDefaultStyleSheet(html::style());
    std::vector<Figure> figures;
    const QString body = reportBody(report, [&](const Figure& figure) {
        const QSizeF natural = sizeInReport(figure);
        const QSizeF size = natural.scaled(room.boundedTo(natural), Qt::KeepAspectRatio);
        const QString name = QString::number(figures.size());
        figures.push_back(figure);
        document.addResource(QTextDocument::ImageResource, QUrl(name), picture(figure, size));
        return QString(R"(<img src="%1" width="%2" height="%3">)")
            .arg(name)
            .arg(int(size.width()))
            .arg(int(size.height()));
    });
    document.setHtml("<body>" + body + "</body>");
    return figures;
}

/// It has no name if the block is no figure.
QTextImageFormat imageIn(const QTextBlock& block)
{
    return block.begin().atEnd() ? QTextImageFormat() : block.begin().fragment().charFormat().toImageFormat();
}

/// The document holds clear images in place of the figures. Each is drawn over its own as vectors.
void paintFigures(QPainter& painter, const QTextDocument& document, const std::vector<Figure>& figures,
                  const QRectF& page)
{
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        const QTextImageFormat image = imageIn(block);
        if (image.name().isEmpty())
            continue;
        const QPointF corner = block.layout()->position() + block.layout()->lineAt(0).position();
        if (!page.contains(corner + QPointF(1, 1)))
            continue;
        const Figure& figure = figures[image.name().toUInt()];
        const QSizeF size = sizeInReport(figure);
        painter.save();
        painter.translate(corner);
        painter.scale(image.width() / size.width(), image.width() / size.width());
        paintFigure(painter, figure, size, 2.5);
        painter.restore();
    }
}

/// A figure that would leave much of a page empty is made smaller to fit there, and a heading stays with its text.
void fillPages(QTextDocument& document)
{
    const double page = document.pageSize().height();
    const auto boxOf = [&](const QTextBlock& block) { return document.documentLayout()->blockBoundingRect(block); };
    for (QTextBlock block = document.begin().next(); block.isValid(); block = block.next()) {
        QTextImageFormat image = imageIn(block);
        const double left = page - std::fmod(boxOf(block.previous()).bottom(), page) - 44;
        const int level = block.blockFormat().headingLevel();
        const bool isParted = block.next().isValid() &&
                              std::floor(boxOf(block.next()).bottom() / page) > std::floor(boxOf(block).top() / page);
        QTextCursor cursor(block);
        if (!image.name().isEmpty() && left < image.height() && left > 0.62 * image.height()) {
            image.setWidth(std::floor(image.width() * left / image.height()));
            image.setHeight(std::floor(left));
            cursor.movePosition(QTextCursor::EndOfBlock, QTextCursor::KeepAnchor);
            cursor.setCharFormat(image);
        } else if (level > 0 && (std::fmod(boxOf(block).top(), page) > page - (level == 1 ? 190 : 110) || isParted)) {
            QTextBlockFormat format;
            format.setPageBreakPolicy(QTextFormat::PageBreak_AlwaysBefore);
            cursor.mergeBlockFormat(format);
        } else {
            continue;
        }
        // By itself Qt lays out only what is near the change, and leaves later blocks with no lines.
        document.markContentsDirty(0, document.characterCount());
    }
}

QByteArray reportPdf(const Report& report)
{
    const QRectF text = QRectF({}, a4Paper).adjusted(60, 60, -60, -70);
    QTextDocument document;
    document.setUseDesignMetrics(true);
    const std::vector<Figure> figures =
        fill(document, report, QSizeF(text.width(), 0.5 * text.height()), [](const Figure&, QSizeF) {
            QImage clear(1, 1, QImage::Format_ARGB32);
            clear.fill(Qt::transparent);
            return clear;
        });
    document.setDocumentMargin(0);
    document.setPageSize(text.size());
    fillPages(document);

    return pdfOf(report.title, a4Paper, [&](QPainter& painter, QPdfWriter& writer) {
        for (int page = 0; page < document.pageCount(); ++page) {
            if (page > 0)
                writer.newPage();
            const QRectF part(QPointF(0, page * text.height()), text.size());
            painter.save();
            painter.translate(text.topLeft() - part.topLeft());
            // A line that starts the next page touches this one, and would be left on it as hidden text.
            document.drawContents(&painter, part.adjusted(0, 0, 0, -2));
            paintFigures(painter, document, figures, part);
            painter.restore();
            painter.setFont(plotFont(11));
            painter.setPen(Theme::light().muted);
            painter.drawText(QRectF(0, text.bottom() + 20, a4Paper.width(), 20), Qt::AlignCenter,
                             QString("%1 of %2").arg(page + 1).arg(document.pageCount()));
        }
    });
}

} // namespace

QString reportHtml(const Report& report)
{
    const QString body = reportBody(report, [&](const Figure& figure) {
        return QString(R"(<img alt="%1" src="data:image/svg+xml;base64,%2">)")
            .arg(plainText(figure.title).toHtmlEscaped(),
                 QString::fromLatin1(svgOf(figure, sizeInReport(figure)).toBase64()));
    });
    return QString(
               "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
               "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>%1</title>\n<style>%2"
               "body { max-width: 1000px; margin: 32px auto; padding: 0 16px; font-size: 15px; line-height: 1.4; }\n"
               ".cell { font-size: 13px; padding: 3px 10px; font-variant-numeric: tabular-nums; }\n"
               "img { max-width: 100%; }\n</style>\n</head>\n<body>\n%3</body>\n</html>\n")
        .arg(report.title.toHtmlEscaped(), html::style(), body);
}

void fillReport(QTextDocument& document, const Report& report, double width, double resolution)
{
    fill(document, report, {width, 1e6}, [&](const Figure& figure, QSizeF shown) {
        const QSizeF size = sizeInReport(figure);
        return imageOf(figure, size, resolution * shown.width() / size.width());
    });
}

void saveReport(const Report& report, const std::filesystem::path& path)
{
    const std::string ending = toLower(path.extension().string());
    if (ending != ".html" && ending != ".pdf")
        throw OutputError("a report's name must end in .html or .pdf").within(path.string());
    const QByteArray bytes = ending == ".pdf" ? reportPdf(report) : reportHtml(report).toUtf8();
    system::writeFile(path, {bytes.data(), std::size_t(bytes.size())});
}

} // namespace spectau::ui
