#pragma once

#include "stability/curves.h"
#include "stability/masks.h"

namespace spectau::stability {

/// "12.0% below the limit", "3.4 times the limit".
[[nodiscard]] std::string marginText(double margin);

/// A mask's test of one clock or several. The taus are its own, whatever the user lists for the deviations.
class Verdict {
public:
    explicit Verdict(Mask mask) : m_mask(std::move(mask)) {}

    /// `name` is empty for a clock that is alone.
    void test(const ClockRecord& record, const std::string& name, const Estimation& estimation, Run& run,
              const OnProgress& onProgress);

    /// The facts mask_*, and the tables `mask` and `mask_limits`.
    void addTo(Result& result) const;

private:
    struct Row {
        double tau, value, limit, margin;
        const Statistic* statistic;
        std::string clock;
    };

    [[nodiscard]] ResultTable limitsTable() const;

    Mask m_mask;
    std::vector<Row> m_rows;
    std::vector<std::string> m_untested;
    bool m_isDetrended = false;
};

} // namespace spectau::stability
