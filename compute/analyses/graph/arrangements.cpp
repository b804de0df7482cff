#include "analyses/graph/arrangements.h"

#include <complex>
#include <numbers>
#include <numeric>

namespace spectau::graph {
namespace {

using Rows = std::vector<std::uint32_t>;

constexpr double vertexSpacing = 10;

/// The middles of some vertices that stand in a row, from 0, and then the row's length.
std::vector<double> inRow(const Rows& vertices, std::span<const double> widths)
{
    std::vector<double> places{0};
    for (const std::uint32_t v : vertices) {
        const double width = widths.empty() ? vertexSpacing : widths[v];
        places.back() += width / 2;
        places.push_back(places.back() + width / 2);
    }
    return places;
}

Rows byFallingDegree(const Adjacency& arcs)
{
    Rows order(arcs.offsets.size() - 1);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](std::uint32_t v) { return arcs.degree(v); });
    return order;
}

/// The vertices in the order in which a depth-first search from each of the roots leaves them.
Rows inPostOrder(const Adjacency& arcs, const Rows& roots)
{
    Rows order;
    std::vector<bool> isSeen(roots.size());
    std::vector<std::pair<std::uint32_t, std::uint32_t>> path; // A vertex, and its next arc.
    const auto enter = [&](std::uint32_t v) {
        if (!isSeen[v])
            path.emplace_back(v, arcs.offsets[v]);
        isSeen[v] = true;
    };
    for (const std::uint32_t root : roots) {
        for (enter(root); !path.empty();) {
            if (auto& [v, arc] = path.back(); arc < arcs.offsets[v + 1]) {
                enter(arcs.neighbours[arc++]);
            } else {
                order.push_back(v);
                path.pop_back();
            }
        }
    }
    return order;
}

/// The hops to each vertex from the first of the roots that reaches it.
Rows hopsFrom(const Adjacency& arcs, const Rows& roots)
{
    Rows layers(roots.size(), Labels::none);
    for (const std::uint32_t root : roots) {
        if (layers[root] != Labels::none)
            continue;
        layers[root] = 0;
        Rows reached{root};
        for (std::size_t next = 0; next < reached.size(); ++next) {
            for (const std::uint32_t u : arcs.of(reached[next])) {
                if (layers[u] == Labels::none) {
                    layers[u] = layers[reached[next]] + 1;
                    reached.push_back(u);
                }
            }
        }
    }
    return layers;
}

/// The longest way down to each vertex. Within a strong component only the arcs that lead on from its entry count,
/// since the others would string it out into one chain.
Rows layersAlongArcs(const Graph& graph)
{
    const Classes strong = strongComponents(graph);
    Rows roots = byFallingDegree(graph.out());
    std::ranges::stable_partition(roots, [&](std::uint32_t v) { return graph.in().degree(v) == 0; });
    const Rows hops = hopsFrom(graph.out(), roots);
    Edges downward;
    for (std::uint32_t v = 0; v < graph.vertexCount(); ++v) {
        for (const std::uint32_t u : graph.out().of(v)) {
            if (strong.of[u] != strong.of[v] || hops[u] > hops[v]) {
                downward.from.push_back(v);
                downward.to.push_back(u);
            }
        }
    }
    const Graph acyclic = graph.withEdges(std::move(downward));
    const Rows order = inPostOrder(acyclic.out(), roots);
    Rows layers(order.size());
    for (auto v = order.rbegin(); v != order.rend(); ++v)
        for (const std::uint32_t u : acyclic.out().of(*v))
            layers[u] = std::max(layers[u], layers[*v] + 1);
    return layers;
}

} // namespace

Positions onCircle(const Graph& graph, std::span<const double> widths, std::span<const std::uint32_t> classes)
{
    const Adjacency arcs = simpleArcs(graph, Sense::Both);
    Rows order = inPostOrder(arcs, byFallingDegree(arcs));
    if (!classes.empty())
        std::ranges::stable_sort(order, {}, [&](std::uint32_t v) { return classes[v]; });
    const std::vector<double> along = inRow(order, widths);
    const double radius = along.back() / (2 * std::numbers::pi);
    Positions places{std::vector<double>(order.size()), std::vector<double>(order.size())};
    for (std::size_t i = 0; i < order.size(); ++i) {
        places.x[order[i]] = radius * std::sin(along[i] / radius);
        places.y[order[i]] = radius * std::cos(along[i] / radius);
    }
    return places;
}

Positions inLayers(const Graph& graph, std::span<const double> widths)
{
    constexpr int sweeps = 8;
    const Adjacency arcs = simpleArcs(graph, Sense::Both);
    const Rows roots = byFallingDegree(arcs);
    const Rows layerOf = graph.isDirected() ? layersAlongArcs(graph) : hopsFrom(arcs, roots);
    std::vector<Rows> layers(std::ranges::max(layerOf) + 1);
    for (const std::uint32_t v : inPostOrder(arcs, roots))
        layers[layerOf[v]].push_back(v);
    double width = 0;
    for (const Rows& layer : layers)
        width = std::max(width, inRow(layer, widths).back());
    const double height = std::max(2 * (widths.empty() ? vertexSpacing : std::ranges::max(widths)),
                                   0.62 * width / std::max(double(layers.size()) - 1, 1.0));
    width = std::max(width, height * double(layers.size() - 1));

    Positions places{std::vector<double>(roots.size()), std::vector<double>(roots.size())};
    const auto place = [&](const Rows& layer) {
        const std::vector<double> along = inRow(layer, widths);
        for (std::size_t i = 0; i < layer.size(); ++i) {
            places.x[layer[i]] = width * (along[i] / along.back() - 0.5);
            places.y[layer[i]] = -height * layerOf[layer[i]];
        }
    };
    std::ranges::for_each(layers, place);
    // Sweeps down and up sort each layer by the mean place of its vertices' neighbours in the others.
    std::vector<double> centres(roots.size());
    for (int sweep = 0; sweep < sweeps; ++sweep, std::ranges::reverse(layers)) {
        for (Rows& layer : layers) {
            for (const std::uint32_t v : layer) {
                double sum = 0;
                double count = 0;
                for (const std::uint32_t u : arcs.of(v)) {
                    sum += layerOf[u] != layerOf[v] ? places.x[u] : 0;
                    count += layerOf[u] != layerOf[v] ? 1 : 0;
                }
                centres[v] = count > 0 ? sum / count : places.x[v];
            }
            std::ranges::stable_sort(layer, {}, [&](std::uint32_t v) { return centres[v]; });
            place(layer);
        }
    }
    return places;
}

Positions transformed(Positions places, double scale, double degrees)
{
    const std::complex<double> turn = std::polar(scale, degrees * std::numbers::pi / 180);
    for (std::size_t v = 0; v < places.x.size(); ++v) {
        const std::complex<double> place = turn * std::complex(places.x[v], places.y[v]);
        places.x[v] = place.real();
        places.y[v] = place.imag();
    }
    return places;
}

} // namespace spectau::graph
