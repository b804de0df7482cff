// Edge lists: `from to [weight [time]]` as SNAP, KONECT and LDBC write it, and CSV with a header.
//
// Chunks of the file are parsed side by side. Ids that are all plain integers never become strings.

#include "base/large_arrays.h"
#include "base/text.h"
#include "io/formats.h"
#include "io/graph/edge_layout.h"
#include "io/graph/graph_builder.h"

#include <algorithm>
#include <unordered_map>

namespace spectau::io {
namespace {

/// LDBC lists the vertices of x.e in x.v.
std::vector<std::filesystem::path> vertexFileOf(const std::filesystem::path& edges)
{
    const std::filesystem::path vertices = std::filesystem::path(edges).replace_extension(".v");
    if (std::error_code ignored; edges.extension() == ".e" && is_regular_file(vertices, ignored))
        return {vertices};
    return {};
}

/// The number that an id is, if writing that number gives the id back: not "007" or "+7".
std::optional<std::uint64_t> plainInteger(std::string_view id)
{
    if (id.empty() || id.size() > 18 || (id[0] == '0' && id.size() > 1))
        return std::nullopt;
    std::uint64_t value = 0;
    for (const char c : id) {
        if (!isDigit(c))
            return std::nullopt;
        value = 10 * value + std::uint64_t(c - '0');
    }
    return value;
}

/// The edges of one chunk. The ends alternate: from, to, from, to.
struct Chunk {
    PooledVector<std::uint64_t> numbers;
    PooledVector<std::string_view> names;
    PooledVector<double> weights;
    std::vector<std::vector<double>> attributes;
    std::vector<bool> undirected;
    std::size_t blankWeights = 0;
    bool needsNames = false;
};

class EdgeReader {
public:
    explicit EdgeReader(Input& input) : m_input(input), m_layout(EdgeLayout::of(input)) {}

    Graph read()
    {
        if (m_layout.body.data() == nullptr)
            throw InputError("it is not an edge list: each line needs the ids of two vertices");
        refuseAmbiguousNumbers(m_input);
        readDeclaredVertices();
        parse(false);
        if (m_declared.needsNames || std::ranges::any_of(m_chunks, &Chunk::needsNames))
            parse(true);
        if (m_layout.firstSide)
            separateSides(*m_layout.firstSide);
        Labels ids = m_chunks.empty() || m_chunks[0].needsNames ? numberByName() : numberByInteger();
        if (m_edges.from.empty())
            throw InputError("it lists no edges");
        collectValues();
        noticeGuesses();

        Graph graph(std::move(ids), std::move(m_edges), m_directed);
        if (!m_directed && m_layout.isDirected)
            noticeMutualEdges(graph);
        return graph;
    }

private:
    void readDeclaredVertices()
    {
        for (const std::filesystem::path& path : vertexFileOf(m_input.plainPath()))
            m_vertexFile = m_input.readPartnerText(path);
        if (!m_vertexFile)
            return;
        for (const std::string_view line : filledLines(m_vertexFile->view())) {
            const std::optional<std::uint64_t> number =
                plainInteger(m_declared.names.emplace_back(Dialect().split(line)[0]));
            m_declared.numbers.push_back(number.value_or(0));
            m_declared.needsNames |= !number;
        }
    }

    /// Numbers the second column's vertices after the first's.
    void separateSides(std::uint64_t firstSide)
    {
        for (const Chunk& chunk : m_chunks) {
            if (chunk.needsNames)
                throw InputError("a bipartite KONECT file must name its vertices by numbers");
            for (std::size_t i = 0; i < chunk.numbers.size(); i += 2)
                firstSide = std::max(firstSide, chunk.numbers[i]);
        }
        for (Chunk& chunk : m_chunks)
            for (std::size_t i = 1; i < chunk.numbers.size(); i += 2)
                chunk.numbers[i] += firstSide;
    }

    /// A chunk has ended within quotes.
    struct CutInQuotes : std::exception {};

    void parse(bool byName)
    {
        try {
            parse(chunksOfLines(m_layout.body), byName);
        } catch (const CutInQuotes&) {
            parse({m_layout.body}, byName);
        }
    }

    /// Takes further lines off `rest` while the line has a quote open.
    std::string_view wholeRow(std::string_view line, std::string_view& rest, Fields& fields) const
    {
        for (int lines = 1; !m_layout.dialect.split(line, fields); ++lines) {
            if (rest.empty() && rest.data() != m_layout.body.data() + m_layout.body.size())
                throw CutInQuotes();
            if (rest.empty() || lines > 50)
                throw m_input.text()
                    ->errorAt(line, "a quote is opened and never closed")
                    .withRemedy("close it, or remove it");
            const std::string_view next = takeLine(rest);
            line = {line.data(), next.data() + next.size()};
        }
        return line;
    }

    void parse(const std::vector<std::string_view>& texts, bool byName)
    {
        m_chunks.assign(texts.size(), {.attributes = std::vector<std::vector<double>>(m_layout.attributes.size()),
                                       .needsNames = byName});
        const bool isPlain = !byName && m_layout.from == 0 && m_layout.to == 1 && m_layout.weight.value_or(2) == 2 &&
                             m_layout.width == (m_layout.weight ? 3 : 2);
        parallelFor(texts.size(), [&](std::size_t index) {
            m_input.throwIfCancelled();
            Chunk& chunk = m_chunks[index];
            Fields fields;
            if (!byName)
                chunk.numbers.reserve(2 * std::size_t(std::ranges::count(texts[index], '\n') + 1));
            for (std::string_view rest = texts[index]; !rest.empty() && chunk.needsNames == byName;) {
                const std::string_view line = takeLine(rest);
                if (!(isPlain && parsePlainLine(line, chunk)) && !isEmptyRow(line) &&
                    !isComment(line, EdgeLayout::commentMarks))
                    parseLine(wholeRow(line, rest, fields), fields, chunk);
            }
            if (!chunk.needsNames)
                m_input.text()->release(texts[index]);
        });
    }

    /// The quick way through the usual line: two integers and any weight, with one separator between them. Returns
    /// false, having added nothing, for any other line.
    bool parsePlainLine(std::string_view line, Chunk& chunk) const
    {
        const char separator = m_layout.dialect.separator;
        const auto takeInteger = [&](bool isLast) -> std::optional<std::uint64_t> {
            const auto size = isLast ? line.size() : std::size_t(std::ranges::find(line, separator) - line.begin());
            const auto number = plainInteger(line.substr(0, size));
            line.remove_prefix(std::min(size + 1, line.size()));
            return number;
        };
        const auto from = takeInteger(false);
        const auto to = takeInteger(!m_layout.weight);
        if (!from || !to)
            return false;
        if (m_layout.weight) {
            const Cell cell =
                line.find(separator) == line.npos ? m_layout.dialect.cell(line) : Cell{Cell::Type::Text, 0};
            if (!cell.isNumber())
                return false;
            chunk.weights.push_back(cell.value);
        }
        chunk.numbers.push_back(*from);
        chunk.numbers.push_back(*to);
        return true;
    }

    void parseLine(std::string_view line, Fields& fields, Chunk& chunk) const
    {
        const TextFile& text = *m_input.text();
        while (fields.size() > m_layout.width && fields.back().empty())
            fields.pop_back();
        if (fields.size() > m_layout.width)
            throw text.errorAt(line, "it has {} fields where the first lines have {}", fields.size(), m_layout.width)
                .withRemedy("put quotes around a name that holds the separator");
        fields.resize(m_layout.width);
        for (const std::string_view id : {fields[m_layout.from], fields[m_layout.to]}) {
            if (id.empty())
                throw text.errorAt(line, "{} does not name two vertices; complete or remove it.", inQuotes(line))
                    .withRemedy("If it is the last line, the file may be cut short");
            if (chunk.needsNames)
                chunk.names.push_back(id);
            else if (const auto number = plainInteger(id))
                chunk.numbers.push_back(*number);
            else
                chunk.needsNames = true;
        }
        if (m_layout.weight) {
            const std::string_view field = fields[*m_layout.weight];
            const Cell cell = m_layout.dialect.cell(field);
            if (!cell.isNumber() && !field.empty())
                throw text.errorAt(line, "the weight {} is not a finite number", inQuotes(field))
                    .withRemedy("correct it, or leave it empty for 1");
            chunk.weights.push_back(field.empty() ? 1 : cell.value);
            chunk.blankWeights += field.empty() ? 1 : 0;
        }
        auto values = chunk.attributes.begin();
        for (const auto& [name, column] : m_layout.attributes)
            (values++)->push_back(m_layout.dialect.cell(fields[column]).value);
        if (m_layout.type)
            chunk.undirected.push_back(isOneOf(fields[*m_layout.type], {"undirected"}));
    }

    /// Numbers the vertices by first appearance. `slotOf` gives an id's place in a table that starts as Labels::none.
    template <typename Id, typename SlotOf>
    std::vector<Id> number(PooledVector<Id> Chunk::*ends, SlotOf slotOf)
    {
        std::vector<Id> ids;
        const auto rowOf = [&](Id id) {
            std::uint32_t& slot = slotOf(id);
            if (slot == Labels::none) {
                slot = std::uint32_t(ids.size());
                ids.push_back(id);
            }
            return slot;
        };
        std::ranges::for_each(m_declared.*ends, rowOf);
        for (Chunk& chunk : m_chunks) {
            for (std::size_t i = 0; i < (chunk.*ends).size(); ++i)
                (i % 2 == 0 ? m_edges.from : m_edges.to).push_back(rowOf((chunk.*ends)[i]));
            chunk.*ends = PooledVector<Id>();
        }
        return ids;
    }

    template <typename Id>
    std::vector<Id> numberByHashing(PooledVector<Id> Chunk::*ends)
    {
        std::unordered_map<Id, std::uint32_t> slots;
        return number(ends, [&](Id id) -> std::uint32_t& { return slots.try_emplace(id, Labels::none).first->second; });
    }

    Labels numberByName()
    {
        std::vector<std::string> names;
        for (const std::string_view id : numberByHashing(&Chunk::names))
            names.push_back(textOf(id));
        std::unordered_map<std::string, std::size_t> spellings;
        for (std::size_t v = 0; v < std::min<std::size_t>(names.size(), 100'000); ++v) {
            if (const auto [other, isNew] = spellings.emplace(toLower(names[v]), v); !isNew) {
                m_input.notice(
                    Phrase::format("Names that differ only in case, such as {} and {}, are separate vertices.",
                                   inQuotes(names[other->second]), inQuotes(names[v])));
                break;
            }
        }
        return names;
    }

    Labels numberByInteger()
    {
        std::uint64_t largest = m_declared.numbers.empty() ? 0 : std::ranges::max(m_declared.numbers);
        std::size_t ends = 0;
        for (const Chunk& chunk : m_chunks) {
            largest = std::max(largest, chunk.numbers.empty() ? 0 : std::ranges::max(chunk.numbers));
            ends += chunk.numbers.size();
        }
        reserveLarge(m_edges.from, ends / 2);
        reserveLarge(m_edges.to, ends / 2);
        if (largest > 4 * ends + 1024)
            return Labels::ofNumbers(numberByHashing(&Chunk::numbers));
        std::vector<std::uint32_t> slots(largest + 1, Labels::none);
        return Labels::ofNumbers(
            number(&Chunk::numbers, [&](std::uint64_t id) -> std::uint32_t& { return slots[id]; }));
    }

    void collectValues()
    {
        const auto append = [](auto& all, const auto& part) { all.insert(all.end(), part.begin(), part.end()); };
        std::vector<bool> undirected;
        if (m_layout.weight)
            reserveLarge(m_edges.weights, m_edges.from.size());
        for (const Chunk& chunk : m_chunks) {
            append(m_edges.weights, chunk.weights);
            append(undirected, chunk.undirected);
            auto values = chunk.attributes.begin();
            for (const auto& [name, column] : m_layout.attributes)
                append(m_edges.attributes[name], *values++);
        }
        const auto count = std::size_t(std::ranges::count(undirected, true));
        m_layout.isDirected &= count < m_edges.from.size();
        m_directed = m_input.options().isDirected(m_layout.isDirected);

        // In a file that mixes both types, an undirected edge becomes an arc each way.
        for (std::size_t e = 0; e < undirected.size() && m_directed && m_layout.isDirected; ++e)
            if (undirected[e])
                m_edges.addReverseOf(e);
    }

    void noticeGuesses()
    {
        if (!m_layout.statesDirection && !m_layout.type)
            assumeDirected(m_input);
        std::size_t blankWeights = 0;
        for (const Chunk& chunk : m_chunks)
            blankWeights += chunk.blankWeights;
        assumeUnitWeights(blankWeights, m_input);
        if (!m_layout.stray.empty())
            m_input.notice(Phrase::format("Skipped line {}, {}, which is not an edge.",
                                          m_input.text()->lineOf(m_layout.stray), inQuotes(m_layout.stray)));
        if (!m_layout.guessedHeader.empty())
            m_input.notice(
                Phrase::format("Took {} as a header, and columns {} and {} as the ends of each edge. --header no "
                               "and --edge-columns overrule that.",
                               inQuotes(m_layout.guessedHeader), m_layout.from + 1, m_layout.to + 1),
                "header");
        if (!m_layout.unused.empty())
            m_input.notice(
                Phrase::format("What follows the two ends, such as {} on line {}, is not used. A name with a "
                               "space in it needs quotes.",
                               inQuotes(m_layout.unused), m_input.text()->lineOf(m_layout.unused)),
                "edge-columns");
        if (!m_layout.weight && !m_layout.attributes.empty())
            m_input.notice(
                Phrase::format(
                    "No column is called weight, so the edges have none. --weights can name a column, such as {}.",
                    inQuotes(m_layout.attributes.begin()->first)),
                "weights");
        // SNAP counts an undirected edge once, whether it lists it once or both ways.
        if (const std::size_t found = m_edges.from.size(); m_layout.declaredEdges > found && !m_input.isExcerpt())
            throw InputError("its header declares {}, and it lists {}; it is cut short.",
                             pluralise(*m_layout.declaredEdges, "edge"), grouped(found))
                .withRemedy("Fetch it again, or correct the header");
    }

    void noticeMutualEdges(const Graph& graph)
    {
        // A pair that is listed both ways shows as a repeated neighbour.
        const Adjacency& arcs = graph.out();
        std::vector<std::uint32_t> lastSeenFrom(graph.vertexCount(), Labels::none);
        std::size_t repeats = 0;
        for (std::uint32_t v = 0; v < graph.vertexCount(); ++v)
            for (const std::uint32_t u : arcs.neighbours.subspan(arcs.offsets[v], arcs.degree(v)))
                repeats += u > v && std::exchange(lastSeenFrom[u], v) == v ? 1 : 0;
        if (repeats > 0)
            m_input.notice(
                Phrase::format("{} the same two vertices as another, as when a pair is listed both ways. Each "
                               "counts; --simplify merges them.",
                               pluralise(repeats, "edge joins", "edges join")),
                "simplify");
    }

    Input& m_input;
    EdgeLayout m_layout;
    std::vector<Chunk> m_chunks;
    std::optional<TextFile> m_vertexFile;
    Chunk m_declared; ///< The ids in that file, one after another.
    Edges m_edges;
    bool m_directed = true;
};

} // namespace

Reader edgeListReader()
{
    return {.format = "edgelist",
            .title = "Edge list",
            .kinds = {Kind::Graph},
            .match = [](const Input& input) { return EdgeLayout::of(input).match; },
            .read = [](Input& input) -> Dataset { return EdgeReader(input).read(); },
            .endings = {".csv", ".tsv", ".txt", ".edges", ".e"},
            .partnersOf = vertexFileOf};
}

} // namespace spectau::io
