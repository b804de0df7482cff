#pragma once

#include "analyses/graph/job.h"

namespace spectau::graph {

/// Tells a program whose values overflow from one that sets some to infinity or NaN on purpose. It is shown the values
/// now and then: geometric growth is half way to overflow when half of the steps are done.
class DivergenceWatch {
public:
    explicit DivergenceWatch(const Job& job) : m_job(job) {}

    /// Throws InputError if a value that had grown huge is now not finite.
    void look(const Values& values, std::size_t step);

private:
    const Job& m_job;
    Values m_last;
    std::vector<bool> m_wasGrowing; ///< Between the last two looks.
    bool m_hasWarned = false;
};

} // namespace spectau::graph
