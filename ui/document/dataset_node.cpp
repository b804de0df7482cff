#include "ui/document/dataset_node.h"

#include "pipeline/catalog.h"
#include "ui/figures/comparison.h"
#include "ui/figures/cube/regions.h"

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

bool haveSameItems(const DatasetNode& node, const io::InputFiles& files, const Settings& options,
                   const pipeline::Steps& steps)
{
    return io::haveSameContent(node.files, files) && readAlike(node.source.options, options) &&
           thoseThatMoveItems(node.steps) == thoseThatMoveItems(steps);
}

const Parameter* regionsParameterOf(const std::string& analysis)
{
    const std::vector<Parameter>& parameters = catalog::analysis(analysis).parameters;
    const auto found = std::ranges::find(parameters, Parameter::Naming::Regions, &Parameter::naming);
    return found == parameters.end() ? nullptr : &*found;
}

/// Regions come from elsewhere in two ways. A project of version 0.1.0 counts them in the cropped image, under a key of
/// that size; and one from the command line has them among its settings.
void takeOverRegions(DatasetNode& node, const Tensor& image)
{
    const ImageFrame frame = image.imageFrame();
    const std::string key = regionsKeyOf(image);
    const Shape& shape = image.values.shape();
    if (const std::string cropped = regionsKeyOf(shape[0], shape[1]);
        cropped != key && node.overrides.contains(cropped)) {
        for (auto& [name, pixels] : drawnRegions(node.overrides.extract(cropped).mapped(), {shape[0], shape[1]}))
            while (!pixels.empty() && !node.overrides[key].emplace(name, textOf(frame.toWhole(pixels))).second)
                name += "′";
    }
    for (auto& [analysis, settings] : node.parameters) {
        const Parameter* parameter = regionsParameterOf(analysis);
        if (!parameter || !settings.contains(parameter->name))
            continue;
        try {
            for (const Region& region : regionsIn(settings.extract(parameter->name).mapped(),
                                                  {frame.wholeRows(), frame.wholeColumns()}, parameter->name))
                node.overrides[key].emplace(region.name, textOf(region.pixels));
        } catch (const Error&) { // NOLINT(bugprone-empty-catch): they were of an image of another size.
        }
    }
}

/// Regions can be written in several ways, and in any order.
bool areSameRegions(const std::string& some, const std::string& others, const ImageFrame& frame)
{
    const auto plainly = [&](const std::string& text) {
        Settings lists;
        for (const Region& region : regionsIn(text, frame, {}))
            lists[region.name] = textOf(region.pixels);
        return lists;
    };
    try {
        return some == others || plainly(some) == plainly(others);
    } catch (const Error&) {
        return false;
    }
}

QString sentenceOnFailed(const pipeline::StepUse& use, Kind kind)
{
    return qText(fmt::format("The step “{}” fails. Mend it or switch it off.", catalog::step(use.name, kind).title));
}

} // namespace

QString OpenData::stepFailure() const
{
    return prepared.failure ? sentenceOnFailed(steps[prepared.failure->step], kind()) : QString();
}

std::map<ResultId, QString> DatasetNode::titles() const
{
    std::map<ResultId, QString> all;
    std::map<QString, std::vector<ResultId>> alike;
    for (const auto& [id, result] : results)
        if (result.metadata.title.empty())
            alike[all[id] = ui::titleOf(result.record().recipe)].push_back(id);
        else
            all[id] = qText(result.metadata.title);
    for (const auto& [title, ids] : alike) {
        std::vector<const pipeline::AnalysisRecord*> records;
        for (const ResultId id : ids)
            records.push_back(&results.at(id).record());
        const QStringList distinctions = ids.size() > 1 ? distinctionsOf(records) : QStringList();
        for (qsizetype i = 0; i < distinctions.size(); ++i)
            if (!distinctions[i].isEmpty())
                all[ids[std::size_t(i)]] += " · " + distinctions[i];
    }
    return all;
}

QString DatasetNode::titleOf(const ResultNode& result) const
{
    for (const auto& [id, title] : titles())
        if (results.at(id).open == result.open)
            return title;
    return ui::titleOf(result.record().recipe);
}

void DatasetNode::adopt(const std::shared_ptr<const OpenData>& opened)
{
    data = opened;
    source = data->loaded.source;
    steps = data->steps;
    setFiles(data->prepared.filesWith(data->loaded.files));
    table = data->loaded.table;
    if (image())
        takeOverRegions(*this, *image());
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

const Tensor* DatasetNode::image() const
{
    const auto* tensor = data ? std::get_if<Tensor>(data->prepared.data.get()) : nullptr;
    return tensor && tensor->isImage ? tensor : nullptr;
}

Settings DatasetNode::regions() const
{
    const auto kept = image() ? overrides.find(regionsKeyOf(*image())) : overrides.end();
    return kept == overrides.end() ? Settings() : kept->second;
}

Settings DatasetNode::withRegions(const std::string& command, Settings settings) const
{
    if (const Parameter* parameter = regionsParameterOf(command);
        parameter && !settings.contains("labels") && !regions().empty())
        settings[parameter->name] = flagOfRegions(regions());
    return settings;
}

pipeline::Steps DatasetNode::ownStepsOf(const std::string& command) const
{
    return ownSteps.contains(command) ? ownSteps.at(command) : pipeline::Steps();
}

const pipeline::Prepared::Failure* DatasetNode::ownStepFailureOf(const std::string& command) const
{
    const auto found = ownStepFailures.find(command);
    if (!data || found == ownStepFailures.end())
        return nullptr;
    const OwnStepFailure& known = found->second;
    return known.data.lock() == data && known.steps == ownStepsOf(command) ? &known.failure : nullptr;
}

QString DatasetNode::stepFailureOf(const std::string& command) const
{
    if (const pipeline::Prepared::Failure* own = ownStepFailureOf(command))
        return sentenceOnFailed(ownSteps.at(command)[own->step], data->kind());
    return data->stepFailure();
}

bool DatasetNode::awaitsAnswer(const std::string& command, const Settings& settings) const
{
    return !command.empty() && std::ranges::any_of(data->questions, [&](const pipeline::Question& question) {
        return catalog::analysis(command).dependsOn(settings, question.matter);
    });
}

Presentation DatasetNode::presentationOf(const ResultNode* result) const
{
    const Presentation& own = result ? result->open->presentation : data->presentation;
    if (!data || !data->presentation.vertices || results.empty() ||
        (result && (!isLinkedWith(*result) || !isOfVertices(result->record()))))
        return own;
    std::vector<GraphResult> fitting;
    if (result)
        fitting.push_back({&result->record()});
    for (auto each = results.rbegin(); each != results.rend(); ++each)
        if (const pipeline::AnalysisRecord& record = each->second.record();
            (!result || each->second.open != result->open) && isOfVertices(record) &&
            io::haveSameContent(files, record.input.files) && readAlike(source.options, record.recipe.input.options))
            fitting.push_back({&record, whyOutOfDate(each->second).isEmpty()});
    return withGraph(own, *data->presentation.vertices, fitting, result != nullptr);
}

pipeline::AnalysisRecord DatasetNode::located(const ResultNode& result) const
{
    pipeline::AnalysisRecord record = result.record();
    record.recipe.input.path = source.path;
    if (io::haveSameContent(files, record.input.files))
        record.input.files = files;
    else if (!record.input.files.empty())
        record.input.files[0].path = source.path; // A saved result knows an earlier content by its name only.
    return record;
}

bool DatasetNode::feeds(const DatasetNode& other) const
{
    const std::vector<pipeline::Stage>& stages = other.source.stages;
    const auto isOfOther = [&](const io::InputFile& file) {
        return file.isOfStep || std::ranges::count(other.files, file.sha256, &io::InputFile::sha256) > 0;
    };
    return !stages.empty() &&
           std::equal(source.stages.begin(), source.stages.end(), stages.begin(), stages.end() - 1) && !files.empty() &&
           std::ranges::all_of(files, isOfOther) && readAlike(source.options, other.source.options);
}

std::string DatasetNode::cropListOf(const IndexSet& items) const
{
    const auto* graph = std::get_if<Graph>(data->prepared.data.get());
    if (!graph || !graph->origin())
        return items.text();
    std::vector<std::uint8_t> flags(graph->origin()->whole.vertexCount());
    for (std::size_t v = 0; v < graph->vertexCount(); ++v)
        flags[graph->origin()->rows[v]] = items.has(v) ? 1 : 0;
    return IndexSet(std::move(flags)).text();
}

bool DatasetNode::wouldShiftACrop(const pipeline::Steps& others) const
{
    const pipeline::Steps now = thoseThatMoveItems(steps);
    const pipeline::Steps then = thoseThatMoveItems(others);
    const auto [first, otherFirst] = std::ranges::mismatch(now, then);
    return data->kind() != Kind::Graph &&
           std::any_of(first, now.end(), [&, from = otherFirst](const pipeline::StepUse& use) {
               return use.name == "crop" && std::find(from, then.end(), use) != then.end();
           });
}

QString DatasetNode::whyOutOfDate(const ResultNode& result) const
{
    const pipeline::AnalysisRecord& record = result.record();
    if (!files.empty() && std::ranges::count(record.input.files, files[0].sha256, &io::InputFile::sha256) == 0)
        return "The file has changed since this was computed.";
    if (!readAlike(source.options, record.recipe.input.options))
        return "The import options have changed since this was computed.";
    if (data && data->prepared.failure)
        return data->stepFailure();
    // A result that has been kept has steps of its own, whatever those of the next one are.
    if (result.metadata.isLive && ownStepFailureOf(record.recipe.analysis))
        return stepFailureOf(record.recipe.analysis);
    if (pipeline::inEffect(steps) != pipeline::stepsOfDataset(record.recipe.steps))
        return "The steps have changed since this was computed.";
    if (const Parameter* drawn = regionsParameterOf(record.recipe.analysis);
        drawn && image() && record.recipe.parameters.contains(drawn->name) &&
        !areSameRegions(record.recipe.parameters.at(drawn->name), flagOfRegions(regions()), image()->imageFrame()))
        return "The regions have changed since this was computed.";
    std::vector<std::string> names = io::namesOfChanged(record.input.files, files);
    for (const io::InputFile& file : record.ownFiles)
        if (ownChecksums.contains(file.path) ? ownChecksums.at(file.path) != file.sha256 : file.isStale)
            names.push_back(file.path.filename().string());
    return names.empty() ? QString() : qText(pipeline::changeOf(names) + " since this was computed.");
}

bool DatasetNode::isLinkedWith(const ResultNode& result) const
{
    const pipeline::AnalysisRecord& record = result.record();
    const pipeline::Steps own = thoseThatMoveItems(pipeline::ownStepsIn(record.recipe.steps));
    return data && !data->prepared.failure &&
           thoseThatMoveItems(pipeline::stepsAppliedFor(record.recipe)) == thoseThatMoveItems(record.recipe.steps) &&
           haveSameItems(*this, record.input.files, record.recipe.input.options,
                         pipeline::stepsOfDataset(record.recipe.steps)) &&
           (own.empty() ||
            (data->kind() == Kind::Table && std::ranges::count(own, "transpose", &pipeline::StepUse::name) == 0));
}

ItemMap DatasetNode::itemsOf(const ResultNode& result) const
{
    const pipeline::AnalysisRecord& record = result.record();
    if (!isLinkedWith(result) || thoseThatMoveItems(pipeline::ownStepsIn(record.recipe.steps)).empty())
        return {};
    return {std::get<Table>(*data->prepared.data), std::get<Table>(*record.prepared)};
}

bool DatasetNode::hasSameItemsAs(const DatasetNode& other) const
{
    const auto fails = [](const DatasetNode& node) { return node.data && node.data->prepared.failure; };
    return data == other.data ||
           (!fails(*this) && !fails(other) && haveSameItems(*this, other.files, other.source.options, other.steps));
}

std::size_t DatasetNode::countOf(Domain domain) const
{
    const Dataset& dataset = *data->prepared.data;
    if (const auto* graph = std::get_if<Graph>(&dataset))
        return domain == Domain::Rows ? graph->vertexCount() : 0;
    if (const auto* clockRecord = std::get_if<ClockRecord>(&dataset))
        return domain == Domain::Rows ? clockRecord->samples.size() : 0;
    const Array& values = cellsOf(dataset);
    return domain == Domain::Rows ? values.rows() : values.columns();
}

std::string DatasetNode::flagNounOf(Domain domain) const
{
    if (domain == Domain::Columns)
        return data->kind() == Kind::Cube ? "bands" : "columns";
    return std::array{"pixels", "rows", "vertices", "samples"}[std::size_t(data->kind())];
}

} // namespace spectau::ui
