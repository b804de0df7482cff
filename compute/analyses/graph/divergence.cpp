#include "analyses/graph/divergence.h"

#include "base/error.h"
#include "base/text.h"

namespace spectau::graph {

void DivergenceWatch::look(const Values& values, std::size_t step)
{
    constexpr double huge = 1e15;
    m_wasGrowing.resize(values.size());
    for (std::size_t v = 0; v < m_last.size(); ++v) {
        const bool hasOverflowed = m_wasGrowing[v] && std::isfinite(m_last[v]) && !std::isfinite(values[v]);
        if (hasOverflowed && std::abs(m_last[v]) > huge)
            throw InputError("the program diverged: the value of vertex {} grew to {:.3g}, and by step {} was {}",
                             inQuotes(m_job.graph.ids()[v]), m_last[v], step, values[v]);
        if (hasOverflowed && !std::exchange(m_hasWarned, true))
            m_job.run.warn(Phrase::format(
                "The program may have diverged: the value of vertex {} grew to {:.3g}, and by step {} was {}.",
                inQuotes(m_job.graph.ids()[v]), m_last[v], step, values[v]));
        m_wasGrowing[v] = std::abs(values[v]) > std::abs(m_last[v]);
    }
    m_last = values;
}

} // namespace spectau::graph
