#pragma once

#include "ui/plot/model/scale.h"

namespace spectau::ui {

/// About `count` ticks at round times of day or dates, for a range in seconds since 2000. A midnight shows its date.
[[nodiscard]] std::vector<Tick> dateTicks(Interval range, double count);

} // namespace spectau::ui
