#include "ui/document/project_file.h"

#include "base/error.h"
#include "base/platform/private_folder.h"
#include "base/text.h"

#include <QSettings>

namespace spectau::ui {
namespace {

namespace fs = std::filesystem;

constexpr int autosaveDelay = 1500;
constexpr const char* recentKey = "projects/recent";

/// The nodes of a project, with their results ready to be shown and numbered from 1.
std::vector<DatasetNode> entriesOf(project::Project& project, const fs::path& path)
{
    std::vector<DatasetNode> nodes;
    for (project::SavedDataset& dataset : std::exchange(project.datasets, {})) {
        DatasetNode& node = nodes.emplace_back(DatasetNode{std::move(dataset.spec)});
        for (project::SavedResult& saved : dataset.results) {
            Presentation presentation;
            try {
                presentation = presentResult(saved.record);
            } catch (const std::exception& error) {
                throw InputError("the project is damaged ({}), and is left as it is", error.what())
                    .within(path.string());
            }
            node.results.emplace(ResultId(node.results.size() + 1),
                                 ResultNode{std::make_shared<const OpenResult>(
                                                OpenResult{std::move(saved.record), std::move(presentation)}),
                                            std::move(saved.metadata)});
        }
    }
    return nodes;
}

/// Every dataset and result, in the order of the project tree. A layout names them by their places in this.
std::vector<Item> itemsOf(const State& state)
{
    std::vector<Item> items;
    for (const auto& [id, node] : state.nodes) {
        items.push_back({id});
        for (const auto& [resultId, result] : node->results)
            items.push_back({id, resultId});
    }
    return items;
}

} // namespace

ProjectFile::ProjectFile(Document& document, Jobs& jobs, Datasets& datasets)
    : m_document(document), m_jobs(jobs), m_datasets(datasets)
{
    m_autosave.setSingleShot(true);
    m_autosave.setInterval(autosaveDelay);
    connect(&m_autosave, &QTimer::timeout, this, &ProjectFile::autosave);
    connect(&document, &Document::savedChanged, this, &ProjectFile::followChanges);
}

ProjectFile::~ProjectFile()
{
    if (m_recovery)
        m_recovery->discard();
}

QStringList ProjectFile::recent()
{
    return QSettings().value(recentKey).toStringList();
}

QString ProjectFile::title() const
{
    return m_path.empty() ? "Untitled" : qText(m_path.stem().string());
}

bool ProjectFile::hasUnsavedWork() const
{
    // Files that could not be read are no work.
    const bool holdsAny = std::ranges::any_of(
        m_document.nodes(), [](const auto& each) { return each.second->data || !each.second->results.empty(); });
    return m_document.isModified() && (holdsAny || !m_path.empty());
}

void ProjectFile::setPath(const fs::path& path)
{
    m_path = path.empty() ? path : fs::absolute(path).lexically_normal();
    if (path.empty())
        return;
    QStringList paths = recent();
    paths.removeAll(qText(m_path.string()));
    paths.prepend(qText(m_path.string()));
    QSettings().setValue(recentKey, paths.mid(0, 8));
}

project::Project ProjectFile::snapshot() const
{
    const State& state = m_document.state();
    project::Project project{{}, state.notes, state.overrides, m_layoutSource ? m_layoutSource() : Settings()};
    for (const auto& [id, node] : state.nodes) {
        project.datasets.push_back({static_cast<const project::DatasetSpec&>(*node)});
        for (const auto& [resultId, result] : node->results)
            project.datasets.back().results.push_back({result.record(), result.metadata});
    }
    const std::vector<Item> items = itemsOf(state);
    std::vector<std::string> shown;
    for (const Item item : m_document.compared().empty() ? std::vector{m_document.current()} : m_document.compared())
        shown.push_back(std::to_string(std::ranges::find(items, item) - items.begin() + 1));
    project.layout["shown"] = joined(shown, ",");
    return project;
}

void ProjectFile::adopt(std::vector<DatasetNode> nodes, const project::Project& rest, bool isSaved)
{
    State state{{}, rest.notes, rest.overrides};
    std::vector<DatasetId> ids;
    for (DatasetNode& node : nodes) {
        ids.push_back(m_document.newDatasetId());
        for (auto& [number, result] : std::exchange(node.results, {}))
            node.results.emplace(m_document.newResultId(), std::move(result));
        state.nodes[ids.back()] = std::make_shared<const DatasetNode>(std::move(node));
    }
    const std::vector<Item> items = itemsOf(state);
    const std::string places = rest.layout.contains("shown") ? rest.layout.at("shown") : std::to_string(items.size());
    std::vector<Item> shown;
    for (const std::string_view place : split(places, ","))
        if (const auto index = std::size_t(toInteger(place).value_or(0) - 1); index < items.size())
            shown.push_back(items[index]);
    shown.resize(std::max<std::size_t>(shown.size(), 1));

    emit layoutRead(rest.layout);
    m_document.reset(std::move(state), isSaved, shown[0]);
    m_document.setCurrent(shown[0], shown);
    // What is shown is read first.
    std::stable_partition(ids.begin(), ids.end(), [&](DatasetId id) { return id == shown[0].node; });
    m_datasets.readSaved(ids);
}

void ProjectFile::read(const fs::path& path, const std::shared_ptr<RecoveryFile>& recovered,
                       const std::function<void()>& then)
{
    const auto work = [=, this, revision = m_document.revision()](const JobControl& control) -> Jobs::Delivery {
        std::string stamp = project::stampOf(path);
        project::Project project = project::open(path, control.cancel);
        if (recovered)
            stamp = project.layout["origin-stamp"];
        const std::vector<DatasetNode> nodes = entriesOf(project, path);
        const auto replace = [=, this] {
            ++m_generation;
            dropRecovery();
            // A backup is saved anew by the user, so that neither it nor the project is overwritten unasked.
            const bool isOwn = !recovered && path.extension() != ".bak";
            setPath(isOwn
                        ? path
                        : fs::path(recovered && project.layout.contains("origin") ? project.layout.at("origin") : ""));
            m_stamp = std::make_shared<std::string>(stamp);
            adopt(nodes, project, isOwn);
            m_recovery = recovered;
            if (then)
                then();
        };
        return [this, replace, revision] {
            if (m_document.revision() != revision && hasUnsavedWork())
                emit editedWhileOpening(replace);
            else
                replace();
        };
    };
    cancelArrivals();
    m_jobs.submit({.title = "Open " + (recovered ? recovered->title() : qText(path.filename().string())),
                   .lane = Jobs::Lane::Saving,
                   .work = work,
                   .onFailure = [this](const Message& message) { emit failed("The project was not opened", message); },
                   .purpose = Jobs::Purpose::Arrival});
}

void ProjectFile::cancelArrivals()
{
    m_jobs.cancelIf([](const Jobs::Job& job) { return job.purpose == Jobs::Purpose::Arrival; });
}

void ProjectFile::open(const fs::path& path, const std::function<void()>& then)
{
    read(path, nullptr, then);
}

void ProjectFile::recover(const std::shared_ptr<RecoveryFile>& file)
{
    read(file->path(), file, {});
}

void ProjectFile::startNew()
{
    cancelArrivals();
    ++m_generation;
    m_stamp = std::make_shared<std::string>();
    setPath({});
    m_document.reset({}, true, {});
}

void ProjectFile::save(const fs::path& path, const std::function<void()>& then)
{
    write(path, false, then);
}

void ProjectFile::saveInPlace(const std::function<void()>& then)
{
    write(m_path, true, then);
}

void ProjectFile::write(const fs::path& path, bool sparesChanges, const std::function<void()>& then)
{
    const auto work = [=, this, project = snapshot(), revision = m_document.revision(), generation = m_generation,
                       stamp = m_stamp](const JobControl& control) -> Jobs::Delivery {
        const auto report = [&](std::size_t bytes) {
            control.onProgress({{}, fmt::format("{:.1f} MB written", double(bytes) / 1e6)});
        };
        try {
            *stamp = project::save(project, path,
                                   {.expectedStamp = sparesChanges ? std::optional(*stamp) : std::nullopt,
                                    .stop = control.cancel,
                                    .onWritten = report});
        } catch (const project::ChangedOnDisk& error) {
            return [=, this, message = error.message()] {
                if (generation == m_generation)
                    emit changedOnDisk(then);
                else
                    emit failed("The project was not saved", message);
            };
        }
        return [=, this] {
            emit announced("Saved " + qText(path.string()));
            if (generation != m_generation)
                return;
            setPath(path);
            m_document.markSaved(revision);
            if (then)
                then();
        };
    };
    m_jobs.submit({"Save " + qText(path.filename().string()), Jobs::Lane::Saving, work,
                   [this](const Message& message) { emit failed("The project was not saved", message); }});
}

void ProjectFile::followChanges()
{
    if (!m_document.isModified())
        dropRecovery();
    else if (!m_autosave.isActive() && !m_isAutosaving && m_autosavedRevision != m_document.revision())
        m_autosave.start();
}

void ProjectFile::autosave()
{
    if (!hasUnsavedWork())
        return dropRecovery();
    if (!m_recovery)
        m_recovery =
            std::make_shared<RecoveryFile>(m_path.empty() ? qText(m_document.nodes().begin()->second->name) : title());
    project::Project project = snapshot();
    project.layout["origin"] = m_path.string();
    m_autosavedRevision = m_document.revision();
    m_isAutosaving = true;
    const auto end = [this] {
        m_isAutosaving = false;
        followChanges();
    };
    const auto work = [=, this, file = m_recovery, stamp = m_stamp](const JobControl& control) -> Jobs::Delivery {
        const Stopwatch watch;
        project::Project copy = project;
        copy.layout["origin-stamp"] = *stamp;
        system::makePrivateFolder(
            file->path().parent_path()); // It may hold the data of a project that others cannot read.
        project::save(copy, file->path(), {.keepsBackup = false, .stop = control.cancel});
        return [=, this, seconds = watch.seconds()] {
            // A large project is saved less often, so that this takes a tenth of the time at most.
            m_autosave.setInterval(std::max(autosaveDelay, int(10'000 * seconds)));
            end();
            emit autosaved();
        };
    };
    m_jobs.submit({.lane = Jobs::Lane::Saving, .work = work, .onFailure = [=, this](const Message& message) {
                       emit announced("No recovery copy could be made: " + qText(message.text()));
                       end();
                   }});
}

void ProjectFile::dropRecovery()
{
    m_autosave.stop();
    m_autosavedRevision = 0;
    const std::shared_ptr<RecoveryFile> file = std::exchange(m_recovery, nullptr);
    if (!file)
        return;
    file->discard();
    // An autosave that is under way would bring it back.
    if (m_isAutosaving)
        m_jobs.submit({.lane = Jobs::Lane::Saving, .work = [file](const JobControl&) -> Jobs::Delivery {
                           file->discard();
                           return {};
                       }});
}

} // namespace spectau::ui
