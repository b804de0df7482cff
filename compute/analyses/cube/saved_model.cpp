#include "analyses/cube/saved_model.h"

#include "base/text.h"
#include "data/spectra.h"
#include "io/table/sheets.h"
#include "io/writers.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace spectau::cube {
namespace {

/// Without the apostrophe that keeps a spreadsheet from running it.
Labels withoutGuards(const Labels& labels)
{
    std::vector<std::string> texts = labels.toVector();
    for (std::string& text : texts)
        if (text.starts_with('\'') && io::inertText(text.substr(1)) == text)
            text.erase(0, 1);
    return texts;
}

/// We have written it, so nothing is guessed: the ids come first, and only names and colours are text.
Table tableOfSavedSheet(const Sheet& sheet)
{
    Table table{sheet.columns.at(0).name, withoutGuards(sheet.columns[0].values), {}, {}};
    std::vector<std::string> names;
    std::vector<double> values;
    for (const auto& [name, cells] : std::span(sheet.columns).subspan(1)) {
        if (isOneOf(name, {"name", "colour"})) {
            table.rowAnnotations.push_back({name, withoutGuards(cells)});
            continue;
        }
        names.push_back(name);
        for (const std::string& cell : cells.toVector()) {
            if (!cell.empty() && !toNumber(cell))
                throw InputError("column {} holds {}, which is not a number", inQuotes(name), inQuotes(cell));
            values.push_back(toNumber(cell).value_or(missingValue));
        }
    }
    table.values = Array(std::move(values), {names.size(), table.ids.size()}).reversedAxes();
    table.names = std::move(names);
    return table;
}

Settings textsInJson(const nlohmann::json& object)
{
    Settings texts;
    for (const auto& [key, value] : object.items())
        if (!value.is_null())
            texts[key] = value.is_string() ? value.get<std::string>() : value.dump();
    return texts;
}

} // namespace

SavedModel::SavedModel(const std::filesystem::path& path)
{
    std::error_code ignored;
    // A file that stands for its folder is an input too, or a project's copy of the folder would lack it.
    m_folder = is_regular_file(path, ignored) ? io::readInput(path).path.parent_path() : path;
}

bool SavedModel::has(const std::string& name) const
{
    std::error_code ignored;
    return is_regular_file(m_folder / (name + ".csv"), ignored);
}

Table SavedModel::table(const std::string& name, const std::vector<std::string>& columns,
                        std::optional<std::size_t> rows) const
{
    if (!has(name))
        throw InputError("{} has no {}.csv", m_folder.string(), name)
            .withRemedy("name the folder into which a result of this kind was written");
    try {
        io::Input input(m_folder / (name + ".csv"), {.separator = io::ReadOptions::Separator::Comma});
        Table table = tableOfSavedSheet(io::readSheet(input));
        for (const std::string& column : columns)
            if (!table.names.find(column))
                throw InputError("it has no column {}", column);
        if (table.rows() != rows.value_or(table.rows()))
            throw InputError("it does not fit the other tables")
                .withRemedy("write the result again into an empty folder");
        return table;
    } catch (const InputError& error) {
        throw InputError("the saved {}.csv: {}", name, error.message());
    }
}

std::optional<double> SavedModel::Index::number(const std::string& key) const
{
    return texts.contains(key) ? toNumber(texts.at(key)) : std::nullopt;
}

SavedModel::Index SavedModel::index() const
{
    if (std::error_code ignored; !is_regular_file(m_folder / "result.json", ignored))
        return {};
    try {
        const auto json = nlohmann::json::parse(io::readInput(m_folder / "result.json").bytes.view);
        Index index{.kind = json.at("input").at("kind") == nameOf(Kind::Table) ? Kind::Table : Kind::Cube,
                    .parameters = textsInJson(json.at("parameters")),
                    .texts = textsInJson(json.at("summary"))};
        for (const nlohmann::json& step : json.at("steps"))
            index.steps.emplace_back(step.at("name"), step.at("settings").get<Settings>());
        return index;
    } catch (const nlohmann::json::exception&) {
        throw InputError("the saved result.json is damaged").withRemedy("write the result again into an empty folder");
    }
}

std::vector<double> SavedModel::wavelengths() const
{
    std::vector<double> saved;
    for (const char* name : {"spectra", "band_error", "centres", "discriminants", "coefficients"})
        if (const Table own = has(name) ? table(name) : Table(); own.names.find("wavelength"))
            saved = own.column("wavelength");
    if (std::ranges::all_of(saved, [](double wavelength) { return std::isnan(wavelength); }))
        saved.clear();
    return saved;
}

void SavedModel::requireBandsOf(const TensorAxis& axis, Run& run) const
{
    const std::vector<double> saved = wavelengths();
    if (saved.empty() != axis.coordinates.empty())
        run.tell(assumed(Phrase::format("The {} has no wavelengths, so the bands are paired by their numbers.",
                                        saved.empty() ? "saved result" : "cube")));
    const Phrase remedy = "if they cover its wavelengths, and were measured alike, give project --interpolate";
    if (!saved.empty() && !axis.coordinates.empty() && saved.size() != axis.coordinates.size())
        throw InputError("the saved model has {} from {:g} to {:g}, and these data {} from {:g} to {:g}",
                         pluralise(saved.size(), "band"), saved.front(), saved.back(), axis.coordinates.size(),
                         axis.coordinates.front(), axis.coordinates.back())
            .withRemedy("{}", remedy);
    if (const auto band = firstBandApart(saved, axis.coordinates))
        throw InputError("band {} of the saved result is at {:g}, and that of the cube at {:g}; a model holds only for "
                         "the wavelengths that it was fitted to",
                         *band + 1, saved[*band], axis.coordinates[*band])
            .withRemedy("{}", remedy);
}

} // namespace spectau::cube
