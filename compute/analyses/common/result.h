#pragma once

#include "base/summary.h"
#include "data/dataset.h"

#include <string>
#include <string_view>
#include <vector>

namespace spectau {

struct ResultTable {
    std::string name; ///< The file's name, without ".csv".
    std::string title;
    Table table;
    /// What a person reads in place of the column names: the id, each numeric column, each annotation.
    std::vector<std::string> headings;

    /// What a person reads in place of the ids, if those are names for programs.
    std::optional<Labels> shownIds = {};
    bool holdsWholeNumbers = false; ///< The bindings give its complete columns as integers.
    bool isPrinted = false;         ///< The command line shows it, as it does the first.

    /// A row as a person reads it, in the order of the headings.
    [[nodiscard]] std::vector<std::string> cells(std::size_t row) const;
};

struct ResultArray {
    std::string name; ///< The file's name, without ".npy".
    Array values;
};

struct Timings {
    double load = 0;                      ///< From the file to the dataset in host memory.
    double compile = 0;                   ///< Opening devices, and building or fetching programs.
    double compute = 0;                   ///< Everything else, up to the result in host memory.
    std::optional<double> predicted = {}; ///< What the cost model said of that before the run.
};

struct Result {
    Summary summary;
    std::vector<ResultTable> tables; ///< The most important first.
    std::vector<ResultArray> arrays = {};
    Messages warnings = {};
    std::vector<std::string> devices = {};
    Timings seconds = {};
    bool isPartial = false;                 ///< It was stopped on request, so its recipe would give other numbers.
    std::string version{system::version()}; ///< Of the Spectau that computed it.
    std::vector<std::string> names = {};    ///< What the user calls each component or cluster; empty for its number.
    std::vector<float> stepSeconds = {};    ///< For each row of the table `steps`, if there is one.

    /// Whether it has a table of that name.
    [[nodiscard]] bool has(std::string_view name) const;

    /// These throw std::out_of_range if there is none of that name.
    [[nodiscard]] const Table& table(std::string_view name) const;
    [[nodiscard]] const Array& array(std::string_view name) const;
};

/// Builds a ResultTable from named columns of equal length. Without ids, its rows are numbered.
class TableBuilder {
public:
    TableBuilder(std::string name, std::string title);

    TableBuilder& ids(std::string name, std::string heading, Labels labels);
    TableBuilder& column(std::string name, std::string heading, std::vector<double> values);

    /// One for each vector, numbered from 1: ("pc", "PC") gives pc1, headed PC1, and so on.
    TableBuilder& numberedColumns(std::string_view name, std::string_view heading,
                                  std::vector<std::vector<double>> columns);

    /// Text columns follow all the numeric ones.
    TableBuilder& text(std::string name, std::string heading, Labels labels);

    TableBuilder& ofWholeNumbers();

    /// Call it once. F32 suits values that were computed in float32: they are written with the digits that they have.
    [[nodiscard]] ResultTable build(ValueType type = ValueType::F64);

private:
    ResultTable m_result;
    std::vector<std::string> m_names;
    std::vector<std::string> m_textHeadings;
    std::vector<std::vector<double>> m_columns;
};

} // namespace spectau
