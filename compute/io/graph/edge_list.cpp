// Reads the edges of a grid, once edge_roles.cpp has said which columns are what.
//
// Chunks of the file are parsed side by side. Ids that are all plain integers never become strings.

#include "base/large_arrays.h"
#include "base/text.h"
#include "data/direction.h"
#include "io/formats.h"
#include "io/graph/edge_roles.h"
#include "io/graph/graph_builder.h"
#include "io/grid/layouts.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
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

/// A data frame writes whole numbers as 2.0 or 1e+05, once their column has held a missing value.
std::optional<std::uint64_t> wholeNumberInDisguise(std::string_view id)
{
    const double value = id.ends_with(".0") || contains(id, "e+") ? toNumber(id).value_or(-1) : -1;
    return value >= 0 && value < 0x1p53 && value == std::floor(value) ? std::optional(std::uint64_t(value))
                                                                      : std::nullopt;
}

/// The value of 'weight' in a Python dictionary; empty if it has none.
std::string_view weightInDictionary(std::string_view text)
{
    const std::size_t key = std::min(text.find("'weight':"), text.find("\"weight\":"));
    if (key == std::string_view::npos)
        return {};
    text = text.substr(key + 9);
    text = trimmed(text.substr(0, text.find_first_of(",})")));
    return text.substr(text.find('(') + 1); // NumPy writes np.float64(0.5).
}

/// The edges of one chunk. The ends alternate: from, to, from, to.
struct Chunk {
    PooledVector<std::uint64_t> numbers;
    PooledVector<std::string_view> names;
    PooledVector<double> weights;
    std::vector<std::vector<double>> attributes;
    std::vector<std::string_view> types; ///< Of each edge, one for each of the columns of types.
    std::vector<bool> undirected;
    PooledVector<std::uint64_t> loneNumbers; ///< Vertices that a row names with no partner.
    PooledVector<std::string_view> loneNames;
    std::size_t blankWeights = 0;
    std::size_t comments = 0;
    std::string_view disguised; ///< An id such as 2.0.
    bool needsNames = false;
};

class EdgeReader {
public:
    explicit EdgeReader(Input& input) : m_input(input), m_grid(input.grid()), m_layout(EdgeRoles::of(m_grid, input)) {}

    Graph read()
    {
        if (m_grid.firstRows.empty() && m_grid.hasHeader())
            throw InputError("it lists no edges");
        if (m_grid.firstRows.empty() || (m_grid.columns.size() < 2 && m_layout.form != EdgeRoles::Form::Lists))
            throw InputError("it is not an edge list: each line needs the ids of two vertices");
        if (m_layout.form == EdgeRoles::Form::Unclear)
            throw InputError(
                "its rows differ in length, so they may be a vertex and its neighbours, or an edge and more words")
                .withRemedy("give --shape lists or --shape plain. A name with a space in it needs quotes");
        m_layout.report(m_grid, m_input);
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
        handleMirroredEdges();

        Graph graph(std::move(ids), std::move(m_edges), m_directed);
        if (!m_directed && m_layout.isDirected && !m_input.options().pairsOnce)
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
            parse(chunksOfLines(m_grid.body), byName);
        } catch (const CutInQuotes&) {
            parse({m_grid.body}, byName);
        }
    }

    /// Takes further lines off `rest` while the line has a quote open.
    std::string_view wholeRow(std::string_view line, std::string_view& rest, Fields& fields) const
    {
        for (int lines = 1; !m_grid.dialect.split(line, fields); ++lines) {
            if (rest.empty() && rest.data() != m_grid.body.data() + m_grid.body.size())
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
        const bool isPlain = !byName && m_layout.form == EdgeRoles::Form::Columns && m_layout.from == 0 &&
                             m_layout.to == 1 && m_layout.weight.value_or(2) == 2 &&
                             m_layout.width == (m_layout.weight ? 3 : 2);
        parallelFor(texts.size(), [&](std::size_t index) {
            m_input.throwIfCancelled();
            Chunk& chunk = m_chunks[index];
            Fields fields;
            if (!byName)
                chunk.numbers.reserve(2 * std::size_t(std::ranges::count(texts[index], '\n') + 1));
            for (std::string_view rest = texts[index]; !rest.empty() && chunk.needsNames == byName;) {
                const std::string_view line = takeLine(rest);
                if ((isPlain && parsePlainLine(line, chunk)) || isEmptyRow(line))
                    continue;
                if (m_grid.isComment(line))
                    ++chunk.comments;
                else
                    parseLine(wholeRow(m_grid.dialect.separator == ' ' ? withoutRemark(line) : line, rest, fields),
                              fields, chunk);
            }
            if (!chunk.needsNames)
                m_input.text()->release(texts[index]);
        });
    }

    /// The quick way through the usual line: two integers and any weight, with one separator between them. Returns
    /// false, having added nothing, for any other line.
    bool parsePlainLine(std::string_view line, Chunk& chunk) const
    {
        const char separator = m_grid.dialect.separator;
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
            const Cell cell = line.find(separator) == line.npos ? m_grid.dialect.cell(line) : Cell{Cell::Type::Text, 0};
            if (!cell.isNumber())
                return false;
            chunk.weights.push_back(cell.value);
        }
        chunk.numbers.push_back(*from);
        chunk.numbers.push_back(*to);
        return true;
    }

    void addEnd(std::string_view id, PooledVector<std::uint64_t>& numbers, PooledVector<std::string_view>& names,
                Chunk& chunk) const
    {
        if (chunk.needsNames)
            return names.push_back(id);
        std::optional<std::uint64_t> number = plainInteger(id);
        if (!number) {
            number = wholeNumberInDisguise(id);
            chunk.disguised = chunk.disguised.empty() && number ? id : chunk.disguised;
        }
        numbers.push_back(number.value_or(0));
        chunk.needsNames = !number;
    }

    /// A data frame has NA or nothing where a vertex has no partner. Among names, NA is one, unless they are quoted.
    [[nodiscard]] bool isNoPartner(std::string_view id, std::string_view other, std::string_view line) const
    {
        const auto isQuoted = [&](std::string_view field) {
            return field.data() > line.data() && field.data()[-1] == '"';
        };
        return id.empty() || (isOneOf(id, {"na", "nan", "null", "none", "#n/a", "<na>"}) &&
                              (m_grid.columns[m_layout.from].holdsNumbers() || (isQuoted(other) && !isQuoted(id))));
    }

    void parseList(const Fields& fields, Chunk& chunk) const
    {
        const bool byName = chunk.needsNames;
        const std::string_view vertex = fields[0].substr(0, fields[0].size() - (fields[0].ends_with(':') ? 1 : 0));
        if (filledWidth(fields) == 1)
            addEnd(vertex, chunk.loneNumbers, chunk.loneNames, chunk);
        for (const std::string_view neighbour : std::span(fields).subspan(1))
            for (const std::string_view id : {vertex, neighbour})
                if (!neighbour.empty() && chunk.needsNames == byName)
                    addEnd(id, chunk.numbers, chunk.names, chunk);
    }

    void addWeight(std::string_view field, const Dialect& dialect, std::string_view line, Chunk& chunk) const
    {
        const Cell cell = dialect.cell(field);
        if (!cell.isNumber() && !field.empty())
            throw m_input.text()
                ->errorAt(line, "the weight {} is not a finite number", inQuotes(field))
                .withRemedy("correct it, or leave it empty for 1");
        chunk.weights.push_back(field.empty() ? 1 : cell.value);
        chunk.blankWeights += field.empty() ? 1 : 0;
    }

    void parseLine(std::string_view line, Fields& fields, Chunk& chunk) const
    {
        const TextFile& text = *m_input.text();
        if (m_layout.form == EdgeRoles::Form::Lists)
            return parseList(fields, chunk);
        const bool hasDictionary = m_layout.form == EdgeRoles::Form::Dictionaries;
        if (filledWidth(fields) > m_layout.width && !hasDictionary)
            throw text
                .errorAt(line, "it has {} fields where the first lines have {}", filledWidth(fields), m_layout.width)
                .withRemedy("put quotes around a name that holds the separator");
        const bool isShort = fields.size() <= std::max(m_layout.from, m_layout.to);
        fields.resize(m_layout.width);
        const std::string_view from = fields[m_layout.from];
        const std::string_view to = fields[m_layout.to];
        if (isShort || from.empty() || (to.empty() && m_layout.weight && !fields[*m_layout.weight].empty()))
            throw text.errorAt(line, "{} does not name two vertices; complete or remove it.", inQuotes(line))
                .withRemedy("If it is the last line, the file may be cut short");
        if (isNoPartner(to, from, line) || isNoPartner(from, to, line))
            return addEnd(isNoPartner(to, from, line) ? from : to, chunk.loneNumbers, chunk.loneNames, chunk);
        addEnd(from, chunk.numbers, chunk.names, chunk);
        addEnd(to, chunk.numbers, chunk.names, chunk);
        if (hasDictionary)
            return addWeight(weightInDictionary(line), {}, line, chunk);
        if (m_layout.weight)
            addWeight(fields[*m_layout.weight], m_grid.dialect, line, chunk);
        auto values = chunk.attributes.begin();
        for (const auto& [name, column] : m_layout.attributes)
            (values++)->push_back(m_grid.dialect.cell(fields[column]).value);
        for (const auto& [name, column] : m_layout.types)
            chunk.types.push_back(fields[column]);
        if (m_layout.direction)
            chunk.undirected.push_back(isOneOf(fields[*m_layout.direction], {"undirected", "mutual"}));
    }

    /// Numbers the vertices by first appearance. `slotOf` gives an id's place in a table that starts as Labels::none.
    template <typename Id, typename SlotOf>
    std::vector<Id> number(PooledVector<Id> Chunk::*ends, PooledVector<Id> Chunk::*lone, SlotOf slotOf)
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
        for (const Chunk& chunk : m_chunks)
            std::ranges::for_each(chunk.*lone, rowOf);
        return ids;
    }

    template <typename Id>
    std::vector<Id> numberByHashing(PooledVector<Id> Chunk::*ends, PooledVector<Id> Chunk::*lone)
    {
        std::unordered_map<Id, std::uint32_t> slots;
        return number(ends, lone,
                      [&](Id id) -> std::uint32_t& { return slots.try_emplace(id, Labels::none).first->second; });
    }

    Labels numberByName()
    {
        std::vector<std::string> names;
        for (const std::string_view id : numberByHashing(&Chunk::names, &Chunk::loneNames))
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
            largest = std::max(largest, chunk.loneNumbers.empty() ? 0 : std::ranges::max(chunk.loneNumbers));
            ends += chunk.numbers.size();
        }
        reserveLarge(m_edges.from, ends / 2);
        reserveLarge(m_edges.to, ends / 2);
        if (largest > 4 * ends + 1024)
            return Labels::ofNumbers(numberByHashing(&Chunk::numbers, &Chunk::loneNumbers));
        std::vector<std::uint32_t> slots(largest + 1, Labels::none);
        return Labels::ofNumbers(number(&Chunk::numbers, &Chunk::loneNumbers,
                                        [&](std::uint64_t id) -> std::uint32_t& { return slots[id]; }));
    }

    void collectTypes()
    {
        for (std::size_t place = 0; const auto& [name, column] : m_layout.types) {
            EdgeTypes types;
            bool areFew = true;
            for (const Chunk& chunk : m_chunks)
                for (std::size_t i = place; i < chunk.types.size() && areFew; i += m_layout.types.size())
                    areFew = types.add(chunk.types[i]);
            ++place;
            for (std::string& type : types.names)
                type = textOf(type);
            if (areFew)
                m_edges.types[name] = std::move(types);
            else
                m_input.assumptions.push_back(done(Phrase::format(
                    "The column {} is not used, since it has over {} values.", inQuotes(name), EdgeTypes::most)));
        }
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
        collectTypes();
        if (m_layout.weight && m_layout.hasHeader && *m_layout.weight < m_grid.columns.size())
            m_edges.weightKind = weightKindOf(m_grid.columns[*m_layout.weight].name);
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
        if (!m_layout.statesDirection && !m_layout.direction)
            assumeDirected(m_input);
        Chunk all;
        std::size_t lone = 0;
        for (const Chunk& chunk : m_chunks) {
            all.blankWeights += chunk.blankWeights;
            all.comments += chunk.comments;
            all.disguised = all.disguised.empty() ? chunk.disguised : all.disguised;
            lone += chunk.loneNumbers.size() + chunk.loneNames.size();
        }
        if (m_layout.form == EdgeRoles::Form::Dictionaries && all.blankWeights == m_edges.weights.size())
            m_edges.weights.clear();
        else
            assumeUnitWeights(all.blankWeights, m_input);
        if (all.comments > 0)
            m_input.assumptions.emplace_back(Phrase::format("{} among the edges taken as a comment.",
                                                            pluralise(all.comments, "line is", "lines are")));
        if (!all.disguised.empty())
            m_input.assumptions.emplace_back(
                Phrase::format("Ids such as {} are taken as whole numbers.", inQuotes(all.disguised)));
        if (lone > 0 && m_layout.form != EdgeRoles::Form::Lists)
            m_input.tell(done(Phrase::format("{} a vertex with no partner, and no edge.",
                                             pluralise(lone, "row gives", "rows give"))));
        // SNAP counts an undirected edge once, whether it lists it once or both ways.
        if (const std::size_t found = m_edges.from.size(); m_layout.declaredEdges > found && !m_input.isExcerpt())
            throw InputError("its header declares {}, and it lists {}; it is cut short.",
                             pluralise(*m_layout.declaredEdges, "edge"), grouped(found))
                .withRemedy("Fetch it again, or correct the header");
    }

    /// An undirected network is often written with each edge in both directions.
    void handleMirroredEdges()
    {
        if (!m_grid.layout || !m_grid.layout->isUndirected || m_directed || !isMirrored(m_edges))
            return;
        m_edges = withPairsOnce(m_edges);
        m_input.assumptions.emplace_back("Every edge is listed in both directions, and counts once.");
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
                               "counts; --pairs-once or --simplify merges them.",
                               pluralise(repeats, "edge joins", "edges join")),
                "simplify");
    }

    Input& m_input;
    const Grid& m_grid;
    EdgeRoles m_layout;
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
            .match = [](const Input& input) { return EdgeRoles::of(input.grid(), input).match; },
            .read = [](Input& input) -> Dataset { return EdgeReader(input).read(); },
            .endings = {".csv", ".tsv", ".txt", ".edges", ".e"},
            .partnersOf = vertexFileOf,
            .options = gridOptions({"separator", "shape", "edge-columns"})};
}

} // namespace spectau::io
