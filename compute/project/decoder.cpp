#include "base/text.h"
#include "io/arrays/npy.h"
#include "io/cube/tensor_outline.h"
#include "pipeline/catalog.h"
#include "project/encoding.h"

namespace spectau::project {
namespace {

void require(bool holds, const char* what)
{
    if (!holds)
        throw InputError("{}", what);
}

/// Such a name becomes that of a file when the result is exported.
std::string plainName(const Json& json)
{
    std::string name = json;
    require(!name.empty() && name.find_first_of(std::string_view("/\\.\0", 4)) == std::string::npos,
            "a table's name is not a plain word");
    return name;
}

Labels labelsOf(const Json& json)
{
    require(!json.is_number_unsigned() || json <= UINT32_MAX, "a table claims more rows than can be");
    return json.is_number_unsigned() ? Labels::numbered(json) : Labels(json.get<std::vector<std::string>>());
}

std::vector<Annotation> annotationsOf(const Json& json, std::size_t count)
{
    std::vector<Annotation> annotations;
    for (const Json& each : json) {
        annotations.push_back({each.at("name"), labelsOf(each.at("values"))});
        require(annotations.back().values.size() == count, "an annotation has the wrong length");
    }
    return annotations;
}

Summary fieldsOf(const Json& json)
{
    Summary fields;
    for (const Json& each : json) {
        const Json& value = each.at("value");
        SummaryField& field =
            fields.emplace_back(SummaryField{each.at("key"), each.at("label"), false, each.at("unit")});
        if (value.is_boolean())
            field.value = value.get<bool>();
        else if (value.is_number_integer())
            field.value = value.get<std::int64_t>();
        else if (value.is_string())
            field.value = value.get<std::string>();
        else
            field.value = value.is_object() ? toNumber(value.at("real").get<std::string>()).value_or(missingValue)
                                            : value.get<double>();
    }
    return fields;
}

/// A file holds each message as the command line says it, so all of its text counts as our own wording.
/// `usual` is the kind of those that state none.
Messages noticesOf(const Json& json, Message::Kind usual)
{
    Messages notices;
    for (const Json& each : json) {
        const auto* kind = std::ranges::find(messageKinds, each.value("kind", ""));
        notices.push_back({.cause = each.at("text").get<std::string>().c_str(),
                           .parameter = each.at("setting"),
                           .remedy = each.value("remedy", "").c_str(),
                           .kind = kind == messageKinds.end() ? usual : Message::Kind(kind - messageKinds.begin()),
                           .brief = each.value("brief", ""),
                           .alternative = each.value("alternative", "")});
    }
    return notices;
}

pipeline::Loaded inputOf(const Json& json, const DatasetSpec& owner)
{
    pipeline::Loaded input{.source = owner.source,
                           .format = json.at("format"),
                           .formatTitle = json.at("format_title"),
                           .assumptions = noticesOf(json.at("assumptions"), Message::Kind::Assumption),
                           .summary = fieldsOf(json.at("summary"))};
    input.source.options = Decoder::settings(json.at("options"), parametersOf<io::ReadOptions>());
    for (const Json& file : json.at("files"))
        input.files.push_back(
            {file.at("name").get<std::string>(), file.at("bytes"), file.at("sha256"), {}, file.value("step", false)});
    for (const Json& entry : json.value("roles", Json::array()))
        input.roles.push_back({entry.at("axis") == "row" ? io::Axis::Row : io::Axis::Column, entry.at("index"),
                               entry.at("name"),
                               io::roleNamed(entry.at("role").get<std::string>()).value_or(io::Role::LeftOut)});
    return input;
}

} // namespace

Settings Decoder::settings(const Json& json, const std::vector<Parameter>& parameters)
{
    // To pass over a setting would be to compute something else in silence.
    const auto values = json.get<Settings>();
    for (const auto& [name, value] : values) {
        const auto known = std::ranges::find(parameters, name, &Parameter::name);
        if (known == parameters.end())
            throw Unknown("the setting " + inQuotes(name));
        try {
            (void)known->checked(value);
        } catch (const UsageError&) {
            throw Unknown(fmt::format("{} for the setting {}", inQuotes(value), inQuotes(name)));
        }
    }
    return values;
}

const Analysis& Decoder::analysis(const std::string& name)
{
    if (std::ranges::count(catalog::analyses(), name, &Analysis::name) == 0)
        throw Unknown("the analysis " + inQuotes(name));
    return catalog::analysis(name);
}

pipeline::Steps Decoder::steps(const Json& json)
{
    pipeline::Steps all;
    for (const Json& each : json) {
        const std::string name = each.at("name");
        const std::vector<Parameter> parameters = catalog::parametersOfStep(name);
        if (parameters.empty())
            throw Unknown("the step " + inQuotes(name));
        all.push_back({name, settings(each.at("settings"), parameters), each.at("on"), each.value("own", false)});
    }
    return all;
}

std::vector<pipeline::Stage> Decoder::stages(const Json& json)
{
    std::vector<pipeline::Stage> all;
    for (const Json& each : json) {
        const std::string command = each.at("analysis");
        const Analysis& used = analysis(command);
        all.push_back(
            {steps(each.at("steps")), used.name, settings(each.at("parameters"), used.parameters), each.at("table")});
    }
    return all;
}

Array Decoder::array(const Json& json) const
{
    const auto member = m_members.find(json.get<std::string>());
    require(member != m_members.end(), "an array is missing");
    return io::npyArray(member->second);
}

Table Decoder::table(const Json& json) const
{
    Table table{json.at("id_name"), labelsOf(json.at("ids")), labelsOf(json.at("columns")), {}};
    const Shape shape{table.ids.size(), table.names.size()};
    table.values = json.at("values").is_null() ? Array::blank(shape) : array(json.at("values"));
    require(table.values.shape() == shape, "a table's numbers do not match its names");
    table.rowAnnotations = annotationsOf(json.at("row_annotations"), shape[0]);
    table.columnAnnotations = annotationsOf(json.at("column_annotations"), shape[1]);
    if (json.contains("bands"))
        table.bands = io::axisInOutline(json.at("bands"), shape[1]);
    table.valueKind = valueKindNamed(json.value("value_name", ""));
    return table;
}

Dataset Decoder::outline(const Json& json) const
{
    const std::string kind = json.at("kind");
    if (kind == nameOf(Kind::Table))
        return table(json);
    if (kind == nameOf(Kind::Graph))
        return Graph({}, {}, false);
    if (kind == nameOf(Kind::Clock))
        return ClockRecord();
    if (kind != nameOf(Kind::Cube))
        throw Unknown("the kind of data " + inQuotes(kind));

    return io::tensorInOutline(json);
}

SavedResult Decoder::result(const Json& json, const DatasetSpec& owner) const
{
    const std::string command = json.at("analysis");
    const Analysis& used = analysis(command);
    pipeline::AnalysisRecord record{.input = inputOf(json.at("input"), owner),
                                    .prepared = std::make_shared<const Dataset>(outline(json.at("outline"))),
                                    .deviceOptions = parsed<device::DeviceOptions>(
                                        settings(json.at("device_options"), parametersOf<device::DeviceOptions>()))};
    record.recipe = pipeline::checked(
        {record.input.source, steps(json.at("steps")), used.name, settings(json.at("parameters"), used.parameters)});

    Result& result = record.result;
    const Json& seconds = json.at("seconds");
    result.summary = fieldsOf(json.at("summary"));
    result.warnings = noticesOf(json.at("warnings"), Message::Kind::Problem);
    result.seconds = {seconds.at("load"), seconds.at("compile"), seconds.at("compute")};
    result.stepSeconds = seconds.value("steps", std::vector<float>());
    json.at("devices").get_to(result.devices);
    json.at("version").get_to(result.version);
    json.at("partial").get_to(result.isPartial);
    json.at("names").get_to(result.names);
    for (const Json& each : json.at("tables")) {
        ResultTable shown{plainName(each.at("name")), each.at("title"), table(each),
                          each.at("headings").get<std::vector<std::string>>()};
        if (!each.at("shown_ids").is_null())
            shown.shownIds = labelsOf(each.at("shown_ids"));
        require(shown.headings.size() == 1 + shown.table.columns() + shown.table.rowAnnotations.size() &&
                    shown.shownIds.value_or(shown.table.ids).size() == shown.table.rows(),
                "a table's headings do not match its numbers");
        result.tables.push_back(std::move(shown));
    }
    for (const Json& each : json.at("arrays"))
        result.arrays.push_back({plainName(each.at("name")), array(each.at("values"))});
    return {std::move(record),
            {json.at("title"), json.at("notes"), json.at("figures").get<FigureOverrides>(), json.at("live")}};
}

} // namespace spectau::project
