#include "analyses/ntf/exchange.h"

#include "numerics/decompositions.h"

#include <numeric>

namespace spectau::ntf {
namespace {

using numerics::Index;
using numerics::MatrixXd;
using numerics::VectorXd;
using Rows = numerics::RowMajorMatrix::MapType;

constexpr int rowsSampled = 400;

/// Taking component r out, and refitting the others' weights, adds 1 / inverse(r, r) to the squared error, where that
/// is the inverse of the components' Gram matrix.
Index leastMissed(const std::vector<Rows>& factors, std::size_t passedOver)
{
    const Index rank = factors[0].cols();
    MatrixXd gram = MatrixXd::Ones(rank, rank);
    for (const Rows& factor : factors)
        gram.array() *= (factor.transpose() * factor).array();
    gram.diagonal().array() += 1e-12 * gram.trace();
    const VectorXd inverse = numerics::solved(gram, MatrixXd::Identity(rank, rank)).diagonal();
    std::vector<Index> order(static_cast<std::size_t>(rank));
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](Index r) { return inverse[r]; });
    return order[passedOver];
}

} // namespace

Factors withComponentMoved(Factors factors, std::size_t passedOver, const Array& values, const Problem& problem,
                           Random& random)
{
    const std::size_t leading = factors.size() - 1;
    const auto rank = Index(factors[0].size() / problem.shape[0]);
    std::vector<Rows> modes;
    for (std::size_t mode = 0; mode <= leading; ++mode)
        modes.emplace_back(factors[mode].data(), Index(problem.shape[mode]), rank);

    VectorXd mostExcess = VectorXd::Zero(modes.back().rows());
    std::vector<Index> place(leading);
    for (int sample = 0; sample < rowsSampled; ++sample) {
        std::vector<Index> indices;
        std::size_t row = 0;
        VectorXd weights = VectorXd::Ones(rank);
        for (std::size_t mode = 0; mode < leading; ++mode) {
            const std::size_t index = random.below(problem.shape[mode]);
            indices.push_back(Index(index));
            row = row * problem.fullShape[mode] + problem.kept[mode][index];
            weights.array() *= modes[mode].row(Index(index)).transpose().array();
        }
        const std::vector<double> data = values.row(row);
        const VectorXd observed = VectorXd::Map(data.data(), Index(data.size()))(problem.kept.back()) / problem.rms;
        if (const VectorXd excess = (observed - modes.back() * weights).cwiseMax(0);
            excess.squaredNorm() > mostExcess.squaredNorm()) {
            mostExcess = excess;
            place = indices;
        }
    }

    // It starts as that one row. The next sweep spreads it along each axis in turn.
    const Index moved = leastMissed(modes, passedOver);
    for (std::size_t mode = 0; mode < leading; ++mode)
        modes[mode].col(moved) = VectorXd::Unit(modes[mode].rows(), place[mode]);
    modes.back().col(moved) = mostExcess;
    return factors;
}

} // namespace spectau::ntf
