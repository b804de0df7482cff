#pragma once

#include "analyses/cluster/points.h"

namespace spectau::cluster {

/// Which cells each surveyed row has, and what a correlation over the cells that two rows share is worth.
class SharedCells {
public:
    SharedCells(const ClusterInput& input, const Run& run);

    /// Of the cells that a row has.
    [[nodiscard]] std::size_t count(std::size_t row) const { return m_counts[row]; }
    /// Of the cells that both rows have.
    [[nodiscard]] std::size_t count(std::size_t a, std::size_t b) const;

    /// The r over all columns that is as unlikely by chance as this r over `shared` cells. It is r itself if no cell is
    /// missing, or if chance would not be expected to give that r to any pair of the table.
    [[nodiscard]] float discounted(float r, std::size_t shared) const;

private:
    std::size_t m_columns;
    std::size_t m_words; ///< Of a row's marks.
    std::vector<std::uint64_t> m_marks;
    std::vector<std::size_t> m_counts;
    double m_logOfPairs;
    std::vector<double> m_logOfOrders; ///< For each number of cells m, ln(m! / 2).
    std::vector<float> m_certain;      ///< For each number of cells, the |r| from which there is no discount.
};

/// Spearman's correlation of rows with gaps, whose ranks must be taken anew within the cells that a pair shares.
class SharedRanks {
public:
    /// The subjects' values must be in the order of the data's, as their ranks are.
    SharedRanks(const ClusterInput& input, const Run& run);

    /// NaN if either row is constant on the shared cells, or if those are fewer than three.
    [[nodiscard]] double correlation(std::size_t a, std::size_t b, std::vector<double>& scratch) const;

    /// The most that ranking a row anew can change an r of its ranks, if it keeps `kept` of its `had` cells.
    [[nodiscard]] double mostChange(std::size_t row, std::size_t had, std::size_t kept) const;

private:
    std::size_t m_columns;
    std::vector<std::uint32_t>
        m_levels;                  ///< For each cell, its place among its row's distinct values from 1; 0 for a gap.
    std::vector<double> m_squares; ///< Of each row's ranks about their mean.
};

} // namespace spectau::cluster
