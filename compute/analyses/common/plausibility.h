#pragma once

#include "analyses/common/result.h"

#include <cmath>

/// For an analysis's check of its own result. A driver or a library that computes wrongly mostly says nothing, so a
/// result that cannot be right is turned into an error. All of it throws DeviceError. `what` names the quantity, as in
/// "a share".
namespace spectau::plausibility {

/// How far float32 may carry a value past a bound of 1.
inline constexpr double slack = 1e-3;

[[noreturn]] void refuse(const std::string& finding);

/// The value must be finite, and within the bounds.
void require(std::string_view what, double value, double low = -HUGE_VAL, double high = HUGE_VAL);

/// The same for each value that is not missing.
void requireAll(std::string_view what, std::span<const double> values, double low = -HUGE_VAL, double high = HUGE_VAL);

/// The same for some thousands of evenly spaced rows.
void requireSample(std::string_view what, const Array& values, double low = -HUGE_VAL, double high = HUGE_VAL);

} // namespace spectau::plausibility
