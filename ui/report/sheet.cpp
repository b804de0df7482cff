#include "ui/report/sheet.h"

#include "base/error.h"
#include "base/text.h"
#include "ui/plot/render/figure_export.h"
#include "ui/report/html.h"

#include <QAbstractTextDocumentLayout>
#include <QDate>
#include <QPainter>
#include <QTextDocument>

namespace spectau::ui {
namespace {

using html::element;
using html::escaped;

constexpr double leastFigureHeight = 330;

QString headOf(const ReportItem& item)
{
    const QString badge = verdictBadge(item.record.result.summary);
    return element("h1", item.title.toHtmlEscaped()) + html::tableOf(item.fields) +
           (badge.isEmpty() ? "" : element("h2", badge)) + html::paragraphsOf(item.notes);
}

/// The answer, and then the rest of the summary. The verdict has its badge.
html::Pairs keyNumbersOf(const ReportItem& item)
{
    html::Pairs pairs;
    for (const Summary* fields : {&item.presentation.answer, &item.record.result.summary})
        for (const SummaryField& field : *fields)
            if (!field.label.empty() && !isAboutTheRun(field) && !isOneOf(field.key, {"mask", "mask_verdict"}) &&
                std::ranges::count(pairs, field.label, &html::Pairs::value_type::first) == 0 &&
                (fields == &item.presentation.answer ||
                 std::ranges::count(item.presentation.answer, field.key, &SummaryField::key) == 0))
                pairs.emplace_back(field.label, briefly(field).toStdString());
    return pairs;
}

QString footOf(const ReportItem& item, std::size_t tableRows)
{
    QString text = element("h2", "Key numbers") + html::tableOf(keyNumbersOf(item));
    // The main table, if it is a ranking, is short or has a digest.
    const std::vector<ShownTable>& tables = item.presentation.tables;
    const auto table = tables.begin();
    if (table != tables.end() && tableRows > 0 && !table->isOnlyDrawn &&
        (item.presentation.ranking || table->table.rows() <= tableRows ||
         (!table->digest.empty() && table->digest.size() <= tableRows)))
        text += html::tableOf(*table, item.presentation.ranking ? std::min<std::size_t>(tableRows, 10) : tableRows,
                              item.presentation.ranking);

    // What was done may bear on a verdict, as that a servo has logged its own error does.
    const bool isVerdict = !verdictBadge(item.record.result.summary).isEmpty();
    std::vector<std::string> steps;
    for (const pipeline::StepUse& use : item.record.recipe.steps)
        steps.push_back(titleOf(use, kindOf(*item.record.prepared), Nouns::of(item.record)).toStdString());
    for (const auto& [heading, lines] :
         {std::pair("Warnings", html::messagesOf(item, Message::Kind::Problem)),
          {"Assumed", html::messagesOf(item, Message::Kind::Assumption)},
          {"Notes", isVerdict ? html::messagesOf(item, Message::Kind::Record) : std::vector<std::string>()},
          {"Preparation", steps.empty() ? steps : std::vector{joined(steps, "; ") + "."}}})
        if (!lines.empty())
            text += element("p", QString("<b>%1.</b> ").arg(heading) + escaped(joined(lines, " ")), R"(class="small")");
    return text;
}

void setText(QTextDocument& document, const QString& body, double width)
{
    document.setUseDesignMetrics(true);
    document.setDefaultFont(plotFont(13));
    document.setDefaultStyleSheet(html::style() + ".small { font-size: 11px; margin-top: 6px; margin-bottom: 0px; }");
    document.setHtml("<body>" + body + "</body>");
    document.setDocumentMargin(0);
    document.setTextWidth(width);
}

/// The main figure as for a journal's page, with text of 8 points.
SizedFigure figureOf(const ReportItem& item, double width)
{
    constexpr double enlargement = 8 / printedPoints;
    SizedFigure sized = forPrint(item.presentation.figures[0], width / enlargement / pixelsInMillimetre);
    setLetters(sized.figure, false);
    sized.figure.textScale *= enlargement;
    sized.size *= enlargement;
    return sized;
}

} // namespace

void saveSheet(const ReportItem& item, const std::filesystem::path& path)
{
    if (toLower(path.extension().string()) != ".pdf")
        throw OutputError("a sheet's name must end in .pdf").within(path.string());
    const QRectF room = QRectF({}, a4Paper).adjusted(56, 52, -56, -64);
    const bool hasFigure = !item.presentation.figures.empty();
    const double forFigure = hasFigure ? leastFigureHeight : 0;

    // The table gives way first. If the user's own text is still too long, the whole page is made smaller.
    QTextDocument head;
    QTextDocument foot;
    double scale = 1;
    const auto left = [&] { return room.height() / scale - head.size().height() - foot.size().height() - 12; };
    for (std::size_t tableRows = 22;; tableRows = tableRows > 8 ? 8 : 0) {
        setText(head, headOf(item), room.width() / scale);
        setText(foot, footOf(item, tableRows), room.width() / scale);
        if (left() >= forFigure)
            break;
        scale *= tableRows == 0 ? 0.9 : 1;
    }

    const QByteArray bytes = pdfOf(item.title, a4Paper, [&](QPainter& painter, QPdfWriter&) {
        painter.setFont(plotFont(11));
        painter.setPen(Theme::light().muted);
        painter.drawText(QRectF(room.left(), room.bottom() + 16, room.width(), 20), Qt::AlignRight,
                         QString("Spectau %1, %2")
                             .arg(qText(item.record.result.version), QDate::currentDate().toString(Qt::ISODate)));
        painter.translate(room.topLeft());
        painter.scale(scale, scale);
        head.drawContents(&painter);
        painter.translate(0, head.size().height() + 8);
        if (hasFigure) {
            auto [figure, size] = figureOf(item, room.width() / scale);
            // Plots grow into the room that is left. Images would not fill it.
            const double growth = figure.fitsImages || figure.panels[0].image || figure.panels[0].network ? 1 : 1.3;
            size.setHeight(std::min(growth * std::max(size.height(), forFigure), left()));
            paintFigure(painter, figure, size, 4);
            painter.translate(0, size.height() + 4);
        }
        foot.drawContents(&painter);
    });
    system::writeFile(path, {bytes.data(), std::size_t(bytes.size())});
}

} // namespace spectau::ui
