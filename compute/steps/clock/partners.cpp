// The steps that bring in other clock records: joining files, adding clocks, and taking a difference.

#include "base/text.h"
#include "data/clock_epochs.h"
#include "steps/clock/each_clock.h"
#include "steps/steps.h"

#include <algorithm>

namespace spectau::steps {
namespace {

std::string namesOf(const std::string& files)
{
    std::vector<std::string> names;
    for (const std::string_view file : split(files, ";"))
        names.push_back(std::filesystem::path(file).filename().string());
    return listed(names);
}

/// "G21 of day.clk", "G21" or "day.clk".
std::string otherOf(const std::string& files, const std::string& column)
{
    return column + (column.empty() || files.empty() ? "" : " of ") + namesOf(files);
}

/// The clocks of other files are called after those, and after their columns too if that is needed.
std::vector<ClockRecord> clocksIn(const std::string& files, const std::string& column, const StepContext& context)
{
    std::vector<ClockRecord> all;
    for (const OtherRecord& other : context.read(files, column))
        for (ClockRecord clock : other.record.clocks()) {
            if (!files.empty() && clock.channels.size() > 1)
                clock.name += " of " + other.file;
            all.push_back(std::move(clock));
        }
    return all;
}

struct Joining {
    std::string files;

    void describe(Describer& describer)
    {
        describer
            .add(files, {"join", "Join files",
                         "More files of this clock, with ; between them or as a pattern such as 'day*.txt'. They are "
                         "placed by their time stamps, and the time between them stays a gap"})
            .file()
            .unset("none");
    }

    [[nodiscard]] std::string sentence() const
    {
        return files.empty() ? "" : fmt::format("The record was joined with {}, keeping the gaps", namesOf(files));
    }
};

std::optional<ClockRecord> join(const ClockRecord& record, const Joining& parameters, Effects& effects,
                                const StepContext& context)
{
    if (parameters.files.empty())
        return std::nullopt;
    std::vector<OtherRecord> others = context.read(parameters.files, "");
    std::erase_if(others, [](const OtherRecord& other) { return other.isMainFile; });
    if (others.empty())
        throw InputError("--join names no file but this one");
    effects.fields.push_back({"files_joined", "Files", std::int64_t(others.size() + 1)});

    return eachClock(record, effects, [&](const ClockRecord& clock, Effects& own) {
        std::vector<ClockRecord> pieces{clock};
        std::vector<std::string> names{"this record"};
        for (const OtherRecord& other : others) {
            const std::vector<ClockRecord> clocks = other.record.clocks();
            const bool isNamed = clock.channels.size() > 1 && other.record.channels.size() > 1;
            const auto same = isNamed ? std::ranges::find(clocks, clock.name, &ClockRecord::name) : clocks.begin();
            if (same == clocks.end() && !record.partners)
                throw InputError("{} starts with another clock than {}", other.file, clock.name)
                    .withRemedy("name it with --column");
            if (same == clocks.end())
                continue;
            pieces.push_back(*same);
            names.push_back(other.file);
        }
        return joinedInTime(std::move(pieces), names, own.warnings);
    });
}

struct Adding {
    std::string files;
    std::string column;

    void describe(Describer& describer)
    {
        describer
            .add(files, {"with", "With files",
                         "Other clocks to analyse beside this one, as for a three-cornered hat: files with ; between "
                         "them, or a pattern"})
            .file()
            .unset("this file");
        describer.add(column, {"with-column", "With columns", "The columns or clocks to take from those files"})
            .unset("as for this record");
    }

    [[nodiscard]] std::string sentence() const
    {
        return files.empty() && column.empty() ? "" : fmt::format("It was analysed with {}", otherOf(files, column));
    }
};

std::optional<ClockRecord> add(const ClockRecord& record, const Adding& parameters, Effects& effects,
                               const StepContext& context)
{
    if (parameters.sentence().empty())
        return std::nullopt;
    std::vector<ClockRecord> clocks = record.clocks();
    for (ClockRecord& other : clocksIn(parameters.files, parameters.column, context)) {
        if (std::ranges::count(clocks, other.name, &ClockRecord::name) > 0)
            other.name += fmt::format(" ({})", clocks.size() + 1);
        clocks.push_back(std::move(other));
    }
    effects.fields.push_back({"clocks_added", "Clocks added", std::int64_t(clocks.size() - record.clocks().size())});
    return ClockRecord::of(std::move(clocks));
}

struct Subtracting {
    std::string file;
    std::string column;

    void describe(Describer& describer)
    {
        describer.add(file, {"minus", "Minus file", "Subtract the record in this file, at the epochs that both have"})
            .file()
            .unset("this file");
        describer.add(column, {"minus-column", "Minus column", "Subtract this column or clock, of that file or this"})
            .unset("as for this record");
    }

    [[nodiscard]] std::string sentence() const
    {
        return file.empty() && column.empty()
                   ? ""
                   : fmt::format("The record {} was subtracted at the shared epochs", otherOf(file, column));
    }
};

std::optional<ClockRecord> subtract(const ClockRecord& record, const Subtracting& parameters, Effects& effects,
                                    const StepContext& context)
{
    if (parameters.sentence().empty())
        return std::nullopt;
    const std::vector<ClockRecord> others = clocksIn(parameters.file, parameters.column, context);
    if (others.size() > 1)
        throw UsageError("--minus takes one record, and this names {}", others.size())
            .withRemedy("choose one with --minus-column");

    // Among many clocks of one file, the one that is subtracted would leave nothing.
    std::vector<ClockRecord> clocks = record.clocks();
    if (parameters.file.empty())
        std::erase_if(clocks, [&](const ClockRecord& clock) { return clock.name == others[0].name; });
    if (clocks.empty())
        throw UsageError("--minus-column names the clock that is being read").withRemedy("choose another");
    return eachClock(ClockRecord::of(std::move(clocks)), effects, [&](const ClockRecord& clock, Effects& own) {
        const std::vector<ClockRecord> shared = onSharedEpochs({clock, others[0]}, own.warnings);
        ClockRecord difference = combined(shared[0], -1, shared[1]);
        difference.name += " − " + others[0].name;
        return difference;
    });
}

Step moving(std::string name, std::string title)
{
    return {.name = std::move(name), .title = std::move(title), .kind = Kind::Clock, .changesItems = true};
}

} // namespace

Step joining()
{
    return moving("join", "Join files").with(join);
}

Step addingClocks()
{
    return Step{"with", "Add clocks", Kind::Clock}.with(add);
}

Step subtraction()
{
    return moving("minus", "Subtract a record").with(subtract);
}

} // namespace spectau::steps
