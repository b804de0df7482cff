#include "ui/document/follower.h"

#include "project/inputs.h"
#include "ui/document/opening.h"

#include <QTime>

namespace spectau::ui {

struct Follower::Reading {
    std::shared_ptr<const DatasetNode> before;
    std::shared_ptr<const OpenData> data = {};
    std::map<ResultId, std::shared_ptr<const OpenResult>> results = {};
    io::InputFiles earlier = {}; ///< Copies of the files as they were, if the log has started anew.
    double seconds = 0;
};

Follower::Follower(Document& document, Jobs& jobs, Runner& runner, Datasets& datasets)
    : m_document(document), m_jobs(jobs), m_runner(runner), m_datasets(datasets)
{
    m_timer.setInterval(250);
    connect(&m_timer, &QTimer::timeout, this, &Follower::poll);
}

void Follower::setFollowed(DatasetId id, bool isFollowed)
{
    m_runner.setFollowed(id, isFollowed);
    if (isFollowed) {
        m_logs.try_emplace(id);
        m_timer.start();
        runFirst(id);
    } else if (const auto log = m_logs.extract(id); log && log.mapped().recorder && m_document.node(id)) {
        const Message failure = log.mapped().recorder->failure();
        emit announced(qText(failure.empty() ? "The recording has ended. Its readings are in " +
                                                   m_document.node(id)->source.path.string()
                                             : "The recording has failed: " + failure.text()));
    }
    emit changed();
}

void Follower::record(const std::filesystem::path& stream, const std::filesystem::path& file,
                      std::optional<std::int64_t> baud)
{
    auto recorder = std::make_unique<system::Recorder>(stream, file, baud);
    const DatasetId id = m_document.newDatasetId();
    const DatasetNode node{
        {.name = file.filename().string(), .source = {file, {{"growing", "true"}, {"kind", "clock"}}}}};
    m_document.edit(
        Action("Record " + qText(stream.filename().string())),
        [&](State& state) { state.nodes[id] = std::make_shared<const DatasetNode>(node); }, Item{id});
    m_logs[id].recorder = std::move(recorder);
    setFollowed(id, true);
    emit announced("Waiting for readings from " + qText(stream.string()));
}

void Follower::runFirst(DatasetId id)
{
    if (std::ranges::none_of(m_document.node(id)->results,
                             [](const auto& each) { return each.second.metadata.isLive; }) &&
        m_runner.isQuick(id))
        m_runner.run(id, Action("Follow the file"), {.isLive = true});
}

void Follower::renewKept(DatasetId id, Log& log)
{
    for (const ResultId kept : std::exchange(log.liveResults, {})) {
        const ResultNode* result = m_document.result({id, kept});
        if (!result || result->metadata.isLive)
            continue;
        // One who is naming it or writing notes on it stays with it.
        const bool turns =
            m_document.current() == Item{id, kept} && result->metadata.title.empty() && result->metadata.notes.empty();
        const ResultId next = m_document.newResultId();
        const ResultNode copy{result->open, {.overrides = result->metadata.overrides, .isLive = true}};
        m_document.grow(id, [&](DatasetNode& node) { node.results[next] = copy; });
        if (turns)
            m_document.setCurrent({id, next});
    }
    for (const auto& [resultId, result] : m_document.node(id)->results)
        if (result.metadata.isLive)
            log.liveResults.insert(resultId);
}

void Follower::poll()
{
    std::erase_if(m_logs, [&](const auto& each) { return !m_document.node(each.first); });
    if (m_logs.empty())
        m_timer.stop();
    std::vector<DatasetId> ended;
    for (auto& [id, log] : m_logs) {
        renewKept(id, log);
        const std::shared_ptr<const DatasetNode> node = m_document.node(id);
        if (log.isBeingRead || log.sinceReading.seconds() < log.rest || m_document.status(id).isReading)
            continue;
        // An edit or an undo has put older readings back.
        if (log.delivered.lock() != node->data)
            log.watch = {};
        log.delivered = node->data;
        const bool hasEnded = log.recorder && log.recorder->hasEnded();
        if (log.watch.hasChanged(node->source.path))
            read(id, log);
        else if (hasEnded)
            ended.push_back(id);
    }
    for (const DatasetId id : ended)
        setFollowed(id, false);
}

void Follower::read(DatasetId id, Log& log)
{
    log.isBeingRead = true;
    if (const std::filesystem::path& path = m_document.node(id)->source.path; !log.file || log.file->path() != path)
        log.file = std::make_shared<io::GrowingFile>(path);
    const auto end = [this, id](double seconds) {
        if (const auto found = m_logs.find(id); found != m_logs.end()) {
            found->second.isBeingRead = false;
            found->second.rest = std::max(0.7, 3 * seconds);
            found->second.sinceReading = {};
        }
    };
    const auto work = [=, this, node = m_document.node(id), file = log.file,
                       deviceOptions = m_runner.deviceOptions()](const JobControl& control) {
        const Stopwatch watch;
        pipeline::Source source = node->source;
        source.options["growing"] = "true";
        Reading reading{node, openData(pipeline::loadGrowing(source, *file, control.cancel), node->steps,
                                       {.cancel = control.cancel})};
        // Bytes that are mapped have changed with their file, and may be gone.
        if (const system::Bytes old = node->files.empty() ? system::Bytes() : node->files[0].bytes;
            !old.view.empty() && !old.isMapped &&
            !pipeline::continues(old.view, reading.data->loaded.files[0].bytes.view))
            project::store(reading.earlier = node->files);
        for (const auto& [resultId, result] : node->results) {
            if (!result.metadata.isLive)
                continue;
            const pipeline::Recipe& old = result.record().recipe;
            reading.results[resultId] =
                openedResult(pipeline::run({source, node->steps, old.analysis, old.parameters}, deviceOptions,
                                           {.cancel = control.cancel}, &reading.data->loaded, &reading.data->prepared),
                             result);
        }
        reading.seconds = watch.seconds();
        return Jobs::Delivery([=, this] {
            end(reading.seconds);
            take(id, reading);
        });
    };
    const auto fail = [=, this](const Message& message) {
        end(0);
        if (const auto node = m_document.node(id); node && follows(id))
            emit announced(
                qText("Waiting for " + message.withoutPlace(node->source.path.string()).within(node->name).text()));
    };
    m_jobs.submit(
        {.lane = Jobs::Lane::Loading, .work = work, .onFailure = fail, .onCancel = [end] { end(0); }, .node = id});
}

void Follower::take(DatasetId id, const Reading& reading)
{
    const std::shared_ptr<const DatasetNode> node = m_document.node(id);
    if (!follows(id) || !node)
        return;
    if (node != reading.before || m_document.status(id).isReading) {
        m_logs.at(id).watch = {};
        return;
    }
    if (!reading.earlier.empty()) {
        keepEarlier(*node, reading.earlier);
        m_document.setSelection(id, {});
    }
    m_logs.at(id).delivered = reading.data;
    const auto adopt = [&](DatasetNode& grown) {
        grown.adopt(reading.data);
        for (const auto& [resultId, open] : reading.results)
            grown.results.at(resultId).open = open;
    };
    if (node->data) {
        m_document.grow(id, adopt);
    } else {
        m_document.setStatus(id, {});
        m_document.fillIn(id, adopt);
    }
    // The first readings of a recording may have been too few for a result.
    if (Log& log = m_logs.at(id); log.recorder && !log.hasHadResult) {
        log.hasHadResult = !node->results.empty();
        runFirst(id);
    }
    if (reading.earlier.empty())
        emit announced("Following " + qText(node->name) + ": " + qText(extentOf(*reading.data->prepared.data)) +
                       " at " + QTime::currentTime().toString());
}

void Follower::keepEarlier(const DatasetNode& node, io::InputFiles files)
{
    DatasetNode earlier = node;
    earlier.name += " (until " + QTime::currentTime().toString().toStdString() + ")";
    earlier.source.path = files[0].path;
    earlier.files = std::move(files);
    earlier.isEmbedded = true;
    earlier.data.reset();
    earlier.results.clear();
    for (const auto& [resultId, result] : node.results)
        earlier.results[m_document.newResultId()] = result;
    const DatasetId id = m_document.newDatasetId();
    m_document.edit(Action("Keep the earlier readings"),
                    [&](State& state) { state.nodes[id] = std::make_shared<const DatasetNode>(earlier); });
    m_datasets.readSaved({id});
    emit announced(qText(node.name + " has started anew. Its earlier readings are kept as " + earlier.name));
}

} // namespace spectau::ui
