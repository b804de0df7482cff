#include "analyses/ntf/agreement.h"

#include "base/error.h"
#include "base/text.h"
#include "data/moments.h"
#include "numerics/linear_algebra.h"
#include "numerics/matching.h"

namespace spectau::ntf {
namespace {

using numerics::Index;
using numerics::MatrixXd;

struct Pairing {
    std::vector<std::size_t> partners; ///< Among the others, of each component.
    double meanProduct;

    static Pairing of(const std::vector<MatrixXd>& own, const std::vector<MatrixXd>& others, std::size_t first)
    {
        MatrixXd costs = MatrixXd::Constant(own[0].cols(), own[0].cols(), -1);
        for (std::size_t mode = std::min(first, own.size() - 1); mode < own.size(); ++mode)
            costs.array() *= numerics::crossProduct(others[mode], own[mode]).array();
        Pairing best{
            numerics::cheapestMatching({costs.data(), costs.data() + costs.size()}, std::size_t(costs.rows()), [] {}),
            0};
        for (std::size_t r = 0; r < best.partners.size(); ++r)
            best.meanProduct -= costs(Index(best.partners[r]), Index(r)) / double(best.partners.size());
        return best;
    }
};

} // namespace

std::vector<MatrixXd> factorsOf(const Result& result)
{
    std::vector<MatrixXd> profiles;
    const auto rank = Index(result.table("weights").rows());
    for (const ResultTable& table : result.tables) {
        if (!table.name.starts_with("factor_") && (table.name != "spectra" || result.has("factor_1")))
            continue;
        const std::vector<double> values = table.table.values.toVector();
        const MatrixXd all = MatrixXd::Map(values.data(), Index(table.table.columns()), Index(table.table.rows()))
                                 .bottomRows(rank)
                                 .transpose();
        profiles.emplace_back(all.array().isFinite().select(all, 0));
    }
    return profiles;
}

double agreement(const Result& some, const Result& other, std::size_t first)
{
    return std::min(1.0, Pairing::of(factorsOf(some), factorsOf(other), first).meanProduct);
}

std::vector<Dataset> halvesOf(const Tensor& tensor, std::string_view flag)
{
    if (tensor.values.shape()[0] < 4)
        throw InputError("--{} needs at least four samples to split", flag);
    std::vector<Dataset> halves;
    for (const std::uint32_t first : {0U, 1U}) {
        std::vector<std::vector<std::uint32_t>> indices;
        for (const std::size_t size : tensor.values.shape())
            indices.push_back(evenlySpaced(size));
        std::erase_if(indices[0], [&](std::uint32_t i) { return i % 2 != first; });
        Tensor half = tensor;
        half.values = half.stored = tensor.values.picked(indices);
        half.axes[0] = tensor.axes[0].picked(indices[0]);
        halves.emplace_back(std::move(half));
    }
    return halves;
}

void addSplitHalf(Result& result, const Tensor& tensor, const Parameters& parameters, Run& run)
{
    constexpr double leastGood = 0.95;
    const std::vector<MatrixXd> whole = factorsOf(result);
    const auto rank = std::size_t(whole[0].cols());
    Parameters ofHalf = parameters;
    ofHalf.start.clear();
    std::vector<std::vector<MatrixXd>> halves;
    for (const Dataset& half : halvesOf(tensor, "split-half")) {
        Run part = run.part(double(halves.size()) / 2, double(halves.size() + 1) / 2, "half of the samples");
        std::vector<MatrixXd>& own = halves.emplace_back(factorsOf(factorise(half, ofHalf, part)));
        const std::vector<std::size_t> partners = Pairing::of(whole, own, 1).partners;
        for (MatrixXd& factor : own)
            factor = MatrixXd(factor(Eigen::indexing::all, partners));
    }

    TableBuilder congruences("split_half", "Congruence of the halves");
    congruences.ids("component", "Component", Labels::numbered(rank));
    std::vector<double> least(rank, 1.0);
    for (std::size_t mode = 1; mode < whole.size(); ++mode) {
        const std::string& axis = tensor.axes[mode].name;
        TableBuilder profiles(fmt::format("halves_{}", mode + 1), "Halves: " + toLower(axis));
        profiles.ids("index", axis, Labels::numbered(std::size_t(whole[mode].rows())));
        std::vector<double> cosines;
        for (Index r = 0; r < Index(rank); ++r) {
            const auto odd = halves[0][mode].col(r), even = halves[1][mode].col(r);
            profiles
                .column(fmt::format("odd{}", r + 1), fmt::format("{}, odd samples", r + 1), {odd.begin(), odd.end()})
                .column(fmt::format("even{}", r + 1), fmt::format("{}, even samples", r + 1),
                        {even.begin(), even.end()});
            cosines.push_back(std::min(odd.dot(even), 1.0));
        }
        std::ranges::transform(least, cosines, least.begin(), std::ranges::min);
        congruences.column(fmt::format("mode_{}", mode + 1), axis, cosines);
        result.tables.push_back(profiles.build(ValueType::F32));
    }
    result.tables.push_back(congruences.build());
    result.summary.push_back({"split_half", "Split-half congruence", std::ranges::min(least)});
    result.summary.push_back({"validated", "Validated", std::ranges::min(least) >= leastGood});
    std::vector<std::string> failing;
    for (std::size_t r = 0; r < rank; ++r)
        if (least[r] < leastGood)
            failing.push_back(std::to_string(r + 1));
    if (!failing.empty())
        run.warn(
            Phrase::format("The halves do not agree on component {}: their congruence is under 0.95.", listed(failing)),
            "rank", "Try another --rank, or leave out the samples of high leverage.");
}

} // namespace spectau::ntf
