#include "analyses/pca/checks.h"

#include "analyses/common/plausibility.h"
#include "data/moments.h"

#include <numeric>

namespace spectau::pca {
namespace {

using namespace plausibility;

/// The shares come from the products that found the components, and the variances from a later pass over the data.
void checkSharesAgainstVariances(const std::vector<double>& shares, const std::vector<double>& variances)
{
    for (std::size_t k = 1; k < shares.size() && shares[0] > 0 && variances[0] > 0; ++k)
        if (std::abs(shares[k] / shares[0] - variances[k] / variances[0]) > 0.05)
            refuse(fmt::format("the variance of PC{} does not agree with its share", k + 1));
}

/// Scores are a projection of a centred row, which cannot lengthen it.
void checkScoresAgainstRows(const Array& values, const Result& result)
{
    const std::vector<double> means = result.table("centres").column("mean");
    const std::vector<double> scales = result.table("centres").column("scale");
    const double spread = std::sqrt(result.table("variance").column("variance")[0]);
    for (const std::uint32_t i :
         evenlySpaced(values.rows(), std::clamp<std::size_t>(100'000 / values.columns(), 4, 64))) {
        const std::vector<double> row = values.row(i);
        long double squares = 0; // It has the range for those of any doubles.
        for (std::size_t j = 0; j < row.size(); ++j)
            if (const double centred = (row[j] - means[j]) / scales[j]; std::isfinite(centred))
                squares += static_cast<long double>(centred) * centred;
        const auto rowLength = double(std::sqrt(squares));
        double scoreLength = 0;
        for (const double score : result.table("scores").values.row(i))
            scoreLength = std::hypot(scoreLength, score);
        if (scoreLength > 1.01 * rowLength + 0.01 * spread)
            refuse(fmt::format("the scores of row {} are longer than the row", i + 1));
    }
}

} // namespace

void checkComponents(const Dataset& data, const Settings& settings, const Result& result)
{
    const std::vector<double> shares = result.table("variance").column("explained");
    const std::vector<double> variances = result.table("variance").column("variance");
    require("the share of the variance that is explained", std::reduce(shares.begin(), shares.end()), -slack,
            1 + slack);
    for (const double variance : variances)
        require("a variance", variance, 0);
    requireSample("a score", result.table("scores").values);
    requireSample("a loading", result.table("loadings").values, -1 - slack, 1 + slack);

    // With missing cells, which only NIPALS takes, neither of these need hold.
    const auto method = std::ranges::find(result.summary, "method", &SummaryField::key);
    if (method->shown() == "nipals" || shares.empty())
        return;
    checkSharesAgainstVariances(shares, variances);
    if (kindOf(data) == Kind::Cube || settings.at("observations") == "rows")
        checkScoresAgainstRows(cellsOf(data), result);
}

} // namespace spectau::pca
