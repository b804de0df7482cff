#include "analyses/pca/influence.h"

#include "analyses/cube/model.h"
#include "base/large_arrays.h"
#include "data/moments.h"

#include <boost/math/distributions/chi_squared.hpp>
#include <boost/math/distributions/fisher_f.hpp>

namespace spectau::pca {

Influence Influence::of(const Result& result, const Array& observations, const Run& run)
{
    const std::size_t rows = observations.rows();
    const std::vector<double> variances = result.table("variance").column("variance");
    const std::vector<double> scales = result.table("centres").column("scale");
    const auto bands = Moments::of(result.table("centres").column("mean")).count;
    const Array& scores = result.table("scores").values;
    Influence influence{largeVector<double>(rows), {}};

    // The error of each pixel is at hand, unless the bands were scaled.
    const bool hasErrors = std::ranges::count(result.arrays, "pixel_error", &ResultArray::name) > 0 &&
                           std::ranges::count(scales, 1.0) == std::ssize(scales);
    influence.q = hasErrors ? result.array("pixel_error").toVector() : largeVector<double>(rows);
    const Array residuals = cube::Model::of(result, observations.shape()).residualOf(observations);
    Pieces(rows, hasErrors ? variances.size() : observations.columns()).forEach([&](std::size_t, Range range) {
        run.throwIfCancelled();
        scores.forEachRow(range, [&](std::size_t i, std::span<double> row) {
            for (std::size_t c = 0; c < row.size(); ++c)
                influence.t2[i] += variances[c] > 0 ? row[c] * row[c] / variances[c] : 0;
            influence.q[i] *= influence.q[i] * bands;
        });
        residuals.forEachRow(hasErrors ? Range() : range, [&](std::size_t i, std::span<double> row) {
            double squares = 0;
            double count = 0;
            for (std::size_t k = 0; k < row.size(); ++k) {
                if (const double residual = row[k] / scales[k]; std::isfinite(residual)) {
                    squares += residual * residual;
                    ++count;
                }
            }
            influence.q[i] = squares * bands / count;
        });
    });
    return influence;
}

Influence::Limits Influence::limits(std::size_t components) const
{
    using InDouble = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
    constexpr double share = 0.95;
    const Moments residuals = Moments::of(q);
    const double n = residuals.count;
    const auto k = double(components);
    Limits found{missingValue, missingValue};
    if (n > k + 1 && k > 0)
        found.t2 =
            k * (n - 1) / (n - k) * quantile(boost::math::fisher_f_distribution<double, InDouble>(k, n - k), share);
    if (const double freedom = 2 * residuals.mean * residuals.mean / residuals.variance();
        freedom > 1e-2 && freedom < 1e8)
        found.q = residuals.mean / freedom *
                  quantile(boost::math::chi_squared_distribution<double, InDouble>(freedom), share);
    return found;
}

void Influence::addTo(Result& result, Limits own) &&
{
    const auto scores = std::ranges::find(result.tables, "scores", &ResultTable::name);
    result.tables.push_back(TableBuilder("influence", "T² and Q")
                                .ids("id", scores->headings[0], scores->table.ids)
                                .column("t2", "Hotelling's T²", std::move(t2))
                                .column("q", "Q", std::move(q))
                                .build());
    if (std::isfinite(own.t2))
        result.summary.push_back({"t2_limit", "", own.t2});
    if (std::isfinite(own.q))
        result.summary.push_back({"q_limit", "", own.q});
}

} // namespace spectau::pca
