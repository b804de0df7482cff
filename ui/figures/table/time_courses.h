#pragma once

#include "base/parallel.h"
#include "data/labels.h"

namespace spectau::ui {

/// Adjacent columns whose names give rising times: "alpha0, alpha7, alpha14", or "30min, 1h, 4h".
struct TimeCourse {
    Range columns;
    std::string name; ///< What stands before the time.
    std::vector<double> times;
    std::string unit = {}; ///< Empty if the names have none.
};

/// Those of three columns or more, in order. Numbers that may only count samples or replicates are no times.
[[nodiscard]] std::vector<TimeCourse> timeCoursesIn(const Labels& names);

} // namespace spectau::ui
