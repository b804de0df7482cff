#pragma once

#include "data/array.h"

#include <string>
#include <vector>

namespace spectau::ui {

/// How all the numbers of one column are written, so that their digits line up.
class NumberFormat {
public:
    /// One for each column, from a sample of the rows. The largest value of a column gets up to so many digits.
    [[nodiscard]] static std::vector<NumberFormat> ofColumns(const Array& values, int digits);

    NumberFormat(const std::vector<double>& sample, int digits);

    /// A value that the format would show as 0 or round to a whole number gets its own digits.
    [[nodiscard]] std::string text(double value) const;

private:
    bool m_hasExponent = false;
    int m_decimals = 0;
    int m_digits;
};

} // namespace spectau::ui
