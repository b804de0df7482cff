#include "analyses/ntf/starts.h"

#include "base/error.h"

#include <algorithm>
#include <cmath>

namespace spectau::ntf {
namespace {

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

void placeSpectra(Factors& factors, const Problem& problem, std::span<const std::vector<double>> spectra)
{
    for (std::size_t r = 0; r < spectra.size(); ++r)
        placeColumn(factors.back(), r, problem.kept.back(), spectra[r], 1 / problem.rms);
}

void placeSaved(Factors& factors, const Problem& problem, const cube::SavedModel& saved)
{
    const Shape& fullShape = problem.fullShape;
    const std::vector<double> weights = saved.table("weights").column("weight");
    const std::size_t count = std::min(weights.size(), factors[0].size() / problem.shape[0]);
    // Of an unmixing only the spectra are needed: the amounts follow from them.
    const bool bySpectra = factors.size() == 2 && saved.has("spectra");
    for (std::size_t mode = bySpectra ? 1 : 0; mode < factors.size(); ++mode) {
        const Table table = saved.table(bySpectra ? "spectra" : fmt::format("factor_{}", mode + 1));
        if (table.rows() != fullShape[mode] || table.columns() < count + (bySpectra ? 1 : 0))
            throw InputError("the saved result has {} values along axis {}, and the data have {}", table.rows(),
                             bySpectra ? 3 : mode + 1, fullShape[mode])
                .withRemedy("start from a result of the same data and steps");
        for (std::size_t r = 0; r < count; ++r)
            placeColumn(factors[mode], r, problem.kept[mode], table.values.column(r + (bySpectra ? 1 : 0)),
                        bySpectra ? 1 / problem.rms : std::pow(weights[r] / problem.rms, 1 / double(factors.size())));
    }
}

} // namespace spectau::ntf
