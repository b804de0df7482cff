#include "analyses/cluster/shared_cells.h"

#include "data/moments.h"

#include <bit>

namespace spectau::cluster {
namespace {

/// Turns the number of cells at each level into their mean rank, less the mean of all ranks. Returns the ranks'
/// squares.
double rankLevels(std::span<double> counts, double cells)
{
    double below = 0;
    double squares = 0;
    for (double& count : counts) {
        const double rank = below + (count - cells) / 2;
        below += count;
        squares += count * rank * rank;
        count = rank;
    }
    return squares;
}

} // namespace

SharedCells::SharedCells(const ClusterInput& input, const Run& run)
    : m_columns(input.survey.columns.size()), m_words(divideUp(m_columns, 64)),
      m_marks(input.survey.rows.size() * m_words), m_counts(input.survey.rows.size()),
      m_logOfPairs(std::log(double(m_counts.size()) * double(m_counts.size() - 1) / 2)), m_logOfOrders(m_columns + 1),
      m_certain(m_columns + 1, HUGE_VALF)
{
    forEachKeptRow(input.observations.values, input.survey, {0, m_counts.size()}, run,
                   [&](std::size_t i, std::span<double> row) {
                       for (std::size_t j = 0; j < row.size(); ++j) {
                           if (!std::isfinite(row[j]))
                               continue;
                           m_marks[i * m_words + j / 64] |= std::uint64_t{1} << j % 64;
                           ++m_counts[i];
                       }
                   });
    for (std::size_t m = 3; m <= m_columns; ++m) {
        m_logOfOrders[m] = m_logOfOrders[m - 1] + std::log(double(m));
        if (m_logOfOrders[m] >= m_logOfPairs)
            m_certain[m] = float(std::sqrt(-std::expm1(-2 * m_logOfPairs / double(m - 2))));
    }
    m_certain[m_columns] = 0;
}

std::size_t SharedCells::count(std::size_t a, std::size_t b) const
{
    std::size_t shared = 0;
    for (std::size_t word = 0; word < m_words; ++word)
        shared += std::size_t(std::popcount(m_marks[a * m_words + word] & m_marks[b * m_words + word]));
    return shared;
}

float SharedCells::discounted(float r, std::size_t shared) const
{
    if (!(std::abs(r) < m_certain[shared]))
        return r;
    // Over m normal values, chance reaches r with a probability of at most (1 - r²)^((m - 2) / 2). Ranks and rounded
    // values also fall in line, one way or the other, in 2 of their m! orders.
    const double surprise = std::min(-double(shared - 2) / 2 * std::log1p(-double(r) * r), m_logOfOrders[shared]);
    return std::copysign(float(std::sqrt(-std::expm1(-2 * surprise / double(m_columns - 2)))), r);
}

SharedRanks::SharedRanks(const ClusterInput& input, const Run& run)
    : m_columns(input.survey.columns.size()), m_levels(input.survey.rows.size() * m_columns),
      m_squares(input.survey.rows.size())
{
    forEachKeptRow(
        input.observations.values, input.survey, {0, m_squares.size()}, run, [&](std::size_t i, std::span<double> row) {
            std::vector<double> distinct = sortedValues(row);
            const auto cells = double(distinct.size());
            distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
            std::vector<double> counts(distinct.size());
            for (std::size_t j = 0; j < row.size(); ++j) {
                if (!std::isfinite(row[j]))
                    continue;
                const auto place = std::size_t(std::ranges::lower_bound(distinct, row[j]) - distinct.begin());
                m_levels[i * m_columns + j] = std::uint32_t(place + 1);
                ++counts[place];
            }
            m_squares[i] = rankLevels(counts, cells);
        });
}

double SharedRanks::correlation(std::size_t a, std::size_t b, std::vector<double>& scratch) const
{
    const std::uint32_t* levelsOfA = &m_levels[a * m_columns];
    const std::uint32_t* levelsOfB = &m_levels[b * m_columns];
    scratch.assign(2 * (m_columns + 1), 0);
    const std::span<double> ranksOfA = std::span(scratch).first(m_columns + 1);
    const std::span<double> ranksOfB = std::span(scratch).last(m_columns + 1);
    std::size_t shared = 0;
    for (std::size_t j = 0; j < m_columns; ++j) {
        const auto isShared = std::uint32_t(std::min(levelsOfA[j], levelsOfB[j]) != 0);
        ranksOfA[levelsOfA[j]] += isShared;
        ranksOfB[levelsOfB[j]] += isShared;
        shared += isShared;
    }
    // Level 0 keeps the rank 0, so a gap adds nothing to the products.
    const double squares =
        rankLevels(ranksOfA.subspan(1), double(shared)) * rankLevels(ranksOfB.subspan(1), double(shared));
    double products = 0;
    for (std::size_t j = 0; j < m_columns; ++j)
        products += ranksOfA[levelsOfA[j]] * ranksOfB[levelsOfB[j]];
    return shared >= 3 && squares > 0 ? products / std::sqrt(squares) : missingValue;
}

double SharedRanks::mostChange(std::size_t row, std::size_t had, std::size_t kept) const
{
    // Dropping g cells lowers each rank by 0 to g, so the centred ranks move by at most g / 2 each. An r changes by no
    // more than the angle through which that turns them, and no dropped rank was over had / 2 from their mean.
    const auto dropped = double(had - kept);
    const double leastSquares = m_squares[row] - double(had * had) / 4 * dropped * (1 + dropped / double(kept));
    const double movedSquares = dropped * dropped / 4 * double(kept);
    return movedSquares < leastSquares ? std::sqrt(movedSquares / (leastSquares - movedSquares)) : HUGE_VAL;
}

} // namespace spectau::cluster
