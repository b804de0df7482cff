#include "analyses/genes/umap.h"

namespace spectau::genes {

std::vector<float> Umap::layOut(const Adjacency& arcs, std::vector<float> places, Run& run) const
{
    const std::size_t points = places.size() / 2;
    const device::Partition blocks = run.devices().cut(points);
    const device::PerBlock<device::Program> programs = blocks.build(source());
    const auto shared = [&](const auto& values) {
        return blocks.make([&](const device::Block& block) { return block.session.share(values); });
    };
    const auto offsets = shared(arcs.offsets);
    const auto neighbours = shared(arcs.neighbours);
    const auto weights = shared(SharedSpan<const float>(std::vector<float>(arcs.weights.begin(), arcs.weights.end())));
    const auto before = blocks.allocate<float>(places.size());
    const auto after = blocks.allocateRows<float>(2);
    for (std::uint32_t epoch = 0; epoch < epochs; ++epoch) {
        run.checkpoint({double(epoch) / epochs, "the map"});
        blocks.broadcast<float>(before, places);
        blocks.forEach([&](const device::Block& block) {
            programs[block].launch("movePoints", block.session.over(block.size(), 1000), before[block],
                                   std::uint32_t(points), offsets[block], neighbours[block], weights[block],
                                   block.begin, block.size(), epoch, seed, 1 - float(epoch) / float(epochs),
                                   after[block]);
        });
        places = blocks.gather(after);
    }
    return places;
}

} // namespace spectau::genes
