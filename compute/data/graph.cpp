#include "data/graph.h"

#include "base/error.h"
#include "base/parallel.h"
#include "base/text.h"

#include <algorithm>
#include <numeric>

namespace spectau {
namespace {

/// A counting sort of the arcs by their tail. With `bothWays`, each edge also gives the arc from its head.
Adjacency compress(std::size_t vertices, const std::vector<std::uint32_t>& tails,
                   const std::vector<std::uint32_t>& heads, const std::vector<double>& edgeWeights, bool bothWays)
{
    std::vector<std::uint32_t> offsets(vertices + 1);
    for (std::size_t e = 0; e < tails.size(); ++e) {
        ++offsets[tails[e] + 1];
        offsets[heads[e] + 1] += bothWays ? 1 : 0;
    }
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());

    const auto neighbours = SharedSpan<std::uint32_t>::allocate(offsets.back());
    const auto weights = SharedSpan<double>::allocate(edgeWeights.empty() ? 0 : offsets.back());
    std::vector<std::uint32_t> next = offsets;
    const auto place = [&](std::uint32_t tail, std::uint32_t head, std::size_t edge) {
        const std::uint32_t slot = next[tail]++;
        neighbours[slot] = head;
        if (!weights.empty())
            weights[slot] = edgeWeights[edge];
    };
    for (std::size_t e = 0; e < tails.size(); ++e) {
        place(tails[e], heads[e], e);
        if (bothWays)
            place(heads[e], tails[e], e);
    }
    return {SharedSpan<const std::uint32_t>(std::move(offsets)), neighbours, weights};
}

} // namespace

void Edges::addReverseOf(std::size_t edge)
{
    from.push_back(to[edge]);
    to.push_back(from[edge]);
    if (!weights.empty())
        weights.push_back(weights[edge]);
    for (auto& [name, values] : attributes)
        values.push_back(values[edge]);
}

Graph Graph::withAnnotations(std::vector<Annotation> annotations) const
{
    Graph result = *this;
    result.m_annotations = std::move(annotations);
    return result;
}

const Labels* Graph::annotation(std::string_view name) const
{
    const auto found = std::ranges::find(m_annotations, name, &Annotation::name);
    return found == m_annotations.end() ? nullptr : &found->values;
}

Graph Graph::subgraph(const std::vector<std::uint32_t>& rows, double leastWeight) const
{
    std::vector<std::uint32_t> places(vertexCount(), Labels::none);
    Origin origin{m_origin ? m_origin->whole : *this, rows};
    for (std::uint32_t i = 0; i < rows.size(); ++i) {
        places[rows[i]] = i;
        origin.rows[i] = m_origin ? m_origin->rows[rows[i]] : rows[i];
    }
    const Edges& all = edges();
    Edges kept;
    kept.areWeightsChosen = all.areWeightsChosen;
    for (std::size_t e = 0; e < edgeCount(); ++e) {
        if (places[all.from[e]] == Labels::none || places[all.to[e]] == Labels::none ||
            (isWeighted() && all.weights[e] < leastWeight))
            continue;
        kept.from.push_back(places[all.from[e]]);
        kept.to.push_back(places[all.to[e]]);
        if (isWeighted())
            kept.weights.push_back(all.weights[e]);
        for (const auto& [name, values] : all.attributes)
            kept.attributes[name].push_back(values[e]);
    }
    std::vector<Annotation> annotations = m_annotations;
    for (Annotation& each : annotations)
        each.values = each.values.picked(rows);
    Graph part(m_ids.picked(rows), std::move(kept), m_directed, std::move(annotations));
    part.m_origin = std::make_shared<const Origin>(std::move(origin));
    return part;
}

Graph::Graph(Labels ids, Edges edges, bool directed, std::vector<Annotation> annotations)
    : m_ids(std::move(ids)), m_annotations(std::move(annotations)),
      m_edges(std::make_shared<const Edges>(std::move(edges))), m_directed(directed)
{
    constexpr std::size_t mostEdges = (std::size_t{1} << 31) - 1;
    if (edgeCount() > mostEdges)
        throw InputError("it has {} edges; at most {} can be held", grouped(edgeCount()), grouped(mostEdges));
    const Edges& e = *m_edges;
    parallelFor(3, [&](std::size_t job) {
        if (job == 0)
            m_out = compress(vertexCount(), e.from, e.to, e.weights, !directed);
        else if (job == 1 && directed)
            m_in = compress(vertexCount(), e.to, e.from, e.weights, false);
        else if (job == 2 && isWeighted())
            m_leastWeight = std::ranges::min(e.weights);
    });
    if (!directed)
        m_in = m_out;
    for (std::size_t v = 0; v < vertexCount(); ++v)
        m_largestDegree = std::max({m_largestDegree, m_out.degree(v), m_in.degree(v)});
}

} // namespace spectau
