#pragma once

#include "base/error.h"
#include "steps/step.h"

namespace spectau::steps {

/// A record with `change(clock, effects)` made to it and to each of its partners. The facts are those of the first.
template <typename Change>
[[nodiscard]] ClockRecord eachClock(const ClockRecord& record, Effects& effects, const Change& change)
{
    std::vector<ClockRecord> clocks = record.clocks();
    if (clocks.size() == 1)
        return change(record, effects);
    for (ClockRecord& clock : clocks) {
        const std::string name = clock.name;
        Effects own;
        try {
            clock = change(clock, own);
        } catch (const InputError& error) {
            throw InputError("{}: {}", name, error.what());
        }
        for (Fact& fact : &clock == clocks.data() ? std::span(own.facts) : std::span<Fact>())
            effects.facts.push_back({fact.key, fact.label + " (" + name + ")", fact.value, fact.unit});
        for (const Notice& warning : own.warnings)
            effects.warnings.push_back({name + ": " + warning.text, warning.setting});
    }
    return ClockRecord::of(std::move(clocks));
}

} // namespace spectau::steps
