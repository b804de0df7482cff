#include "io/cube/tensor_outline.h"
#include "io/writers.h"
#include "project/encoding.h"

#include <cmath>

namespace spectau::project {
namespace {

/// The labels 1, 2 ... n are just n.
Json jsonOf(const Labels& labels)
{
    for (std::size_t i = 0; i < labels.size(); ++i)
        if (labels[i] != std::to_string(i + 1))
            return labels.toVector();
    return labels.size();
}

Json jsonOf(const std::vector<Annotation>& annotations)
{
    Json all = Json::array();
    for (const Annotation& annotation : annotations)
        all.push_back({{"name", annotation.name}, {"values", jsonOf(annotation.values)}});
    return all;
}

Json jsonOf(const Summary& fields)
{
    Json all = Json::array();
    for (const SummaryField& field : fields) {
        Json value = std::visit([](const auto& each) { return Json(each); }, field.value);
        if (const auto* number = std::get_if<double>(&field.value); number && !std::isfinite(*number))
            value = {{"real", fmt::format("{}", *number)}};
        all.push_back({{"key", field.key}, {"label", field.label}, {"value", value}, {"unit", field.unit}});
    }
    return all;
}

Json jsonOf(const Messages& notices)
{
    Json all = Json::array();
    for (Message notice : notices) {
        const Phrase remedy = std::exchange(notice.remedy, {});
        all.push_back({{"text", notice.text()},
                       {"remedy", remedy.text},
                       {"setting", notice.parameter},
                       {"kind", messageKinds[std::size_t(notice.kind)]},
                       {"brief", notice.brief},
                       {"alternative", notice.alternative}});
    }
    return all;
}

Json jsonOf(const pipeline::AnalysisRecord& record)
{
    const pipeline::Loaded& input = record.input;
    Json files = Json::array();
    for (const io::InputFile& file : input.files)
        files.push_back({{"name", file.path.filename().string()},
                         {"bytes", file.size},
                         {"sha256", file.sha256},
                         {"step", file.isOfStep}});
    Json roles = Json::array();
    for (const io::RoleEntry& entry : input.roles)
        if (entry.role != io::Role::Value)
            roles.push_back({{"axis", nameOf(entry.axis)},
                             {"index", entry.index},
                             {"name", entry.name},
                             {"role", nameOf(entry.role)}});
    return {{"options", record.recipe.input.options},
            {"files", files},
            {"format", input.format},
            {"format_title", input.formatTitle},
            {"assumptions", jsonOf(input.assumptions)},
            {"roles", roles},
            {"summary", jsonOf(input.summary)}};
}

} // namespace

Json Encoder::of(const pipeline::Steps& steps)
{
    Json all = Json::array();
    for (const pipeline::StepUse& use : steps)
        all.push_back({{"name", use.name}, {"settings", use.settings}, {"on", use.isOn}, {"own", use.isOwn}});
    return all;
}

Json Encoder::of(const std::vector<pipeline::Stage>& stages)
{
    Json all = Json::array();
    for (const pipeline::Stage& stage : stages)
        all.push_back({{"steps", of(stage.steps)},
                       {"analysis", stage.analysis},
                       {"parameters", stage.parameters},
                       {"table", stage.table}});
    return all;
}

Json Encoder::of(const Array& array)
{
    const std::string member = fmt::format("arrays/{}.npy", ++m_arrays);
    m_zip.add(member, io::npyOf(array), false);
    return member;
}

Json Encoder::of(const Table& table, bool withValues)
{
    return {{"id_name", table.idName},
            {"ids", jsonOf(table.ids)},
            {"columns", jsonOf(table.names)},
            {"values", withValues ? of(table.values) : Json()},
            {"row_annotations", jsonOf(table.rowAnnotations)},
            {"column_annotations", jsonOf(table.columnAnnotations)}};
}

Json Encoder::outline(const Dataset& dataset)
{
    Json json = Json::object();
    if (const auto* table = std::get_if<Table>(&dataset)) {
        json = of(*table, false);
        if (table->bands)
            json.update({{"bands", io::outlineJsonOf(*table->bands)}, {"value_name", nameOf(table->valueKind)}});
    } else if (const auto* tensor = std::get_if<Tensor>(&dataset)) {
        json = io::outlineJsonOf(*tensor);
    }
    json["kind"] = nameOf(kindOf(dataset));
    return json;
}

Json Encoder::of(const SavedResult& saved)
{
    const pipeline::AnalysisRecord& record = saved.record;
    const Result& result = record.result;
    Json tables = Json::array();
    for (const ResultTable& table : result.tables) {
        tables.push_back(of(table.table));
        tables.back().update({{"name", table.name},
                              {"title", table.title},
                              {"headings", table.headings},
                              {"shown_ids", table.shownIds ? jsonOf(*table.shownIds) : Json()}});
    }
    Json arrays = Json::array();
    for (const ResultArray& array : result.arrays)
        arrays.push_back({{"name", array.name}, {"values", of(array.values)}});
    return {{"title", saved.metadata.title},
            {"notes", saved.metadata.notes},
            {"figures", saved.metadata.overrides},
            {"live", saved.metadata.isLive},
            {"input", jsonOf(record)},
            {"steps", of(record.recipe.steps)},
            {"analysis", record.recipe.analysis},
            {"parameters", record.recipe.parameters},
            {"device_options", record.deviceOptions.settings()},
            {"outline", outline(*record.prepared)},
            {"version", result.version},
            {"partial", result.isPartial},
            {"devices", result.devices},
            {"seconds",
             {{"load", result.seconds.load},
              {"compile", result.seconds.compile},
              {"compute", result.seconds.compute},
              {"steps", result.stepSeconds}}},
            {"summary", jsonOf(result.summary)},
            {"warnings", jsonOf(result.warnings)},
            {"names", result.names},
            {"tables", tables},
            {"arrays", arrays}};
}

} // namespace spectau::project
