#include "analyses/cluster/coexpression.h"

#include "analyses/cluster/checks.h"
#include "analyses/cluster/pairs.h"
#include "analyses/cluster/shared_cells.h"
#include "base/error.h"
#include "base/text.h"
#include "data/spectral_table.h"
#include "data/topology.h"

#include <mutex>
#include <numeric>
#include <queue>
#include <unordered_map>

namespace spectau::cluster {
namespace {

constexpr std::size_t mostEdges = 30'000'000;

struct CoexpressionParameters {
    enum class Correlation : std::uint8_t { Pearson, Spearman };
    enum class Weight : std::uint8_t { Magnitude, Power, Signed };

    std::optional<double> threshold;
    std::optional<std::int64_t> neighbours;
    Correlation correlation = Correlation::Pearson;
    Weight weight = Weight::Magnitude;
    std::optional<double> power;

    void describe(Describer& describer)
    {
        describer.add(threshold, {"threshold", "Least |r|", "Link the rows that correlate at least so well"})
            .range(0, 1)
            .unset("0.8, or none with neighbours");
        describer
            .add(neighbours, {"neighbours", "Best neighbours", "Link each row only to so many of its best partners"})
            .range(1, 1000)
            .unset("all");
        describer.add(correlation, {"correlation", "Correlation", "Of the values, or of their ranks within each row"},
                      {{"pearson", "Pearson"}, {"spearman", "Spearman"}});
        describer.add(weight,
                      {"edge-weight", "Edge weight", "A signed network links only rows that rise and fall together"},
                      {{"abs", "|r|"}, {"power", "|r| to a power"}, {"signed", "Signed: (1 + r)/2 to a power"}});
        describer.add(power, {"power", "Power", "The soft threshold of WGCNA"})
            .range(1, 100)
            .unset("6, or 12 if signed")
            .onlyWith("edge-weight", {"power", "signed"});
    }

    [[nodiscard]] double least() const { return threshold.value_or(neighbours ? 0 : 0.8); }
    [[nodiscard]] double exponent() const
    {
        return weight == Weight::Magnitude ? 1 : power.value_or(weight == Weight::Signed ? 12 : 6);
    }
};

/// Ties get their mean rank, and missing cells stay so.
void rank(std::span<double> row)
{
    std::vector<double> sorted;
    std::ranges::copy_if(row, std::back_inserter(sorted), [](double value) { return std::isfinite(value); });
    std::ranges::sort(sorted);
    for (double& value : row) {
        if (!std::isfinite(value))
            continue;
        const auto equals = std::ranges::equal_range(sorted, value);
        value = double(equals.begin() - sorted.begin()) + double(equals.size() + 1) / 2;
    }
}

struct Link {
    std::uint32_t a, b;
    float r;

    auto operator<=>(const Link&) const = default;
};

/// What the network would be at each threshold from 0.50 to 0.99.
class Sweep {
public:
    static constexpr int first = 50, count = 50;
    static constexpr float least = first / 100.0F;

    using Counts = std::array<std::size_t, count>;

    explicit Sweep(std::size_t rows) : m_sets(count, DisjointSets(rows)), m_highest(rows, -1), m_roots(rows * count)
    {
        noteRoots();
    }

    /// The highest threshold that a score of at least `least` passes, from 0.
    [[nodiscard]] static std::size_t levelOf(float score)
    {
        return std::size_t(std::min(int(score * 100) - first, count - 1));
    }

    /// Any thread may add the edges that it has found at each level.
    void addEdges(const Counts& counts)
    {
        const std::scoped_lock lock(m_mutex);
        std::ranges::transform(m_edges, counts, m_edges.begin(), std::plus());
    }

    /// False only if join() would change nothing. Any thread may ask, while none joins.
    [[nodiscard]] bool mayJoin(std::size_t a, std::size_t b, std::size_t level) const
    {
        return m_roots[a * count + level] != m_roots[b * count + level];
    }

    void join(const Link& link, std::size_t level)
    {
        for (const std::uint32_t row : {link.a, link.b})
            m_highest[row] = std::max(m_highest[row], int(level));
        // Rows that are joined at one threshold are joined at all below it.
        for (std::size_t at = level + 1; at-- > 0 && m_sets[at].unite(link.a, link.b);)
            ++m_merges[at];
        if (++m_joinsSinceRoots > m_roots.size() / 16)
            noteRoots();
    }

    [[nodiscard]] ResultTable table() const
    {
        std::vector<double> edges(count);
        std::partial_sum(m_edges.rbegin(), m_edges.rend(), edges.rbegin());
        std::vector<double> thresholds;
        std::vector<double> linked;
        std::vector<double> components;
        for (int at = 0; at < count; ++at) {
            thresholds.push_back((first + at) / 100.0);
            linked.push_back(double(std::ranges::count_if(m_highest, [&](int level) { return level >= at; })));
            components.push_back(linked.back() - m_merges[at]);
        }
        return TableBuilder("thresholds", "Thresholds")
            .ids("threshold", "Least |r|", Labels::ofValues(thresholds))
            .column("edges", "Edges", edges)
            .column("vertices", "Linked rows", linked)
            .column("components", "Components", components)
            .build();
    }

private:
    void noteRoots()
    {
        m_joinsSinceRoots = 0;
        for (std::uint32_t row = 0; row < m_highest.size(); ++row)
            for (std::size_t level = 0; level < count; ++level)
                m_roots[std::size_t(row) * count + level] = m_sets[level].rootOf(row);
    }

    std::vector<DisjointSets> m_sets;
    std::vector<int> m_highest;
    std::vector<std::uint32_t> m_roots; ///< Of each row at each level, as they were some joins ago.
    std::size_t m_joinsSinceRoots = 0;
    std::mutex m_mutex;
    Counts m_edges{};
    std::array<double, count> m_merges{};
};

/// Turns the device's distances into correlations over each pair's shared cells, and those into scores.
class Correlator {
public:
    Correlator(const ClusterInput& input, const DistanceInput& distanceInput, const CoexpressionParameters& parameters,
               const Run& run)
        : m_input(distanceInput), m_perSquare(distanceInput.distanceOf(1)),
          m_isSigned(parameters.weight == CoexpressionParameters::Weight::Signed)
    {
        if (input.survey.hasGaps)
            m_shared.emplace(input, run);
        if (input.survey.hasGaps && parameters.correlation == CoexpressionParameters::Correlation::Spearman)
            m_ranks.emplace(input, run);
    }

    /// As the device has it. That is final if no cell is missing.
    [[nodiscard]] float correlationOf(const Near& other) const
    {
        return std::clamp(float(1 - other.distance * m_perSquare), -1.0F, 1.0F);
    }

    /// Of row i with those later rows. One whose magnitude is below both rows' `bars` and the sweep may be inexact.
    std::span<const float> correlations(std::size_t i, std::span<const Near> others, const std::vector<float>& bars)
    {
        m_row.resize(others.size());
        std::ranges::transform(others, m_row.begin(), [&](const Near& other) { return correlationOf(other); });
        if (m_ranks && m_shared)
            rankAnew(i, others, *m_ranks, *m_shared, bars);
        return m_row;
    }

    /// The squared distance within which a pair may reach a row's bar, or count in the sweep. Ranks that are taken anew
    /// may bring any pair there.
    [[nodiscard]] float reachOf(float bar) const
    {
        constexpr double rounding = 1e-5;
        return m_ranks ? HUGE_VALF : float((1 - std::min(bar, Sweep::least) + rounding) / m_input.distanceOf(1));
    }

    /// The squared distance of rows that correlate at -1, if those are linked.
    [[nodiscard]] float mirror() const { return m_isSigned ? HUGE_VALF : float(2 / m_input.distanceOf(1)); }

    /// The highest threshold at which the pair would be linked, were no cell missing. score() is never more.
    /// Ranks and small counts often correlate at just a round threshold, and rounding must not put them below it.
    [[nodiscard]] float plainScore(float r) const { return (m_isSigned ? r : std::abs(r)) + 1e-6F; }

    /// The highest threshold at which the pair is linked.
    [[nodiscard]] float score(const Link& link) const
    {
        return plainScore(m_shared ? m_shared->discounted(link.r, m_shared->count(link.a, link.b)) : link.r);
    }

private:
    /// The device has correlated the ranks within whole rows. That is near enough to pass over most pairs.
    void rankAnew(std::size_t i, std::span<const Near> others, const SharedRanks& ranks, const SharedCells& shared,
                  const std::vector<float>& bars)
    {
        Pieces(others.size(), m_input.dimensions).forEach([&](std::size_t, Range range) {
            std::vector<double> scratch;
            for (std::size_t at = range.begin; at < range.end; ++at) {
                const std::size_t j = others[at].index;
                float& r = m_row[at];
                const std::size_t kept = shared.count(i, j);
                const double reach = std::abs(r) + ranks.mostChange(i, shared.count(i), kept) +
                                     ranks.mostChange(j, shared.count(j), kept);
                if (reach + 1e-4 >= std::min({Sweep::least, bars[i], bars[j]}))
                    r = float(ranks.correlation(i, j, scratch));
            }
        });
    }

    const DistanceInput& m_input;
    double m_perSquare; ///< 1 - r, for a squared distance of 1.
    bool m_isSigned;
    std::optional<SharedCells> m_shared;
    std::optional<SharedRanks> m_ranks;
    std::vector<float> m_row;
};

std::vector<Link> linksIn(const ClusterInput& input, const CoexpressionParameters& parameters, Sweep& sweep, Run& run)
{
    using Offer = std::pair<float, Link>;
    const DistanceInput distanceInput =
        DistanceInput::of(input.observations.values, input.survey, Distance::Pearson, run);
    Correlator correlator(input, distanceInput, parameters, run);
    std::vector<std::priority_queue<Offer, std::vector<Offer>, std::greater<>>> best(
        parameters.neighbours ? distanceInput.count : 0);
    std::vector bars(distanceInput.count, float(parameters.least()));
    std::vector reach(bars.size(), correlator.reachOf(bars.front()));
    std::vector<Link> links;
    const auto visit = [&](std::size_t i, std::span<const Near> others) {
        run.throwIfCancelled();
        const std::span<const float> correlations = correlator.correlations(i, others, bars);
        Sweep::Counts counts{};
        for (std::size_t at = 0; at < others.size(); ++at) {
            const std::size_t j = others[at].index;
            const Link link{std::uint32_t(i), std::uint32_t(j), correlations[at]};
            if (!(correlator.plainScore(link.r) >= std::min({Sweep::least, bars[i], bars[j]})))
                continue;
            const float score = correlator.score(link);
            if (score >= Sweep::least) {
                ++counts[Sweep::levelOf(score)];
                sweep.join(link, Sweep::levelOf(score));
            }
            if (best.empty() && score >= bars[i])
                links.push_back(link);
            for (const std::size_t end : {i, j}) {
                if (best.empty() || !(score >= bars[end]))
                    continue;
                best[end].emplace(score, link);
                if (best[end].size() > std::size_t(*parameters.neighbours)) {
                    best[end].pop();
                    bars[end] = best[end].top().first;
                    reach[end] = correlator.reachOf(bars[end]);
                }
            }
        }
        if (input.survey.hasGaps) // Else sift has counted them.
            sweep.addEdges(counts);
        if (links.size() > mostEdges)
            throw InputError("over {} pairs of rows correlate so well", grouped(mostEdges))
                .withRemedy("raise --threshold, set --neighbours, or keep fewer rows with --top-variable");
    };
    // Most pairs only count in the sweep, and all cores can do that.
    const auto sift = [&](std::size_t i, std::span<Near> others) {
        Sweep::Counts counts{};
        std::size_t kept = 0;
        for (const Near other : others) {
            const float score = correlator.plainScore(correlator.correlationOf(other));
            const std::size_t level = Sweep::levelOf(std::max(score, Sweep::least));
            const std::size_t isSwept = score >= Sweep::least ? 1 : 0;
            counts[level] += isSwept;
            others[kept] = other;
            kept += std::size_t(score >= std::min(bars[i], bars[other.index])) |
                    (isSwept & std::size_t(sweep.mayJoin(i, other.index, level)));
        }
        sweep.addEdges(counts);
        return kept;
    };
    Pairs(distanceInput, run)
        .forEachNear(
            reach, correlator.mirror(), visit,
            [&](double fraction) {
                run.checkpoint({fraction, "correlating rows"});
            },
            input.survey.hasGaps ? nullptr : std::function(sift));
    if (best.empty())
        return links;
    for (auto& own : best)
        for (; !own.empty(); own.pop())
            links.push_back(own.top().second);
    std::ranges::sort(links, {}, [](const Link& link) { return std::uint64_t(link.a) << 32 | link.b; });
    links.erase(std::unique(links.begin(), links.end()), links.end());
    return links;
}

device::Workload coexpressionWorkload(const Dataset& dataset, const CoexpressionParameters& /*parameters*/)
{
    const Array& values = cellsOf(dataset);
    const double pairs = double(values.rows()) * double(values.rows()) / 2;
    return {{{1, 4 * pairs, 2 * pairs * double(values.columns())}},
            4 * double(elementCount(values.shape())),
            1.5e-9 * pairs};
}

Result correlate(const Dataset& dataset, const CoexpressionParameters& parameters, Run& run)
{
    Observations genes = Observations::of(dataset, Orientation::Rows);
    const std::size_t samples = genes.values.columns();
    if (samples < 3)
        throw InputError("a correlation needs at least 3 columns, and it has {}", samples);
    if (samples < 15)
        run.warn(
            Phrase::format("With only {} samples many rows correlate by chance; a network needs 15 or more.", samples));
    if (parameters.correlation == CoexpressionParameters::Correlation::Spearman)
        genes.values = genes.values.mapped(rank);
    else
        warnOfRawCounts(dataset, run);
    const ClusterInput input = ClusterInput::of(std::move(genes), Distance::Pearson, run);
    Sweep sweep(input.survey.rows.size());
    const std::vector<Link> links = linksIn(input, parameters, sweep, run);
    if (links.empty())
        throw InputError("no two rows correlate at {} or more{}", parameters.least(),
                         input.survey.hasGaps ? " over enough shared cells" : "")
            .withRemedy("lower --threshold, or set --neighbours");
    if (input.survey.hasGaps)
        run.tell(done("Cells are missing. Chance gives a higher r over fewer samples, so a pair that lacks some had to "
                      "pass a higher threshold."));

    std::array<std::vector<std::uint32_t>, 2> ends;
    std::array<std::vector<double>, 4> columns;
    DisjointSets sets(input.survey.rows.size());
    for (const Link& link : links) {
        const double base =
            parameters.weight == CoexpressionParameters::Weight::Signed ? (1 + link.r) / 2 : std::abs(link.r);
        columns[0].push_back(std::pow(base, parameters.exponent()));
        columns[1].push_back(link.r);
        for (const std::size_t side : {0, 1}) {
            ends[side].push_back(std::uint32_t(input.survey.rows[side == 0 ? link.a : link.b]));
            columns[2 + side].push_back(ends[side].back() + 1);
        }
        sets.unite(link.a, link.b);
    }
    std::vector<std::uint32_t> sizes = Classes::byKey(sets.roots()).sizes;
    std::erase(sizes, 1);
    const Labels& ids = input.observations.ids;
    return {{{"edges", "Edges", std::int64_t(links.size())},
             {"vertices", "Linked rows", std::reduce(sizes.begin(), sizes.end(), std::int64_t{0})},
             {"components", "Components", std::int64_t(sizes.size())},
             {"threshold", "", parameters.least()},
             {"discounted", "", input.survey.hasGaps}},
            {TableBuilder("edges", "Edges")
                 .ids("source", "From", ids.picked(std::move(ends[0])))
                 .column("weight", "Weight", std::move(columns[0]))
                 .column("r", "r", std::move(columns[1]))
                 .column("source_row", "Its row", std::move(columns[2]))
                 .column("target_row", "The other's row", std::move(columns[3]))
                 .text("target", "To", ids.picked(std::move(ends[1])))
                 .build(ValueType::F32),
             sweep.table()}};
}

void writeNetworkMethods(Methods& methods, const Settings& settings, const Summary& summary)
{
    const auto parameters = parsed<CoexpressionParameters>(settings);
    const bool isSigned = parameters.weight == CoexpressionParameters::Weight::Signed;
    methods.add(fmt::format(
        "Two rows were linked if their {} correlation over the samples that both have was at least {}{}{}",
        capitalised(settings.at("correlation")), parameters.least(), isSigned ? "" : " in magnitude",
        parameters.neighbours ? fmt::format(", and among the {} highest of either", *parameters.neighbours) : ""));
    if (const auto discounted = std::ranges::find(summary, "discounted", &SummaryField::key);
        discounted != summary.end() && discounted->value == SummaryField::Value(true))
        methods.add(
            "A correlation over fewer than all samples also had to be as unlikely by chance as that threshold over "
            "all of them, or to have a chance below one in the number of pairs");
    if (parameters.weight != CoexpressionParameters::Weight::Magnitude)
        methods.add(fmt::format("An edge's weight was {} to the power {} {}", isSigned ? "(1 + r)/2" : "|r|",
                                parameters.exponent(),
                                methods.cite("Zhang B, Horvath S (2005). A general framework for weighted gene "
                                             "co-expression network analysis. Statistical Applications in Genetics and "
                                             "Molecular Biology 4, 17.")));
}

} // namespace

Analysis coexpression()
{
    return Analysis{.name = "coexpression",
                    .title = "Co-expression network",
                    .method =
                        "Links the rows that correlate across the columns. Its table of edges is a graph for the next "
                        "analysis.",
                    .kinds = {Kind::Table},
                    .gives = "The table edges has the pairs of rows that correlate strongly.",
                    .writeMethods = writeNetworkMethods,
                    .check = checkNetwork,
                    .goals = {{"Build a co-expression network"}},
                    .suits = [](const Dataset& data) { return !bandsOf(data); },
                    .feed = Feed{"edges", Kind::Graph, [](const Table& edges) { return Dataset(networkOf(edges)); }}}
        .with(correlate, coexpressionWorkload);
}

Graph networkOf(const Table& edges)
{
    const std::array rows{edges.column("source_row"), edges.column("target_row")};
    const std::array names{edges.ids, edges.rowAnnotations.at(0).values};
    std::vector<std::optional<std::string>> nameOfRow(std::size_t(std::ranges::max(rows[1])) + 1);
    for (const std::size_t side : {0, 1})
        for (std::size_t e = 0; e < edges.rows(); ++e)
            if (std::optional<std::string>& name = nameOfRow.at(std::size_t(rows[side][e])); !name)
                name = names[side][e];

    std::vector<std::uint32_t> vertexOfRow(nameOfRow.size());
    std::vector<std::string> ids;
    std::vector<std::uint64_t> numbers;
    std::unordered_map<std::string, int> uses;
    for (std::size_t row = 0; row < nameOfRow.size(); ++row) {
        if (!nameOfRow[row])
            continue;
        vertexOfRow[row] = std::uint32_t(ids.size());
        const int use = ++uses[*nameOfRow[row]];
        ids.push_back(*nameOfRow[row] + (use > 1 ? fmt::format(" ({})", use) : ""));
        numbers.push_back(row);
    }
    Edges links{.from = {},
                .to = {},
                .weights = edges.column("weight"),
                .attributes = {{"r", edges.column("r")}},
                .weightKind = WeightKind::Strength};
    for (std::size_t e = 0; e < edges.rows(); ++e) {
        links.from.push_back(vertexOfRow[std::size_t(rows[0][e])]);
        links.to.push_back(vertexOfRow[std::size_t(rows[1][e])]);
    }
    return {std::move(ids), std::move(links), false, {{"row", Labels::ofNumbers(std::move(numbers))}}};
}

} // namespace spectau::cluster
