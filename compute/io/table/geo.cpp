// What NCBI's Gene Expression Omnibus gives: series matrices, and SOFT files of a dataset or of a series' family.

#include "base/text.h"
#include "io/formats.h"
#include "io/table/sheets.h"
#include "io/table/soft.h"
#include "io/table/table_cells.h"

#include <algorithm>
#include <unordered_map>

namespace spectau::io {
namespace {

using Texts = std::vector<std::string>;

/// Gathers the samples' annotations. A characteristic is "key: value", and a line's keys may differ between samples.
class SampleNotes {
public:
    explicit SampleNotes(std::size_t samples) : m_samples(samples) {}

    void set(const std::string& name, std::size_t sample, std::string_view value)
    {
        auto found = std::ranges::find(m_columns, name, &Column::first);
        std::string& text =
            (found == m_columns.end() ? m_columns.emplace_back(name, Texts(m_samples)) : *found).second[sample];
        text += (text.empty() || value.empty() ? "" : "; ") + std::string(value);
    }

    /// `key` is in lower case, and lacks "sample_". What is about the submission, and not the sample, is passed over.
    void addAttribute(std::string_view key, std::size_t sample, std::string value)
    {
        std::ranges::replace_if(value, isBlank, ' ');
        const std::string channel = key.ends_with("_ch2") ? " (channel 2)" : "";
        key.remove_suffix(key.ends_with("_ch1") || key.ends_with("_ch2") ? 4 : 0);
        const std::size_t colon = value.find(':');
        if (key == "characteristics" && colon != std::string::npos && colon > 0 && colon < 60)
            set(std::string(trimmed(value.substr(0, colon))) + channel, sample, trimmed(value.substr(colon + 1)));
        else if (isOneOf(key, {"title", "source_name", "organism", "characteristics", "description", "platform_id"}) &&
                 !value.empty())
            set(std::string(key) + channel, sample, trimmed(value));
    }

    [[nodiscard]] std::vector<Annotation> annotations() const
    {
        std::vector<Annotation> all;
        all.reserve(m_columns.size());
        for (const Column& column : m_columns)
            all.push_back({column.first, column.second});
        return all;
    }

private:
    using Column = std::pair<std::string, Texts>;

    std::size_t m_samples;
    std::vector<Column> m_columns;
};

[[noreturn]] void refuseEmptySeries(const Texts& files)
{
    throw InputError("this GEO series has no table of values, as is usual for RNA-seq. Its counts are among the "
                     "supplementary files on its GEO page{}",
                     files.empty() ? "" : ": " + listed(files, 3));
}

Match matchSeriesMatrix(const Input& input)
{
    const std::string first = input.head().empty() ? "" : toLower(input.head()[0].substr(0, 9));
    return first.starts_with("!series_") || first.starts_with("\"!series_") ? Match::Certain : Match::No;
}

Dataset readSeriesMatrix(Input& input)
{
    const TextFile& text = *input.text();
    const std::vector<std::string_view> lines = filledLines(text.view());
    const auto marker = [&](std::string_view name) {
        return std::ranges::find_if(
            lines, [&](std::string_view line) { return line[0] == '!' && toLower(line).starts_with(name); });
    };
    const auto begin = marker("!series_matrix_table_begin");
    const auto end = marker("!series_matrix_table_end");
    if (begin >= end || (end == lines.end() && !input.isExcerpt()))
        throw InputError("it is a GEO series matrix whose table does not {}, so it is cut short",
                         begin == lines.end() ? "begin" : "end")
            .withRemedy("fetch it again");

    // Quoted text may hold a line break, so an attribute runs up to the next one.
    const Dialect tabs{'\t'};
    std::vector<Fields> attributes;
    for (auto line = lines.begin(); line < begin;) {
        const auto next = std::find_if(line + 1, begin, [](std::string_view each) { return each[0] == '!'; });
        attributes.push_back(tabs.split({line->data(), (next - 1)->data() + (next - 1)->size()}));
        line = next;
    }
    if (end - begin < 3) {
        Texts files;
        for (const Fields& fields : attributes)
            if (fields.size() > 1 && isOneOf(fields[0], {"!series_supplementary_file"}))
                files.emplace_back(fields[1].substr(fields[1].rfind('/') + 1));
        refuseEmptySeries(files);
    }

    TableRoles roles = TableRoles::plain(begin[1], {begin + 2, end}, input.options());
    Table table = readCells(roles, input);
    SampleNotes notes(table.columns());
    for (const Fields& fields : attributes) {
        const std::string key = toLower(fields[0]);
        for (std::size_t j = 1; j < std::min(fields.size(), table.columns() + 1) && key.starts_with("!sample_"); ++j)
            notes.addAttribute(key.substr(8), j - 1, textOf(fields[j]));
    }
    table.columnAnnotations = notes.annotations();
    return table;
}

Table readDataset(const Entity& dataset, const std::vector<Entity>& entities, Input& input)
{
    TableRoles layout =
        TableRoles::plain(dataset.table[0], {dataset.table.begin() + 1, dataset.table.end()}, input.options());
    for (std::size_t j = 1; j < layout.width(); ++j)
        layout.roles[j] = layout.names[j].starts_with("GSM") ? Role::Value : Role::Annotation;
    Table table = readCells(layout, input);

    SampleNotes notes(table.columns());
    for (const Entity& subset : entities) {
        const std::string members = subset.type == "subset" ? subset["sample_id"] : "";
        for (const std::string_view member : split(members, ", "))
            if (const auto sample = table.names.find(member))
                notes.set(subset["type"], *sample, subset["description"]);
    }
    // Such as "GSM1 = Value for GSM1: its title; src: its source".
    for (const std::string_view note : dataset.notes) {
        const auto sample = table.names.find(trimmed(note.substr(0, note.find('='))));
        if (const std::size_t colon = note.find(':'); sample && colon != std::string_view::npos)
            notes.set("title", *sample, trimmed(note.substr(colon + 1, note.find("; src:") - colon - 1)));
    }
    table.columnAnnotations = notes.annotations();
    return table;
}

/// Joins the samples' own tables on their ids.
class Family {
public:
    explicit Family(Input& input) : m_input(input) {}

    void add(const Entity& sample)
    {
        m_input.throwIfCancelled();
        const TextFile& text = *m_input.text();
        const Dialect tabs{'\t'};
        Fields fields = tabs.split(sample.table[0]);
        const auto columnOf = [&](std::string_view name) {
            const auto found =
                std::ranges::find_if(fields, [&](std::string_view field) { return isOneOf(field, {name}); });
            if (found == fields.end())
                throw text.errorAt(sample.table[0], "the table of {} has no column {}", sample.name, toUpper(name));
            return std::size_t(found - fields.begin());
        };
        const std::size_t id = columnOf("id_ref");
        const std::size_t value = columnOf("value");
        std::vector<double>& column = m_columns.emplace_back();
        std::vector<bool> isGiven;
        for (const std::string_view line : std::span(sample.table).subspan(1)) {
            tabs.split(line, fields);
            fields.resize(std::max({fields.size(), id + 1, value + 1}));
            const auto [place, isNew] = m_rows.emplace(fields[id], m_ids.size());
            if (isNew)
                m_ids.push_back(textOf(fields[id]));
            column.resize(m_ids.size(), missingValue);
            isGiven.resize(m_ids.size());
            const Cell cell = tabs.cell(fields[value]);
            if (cell.isText())
                throw text.errorAt(line, "column 'VALUE' holds {}, which is not a number", inQuotes(fields[value]))
                    .withRemedy("correct it");
            if (isGiven[place->second])
                throw text.errorAt(line, "{} has a second value for {}", sample.name, inQuotes(fields[id]))
                    .withRemedy("remove one");
            isGiven[place->second] = true;
            column[place->second] = cell.value;
        }
        m_names.push_back(sample.name);
    }

    [[nodiscard]] Table table()
    {
        std::vector<double> values;
        values.reserve(m_ids.size() * m_columns.size());
        for (std::vector<double>& column : m_columns) {
            column.resize(m_ids.size(), missingValue);
            std::ranges::copy(std::exchange(column, {}), std::back_inserter(values));
        }
        checkIds(m_ids, m_input);
        return {"ID_REF", m_ids, m_names, Array(std::move(values), {m_names.size(), m_ids.size()}).reversedAxes()};
    }

private:
    Input& m_input;
    std::unordered_map<std::string_view, std::size_t> m_rows;
    Texts m_ids;
    Texts m_names;
    std::vector<std::vector<double>> m_columns;
};

/// Samples on different platforms share no probes, so one platform is read at a time.
std::vector<const Entity*> samplesAmong(const std::vector<Entity>& entities, Input& input)
{
    std::vector<const Entity*> samples;
    Texts platforms;
    Texts empty;
    for (const Entity& entity : entities) {
        if (entity.type == "sample" && entity.table.size() < 2)
            empty.push_back(entity.name);
        if (entity.type != "sample" || entity.table.size() < 2)
            continue;
        samples.push_back(&entity);
        if (std::ranges::count(platforms, entity["platform_id"]) == 0) {
            platforms.push_back(entity["platform_id"]);
            input.offers["variable"].push_back({platforms.back(), platforms.back()});
        }
    }
    if (samples.empty() && empty.empty())
        throw InputError("it describes a GEO platform or series, and has no values.")
            .withRemedy("To annotate the genes of a table with it, give it as --gene-sheet");
    if (samples.empty())
        refuseEmptySeries({});
    if (!empty.empty())
        input.tell(
            done(Phrase::format("Left out {} with no table: {}.", pluralise(empty.size(), "sample"), listed(empty))));
    const std::string chosen = input.options().variable.empty() ? platforms[0] : input.options().variable;
    if (std::ranges::count(platforms, chosen) == 0)
        throw InputError("it has no platform {}; --variable can be {}", inQuotes(chosen), listed(platforms, 20));
    if (platforms.size() > 1 && input.options().variable.empty())
        input.tell(assumed(Phrase::format(
                               "The samples are on the platforms {}. Those on {} are read; --variable picks another.",
                               listed(platforms), chosen),
                           "variable")
                       .inBrief("One platform"));
    std::erase_if(samples, [&](const Entity* sample) { return (*sample)["platform_id"] != chosen; });
    return samples;
}

Dataset readSoft(Input& input)
{
    const std::vector<Entity> entities = entitiesIn(input);
    for (const Entity& entity : entities)
        if (entity.type == "dataset" && entity.table.size() > 1)
            return readDataset(entity, entities, input);

    const std::vector<const Entity*> samples = samplesAmong(entities, input);
    Family family(input);
    SampleNotes notes(samples.size());
    for (std::size_t j = 0; j < samples.size(); ++j) {
        family.add(*samples[j]);
        for (const auto& [key, value] : samples[j]->attributes)
            notes.addAttribute(key, j, value);
    }
    Table table = family.table();
    table.columnAnnotations = notes.annotations();
    for (const Entity& entity : entities)
        if (entity.type == "platform" && entity.name == (*samples[0])["platform_id"] && entity.table.size() > 1)
            table.rowAnnotations = sheetOf(entity.table, {'\t'}).joinedTo(table.ids).annotations;
    return table;
}

} // namespace

Reader seriesMatrixReader()
{
    return {.format = "series-matrix",
            .title = "GEO series matrix",
            .kinds = {Kind::Table},
            .match = matchSeriesMatrix,
            .read = readSeriesMatrix,
            .endings = {".txt"},
            .holdsGenes = true,
            .options = {"separator", "decimal", "missing"}};
}

Reader softReader()
{
    return {.format = "soft",
            .title = "GEO SOFT file",
            .kinds = {Kind::Table},
            .match = [](const Input& input) { return isSoft(input) ? Match::Certain : Match::No; },
            .read = readSoft,
            .endings = {".soft"},
            .holdsGenes = true,
            .options = {"variable", "separator", "decimal", "missing"}};
}

} // namespace spectau::io
