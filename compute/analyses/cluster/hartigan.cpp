#include "analyses/cluster/hartigan.h"

namespace spectau::cluster {
namespace {

/// The clusters' sums, and their counts in each dimension.
class Tally {
public:
    Tally(const Assigner& assigner, std::size_t k, const std::vector<std::uint32_t>& labels)
        : m_points(assigner.points()), m_sums(k * m_points.dimensions), m_counts(m_sums.size()), m_sizes(k)
    {
        for (std::size_t i = m_points.own.begin; i < m_points.own.end; ++i)
            add(i, labels[i], 1);
        for (std::vector<double>* totals : {&m_sums, &m_counts, &m_sizes})
            assigner.ranks().combine(*totals);
    }

    void add(std::size_t point, std::size_t cluster, double sign)
    {
        forEachCell(point, cluster, [&](double value, std::size_t cell) {
            m_sums[cell] += sign * value;
            m_counts[cell] += sign;
        });
        m_sizes[cluster] += sign;
    }

    [[nodiscard]] bool gains(std::size_t point, std::size_t from, std::size_t to)
    {
        return m_sizes[from] > 1 && change(point, to, 1) < change(point, from, -1) * (1 - 1e-9);
    }

    /// As kernels/cluster/moves.cl takes it.
    [[nodiscard]] std::vector<float> table(std::size_t width) const
    {
        const std::size_t dimensions = m_points.dimensions;
        std::vector<float> rows(3 * dimensions * width);
        for (std::size_t cell = 0; cell < m_sums.size(); ++cell) {
            float* column = &rows[3 * (cell % dimensions) * width + cell / dimensions];
            column[0] = m_counts[cell] > 0 ? float(m_sums[cell] / m_counts[cell]) : 0;
            column[width] = float(weight(m_counts[cell], 1));
            column[2 * width] = float(weight(m_counts[cell], -1));
        }
        return rows;
    }

private:
    static double weight(double count, double sign) { return count + sign > 0 ? count / (count + sign) : 0; }

    template <typename Visit>
    void forEachCell(std::size_t point, std::size_t cluster, Visit visit)
    {
        const float* values = m_points.coordinates(point).data();
        for (std::size_t j = 0; j < m_points.dimensions; ++j)
            if (!m_points.hasGaps || values[m_points.padded + j] != 0)
                visit(double(values[j]), cluster * m_points.dimensions + j);
    }

    /// By how much a cluster's sum of squares grows if the point joins it, or with a sign of -1 falls if it leaves.
    double change(std::size_t point, std::size_t cluster, double sign)
    {
        double total = 0;
        forEachCell(point, cluster, [&](double value, std::size_t cell) {
            const double difference = m_counts[cell] > 0 ? value - m_sums[cell] / m_counts[cell] : 0;
            total += weight(m_counts[cell], sign) * difference * difference;
        });
        return total;
    }

    const Points& m_points;
    std::vector<double> m_sums;
    std::vector<double> m_counts;
    std::vector<double> m_sizes;
};

} // namespace

void applyHartiganMoves(Assigner& assigner, std::size_t k, std::vector<std::uint32_t>& labels,
                        const std::function<void()>& afterPass)
{
    Tally tally(assigner, k, labels);
    for (bool hasMoved = true; std::exchange(hasMoved, false); afterPass()) {
        // The device lists the moves for the means as they were, so each is checked against the means as they are.
        const std::vector<std::uint32_t> targets = assigner.moves(tally.table(roundUp(k, 16)), k, labels);
        for (std::size_t i = 0; i < labels.size(); ++i) {
            if (targets[i] == labels[i] || !tally.gains(i, labels[i], targets[i]))
                continue;
            tally.add(i, std::exchange(labels[i], targets[i]), -1);
            tally.add(i, labels[i], 1);
            hasMoved = true;
        }
    }
}

} // namespace spectau::cluster
