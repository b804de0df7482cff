#pragma once

#include "data/topology.h"

namespace spectau::graph {

/// Sums under a few of many keys, which are read out in the time of those few.
class SparseSums {
public:
    explicit SparseSums(std::size_t keys) : m_sums(keys, unused) {}

    /// The amount is not negative.
    void add(std::uint32_t key, double amount)
    {
        if (m_sums[key] == unused) {
            m_sums[key] = 0;
            m_used.push_back(key);
        }
        m_sums[key] += amount;
    }

    [[nodiscard]] double operator[](std::uint32_t key) const { return m_sums[key] == unused ? 0 : m_sums[key]; }

    /// Shows `visit` each key with its sum, and forgets them.
    template <typename Visit>
    void drain(const Visit& visit)
    {
        for (const std::uint32_t key : m_used)
            visit(key, std::exchange(m_sums[key], unused));
        m_used.clear();
    }

private:
    static constexpr double unused = -1;
    std::vector<double> m_sums;
    std::vector<std::uint32_t> m_used;
};

/// The graph of the classes: the weights between each two are summed, and those within one dropped.
[[nodiscard]] Adjacency mergedArcs(const Adjacency& arcs, const Classes& classes);

} // namespace spectau::graph
