// The size and the spectrum of each region of an image.

#include "analyses/common/plausibility.h"
#include "analyses/prediction/prediction.h"
#include "analyses/prediction/training.h"
#include "base/text.h"
#include "data/moments.h"

#include <numeric>

namespace spectau::prediction {
namespace {

struct RegionMoments {
    std::vector<Moments> bands;
    Moments brightness; ///< Of each pixel's mean over its bands.

    static void add(Moments& moments, double value)
    {
        if (!std::isfinite(value))
            return;
        const double change = value - moments.mean;
        moments.mean += change / ++moments.count;
        moments.squares += change * (value - moments.mean);
        moments.low = std::min(moments.low, value);
        moments.high = std::max(moments.high, value);
    }

    static RegionMoments of(const Array& values, const Ranges& pixels, const Run& run)
    {
        RegionMoments all{std::vector<Moments>(values.columns()), {}};
        for (const Range range : pixels) {
            values.forEachRow(range, [&](std::size_t, std::span<double> row) {
                run.throwIfCancelled();
                for (std::size_t k = 0; k < row.size(); ++k)
                    add(all.bands[k], row[k]);
                add(all.brightness, Moments::of(row).mean);
            });
        }
        return all;
    }
};

struct RegionStatistic {
    const char *table, *column, *title, *heading;
    double (*of)(const Moments&);
};

constexpr std::array<RegionStatistic, 4> statisticsOfRegions{{
    {"means", "mean", "Mean spectra", "Mean", [](const Moments& moments) { return moments.mean; }},
    {"spreads", "deviation", "Standard deviations", "SD",
     [](const Moments& moments) { return std::sqrt(moments.variance()); }},
    {"minima", "minimum", "Minima", "Minimum", [](const Moments& moments) { return moments.low; }},
    {"maxima", "maximum", "Maxima", "Maximum", [](const Moments& moments) { return moments.high; }},
}};

ResultTable anglesBetween(const Spectra& means)
{
    TableBuilder angles("angles", "Angles between the means (rad)");
    for (std::size_t c = 0; c < means.names.size(); ++c) {
        std::vector<double> column;
        for (const std::vector<double>& other : means.values)
            column.push_back(column.size() == c ? 0 : angleBetween(means.values[c], other));
        angles.column(means.names[c], means.names[c], column);
    }
    return angles.ids("region", "Region", means.names).build();
}

Result measureRegions(const Dataset& data, const ImageLabels& parameters, Run& run)
{
    const auto& tensor = std::get<Tensor>(data);
    const std::vector<Labelled> regions = parameters.on(tensor, run);
    run.devices().creditHost();
    std::vector<RegionMoments> moments(regions.size());
    parallelFor(regions.size(),
                [&](std::size_t r) { moments[r] = RegionMoments::of(tensor.values, regions[r].rows, run); });

    std::vector<Class> classes;
    std::vector<double> counts;
    std::vector<double> areas;
    for (std::size_t r = 0; r < regions.size(); ++r) {
        classes.push_back(regions[r].label);
        counts.push_back(moments[r].brightness.count);
        areas.push_back(counts.back() * hectaresOfPixel(data));
    }
    TableBuilder summary = tableOfClasses(classes, "Regions");
    summary.column("pixels", "Pixels", counts);
    if (hectaresOfPixel(data) > 0)
        summary.column("hectares", "Area (ha)", areas);
    Result result{{{"regions", "Regions", std::int64_t(regions.size())},
                   {"pixels", "Pixels", std::int64_t(std::reduce(counts.begin(), counts.end()))}},
                  {}};
    for (const RegionStatistic& statistic : statisticsOfRegions) {
        const auto valueOf = [&](const Moments& own) { return own.count > 0 ? statistic.of(own) : missingValue; };
        std::vector<std::vector<double>> spectra;
        std::vector<double> overall;
        for (const RegionMoments& region : moments) {
            std::ranges::transform(region.bands, std::back_inserter(spectra.emplace_back()), valueOf);
            overall.push_back(valueOf(region.brightness));
        }
        summary.column(statistic.column, statistic.heading, overall);
        result.tables.push_back(
            withColumnsOfClasses(tableOfBands(data, statistic.table, statistic.title), classes, spectra));
    }
    result.tables.insert(result.tables.begin(), withColours(std::move(summary), classes));
    result.tables.push_back(anglesBetween(meansOfClasses(result, {})));
    return result;
}

} // namespace

Analysis regionStatistics()
{
    const auto write = [](Methods& methods, const Settings&, const Summary& summary) {
        methods.add(
            fmt::format("The mean, the standard deviation and the range of each band were taken over the pixels of {}",
                        pluralise(std::uint64_t(numberOf(summary, "regions")), "region")));
    };
    const auto check = [](const Dataset&, const Settings&, const Result& result) {
        plausibility::requireAll("a region's deviation", result.table("class_summary").column("deviation"), 0);
    };
    return Analysis{.name = "regions",
                    .title = "Statistics of regions",
                    .method =
                        "The size of each region of an image, and its mean, standard deviation and range in each band.",
                    .kinds = {Kind::Cube},
                    .gives = "The tables are class_summary, means, spreads, minima, maxima and angles.",
                    .writeMethods = write,
                    .check = check,
                    .goals = {{"Measure the regions"}},
                    .resultTitle = [](const Settings&) { return std::string("Regions"); },
                    .suits = hasSpectraToLabel}
        .with(measureRegions);
}

} // namespace spectau::prediction
