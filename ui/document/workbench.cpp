#include "ui/document/workbench.h"

#include "base/text.h"
#include "catalog/catalog.h"

#include <QStandardPaths>

#include <set>

namespace spectau::ui {
namespace {

namespace fs = std::filesystem;

/// Folders give the files in them. Of an ENVI header and its data file, the header stands for both.
std::vector<fs::path> filesAmong(const std::vector<fs::path>& paths)
{
    std::vector<fs::path> files;
    for (const fs::path& path : paths) {
        std::error_code ignored;
        std::set<fs::path> inside;
        for (const fs::directory_entry& child : fs::directory_iterator(path, ignored))
            if (child.is_regular_file(ignored) && !child.path().filename().string().starts_with('.'))
                inside.insert(child.path());
        files.insert(files.end(), inside.begin(), inside.end());
        if (inside.empty())
            files.push_back(path);
    }
    std::set<fs::path> described;
    for (fs::path file : files)
        if (isOneOf(file.extension().string(), {".hdr"}))
            described.insert(file.replace_extension());
    std::erase_if(files, [&](const fs::path& file) {
        const bool isRaw =
            isOneOf(file.extension().string(), {".img", ".dat", ".raw", ".bsq", ".bil", ".bip", ".sli", ".bin"});
        return described.contains(file) || (isRaw && described.contains(file.parent_path() / file.stem()));
    });
    return files;
}

catalog::Loaded loadTakingProposals(catalog::Source source, const std::stop_token& stop)
{
    catalog::Loaded loaded = catalog::load(source, {}, stop);
    if (loaded.proposals.empty())
        return loaded;
    std::vector<std::string> taken;
    for (const Parameter& parameter : parametersOf<io::ReadOptions>())
        if (const auto proposed = loaded.proposals.find(parameter.name); proposed != loaded.proposals.end())
            taken.push_back(lowered(parameter.label) + " " +
                            (parameter.choices.empty() ? parameter.shown(proposed->second) : proposed->second));
    const std::string setting = loaded.proposals.begin()->first;
    source.options.merge(loaded.proposals);
    loaded = catalog::load(source, {}, stop);
    loaded.notices.insert(loaded.notices.begin(),
                          {fmt::format("Guessed from the file: {}.", joined(taken, ", ")), setting});
    return loaded;
}

/// Whether analyses of it take moments, and may go before those of larger data.
bool isSmall(const Dataset& data)
{
    if (const auto* table = std::get_if<Table>(&data))
        return table->rows() * table->columns() < 1'000'000;
    if (const auto* graph = std::get_if<Graph>(&data))
        return graph->edgeCount() < 1'000'000;
    const auto* record = std::get_if<ClockRecord>(&data);
    return record && record->samples.size() < 300'000;
}

} // namespace

Workbench::Workbench(QObject* parent) : QObject(parent)
{
    m_jobs.submit({.lane = Jobs::Lane::Quick, .work = [this](const Supervisor&) -> Jobs::Delivery {
                       return [this, found = device::inventory()] { emit devicesFound(found); };
                   }});
    connect(&m_jobs, &Jobs::ended, this,
            [this](int job) { std::erase_if(m_jobsOfEntries, [&](const auto& pair) { return pair.second == job; }); });
}

void Workbench::open(const std::vector<fs::path>& paths)
{
    m_jobs.submit({.lane = Jobs::Lane::Loading, .work = [this, paths](const Supervisor&) -> Jobs::Delivery {
                       return [this, files = filesAmong(paths)] {
                           for (const fs::path& file : files)
                               openFile(file, &file == &files.front());
                       };
                   }});
}

void Workbench::openFile(const fs::path& path, bool show)
{
    const int id = m_document.add({path});
    if (show)
        m_document.setCurrent({id});
    read(id, {.source = {path}, .takesProposals = true, .then = [this, id](const OpenData& data) {
                  if (data.proposal.isQuick)
                      run(id, data.proposal.analysis, data.proposal.settings);
              }});
}

void Workbench::openExample(const examples::Example& example)
{
    const fs::path folder =
        fs::path(QStandardPaths::writableLocation(QStandardPaths::AppDataLocation).toStdString()) / "examples";
    const int id = m_document.add({folder / example.file});
    m_document.setCurrent({id});
    read(id, {.source = {folder / example.file},
              .before = [&example, folder] { examples::write(example, folder); },
              .then = [this, id, &example](const OpenData&) { run(id, example.analysis, example.parameters); }});
}

void Workbench::reread(int entry, const Settings& options)
{
    // What is on the screen follows the new reading, if it still can and that is quick.
    const Entry& before = *m_document.entry(entry);
    const auto shown = m_document.current().entry == entry ? m_document.result(m_document.current()) : nullptr;
    read(entry, {.source = {before.source.path, options}, .then = [this, entry, shown](const OpenData& data) {
                     if (m_document.current().entry == entry)
                         m_document.setCurrent({entry});
                     if (!data.proposal.isQuick)
                         return;
                     if (!shown || kindOf(*shown->outcome.prepared) != kindOf(*data.loaded.data))
                         return run(entry, data.proposal.analysis, data.proposal.settings);
                     run(entry, shown->outcome.recipe.analysis, settingsOf(shown->outcome.recipe));
                 }});
}

void Workbench::read(int entry, const Reading& reading)
{
    m_jobs.cancel(m_readingJobs[entry]);
    m_document.change(entry, [](Entry& changed) {
        changed.isLoading = true;
        changed.error.clear();
    });
    const auto work = [this, entry, reading](const Supervisor& supervisor) -> Jobs::Delivery {
        if (reading.before)
            reading.before();
        supervisor.onProgress({{}, "reading"});
        catalog::Loaded loaded = reading.takesProposals ? loadTakingProposals(reading.source, supervisor.cancel)
                                                        : catalog::load(reading.source, {}, supervisor.cancel);
        loaded.summary = summarise(*loaded.data);
        loaded.notices.insert(loaded.notices.begin(), loaded.assumptions.begin(), loaded.assumptions.end());
        const auto data = std::make_shared<const OpenData>(OpenData{loaded, presentData(loaded), proposalFor(loaded)});
        return [this, entry, data, then = reading.then] {
            m_document.change(entry, [&](Entry& changed) { changed = {data->loaded.source, data, changed.results}; });
            then(*data);
        };
    };
    const auto end = [this, entry](const QString& message) {
        m_document.change(entry, [&](Entry& changed) {
            changed.isLoading = false;
            changed.error = message.isEmpty() && !changed.data ? "Reading was cancelled" : message;
        });
    };
    m_readingJobs[entry] = submitFor(
        entry, {"Open " + m_document.entry(entry)->name(), Jobs::Lane::Loading, work, end, [end] { end({}); }});
}

void Workbench::run(int entry, const std::string& analysis, const Settings& settings)
{
    const std::shared_ptr<const OpenData> data = m_document.entry(entry)->data;
    const catalog::Recipe recipe{data->loaded.source, settings, analysis, settings};
    const auto work = [this, entry, data, recipe, team = m_team](const Supervisor& supervisor) -> Jobs::Delivery {
        catalog::Outcome outcome = catalog::run(recipe, team, supervisor, &data->loaded);
        const auto result = std::make_shared<const OpenResult>(OpenResult{outcome, presentResult(outcome)});
        return [this, entry, result] {
            const Item item = m_document.addResult(entry, result);
            if (m_document.current().entry == entry)
                m_document.setCurrent(item);
        };
    };
    const auto setError = [this, entry](const QString& message) {
        m_document.change(entry, [&](Entry& changed) { changed.error = message; });
    };
    setError({});
    submitFor(entry, {.title = titleOf(recipe) + " of " + m_document.entry(entry)->name(),
                      .lane = isSmall(*data->loaded.data) ? Jobs::Lane::Quick : Jobs::Lane::Long,
                      .work = work,
                      .onFailure = setError,
                      .canStopAndKeep = true});
}

int Workbench::submitFor(int entry, Jobs::Job job)
{
    return m_jobsOfEntries.emplace(entry, m_jobs.submit(std::move(job)))->second;
}

void Workbench::remove(Item item)
{
    while (item.result == 0 && m_jobsOfEntries.contains(item.entry))
        m_jobs.cancel(m_jobsOfEntries.find(item.entry)->second);
    m_document.remove(item);
}

} // namespace spectau::ui
