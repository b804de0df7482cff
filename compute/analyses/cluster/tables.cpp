#include "analyses/cluster/tables.h"

#include "base/text.h"

#include <cmath>
#include <numeric>

namespace spectau::cluster {
namespace {

/// For each cluster and variable, as variables × clusters.
using Cells = std::vector<std::vector<double>>;

/// Sums term(value, cluster, variable) over the observed cells of each cluster.
template <typename Term>
Cells sumByCluster(const Array& values, const std::vector<double>& numbers, std::size_t k,
                   const device::DeviceGroup& devices, Term term)
{
    const std::size_t width = values.columns();
    const Pieces pieces(devices.ownPart(values.rows()),
                        std::min(width, 1 + 100'000 / (8 * k))); // Few, where their sums would be large.
    std::vector<std::vector<double>> parts(pieces.size());
    pieces.forEach([&](std::size_t piece, Range range) {
        parts[piece].resize(k * width);
        values.forEachRow(range, [&](std::size_t i, std::span<double> row) {
            if (std::isnan(numbers[i]))
                return;
            const auto c = std::size_t(numbers[i]) - 1;
            double* sums = parts[piece].data() + c * width;
            for (std::size_t j = 0; j < width; ++j)
                sums[j] += std::isfinite(row[j]) ? term(row[j], c, j) : 0;
        });
    });
    std::vector<double> sums(k * width);
    for (const std::vector<double>& part : parts)
        std::ranges::transform(sums, part, sums.begin(), std::plus());
    devices.ranks().combine(sums);
    Cells cells(width, std::vector<double>(k));
    for (std::size_t i = 0; i < sums.size(); ++i)
        cells[i % width][i / width] = sums[i];
    return cells;
}

ResultTable tableOf(std::string name, std::string title, const Labels& variables, Cells cells)
{
    TableBuilder builder(std::move(name), std::move(title));
    builder.ids("cluster", "Cluster", Labels::numbered(cells[0].size()));
    for (std::size_t j = 0; j < cells.size(); ++j)
        builder.column(variables[j], variables[j], std::move(cells[j]));
    return builder.build();
}

} // namespace

Result tabulate(const Observations& observations, const Survey& survey, const std::vector<std::uint32_t>& labels,
                std::size_t k, std::int64_t steps, const device::DeviceGroup& devices)
{
    // Clusters of equal size are ordered by their first member, so that the numbers do not depend on the search.
    std::vector<std::size_t> order;
    std::vector<double> sizes(k);
    for (const std::uint32_t label : labels)
        if (++sizes[label] == 1)
            order.push_back(label);
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t label) { return sizes[label]; });
    std::ranges::sort(sizes, std::greater());
    std::vector<double> numberOf(k);
    for (std::size_t place = 0; place < k; ++place)
        numberOf[order[place]] = double(place + 1);
    std::vector<double> numbers(observations.ids.size(), missingValue);
    for (std::size_t i = 0; i < labels.size(); ++i)
        numbers[survey.rows[i]] = numberOf[labels[i]];

    const Array& values = observations.values;
    const Cells counts =
        survey.hasGaps ? sumByCluster(values, numbers, k, devices, [](double, std::size_t, std::size_t) { return 1.0; })
                       : Cells(values.columns(), sizes);
    Cells centroids =
        sumByCluster(values, numbers, k, devices, [](double value, std::size_t, std::size_t) { return value; });
    for (std::size_t j = 0; j < centroids.size(); ++j)
        for (std::size_t c = 0; c < k; ++c)
            centroids[j][c] =
                counts[j][c] > 0 && survey.counts[j] > 0 ? centroids[j][c] / counts[j][c] : survey.means[j];
    Cells spreads = sumByCluster(values, numbers, k, devices, [&](double value, std::size_t c, std::size_t j) {
        return (value - centroids[j][c]) * (value - centroids[j][c]);
    });
    std::vector<double> errors(k);
    for (std::size_t j = 0; j < spreads.size(); ++j) {
        for (std::size_t c = 0; c < k; ++c) {
            errors[c] += spreads[j][c];
            spreads[j][c] =
                counts[j][c] > 1 && survey.counts[j] > 0 ? std::sqrt(spreads[j][c] / (counts[j][c] - 1)) : missingValue;
        }
    }

    return {{{"clusters", "Clusters", std::int64_t(k)},
             {"points", "Points", std::int64_t(labels.size())},
             {"sse", "Sum of squared distances", std::accumulate(errors.begin(), errors.end(), 0.0)},
             {"iterations", "Iterations", steps}},
            {TableBuilder("clusters", "Cluster sizes")
                 .ids("cluster", "Cluster", Labels::numbered(k))
                 .column("size", "Members", sizes)
                 .column("sse", "Sum of squared distances", errors)
                 .build(),
             TableBuilder("assignments", "Assignments")
                 .ids("id", capitalised(observations.noun), observations.ids)
                 .column("cluster", "Cluster", std::move(numbers))
                 .ofWholeNumbers()
                 .build(),
             tableOf("centroids", "Centroids", observations.variables, std::move(centroids)),
             tableOf("spreads", "Standard deviations", observations.variables, std::move(spreads))}};
}

} // namespace spectau::cluster
