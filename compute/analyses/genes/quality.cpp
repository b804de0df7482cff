// How deep and how alike the samples of a table are.

#include "analyses/common/plausibility.h"
#include "analyses/genes/genes.h"
#include "base/error.h"
#include "base/parallel.h"
#include "base/text.h"
#include "data/moments.h"

namespace spectau::genes {
namespace {

constexpr std::size_t mostSamples = 500;

struct QualityParameters {
    double leastCpm = 1;

    void describe(Describer& describer)
    {
        describer
            .add(leastCpm, {"expressed-cpm", "Expressed from (CPM)",
                            "Of counts, the genes that reach this in two samples are correlated"})
            .range(0, 1e6);
    }
};

Result surveySamples(const Dataset& data, const QualityParameters& parameters, Run& run)
{
    const Table table = withGenesInRows(std::get<Table>(data));
    const std::size_t count = table.columns();
    if (count < 2 || count > mostSamples)
        throw InputError("it has {}, and this compares from 2 to {}", pluralise(count, "sample"), mostSamples);
    run.devices().creditHost();
    bool areWhole = true;
    double most = 0;
    forEachStored(table.values, [&](std::size_t, std::size_t, double value) {
        areWhole &= !(value < 0 || value > std::floor(value));
        most = std::max(most, value);
    });
    const bool isRaw = (areWhole && most >= 40) || ValueScale::of(table.values).isRaw;
    std::vector<double> libraries(count), detected(count);
    forEachStored(table.values, [&](std::size_t, std::size_t j, double value) {
        libraries[j] += value > 0 ? value : 0;
        detected[j] += std::isfinite(value) && (value > 0 || !isRaw) ? 1 : 0;
    });
    std::vector<std::vector<double>> columns(count);
    table.values.forEachRow({0, table.rows()}, [&](std::size_t, std::span<double> row) {
        for (std::size_t j = 0; j < count && isRaw; ++j)
            row[j] *= 1e6 / libraries[j];
        if (!isRaw || std::ranges::count_if(row, [&](double cpm) { return cpm >= parameters.leastCpm; }) >= 2)
            for (std::size_t j = 0; j < count; ++j)
                columns[j].push_back(isRaw ? std::log2(row[j] + 1) : row[j]);
    });

    std::vector correlations(count, std::vector<double>(count, 1));
    parallelFor(count, [&](std::size_t a) {
        run.throwIfCancelled();
        for (std::size_t b = 0; b < a; ++b)
            correlations[a][b] = correlations[b][a] = correlationOf(columns[a], columns[b]);
    });
    TableBuilder alike("correlations", "Correlations");
    alike.ids("id", "Sample", table.names);
    std::vector<double> medians;
    for (std::size_t j = 0; j < count; ++j) {
        alike.column(table.names[j], table.names[j], correlations[j]);
        correlations[j][j] = missingValue;
        medians.push_back(quantileOfSorted(sortedValues(correlations[j]), 0.5));
    }

    TableBuilder samples("samples", "Samples");
    samples.ids("id", "Sample", table.names);
    Summary summary{{"samples", "Samples", std::int64_t(count)},
                    {"genes", "Genes compared", std::int64_t(columns[0].size())}};
    if (isRaw) {
        const double usual = quantileOfSorted(sortedValues(libraries), 0.5);
        std::vector<std::string> shallow;
        for (std::size_t j = 0; j < count; ++j)
            if (4 * libraries[j] < usual)
                shallow.push_back(table.names[j]);
        if (!shallow.empty())
            run.warn(Phrase::format("The libraries of these are under a quarter of the median: {}.", listed(shallow)));
        summary.push_back({"median_library", "Median library", std::int64_t(std::llround(usual))});
        samples.column("library", "Library size", libraries);
    }
    summary.push_back({"least_correlation", "Least median correlation", quantileOfSorted(sortedValues(medians), 0)});
    samples.column("detected", "Genes detected", detected).column("correlation", "Median correlation", medians);
    return {std::move(summary), {samples.build(), alike.build()}};
}

} // namespace

Analysis sampleQuality()
{
    const auto write = [](Methods& methods, const Settings&, const Summary& summary) {
        const bool isRaw = std::ranges::count(summary, "median_library", &SummaryField::key) > 0;
        methods.add(fmt::format("The samples were compared by Pearson's correlation over {}{} genes",
                                isRaw ? "log2(counts per million + 1) of the " : "",
                                grouped(std::uint64_t(numberOf(summary, "genes")))));
    };
    const auto check = [](const Dataset&, const Settings&, const Result& result) {
        plausibility::requireSample("a correlation", result.table("correlations").values, -1 - plausibility::slack,
                                    1 + plausibility::slack);
    };
    return Analysis{.name = "quality",
                    .title = "Quality of samples",
                    .method = "Each sample's library size and genes detected, and its correlations with the others "
                              "over all expressed genes.",
                    .kinds = {Kind::Table},
                    .gives = "The tables are samples and correlations.",
                    .writeMethods = write,
                    .check = check,
                    .goals = {{"Check the quality of the samples"}},
                    .resultTitle = [](const Settings&) { return std::string("Quality of samples"); },
                    .suits =
                        [](const Dataset& data) {
                            const auto& table = std::get<Table>(data);
                            return !table.bands && table.geneAxis == Table::GeneAxis::Unstated &&
                                   table.columns() <= mostSamples;
                        },
                    .scalesCounts = true}
        .with(surveySamples);
}

} // namespace spectau::genes
