#include "ntf/starts.h"

#include "base/error.h"
#include "cubes/saved_model.h"

#include <Eigen/LU>

namespace spectau::ntf {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

/// Each next point is the one that is farthest from the span of those before.
std::vector<Index> farApart(MatrixXd points)
{
    std::vector<Index> chosen(std::size_t(points.rows()));
    for (Index& index : chosen) {
        points.colwise().squaredNorm().maxCoeff(&index);
        const VectorXd direction = points.col(index).normalized();
        points -= direction * (direction.transpose() * points).eval();
    }
    return chosen;
}

void placeColumn(std::vector<double>& factor, std::size_t column, const std::vector<std::size_t>& kept,
                 const std::vector<double>& values, double scale)
{
    for (std::size_t i = 0; i < kept.size(); ++i)
        factor[i * (factor.size() / kept.size()) + column] =
            std::isfinite(values[kept[i]]) ? values[kept[i]] * scale : 0;
}

} // namespace

Factors randomFactors(const Shape& shape, std::size_t rank, Random& random)
{
    Factors factors;
    for (const std::size_t size : shape)
        std::ranges::generate(factors.emplace_back(size * rank), [&] { return random.uniform(0.01, 1); });
    return factors;
}

std::vector<std::size_t> purestRows(const Array& scores, Random* random, const spectral::Poll& poll)
{
    const auto rank = Index(scores.columns() + 1);
    std::vector<std::size_t> rows;
    MatrixXd points(rank, Index(scores.rows()));
    scores.forEachRow({0, scores.rows()}, [&](std::size_t i, std::span<double> row) {
        if (std::isfinite(row[0])) {
            points.col(Index(rows.size())) << 1, VectorXd::Map(row.data(), rank - 1);
            rows.push_back(i);
        }
    });
    points.conservativeResize(rank, Index(rows.size()));
    points.array().colwise() /= points.rowwise().norm().array() + 1e-300;

    std::vector<Index> corners = farApart(points);
    for (int attempt = 0; random && attempt < 10; ++attempt) {
        std::vector<Index> drawn(corners.size());
        std::ranges::generate(drawn, [&] { return Index(random->below(rows.size())); });
        if (MatrixXd(points(Eigen::all, drawn)).fullPivLu().isInvertible()) {
            corners = drawn;
            break;
        }
    }
    // A point in place of corner r scales the volume by its product with row r of the corners' inverse.
    for (Index step = 0, unchanged = 0; unchanged < rank && step < 30 * rank; ++step) {
        poll();
        const auto simplex = MatrixXd(points(Eigen::all, corners)).fullPivLu();
        if (!simplex.isInvertible())
            break;
        Index best = 0;
        const bool gains = (simplex.inverse().row(step % rank) * points).cwiseAbs().maxCoeff(&best) > 1 + 1e-9;
        unchanged = gains ? 1 : unchanged + 1;
        if (gains)
            corners[std::size_t(step % rank)] = best;
    }
    std::vector<std::size_t> found(corners.size());
    std::ranges::transform(corners, found.begin(), [&](Index corner) { return rows[std::size_t(corner)]; });
    return found;
}

void placeSpectra(Factors& factors, const Problem& problem, std::span<const std::vector<double>> spectra)
{
    for (std::size_t r = 0; r < spectra.size(); ++r)
        placeColumn(factors.back(), r, problem.kept.back(), spectra[r], 1 / problem.rms);
}

void placeSaved(Factors& factors, const Problem& problem, const Shape& fullShape, const std::filesystem::path& path)
{
    const cubes::SavedModel saved(path);
    const std::vector<double> weights = saved.table("weights").column("weight");
    const std::size_t count = std::min(weights.size(), factors[0].size() / problem.shape[0]);
    // Of an unmixing only the spectra are needed: the amounts follow from them.
    const bool bySpectra = factors.size() == 2 && saved.has("spectra");
    for (std::size_t mode = bySpectra ? 1 : 0; mode < factors.size(); ++mode) {
        const Table table = saved.table(bySpectra ? "spectra" : fmt::format("factor_{}", mode + 1));
        if (table.rows() != fullShape[mode] || table.columns() < count + (bySpectra ? 1 : 0))
            throw InputError(
                "the saved result has {} values along axis {}, and the data have {}; start from a result of "
                "the same data and steps",
                table.rows(), bySpectra ? 3 : mode + 1, fullShape[mode]);
        for (std::size_t r = 0; r < count; ++r)
            placeColumn(factors[mode], r, problem.kept[mode], table.values.column(r + (bySpectra ? 1 : 0)),
                        bySpectra ? 1 / problem.rms : std::pow(weights[r] / problem.rms, 1 / double(factors.size())));
    }
}

} // namespace spectau::ntf
