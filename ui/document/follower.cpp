#include "ui/document/follower.h"

#include "project/inputs.h"
#include "ui/document/opening.h"

#include <QTime>

namespace spectau::ui {

struct Follower::Reading {
    std::shared_ptr<const Entry> before;
    std::shared_ptr<const OpenData> data = {};
    std::map<int, std::shared_ptr<const OpenResult>> results = {};
    io::InputFiles earlier = {}; ///< Copies of the files as they were, if the log has started anew.
    double seconds = 0;
};

Follower::Follower(Document& document, Jobs& jobs, Runner& runner, Datasets& datasets)
    : m_document(document), m_jobs(jobs), m_runner(runner), m_datasets(datasets)
{
    m_timer.setInterval(250);
    connect(&m_timer, &QTimer::timeout, this, &Follower::poll);
}

void Follower::setFollowed(int id, bool isFollowed)
{
    if (isFollowed) {
        m_logs.try_emplace(id);
        m_timer.start();
        const auto& results = m_document.entry(id)->results;
        if (std::ranges::none_of(results, [](const auto& each) { return each.second.remarks.isLive; }) &&
            m_runner.isQuick(id))
            m_runner.run(id, Action("Follow the file"), {.isLive = true});
    } else {
        m_logs.erase(id);
    }
    emit changed();
}

void Follower::poll()
{
    std::erase_if(m_logs, [&](const auto& each) { return !m_document.entry(each.first); });
    if (m_logs.empty())
        m_timer.stop();
    for (auto& [id, log] : m_logs) {
        const std::shared_ptr<const Entry> entry = m_document.entry(id);
        if (log.isBeingRead || log.sinceReading.seconds() < log.rest || !entry->data || m_document.status(id).isReading)
            continue;
        // An edit or an undo has put older readings back.
        if (log.delivered.lock() != entry->data)
            log.watch = {};
        log.delivered = entry->data;
        if (log.watch.hasChanged(entry->source.path))
            read(id, log);
    }
}

void Follower::read(int id, Log& log)
{
    log.isBeingRead = true;
    const auto end = [this, id](double seconds) {
        if (const auto found = m_logs.find(id); found != m_logs.end()) {
            found->second.isBeingRead = false;
            found->second.rest = std::max(0.7, 3 * seconds);
            found->second.sinceReading = {};
        }
    };
    const auto work = [=, this, entry = m_document.entry(id), team = m_runner.team()](const Supervisor& supervisor) {
        const Stopwatch watch;
        pipeline::Source source = entry->source;
        source.options["growing"] = "true";
        Reading reading{entry, openData(pipeline::load(source, {Kind::Clock}, supervisor.cancel), entry->steps,
                                        {.cancel = supervisor.cancel})};
        // Bytes that are mapped have changed with their file, and may be gone.
        if (const system::Bytes& old = entry->files[0].bytes;
            !old.isMapped && !pipeline::continues(old.view, reading.data->loaded.files[0].bytes.view))
            project::store(reading.earlier = entry->files);
        for (const auto& [resultId, result] : entry->results) {
            if (!result.remarks.isLive)
                continue;
            const pipeline::Recipe& old = result.outcome().recipe;
            reading.results[resultId] = openedResult(pipeline::run({source, entry->steps, old.analysis, old.parameters},
                                                                  team, {.cancel = supervisor.cancel},
                                                                  &reading.data->loaded, &reading.data->prepared),
                                                     result);
        }
        reading.seconds = watch.seconds();
        return Jobs::Delivery([=, this] {
            end(reading.seconds);
            take(id, reading);
        });
    };
    const auto fail = [=, this](const QString& message) {
        end(0);
        if (const auto entry = m_document.entry(id); entry && follows(id))
            emit announced("Waiting for " + qText(entry->name) +
                           message.mid(qText(entry->source.path.string()).size()));
    };
    m_jobs.submit(
        {.lane = Jobs::Lane::Loading, .work = work, .onFailure = fail, .onCancel = [end] { end(0); }, .entry = id});
}

void Follower::take(int id, const Reading& reading)
{
    const std::shared_ptr<const Entry> entry = m_document.entry(id);
    if (!follows(id) || !entry)
        return;
    if (entry != reading.before || m_document.status(id).isReading) {
        m_logs.at(id).watch = {};
        return;
    }
    if (!reading.earlier.empty()) {
        keepEarlier(*entry, reading.earlier);
        m_document.setSelection(id, {});
    }
    m_logs.at(id).delivered = reading.data;
    m_document.grow(id, [&](Entry& grown) {
        grown.adopt(reading.data);
        for (const auto& [resultId, open] : reading.results)
            grown.results.at(resultId).open = open;
    });
    if (reading.earlier.empty())
        emit announced("Following " + qText(entry->name) + ": " + qText(extentOf(*reading.data->prepared.data)) +
                       " at " + QTime::currentTime().toString());
}

void Follower::keepEarlier(const Entry& entry, io::InputFiles files)
{
    Entry earlier = entry;
    earlier.name += " (until " + QTime::currentTime().toString().toStdString() + ")";
    earlier.source.path = files[0].path;
    earlier.files = std::move(files);
    earlier.isEmbedded = true;
    earlier.data.reset();
    earlier.results.clear();
    for (const auto& [resultId, result] : entry.results)
        earlier.results[m_document.newId()] = result;
    const int id = m_document.newId();
    m_document.edit(Action("Keep the earlier readings"),
                    [&](State& state) { state.entries[id] = std::make_shared<const Entry>(earlier); });
    m_datasets.readSaved({id});
    emit announced(qText(entry.name + " has started anew. Its earlier readings are kept as " + earlier.name));
}

} // namespace spectau::ui
