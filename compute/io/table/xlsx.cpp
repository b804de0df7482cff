// Excel workbooks. A sheet is turned into delimited text, so that it is read by the same rules as a CSV file.

#include "base/calendar.h"
#include "base/text.h"
#include "io/archives.h"
#include "io/formats.h"
#include "io/limits.h"
#include "io/table/sheets.h"
#include "io/table/table_cells.h"
#include "io/text/xml.h"

#include <algorithm>
#include <cmath>

namespace spectau::io {
namespace {

using Node = pugi::xml_node;

constexpr std::size_t mostRows = 1 << 20;

/// Of a string, which may be in runs of different fonts.
std::string textIn(Node string)
{
    std::string text;
    for (const Node part : string)
        text += (isNamed(part, "r") ? childOf(part, "t") : isNamed(part, "t") ? part : Node()).text().get();
    return text;
}

bool isDateFormat(std::string_view code)
{
    char closing = 0;
    for (std::size_t i = 0; i < code.size(); ++i) {
        if (closing != 0)
            closing = code[i] == closing ? 0 : closing;
        else if (code[i] == '"' || code[i] == '[')
            closing = code[i] == '"' ? '"' : ']';
        else if (contains("\\_*", code.substr(i, 1)))
            ++i;
        else if (contains("dDyY", code.substr(i, 1)) || code.substr(i, 3) == "mmm")
            return true;
    }
    return false;
}

class Workbook {
public:
    explicit Workbook(Input& input) : m_input(input)
    {
        const pugi::xml_document book = part("xl/workbook.xml");
        const pugi::xml_document relations = part("xl/_rels/workbook.xml.rels");
        m_dayZero = childOf(book.document_element(), "workbookPr").attribute("date1904").as_bool() ? 16480 : 15018;
        for (const Node sheet : childOf(book.document_element(), "sheets")) {
            const auto id =
                sheet.find_attribute([](auto each) { return std::string_view(each.name()).ends_with(":id"); });
            const std::string target =
                relations.document_element().find_child_by_attribute("Id", id.value()).attribute("Target").value();
            if (contains(target, "worksheets/"))
                m_sheets.push_back(
                    {sheet.attribute("name").value(), target.starts_with('/') ? target.substr(1) : "xl/" + target});
        }
        if (m_sheets.empty())
            throw InputError("it is a workbook with no sheet that can be read")
                .withRemedy("save it again as .xlsx or CSV");
        const pugi::xml_document strings = part("xl/sharedStrings.xml");
        for (const Node string : strings.document_element())
            if (isNamed(string, "si"))
                m_strings.push_back(textIn(string));
        readStyles();
    }

    std::string chosenSheet()
    {
        std::vector<std::string> names;
        for (const auto& sheet : m_sheets)
            m_input.offers["variable"].push_back({names.emplace_back(sheet.first), sheet.first});
        const std::string& wanted = m_input.options().variable;
        const auto found = wanted.empty() ? names.begin() : std::ranges::find(names, wanted);
        if (found == names.end())
            throw InputError("it has no sheet {}; --variable can be {}", inQuotes(wanted), listed(names, 20));
        if (wanted.empty() && names.size() > 1)
            m_input.notice(Phrase::format("Only its first sheet, {}, is read. It also has {}; --variable picks one.",
                                          inQuotes(names[0]), listed({names.begin() + 1, names.end()})),
                           "variable");

        const pugi::xml_document sheet = part(m_sheets[std::size_t(found - names.begin())].second);
        std::vector<std::vector<Node>> rows;
        std::size_t first = SIZE_MAX;
        std::size_t width = 0;
        std::size_t filled = 0;
        for (const Node row : childOf(sheet.document_element(), "sheetData")) {
            const std::size_t number = std::max<std::size_t>(row.attribute("r").as_uint(), rows.size() + 1);
            if (number > mostRows)
                throw InputError("its sheet has a row {}, beyond the last that can be; it is damaged", grouped(number));
            rows.resize(number);
            std::size_t column = 0;
            for (const Node cell : row) {
                column = columnOf(cell.attribute("r").value()).value_or(column);
                if (childOf(cell, "v") || childOf(cell, "is") || childOf(cell, "f")) {
                    rows.back().resize(std::max(rows.back().size(), column + 1));
                    rows.back()[column] = cell;
                    first = std::min(first, column);
                    width = std::max(width, column + 1);
                }
                ++column;
            }
            filled += rows.back().empty() ? 0 : 1;
            checkExpansion(filled * width * sizeof(Node), m_input.bytes().view.size());
        }
        if (width == 0)
            throw InputError("its sheet {} is empty; --variable can be {}", inQuotes(*found), listed(names, 20));
        std::string text;
        for (const std::vector<Node>& row : rows) {
            m_input.throwIfCancelled();
            for (std::size_t j = first; j < width && !row.empty(); ++j) {
                text += (j > first ? "\t" : "") + (j < row.size() && row[j] ? fieldOf(row[j]) : "");
                checkExpansion(text.size(), m_input.bytes().view.size()); // One string may fill every cell.
            }
            text += '\n';
        }
        return text;
    }

private:
    /// Empty if the workbook has no such part.
    [[nodiscard]] pugi::xml_document part(const std::string& path) const
    {
        pugi::xml_document document;
        forEachMember(m_input.bytes().view, m_input.stopToken(), [&](const std::string& name, const auto& unpack) {
            if (name != path)
                return;
            const system::Bytes bytes = unpack();
            if (!document.load_buffer(bytes.view.data(), bytes.view.size(),
                                      pugi::parse_default | pugi::parse_ws_pcdata_single))
                throw InputError("its part {} is damaged", path).withRemedy("save the workbook again");
        });
        return document;
    }

    void readStyles()
    {
        const pugi::xml_document styles = part("xl/styles.xml");
        const Node formats = childOf(styles.document_element(), "numFmts");
        for (const Node style : childOf(styles.document_element(), "cellXfs")) {
            const pugi::xml_attribute id = style.attribute("numFmtId");
            const Node own = formats.find_child_by_attribute("numFmtId", id.value());
            m_isDate.push_back(own ? isDateFormat(own.attribute("formatCode").value())
                                   : (id.as_int() >= 14 && id.as_int() <= 17) || id.as_int() == 22);
        }
    }

    /// From 0, of a reference such as "AB12".
    static std::optional<std::size_t> columnOf(std::string_view reference)
    {
        std::size_t column = 0;
        for (const char letter : reference.substr(0, 3))
            column = letter >= 'A' && letter <= 'Z' ? 26 * column + std::size_t(letter - 'A' + 1) : column;
        return column > 0 ? std::optional(column - 1) : std::nullopt;
    }

    [[nodiscard]] std::string fieldOf(Node cell) const
    {
        const std::string_view type = cell.attribute("t").value();
        std::string value = type == "inlineStr" ? textIn(childOf(cell, "is")) : childOf(cell, "v").text().get();
        if (value.empty() && childOf(cell, "f") && type != "str")
            throw InputError("the formula in cell {} has no saved value", cell.attribute("r").value())
                .withRemedy("open the workbook in a spreadsheet, and save it");
        if (type == "s") {
            const auto index = std::size_t(toInteger(value).value_or(-1));
            if (index >= m_strings.size())
                throw InputError("the text of cell {} is lost", cell.attribute("r").value())
                    .withRemedy("save the workbook again");
            value = m_strings[index];
        } else if (type == "b") {
            return value == "0" ? "FALSE" : "TRUE";
        } else if (type.empty() || type == "n") {
            const std::size_t style = cell.attribute("s").as_uint();
            const double days = style < m_isDate.size() && m_isDate[style] ? toNumber(value).value_or(0) : 0;
            return days >= 1 && days < 3e6 ? calendar::toIso(calendar::fromMjd(m_dayZero + days))
                                                 .substr(0, days == std::floor(days) ? 10 : 19)
                                           : value;
        }
        std::string quoted = "\"";
        for (const char c : value)
            quoted.append(c == '"' ? 2 : 1, isBlank(c) ? ' ' : c);
        return quoted + '"';
    }

    Input& m_input;
    std::vector<std::pair<std::string, std::string>> m_sheets; ///< Names and paths.
    std::vector<std::string> m_strings;
    std::vector<bool> m_isDate; ///< For each style.
    double m_dayZero = 0;       ///< As an MJD.
};

} // namespace

bool isWorkbook(const Input& input)
{
    const std::string_view bytes = input.bytes().view;
    return bytes.starts_with("PK\x03\x04") &&
           contains(bytes.substr(bytes.size() - std::min<std::size_t>(bytes.size(), 1 << 20)), "xl/workbook.xml");
}

void openWorksheet(Input& input)
{
    input.replaceByTabbedText(Workbook(input).chosenSheet());
}

Reader workbookReader()
{
    return {.format = "xlsx",
            .title = "Excel workbook",
            .kinds = {Kind::Table},
            .match = [](const Input& input) { return isWorkbook(input) ? Match::Certain : Match::No; },
            .read = [](Input& input) -> Dataset {
                openWorksheet(input);
                return readDelimited(input);
            },
            .endings = {".xlsx"}};
}

} // namespace spectau::io
