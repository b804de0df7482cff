#pragma once

#include "ui/plot/model/figure.h"

#include <cmath>

namespace spectau::ui {

/// What one pass over a series finds, so that no redraw needs another.
struct SeriesIndex {
    /// Of the finite values. `all` is inverted if there are none.
    struct Extent {
        Interval all{HUGE_VAL, -HUGE_VAL};
        double leastPositive = HUGE_VAL;
        std::size_t notPositive = 0;
    };
    /// The lowest and the highest y of some points. With no value among them, `low` is above `high`.
    struct Extremes {
        double low = HUGE_VAL;
        double high = -HUGE_VAL;
        std::size_t lowest = 0;
        std::size_t highest = 0;
    };

    explicit SeriesIndex(const Series& series);

    /// It reads at most two blocks of points, however long the range is.
    [[nodiscard]] Extremes extremesOf(const Numbers& values, Range range) const;

    bool isSorted; ///< x never falls.
    Extent x;
    Extent y; ///< With the error bars.

private:
    static constexpr std::size_t blockSize = 128;
    std::vector<Extremes> m_blocks;
};

/// Gives the series its index, if it has none.
void addIndex(Series& series);

} // namespace spectau::ui
