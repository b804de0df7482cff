#pragma once

#include "base/error.h"
#include "steps/step.h"

namespace spectau::steps {

using ClockChange = std::function<ClockRecord(const ClockRecord& clock, Effects& effects)>;

/// A record with the change made to it and to each of its partners. The summary is that of the first.
/// This is for a step that says what was measured, such as a span or a difference. It changes `measured` too.
[[nodiscard]] ClockRecord eachClock(const ClockRecord& record, Effects& effects, const ClockChange& change);

/// The same for a step that could make a clock look better than it is. Each clock keeps its `measured` form, which is
/// what the masks of standards test.
[[nodiscard]] ClockRecord cleanEachClock(const ClockRecord& record, Effects& effects, const ClockChange& change);

} // namespace spectau::steps
