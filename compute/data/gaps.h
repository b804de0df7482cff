#pragma once

namespace spectau {

/// Zero for a finite value, else NaN. Adding it turns an infinity into a gap with no branch, so the loop still
/// vectorises.
template <typename Real>
constexpr Real zeroOrGap(Real value)
{
    return value - value; // NOLINT(misc-redundant-expression)
}

} // namespace spectau
