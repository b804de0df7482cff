#include "io/graph/graph_builder.h"

#include "base/text.h"
#include "data/direction.h"
#include "io/limits.h"

#include <algorithm>

namespace spectau::io {
namespace {

constexpr std::size_t mostColumnsOfTypes = 16;

} // namespace

std::uint32_t GraphBuilder::vertex(const std::string& id)
{
    const auto [place, isNew] = m_rows.emplace(id, std::uint32_t(m_count));
    if (isNew) {
        m_ids.push_back(id);
        ++m_count;
    }
    return place->second;
}

void GraphBuilder::setAttribute(std::uint32_t row, const std::string& name, std::string text)
{
    auto found = std::ranges::find_if(m_attributes, [&](const auto& each) { return each.first == name; });
    if (found == m_attributes.end())
        found = m_attributes.insert(name == "label" ? m_attributes.begin() : m_attributes.end(), {name, {}});
    checkAttributes();
    found->second.resize(std::max<std::size_t>(found->second.size(), row + 1));
    found->second[row] = std::move(text);
}

void GraphBuilder::checkAttributes()
{
    if (std::max(m_attributes.size(), m_edges.attributes.size()) > mostAttributes)
        throw InputError("its vertices or edges have over {} attributes", grouped(mostAttributes))
            .withRemedy("save it with fewer");
    checkExpansion(m_attributes.size() * m_count * sizeof(std::string) +
                       m_edges.attributes.size() * edgeCount() * sizeof(double),
                   ++m_values + m_count + edgeCount());
}

void GraphBuilder::addEdge(std::uint32_t from, std::uint32_t to, bool isDirected)
{
    m_edges.from.push_back(from);
    m_edges.to.push_back(to);
    m_isDirected.push_back(isDirected);
}

void GraphBuilder::setWeight(double weight)
{
    m_weighted += m_edges.weights.size() < edgeCount() ? 1 : 0;
    m_edges.weights.resize(edgeCount(), 1);
    m_edges.weights.back() = weight;
}

bool GraphBuilder::setWeight(std::string_view text)
{
    const Cell cell = Dialect().cell(trimmed(text));
    if (cell.isNumber())
        setWeight(cell.value);
    return cell.isNumber();
}

void GraphBuilder::setWeight(std::string_view word, const TextFile& file)
{
    if (!setWeight(word))
        throw file.errorAt(word, "the weight {} is not a finite number", inQuotes(word));
}

void GraphBuilder::setEdgeAttribute(const std::string& name, std::string_view text)
{
    if (const Cell cell = Dialect().cell(trimmed(text)); cell.isNumber()) {
        m_edges.attributes[name].resize(edgeCount(), missingValue);
        m_edges.attributes[name].back() = cell.value;
        checkAttributes();
    } else if (!trimmed(text).empty() && !m_freeTexts.contains(name) && !isOneOf(name, {"id", "key", "name"})) {
        EdgeTypes& types = m_edges.types[name];
        types.of.resize(edgeCount() - 1);
        if (!types.add(trimmed(text)) || m_edges.types.size() > mostColumnsOfTypes) {
            m_edges.types.erase(name);
            m_freeTexts.insert(name);
        }
    }
}

Graph GraphBuilder::build(const Input& input)
{
    if (m_count == 0)
        throw InputError("it has no vertices");
    checkAttributes();
    if (!m_edges.weights.empty())
        m_edges.weights.resize(edgeCount(), 1);
    for (auto& [name, values] : m_edges.attributes)
        values.resize(edgeCount(), missingValue);
    for (auto& [name, types] : m_edges.types)
        types.of.resize(edgeCount());
    // Among numbers, a word such as NA is a missing value.
    std::erase_if(m_edges.types, [&](const auto& each) { return m_edges.attributes.contains(each.first); });
    const bool hasArcs = std::ranges::count(m_isDirected, true) > 0;
    const bool isDirected = input.options().isDirected(hasArcs);
    for (std::size_t e = 0; e < m_isDirected.size() && hasArcs && isDirected; ++e)
        if (!m_isDirected[e])
            m_edges.addReverseOf(e);

    std::vector<Annotation> annotations;
    for (auto& [name, texts] : m_attributes) {
        texts.resize(m_count);
        if (texts != m_ids)
            annotations.push_back({name, std::move(texts)});
    }
    // igraph and Cytoscape keep the vertices' names under "name".
    const auto name =
        std::ranges::find_if(annotations, [](const Annotation& each) { return isOneOf(each.name, {"name"}); });
    if (name != annotations.end() && annotations[0].name != "label")
        annotations.insert(annotations.begin(), {"label", name->values});
    return {m_ids.empty() ? Labels::numbered(m_count) : Labels(std::move(m_ids)), std::move(m_edges), isDirected,
            std::move(annotations)};
}

std::size_t wholeNumber(std::string_view word, std::size_t least, std::size_t most, std::string_view what,
                        const TextFile& file)
{
    const auto value = toInteger(word);
    if (!value || *value < std::int64_t(least) || *value > std::int64_t(most))
        throw file.errorAt(word, "{} must be a whole number from {} to {}, not {}", what, least, grouped(most),
                           inQuotes(word));
    return std::size_t(*value);
}

std::size_t declaredVertices(std::string_view word, const TextFile& file)
{
    return wholeNumber(word, 1, mostDeclared(file.view().size()), "the count of vertices", file);
}

void assumeDirected(Input& input)
{
    const ReadOptions& options = input.options();
    input.isDirectionAssumed = !options.directed && !options.undirected && !options.pairsOnce;
}

void settleDirection(Graph& graph, Input& input)
{
    if (input.options().pairsOnce) {
        const std::size_t listed = graph.edgeCount();
        graph = graph.withEdges(withPairsOnce(graph.edges()));
        if (graph.edgeCount() < listed)
            input.assumptions.push_back(done(Phrase::format(
                "{} listed both ways, and merged.", pluralise(listed - graph.edgeCount(), "edge is", "edges are"))));
    }
    if (!input.isDirectionAssumed || !graph.isDirected())
        return;
    const DirectionEvidence evidence = input.directionEvidence.emplace(directionEvidenceOf(graph));
    input.assumptions.push_back(
        assumed(Phrase::format("The file states no direction, so the edges are taken as directed. {}",
                               sentenceOn(evidence)),
                "undirected", "If they are not directed, set --undirected.")
            .inBrief("Directed", "true"));
    if (evidence == DirectionEvidence::Mirrored)
        input.notice("Every edge is listed in both directions, and counts twice.", "pairs-once",
                     "For the undirected network, give --pairs-once.");
}

void assumeUnitWeights(std::size_t count, Input& input)
{
    if (count > 0)
        input.assumptions.push_back({Phrase::format("{} no weight in the file, and the weight 1 here.",
                                                    pluralise(count, "edge has", "edges have")),
                                     "weights", "To leave out all weights, set --weights none."});
}

} // namespace spectau::io
