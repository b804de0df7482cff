#include "ui/figures/table_rows.h"

#include "base/calendar.h"
#include "base/text.h"
#include "io/writers.h"
#include "ui/plot/model/typeset.h"

#include <fmt/core.h>

#include <cmath>
#include <numeric>

namespace spectau::ui {
namespace {

bool isNumeric(const ResultTable& shown, std::size_t column)
{
    return column >= 1 && column <= shown.table.columns();
}

const Labels& textsIn(const ResultTable& shown, std::size_t column)
{
    if (column == 0)
        return shown.shownIds ? *shown.shownIds : shown.table.ids;
    return shown.table.rowAnnotations[column - 1 - shown.table.columns()].values;
}

/// A date is written as Unix time.
double numberAt(const Axis& axis, double position)
{
    const bool isDate = axis.reading && axis.reading->form == Axis::Reading::Form::Date;
    return axis.valueAt(position) - (isDate ? calendar::fromUnix(0) : 0);
}

/// The rows of numbersOf(), column by column.
class PointList {
public:
    explicit PointList(bool onlyInView) : m_onlyInView(onlyInView) {}

    void add(const Panel& panel, const Series& series)
    {
        const std::uint32_t group = addGroup(panel, series.name);
        for (std::size_t i = 0; i < series.x.size(); ++i) {
            // A line that runs out of the top of the plot is still in view.
            if (!shows(panel.x, series.x[i]) || (series.style == Series::Style::Points && !shows(panel.y, series.y[i])))
                continue;
            addPoint(group, numberAt(panel.x, series.x[i]), series.y[i], missingValue,
                     series.label ? series.label(i) : nameOf(panel, series.x[i], series.y[i]));
            if (!series.lower.empty()) {
                m_lower.resize(m_x.size(), missingValue);
                m_upper.resize(m_x.size(), missingValue);
                m_lower.back() = series.lower[i];
                m_upper.back() = series.upper[i];
            }
        }
    }

    void add(const Panel& panel, const Image& image)
    {
        const std::uint32_t group = addGroup(panel, image.quantity);
        for (std::size_t i = 0; i < image.values.size(); ++i) {
            const std::size_t row = i / image.columns;
            const auto x = double(i % image.columns + 1);
            const auto y = double(row + 1);
            if (shows(panel.x, x) && shows(panel.y, y))
                addPoint(group, numberAt(panel.x, x), numberAt(panel.y, y), image.values[i], nameOf(panel, x, y));
        }
    }

    [[nodiscard]] ResultTable table()
    {
        const std::size_t count = m_x.size();
        TableBuilder builder("numbers", "Numbers");
        builder.ids("panel", "panel", Labels(m_panels).picked(m_groups));
        builder.column("x", "x", std::move(m_x)).column("y", "y", std::move(m_y));
        for (const auto& [name, values] :
             {std::pair("value", &m_values), std::pair("lower", &m_lower), std::pair("upper", &m_upper)}) {
            if (values->empty())
                continue;
            values->resize(count, missingValue);
            builder.column(name, name, std::move(*values));
        }
        if (!m_labels.empty()) {
            m_labels.resize(count);
            builder.text("label", "label", std::move(m_labels));
        }
        return builder.text("series", "series", Labels(m_series).picked(m_groups))
            .text("x_axis", "x_axis", Labels(m_xTitles).picked(m_groups))
            .text("y_axis", "y_axis", Labels(m_yTitles).picked(m_groups))
            .build();
    }

private:
    static QString nameOf(const Panel& panel, double x, double y)
    {
        const auto named = [](const Axis& axis, double place) {
            return axis.category && place >= 1 && place <= double(axis.categories)
                       ? axis.category(std::size_t(place) - 1)
                       : QString();
        };
        const QString across = named(panel.x, x);
        const QString down = named(panel.y, y);
        return down.isEmpty() || across.isEmpty() ? down + across : down + ", " + across;
    }

    [[nodiscard]] bool shows(const Axis& axis, double value) const
    {
        const double slack = 1e-12 * std::abs(value);
        return !m_onlyInView || !axis.range || (value + slack >= axis.range->low && value - slack <= axis.range->high);
    }

    std::uint32_t addGroup(const Panel& panel, const QString& name)
    {
        const auto titleOf = [](const Axis& axis) {
            return plainText(axis.unit.isEmpty() ? axis.title : axis.title + " (" + axis.unit + ")").toStdString();
        };
        m_panels.push_back(plainText(panel.title).toStdString());
        m_series.push_back(plainText(name).toStdString());
        m_xTitles.push_back(titleOf(panel.x));
        m_yTitles.push_back(titleOf(panel.y));
        return std::uint32_t(m_panels.size() - 1);
    }

    void addPoint(std::uint32_t group, double x, double y, double value, const QString& label)
    {
        m_groups.push_back(group);
        m_x.push_back(x);
        m_y.push_back(y);
        if (!std::isnan(value)) {
            m_values.resize(m_x.size(), missingValue);
            m_values.back() = value;
        }
        if (!label.isEmpty()) {
            m_labels.resize(m_x.size());
            m_labels.back() = plainText(label).toStdString();
        }
    }

    bool m_onlyInView;
    std::vector<std::string> m_panels, m_series, m_xTitles, m_yTitles; ///< For each group.
    std::vector<std::uint32_t> m_groups;
    std::vector<double> m_x, m_y;
    std::vector<double> m_values, m_lower, m_upper; ///< These, and the labels, end at the last point that has one.
    std::vector<std::string> m_labels;
};

} // namespace

RowOrder allRows(const Table& table)
{
    RowOrder rows(table.rows());
    std::iota(rows.begin(), rows.end(), 0);
    return rows;
}

void sortRows(RowOrder& rows, const ResultTable& shown, std::size_t column, Qt::SortOrder order)
{
    std::vector<double> numbers(shown.table.rows());
    std::vector<std::string> texts;
    if (isNumeric(shown, column)) {
        numbers = shown.table.values.column(column - 1);
    } else {
        texts = textsIn(shown, column).toVector();
        std::ranges::transform(texts, numbers.begin(),
                               [](const std::string& text) { return toNumber(text).value_or(missingValue); });
    }
    std::ranges::stable_sort(rows, [&](std::uint32_t a, std::uint32_t b) {
        if (std::isnan(numbers[a]) != std::isnan(numbers[b]))
            return std::isnan(numbers[b]);
        if (order == Qt::DescendingOrder)
            std::swap(a, b);
        return std::isnan(numbers[a]) ? !texts.empty() && texts[a] < texts[b] : numbers[a] < numbers[b];
    });
}

void keepMatches(RowOrder& rows, const ResultTable& shown, const QString& terms, std::size_t column)
{
    QStringList words;
    std::vector<std::pair<QChar, double>> comparisons;
    for (const QString& piece : terms.split(',')) {
        const QString term = piece.trimmed();
        const std::optional<double> number = toNumber(term.mid(1).trimmed().toStdString());
        if (number && QString("<=>").contains(term[0]) && shown.table.columns() > 0)
            comparisons.emplace_back(term[0], *number);
        else if (!term.isEmpty())
            words << term;
    }
    if (words.isEmpty() && comparisons.empty())
        return;
    const std::vector<double> numbers = comparisons.empty()
                                            ? std::vector<double>()
                                            : shown.table.values.column(isNumeric(shown, column) ? column - 1 : 0);
    std::erase_if(rows, [&](std::uint32_t row) {
        for (const auto& [sign, number] : comparisons)
            if (sign == '<' ? numbers[row] < number : sign == '>' ? numbers[row] > number : numbers[row] == number)
                return false;
        for (std::size_t j = 0; j < shown.headings.size() && !words.isEmpty();
             j += j == 0 ? shown.table.columns() + 1 : 1) {
            const QString text = qText(textsIn(shown, j)[row]);
            for (const QString& word : words)
                if (text.contains(word, Qt::CaseInsensitive))
                    return false;
        }
        return true;
    });
}

std::string exactCell(const ResultTable& shown, std::size_t row, std::size_t column, std::span<const double> values)
{
    if (!isNumeric(shown, column))
        return io::inertText(textsIn(shown, column)[row]);
    const double value = values[column - 1];
    if (std::isnan(value))
        return {};
    return shown.table.values.type() == ValueType::F32 ? fmt::format("{}", float(value)) : fmt::format("{}", value);
}

QString tabbedText(const ResultTable& shown, const RowOrder& rows, Range columns)
{
    std::string text;
    const auto addLine = [&](const auto& cellAt) {
        for (std::size_t column = columns.begin; column < columns.end; ++column) {
            std::string cell = cellAt(column);
            std::ranges::replace_if(cell, isBlank, ' ');
            text += cell + (column + 1 < columns.end ? '\t' : '\n');
        }
    };
    if (rows.size() > 1)
        addLine([&](std::size_t column) { return io::inertText(shown.headings[column]); });
    for (const std::uint32_t row : rows) {
        const std::vector<double> values = shown.table.values.row(row);
        addLine([&](std::size_t column) { return exactCell(shown, row, column, values); });
    }
    return qText(text);
}

ResultTable numbersOf(const Figure& figure, bool onlyInView)
{
    PointList points(onlyInView);
    for (const Panel& panel : figure.panels) {
        if (panel.image)
            points.add(panel, *panel.image);
        for (const Series& series : panel.series)
            points.add(panel, series);
    }
    return points.table();
}

} // namespace spectau::ui
