#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <random>
#include <vector>

namespace spectau {

/// Seeded draws that are the same with every standard library, which <random>'s distributions are not.
class Random {
public:
    explicit Random(std::uint64_t seed) : m_engine(seed) {}

    /// In [0, 1).
    double uniform() { return double(m_engine() >> 11) * 0x1p-53; }
    double uniform(double low, double high) { return low + (high - low) * uniform(); }

    /// In [0, count).
    std::size_t below(std::size_t count) { return std::size_t(uniform() * double(count)); }

    /// Keeps `count` of the items, drawn without replacement; all, as they are, if they are no more.
    template <typename T>
    void keepSome(std::vector<T>& items, std::size_t count)
    {
        if (items.size() <= count)
            return;
        for (std::size_t i = 0; i < count; ++i)
            std::swap(items[i], items[i + below(items.size() - i)]);
        items.resize(count);
    }

    template <typename T>
    void shuffle(std::vector<T>& items)
    {
        for (std::size_t left = items.size(); left > 1; --left)
            std::swap(items[left - 1], items[below(left)]);
    }

    double normal()
    {
        const double radius = std::sqrt(-2 * std::log(1 - uniform()));
        return radius * std::cos(2 * std::numbers::pi * uniform());
    }

private:
    std::mt19937_64 m_engine;
};

} // namespace spectau
