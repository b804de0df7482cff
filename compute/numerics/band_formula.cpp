#include "numerics/band_formula.h"

#include "base/error.h"
#include "base/text.h"
#include "data/moments.h"
#include "data/spectral_table.h"
#include "numerics/gap_filling.h"

#include <muParser.h>

namespace spectau::numerics {
namespace {

struct NamedIndex {
    std::string_view name, meaning, formula;
};

constexpr std::array<NamedIndex, 9> namedIndices{{
    {"ndvi", "green vegetation", "(b800 - b670) / (b800 + b670)"},
    {"evi", "dense vegetation", "2.5 * (b800 - b670) / (b800 + 6 * b670 - 7.5 * b475 + 1)"},
    {"savi", "sparse vegetation", "1.5 * (b800 - b670) / (b800 + b670 + 0.5)"},
    {"gndvi", "chlorophyll", "(b800 - b550) / (b800 + b550)"},
    {"ndre", "red edge", "(b790 - b720) / (b790 + b720)"},
    {"pri", "light use", "(b531 - b570) / (b531 + b570)"},
    {"ndwi", "open water", "(b560 - b860) / (b560 + b860)"},
    {"ndmi", "moisture", "(b860 - b1610) / (b860 + b1610)"},
    {"nbr", "burnt land", "(b860 - b2200) / (b860 + b2200)"},
}};

constexpr const char* nameCharacters = "0123456789_.abcdefghijklmnopqrstuvwxyz";

/// In lower case, with a formula in place of each index's name.
std::string expandedFormula(std::string_view given)
{
    const std::string text = toLower(given);
    std::string expanded;
    for (std::size_t at = 0; at < text.size();) {
        const std::size_t end = std::clamp(text.find_first_not_of(nameCharacters, at), at + 1, text.size());
        const std::string word = text.substr(at, end - at);
        const auto* index = std::ranges::find(namedIndices, word, &NamedIndex::name);
        expanded += index == namedIndices.end() ? word : fmt::format("({})", index->formula);
        at = end;
    }
    return expanded;
}

/// muParser would take a lone = for an assignment.
bool hasLoneEquals(std::string_view text)
{
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (contains("<>!=", text.substr(i, 1)) && text.substr(i + 1).starts_with('='))
            ++i;
        else if (text[i] == '=')
            return true;
    }
    return false;
}

void prepareParser(mu::Parser& parser, const std::string& expression)
{
    parser.DefineNameChars(nameCharacters);
    parser.SetExpr(expression);
}

/// The usable band that is nearest to a wavelength, if it is within a usual step, and within a tenth of it.
std::size_t bandNear(double place, const std::string& name, const TensorAxis& axis, const std::vector<bool>& usable,
                     std::string_view flag)
{
    if (axis.coordinates.empty())
        throw InputError("--{} needs {}, but the bands have no wavelengths", flag, name)
            .withRemedy("give them with --wavelengths, or name a band by its number, as in band12");
    const auto distanceOf = [&](std::uint32_t k) {
        return usable[k] ? std::abs(axis.coordinates[k] - place) : HUGE_VAL;
    };
    const std::uint32_t nearest = std::ranges::min(evenlySpaced(usable.size()), {}, distanceOf);
    const bool mayBeNumber = place == std::round(place) && place >= 1 && place <= double(usable.size());
    if (!(distanceOf(nearest) <= std::clamp(axis.usualStep(), 0.002 * place, 0.1 * place)))
        throw InputError("--{} needs {}, and no band with values lies at {:g} {}; the nearest is at {:g}", flag, name,
                         place, axis.unit, axis.coordinates[nearest])
            .withRemedy("name a band by its wavelength, as in b{:g}, or by its number, as in band{}",
                        axis.coordinates[nearest], mayBeNumber ? std::size_t(place) : nearest + 1);
    return nearest;
}

/// What follows the prefix, if that is a number.
std::optional<double> numberAfter(std::string_view prefix, std::string_view name)
{
    const bool fits = name.size() > prefix.size() && name.starts_with(prefix) && isDigit(name[prefix.size()]);
    return fits ? toNumber(name.substr(prefix.size())) : std::nullopt;
}

} // namespace

BandFormula::BandFormula(std::string_view text, const Tensor& tensor, std::string_view flag)
    : m_cube(tensor.values), m_expression(expandedFormula(text))
{
    if (hasLoneEquals(m_expression))
        throw UsageError("--{} has a lone = in {}", flag, inQuotes(text)).withRemedy("to compare, write ==");
    try {
        mu::Parser parser;
        prepareParser(parser, m_expression);
        double any = 1;
        for (const auto& used : mu::varmap_type(parser.GetUsedVar())) {
            m_variables.push_back({used.first, {}});
            parser.DefineVar(used.first, &any);
        }
        (void)parser.Eval();
        if (parser.GetNumResults() != 1)
            throw UsageError("--{} has a stray comma in {}", flag, inQuotes(text))
                .withRemedy("write decimals with a point");
    } catch (const mu::ParserError& error) {
        throw UsageError("--{} cannot be {}: {}", flag, inQuotes(text), error.GetMsg());
    }

    const TensorAxis& axis = tensor.axes.back();
    const std::vector<bool> usable = usableBandsOf(m_cube);
    for (auto& [name, band] : m_variables) {
        if (const auto label = std::ranges::find(axis.labels, name, toLower); label != axis.labels.end()) {
            band = std::size_t(label - axis.labels.begin());
        } else if (const std::optional<double> number = numberAfter("band", name)) {
            if (*number < 1 || *number > double(usable.size()) || *number != std::round(*number))
                throw InputError("--{} needs {}, and there are {}", flag, name, pluralise(usable.size(), "band"));
            band = std::size_t(*number) - 1;
        } else if (const std::optional<double> place = numberAfter("b", name)) {
            band = bandNear(*place, name, axis, usable, flag);
            m_choices.push_back(fmt::format("{} is {:g} {}", name, axis.coordinates[*band], axis.unit));
        } else if (name != "mean") {
            throw InputError("--{} has {}, which is no band", flag, inQuotes(name))
                .withRemedy("name one by its wavelength, as in b800, or by its number, as in band12");
        }
    }
}

std::vector<Choice> BandFormula::indices()
{
    std::vector<Choice> all;
    for (const NamedIndex& index : namedIndices)
        all.push_back({std::string(index.name), fmt::format("{}: {}", toUpper(index.name), index.meaning)});
    return all;
}

std::vector<double> BandFormula::values(const Watch& watch) const
{
    // A parser holds the addresses of its variables, so each lane has its own.
    struct Lane {
        mu::Parser parser;
        std::vector<double> arguments;
    };
    std::vector<Lane> lanes(laneCount);
    for (Lane& lane : lanes) {
        prepareParser(lane.parser, m_expression);
        lane.arguments.resize(m_variables.size());
        for (std::size_t v = 0; v < m_variables.size(); ++v)
            lane.parser.DefineVar(m_variables[v].name, &lane.arguments[v]);
    }
    // The mean of a spectrum with gaps would depend on which bands it lacks.
    const Array filled = withGapsFilled(m_cube);
    std::vector<double> results(m_cube.rows());
    forEachBatch({0, m_cube.rows()}, m_cube.columns(), watch, [&](std::size_t index, Range batch) {
        Lane& lane = lanes[index];
        m_cube.forEachRow(batch, [&](std::size_t pixel, std::span<double> row) {
            bool areThere = true;
            for (std::size_t v = 0; v < m_variables.size(); ++v) {
                const std::optional<std::size_t>& band = m_variables[v].band;
                lane.arguments[v] = band ? row[*band] : Moments::of(filled.row(pixel)).mean;
                areThere &= std::isfinite(lane.arguments[v]);
            }
            const double value = areThere ? lane.parser.Eval() : missingValue;
            results[pixel] = std::isfinite(value) ? value : missingValue;
        });
    });
    return results;
}

} // namespace spectau::numerics
