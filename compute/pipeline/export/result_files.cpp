#include "pipeline/export/result_files.h"

#include "base/text.h"
#include "io/writers.h"
#include "pipeline/catalog.h"

#include <nlohmann/json.hpp>

namespace spectau::pipeline {
namespace {

namespace fs = std::filesystem;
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
                       {"parameters", jsonOf(catalog::analysis(stage.analysis).parameters, stage.parameters)},
                       {"table", stage.table}});
    return all;
}

Json textsOf(const Messages& notices)
{
    Json texts = Json::array();
    for (const Message& notice : notices)
        texts.push_back(notice.text());
    return texts;
}

/// The columns and rows that hold no values.
Json jsonOf(const io::Roles& roles)
{
    Json all = Json::array();
    for (const io::RoleEntry& entry : roles)
        if (entry.role != io::Role::Value)
            all.push_back({{"axis", nameOf(entry.axis)},
                           {"index", entry.index},
                           {"name", entry.name},
                           {"role", nameOf(entry.role)}});
    return all;
}

ResultTable tableOf(const io::Roles& roles)
{
    std::vector<std::string> axes;
    std::vector<double> indices;
    std::vector<std::string> names;
    std::vector<std::string> given;
    for (const io::RoleEntry& entry : roles) {
        axes.emplace_back(nameOf(entry.axis));
        indices.push_back(double(entry.index));
        names.push_back(entry.name);
        given.emplace_back(nameOf(entry.role));
    }
    return TableBuilder("roles", "Roles")
        .ids("axis", "Axis", axes)
        .column("index", "Number", indices)
        .text("name", "Name", names)
        .text("role", "Role", given)
        .ofWholeNumbers()
        .build();
}

/// The content of result.json.
Json indexOf(const AnalysisRecord& record)
{
    const Recipe& recipe = record.recipe;
    const Result& result = record.result;
    const Kind kind = kindOf(*record.prepared);
    Json parameters = Json::object();
    if (recipe.analysis != "info") {
        const Analysis& analysis = catalog::analysis(recipe.analysis);
        parameters = jsonOf(analysis.parameters, recipe.parameters);
        // A flag that a step shares with the analysis keeps the analysis's value.
        const Json ofSteps = jsonOf(catalog::stepParameters({kind}),
                                    completed(catalog::stepParameters({kind}), settingsOf(recipe.steps)));
        parameters.insert(ofSteps.begin(), ofSteps.end());
    }
    Json summary = Json::object();
    for (const SummaryField& field : result.summary)
        std::visit([&](const auto& value) { summary[field.key] = value; }, field.value);

    Json seconds{
        {"load", result.seconds.load}, {"compile", result.seconds.compile}, {"compute", result.seconds.compute}};
    if (result.seconds.predicted)
        seconds["predicted"] = *result.seconds.predicted;

    return {{"schema", 1},
            {"version", result.version},
            {"analysis", recipe.analysis},
            {"input",
             {{"file", recipe.input.path.string()},
              {"kind", nameOf(kind)},
              {"format", record.input.format},
              {"assumptions", textsOf(record.input.assumptions)},
              {"roles", jsonOf(record.input.roles)},
              {"options", jsonOf(parametersOf<io::ReadOptions>(), recipe.input.options)},
              {"stages", jsonOf(recipe.input.stages)}}},
            {"steps", jsonOf(recipe.steps)},
            {"parameters", parameters},
            {"devices", result.devices},
            {"device_options", record.deviceOptions.settings()},
            {"seconds", seconds},
            {"summary", summary},
            {"warnings", textsOf(result.warnings)},
            {"files", fileNamesOf(result)}};
}

std::string textOf(const Json& index)
{
    return index.dump(2, ' ', false, Json::error_handler_t::replace) + "\n"; // A file's name need not be UTF-8.
}

/// A result.json of version 0.1.0 does not list its files. These are the tables and arrays that each analysis had.
std::vector<std::string> filesOfFirstRelease(const std::string& analysis)
{
    constexpr std::string_view ofCubeModel = " band_error.csv samples.csv pixel_error.npy";
    const std::string components =
        fmt::format("variance.csv scores.csv loadings.csv centres.csv associations.csv{}", ofCubeModel);
    std::string factors = fmt::format(
        "weights.csv matches.csv matched.csv convergence.csv restarts.csv spectra.csv maps.npy{}", ofCubeModel);
    for (int axis = 1; axis <= 8; ++axis)
        factors += fmt::format(" factor_{}.csv", axis);
    Settings all{{"ntf", factors},
                 {"unmix", fmt::format("weights.csv spectra.csv maps.npy{}", ofCubeModel)},
                 {"ranks", "ranks.csv"},
                 {"pca", components},
                 {"mnf", components + " patterns.csv"},
                 {"project", components + " patterns.csv"},
                 {"cluster",
                  "assignments.csv centroids.csv spreads.csv clusters.csv scores.csv variance.csv values.npy "
                  "merges.csv order.csv variable_merges.csv variable_order.csv"},
                 {"choose-k", "sweep.csv"},
                 {"coexpression", "edges.csv thresholds.csv"},
                 {"graph", "vertices.csv components.csv communities.csv steps.csv frontiers.csv edges.csv"},
                 {"stability", "deviations.csv mask.csv mask_limits.csv noise.csv fit.csv"},
                 {"hat", "clocks.csv"},
                 {"dynamic", "dynamic.csv"},
                 {"spectrum", "spectrum.csv"}};
    const std::vector<std::string_view> names = split(all[analysis], " ");
    return {names.begin(), names.end()};
}

/// The result.json of ours in a folder; null if it has none.
Json indexIn(const fs::path& folder)
{
    if (std::error_code ignored; !is_regular_file(folder / "result.json", ignored))
        return {};
    const Json index = Json::parse(system::readFile(folder / "result.json", true).view, nullptr, false);
    return index.contains("schema") && index.at("schema").is_number() ? index : Json();
}

/// The tables, arrays and figures of the result in a folder. Nothing if it has no result.json of ours.
std::optional<std::vector<fs::path>> filesOfResultIn(const fs::path& folder)
{
    using Names = std::vector<std::string>;
    const Json index = indexIn(folder);
    const bool isListed = index.contains("files");
    Names names;
    try {
        names = isListed ? index.at("files").get<Names>() : filesOfFirstRelease(index.at("analysis"));
        std::ranges::move(index.value("figures", Names()), std::back_inserter(names));
    } catch (const Json::exception&) {
        return std::nullopt;
    }
    std::error_code ignored;
    std::vector<fs::path> files;
    for (const fs::path name : names) {
        const fs::path file = folder / name;
        // An unlisted file that is far older or newer than the result is somebody else's.
        const bool isOfItsTime =
            std::chrono::abs(last_write_time(file, ignored) - last_write_time(folder / "result.json", ignored)) <
            std::chrono::minutes(10);
        if (name == name.filename() && is_regular_file(file, ignored) && (isListed || isOfItsTime))
            files.push_back(file);
    }
    return files;
}

/// result.json goes first, so that it never stands beside anything but its own tables.
void removeFilesOfResult(const fs::path& folder, const io::InputFiles& kept)
{
    std::optional<std::vector<fs::path>> files = filesOfResultIn(folder);
    if (!files)
        return;
    files->insert(files->begin(), folder / "result.json");
    for (const fs::path& file : *files)
        if (std::error_code error; !io::holdsPath(kept, file) && !fs::remove(file, error) && error)
            throw OutputError("it is of an earlier result, and cannot be removed: {}", error.message())
                .within(file.string());
}

/// As other programs expect a list of edges. The documented columns of a co-expression network and of a program's edge
/// states end with the target.
bool startsWithBothEnds(const ResultTable& table)
{
    return table.table.idName == "source" && (table.name == "links" || table.table.names.find("value"));
}

} // namespace

AnalysisRecord describeFile(const Loaded& loaded)
{
    Summary summary{{"kind", "Kind", std::string(nameOf(kindOf(*loaded.data)))}, {"format", "Format", loaded.format}};
    std::ranges::move(summarise(*loaded.data), std::back_inserter(summary));
    io::refuseIfChanged(loaded.files);
    std::vector<ResultTable> tables;
    if (!loaded.roles.empty())
        tables.push_back(tableOf(loaded.roles));
    return {{{loaded.source.path, completed(parametersOf<io::ReadOptions>(), loaded.source.options)}, {}, "info"},
            loaded,
            loaded.data,
            {.summary = std::move(summary),
             .tables = std::move(tables),
             .warnings = loaded.notices,
             .seconds = {.load = loaded.seconds}}};
}

std::string jsonOf(const AnalysisRecord& record)
{
    return textOf(indexOf(record));
}

std::vector<std::string> fileNamesOf(const Result& result)
{
    std::vector<std::string> names;
    for (const ResultTable& table : result.tables)
        names.push_back(table.name + ".csv");
    for (const ResultArray& array : result.arrays)
        names.push_back(array.name + ".npy");
    names.emplace_back("result.json");
    return names;
}

void writeResult(const AnalysisRecord& record, const fs::path& folder, const io::InputFiles& kept,
                 const ResultPlacement& placement)
{
    const io::InputFiles inputs = filesReadBy(record);
    std::deque<system::FileDraft> drafts;
    const auto write = [&](const std::string& name, const std::string& content) {
        io::refuseToReplace(inputs, folder / name);
        drafts.emplace_back(folder / name).write(content);
    };
    for (const ResultTable& table : record.result.tables)
        write(table.name + ".csv", io::csvOf(table.table, startsWithBothEnds(table) ? 1 : 0));
    for (const ResultArray& array : record.result.arrays)
        write(array.name + ".npy", io::npyOf(array.values));
    Json index = indexOf(record);
    if (placement.number)
        index["number"] = *placement.number;
    if (!placement.figures.empty())
        index["figures"] = placement.figures;
    write("result.json", textOf(index));

    // Nothing is replaced until all is written, and an earlier result.json never stands beside new tables.
    const auto lock = system::lockFolder(folder);
    io::InputFiles staying = kept;
    staying.insert(staying.end(), inputs.begin(), inputs.end());
    for (const std::string& name : fileNamesOf(record.result))
        if (name != "result.json")
            staying.push_back({folder / name});
    removeFilesOfResult(folder, staying);
    removeNumberedResults(folder, 1, staying);
    for (system::FileDraft& draft : drafts)
        draft.commit();
}

void removeResult(const fs::path& folder, const io::InputFiles& kept)
{
    const auto lock = system::lockFolder(folder);
    removeFilesOfResult(folder, kept);
}

void removeNumberedResults(const fs::path& folder, std::size_t first, const io::InputFiles& kept)
{
    std::error_code ignored;
    std::vector<fs::path> numbered;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored))
        if (toInteger(entry.path().filename().string()) >= std::int64_t(first) && !entry.is_symlink(ignored))
            numbered.push_back(entry.path());
    // A result without a number is in a folder that the user has named so.
    for (const fs::path& own : numbered) {
        if (indexIn(own).contains("number")) {
            removeResult(own, kept);
            fs::remove(own, ignored);
        }
    }
}

} // namespace spectau::pipeline
