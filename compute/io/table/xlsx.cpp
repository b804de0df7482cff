// Excel workbooks. A sheet is turned into delimited text, so that it is the same grid as a CSV file's.

#include "base/calendar.h"
#include "base/text.h"
#include "io/archives.h"
#include "io/formats.h"
#include "io/grid/grid.h"
#include "io/limits.h"
#include "io/table/sheets.h"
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

/// What a style shows a number as.
enum class Shown : std::uint8_t { Number, Date, Time };

Shown shownBy(std::string_view code)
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
            return Shown::Date;
    }
    return contains(code, "h:m") || contains(code, "m:s") || contains(code, "h]:m") ? Shown::Time : Shown::Number;
}

Shown shownByBuiltIn(int id)
{
    if ((id >= 14 && id <= 17) || id == 22)
        return Shown::Date;
    return (id >= 18 && id <= 21) || (id >= 45 && id <= 47) ? Shown::Time : Shown::Number;
}

class Workbook {
public:
    explicit Workbook(const Input& input) : m_input(input), m_bytes(input.bytes())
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

    [[nodiscard]] std::vector<std::string> sheetNames() const
    {
        std::vector<std::string> names;
        names.reserve(m_sheets.size());
        for (const auto& sheet : m_sheets)
            names.push_back(sheet.first);
        return names;
    }

    /// With tabs between the cells, and a line for each row. Empty if the sheet is.
    [[nodiscard]] std::string textOfSheet(std::size_t index) const
    {
        const pugi::xml_document sheet = part(m_sheets[index].second);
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
            checkExpansion(filled * width * sizeof(Node), m_bytes.view.size());
        }
        if (width == 0)
            return {};
        spreadMergedCells(sheet, rows, width);
        std::string text;
        for (const std::vector<Node>& row : rows) {
            m_input.throwIfCancelled();
            for (std::size_t j = first; j < width && !row.empty(); ++j) {
                text += (j > first ? "\t" : "") + (j < row.size() && row[j] ? fieldOf(row[j]) : "");
                checkExpansion(text.size(), m_bytes.view.size()); // One string may fill every cell.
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
        forEachMember(m_bytes.view, m_input.stopToken(), [&](const std::string& name, const auto& unpack) {
            if (name != path)
                return;
            const system::Bytes bytes = unpack();
            if (!document.load_buffer(bytes.view.data(), bytes.view.size(),
                                      pugi::parse_default | pugi::parse_ws_pcdata_single))
                throw InputError("its part {} is damaged", path).withRemedy("save the workbook again");
        });
        return document;
    }

    /// A heading that is merged across some columns stands over each. A title across all of them stays one cell.
    static void spreadMergedCells(const pugi::xml_document& sheet, std::vector<std::vector<Node>>& rows,
                                  std::size_t width)
    {
        for (const Node merged : childOf(sheet.document_element(), "mergeCells")) {
            const std::vector<std::string_view> corners = split(merged.attribute("ref").value(), ":");
            if (corners.size() != 2)
                continue;
            const auto row = std::size_t(
                toInteger(corners[0].substr(std::min(corners[0].find_first_of("123456789"), corners[0].size())))
                    .value_or(0) -
                1);
            const std::size_t first = columnOf(corners[0]).value_or(width);
            const std::size_t end = std::min(columnOf(corners[1]).value_or(0) + 1, width);
            if (row >= rows.size() || first >= rows[row].size() || first >= end ||
                std::ranges::count(rows[row], Node()) + 1 == std::ssize(rows[row]))
                continue;
            rows[row].resize(std::max(rows[row].size(), end));
            std::fill(rows[row].begin() + std::ptrdiff_t(first), rows[row].begin() + std::ptrdiff_t(end),
                      Node(rows[row][first]));
        }
    }

    void readStyles()
    {
        const pugi::xml_document styles = part("xl/styles.xml");
        const Node formats = childOf(styles.document_element(), "numFmts");
        for (const Node style : childOf(styles.document_element(), "cellXfs")) {
            const pugi::xml_attribute id = style.attribute("numFmtId");
            const Node own = formats.find_child_by_attribute("numFmtId", id.value());
            m_styles.push_back(own ? shownBy(own.attribute("formatCode").value()) : shownByBuiltIn(id.as_int()));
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

    /// Dates and times are counted in days. A spreadsheet keeps them to the millisecond.
    [[nodiscard]] std::string shownAs(Shown shown, const std::string& number) const
    {
        const double days = toNumber(number).value_or(-1);
        if (shown == Shown::Number || days < 0 || days > 3e6)
            return number;
        const double seconds = std::round(days * calendar::secondsInDay * 1000) / 1000;
        if (days < (shown == Shown::Time ? 1000 : 1))
            return fmt::format("{:02}:{:02}:{:06.3f}", int(seconds / 3600), int(seconds / 60) % 60,
                               std::fmod(seconds, 60));
        return calendar::toIso(calendar::fromMjd(m_dayZero) + seconds, seconds == std::floor(seconds) ? 0 : 3)
            .substr(0, days == std::floor(days) ? 10 : 23);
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
            return style < m_styles.size() ? shownAs(m_styles[style], value) : value;
        }
        std::string quoted = "\"";
        for (const char c : value)
            quoted.append(c == '"' ? 2 : 1, isBlank(c) ? ' ' : c);
        return quoted + '"';
    }

    const Input& m_input;
    system::Bytes m_bytes;                                     ///< Those of the input give way to the text of a sheet.
    std::vector<std::pair<std::string, std::string>> m_sheets; ///< Names and paths.
    std::vector<std::string> m_strings;
    std::vector<Shown> m_styles;
    double m_dayZero = 0; ///< As an MJD.
};

/// The reader that a sheet's grid suits best, of those for the kinds that are wanted; else that of tables.
std::pair<Reader, Match> readerOfSheet(const Input& input)
{
    std::pair<Reader, Match> best{{}, Match::No};
    for (const Reader& reader :
         {spectraTextReader(), adjacencyReader(), edgeListReader(), clockColumnsReader(), delimitedTableReader()}) {
        const bool isWanted = input.wantedKinds.empty() || std::ranges::count(input.wantedKinds, reader.kinds[0]) > 0;
        if (const Match match = isWanted ? reader.match(input) : Match::No;
            match > best.second || (isWanted && best.second == Match::No))
            best = {reader, match};
    }
    return best;
}

/// Opens the sheet that the options name, or else the first that passes the test, or else the first that has cells.
void openSheet(Input& input, const std::function<bool()>& holdsData)
{
    const Workbook book(input);
    const std::vector<std::string> names = book.sheetNames();
    for (const std::string& name : names)
        input.offers["variable"].push_back({name, name});
    const std::string wanted = input.options().variable;
    if (!wanted.empty() && std::ranges::count(names, wanted) == 0)
        throw InputError("it has no sheet {}; --variable can be {}", inQuotes(wanted), listed(names, 20));

    std::optional<std::size_t> chosen;
    bool isOpen = false;
    for (std::size_t i = 0; i < names.size() && !isOpen; ++i) {
        std::string text = wanted.empty() || names[i] == wanted ? book.textOfSheet(i) : "";
        if (text.empty())
            continue;
        input.replaceByTabbedText(std::move(text));
        isOpen = !wanted.empty() || names.size() == 1 || holdsData();
        chosen = isOpen ? i : chosen.value_or(i);
    }
    if (!chosen)
        throw InputError("its sheet {} is empty; --variable can be {}", inQuotes(wanted.empty() ? names[0] : wanted),
                         listed(names, 20));
    if (!isOpen)
        input.replaceByTabbedText(book.textOfSheet(*chosen));
    std::vector<std::string> others = names;
    others.erase(others.begin() + std::ptrdiff_t(*chosen));
    if (wanted.empty() && !others.empty())
        input.tell(assumed(Phrase::format("Only its {}, {}, is read. It also has {}; --variable picks one.",
                                          chosen == 0 ? "first sheet" : "first sheet with data",
                                          inQuotes(names[*chosen]), listed(others)),
                           "variable")
                       .inBrief(fmt::format("Sheet {}", names[*chosen])));
}

Dataset readWorkbook(Input& input)
{
    openSheetWithData(input);
    return readerOfSheet(input).first.read(input);
}

} // namespace

bool isWorkbook(const Input& input)
{
    const std::string_view bytes = input.bytes().view;
    return bytes.starts_with("PK\x03\x04") &&
           contains(bytes.substr(bytes.size() - std::min<std::size_t>(bytes.size(), 1 << 20)), "xl/workbook.xml");
}

void openWorksheet(Input& input)
{
    openSheet(input, [] { return true; });
}

void openSheetWithData(Input& input)
{
    // Words alone are a legend, unless their headings name the ends of edges.
    openSheet(input, [&] {
        const Match match = readerOfSheet(input).second;
        return match == Match::Certain ||
               (match != Match::No && std::ranges::any_of(input.grid().columns, &GridColumn::holdsNumbers));
    });
}

Reader workbookReader()
{
    return {.format = "xlsx",
            .title = "Excel workbook",
            .kinds = {Kind::Table, Kind::Graph, Kind::Clock, Kind::Cube},
            .match = [](const Input& input) { return isWorkbook(input) ? Match::Certain : Match::No; },
            .read = readWorkbook,
            .endings = {".xlsx"},
            .options = gridOptions({"variable", "shape", "id-column", "text-columns", "edge-columns", "dates"})};
}

} // namespace spectau::io
