#include "ui/document/runner.h"

#include "base/text.h"
#include "pipeline/catalog.h"
#include "ui/document/input_files.h"
#include "ui/figures/naming.h"

namespace spectau::ui {
namespace {

constexpr double quickSeconds = 1.5;

/// Whether analyses of these data take moments, and may go before those of larger data.
bool isSmall(const Dataset& data)
{
    if (const auto* graph = std::get_if<Graph>(&data))
        return graph->edgeCount() < 1'000'000;
    if (const auto* clockRecord = std::get_if<ClockRecord>(&data))
        return clockRecord->samples.size() < 300'000;
    return elementCount(cellsOf(data).shape()) < 1'000'000;
}

std::string variantOf(const pipeline::Recipe& recipe)
{
    return catalog::analysis(recipe.analysis).variantOf(recipe.parameters);
}

bool mayRunLive(const pipeline::Recipe& recipe)
{
    const Analysis& analysis = catalog::analysis(recipe.analysis);
    return !analysis.mayRunLive || analysis.mayRunLive(recipe.parameters);
}

pipeline::Recipe recipeOf(const DatasetNode& node)
{
    const auto set = node.parameters.find(node.analysis);
    Settings parameters = set == node.parameters.end() ? Settings() : set->second;
    for (const Parameter& parameter : catalog::analysis(node.analysis).parameters)
        if (parameter.isRequired())
            parameters.emplace(parameter.name, parameter.suggestion);
    return {node.source, pipeline::withOwnSteps(node.steps, node.ownStepsOf(node.analysis)), node.analysis,
            node.withRegions(node.analysis, parameters)};
}

/// The last result of what the node is set up for, if there is one.
ResultId lastLike(const DatasetNode& node)
{
    const std::string variant = variantOf(recipeOf(node));
    for (auto each = node.results.rbegin(); each != node.results.rend(); ++each)
        if (variantOf(each->second.record().recipe) == variant)
            return each->first;
    return ResultId::None;
}

} // namespace

std::shared_ptr<const OpenResult> openedResult(pipeline::AnalysisRecord record, const std::optional<ResultNode>& model)
{
    record.forgetValues();
    Presentation presentation = presentResult(record);
    if (model && record.result.names.empty())
        record.result.names =
            carriedNames(model->open->presentation.components, model->record().result.names, presentation.components);
    if (!record.result.names.empty())
        presentation = presentResult(record);
    return std::make_shared<const OpenResult>(OpenResult{std::move(record), std::move(presentation)});
}

Runner::Runner(Document& document, Jobs& jobs) : m_document(document), m_jobs(jobs)
{
    const auto startWaiting = [this](DatasetId id) {
        const Status status = m_document.status(id);
        if (status.isReading)
            return;
        if (const auto waiting = m_waiting.extract(id); waiting && status.error.empty() && m_document.node(id))
            waiting.mapped()();
    };
    connect(&document, &Document::statusChanged, this, startWaiting, Qt::QueuedConnection);
    connect(&document, &Document::historyEnded, this, [this] { m_waiting.clear(); });
}

bool Runner::isQuick(DatasetId id) const
{
    const auto node = m_document.node(id);
    if (!node || !node->data || node->data->prepared.failure)
        return false;
    const pipeline::Recipe recipe = recipeOf(*node);
    if (!mayRunLive(recipe) || node->awaitsAnswer(recipe.analysis, recipe.parameters))
        return false;
    if (const ResultId last = lastLike(*node); last != ResultId::None) {
        const Result& result = node->results.at(last).record().result;
        return result.seconds.compute < quickSeconds && !result.isPartial;
    }
    if (const auto isQuickOn = catalog::analysis(recipe.analysis).isQuick)
        if (const std::optional<bool> answer = isQuickOn(*node->data->prepared.data, recipe.parameters))
            return *answer;
    // Every analysis of a clock is quick, until its settings make it slow.
    return pipeline::isQuickToAnalyse(*node->data->prepared.data) &&
           (node->data->proposal.analysis == node->analysis || node->data->kind() == Kind::Clock);
}

void Runner::run(DatasetId id, const std::string& analysis, const Settings& parameters,
                 const std::function<void(Item)>& then, const std::optional<pipeline::Steps>& ownSteps)
{
    const Action action("Run " + titleOf({.analysis = analysis, .parameters = parameters}));
    setUp(id, action, analysis, parameters, ownSteps.value_or(m_document.node(id)->ownStepsOf(analysis)));
    const auto start = [=, this] { run(id, action, {.then = then}); };
    if (m_document.status(id).isReading)
        m_waiting.insert_or_assign(id, start);
    else
        start();
}

void Runner::run(DatasetId id, const Action& action, const Options& given)
{
    const std::shared_ptr<const DatasetNode> node = m_document.node(id);
    const auto setError = [this, id](const Message& message) {
        Status status = m_document.status(id);
        status.error = message;
        m_document.setStatus(id, status);
    };
    if (node->data->prepared.failure)
        return setError({node->data->stepFailure().toStdString()});
    // An own step that fails shows that on its card.
    if (node->ownStepFailureOf(node->analysis))
        return;
    const auto fail = [=, this](const Message& message) {
        if (const auto now = m_document.node(id); now && !now->ownStepFailureOf(node->analysis))
            setError(message);
    };
    pipeline::Recipe recipe = recipeOf(*node);
    recipe.parameters = given.parameters.value_or(recipe.parameters);
    const std::vector<std::string> programs = pipeline::programsIn({{}, {}, recipe.analysis, recipe.parameters});
    if (!programs.empty() && !m_trusted.contains(programs[0]))
        return emit consentNeeded(qText(programs[0]), [=, this] {
            trust(programs[0]);
            if (m_document.node(id) && m_document.node(id)->data)
                run(id, action, given);
        });
    Options options = given;
    const ResultNode* shown = m_document.current().node == id ? m_document.result(m_document.current()) : nullptr;
    if (!shown || shown->record().recipe.analysis != recipe.analysis)
        shown = m_document.result({id, lastLike(*node)});
    if (!options.model && shown)
        options.model = *shown;

    // Return in a field, and then Run, ask for one result.
    const auto token = std::make_shared<const Settings>(m_deviceOptions.settings());
    if (!options.isLive) {
        const bool isUnderWay = !m_started.job.expired() && m_started.data.lock() == node->data &&
                                m_started.recipe == recipe && m_started.deviceOptions == *token &&
                                m_jobs.any([&](const Jobs::Job& job) { return job.node == id; });
        if (isUnderWay && !options.then)
            return;
        m_started = {token, node->data, recipe, *token};
    }

    const auto work = [=, this, data = node->data, held = token,
                       deviceOptions = m_deviceOptions](JobControl control) -> Jobs::Delivery {
        control.allowsProgram = [](const std::string&) { return true; };
        const EmbeddedCopies copies(*node, EmbeddedCopies::Reach::Results);
        pipeline::Recipe located = recipe;
        copies.applyTo(located);
        const auto open =
            openedResult(pipeline::run(located, deviceOptions, control, &data->loaded, &data->prepared), options.model);
        return [=, this] { add(id, action, options, open, copies); };
    };
    setError({});
    if (options.cancelsOthers)
        m_jobs.cancelIf([&](const Jobs::Job& job) { return job.node == id && job.purpose == Jobs::Purpose::LiveRun; });
    const bool isShort = options.isLive || isQuick(id) || isSmall(*node->data->prepared.data);
    m_jobs.submit({.title = titleOf(recipe) + " of " + qText(node->name),
                   .lane = isShort ? Jobs::Lane::Quick : Jobs::Lane::Long,
                   .work = work,
                   .onFailure = fail,
                   .canStopAndKeep = true,
                   .node = id,
                   .purpose = options.isLive ? Jobs::Purpose::LiveRun : Jobs::Purpose::Other});
}

bool Runner::follow(DatasetId id, const Action& action, const ResultNode* shown)
{
    const std::shared_ptr<const DatasetNode> node = m_document.node(id);
    bool followsShown = false;
    for (const auto& [resultId, result] : node->results) {
        const pipeline::AnalysisRecord& record = result.record();
        const bool isOtherVariant =
            record.recipe.analysis == node->analysis && variantOf(record.recipe) != variantOf(recipeOf(*node));
        if (!isOtherVariant || !result.metadata.isLive || !mayRunLive(record.recipe) ||
            record.result.seconds.compute >= quickSeconds || node->whyOutOfDate(result).isEmpty())
            continue;
        followsShown |= shown && shown->open == result.open;
        run(id, action,
            {.isLive = true,
             .shows = false,
             .model = result,
             .parameters = record.recipe.parameters,
             .cancelsOthers = false});
    }
    return followsShown;
}

void Runner::add(DatasetId id, const Action& action, const Options& options,
                 const std::shared_ptr<const OpenResult>& open, const EmbeddedCopies& copies)
{
    const std::shared_ptr<const DatasetNode> node = m_document.node(id);
    const pipeline::Recipe& recipe = open->record.recipe;
    ResultNode result{
        open,
        {.overrides = options.model ? options.model->metadata.overrides : FigureOverrides(), .isLive = options.isLive}};

    // A run that stays takes the place of a result that is just the same, unless that is following its file.
    const bool isCopy = !options.isLive && m_followed.contains(id);
    bool showsFollower = false;
    Item item{id};
    for (const auto& [resultId, other] : node->results) {
        const pipeline::AnalysisRecord& old = other.record();
        const bool isSame =
            old.recipe == recipe && old.deviceOptions.settings() == open->record.deviceOptions.settings() &&
            !old.result.isPartial && !open->record.result.isPartial && node->whyOutOfDate(other).isEmpty() &&
            io::haveSameContent(old.ownFiles, open->record.ownFiles);
        const bool isLiveLikeIt = other.metadata.isLive && variantOf(old.recipe) == variantOf(recipe) &&
                                  (options.isLive || old.recipe == recipe);
        showsFollower |= isCopy && isLiveLikeIt;
        if (isLiveLikeIt && !isCopy) {
            item.result = resultId;
            if (options.model && options.model->open == other.open)
                result.metadata.overrides = other.metadata.overrides; // They may have been edited while this ran.
        } else if (isSame && !options.isLive && !other.metadata.isLive && item.result == ResultId::None) {
            item.result = resultId;
            result = other;
        }
    }
    if (item.result == ResultId::None)
        item.result = m_document.newResultId();
    const bool shows = options.shows && !showsFollower && m_document.current().node == id;
    m_document.editNode(
        action, id,
        [&](DatasetNode& owner) {
            copies.applyTo(owner);
            owner.results[item.result] = result;
            for (const io::InputFile& file : open->record.ownFiles)
                owner.ownChecksums[file.path] = file.sha256;
            for (const auto& [analysis, settings] : open->presentation.advice)
                for (const auto& [name, value] : settings)
                    owner.parameters[analysis][name] = value;
        },
        shows ? std::optional(item) : std::nullopt);
    if (options.then)
        options.then(item);
}

void Runner::setUp(DatasetId id, const Action& action, const std::string& analysis, const Settings& parameters,
                   const pipeline::Steps& ownSteps)
{
    const DatasetNode& node = *m_document.node(id);
    const pipeline::Steps steps = pipeline::withOwnSteps({}, ownSteps);
    if (node.analysis == analysis && node.parameters.contains(analysis) && node.parameters.at(analysis) == parameters &&
        node.ownStepsOf(analysis) == steps)
        return;
    m_document.editNode(action, id, [&](DatasetNode& owner) {
        owner.analysis = analysis;
        owner.parameters[analysis] = parameters;
        owner.ownSteps[analysis] = steps;
    });
}

void Runner::choose(DatasetId id, const std::string& analysis)
{
    if (m_document.node(id)->analysis != analysis)
        m_document.editNode(Action("Choose analysis"), id, [&](DatasetNode& owner) { owner.analysis = analysis; });
}

void Runner::setParameters(DatasetId id, const std::string& analysis, const Settings& parameters,
                           const pipeline::Steps& ownSteps)
{
    const Action action("Change parameters");
    setUp(id, action, analysis, parameters, ownSteps);
    if (isQuick(id) && !m_document.status(id).isReading)
        run(id, action, {.isLive = true});
}

void Runner::takeAdvice(Item item)
{
    const ResultNode& result = *m_document.result(item);
    const auto& [analysis, advice] = *result.open->presentation.advice.begin();
    Settings parameters = advice;
    if (const DatasetNode& node = *m_document.node(item.node); node.parameters.contains(analysis))
        parameters.insert(node.parameters.at(analysis).begin(), node.parameters.at(analysis).end());
    run(item.node, std::string(analysis), withoutDefaults(catalog::analysis(analysis).parameters, parameters), {},
        pipeline::ownStepsIn(result.record().recipe.steps));
}

void Runner::setFollowed(DatasetId id, bool isFollowed)
{
    if (isFollowed)
        m_followed.insert(id);
    else
        m_followed.erase(id);
}

void Runner::keep(Item item)
{
    m_document.editMetadata(Action("Keep result"), item,
                            [](project::ResultMetadata& metadata) { metadata.isLive = false; });
}

void Runner::setNames(Item item, std::vector<std::string> names)
{
    const std::shared_ptr<const OpenResult> old = m_document.result(item)->open;
    const auto work = [this, item, old, names = std::move(names)](const JobControl&) -> Jobs::Delivery {
        pipeline::AnalysisRecord record = old->record;
        record.result.names = names;
        return [this, item, old, open = openedResult(std::move(record), {})] {
            const ResultNode* now = m_document.result(item);
            if (now && now->record().recipe == old->record.recipe)
                m_document.editNode(Action("Rename " + open->presentation.components.noun), item.node,
                                    [&](DatasetNode& owner) { owner.results.at(item.result).open = open; });
        };
    };
    m_jobs.submit({.lane = Jobs::Lane::Quick, .work = work, .node = item.node, .purpose = Jobs::Purpose::Edit});
}

} // namespace spectau::ui
