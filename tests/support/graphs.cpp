#include "support/graphs.h"

#include "base/random.h"

namespace spectau::test {

Graph graphOf(std::size_t vertices, const Arcs& edges, bool directed)
{
    Edges all;
    for (const reference::Arc& edge : edges) {
        all.from.push_back(std::uint32_t(edge.from));
        all.to.push_back(std::uint32_t(edge.to));
        all.weights.push_back(edge.weight);
    }
    return {Labels::numbered(vertices), all, directed};
}

Arcs randomEdges(std::size_t vertices, std::size_t edges, std::uint64_t seed, double least)
{
    Random random(seed);
    Arcs all;
    for (std::size_t e = 0; e < edges; ++e)
        all.push_back({e % 5 == 0 ? 0 : random.below(vertices), e % 7 == 0 ? vertices / 2 : random.below(vertices),
                       least + double(random.below(9))});
    return all;
}

Arcs arcsOf(Arcs edges, bool directed)
{
    for (std::size_t e = 0, count = edges.size(); e < count && !directed; ++e)
        edges.push_back({edges[e].to, edges[e].from, edges[e].weight});
    return edges;
}

Arcs plantedEdges(std::size_t groups, std::size_t size, std::size_t bridges)
{
    Random random(3);
    Arcs edges;
    for (std::size_t v = 0; v < groups * size; ++v)
        for (int k = 0; k < 5; ++k)
            edges.push_back({v, v / size * size + (v + 1 + random.below(size - 1)) % size, 1});
    for (std::size_t b = 0; b < bridges; ++b)
        edges.push_back({b % groups * size + random.below(size), (b + 1) % groups * size + random.below(size), 1});
    return edges;
}

} // namespace spectau::test
