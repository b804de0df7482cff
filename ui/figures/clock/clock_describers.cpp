// The answers and the main tables of the analyses of clocks.

#include "analyses/clock/sensors.h"
#include "analyses/clock/stability.h"
#include "base/text.h"
#include "ui/figures/describers.h"

#include <cmath>
#include <numeric>

namespace spectau::ui {
namespace {

/// Of each curve in a table, the first row in each decade of a rising column.
std::vector<std::size_t> rowsAtDecades(const Table& table, std::string_view column)
{
    const std::vector<double> values = table.column(column);
    const auto decadeOf = [&](std::size_t i) { return std::floor(std::log10(values[i]) + 1e-9); };
    std::vector<std::size_t> rows;
    for (std::size_t i = 0; i < values.size(); ++i)
        if (i == 0 || values[i] < values[i - 1] || decadeOf(i) != decadeOf(i - 1))
            rows.push_back(i);
    return rows;
}

void answerWithAll(Presentation& presentation, const Summary& summary, std::string_view keyStart)
{
    std::ranges::copy_if(summary, std::back_inserter(presentation.answer),
                         [&](const SummaryField& field) { return field.key.starts_with(keyStart); });
}

/// A report lists a mask's test at each decade, at its worst, and where passing and failing meet.
std::vector<std::size_t> digestOfTests(const Table& table)
{
    const std::vector<double> taus = table.column("tau");
    const std::vector<double> margins = table.column("margin");
    const auto isUnlike = [&](std::size_t i, std::size_t j) {
        return j >= taus.size() || table.ids[i] != table.ids[j] || (margins[i] < 0) != (margins[j] < 0);
    };
    const auto worst = std::size_t(std::ranges::min_element(margins) - margins.begin());
    std::vector<std::size_t> rows;
    for (std::size_t i = 0; i < taus.size(); ++i)
        if (isUnlike(i, i - 1) || isUnlike(i, i + 1) ||
            std::floor(std::log10(taus[i])) != std::floor(std::log10(taus[i - 1])) || i == worst)
            rows.push_back(i);
    return rows;
}

/// Telecom reads nanoseconds. A mask of frequency stability stays as it is.
void showInNanoseconds(ShownTable& shown)
{
    const Table own = shown.table;
    std::vector<double> values = own.column("value");
    std::vector<double> limits = own.column("limit");
    std::vector<double> margins;
    for (std::size_t i = 0; i < own.rows(); ++i) {
        const auto* statistic = std::ranges::find(clock::statistics, own.ids[i], &clock::Statistic::name);
        if (statistic != clock::statistics.end() && !statistic->inSeconds)
            return;
        margins.push_back(limits[i] > 0 ? std::round(1000 * (1 - values[i] / limits[i])) / 10 : NAN);
        for (double* seconds : {&values[i], &limits[i]})
            *seconds = own.ids[i] == "lock" ? *seconds : std::round(*seconds * 1e12) / 1000;
    }
    TableBuilder table(shown.name, shown.title);
    table.ids(own.idName, shown.headings[0], own.ids)
        .column("value", "Measured (ns)", values)
        .column("limit", "Limit (ns)", limits)
        .column("margin", "Margin (%)", margins);
    for (const Annotation& annotation : own.rowAnnotations)
        table.text(annotation.name, capitalised(annotation.name), annotation.values);
    ShownTable readable{table.build()};
    readable.shownIds = shown.shownIds;
    readable.exported = own;
    shown = std::move(readable);
}

/// As data sheets give them, and in SI units where those are known.
void showInUsualUnits(ShownTable& shown, const std::vector<clock::SensorAxis>& axes)
{
    TableBuilder table(shown.name, shown.title);
    table.ids(shown.table.idName, shown.headings[0], shown.table.ids);
    for (const bool isInSi : {false, true}) {
        for (const clock::Coefficient which : clock::coefficients) {
            const std::string symbol(1, "NBK"[std::size_t(which)]);
            std::vector<std::string> cells(axes.size());
            std::ranges::transform(axes, cells.begin(), [&](const clock::SensorAxis& axis) {
                return isInSi ? axis.textInSi(which) : axis.text(which);
            });
            const std::string heading = isInSi ? symbol + " in SI" : capitalised(clock::nameOf(which)) + " " + symbol;
            if (std::ranges::count(cells, "") < std::ssize(cells))
                table.text(heading, heading, cells);
        }
    }
    ShownTable readable{table.build()};
    readable.exported = shown.table;
    shown = std::move(readable);
}

/// The best clocks stand for a long ranking.
void describeRanking(Presentation& presentation, const Summary& summary)
{
    putFirst(presentation, "ranking");
    answerWithAll(presentation, summary, "best_at_");
    presentation.standsOverData = false;
    if (ShownTable& shown = presentation.tables[0]; shown.table.rows() > 20) {
        shown.digest.resize(15);
        std::iota(shown.digest.begin(), shown.digest.end(), 0);
    }
}

/// The phase noise at the last few decades.
void answerWithPhaseNoise(Presentation& presentation, const Result& result, std::size_t most)
{
    if (!result.has("decades"))
        return;
    const Table& table = result.table("decades");
    const std::vector<double> levels = table.column("l");
    for (std::size_t i = levels.size() - std::min(levels.size(), most); i < levels.size(); ++i)
        presentation.answer.push_back({"l", "L at " + table.ids[i], fmt::format("{:.1f} dBc/Hz", levels[i])});
}

void describeSpectrumTables(Presentation& presentation)
{
    std::erase_if(presentation.tables, [](const ShownTable& shown) { return shown.table.rows() == 0; });
    for (ShownTable& shown : presentation.tables)
        if (shown.name == "spectrum")
            shown.digest = rowsAtDecades(shown.table, "frequency");
    for (const char* table : {"decades", "spurs", "requirements"})
        putFirst(presentation, table);
    if (presentation.tables[0].name != "spectrum")
        markAsDrawn(presentation, {"spectrum", "limit"});
}

} // namespace

void describeStability(Presentation& presentation, const pipeline::AnalysisRecord& record)
{
    const Result& result = record.result;
    const Summary& summary = result.summary;
    presentation.standsOverData = true;
    markAsDrawn(presentation, {"mask_limits", "fit", "time_error", "drift_frequency", "drift_phase"});
    for (ShownTable& shown : presentation.tables) {
        if (shown.name == "deviations" && shown.table.rows() > 45)
            shown.digest = rowsAtDecades(shown.table, "tau");
        else if (shown.name == "mask")
            shown.digest = digestOfTests(shown.table);
        else if (shown.name == "requirements")
            showInNanoseconds(shown);
        else if (shown.name == "sensor")
            showInUsualUnits(shown, clock::sensorAxesOf(result));
    }
    answerWith(presentation, summary, {"mask_worst", "max_te", "cte", "mask_failed", "mask_untested"});
    if (result.has("requirements")) {
        putFirst(presentation, "requirements");
        presentation.standsOverTable = true;
    } else if (result.has("time_error")) {
        answerWith(presentation, summary, {"mean", "rms", "peak_to_peak", "dte_h"});
        presentation.standsOverData = false;
    } else if (result.has("sensor")) {
        putFirst(presentation, "sensor");
        answerWithAll(presentation, summary, "sensor_");
    } else if (result.has("ranking")) {
        describeRanking(presentation, summary);
    } else {
        answerWithAll(presentation, summary, clock::quotedKeyStart);
        answerWith(presentation, summary, {"drift"});
    }
    if (presentation.answer.empty())
        answerWith(presentation, summary, {"clocks", "sensors", "samples", "tau0"});
}

void describeDataSheet(Presentation& presentation, const pipeline::AnalysisRecord& record)
{
    const Summary& summary = record.result.summary;
    answerWith(presentation, summary, {"mask_worst", "mean_frequency_text"});
    answerWithAll(presentation, summary, clock::quotedKeyStart);
    answerWith(presentation, summary, {"drift", "jitter", "jitter_without_spurs"});
    answerWithPhaseNoise(presentation, record.result, 6);
    markAsDrawn(presentation, {"drift_frequency", "drift_phase", "decades"});
    describeSpectrumTables(presentation);
}

/// Each of three clocks at the shortest tau.
void describeHat(Presentation& presentation, const pipeline::AnalysisRecord& record)
{
    if (record.result.has("ranking"))
        return describeRanking(presentation, record.result.summary);
    const Table& table = record.result.table("clocks");
    const std::vector<double> taus = table.column("tau");
    const std::vector<double> deviations = table.column("deviation");
    const std::vector<double> lowers = table.column("lower");
    const std::vector<double> uppers = table.column("upper");
    const bool inSeconds = clock::Statistic::named(record.recipe.parameters.at("stat")).inSeconds;
    for (std::size_t i = 0; i < taus.size(); ++i)
        if (const bool isLimit = lowers[i] == 0; i == 0 || table.ids[i] != table.ids[i - 1])
            presentation.answer.push_back({"clock",
                                           table.ids[i] + " at " + clock::tauText(taus[i]) + (isLimit ? " under" : ""),
                                           isLimit ? uppers[i] : deviations[i], inSeconds ? "s" : ""});
}

void describeDynamic(Presentation& presentation, const pipeline::AnalysisRecord& /*record*/)
{
    markAsDrawn(presentation, {"dynamic"});
}

void describeSpectrum(Presentation& presentation, const pipeline::AnalysisRecord& record)
{
    answerWith(presentation, record.result.summary, {"mask_worst", "jitter"});
    answerWithPhaseNoise(presentation, record.result, 3);
    answerWith(presentation, record.result.summary, {"largest_spur", "carrier"});
    describeSpectrumTables(presentation);
}

} // namespace spectau::ui
