#include "analyses/pca/matrix.h"

namespace spectau::pca {

device::Buffers<float> Matrix::on(const device::Partition& blocks) const
{
    if (stored.empty())
        return blocks.shareOwnRows(values, pitch);
    const device::PerBlock<device::Program> programs = blocks.build(source());
    const device::Buffers<float> observations = blocks.shareRows(stored, columns);
    device::Buffers<float> centred = blocks.allocateRows<float>(pitch);
    blocks.forEach([&](const device::Block& block) {
        programs[block].launch("centre", block.session.over(block.size() * pitch / 4, 32), observations[block],
                               block.size(), columns, pitch, block.session.share(SharedSpan<const float>(centring)),
                               centred[block]);
    });
    return centred;
}

} // namespace spectau::pca
