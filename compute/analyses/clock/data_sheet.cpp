// An oscillator's data sheet: its deviations, its phase noise and its drift as one result.

#include "analyses/clock/checks.h"
#include "analyses/clock/record_summary.h"
#include "analyses/clock/spectrum.h"
#include "analyses/clock/stability.h"
#include "analyses/clock/timing.h"
#include "base/error.h"
#include "numerics/clock_trend.h"

namespace spectau::clock {
namespace {

struct SheetParameters {
    enum class Deviation : std::uint8_t { Oadev, Adev, Mdev, Ohdev, Totdev };
    static constexpr std::array names{"oadev", "adev", "mdev", "ohdev", "totdev"};

    Deviation deviation = Deviation::Oadev;
    std::string taus = "decade";
    SpectrumParameters spectrum;

    void describe(Describer& describer)
    {
        std::vector<Choice> choices;
        choices.reserve(names.size());
        for (const char* name : names)
            choices.push_back({name, std::string(Statistic::named(name).label)});
        describer.add(deviation, {"stat", "Statistic", "The deviation that is drawn and listed"}, choices);
        TauList::describe(taus, describer);
        spectrum.describe(describer);
    }
};

Result makeSheet(const Dataset& data, const SheetParameters& parameters, Run& run)
{
    ClockRecord record = firstClock(data, run);
    record.partners.reset();
    if (record.sensor)
        throw InputError("it is a sensor's signal, which has no phase noise").withRemedy("measure its stability");
    Result spectrum = spectrumOf(record, parameters.spectrum, run);
    Result result =
        deviations(record, {{SheetParameters::names.at(std::size_t(parameters.deviation))}, parameters.taus}, run);
    if (!record.removedDrift) {
        const auto trend = numerics::ClockTrend::ofDrift(record, {});
        std::ranges::move(trend.driftFields("Drift, not removed"), std::back_inserter(result.summary));
        addTrendTables(trend.pictureOn(record), result);
    }
    for (SummaryField& field : spectrum.summary)
        if (std::ranges::count(result.summary, field.key, &SummaryField::key) == 0)
            result.summary.push_back(std::move(field));
    std::ranges::move(spectrum.tables, std::inserter(result.tables, result.tables.begin() + 1));
    return result;
}

void writeSheetMethods(Methods& methods, const Settings& settings, const Summary& summary)
{
    writeMethods(methods, completed(parametersOf<Parameters>(), settings),
                 Summary{{"tau0", "", numberOf(summary, "tau0")}, {"confidence", "", numberOf(summary, "confidence")}});
    if (std::ranges::count(summary, "carrier", &SummaryField::key) > 0)
        writeSpectrumMethods(methods, settings, summary);
}

void checkSheet(const Dataset& data, const Settings& settings, const Result& result)
{
    checkDeviations(data, settings, result);
    if (result.has("spectrum")) // One that was stopped early has none.
        checkSpectrum(data, settings, result);
}

} // namespace

Analysis dataSheet()
{
    return Analysis{.name = "datasheet",
                    .title = "Oscillator's data sheet",
                    .method = "An oscillator's mean frequency, deviations, phase noise and drift, for one page.",
                    .kinds = {Kind::Clock},
                    .gives = "It has the tables of stability and of spectrum.",
                    .writeMethods = writeSheetMethods,
                    .check = checkSheet,
                    .goals = {{"Make an oscillator's data sheet"}},
                    .resultTitle = [](const Settings&) { return std::string("Data sheet"); }}
        .with(makeSheet);
}

} // namespace spectau::clock
