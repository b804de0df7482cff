#include "project/repeat.h"

#include "device/group/device_selection.h"
#include "pipeline/catalog.h"

namespace spectau::project {
namespace {

bool isOnSameDevices(const pipeline::AnalysisRecord& saved)
{
    try {
        const std::string& name = saved.result.devices.at(0);
        return name == device::hostName(device::inventory()) ||
               std::ranges::any_of(device::selectDevices(saved.deviceOptions, {}, {}),
                                   [&](const auto& each) { return each.device.name == name; });
    } catch (const std::exception&) {
        return false;
    }
}

/// The files that a record's settings name, which stay the same when it is applied to another input.
io::InputFiles namedBy(const pipeline::AnalysisRecord& record)
{
    io::InputFiles files = record.ownFiles;
    std::ranges::copy_if(record.input.files, std::back_inserter(files), &io::InputFile::isOfStep);
    return files;
}

/// The names of the files that no longer hold what the saved result was computed from.
std::vector<std::string> changedFiles(const pipeline::AnalysisRecord& saved, pipeline::AnalysisRecord now,
                                      bool hasOtherInput)
{
    // Schema 1 has no record of a result's own files.
    if (saved.ownFiles.empty())
        now.ownFiles.clear();
    if (!hasOtherInput)
        return io::namesOfChanged(saved.files(), now.files());
    std::vector<std::string> names;
    for (const io::InputFile& file : namedBy(now))
        for (const io::InputFile& before : namedBy(saved))
            if (before.path == file.path && before.sha256 != file.sha256)
                names.push_back(file.path.filename().string());
    return names;
}

} // namespace

pipeline::AnalysisRecord Repeater::repeat(const pipeline::AnalysisRecord& saved, const std::filesystem::path& other)
{
    pipeline::Recipe recipe = saved.recipe;
    recipe.input.path = other.empty() ? recipe.input.path : other;
    const std::vector<Kind>& wanted = catalog::analysis(recipe.analysis).kinds;
    const bool isAtHand = m_last && m_last->source == recipe.input && m_lastWanted == wanted;
    if (!isAtHand)
        m_last.reset();

    // Shares that came from timings hold for the devices that were timed.
    device::DeviceOptions deviceOptions = m_deviceOptions;
    device::DeviceOptions former = saved.deviceOptions;
    former.shares.clear();
    if (!saved.deviceOptions.shares.empty() && other.empty() && former == deviceOptions &&
        device::Ranks::world().count() == 1 && isOnSameDevices(saved))
        deviceOptions = saved.deviceOptions;
    pipeline::AnalysisRecord record = pipeline::run(recipe, deviceOptions, m_control, isAtHand ? &*m_last : nullptr);
    io::addChecksums(record.input.files, m_control.cancel);
    m_last = record.input;
    m_lastWanted = wanted;

    Messages& warnings = record.result.warnings;
    const std::vector<std::string> changed = changedFiles(saved, record, !other.empty());
    if (changed.empty() && io::haveSameContent(record.input.files, saved.input.files) && !saved.result.isPartial)
        record.result.names = saved.result.names;
    if (!changed.empty())
        warnings.insert(warnings.begin(), {pipeline::changeOf(changed) + " since the saved result was computed."});
    if (saved.result.isPartial && other.empty())
        warnings.insert(warnings.begin(), {"The saved result was stopped early; this one has run to its end."});
    return record;
}

void BatchSummary::add(const std::string& file, std::size_t result, const std::string& status, const Summary& summary)
{
    Settings& row =
        m_rows.emplace_back(Settings{{"file", file}, {"result", std::to_string(result)}, {"status", status}});
    for (const SummaryField& field : summary) {
        if (std::ranges::count(m_keys, field.key) == 0)
            m_keys.push_back(field.key);
        row[field.key] = std::visit([](const auto& value) { return fmt::format("{}", value); }, field.value);
    }
}

ResultTable BatchSummary::table() const
{
    TableBuilder builder("summary", "Summary");
    for (const std::string& key : m_keys) {
        std::vector<std::string> cells;
        cells.reserve(m_rows.size());
        for (const Settings& row : m_rows)
            cells.push_back(row.contains(key) ? row.at(key) : "");
        if (key == m_keys.front())
            builder.ids(key, key, std::move(cells));
        else
            builder.text(key, key, std::move(cells));
    }
    return builder.build();
}

} // namespace spectau::project
