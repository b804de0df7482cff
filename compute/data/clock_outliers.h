#pragma once

#include <span>
#include <vector>

namespace spectau {

/// The median of some values, and their robust standard deviation, MAD / 0.6745. NaN is passed over.
struct RobustSpread {
    double median = 0;
    double sigma = 0;

    explicit RobustSpread(std::span<const double> values);
};

/// Which frequencies lie more than `limit` robust standard deviations from their trend.
///
/// The trend runs in straight lines through the medians of blocks of 100 readings. So it follows drift, ageing and
/// wander, but neither spikes nor bursts of them.
class Outliers {
public:
    /// NaN marks a gap.
    Outliers(std::span<const double> frequencies, double limit);

    [[nodiscard]] bool has(std::size_t index) const { return m_isWild[index]; }

    /// At an index, or between two.
    [[nodiscard]] double trendAt(double place) const;

    /// Whether a frequency lies too far from the trend at that place.
    [[nodiscard]] bool isFar(double frequency, double place) const;

private:
    struct Knot {
        double place, value;
    };

    /// Returns for each block whether it stands out as a whole.
    std::vector<bool> fitTrend(std::span<const double> frequencies, std::size_t block, double limit);
    [[nodiscard]] std::vector<double> residualsOf(std::span<const double> frequencies) const;

    std::vector<Knot> m_knots;
    double m_bound = 0;
    std::vector<bool> m_isWild;
};

} // namespace spectau
