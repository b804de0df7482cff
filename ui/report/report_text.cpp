#include "ui/report/report_text.h"

#include "base/text.h"
#include "pipeline/catalog.h"
#include "ui/figures/table_rows.h"

#include <QDate>

namespace spectau::ui {
namespace {

using Pairs = std::vector<std::pair<std::string, std::string>>;

constexpr std::size_t mostColumns = 10;

QString escaped(std::string_view text)
{
    return qText(text).toHtmlEscaped();
}

QString element(const QString& tag, const QString& content, const QString& attributes = {})
{
    return QString("<%1%2>%3</%1>\n").arg(tag, attributes.isEmpty() ? "" : " " + attributes, content);
}

QString section(const QString& heading, const Pairs& pairs)
{
    QString rows;
    for (const auto& [name, value] : pairs)
        rows += element("tr", element("td", escaped(name), R"(class="name" width="190")") +
                                  element("td", escaped(value), R"(class="value")"));
    return element("h2", heading) + element("table", rows, R"(cellspacing="0")");
}

void addFacts(Pairs& pairs, const Summary& fields)
{
    for (const SummaryField& field : fields)
        if (!field.label.empty())
            pairs.emplace_back(field.label, field.shown());
}

void addSettings(Pairs& pairs, const std::vector<Parameter>& parameters, const Settings& settings, bool withDefaults)
{
    for (const Parameter& parameter : parameters) {
        const std::string value = settings.contains(parameter.name) ? settings.at(parameter.name) : "";
        if (parameter.appliesWith(settings) && !parameter.isCode && (withDefaults || value != parameter.initial))
            pairs.emplace_back(parameter.label, parameter.shown(value));
    }
}

QString tableOf(const ShownTable& shown, std::size_t longestWhole, std::optional<Qt::SortOrder> ranking)
{
    const std::size_t rows = !shown.digest.empty() ? shown.digest.size()
                             : shown.table.rows() <= longestWhole && !ranking
                                 ? shown.table.rows()
                                 : std::min<std::size_t>(ranking ? 25 : 10, shown.table.rows());
    const std::size_t columns = std::min(shown.headings.size(), mostColumns);
    RowOrder order = allRows(shown.table);
    if (ranking)
        sortRows(order, shown, 1, *ranking);
    std::vector<std::vector<std::string>> body;
    for (std::size_t i = 0; i < rows; ++i)
        body.push_back(shown.cells(shown.digest.empty() ? order[i] : shown.digest[i]));
    std::vector<std::size_t> filled;
    for (std::size_t j = 0; j < columns; ++j)
        if (std::ranges::any_of(body, [&](const auto& cells) { return !cells[j].empty(); }))
            filled.push_back(j);
    const auto rowOf = [&](const QString& tag, const std::vector<std::string>& cells) {
        QString html;
        for (const std::size_t j : filled)
            html += element(tag, escaped(cells[j]),
                            j == 0 || j > shown.table.columns() ? R"(class="cell" align="left")"
                                                                : R"(class="cell" align="right")");
        return element("tr", html);
    };
    QString html = element("thead", rowOf("th", shown.headings));
    for (const std::vector<std::string>& cells : body)
        html += rowOf("td", cells);

    std::vector<std::string> parts;
    if (rows < shown.table.rows())
        parts.push_back(fmt::format("{} of {} rows", rows, grouped(shown.table.rows())));
    if (columns < shown.headings.size())
        parts.push_back(fmt::format("{} of {} columns", columns, grouped(shown.headings.size())));
    const QString note = parts.empty() ? ""
                                       : element("p",
                                                 escaped((shown.digest.empty() ? "The first " : "A digest: ") +
                                                         joined(parts, " and ") + ". The CSV export has them all."),
                                                 R"(class="muted")");
    return element("h2", escaped(shown.title)) + element("table", html, R"(cellspacing="0")") + note;
}

QString notesOf(const QString& notes)
{
    QString html;
    for (const QString& paragraph : notes.split("\n\n", Qt::SkipEmptyParts))
        html += element("p", paragraph.trimmed().toHtmlEscaped().replace('\n', "<br>"));
    return notes.trimmed().isEmpty() ? "" : element("h2", "Notes") + html;
}

QString warningsOf(const ReportItem& item)
{
    QString lines = item.caveat.isEmpty() ? "" : element("li", item.caveat.toHtmlEscaped());
    for (const Messages& notices : {item.record.input.assumptions, item.record.result.warnings})
        for (const Message& notice : notices)
            lines += element("li", escaped(notice.text()));
    return lines.isEmpty() ? "" : element("h2", "Warnings and assumptions") + element("ul", lines);
}

/// All that the numbers came from.
QString provenanceOf(const pipeline::AnalysisRecord& record)
{
    const pipeline::Recipe& recipe = record.recipe;
    const Result& result = record.result;
    const Kind kind = kindOf(*record.prepared);
    Pairs input{{"File", recipe.input.path.string()}, {"Format", record.input.formatTitle}};
    const io::InputFiles files = record.files();
    for (const io::InputFile& file : files)
        input.emplace_back(files.size() > 1 ? "SHA-256 of " + file.path.filename().string() : "SHA-256", file.sha256);
    addFacts(input, record.input.summary);
    addSettings(input, parametersOf<io::ReadOptions>(), recipe.input.options, false);

    Pairs parameters;
    for (const pipeline::StepUse& use : recipe.steps)
        parameters.emplace_back(fmt::format("Step {}: {}", parameters.size() + 1, catalog::step(use.name, kind).title),
                                titleOf(use, kind).toStdString());
    Settings inContext = recipe.parameters;
    inContext["kind"] = nameOf(kind);
    addSettings(parameters, catalog::analysis(recipe.analysis).parameters, inContext, true);
    if (!recipe.parameters.contains("seed"))
        parameters.emplace_back("Seed", "none: nothing in it is random");
    parameters.emplace_back("Devices", joined(result.devices, ", "));
    parameters.emplace_back(
        "Computed", fmt::format("in {} by Spectau {}", withUnit(result.seconds.compute, "s", 2), result.version));

    const std::string command = pipeline::commandLineOf(recipe, record.deviceOptions);
    const QString repeating =
        command.size() > 1500
            ? element("p", "Its selection is too long to print. To repeat it, give its project to spectau-cli run.",
                      R"(class="muted")")
            : element("p", "To repeat it:", R"(class="lead")") + element("p", escaped(command), R"(class="command")");
    return section("Input", input) + section("Parameters", parameters) + repeating;
}

QString bodyOf(const ReportItem& item, const std::function<QString(const Figure&)>& figureOf)
{
    const Presentation& presentation = item.presentation;
    Pairs summary;
    addFacts(summary, item.record.result.summary);
    QString verdict;
    if (const QString badge = verdictBadge(item.record.result.summary); !badge.isEmpty())
        verdict = element("h2", badge);
    QString html = verdict + notesOf(item.notes) + section("Summary", summary) + warningsOf(item);
    if (!presentation.figures.empty())
        html += figureOf(presentation.figures[0]);
    if (!presentation.remark.isEmpty())
        html += element("p", presentation.remark.toHtmlEscaped(), R"(class="muted")");

    const Methods methods = pipeline::methodsOf(item.record);
    html += element("h2", "Methods") + element("p", escaped(methods.text));
    for (std::size_t i = 0; i < methods.references.size(); ++i)
        html += element("p", escaped(fmt::format("[{}] {}", i + 1, methods.references[i])), R"(class="reference")");

    for (std::size_t i = 1; i < presentation.figures.size(); ++i)
        html += figureOf(presentation.figures[i]);
    if (item.input)
        html += figureOf(*item.input);
    for (std::size_t i = 0; i < std::min<std::size_t>(presentation.tables.size(), 3); ++i)
        if (presentation.tables[i].name != "mask_limits")
            html += tableOf(presentation.tables[i], i == 0 ? 200 : 40, i == 0 ? presentation.ranking : std::nullopt);
    return html + provenanceOf(item.record);
}

} // namespace

QString reportBody(const Report& report, const std::function<QString(const Figure&)>& imageOf)
{
    const auto figureOf = [&](const Figure& figure) { return element("p", imageOf(figure), R"(class="figure")"); };
    QString html =
        element("h1", report.title.toHtmlEscaped()) +
        element("p",
                QString("Spectau %1, %2").arg(qText(system::version()), QDate::currentDate().toString(Qt::ISODate)),
                R"(class="muted")") +
        notesOf(report.notes);
    if (report.items.size() == 1 && report.items[0].title == report.title)
        return html + bodyOf(report.items[0], figureOf);

    if (report.comparison) {
        for (const Figure& figure : report.comparison->figures)
            html += figureOf(figure);
        html += tableOf(report.comparison->tables[0], 200, std::nullopt);
    }
    QString contents;
    QString bodies;
    int number = 0;
    for (const ReportItem& item : report.items) {
        const QString title = item.title.toHtmlEscaped();
        contents +=
            element("li", title + " &nbsp;" +
                              element("span", detailsOf(item.record).join(" · ").toHtmlEscaped(), R"(class="muted")"));
        bodies += element("h1", QString::number(++number) + ". " + title, R"(class="result")") + bodyOf(item, figureOf);
    }
    html += element("h2", "Results") + (number == 0 ? element("p", "There are none yet.") : element("ol", contents)) +
            bodies;
    return html;
}

QString reportStyle()
{
    return R"(
body { color: #1C2128; background-color: #FFFFFF; font-family: 'Liberation Sans', Arial, Helvetica, sans-serif; font-size: 13px; }
h1 { font-size: 22px; margin-top: 0px; margin-bottom: 4px; }
h2 { font-size: 15px; margin-top: 20px; margin-bottom: 6px; color: #0072B2; }
p { margin-top: 4px; margin-bottom: 6px; }
ul { margin-top: 0px; }
table { border-collapse: collapse; }
.muted, .name { color: #57606A; }
.name, .value { padding: 2px 12px 2px 0px; vertical-align: top; }
.cell { padding: 3px 6px; font-size: 11px; border-bottom: 1px solid #E4E7EB; }
th.cell { background-color: #F4F5F7; }
.command { font-family: 'Liberation Mono', Menlo, Consolas, monospace; font-size: 12px; }
.figure { margin-top: 16px; }
.result { font-size: 19px; margin-top: 36px; page-break-before: always; }
.lead { color: #57606A; }
.reference { font-size: 11px; color: #57606A; margin-top: 0px; margin-bottom: 2px; }
)";
}

} // namespace spectau::ui
