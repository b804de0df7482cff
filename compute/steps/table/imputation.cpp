// The step that fills in a table's missing cells.

#include "base/text.h"
#include "data/moments.h"
#include "steps/table/table_steps.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

namespace spectau::steps {
namespace {

using Indices = std::vector<std::uint32_t>;

struct ImputeParameters {
    enum class Way : std::uint8_t { Neighbours, Mean };
    std::optional<Way> way;

    void describe(Describer& describer)
    {
        describer
            .add(way, {"impute", "Fill with", "Fill in missing cells. No analysis needs that"},
                 {{"knn", "10 nearest genes"}, {"mean", "The row's mean"}})
            .unset("none");
    }
    [[nodiscard]] std::string sentence() const
    {
        return way ? fmt::format("Missing cells were filled with the mean of {}",
                                 way == Way::Mean ? "their row" : "the 10 nearest rows that had them")
                   : "";
    }
};

/// Distances are mean squared differences over the cells that both rows have. A row that shares under half of this
/// one's cells is easily near by chance, so it comes after all others. `columns` has one column after another.
SPECTAU_VECTORISED void fillFromNeighbours(std::span<double> row, const std::vector<double>& columns, std::size_t rows)
{
    constexpr std::size_t wanted = 10;
    std::vector<double> distances(rows);
    std::vector<double> shared(rows);
    for (std::size_t j = 0; j < row.size(); ++j) {
        const double own = row[j];
        const double* others = &columns[j * rows];
        for (std::size_t i = 0; i < (std::isfinite(own) ? rows : 0); ++i) {
            const double square = (others[i] - own) * (others[i] - own);
            distances[i] += square == square ? square : 0;
            shared[i] += square == square ? 1 : 0;
        }
    }
    const double ownCells = Moments::of(row).count;
    std::vector<std::tuple<bool, double, std::size_t>> nearest;
    for (std::size_t i = 0; i < rows; ++i)
        if (shared[i] > 0)
            nearest.emplace_back(2 * shared[i] < ownCells, distances[i] / shared[i], i);
    std::size_t sorted = 0;
    for (std::size_t j = 0; j < row.size(); ++j) {
        double sum = 0;
        std::size_t count = 0;
        for (std::size_t rank = 0; rank < nearest.size() && count < wanted && !std::isfinite(row[j]); ++rank) {
            if (rank == sorted) {
                sorted = std::min(nearest.size(), 4 * (sorted + wanted));
                std::partial_sort(nearest.begin() + std::ptrdiff_t(rank), nearest.begin() + std::ptrdiff_t(sorted),
                                  nearest.end());
            }
            const double value = columns[j * rows + std::get<std::size_t>(nearest[rank])];
            sum += std::isfinite(value) ? value : 0;
            count += std::isfinite(value) ? 1 : 0;
        }
        row[j] = count > 0 ? sum / double(count) : row[j];
    }
}

std::optional<Table> impute(const Table& table, const ImputeParameters& parameters, Effects& effects,
                            const StepContext& context)
{
    if (!parameters.way)
        return std::nullopt;
    const std::vector<Moments> moments = Moments::ofRows(table.values);
    Indices gapped = evenlySpaced(table.rows());
    std::erase_if(gapped, [&](std::uint32_t i) { return moments[i].count == double(table.columns()); });
    if (gapped.empty())
        return std::nullopt;
    std::vector<double> values = table.values.toVector();
    const auto gaps = [&] {
        return std::size_t(std::ranges::count_if(values, [](double value) { return !std::isfinite(value); }));
    };
    const std::size_t before = gaps();
    const bool takesMean = parameters.way == ImputeParameters::Way::Mean;
    std::vector<double> columns = takesMean ? std::vector<double>() : table.values.reversedAxes().toVector();
    std::ranges::replace_if(
        columns, [](double value) { return std::isinf(value); }, missingValue);
    // Each batch takes a moment, and this thread reports between them.
    const std::size_t batch = takesMean ? gapped.size() : std::max<std::size_t>(32, 200'000'000 / values.size());
    for (std::size_t done = 0; done < gapped.size(); done += batch) {
        context.report(double(done) / double(gapped.size()));
        parallelFor(std::min(batch, gapped.size() - done), [&](std::size_t task) {
            const std::uint32_t i = gapped[done + task];
            const std::span<double> row = std::span(values).subspan(i * table.columns(), table.columns());
            if (takesMean)
                std::ranges::replace_if(
                    row, [](double value) { return !std::isfinite(value); }, moments[i].mean);
            else
                fillFromNeighbours(row, columns, table.rows());
        });
    }
    const std::size_t left = gaps();
    effects.fields.push_back({"imputed", "Cells filled", std::int64_t(before - left)});
    if (left > 0)
        effects.warnings.push_back({Phrase::format("{} nothing to be filled from, as in an empty row.",
                                                   pluralise(left, "missing cell has", "missing cells have"))});
    Table result = table;
    result.values = Array(std::move(values), table.values.shape());
    return result;
}

} // namespace

Step imputation()
{
    return onGenes(Step{"impute", "Impute missing cells", Kind::Table, {{"impute", "knn"}}}.with(impute));
}

} // namespace spectau::steps
