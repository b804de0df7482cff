#include "catalog/result_files.h"

#include "base/text.h"
#include "catalog/catalog.h"
#include "io/writers.h"

#include <nlohmann/json.hpp>

namespace spectau::catalog {
namespace {

using Json = nlohmann::ordered_json;

/// Keys are the flags' names. A parameter that is unset is null.
Json jsonOf(const std::vector<Parameter>& parameters, const Settings& settings)
{
    Json object = Json::object();
    for (const Parameter& parameter : parameters) {
        const auto given = settings.find(parameter.name);
        Json& value = object[parameter.name];
        if (given == settings.end())
            continue;
        if (parameter.type == Parameter::Type::Integer)
            value = toInteger(given->second).value();
        else if (parameter.type == Parameter::Type::Real)
            value = toNumber(given->second).value();
        else if (parameter.type == Parameter::Type::Switch)
            value = given->second == "true";
        else
            value = given->second;
    }
    return object;
}

Json jsonOf(const Steps& steps)
{
    Json all = Json::array();
    for (const StepUse& use : steps)
        all.push_back({{"name", use.name}, {"settings", use.settings}});
    return all;
}

Json jsonOf(const std::vector<Stage>& stages)
{
    Json all = Json::array();
    for (const Stage& stage : stages)
        all.push_back({{"steps", jsonOf(stage.steps)},
                       {"analysis", stage.analysis},
                       {"parameters", jsonOf(analysis(stage.analysis).parameters, stage.parameters)},
                       {"table", stage.table}});
    return all;
}

Json textsOf(const Notices& notices)
{
    Json texts = Json::array();
    for (const Notice& notice : notices)
        texts.push_back(notice.text);
    return texts;
}

} // namespace

Outcome describeFile(const Loaded& loaded)
{
    Facts summary{{"kind", "Kind", std::string(nameOf(kindOf(*loaded.data)))}, {"format", "Format", loaded.format}};
    std::ranges::move(summarise(*loaded.data), std::back_inserter(summary));
    io::refuseIfChanged(loaded.files);
    return {{{loaded.source.path, completed(parametersOf<io::ReadOptions>(), loaded.source.options)}, {}, "info"},
            loaded,
            loaded.data,
            {.summary = std::move(summary), .warnings = loaded.notices, .seconds = {.load = loaded.seconds}}};
}

std::string jsonOf(const Outcome& outcome)
{
    const Recipe& recipe = outcome.recipe;
    const Result& result = outcome.result;
    const Kind kind = kindOf(*outcome.prepared);
    Json parameters = Json::object();
    if (recipe.analysis != "info") {
        parameters = jsonOf(analysis(recipe.analysis).parameters, recipe.parameters);
        parameters.update(jsonOf(stepParameters({kind}), completed(stepParameters({kind}), settingsOf(recipe.steps))));
    }
    Json summary = Json::object();
    for (const Fact& fact : result.summary)
        std::visit([&](const auto& value) { summary[fact.key] = value; }, fact.value);

    Json seconds{
        {"load", result.seconds.load}, {"compile", result.seconds.compile}, {"compute", result.seconds.compute}};
    if (result.seconds.predicted)
        seconds["predicted"] = *result.seconds.predicted;

    const Json all{{"schema", 1},
                   {"version", result.version},
                   {"analysis", recipe.analysis},
                   {"input",
                    {{"file", recipe.input.path.string()},
                     {"kind", nameOf(kind)},
                     {"format", outcome.input.format},
                     {"assumptions", textsOf(outcome.input.assumptions)},
                     {"options", jsonOf(parametersOf<io::ReadOptions>(), recipe.input.options)},
                     {"stages", jsonOf(recipe.input.stages)}}},
                   {"steps", jsonOf(recipe.steps)},
                   {"parameters", parameters},
                   {"devices", result.devices},
                   {"device_options", outcome.team},
                   {"seconds", seconds},
                   {"summary", summary},
                   {"warnings", textsOf(result.warnings)}};
    return all.dump(2, ' ', false, Json::error_handler_t::replace) + "\n"; // A file's name need not be UTF-8.
}

void writeResult(const Outcome& outcome, const std::filesystem::path& folder)
{
    const io::InputFiles inputs = filesReadBy(outcome);
    std::deque<system::FileDraft> drafts;
    const auto write = [&](const std::string& name, const std::string& content) {
        io::refuseToReplace(inputs, folder / name);
        drafts.emplace_back(folder / name).write(content);
    };
    for (const ResultTable& table : outcome.result.tables)
        write(table.name + ".csv", io::csvOf(table.table));
    for (const ResultArray& array : outcome.result.arrays)
        write(array.name + ".npy", io::npyOf(array.values));
    write("result.json", jsonOf(outcome));

    // Nothing is replaced until all is written, and an earlier result.json never stands beside new tables.
    const auto lock = system::lockFolder(folder);
    std::error_code ignored;
    std::filesystem::remove(folder / "result.json", ignored);
    for (system::FileDraft& draft : drafts)
        draft.commit();
}

} // namespace spectau::catalog
