#include "analyses/cube/library.h"

#include "base/error.h"
#include "base/text.h"
#include "io/cube/cube_files.h"

#include <algorithm>
#include <cmath>

namespace spectau::cube {

Spectra libraryFor(const Dataset& dataset, const std::string& path)
{
    const auto* tensor = std::get_if<Tensor>(&dataset);
    const Spectra library = io::readSpectra(path);
    try {
        return tensor ? library.resampled(tensor->axes.back(), tensor->values.columns())
                      : library.resampled({}, std::get<Table>(dataset).columns());
    } catch (const InputError& error) {
        throw error.within(std::filesystem::path(path).filename().string());
    }
}

Array onBandsOf(const Spectra& spectra, const Array& values, Run& run)
{
    std::vector<std::size_t> lacking;
    for (std::size_t k = 0; k < values.columns(); ++k)
        if (std::ranges::any_of(spectra.values,
                                [&](const std::vector<double>& spectrum) { return !std::isfinite(spectrum[k]); }))
            lacking.push_back(k);
    if (lacking.size() == values.columns())
        throw InputError("no band of it is in all of the library's spectra").withRemedy("choose fewer of those");
    if (!lacking.empty())
        run.warn(Phrase::format("The library does not cover {} of the {} bands, which count as missing.",
                                lacking.size(), values.columns()));
    return lacking.empty() ? values : values.mapped([lacking](std::span<double> row) {
        for (const std::size_t k : lacking)
            row[k] = missingValue;
    });
}

Spectra spectraOf(const Result& result, const TensorAxis& axis)
{
    const Table* last = nullptr;
    for (const ResultTable& table : result.tables)
        last = table.name == "spectra" || table.name.starts_with("factor_") ? &table.table : last;
    Spectra spectra{result.names, {}, axis};
    spectra.names.resize(result.table("weights").rows());
    for (std::size_t r = 0; r < spectra.names.size() && last; ++r) {
        spectra.values.push_back(last->column(fmt::format("c{}", r + 1)));
        if (spectra.names[r].empty())
            spectra.names[r] = fmt::format("Component {}", r + 1);
    }
    return spectra;
}

void addMatches(Result& result, const Spectra& library)
{
    const Spectra own = spectraOf(result);
    std::vector<std::uint64_t> components;
    std::vector<double> places;
    std::vector<double> angles;
    std::vector<std::string> names;
    std::vector<std::vector<double>> matched;
    for (const std::vector<double>& spectrum : own.values) {
        std::vector<std::pair<double, std::size_t>> ranking;
        for (std::size_t i = 0; i < library.values.size(); ++i)
            if (const double angle = angleBetween(spectrum, library.values[i]); std::isfinite(angle))
                ranking.emplace_back(angle, i);
        std::ranges::sort(ranking);
        for (std::size_t place = 0; place < std::min<std::size_t>(ranking.size(), 5); ++place) {
            components.push_back(matched.size() + 1);
            places.push_back(double(place + 1));
            angles.push_back(ranking[place].first);
            names.push_back(library.names[ranking[place].second]);
        }
        std::vector<double>& best = matched.emplace_back(library.values[ranking.empty() ? 0 : ranking[0].second]);
        double product = 0;
        double squares = 0;
        for (std::size_t k = 0; k < best.size(); ++k) {
            product += std::isfinite(best[k] + spectrum[k]) ? best[k] * spectrum[k] : 0;
            squares += std::isfinite(best[k] + spectrum[k]) ? best[k] * best[k] : 0;
        }
        std::ranges::transform(best, best.begin(), [&](double value) { return value * product / squares; });
    }
    result.tables.insert(result.tables.begin() + 1, TableBuilder("matches", "Matches in the library")
                                                        .ids("component", "Component", Labels::ofNumbers(components))
                                                        .column("place", "Place", places)
                                                        .column("angle", "Angle (rad)", angles)
                                                        .text("name", "Spectrum", names)
                                                        .build());
    result.tables.push_back(TableBuilder("matched", "Nearest spectra, scaled")
                                .ids("band", "Band", Labels::numbered(library.values[0].size()))
                                .numberedColumns("c", "Component ", matched)
                                .build());
}

} // namespace spectau::cube
