#include "ui/report/report_text.h"

#include "base/text.h"
#include "pipeline/catalog.h"
#include "ui/report/html.h"

#include <QDate>

namespace spectau::ui {
namespace {

using html::element;
using html::escaped;
using html::Pairs;
using ImageOf = std::function<QString(const Figure&)>;

/// Nothing if it has no content.
QString section(const QString& heading, const QString& content)
{
    return content.isEmpty() ? "" : element("h2", heading) + content;
}

void addFacts(Pairs& pairs, const Summary& fields, const Nouns& nouns = {})
{
    for (const SummaryField& field : fields)
        if (!field.label.empty())
            pairs.emplace_back(nouns.inText(field.label), field.shown());
}

void addSettings(Pairs& pairs, const std::vector<Parameter>& parameters, const Settings& settings, bool withDefaults)
{
    for (const Parameter& parameter : parameters) {
        const std::string value = settings.contains(parameter.name) ? settings.at(parameter.name) : "";
        if (parameter.appliesWith(settings) && !parameter.isCode && (withDefaults || value != parameter.initial))
            pairs.emplace_back(parameter.label, parameter.shown(value));
    }
}

QString messagesOf(const ReportItem& item)
{
    using enum Message::Kind;
    QString all;
    for (const auto& [kind, heading] : {std::pair(Problem, "Warnings"), {Assumption, "Assumed"}, {Record, "Done"}})
        all += section(heading, html::paragraphsOf(qText(joined(html::messagesOf(item, kind), "\n"))));
    return all;
}

QString methodsSectionOf(const pipeline::AnalysisRecord& record)
{
    const Methods methods = pipeline::methodsOf(record);
    QString text = element("p", escaped(methods.text));
    for (std::size_t i = 0; i < methods.references.size(); ++i)
        text += element("p", escaped(fmt::format("[{}] {}", i + 1, methods.references[i])), R"(class="reference")");
    return section("Methods", text);
}

/// All that the numbers came from.
QString settingsOf(const pipeline::AnalysisRecord& record)
{
    const pipeline::Recipe& recipe = record.recipe;
    const Kind kind = kindOf(*record.prepared);
    const Nouns nouns = Nouns::of(record);
    Pairs input{{"File", recipe.input.name()}, {"Format", record.input.formatTitle}};
    const io::InputFiles files = record.files();
    for (const io::InputFile& file : files)
        input.emplace_back(files.size() > 1 ? "SHA-256 of " + file.path.filename().string() : "SHA-256", file.sha256);
    addFacts(input, record.input.summary, Nouns::of(*record.prepared, record.input.format, {}));
    addSettings(input, parametersOf<io::ReadOptions>(), recipe.input.options, false);

    Pairs parameters;
    for (const pipeline::StepUse& use : recipe.steps)
        parameters.emplace_back(
            fmt::format("{}. {}", parameters.size() + 1, nouns.inText(catalog::step(use.name, kind).title)),
            titleOf(use, kind, nouns).toStdString());
    Settings inContext = recipe.parameters;
    inContext["kind"] = nameOf(kind);
    std::vector<Parameter> own = catalog::analysis(recipe.analysis).parameters;
    for (Parameter& parameter : own)
        parameter = nouns.inForm(parameter);
    addSettings(parameters, own, inContext, true);
    parameters.emplace_back("Computed", "by Spectau " + record.result.version);
    return section("Input", html::tableOf(input)) + section("Parameters", html::tableOf(parameters));
}

QString repeatingOf(const pipeline::AnalysisRecord& record)
{
    const Pairs pairs{{"File", record.recipe.input.path.string()},
                      {"Devices", joined(record.result.devices, ", ")},
                      {"Time", withUnit(record.result.seconds.compute, "s", 2)}};
    const std::string command = pipeline::commandLineOf(record.recipe, record.deviceOptions);
    return section("How to repeat it",
                   html::tableOf(pairs) +
                       (command.size() > 1500
                            ? element("p", "Its selection is too long to print. Give its project to spectau-cli run.",
                                      R"(class="muted")")
                            : element("p", escaped(command), R"(class="command")")));
}

/// Of a long table with no digest, the first rows say little, unless it is the main one.
QString tablesOf(const Presentation& presentation)
{
    constexpr std::size_t mostRows = 45;
    QString all;
    int count = 0;
    for (const ShownTable& shown : presentation.tables) {
        const bool isMain = &shown == &presentation.tables.front();
        if (!shown.isOnlyDrawn && (isMain || shown.table.rows() <= mostRows || !shown.digest.empty()) && ++count <= 3)
            all += html::tableOf(shown, mostRows, isMain ? presentation.ranking : std::nullopt);
    }
    return all;
}

QString bodyOf(const Report& report, const ReportItem& item, const ImageOf& figureOf)
{
    const Presentation& presentation = item.presentation;
    Pairs summary;
    Summary fields = item.record.result.summary;
    std::erase_if(fields, [&](const SummaryField& field) { return isAboutTheRun(field) && !report.has("repeat"); });
    addFacts(summary, fields);
    QString text = html::tableOf(item.fields);
    if (const QString badge = verdictBadge(item.record.result.summary); !badge.isEmpty())
        text += element("h2", badge);
    text += section("Notes", html::paragraphsOf(item.notes));
    if (report.has("summary"))
        text += section("Summary", html::tableOf(summary));
    if (report.has("figure") && !presentation.figures.empty())
        text += figureOf(presentation.figures[0]);
    if (report.has("messages"))
        text += messagesOf(item);
    if (report.has("methods"))
        text += methodsSectionOf(item.record);
    // A figure that shares the main one's key shows the same again.
    for (const Figure& figure : presentation.figures)
        if (report.has("figures") && keyOf(figure) != keyOf(presentation.figures[0]))
            text += figureOf(figure);
    if (report.has("figures") && item.input)
        text += figureOf(*item.input);
    if (report.has("tables"))
        text += tablesOf(presentation);
    if (report.has("settings"))
        text += settingsOf(item.record);
    return report.has("repeat") ? text + repeatingOf(item.record) : text;
}

} // namespace

QString reportBody(const Report& report, const std::function<QString(const Figure&)>& imageOf)
{
    const auto figureOf = [&](const Figure& figure) { return element("p", imageOf(figure), R"(class="figure")"); };
    QString text =
        element("h1", report.title.toHtmlEscaped()) +
        element("p",
                QString("Spectau %1, %2").arg(qText(system::version()), QDate::currentDate().toString(Qt::ISODate)),
                R"(class="muted")") +
        section("Notes", html::paragraphsOf(report.notes));
    if (report.items.size() == 1 && report.items[0].title == report.title)
        return text + bodyOf(report, report.items[0], figureOf);

    if (report.comparison) {
        for (const Figure& figure : report.comparison->figures)
            text += figureOf(figure);
        text += html::tableOf(report.comparison->tables[0], 200, std::nullopt);
    }
    QString contents;
    QString bodies;
    int number = 0;
    for (const ReportItem& item : report.items) {
        const QString title = item.title.toHtmlEscaped();
        contents +=
            element("li", title + " &nbsp;" +
                              element("span", detailsOf(item.record).join(" · ").toHtmlEscaped(), R"(class="muted")"));
        bodies += element("h1", QString::number(++number) + ". " + title, R"(class="result")") +
                  bodyOf(report, item, figureOf);
    }
    text += element("h2", "Results") + (number == 0 ? element("p", "There are none yet.") : element("ol", contents)) +
            bodies;
    return text;
}

} // namespace spectau::ui
