#include "cubes/model.h"

#include <Eigen/Core>
#include <fmt/core.h>

namespace spectau::cubes {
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
    const std::vector<double> weights = result.table("weights").column("weight");
    std::vector<std::vector<double>> profiles;
    for (std::size_t mode = 1; mode < shape.size(); ++mode)
        profiles.push_back(result.table(fmt::format("factor_{}", mode)).values.toVector());
    Shape own = shape;
    own.back() = weights.size();
    return Array::computed(own, [=](Range rows, double* out) {
        for (std::size_t row = rows.begin; row < rows.end; ++row, out += weights.size()) {
            std::ranges::copy(weights, out);
            for (std::size_t mode = profiles.size(), rest = row; mode-- > 0; rest /= shape[mode])
                for (std::size_t r = 0; r < weights.size(); ++r)
                    out[r] *= profiles[mode][rest % shape[mode] * weights.size() + r];
        }
    });
}

} // namespace

bool Model::isIn(const Result& result)
{
    return result.has("weights") || result.has("centres");
}

Model Model::of(const Result& result, const Shape& shape)
{
    const std::vector<double> zeros(shape.back());
    if (result.has("factor_1"))
        return {shape, amountsOfProfiles(result, shape),
                columnsOf(result.table(fmt::format("factor_{}", shape.size())), 0), zeros};
    if (result.has("spectra"))
        return {shape, result.array("maps").permuted({1, 2, 0}), columnsOf(result.table("spectra"), 1), zeros};
    Model model{shape, result.table("scores").values,
                columnsOf(result.table(result.has("patterns") ? "patterns" : "loadings"), 0),
                result.table("centres").column("mean")};
    const std::vector<double> scales = result.table("centres").column("scale");
    for (std::size_t i = 0; i < model.spectra.size(); ++i)
        model.spectra[i] *= scales[i % scales.size()];
    return model;
}

Array Model::values() const
{
    return Array::computed(shape, [model = *this](Range rows, double* out) {
        const auto bands = Eigen::Index(model.centres.size());
        Eigen::MatrixXd own(model.amounts.columns(), rows.size());
        model.amounts.readRows(rows, own.data());
        auto values = Eigen::MatrixXd::Map(out, bands, own.cols());
        values.noalias() = Eigen::MatrixXd::Map(model.spectra.data(), bands, own.rows()) * own;
        values.colwise() += Eigen::VectorXd::Map(model.centres.data(), bands);
    });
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

Fact compressionOf(std::size_t values, std::size_t numbersOfModel)
{
    return {"compression_ratio", "Compression", double(values) / double(numbersOfModel), "to 1"};
}

} // namespace spectau::cubes
