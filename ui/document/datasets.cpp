#include "ui/document/datasets.h"

#include "base/error.h"
#include "base/text.h"
#include "io/writers.h"
#include "pipeline/catalog.h"
#include "pipeline/examples/warm_up.h"
#include "pipeline/export/result_files.h"
#include "pipeline/model_steps.h"
#include "project/inputs.h"
#include "ui/document/dropped_sheets.h"
#include "ui/document/input_files.h"
#include "ui/document/opening.h"

#include <QStandardPaths>

namespace spectau::ui {
namespace {

namespace fs = std::filesystem;
using Purpose = Jobs::Purpose;

/// A project that lies in a folder of data is passed over.
std::vector<fs::path> dataFilesAmong(const std::vector<fs::path>& paths)
{
    std::vector<fs::path> files = pipeline::filesAmong(paths);
    std::erase_if(files, project::isProject);
    return files;
}

/// Gives it to every analysis that takes gene sets.
void setGeneSets(DatasetNode& node, const fs::path& file)
{
    for (const Analysis* analysis : catalog::analysesFor(node.data->kind()))
        if (std::ranges::count(analysis->parameters, "gene-sets", &Parameter::name) > 0)
            node.parameters[analysis->name]["gene-sets"] = file.string();
}

fs::path applicationFolder()
{
    return QStandardPaths::writableLocation(QStandardPaths::AppDataLocation).toStdString();
}

QString filesText(const std::vector<fs::path>& files)
{
    return qText(files.size() == 1 ? files[0].filename().string() : pluralise(files.size(), "file"));
}

} // namespace

Datasets::Datasets(Document& document, Jobs& jobs, Runner& runner)
    : m_document(document), m_jobs(jobs), m_runner(runner)
{
    connect(&document, &Document::changed, this, [this] {
        m_jobs.cancelIf(
            [this](const Jobs::Job& job) { return job.node != DatasetId::None && !m_document.node(job.node); });
    });
    connect(&document, &Document::historyEnded, this, [this] { m_firstReadings.clear(); });
    connect(&document, &Document::restored, this, [this](const std::vector<DatasetId>& ids) {
        // What was on its way followed from a state that is no more.
        m_jobs.cancelIf([&](const Jobs::Job& job) {
            return std::ranges::count(ids, job.node) > 0 &&
                   (job.purpose == Purpose::Edit || job.purpose == Purpose::LiveRun);
        });
        readSaved(ids);
    });
}

DatasetId Datasets::add(const Action& action, project::DatasetSpec spec, bool shows)
{
    const DatasetId id = m_document.newDatasetId();
    m_document.setStatus(id, {.isReading = true});
    m_document.edit(
        action,
        [&](State& state) { state.nodes[id] = std::make_shared<const DatasetNode>(DatasetNode{std::move(spec)}); },
        shows ? std::optional(Item{id}) : std::nullopt);
    return id;
}

void Datasets::readFirst(DatasetId id, const Make& make, const std::function<void()>& then)
{
    m_firstReadings[id] = make;
    m_document.setStatus(id, {.isReading = true});
    const std::shared_ptr<const DatasetNode> node = m_document.node(id);
    const auto fail = [this, id](const Message& message) { m_document.setStatus(id, {.error = message}); };
    const auto failAloud = [=, this](const Message& message) {
        fail(message);
        if (m_document.current().node != id)
            emit announced(qText(node->name) + " could not be read; its page says why");
    };
    const auto work = [=, this](const JobControl& control) -> Jobs::Delivery {
        if (std::error_code ignored; !node->files.empty() && !node->table && !fs::exists(node->source.path, ignored))
            return [this, id] {
                m_document.setStatus(id, {.isMissing = true, .error = {"The file is not where it was"}});
            };
        control.onProgress({{}, "reading"});
        return [this, id, then, data = make(control)] {
            m_firstReadings.erase(id);
            m_document.fillIn(id, [&](DatasetNode& changed) { changed.adopt(data); });
            m_document.setStatus(id, {});
            if (then)
                then();
        };
    };
    m_jobs.submit({.title = "Open " + qText(node->name),
                   .lane = Jobs::Lane::Loading,
                   .work = work,
                   .onFailure = failAloud,
                   .onCancel = [fail] { fail({"Reading was cancelled"}); },
                   .node = id,
                   .purpose = Purpose::FirstReading});
}

void Datasets::change(DatasetId id, const Action& action, const Change& wanted, const std::function<void()>& then)
{
    using Reach = EmbeddedCopies::Reach;
    m_jobs.cancelIf([&](const Jobs::Job& job) { return job.node == id && job.purpose != Purpose::Other; });
    const Status status = m_document.status(id);
    m_document.setStatus(id, {.isReading = true});

    const bool readsFile = wanted.extent != Change::Extent::Steps;
    const Reach reach = wanted.extent == Change::Extent::SameFile ? Reach::Source : Reach::Steps;
    const auto work = [=, this, old = m_document.node(id)](const JobControl& control) -> Jobs::Delivery {
        const EmbeddedCopies copies(*old, reach);
        DatasetNode next{wanted.spec, old->data, old->results};
        copies.applyTo(next);
        const auto data =
            readsFile ? remaking(next)(control) : openDataAnyway(old->data->loaded, next.steps, {}, control);
        const Checksums checksums = readsFile ? checksumsOfOwnFiles(next, control.cancel) : Checksums();
        return [=, this] {
            const std::shared_ptr<const DatasetNode> before = m_document.node(id);
            m_document.editNode(action, id, [&](DatasetNode& changed) {
                copies.applyTo(changed);
                changed.adopt(data);
                for (const auto& [path, checksum] : checksums)
                    changed.ownChecksums[path] = checksum;
            });
            m_document.setStatus(id, {});
            runAfterChange(id, action, *before);
            if (then)
                then();
        };
    };
    const auto fail = [=, this](const Message& message) {
        m_document.setStatus(id, {.isMissing = status.isMissing, .error = message});
    };
    m_jobs.submit({.title = action.label + ": " + qText(m_document.node(id)->name),
                   .lane = readsFile ? Jobs::Lane::Loading : Jobs::Lane::Quick,
                   .work = work,
                   .onFailure = fail,
                   .onCancel = [=, this] { m_document.setStatus(id, status); },
                   .node = id,
                   .purpose = Purpose::Edit});
}

void Datasets::runAfterChange(DatasetId id, const Action& action, const DatasetNode& before)
{
    const std::shared_ptr<const DatasetNode> node = m_document.node(id);
    const ResultNode* shown = m_document.current().node == id ? m_document.result(m_document.current()) : nullptr;
    const bool followsShown = m_runner.follow(id, action, shown);

    // Results keep up with their data, and the first data get a first result. Nothing runs where the user has had data
    // and no result, or where saved results have only now found their file.
    const bool isFirstReading = !before.data && before.results.empty();
    const bool hasResultsToUpdate = before.data && !before.results.empty();
    const auto asked = before.parameters.find(before.analysis);
    const bool hasWaited =
        before.data && asked != before.parameters.end() && before.awaitsAnswer(before.analysis, asked->second);
    if (!(isFirstReading || hasResultsToUpdate || hasWaited) || !m_runner.isQuick(id))
        return;

    const auto isCurrent = [&](const ResultNode& result) { return node->whyOutOfDate(result).isEmpty(); };
    const bool hasCurrentResult = std::ranges::any_of(node->results, [&](const auto& each) {
        return each.second.record().recipe.analysis == node->analysis && isCurrent(each.second);
    });
    if (hasCurrentResult && (!shown || isCurrent(*shown)))
        return;
    m_runner.run(
        id, action,
        {.isLive = true, .shows = hasWaited || ((shown || isFirstReading) && !followsShown), .cancelsOthers = false});
}

void Datasets::runIfQuick(DatasetId id, const Action& action)
{
    if (m_runner.isQuick(id))
        m_runner.run(id, action, {.isLive = true});
}

Datasets::Make Datasets::remaking(const project::DatasetSpec& spec)
{
    return [spec](const JobControl& control) {
        pipeline::Loaded loaded = spec.table ? pipeline::derivedInput(spec.source, *spec.table, spec.files)
                                             : pipeline::load(spec.source, {}, control.cancel);
        return openDataAnyway(std::move(loaded), spec.steps, spec.files, control);
    };
}

void Datasets::open(const std::vector<fs::path>& paths)
{
    const DatasetId shown = m_document.current().node;
    const auto work = [=, this, data = m_document.node(shown) ? m_document.node(shown)->data : nullptr](
                          const JobControl& control) -> Jobs::Delivery {
        const std::vector<fs::path> files = dataFilesAmong(paths);
        const bool isOfGraph = data && data->kind() == Kind::Graph;
        if ((isOfGraph || (data && data->kind() == Kind::Table)) && files.size() == 1 &&
            isOneOf(files[0].extension().string(), {".gmt"})) {
            return [=, this] {
                if (!m_document.node(shown) || !m_document.node(shown)->data)
                    return;
                m_document.editNode(Action("Add gene sets"), shown,
                                    [&](DatasetNode& node) { setGeneSets(node, files[0]); });
                emit announced(filesText(files) + " holds gene sets. The next run tests its lists of genes for them");
            };
        }
        if (const std::vector<fs::path> pair = tableAndItsSheet(files, control); !pair.empty())
            return [=, this] { openFile(Action("Open " + filesText(files)), pair[0], true, false, pair[1]); };
        const bool isAlone = data && files.size() == 1;
        const SheetMatch match =
            isAlone && isOfGraph ? matchToVertices(*data, files[0], control.cancel) : SheetMatch::NoSheet;
        const std::optional<pipeline::Steps> steps =
            isAlone ? withSampleSheet(*data, files[0], control.cancel) : std::nullopt;
        return [=, this] {
            const bool isUnchanged = m_document.node(shown) && m_document.node(shown)->data == data;
            if (steps && isUnchanged) {
                setSteps(shown, *steps, "Add sample sheet");
                return emit announced(filesText(files) +
                                      " names the samples of this table, so it is added as their sheet");
            }
            if (match == SheetMatch::Joins && isUnchanged) {
                joinToVertices(shown, files[0]);
                return emit announced(filesText(files) +
                                      " names the vertices of this graph, so it is added as their table");
            }
            if (match == SheetMatch::NamesNone)
                emit announced(filesText(files) + " names no vertex of the graph, so it is opened by itself");
            const Action action("Open " + filesText(files));
            for (const fs::path& file : files)
                openFile(action, file, &file == &files.front(), files.size() == 1);
        };
    };
    if (!paths.empty())
        m_jobs.submit({.lane = Jobs::Lane::Quick, .work = work, .purpose = Jobs::Purpose::Arrival});
}

DatasetId Datasets::openFile(const Action& action, const fs::path& path, bool isFirst, bool isAlone,
                             const fs::path& sheet)
{
    const DatasetId id =
        add(action, {(path.has_filename() ? path : path.parent_path()).filename().string(), {path}}, isFirst);
    const auto make = [=, this](const JobControl& control) {
        pipeline::Loaded loaded = pipeline::load({path}, {}, control.cancel);
        if (const std::optional<Figure> figure = firstLookAt(*loaded.data)) {
            m_jobs.onGuiThread([=, this, look = std::make_shared<const Figure>(*figure)] {
                if (m_document.status(id).isReading)
                    m_document.setStatus(id, {.isReading = true, .firstLook = look});
            });
        }
        const std::shared_ptr<const OpenData> opened = openDataAsProposed(std::move(loaded), control);
        const std::optional<pipeline::Steps> steps =
            sheet.empty() ? std::nullopt : withSampleSheet(*opened, sheet, control.cancel);
        return steps ? openDataAnyway(opened->loaded, *steps, {}, control) : opened;
    };
    readFirst(id, make, [=, this] {
        runIfQuick(id, action);
        if (isAlone &&
            std::ranges::count(m_document.node(id)->data->loaded.assumptions, "kind", &Message::parameter) > 0)
            emit ambiguous(id);
    });
    return id;
}

void Datasets::openExample(const examples::Example& example)
{
    const fs::path folder = applicationFolder() / "examples";
    const Action action("Open " + qText(example.file));
    const Settings parameters = withoutDefaults(catalog::analysis(example.analysis).parameters, example.parameters);
    const DatasetId id = add(action,
                             {.name = example.file,
                              .source = {folder / example.file},
                              .analysis = example.analysis,
                              .parameters = {{example.analysis, parameters}}},
                             true);
    const auto make = [&example, folder](const JobControl& control) {
        return openData(pipeline::load({examples::write(example, folder)}, {}, control.cancel),
                        pipeline::stepsIn(example.parameters), control);
    };
    readFirst(id, make, [=, this] { m_runner.run(id, action, {.isLive = true}); });
}

void Datasets::prepareKernels()
{
    const auto work = [devices = m_runner.deviceOptions()](const JobControl& control) -> Jobs::Delivery {
        examples::prepareKernels(applicationFolder() / "examples", devices, control.cancel);
        return [] {};
    };
    // What fails here fails again, with its message, when the user asks for it.
    const JobId job = m_jobs.submit({.lane = Jobs::Lane::Long, .work = work, .onFailure = [](const Message&) {}});
    connect(
        &m_document, &Document::changed, this, [this, job] { m_jobs.cancel(job); }, Qt::SingleShotConnection);
}

void Datasets::paste(const QString& text)
{
    openText(Action("Paste cells"), "Pasted cells", "pasted.tsv", [cells = text.toStdString()] { return cells; });
}

void Datasets::openText(const Action& action, const std::string& name, const std::string& file,
                        const std::function<std::string()>& make)
{
    const auto work = [=, this](const JobControl&) -> Jobs::Delivery {
        const system::Bytes text = system::ownedBytes(make());
        io::InputFiles files{{file, text.view.size(), {}, text}};
        project::store(files);
        return [=, this] {
            m_document.editNode(action, openFile(action, files[0].path, true, true), [&](DatasetNode& node) {
                node.name = name;
                node.isEmbedded = true;
            });
        };
    };
    m_jobs.submit({.lane = Jobs::Lane::Quick,
                   .work = work,
                   .onFailure = [this](const Message& message) { emit announced(qText(message.text())); },
                   .purpose = Jobs::Purpose::Arrival});
}

void Datasets::openTable(Item item, const std::string& table)
{
    const std::shared_ptr<const DatasetNode> parent = m_document.node(item.node);
    const pipeline::AnalysisRecord record = parent->located(parent->results.at(item.result));
    const pipeline::Loaded loaded = pipeline::tableOf(record, table);
    const std::string title = std::ranges::find(record.result.tables, table, &ResultTable::name)->title;
    const bool isCurrent = io::haveSameContent(parent->files, record.input.files);
    const bool isGraph = kindOf(*loaded.data) == Kind::Graph;
    const project::DatasetSpec spec{.name = (isGraph ? "Network" : title) + " of " + parent->name,
                                    .source = loaded.source,
                                    .files = loaded.files,
                                    .isEmbedded = isCurrent && parent->isEmbedded,
                                    .table = loaded.table,
                                    .analysis = pipeline::analysisAfterFeed(kindOf(*loaded.data))};
    const Action action("Use table as a dataset");
    const DatasetId id = add(action, spec, true);
    // Communities of communities would only hide which is which.
    readFirst(id, remaking(spec), [=, this] {
        if (table != "links")
            runIfQuick(id, action);
    });
}

std::optional<pipeline::StepUse> Datasets::cropOf(DatasetId id, bool keepsSelected)
{
    const std::shared_ptr<const DatasetNode> node = m_document.node(id);
    const Selection selection = m_document.selection(id);
    pipeline::StepUse crop{"crop"};
    for (const Domain domain : {Domain::Rows, Domain::Columns}) {
        if (selection[domain].count() == 0)
            continue;
        const IndexSet kept = keepsSelected ? selection[domain] : selection[domain].inverted(node->countOf(domain));
        if (kept.count() == 0) {
            emit announced(qText("That would leave no " + node->pluralOf(domain)));
            return std::nullopt;
        }
        crop.settings["keep-" + node->flagNounOf(domain)] = node->cropListOf(kept);
    }
    return crop.settings.empty() ? std::nullopt : std::optional(crop);
}

void Datasets::openSelection(DatasetId parentId)
{
    const std::optional<pipeline::StepUse> crop = cropOf(parentId, true);
    if (!crop)
        return;
    const std::shared_ptr<const DatasetNode> parent = m_document.node(parentId);
    project::DatasetSpec spec = static_cast<const project::DatasetSpec&>(*parent);
    spec.name = "Selection of " + parent->name;
    spec.steps.push_back(*crop);
    openPrepared(Action("Make a dataset of the selection"), spec, parent->data->loaded);
}

void Datasets::openPrepared(const Action& action, const project::DatasetSpec& spec, const pipeline::Loaded& loaded,
                            bool runs)
{
    const DatasetId id = add(action, spec, true);
    readFirst(
        id, [loaded, steps = spec.steps](const JobControl& control) { return openData(loaded, steps, control); },
        [=, this] { runs ? m_runner.run(id, action, {}) : runIfQuick(id, action); });
}

void Datasets::cropToSelection(DatasetId id, bool keepsSelected)
{
    if (const std::optional<pipeline::StepUse> crop = cropOf(id, keepsSelected)) {
        pipeline::Steps steps = m_document.node(id)->steps;
        // A drift is to be that of the samples that stay.
        steps.insert(steps.end() - (!steps.empty() && steps.back().name == "remove" ? 1 : 0), *crop);
        setSteps(id, steps, keepsSelected ? "Keep the selection" : "Leave out the selection");
    }
}

void Datasets::applyToFiles(Item item, const std::vector<fs::path>& paths)
{
    const ResultNode model = *m_document.result(item);
    const FigureOverrides dataOverrides = m_document.node(item.node)->overrides;
    const auto start = [=, this](const std::vector<fs::path>& files) {
        const Action action("Apply to " + filesText(files));
        const auto done = std::make_shared<std::vector<Item>>(1, item);
        const auto compare = [=, this](Item added) {
            const bool isWatching =
                m_document.current() == item && (done->size() == 1 || m_document.compared() == *done);
            done->insert(std::ranges::upper_bound(*done, added.node, {}, &Item::node), added);
            if (isWatching)
                m_document.setCurrent(item, *done);
        };
        for (const fs::path& file : files) {
            pipeline::Recipe recipe = model.record().recipe;
            recipe.input.path = file;
            const DatasetId id = add(action,
                                     {.name = file.filename().string(),
                                      .source = {file, recipe.input.options},
                                      .analysis = recipe.analysis,
                                      .parameters = {{recipe.analysis, recipe.parameters}},
                                      .overrides = dataOverrides,
                                      .ownSteps = {{recipe.analysis, pipeline::ownStepsIn(recipe.steps)}}},
                                     false);
            const auto make = [recipe, deviceOptions = m_runner.deviceOptions()](const JobControl& control) {
                pipeline::Loaded loaded = pipeline::inputOf(recipe, deviceOptions, control);
                // The analysis has said what the file is, and a later reading must take it for the same.
                if (recipe.input.stages.empty() && loaded.isKindImposed)
                    loaded.source.options["kind"] = nameOf(kindOf(*loaded.data));
                return openData(std::move(loaded), pipeline::stepsOfDataset(recipe.steps), control);
            };
            readFirst(id, make,
                      [=, this] { m_runner.run(id, action, {.shows = false, .model = model, .then = compare}); });
        }
    };
    const auto work = [=](const JobControl&) -> Jobs::Delivery {
        return [start, files = dataFilesAmong(paths)] { start(files); };
    };
    m_jobs.submit({.lane = Jobs::Lane::Quick, .work = work, .purpose = Jobs::Purpose::Arrival});
}

void Datasets::applyModel(Item item, const std::vector<fs::path>& paths)
{
    const ResultNode model{m_document.result(item)->open};
    const auto start = [=, this](const std::vector<fs::path>& files, const fs::path& folder) {
        const Action action("Apply the model to " + filesText(files));
        const Analysis& applying = *std::ranges::find_if(
            catalog::analyses(), [](const Analysis& each) { return !each.modelParameter.empty(); });
        for (const fs::path& file : files) {
            const DatasetId id = add(action,
                                     {.name = file.filename().string(),
                                      .source = {file},
                                      .analysis = applying.name,
                                      .parameters = {{applying.name, {{applying.modelParameter, folder.string()}}}}},
                                     &file == &files.front());
            const auto make = [=, kinds = applying.kinds](const JobControl& control) {
                pipeline::Loaded loaded = pipeline::load({file}, kinds, control.cancel);
                const pipeline::Steps steps = pipeline::stepsForOtherData(model.record(), loaded);
                return openDataAnyway(std::move(loaded), steps, {}, control);
            };
            readFirst(id, make, [=, this] { m_runner.run(id, action, {.model = model}); });
        }
    };
    const auto work = [=](const JobControl&) -> Jobs::Delivery {
        const fs::path folder = applicationFolder() / "models" /
                                io::sha256Of(pipeline::jsonOf(model.record())).substr(0, 16) /
                                (model.record().recipe.analysis + " model");
        pipeline::writeModel(model.record(), folder);
        return [=, files = dataFilesAmong(paths)] { start(files, folder); };
    };
    m_jobs.submit({.lane = Jobs::Lane::Quick,
                   .work = work,
                   .onFailure = [this](const Message& message) { emit announced(qText(message.text())); },
                   .purpose = Jobs::Purpose::Arrival});
}

void Datasets::readSaved(const std::vector<DatasetId>& ids)
{
    for (const DatasetId id : ids)
        if (const auto node = m_document.node(id); node && !node->data && !m_document.status(id).isReading)
            readFirst(id, m_firstReadings.contains(id) ? Make(m_firstReadings.at(id)) : remaking(*node));
}

void Datasets::reread(DatasetId id, const Settings& options)
{
    project::DatasetSpec spec = static_cast<const project::DatasetSpec&>(*m_document.node(id));
    const bool isSame = std::exchange(spec.source.options, options) == options;
    change(id, Action(isSame ? "Read again" : "Change import options"), {spec, Change::Extent::SameFile});
}

void Datasets::answer(DatasetId id, const std::vector<pipeline::Question::Answer>& answers)
{
    project::DatasetSpec spec = static_cast<const project::DatasetSpec&>(*m_document.node(id));
    bool readsAgain = false;
    for (const pipeline::Question::Answer& answer : answers) {
        for (const auto& [name, value] : answer.options)
            spec.source.options[name] = value;
        readsAgain |= !answer.options.empty();
        std::ranges::copy(pipeline::stepsIn(answer.steps), std::inserter(spec.steps, spec.steps.begin()));
    }
    change(id, Action("Confirm the reading"), {spec, readsAgain ? Change::Extent::SameFile : Change::Extent::Steps});
}

void Datasets::joinToVertices(DatasetId id, const fs::path& path)
{
    m_document.setCurrent({id});
    setSteps(id, withVertexSheet(m_document.node(id)->steps, path), "Add vertex table");
}

void Datasets::joinToVertices(DatasetId id, const std::string& name, const Table& table)
{
    const auto work = [=, this](const JobControl&) -> Jobs::Delivery {
        const system::Bytes text = system::ownedBytes(io::csvOf(table));
        std::string file = name + ".csv";
        std::ranges::replace(file, '/', '-');
        std::ranges::replace(file, ';', ',');
        io::InputFiles files{{file, text.view.size(), {}, text}};
        project::store(files);
        return [=, this] {
            if (m_document.node(id))
                joinToVertices(id, files[0].path);
        };
    };
    m_jobs.submit({.lane = Jobs::Lane::Quick,
                   .work = work,
                   .onFailure = [this](const Message& message) { emit announced(qText(message.text())); },
                   .purpose = Jobs::Purpose::Arrival});
}

void Datasets::relocate(DatasetId id, const fs::path& path)
{
    project::DatasetSpec spec = static_cast<const project::DatasetSpec&>(*m_document.node(id));
    const fs::path old = std::exchange(spec.source.path, path);
    const Action action("Locate file");
    change(id, action, {spec, Change::Extent::OtherFile}, [=, this] {
        // Tables of its results name the same file, though they do not read it.
        const std::shared_ptr<const DatasetNode> found = m_document.node(id);
        for (const auto& [other, node] : State(m_document.state()).nodes) {
            if (!node->table || node->source.path != old || node->files.empty() ||
                node->files[0].sha256 != found->files[0].sha256)
                continue;
            project::DatasetSpec derived = static_cast<const project::DatasetSpec&>(*node);
            derived.source.path = path;
            for (io::InputFile& file : derived.files)
                if (const auto same = std::ranges::find(found->files, file.sha256, &io::InputFile::sha256);
                    same != found->files.end())
                    file = {same->path, file.size, file.sha256, same->bytes, file.isOfStep};
            change(other, action, {derived, Change::Extent::OtherFile});
        }
        seekMissingIn(path.parent_path(), action);
    });
}

void Datasets::seekMissingIn(const fs::path& folder, const Action& action)
{
    for (const auto& each : m_document.nodes()) {
        const DatasetId id = each.first;
        if (!m_document.status(id).isMissing)
            continue;
        const auto work = [=, this, node = each.second](const JobControl& control) -> Jobs::Delivery {
            const std::optional<fs::path> copy = project::findCopy(node->files[0], folder, control.cancel);
            if (!copy)
                return {};
            project::DatasetSpec spec = static_cast<const project::DatasetSpec&>(*node);
            spec.source.path = *copy;
            return [=, this] { change(id, action, {spec, Change::Extent::OtherFile}); };
        };
        m_jobs.submit({.lane = Jobs::Lane::Loading, .work = work, .node = id});
    }
}

void Datasets::setSteps(DatasetId id, const pipeline::Steps& steps, const QString& label)
{
    project::DatasetSpec spec = static_cast<const project::DatasetSpec&>(*m_document.node(id));
    spec.steps = steps;
    const bool shifts = m_document.node(id)->wouldShiftACrop(steps);
    change(id, Action(label), {spec, Change::Extent::Steps}, [this, shifts] {
        if (shifts)
            emit announced(
                "A later Crop counts positions, and those have now moved. Check that it keeps what you meant");
    });
}

} // namespace spectau::ui
