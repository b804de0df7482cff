#pragma once

#include "base/stopwatch.h"

#include <optional>
#include <string>
#include <vector>

namespace spectau {

struct Progress {
    std::optional<double> fraction;                   ///< Of the whole job, where that can be known.
    std::string text;                                 ///< Such as "sweep 40, error 0.031".
    std::optional<double> measure = {};               ///< What falls as the method converges: an error, or a change.
    bool mayEndEarly = false;                         ///< The fraction is of a limit that the method need not reach.
    std::vector<std::vector<double>> components = {}; ///< Some of the spectra or profiles as they now stand.
};

/// "12 s", "3 h": rounded up.
[[nodiscard]] std::string roughly(double seconds);

/// Estimates the rest of a job from its pace since it first told a fraction.
class TimeLeft {
public:
    /// "about 12 s left", or nothing while it is too early to say.
    [[nodiscard]] std::string after(const Progress& progress) { return after(progress, m_watch.seconds()); }
    [[nodiscard]] std::string after(const Progress& progress, double now);

private:
    Stopwatch m_watch;
    std::optional<double> m_firstFraction;
    double m_firstTime = 0;
};

} // namespace spectau
