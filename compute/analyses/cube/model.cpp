#include "analyses/cube/model.h"

#include "analyses/common/result_views.h"
#include "data/mixtures.h"

#include <fmt/core.h>

#include <algorithm>

namespace spectau::cube {
namespace {

/// The columns of a table from `first` on, one after another.
std::vector<double> columnsOf(const Table& table, std::size_t first)
{
    std::vector<double> values = table.values.reversedAxes().toVector();
    values.erase(values.begin(), values.begin() + std::ptrdiff_t(first * table.rows()));
    return values;
}

/// The weights times the profiles of all modes but the last.
Array amountsOfProfiles(const Result& result, const Shape& shape)
{
    std::vector<Array> profiles;
    for (std::size_t mode = 1; mode < shape.size(); ++mode)
        profiles.push_back(result.table(fmt::format("factor_{}", mode)).values);
    return productsOfProfiles(result.table("weights").column("weight"), profiles);
}

} // namespace

bool Model::isIn(const Result& result)
{
    return FactorView::of(result) || result.has("centres");
}

Model Model::of(const Result& result, const Shape& shape)
{
    const std::vector<double> zeros(shape.back());
    if (FactorView::isOfForm(result, FactorView::Form::Profiles))
        return {shape, amountsOfProfiles(result, shape),
                columnsOf(result.table(fmt::format("factor_{}", shape.size())), 0), zeros};
    if (FactorView::isOfForm(result, FactorView::Form::Maps))
        return {shape, result.array("maps").permuted({1, 2, 0}), columnsOf(result.table("spectra"), 1), zeros};
    const ComponentView components = ComponentView::of(result).value();
    Model model{shape, components.scores.values, columnsOf(components.patterns, 0),
                result.table("centres").column("mean")};
    const std::vector<double> scales = result.table("centres").column("scale");
    for (std::size_t i = 0; i < model.spectra.size(); ++i)
        model.spectra[i] *= scales[i % scales.size()];
    return model;
}

Array Model::values() const
{
    return mixturesOf(shape, amounts, spectra, centres);
}

Array Model::residualOf(const Array& measured) const
{
    return Array::computed(shape, [measured, fitted = values()](Range rows, double* out) {
        std::vector<double> own(rows.size() * measured.columns());
        fitted.readRows(rows, own.data());
        measured.readRows(rows, out);
        std::transform(out, out + own.size(), own.begin(), out, std::minus());
    });
}

bool hasFractions(const Result& result)
{
    return result.has("spectra") && !result.has("factor_1");
}

Array fractionsOf(const Array& maps)
{
    const std::size_t pixels = maps.shape()[1] * maps.shape()[2];
    std::vector<float> fractions(elementCount(maps.shape()));
    std::vector<double> totals(pixels);
    maps.forEachRow({0, maps.rows()}, [&](std::size_t i, std::span<double> row) {
        double* own = &totals[i * row.size() % pixels];
        std::transform(row.begin(), row.end(), own, own, std::plus());
    });
    maps.forEachRow({0, maps.rows()}, [&](std::size_t i, std::span<double> row) {
        std::transform(row.begin(), row.end(), &totals[i * row.size() % pixels], &fractions[i * row.size()],
                       [](double amount, double total) { return float(amount / total); });
    });
    return {std::move(fractions), maps.shape()};
}

SummaryField compressionOf(std::size_t values, std::size_t numbersOfModel)
{
    return {"compression_ratio", "Values for each number kept", double(values) / double(numbersOfModel)};
}

} // namespace spectau::cube
