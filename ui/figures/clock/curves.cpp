#include "ui/figures/clock/curves.h"

#include "base/text.h"
#include "ui/plot/model/typeset.h"

#include <cmath>

namespace spectau::ui {

Numbers Group::column(std::string_view name) const
{
    std::vector<double> values(rows.size() * table.columns());
    table.values.readRows(rows, values.data());
    const std::size_t place = table.names.find(name).value();
    for (std::size_t i = 0; i < rows.size(); ++i)
        values[i] = values[i * table.columns() + place];
    return Numbers(std::vector(values.begin(), values.begin() + std::ptrdiff_t(rows.size())));
}

std::vector<Group> groupsOf(const Table& table, bool ignoresIds)
{
    const auto clocks = std::ranges::find(table.rowAnnotations, "clock", &Annotation::name);
    const auto clockOf = [&](std::size_t row) {
        return clocks == table.rowAnnotations.end() ? "" : clocks->values[row];
    };
    std::vector<Group> groups;
    for (Range rows; rows.end < table.rows(); rows.begin = rows.end) {
        const std::string id = table.ids[rows.begin];
        const std::string clock = clockOf(rows.begin);
        while (rows.end < table.rows() && (ignoresIds || table.ids[rows.end] == id) && clockOf(rows.end) == clock)
            ++rows.end;
        groups.push_back({table, rows, id, qText(clock)});
    }
    return groups;
}

int placeIn(QStringList& names, const QString& name)
{
    if (!names.contains(name))
        names << name;
    return int(names.indexOf(name));
}

Series curveOf(const Group& group, int colour)
{
    const Numbers terms = group.column("n");
    const Numbers edfs = group.column("edf");
    const Annotation metadata = group.table.rowAnnotations.front();
    Series curve{.style = Series::Style::LineAndPoints,
                 .x = group.column("tau"),
                 .y = group.column("deviation"),
                 .lower = group.column("lower"),
                 .upper = group.column("upper"),
                 .colour = colour,
                 .isDashed = true};
    for (const double edf : edfs)
        curve.hollow.push_back(edf < 3);
    curve.detail = [=, first = group.rows.begin](std::size_t i) {
        QString text = qText(pluralise(std::size_t(terms[i]), "term"));
        if (!std::isnan(edfs[i]))
            text += ", " + qText(readable(edfs[i], edfs[i] < 1000 ? 3 : 6)) + " degrees of freedom";
        if (const std::string noise = metadata.values[first + i]; !noise.empty())
            text += "\nNoise: " + qText(noise);
        return text;
    };
    return curve;
}

Panel panelFor(bool inSeconds)
{
    const Axis tau{.title = "Averaging time", .unit = "s", .isLog = true, .symbol = "τ"};
    if (inSeconds)
        return {.title = "Time stability",
                .x = tau,
                .y = {.title = "Time error", .unit = "s", .isLog = true},
                .key = "time",
                .isTitleObvious = true};
    return {.title = "Frequency stability",
            .x = tau,
            .y = {.title = "Deviation", .isLog = true, .symbol = typeset("σ_y(τ)")},
            .key = "frequency",
            .guides = {{0.5, "random-walk FM"}, {0, "flicker FM"}, {-0.5, "white FM"}, {-1, "white or flicker PM"}},
            .isTitleObvious = true};
}

void nameAxisBy(const clock::Statistic& statistic, Panel& panel)
{
    panel.y.title = qText(statistic.label);
    if (!isOneOf(statistic.name, {"adev", "oadev"}))
        panel.y.symbol.clear();
}

void addNote(Panel& panel, const Result& result)
{
    std::size_t zeros = 0;
    bool hasBars = false;
    bool hasHollow = false;
    for (const Series& series : panel.series) {
        zeros += std::size_t(std::ranges::count(series.y, 0.0));
        hasBars |= std::ranges::any_of(series.lower, [](double value) { return std::isfinite(value); });
        hasHollow |= series.y.size() <= 150 && std::ranges::count(series.hollow, true) > 0;
    }
    QStringList notes;
    if (hasBars)
        notes << QString("Error bars at %1% confidence").arg(100 * numberOf(result.summary, "confidence"));
    if (hasHollow)
        notes << "hollow points have under 3 degrees of freedom";
    if (zeros > 0) {
        notes << qText(pluralise(zeros, "zero")) + " not shown";
        panel.isTitleObvious = false;
    }
    panel.note = qText(capitalised(notes.join("; ").toStdString()));
}

} // namespace spectau::ui
