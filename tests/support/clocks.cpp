#include "support/clocks.h"

#include "analyses/clock/generator.h"
#include "pipeline/catalog.h"

namespace spectau::test {

ClockRecord noiseOf(const Settings& settings)
{
    return clock::generateNoise(parsed<clock::NoiseParameters>(settings));
}

ClockRecord phaseRecord(std::vector<double> values, double tau0)
{
    return {SharedSpan<const double>(std::move(values)), ClockType::Phase, tau0};
}

std::vector<double> samplesOf(const ClockRecord& record)
{
    return {record.samples.begin(), record.samples.end()};
}

Result resultOf(const std::string& analysis, const ClockRecord& record, const Settings& settings,
                const JobControl& control)
{
    device::DeviceGroup devices({});
    const Analysis& chosen = catalog::analysis(analysis);
    return Run(devices, control).execute([&](Run& run) { return chosen.run(record, settings, run); });
}

std::vector<double> columnOf(const Table& table, std::string_view id, std::string_view column)
{
    const std::vector<double> all = table.column(column);
    std::vector<double> values;
    for (std::size_t i = 0; i < all.size(); ++i)
        if (table.ids[i] == id)
            values.push_back(all[i]);
    return values;
}

std::string fieldOf(const Summary& fields, std::string_view key)
{
    const auto found = std::ranges::find(fields, key, &SummaryField::key);
    return found == fields.end() ? "" : found->shown();
}

} // namespace spectau::test
