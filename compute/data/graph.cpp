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

WeightKind weightKindOf(std::string_view heading)
{
    for (const std::string_view word : split(heading, " _-.()[]/")) {
        if (isOneOf(word, {"length", "lengths", "distance", "distances", "dist", "cost", "costs", "km", "miles",
                           "metres", "meters", "duration", "minutes", "traveltime", "latency", "dissimilarity"}))
            return WeightKind::Length;
        if (isOneOf(word, {"score", "scores", "strength", "similarity", "confidence", "importance", "count", "counts",
                           "frequency", "capacity"}))
            return WeightKind::Strength;
    }
    return WeightKind::Unstated;
}

bool EdgeTypes::add(std::string_view name)
{
    const auto place = std::size_t(std::ranges::find(names, name) - names.begin());
    if (place > most)
        return false;
    if (place == names.size())
        names.emplace_back(name);
    of.push_back(std::uint8_t(place));
    return true;
}

void Edges::addReverseOf(std::size_t edge)
{
    from.push_back(to[edge]);
    to.push_back(from[edge]);
    if (!weights.empty())
        weights.push_back(weights[edge]);
    for (auto& [name, values] : attributes)
        values.push_back(values[edge]);
    for (auto& [name, column] : types)
        column.of.push_back(column.of[edge]);
}

Edges Edges::picked(const std::vector<std::uint32_t>& edges) const
{
    const auto pick = [&]<typename T>(const std::vector<T>& all) {
        std::vector<T> some(all.empty() ? 0 : edges.size());
        for (std::size_t i = 0; i < some.size(); ++i)
            some[i] = all[edges[i]];
        return some;
    };
    Edges kept{pick(from), pick(to), pick(weights), {}, {}, weightKind, areWeightsChosen};
    for (const auto& [name, values] : attributes)
        kept.attributes[name] = pick(values);
    for (const auto& [name, column] : types)
        kept.types[name] = {column.names, pick(column.of)};
    return kept;
}

std::optional<std::string> Edges::onlyColumnOf(WeightKind kind) const
{
    std::vector<std::string> found;
    for (const auto& [name, values] : attributes)
        if (weightKindOf(name) == kind && std::ranges::all_of(values, [](double value) { return value >= 0; }))
            found.push_back(name);
    // STRING gives a score for each kind of evidence, and then their combination.
    if (std::ranges::count(found, "combined_score") > 0)
        return "combined_score";
    return found.size() == 1 ? std::optional(found[0]) : std::nullopt;
}

std::vector<std::uint32_t> Adjacency::tails() const
{
    std::vector<std::uint32_t> vertices;
    vertices.reserve(neighbours.size());
    for (std::uint32_t v = 0; v + 1 < offsets.size(); ++v)
        vertices.insert(vertices.end(), degree(v), v);
    return vertices;
}

Graph Graph::withEdges(Edges edges) const
{
    return Graph(m_ids, std::move(edges), m_directed, m_annotations).featuring(m_featured);
}

Graph Graph::featuring(std::string annotation) const
{
    Graph result = *this;
    result.m_featured = std::move(annotation);
    return result;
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
    std::vector<std::uint32_t> among;
    for (std::uint32_t e = 0; e < edgeCount(); ++e)
        if (places[all.from[e]] != Labels::none && places[all.to[e]] != Labels::none &&
            !(isWeighted() && all.weights[e] < leastWeight))
            among.push_back(e);
    Edges kept = all.picked(among);
    for (std::vector<std::uint32_t>* ends : {&kept.from, &kept.to})
        for (std::uint32_t& end : *ends)
            end = places[end];
    std::vector<Annotation> annotations = m_annotations;
    for (Annotation& each : annotations)
        each.values = each.values.picked(rows);
    Graph part(m_ids.picked(rows), std::move(kept), m_directed, std::move(annotations));
    part.m_featured = m_featured;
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
