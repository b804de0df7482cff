#include "steps/clock/each_clock.h"

namespace spectau::steps {
namespace {

ClockRecord changeEach(const ClockRecord& record, Effects& effects, const ClockChange& change)
{
    if (!record.partners)
        return change(record, effects);
    std::vector<ClockRecord> clocks = record.clocks();
    for (ClockRecord& clock : clocks) {
        const std::string name = clock.name;
        Effects own;
        try {
            clock = change(clock, own);
        } catch (const InputError& error) {
            throw error.within(name);
        }
        for (SummaryField& field : &clock == clocks.data() ? std::span(own.fields) : std::span<SummaryField>()) {
            if (!field.label.empty())
                field.label += " (" + name + ")";
            effects.fields.push_back(std::move(field));
        }
        for (const Message& warning : own.warnings)
            effects.warnings.push_back(warning.within(name));
    }
    return ClockRecord::of(std::move(clocks));
}

/// Null if the change needs the cleaning, as when a record was averaged down to join it with a slower one. Only a
/// standard's mask needs this form, so it is left to that to complain.
std::shared_ptr<const ClockRecord> changedAsMeasured(const ClockRecord& measured, const ClockChange& change)
{
    try {
        Effects ignored;
        return std::make_shared<const ClockRecord>(change(measured, ignored));
    } catch (const InputError&) {
        return nullptr;
    } catch (const UsageError&) {
        return nullptr;
    }
}

} // namespace

ClockRecord eachClock(const ClockRecord& record, Effects& effects, const ClockChange& change)
{
    return changeEach(record, effects, [&](const ClockRecord& clock, Effects& own) {
        ClockRecord made = change(clock, own);
        if (clock.measured)
            made.measured = changedAsMeasured(*clock.measured, change);
        return made;
    });
}

ClockRecord cleanEachClock(const ClockRecord& record, Effects& effects, const ClockChange& change)
{
    return changeEach(record, effects, [&](const ClockRecord& clock, Effects& own) {
        ClockRecord made = change(clock, own);
        made.measured = clock.isCleaned ? clock.measured : std::make_shared<const ClockRecord>(clock);
        made.isCleaned = true;
        return made;
    });
}

} // namespace spectau::steps
