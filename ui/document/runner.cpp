#include "ui/document/runner.h"

#include "base/text.h"
#include "pipeline/catalog.h"
#include "ui/document/isolation.h"
#include "ui/figures/naming.h"

namespace spectau::ui {
namespace {

/// Whether analyses of it take moments, and may go before those of larger data.
constexpr double quickSeconds = 1.5;

bool isSmall(const Dataset& data)
{
    if (const auto* graph = std::get_if<Graph>(&data))
        return graph->edgeCount() < 1'000'000;
    if (const auto* record = std::get_if<ClockRecord>(&data))
        return record->samples.size() < 300'000;
    return elementCount(cellsOf(data).shape()) < 1'000'000;
}

/// Graph algorithms have little in common, so each counts as an analysis of its own.
std::string sortOf(const pipeline::Recipe& recipe)
{
    return recipe.analysis == "graph" ? recipe.parameters.at("algorithm") : recipe.analysis;
}

pipeline::Recipe recipeOf(const Entry& entry)
{
    const auto set = entry.parameters.find(entry.analysis);
    Settings parameters = set == entry.parameters.end() ? Settings() : set->second;
    for (const Parameter& parameter : catalog::analysis(entry.analysis).parameters)
        if (parameter.isRequired())
            parameters.emplace(parameter.name, parameter.suggestion);
    return {entry.source, pipeline::withOwnSteps(entry.steps, entry.ownStepsOf(entry.analysis)), entry.analysis,
            parameters};
}

/// The last result of what the entry is set up for; 0 if there is none.
int lastLike(const Entry& entry)
{
    const std::string sort = sortOf(recipeOf(entry));
    for (auto each = entry.results.rbegin(); each != entry.results.rend(); ++each)
        if (sortOf(each->second.outcome().recipe) == sort)
            return each->first;
    return 0;
}

} // namespace

std::shared_ptr<const OpenResult> openedResult(pipeline::Outcome outcome, const std::optional<ResultEntry>& model)
{
    outcome.forgetValues();
    Presentation presentation = presentResult(outcome);
    if (model && outcome.result.names.empty())
        outcome.result.names =
            carriedNames(model->open->presentation.parts, model->outcome().result.names, presentation.parts);
    if (!outcome.result.names.empty())
        presentation = presentResult(outcome);
    return std::make_shared<const OpenResult>(OpenResult{std::move(outcome), std::move(presentation)});
}

Runner::Runner(Document& document, Jobs& jobs) : m_document(document), m_jobs(jobs)
{
    const auto startWaiting = [this](int id) {
        const Status status = m_document.status(id);
        if (status.isReading)
            return;
        if (const auto waiting = m_waiting.extract(id); waiting && status.error.isEmpty() && m_document.entry(id))
            waiting.mapped()();
    };
    connect(&document, &Document::statusChanged, this, startWaiting, Qt::QueuedConnection);
    connect(&document, &Document::historyEnded, this, [this] { m_waiting.clear(); });
}

bool Runner::isQuick(int id) const
{
    const auto entry = m_document.entry(id);
    if (!entry || !entry->data || entry->data->prepared.failure)
        return false;
    const std::string sort = sortOf(recipeOf(*entry));
    if (sort == "program")
        return false;
    if (const int last = lastLike(*entry); last != 0) {
        const Result& result = entry->results.at(last).outcome().result;
        return result.seconds.compute < quickSeconds && !result.isPartial;
    }
    if (const auto* graph = std::get_if<Graph>(entry->data->prepared.data.get());
        graph && isOneOf(sort, {"betweenness", "closeness", "layout"}))
        return graph->vertexCount() * graph->edgeCount() < 100'000'000;
    // Every analysis of a clock is quick, until its settings make it slow.
    return pipeline::isQuickToAnalyse(*entry->data->prepared.data) &&
           (entry->data->proposal.analysis == entry->analysis || entry->data->kind() == Kind::Clock);
}

void Runner::run(int id, const std::string& analysis, const Settings& parameters, const std::function<void(Item)>& then,
                 const std::optional<pipeline::Steps>& ownSteps)
{
    const Action action("Run " + titleOf({.analysis = analysis, .parameters = parameters}));
    setUp(id, action, analysis, parameters, ownSteps.value_or(m_document.entry(id)->ownStepsOf(analysis)));
    const auto start = [=, this] { run(id, action, {.then = then}); };
    if (m_document.status(id).isReading)
        m_waiting.insert_or_assign(id, start);
    else
        start();
}

void Runner::run(int id, const Action& action, const Options& given)
{
    const std::shared_ptr<const Entry> entry = m_document.entry(id);
    const auto setError = [this, id](const QString& message) {
        Status status = m_document.status(id);
        status.error = message;
        m_document.setStatus(id, status);
    };
    if (entry->data->prepared.failure)
        return setError(entry->data->stepFailure());
    pipeline::Recipe recipe = recipeOf(*entry);
    recipe.parameters = given.parameters.value_or(recipe.parameters);
    const std::vector<std::string> programs = pipeline::programsIn({{}, {}, recipe.analysis, recipe.parameters});
    if (!programs.empty() && !m_trusted.contains(programs[0]))
        return emit consentNeeded(qText(programs[0]), [=, this] {
            trust(programs[0]);
            if (m_document.entry(id) && m_document.entry(id)->data)
                run(id, action, given);
        });
    Options options = given;
    const ResultEntry* shown = m_document.current().entry == id ? m_document.result(m_document.current()) : nullptr;
    if (!shown || shown->outcome().recipe.analysis != recipe.analysis)
        shown = m_document.result({id, lastLike(*entry)});
    if (!options.model && shown)
        options.model = *shown;

    const auto work = [=, this, data = entry->data, team = m_team](Supervisor supervisor) -> Jobs::Delivery {
        supervisor.allowsProgram = [](const std::string&) { return true; };
        supervisor.isolate = [cancel = supervisor.cancel](const Dataset& graph, const Settings& parameters,
                                                          const Settings& devices) {
            return runInChild(graph, parameters, devices, cancel);
        };
        const auto open =
            openedResult(pipeline::run(recipe, team, supervisor, &data->loaded, &data->prepared), options.model);
        return [=, this] { add(id, action, options, open); };
    };
    setError({});
    if (options.cancelsOthers)
        m_jobs.cancelIf([&](const Jobs::Job& job) { return job.entry == id && job.purpose == Jobs::Purpose::LiveRun; });
    const bool isShort = options.isLive || isQuick(id) || isSmall(*entry->data->prepared.data);
    m_jobs.submit({.title = titleOf(recipe) + " of " + qText(entry->name),
                   .lane = isShort ? Jobs::Lane::Quick : Jobs::Lane::Long,
                   .work = work,
                   .onFailure = setError,
                   .canStopAndKeep = programs.empty(),
                   .entry = id,
                   .purpose = options.isLive ? Jobs::Purpose::LiveRun : Jobs::Purpose::Other});
}

bool Runner::follow(int id, const Action& action, const ResultEntry* shown)
{
    const std::shared_ptr<const Entry> entry = m_document.entry(id);
    bool followsShown = false;
    for (const auto& [resultId, result] : entry->results) {
        const pipeline::Outcome& outcome = result.outcome();
        if (entry->analysis != "graph" || outcome.recipe.analysis != "graph" || !result.remarks.isLive ||
            isOneOf(sortOf(outcome.recipe), {"program", sortOf(recipeOf(*entry))}) ||
            outcome.result.seconds.compute >= quickSeconds || entry->whyOutOfDate(result).isEmpty())
            continue;
        followsShown |= shown && shown->open == result.open;
        run(id, action,
            {.isLive = true,
             .shows = false,
             .model = result,
             .parameters = outcome.recipe.parameters,
             .cancelsOthers = false});
    }
    return followsShown;
}

void Runner::add(int id, const Action& action, const Options& options, const std::shared_ptr<const OpenResult>& open)
{
    const std::shared_ptr<const Entry> entry = m_document.entry(id);
    const pipeline::Recipe& recipe = open->outcome.recipe;
    ResultEntry result{open,
                       {.looks = options.model ? options.model->remarks.looks : Looks(), .isLive = options.isLive}};

    // A run that stays takes the place of a live result that is just the same.
    Item item{id, 0};
    for (const auto& [resultId, other] : entry->results) {
        const pipeline::Recipe& its = other.outcome().recipe;
        if (other.remarks.isLive && sortOf(its) == sortOf(recipe) && (options.isLive || its == recipe)) {
            item.result = resultId;
            if (options.model && options.model->open == other.open)
                result.remarks.looks = other.remarks.looks; // They may have been edited while this ran.
        }
    }
    if (item.result == 0)
        item.result = m_document.newId();
    const bool shows = options.shows && m_document.current().entry == id;
    m_document.editEntry(
        action, id,
        [&](Entry& owner) {
            owner.results[item.result] = result;
            for (const auto& [analysis, settings] : open->presentation.advice)
                for (const auto& [name, value] : settings)
                    owner.parameters[analysis][name] = value;
        },
        shows ? std::optional(item) : std::nullopt);
    if (options.then)
        options.then(item);
}

void Runner::setUp(int id, const Action& action, const std::string& analysis, const Settings& parameters,
                   const pipeline::Steps& ownSteps)
{
    const Entry& entry = *m_document.entry(id);
    const pipeline::Steps steps = pipeline::withOwnSteps({}, ownSteps);
    if (entry.analysis == analysis && entry.parameters.contains(analysis) &&
        entry.parameters.at(analysis) == parameters && entry.ownStepsOf(analysis) == steps)
        return;
    m_document.editEntry(action, id, [&](Entry& owner) {
        owner.analysis = analysis;
        owner.parameters[analysis] = parameters;
        owner.ownSteps[analysis] = steps;
    });
}

void Runner::choose(int id, const std::string& analysis)
{
    if (m_document.entry(id)->analysis != analysis)
        m_document.editEntry(Action("Choose analysis"), id, [&](Entry& owner) { owner.analysis = analysis; });
}

void Runner::setParameters(int id, const std::string& analysis, const Settings& parameters,
                           const pipeline::Steps& ownSteps)
{
    const Action action("Change parameters");
    setUp(id, action, analysis, parameters, ownSteps);
    if (isQuick(id) && !m_document.status(id).isReading)
        run(id, action, {.isLive = true});
}

void Runner::keep(Item item)
{
    m_document.editRemarks(Action("Keep result"), item, [](project::Remarks& remarks) { remarks.isLive = false; });
}

void Runner::setNames(Item item, std::vector<std::string> names)
{
    const std::shared_ptr<const OpenResult> old = m_document.result(item)->open;
    const auto work = [this, item, old, names = std::move(names)](const Supervisor&) -> Jobs::Delivery {
        pipeline::Outcome outcome = old->outcome;
        outcome.result.names = names;
        return [this, item, old, open = openedResult(std::move(outcome), {})] {
            const ResultEntry* now = m_document.result(item);
            if (now && now->outcome().recipe == old->outcome.recipe)
                m_document.editEntry(Action("Rename " + open->presentation.parts.noun), item.entry,
                                     [&](Entry& owner) { owner.results.at(item.result).open = open; });
        };
    };
    m_jobs.submit({.lane = Jobs::Lane::Quick, .work = work, .entry = item.entry, .purpose = Jobs::Purpose::Edit});
}

} // namespace spectau::ui
