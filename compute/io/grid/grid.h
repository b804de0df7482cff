#pragma once

#include "io/grid/headings.h"
#include "io/grid/roles.h"
#include "io/text/fields.h"
#include "io/text/text_file.h"

namespace spectau::io {

class Input;
struct KnownLayout;

using Lines = std::vector<std::string_view>;
using Rows = std::vector<Fields>;

struct GridColumn {
    /// What most of its cells hold.
    enum class Content : std::uint8_t {
        Empty,
        Whole,
        Number,
        Quantity, ///< A number and then words, such as a unit.
        Date,     ///< With or without a time. The grid's `date` says how many fields it takes.
        DatePart, ///< One of the further fields of a date.
        TimeOfDay,
        Text,
    };

    Content content = Content::Empty;
    bool isPure = true;   ///< Hardly a cell holds anything else.
    bool isSparse = true; ///< Over a fifth of its cells are missing.
    std::string name;
    Heading heading;
    std::optional<Role> stated; ///< By --roles.

    [[nodiscard]] bool holdsNumbers() const { return content == Content::Whole || content == Content::Number; }
    [[nodiscard]] bool holdsText() const { return content == Content::Text; }
};

/// Delimited text, scanned once for every kind of data: its dialect, the lines above and below the data, its columns
/// and what their headings and cells say. Only a sample of the rows is looked at.
struct Grid {
    /// How it is known that there is a header, or none.
    enum class Header : std::uint8_t {
        None,
        NoneByGuess, ///< The first row could be one.
        Guessed,     ///< It could be a row of data.
        Comment,     ///< The last comment has a name for each column.
        Certain,
    };

    struct Line {
        std::string_view text;
        Role role;
    };

    Dialect dialect;
    std::vector<Line> above; ///< Every filled line before the body.
    Header header = Header::None;
    std::vector<GridColumn> columns;
    Range date = {};         ///< The columns of its first date.
    std::string_view body;   ///< From the row after the header and the units, up to any notes below.
    std::string_view footer; ///< Those notes.
    Lines firstLines;        ///< Of the body, without comments.
    Rows firstRows;          ///< Their fields, without the empty ones at the end.
    const KnownLayout* layout = nullptr;
    StatedRoles stated;
    std::string_view headerLine;
    bool hasMarkedNames = false; ///< Names such as #ai stand within its rows.

    /// It throws only for a wrong --roles. A text with no rows gives no columns.
    [[nodiscard]] static Grid scan(const TextFile& text, const ReadOptions& options);

    [[nodiscard]] bool hasHeader() const { return header >= Header::Guessed; }

    /// A line that starts with # is none if it has the shape of a row: #ai is a name. A header that comes
    /// again, as where a logger was started anew, is one.
    [[nodiscard]] bool isComment(std::string_view line) const;

    /// The first column whose heading says this.
    [[nodiscard]] std::optional<std::size_t> columnThatSays(Meaning meaning) const;
    [[nodiscard]] std::optional<std::size_t> columnStatedAs(Role role) const;

    /// Its heading, or "Column 3".
    [[nodiscard]] std::string labelOf(std::size_t column) const;

    /// The numbers that the first rows have in a column.
    [[nodiscard]] std::vector<double> firstNumbersIn(std::size_t column) const;

    /// Whether a column numbers the first rows, one by one.
    [[nodiscard]] bool counts(std::size_t column) const;

    /// The comments and titles above the body, without their marks.
    [[nodiscard]] Lines preamble() const;

    /// Throws InputError if --roles names a column that is not there, or gives one a role that is not among these.
    void checkStatedRoles(Kind kind, std::initializer_list<Role> possible) const;

    /// Puts the roles into the input's record, and says which lines were passed over. `rows` are the other lines that
    /// hold no values, and any that are more than the scan could tell.
    void report(const std::vector<Role>& roles, std::vector<Line> rows, Input& input) const;
};

/// A line up to any remark that starts with a # between blanks.
[[nodiscard]] std::string_view withoutRemark(std::string_view line);

/// Some fields of a row, with what stands between them.
[[nodiscard]] std::string_view together(const Fields& row, Range columns);

/// The unit that follows a number, in its own field or in the next. Empty if there is none.
[[nodiscard]] std::string_view unitAfter(const Fields& row, std::size_t column);

/// A number without any words that follow it in its field.
[[nodiscard]] std::string_view numberIn(std::string_view field, const Dialect& dialect);

/// Whether text looks like a number that is grouped, bracketed, or followed by a unit.
[[nodiscard]] bool isNumberLike(std::string_view field);

/// Joins the lines of a row that has a line break within quotes. Throws InputError if a quote is not closed.
[[nodiscard]] Lines joinedRows(const Lines& lines, const Dialect& dialect, const TextFile& text);

} // namespace spectau::io
