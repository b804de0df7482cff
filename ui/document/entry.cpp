#include "ui/document/entry.h"

#include "pipeline/catalog.h"

namespace spectau::ui {
namespace {

bool readAlike(const Settings& some, const Settings& others)
{
    static const std::vector<Parameter> options = parametersOf<io::ReadOptions>();
    return withoutDefaults(options, some) == withoutDefaults(options, others);
}

pipeline::Steps thoseThatMoveItems(const pipeline::Steps& steps)
{
    pipeline::Steps moving = pipeline::inEffect(steps);
    std::erase_if(moving, [](const pipeline::StepUse& use) {
        return !std::ranges::find(catalog::steps(), use.name, &steps::Step::name)->changesItems;
    });
    return moving;
}

bool haveSameItems(const Entry& entry, const io::InputFiles& files, const Settings& options,
                   const pipeline::Steps& steps)
{
    return io::haveSameContent(entry.files, files) && readAlike(entry.source.options, options) &&
           thoseThatMoveItems(entry.steps) == thoseThatMoveItems(steps);
}

} // namespace

QString OpenData::stepFailure() const
{
    if (!prepared.failure)
        return {};
    return qText(fmt::format("The step “{}” fails. Mend it or switch it off.",
                             catalog::step(steps[prepared.failure->step].name, kind()).title));
}

QString ResultEntry::title() const
{
    return remarks.title.empty() ? titleOf(outcome().recipe) : qText(remarks.title);
}

void Entry::adopt(const std::shared_ptr<const OpenData>& opened)
{
    data = opened;
    source = data->loaded.source;
    steps = data->steps;
    setFiles(data->prepared.filesWith(data->loaded.files));
    table = data->loaded.table;
    const auto suiting = catalog::analysesFor(data->kind());
    if (std::ranges::count(suiting, analysis, &Analysis::name) > 0)
        return;
    analysis = data->proposal.analysis;
    parameters.erase(analysis);
    for (const auto& [each, settings] : data->proposal.parameters)
        parameters.emplace(each, withoutDefaults(catalog::analysis(each).parameters, settings));
    ownSteps.clear();
    for (const auto& [each, flags] : data->proposal.ownSteps)
        ownSteps[each] = pipeline::withOwnSteps({}, pipeline::stepsIn(flags));
}

pipeline::Steps Entry::ownStepsOf(const std::string& command) const
{
    return ownSteps.contains(command) ? ownSteps.at(command) : pipeline::Steps();
}

Presentation Entry::presentationOf(const ResultEntry* result) const
{
    const Presentation& own = result ? result->open->presentation : data->presentation;
    if (!data || !data->presentation.vertices || results.empty() || (result && !isLinkedWith(*result)))
        return own;
    std::vector<GraphResult> fitting;
    if (result)
        fitting.push_back({&result->outcome()});
    for (auto each = results.rbegin(); each != results.rend(); ++each)
        if (const pipeline::Outcome& outcome = each->second.outcome();
            (!result || each->second.open != result->open) && outcome.recipe.analysis == "graph" &&
            io::haveSameContent(files, outcome.input.files) && readAlike(source.options, outcome.recipe.input.options))
            fitting.push_back({&outcome, whyOutOfDate(each->second).isEmpty()});
    return withGraph(own, *data->presentation.vertices, fitting, result != nullptr);
}

pipeline::Outcome Entry::located(const ResultEntry& result) const
{
    pipeline::Outcome outcome = result.outcome();
    outcome.recipe.input.path = source.path;
    if (io::haveSameContent(files, outcome.input.files))
        outcome.input.files = files;
    else if (!outcome.input.files.empty())
        outcome.input.files[0].path = source.path; // A saved result knows an earlier content by its name only.
    return outcome;
}

bool Entry::feeds(const Entry& other) const
{
    const std::vector<pipeline::Stage>& stages = other.source.stages;
    const auto isOfOther = [&](const io::InputFile& file) {
        return file.isOfStep || std::ranges::count(other.files, file.sha256, &io::InputFile::sha256) > 0;
    };
    return !stages.empty() &&
           std::equal(source.stages.begin(), source.stages.end(), stages.begin(), stages.end() - 1) && !files.empty() &&
           std::ranges::all_of(files, isOfOther) && readAlike(source.options, other.source.options);
}

std::string Entry::cropListOf(const Marks& items) const
{
    const auto* graph = std::get_if<Graph>(data->prepared.data.get());
    if (!graph || !graph->origin())
        return items.text();
    std::vector<std::uint8_t> flags(graph->origin()->whole.vertexCount());
    for (std::size_t v = 0; v < graph->vertexCount(); ++v)
        flags[graph->origin()->rows[v]] = items.has(v) ? 1 : 0;
    return Marks(std::move(flags)).text();
}

bool Entry::wouldShiftACrop(const pipeline::Steps& others) const
{
    const pipeline::Steps now = thoseThatMoveItems(steps);
    const pipeline::Steps then = thoseThatMoveItems(others);
    const auto [first, otherFirst] = std::ranges::mismatch(now, then);
    return data->kind() != Kind::Graph &&
           std::any_of(first, now.end(), [&, from = otherFirst](const pipeline::StepUse& use) {
               return use.name == "crop" && std::find(from, then.end(), use) != then.end();
           });
}

QString Entry::whyOutOfDate(const ResultEntry& result) const
{
    const pipeline::Outcome& outcome = result.outcome();
    if (!files.empty() && std::ranges::count(outcome.input.files, files[0].sha256, &io::InputFile::sha256) == 0)
        return "The file has changed since this was computed.";
    if (!readAlike(source.options, outcome.recipe.input.options))
        return "The import options have changed since this was computed.";
    if (data && data->prepared.failure)
        return data->stepFailure();
    if (pipeline::inEffect(steps) != pipeline::stepsOfDataset(outcome.recipe.steps))
        return "The steps have changed since this was computed.";
    std::vector<std::string> names = io::namesOfChanged(outcome.input.files, files);
    for (const io::InputFile& file : outcome.ownFiles)
        if (file.isStale)
            names.push_back(file.path.filename().string());
    return names.empty() ? QString() : qText(pipeline::changeOf(names) + " since this was computed.");
}

bool Entry::isLinkedWith(const ResultEntry& result) const
{
    const pipeline::Outcome& outcome = result.outcome();
    const pipeline::Steps own = thoseThatMoveItems(pipeline::ownStepsIn(outcome.recipe.steps));
    return data && !data->prepared.failure &&
           haveSameItems(*this, outcome.input.files, outcome.recipe.input.options,
                         pipeline::stepsOfDataset(outcome.recipe.steps)) &&
           (own.empty() ||
            (data->kind() == Kind::Table && std::ranges::count(own, "transpose", &pipeline::StepUse::name) == 0));
}

ItemMap Entry::itemsOf(const ResultEntry& result) const
{
    const pipeline::Outcome& outcome = result.outcome();
    if (!isLinkedWith(result) || thoseThatMoveItems(pipeline::ownStepsIn(outcome.recipe.steps)).empty())
        return {};
    return {std::get<Table>(*data->prepared.data), std::get<Table>(*outcome.prepared)};
}

bool Entry::hasSameItemsAs(const Entry& other) const
{
    const auto fails = [](const Entry& entry) { return entry.data && entry.data->prepared.failure; };
    return data == other.data ||
           (!fails(*this) && !fails(other) && haveSameItems(*this, other.files, other.source.options, other.steps));
}

std::size_t Entry::countOf(Domain domain) const
{
    const Dataset& dataset = *data->prepared.data;
    if (const auto* graph = std::get_if<Graph>(&dataset))
        return domain == Domain::Rows ? graph->vertexCount() : 0;
    if (const auto* record = std::get_if<ClockRecord>(&dataset))
        return domain == Domain::Rows ? record->samples.size() : 0;
    const Array& values = cellsOf(dataset);
    return domain == Domain::Rows ? values.rows() : values.columns();
}

std::string Entry::pluralOf(Domain domain) const
{
    if (domain == Domain::Columns)
        return data->kind() == Kind::Cube ? "bands" : "columns";
    return std::array{"pixels", "rows", "vertices", "samples"}[std::size_t(data->kind())];
}

} // namespace spectau::ui
