#include "ui/report/report_text.h"

#include "base/text.h"
#include "catalog/catalog.h"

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

void addFacts(Pairs& pairs, const Facts& facts)
{
    for (const Fact& fact : facts)
        if (!fact.label.empty())
            pairs.emplace_back(fact.label, fact.shown());
}

void addSettings(Pairs& pairs, const std::vector<Parameter>& parameters, const Settings& settings, bool withDefaults)
{
    for (const Parameter& parameter : parameters) {
        const std::string value = settings.contains(parameter.name) ? settings.at(parameter.name) : "";
        if (parameter.appliesWith(settings) && (withDefaults || value != parameter.initial))
            pairs.emplace_back(parameter.label, parameter.shown(value));
    }
}

QString tableOf(const ResultTable& shown, std::size_t longestWhole, std::optional<Qt::SortOrder> ranking)
{
    const std::size_t rows = shown.table.rows() <= longestWhole && !ranking
                                 ? shown.table.rows()
                                 : std::min<std::size_t>(ranking ? 25 : 10, shown.table.rows());
    const std::size_t columns = std::min(shown.headings.size(), mostColumns);
    const std::vector<std::uint32_t> order = ranking ? sortedRows(shown, 1, *ranking) : std::vector<std::uint32_t>();
    std::vector<std::vector<std::string>> body;
    for (std::size_t i = 0; i < rows; ++i)
        body.push_back(shown.cells(ranking ? order[i] : i));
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
    const QString note =
        parts.empty() ? ""
                      : element("p", escaped("The first " + joined(parts, " and ") + ". The CSV export has them all."),
                                R"(class="muted")");
    return element("h2", escaped(shown.title)) + element("table", html, R"(cellspacing="0")") + note;
}

QString warningsOf(const Result& result)
{
    QString items;
    for (const Notice& warning : result.warnings)
        items += element("li", escaped(warning.text));
    return items.isEmpty() ? "" : element("h2", "Warnings") + element("ul", items);
}

} // namespace

QString reportTitle(const catalog::Outcome& outcome)
{
    return qText(catalog::analysis(outcome.recipe.analysis).title + ": " +
                 outcome.recipe.input.path.filename().string());
}

QString reportBody(const catalog::Outcome& outcome, const Presentation& presentation,
                   const std::function<QString(std::size_t)>& imageOf)
{
    const catalog::Recipe& recipe = outcome.recipe;
    const Result& result = outcome.result;
    const Analysis& analysis = catalog::analysis(recipe.analysis);
    const auto figureOf = [&](std::size_t index) { return element("p", imageOf(index), R"(class="figure")"); };

    Pairs summary;
    addFacts(summary, result.summary);
    Pairs input{{"File", recipe.input.path.string()}, {"Format", outcome.input.formatTitle}};
    addFacts(input, outcome.input.summary);
    addSettings(input, parametersOf<io::ReadOptions>(), recipe.input.options, false);
    Pairs parameters;
    addSettings(parameters, catalog::stepParameters({kindOf(*outcome.prepared)}), recipe.steps, true);
    Settings inContext = recipe.parameters;
    inContext["kind"] = nameOf(kindOf(*outcome.prepared));
    addSettings(parameters, analysis.parameters, inContext, true);
    parameters.emplace_back(
        "Computed", fmt::format("in {} on {}", withUnit(result.seconds.compute, "s", 2), joined(result.devices, ", ")));

    QString html =
        element("h1", reportTitle(outcome).toHtmlEscaped()) +
        element("p",
                QString("Spectau %1, %2").arg(qText(system::version()), QDate::currentDate().toString(Qt::ISODate)),
                R"(class="muted")") +
        element("p", escaped(analysis.method)) + section("Summary", summary) + warningsOf(result);
    if (!presentation.figures.empty())
        html += figureOf(0);
    if (!presentation.remark.isEmpty())
        html += element("p", presentation.remark.toHtmlEscaped(), R"(class="muted")");
    html += section("Input", input) + section("Parameters", parameters) +
            element("p", "To repeat it:", R"(class="muted")") +
            element("p", escaped(catalog::commandLineOf(recipe)), R"(class="command")");
    for (std::size_t i = 1; i < presentation.figures.size(); ++i)
        html += figureOf(i);
    for (std::size_t i = 0; i < std::min<std::size_t>(presentation.tables.size(), 3); ++i)
        html += tableOf(presentation.tables[i], i == 0 ? 200 : 40, i == 0 ? presentation.ranking : std::nullopt);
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
)";
}

} // namespace spectau::ui
