#include "ui/report/html.h"

#include "base/text.h"
#include "pipeline/wording.h"
#include "ui/figures/number_format.h"
#include "ui/figures/table_rows.h"

namespace spectau::ui::html {
namespace {

constexpr std::size_t mostColumns = 11;

} // namespace

QString escaped(std::string_view text)
{
    return qText(text).toHtmlEscaped();
}

QString element(const QString& tag, const QString& content, const QString& attributes)
{
    return QString("<%1%2>%3</%1>\n").arg(tag, attributes.isEmpty() ? "" : " " + attributes, content);
}

QString tableOf(const Pairs& pairs)
{
    QString rows;
    QString open;
    for (const auto& [name, value] : pairs) {
        const QString start = element("td", escaped(name), R"(class="name" width="24%")");
        if (name.size() > 28 || value.size() > 26) {
            rows += open.isEmpty() ? "" : element("tr", std::exchange(open, {}));
            rows += element("tr", start + element("td", escaped(value), R"(class="value" colspan="3")"));
            continue;
        }
        const bool endsRow = !open.isEmpty();
        open += start + element("td", escaped(value), R"(class="value" width="26%")");
        if (endsRow)
            rows += element("tr", std::exchange(open, {}));
    }
    if (!open.isEmpty())
        rows += element("tr", open + R"(<td width="24%"></td><td width="26%"></td>)");
    return pairs.empty() ? "" : element("table", rows, R"(cellspacing="0" width="100%")");
}

QString tableOf(const std::vector<project::Field>& fields)
{
    Pairs pairs;
    for (const auto& [name, value] : fields)
        if (!value.empty())
            pairs.emplace_back(name, value);
    return tableOf(pairs);
}

QString tableOf(const ShownTable& shown, std::size_t most, std::optional<Qt::SortOrder> ranking)
{
    const bool isDigest = !shown.digest.empty();
    std::size_t rows = std::min(isDigest ? shown.digest.size() : shown.table.rows(), most);
    if (!isDigest && shown.table.rows() > most)
        rows = std::min<std::size_t>(ranking ? 20 : 10, most);
    const std::size_t columns = std::min(shown.headings.size(), mostColumns);
    RowOrder order = allRows(shown.table);
    if (ranking)
        sortRows(order, shown, 1, *ranking);
    std::vector<std::vector<std::string>> body;
    const std::vector<NumberFormat> formats = NumberFormat::ofColumns(shown.table.values, 4);
    for (std::size_t i = 0; i < rows; ++i) {
        const std::size_t row = isDigest ? shown.digest[i] : order[i];
        std::vector<std::string>& cells = body.emplace_back(shown.cells(row));
        const std::vector<double> values = shown.table.values.row(row);
        for (std::size_t j = 0; j < values.size(); ++j)
            cells[j + 1] = formats[j].text(values[j]);
    }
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
                      : element("p", escaped((isDigest ? "A digest: " : "The first ") + joined(parts, " and ") + "."),
                                R"(class="muted")");
    return element("h2", escaped(shown.title)) + element("table", html, R"(cellspacing="0")") + note;
}

QString paragraphsOf(const QString& notes)
{
    QString html;
    for (const QString& paragraph : notes.trimmed().split("\n\n", Qt::SkipEmptyParts))
        html += element("p", paragraph.trimmed().toHtmlEscaped().replace('\n', "<br>"));
    return html;
}

std::string forReader(const Message& message)
{
    Message plain{message.cause};
    for (const std::string& place : message.places)
        plain.places.push_back(std::filesystem::path(place).filename().string());
    // A later sentence that names a flag is a remedy too.
    std::vector<Phrase::Flag>& flags = plain.cause.flags;
    if (const std::size_t end = flags.empty() ? std::string::npos : plain.cause.text.rfind(". ", flags[0].at);
        end != std::string::npos) {
        plain.cause.text.resize(end + 1);
        flags.clear();
    }
    std::string text = pipeline::worded(plain, [](const Parameter& parameter, const Choice* choice) {
        return fmt::format("“{}{}”", parameter.label, choice ? ": " + choice->label : "");
    });
    return text.ends_with('.') ? text : text + ".";
}

std::vector<std::string> messagesOf(const ReportItem& item, Message::Kind kind)
{
    std::vector<std::string> texts;
    if (kind == Message::Kind::Problem && !item.caveat.isEmpty())
        texts.push_back(item.caveat.toStdString());
    for (const Messages& messages : {item.record.input.assumptions, item.record.result.warnings})
        for (const Message& message : messages)
            if (message.kind == kind && !isOneOf(message.parameter, {"device", "device-memory"}))
                texts.push_back(forReader(message));
    return texts;
}

QString style()
{
    return R"(
body { color: #1C2128; background-color: #FFFFFF; font-family: 'Liberation Sans', Arial, Helvetica, sans-serif; font-size: 13px; }
h1 { font-size: 22px; margin-top: 0px; margin-bottom: 4px; }
h2 { font-size: 15px; margin-top: 14px; margin-bottom: 4px; }
p { margin-top: 4px; margin-bottom: 6px; }
ul { margin-top: 0px; }
table { border-collapse: collapse; margin-bottom: 10px; }
.muted, .name { color: #57606A; }
.name, .value { padding: 2px 12px 2px 0px; vertical-align: top; }
.cell { padding: 2px 7px; font-size: 11px; border-bottom: 1px solid #E4E7EB; }
th.cell { background-color: #F4F5F7; }
.command { font-family: 'Liberation Mono', Menlo, Consolas, monospace; font-size: 12px; }
.figure { margin-top: 16px; }
.result { font-size: 19px; margin-top: 36px; }
.lead { color: #57606A; }
.reference { font-size: 11px; color: #57606A; margin-top: 0px; margin-bottom: 2px; }
)";
}

} // namespace spectau::ui::html
