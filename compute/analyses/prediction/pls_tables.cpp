#include "analyses/prediction/pls_tables.h"

#include "analyses/common/observations.h"
#include "analyses/pca/influence.h"
#include "data/moments.h"
#include "numerics/linear_algebra.h"

namespace spectau::prediction {
namespace {

using numerics::Index;
using numerics::MatrixXd;
using numerics::VectorXd;

/// Adds the table `scores`. The model needs no weights and no responses.
pca::Influence addScores(Result& result, const Table& table, const TrainingSpectra& all, const PlsModel& model,
                         const VectorXd& variances)
{
    const auto onAllRows = [&](const VectorXd& values) {
        return expanded({values.begin(), values.end()}, all.kept, table.rows());
    };
    const MatrixXd scores = model.scoresOf(all.spectra);
    std::vector<std::vector<double>> columns;
    for (const auto row : scores.rowwise())
        columns.push_back(onAllRows(row));
    result.tables.push_back(
        TableBuilder("scores", "Scores").ids("id", "Sample", table.ids).numberedColumns("lv", "LV", columns).build());
    return {
        onAllRows(numerics::crossProduct(scores.cwiseAbs2(), variances.cwiseInverse())),
        onAllRows(
            (model.standardised(all.spectra) - numerics::thinProduct(model.loadings, scores)).colwise().squaredNorm())};
}

} // namespace

Errors Errors::of(std::span<const double> measured, std::span<const double> predicted)
{
    std::vector<double> known;
    std::vector<double> misses;
    for (std::size_t i = 0; i < measured.size(); ++i) {
        if (std::isfinite(measured[i] + predicted[i])) {
            known.push_back(measured[i]);
            misses.push_back(predicted[i] - measured[i]);
        }
    }
    const Moments error = Moments::of(misses);
    const double squares = error.squares + error.count * error.mean * error.mean;
    return {error.count, std::sqrt(squares / error.count), 1 - squares / Moments::of(known).squares, error.mean};
}

void addComponents(Result& result, const Table& table, const TrainingSpectra& all, const PlsModel& model,
                   std::span<const std::uint32_t> learnt)
{
    const VectorXd variances = model.squares / double(learnt.size() - 1);
    pca::Influence influence = addScores(result, table, all, model, variances);
    const auto withComponents = [&](TableBuilder& builder, const MatrixXd& matrix) {
        std::vector<std::vector<double>> columns;
        for (const auto column : matrix.colwise())
            columns.push_back(all.onAllBands(column, table.columns()));
        result.tables.push_back(builder.numberedColumns("lv", "LV", columns).build());
    };
    TableBuilder loadings = tableOfBands(table, "loadings", "Loadings");
    withComponents(loadings, model.loadings);
    withComponents(tableOfBands(table, "rotations", "Rotations")
                       .column("centre", "Centre", all.onAllBands(model.centres, table.columns()))
                       .column("scale", "Divided by", all.onAllBands(model.scales, table.columns())),
                   model.rotations);
    const VectorXd shares =
        model.loadings.colwise().squaredNorm().transpose().cwiseProduct(model.squares) / model.totalSquares;
    result.tables.push_back(TableBuilder("variance", "Variance")
                                .ids("component", "Component", Labels::numbered(std::size_t(variances.size())))
                                .column("variance", "Variance", {variances.begin(), variances.end()})
                                .column("explained", "Share of the spectra's", {shares.begin(), shares.end()})
                                .build());
    pca::Influence ofLearnt;
    for (const std::uint32_t row : learnt)
        ofLearnt.q.push_back(influence.q[row]);
    std::move(influence).addTo(result, ofLearnt.limits(std::size_t(variances.size())));
}

void addSavedComponents(Result& result, const Table& table, const cube::SavedModel& saved)
{
    const std::vector<double> variances = saved.table("variance", {"variance"}).column("variance");
    std::vector<std::string> names;
    for (std::size_t k = 1; k <= variances.size(); ++k)
        names.push_back(fmt::format("lv{}", k));
    const Table loadings = saved.table("loadings", names, table.columns());
    names.insert(names.end(), {"centre", "scale"});
    const Table rotations = saved.table("rotations", names, table.columns());

    const std::vector<double> centres = rotations.column("centre");
    const TrainingSpectra all = TrainingSpectra::of(table.values.mapped([centres](std::span<double> row) {
        for (std::size_t k = 0; k < row.size(); ++k)
            row[k] = std::isnan(centres[k]) ? missingValue : row[k];
    }),
                                                    evenlySpaced(table.rows()));
    const auto columnOf = [&](const Table& own, const std::string& name) {
        return VectorXd(VectorXd::Map(own.column(name).data(), Index(own.rows()))(all.bands));
    };
    PlsModel model{columnOf(rotations, "centre"), columnOf(rotations, "scale")};
    model.rotations = model.loadings = MatrixXd(all.bands.size(), 0);
    for (const std::string& name : std::span(names).first(variances.size())) {
        numerics::appendColumns(model.rotations, columnOf(rotations, name));
        numerics::appendColumns(model.loadings, columnOf(loadings, name));
    }
    const cube::SavedModel::Index index = saved.index();
    addScores(result, table, all, model, VectorXd::Map(variances.data(), std::ssize(variances)))
        .addTo(result,
               {index.number("t2_limit").value_or(missingValue), index.number("q_limit").value_or(missingValue)});
}

} // namespace spectau::prediction
