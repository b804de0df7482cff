#include "analyses/ntf/block_terms.h"

namespace spectau::ntf {
namespace {

using numerics::Index;
using numerics::MatrixXd;
using numerics::Strides;

constexpr double leastValue = 1e-12;

void improve(numerics::MatrixRef factor, const MatrixXd& product, const MatrixXd& gram, Method method)
{
    if (method == Method::Multiplicative) {
        factor = (factor.array() * product.array() / ((factor * gram).array() + 1e-56)).max(leastValue).eval();
        return;
    }
    for (int repeat = 0; repeat < 3; ++repeat)
        for (Index r = 0; r < factor.cols(); ++r)
            factor.col(r) = (factor.col(r) + (product.col(r) - factor * gram.col(r)) / (gram(r, r) + 1e-56))
                                .cwiseMax(leastValue)
                                .eval();
}

/// A column that has died and come back would otherwise be huge, and its partner tiny.
void balance(numerics::MatrixRef some, numerics::MatrixRef other)
{
    const numerics::VectorXd ratios = (other.colwise().norm().array() / some.colwise().norm().array()).sqrt();
    some *= ratios.asDiagonal();
    other *= ratios.cwiseInverse().asDiagonal();
}

} // namespace

BlockTerms::BlockTerms(const std::vector<double>& maps, const Shape& shape, std::size_t blockRank, Random& random,
                       const Run& run)
    : m_rank(Index(maps.size() / shape[0] / shape[1])), m_blockRank(Index(blockRank)),
      m_down(Index(shape[0]), m_rank * m_blockRank), m_across(Index(shape[1]), m_rank * m_blockRank)
{
    for (MatrixXd* profiles : {&m_down, &m_across})
        std::generate_n(profiles->data(), profiles->size(), [&] { return random.uniform(0.01, 1); });
    parallelFor(std::size_t(m_rank), [&](std::size_t r) {
        const MatrixXd map = imageOf(maps, Index(r));
        auto down = m_down.middleCols(Index(r) * m_blockRank, m_blockRank);
        auto across = m_across.middleCols(Index(r) * m_blockRank, m_blockRank);
        down *= map.sum() / down.colwise().sum().dot(across.colwise().sum()) + leastValue;
        for (int round = 0; round < 40; ++round) {
            run.throwIfCancelled();
            improve(down, map * across, across.transpose() * across, Method::Hals);
            improve(across, map.transpose() * down, down.transpose() * down, Method::Hals);
            balance(down, across);
        }
    });
}

MatrixXd BlockTerms::imageOf(const std::vector<double>& values, Index component) const
{
    return MatrixXd::Map(values.data() + component, m_down.rows(), m_across.rows(),
                         Strides(m_rank, m_rank * m_across.rows()));
}

std::vector<double> BlockTerms::maps() const
{
    std::vector<double> values(std::size_t(m_down.rows() * m_across.rows() * m_rank));
    for (Index r = 0; r < m_rank; ++r)
        MatrixXd::Map(values.data() + r, m_down.rows(), m_across.rows(), Strides(m_rank, m_rank * m_across.rows())) =
            MatrixXd(m_down.middleCols(r * m_blockRank, m_blockRank) *
                     m_across.middleCols(r * m_blockRank, m_blockRank).transpose());
    return values;
}

void BlockTerms::update(Sweeper& sweeper, Method method)
{
    const std::vector<double> contracted = sweeper.product(0);
    const std::vector<double> ofSpectra = sweeper.jointGram();
    const MatrixXd expanded = MatrixXd::NullaryExpr(m_down.cols(), m_down.cols(), [&](Index i, Index j) {
        return ofSpectra[std::size_t(i / m_blockRank * m_rank + j / m_blockRank)];
    });
    for (const bool isDown : {true, false}) {
        MatrixXd& own = isDown ? m_down : m_across;
        const MatrixXd& other = isDown ? m_across : m_down;
        MatrixXd product(own.rows(), own.cols());
        parallelFor(std::size_t(m_rank), [&](std::size_t r) {
            const MatrixXd image = imageOf(contracted, Index(r));
            product.middleCols(Index(r) * m_blockRank, m_blockRank) =
                (isDown ? image : MatrixXd(image.transpose())) * other.middleCols(Index(r) * m_blockRank, m_blockRank);
        });
        improve(own, product, (other.transpose() * other).cwiseProduct(expanded), method);
    }
    balance(m_down, m_across);
    sweeper.setFactor(0, maps());
}

} // namespace spectau::ntf
