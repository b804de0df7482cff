#include "device/group/partition.h"

namespace spectau::device {

void Partition::forEach(const std::function<void(const Block&)>& queue) const
{
    for (const Block& block : m_blocks) {
        queue(block);
        if (size() > 1)
            block.session.flush();
    }
}

PerBlock<Program> Partition::build(const Source& source) const
{
    return make([&](const Block& block) { return block.session.build(source); });
}

} // namespace spectau::device
