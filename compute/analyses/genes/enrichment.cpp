#include "analyses/genes/enrichment.h"

#include "analyses/genes/genes.h"
#include "analyses/genes/significance.h"
#include "base/error.h"
#include "base/text.h"
#include "data/moments.h"
#include "io/table/gene_sets.h"

#include <set>
#include <unordered_map>
#include <unordered_set>

namespace spectau::genes {
namespace {

struct EnrichmentParameters {
    std::string file;

    void describe(Describer& describer)
    {
        describer
            .add(file, {"gene-sets", "Gene sets",
                        "A GMT file. Each list of genes is tested for the sets that it has many of"})
            .file()
            .unset("none");
    }
};

/// The names under which the sets know the genes. Several probes may have one, and then count once.
struct Universe {
    std::vector<std::string> names;
    std::unordered_map<std::string, std::uint32_t> places; ///< By the name in capitals.
    std::vector<std::uint32_t> placeOfGene;

    /// Takes the column of names that the sets share most of.
    Universe(const GeneLists& lists, const std::vector<io::GeneSet>& sets, const std::string& file)
        : placeOfGene(lists.names[0].size(), Labels::none)
    {
        std::unordered_set<std::string> known;
        for (const io::GeneSet& set : sets)
            std::ranges::transform(set.genes, std::inserter(known, known.end()), keyOf);
        std::vector<std::ptrdiff_t> matches;
        for (const Labels& column : lists.names)
            matches.push_back(std::ranges::count_if(lists.analysed,
                                                    [&](std::uint32_t i) { return known.contains(keyOf(column[i])); }));
        const auto best = std::ranges::max_element(matches);
        if (*best == 0)
            throw InputError("no gene of {}, such as {}, is among those analysed, such as {}", file,
                             inQuotes(sets[0].genes[0]), inQuotes(lists.names[0][lists.analysed.at(0)]))
                .withRemedy("use sets with the same kind of ids, or add their kind with --gene-sheet");
        const Labels& column = lists.names[std::size_t(best - matches.begin())];
        for (const std::uint32_t i : lists.analysed) {
            if (isOneOf(column[i], {"", "na", "---"}))
                continue;
            const auto [entry, isNew] = places.emplace(keyOf(column[i]), std::uint32_t(names.size()));
            if (isNew)
                names.push_back(column[i]);
            placeOfGene[i] = entry->second;
        }
    }

    /// In capitals, and without an Ensembl version.
    static std::string keyOf(const std::string& name)
    {
        return toUpper(name.starts_with("ENS") ? name.substr(0, name.find('.')) : name);
    }

    [[nodiscard]] std::set<std::uint32_t> placesOf(const io::GeneSet& set) const
    {
        std::set<std::uint32_t> found;
        for (const std::string& gene : set.genes)
            if (const auto entry = places.find(keyOf(gene)); entry != places.end())
                found.insert(entry->second);
        return found;
    }
};

/// The chance of so many or more of a set's genes among those drawn from all.
double hypergeometricTailOf(double overlap, double size, double drawn, double all)
{
    if (overlap <= std::max(0.0, size + drawn - all))
        return 1;
    const auto logChoices = [](double n, double k) {
        return std::lgamma(n + 1) - std::lgamma(k + 1) - std::lgamma(n - k + 1);
    };
    double tail = 0;
    for (auto count = std::int64_t(overlap); count <= std::int64_t(std::min(size, drawn)); ++count) {
        const auto k = double(count);
        const double term = std::exp(logChoices(size, k) + logChoices(all - size, drawn - k) - logChoices(all, drawn));
        tail += term;
        if (term < 1e-17 * tail)
            break;
    }
    return std::min(tail, 1.0);
}

void addEnrichment(Result& result, const GeneLists& lists, const std::string& file, const Run& run)
{
    const std::vector<io::GeneSet> sets = io::readGeneSets(file);
    const Universe universe(lists, sets, std::filesystem::path(file).filename().string());
    std::vector<std::set<std::uint32_t>> members(sets.size());
    std::ranges::transform(sets, members.begin(), [&](const io::GeneSet& set) { return universe.placesOf(set); });
    const auto all = double(universe.names.size());

    std::vector<std::string> titles, setNames, genes;
    std::vector<double> overlaps, sizes, folds, pValues, rates;
    for (std::size_t list = 0; list < lists.members.size(); ++list) {
        run.throwIfCancelled();
        std::vector<bool> isListed(universe.names.size());
        for (const std::uint32_t gene : lists.members[list])
            if (universe.placeOfGene[gene] != Labels::none)
                isListed[universe.placeOfGene[gene]] = true;
        const auto drawn = double(std::count(isListed.begin(), isListed.end(), true));
        std::vector<std::vector<std::string>> shared(sets.size());
        std::vector<double> p(sets.size(), missingValue);
        for (std::size_t s = 0; s < sets.size(); ++s) {
            for (const std::uint32_t place : members[s])
                if (isListed[place])
                    shared[s].push_back(universe.names[place]);
            if (!members[s].empty())
                p[s] = hypergeometricTailOf(double(shared[s].size()), double(members[s].size()), drawn, all);
        }
        const std::vector<double> adjusted = discoveryRatesOf(p);
        for (const std::uint32_t s : risingOrderOf(p)) {
            if (shared[s].empty())
                continue;
            titles.push_back(lists.titles[list]);
            setNames.push_back(sets[s].name);
            genes.push_back(listed(shared[s], 50));
            overlaps.push_back(double(shared[s].size()));
            sizes.push_back(double(members[s].size()));
            folds.push_back(overlaps.back() / sizes.back() * all / drawn);
            pValues.push_back(p[s]);
            rates.push_back(adjusted[s]);
        }
    }
    result.summary.insert(
        result.summary.end(),
        {{"enriched", "Enriched sets",
          std::int64_t(std::ranges::count_if(rates, [](double rate) { return rate <= usualFdr; }))},
         {"gene_sets", "", std::int64_t(std::ranges::count_if(members, [](const auto& set) { return !set.empty(); }))},
         {"universe", "", std::int64_t(all)}});
    result.tables.push_back(TableBuilder("enrichment", "Enrichment")
                                .ids("cluster", "List", std::move(titles))
                                .column("overlap", "In the list", std::move(overlaps))
                                .column("size", "In the set", std::move(sizes))
                                .column("p", "p", std::move(pValues))
                                .column("fdr", "FDR", std::move(rates))
                                .column("fold", "Fold enrichment", std::move(folds))
                                .text("set", "Set", std::move(setNames))
                                .text("genes", "Genes", std::move(genes))
                                .build());
}

std::vector<Labels> namesAmong(const Labels& ids, const std::vector<Annotation>& annotations)
{
    std::vector<Labels> names{ids};
    std::ranges::transform(annotations, std::back_inserter(names), &Annotation::values);
    return names;
}

/// Classes count from 1, by falling size. The many tiny ones of a network say nothing.
GeneLists listsOfClasses(std::vector<Labels> names, const std::vector<double>& classes)
{
    constexpr std::size_t mostLists = 200;
    GeneLists lists{std::move(names), {}};
    for (std::uint32_t i = 0; i < classes.size(); ++i) {
        if (std::isnan(classes[i]))
            continue;
        lists.analysed.push_back(i);
        if (const auto number = std::size_t(classes[i]); number <= mostLists) {
            lists.members.resize(std::max(lists.members.size(), number));
            lists.members[number - 1].push_back(i);
        }
    }
    lists.titles = Labels::numbered(lists.members.size()).toVector();
    return lists;
}

} // namespace

GeneLists listsOfClusters(const Dataset& data, const Settings& settings, const Result& result)
{
    const auto& given = std::get<Table>(data);
    const bool isByColumns = settings.contains("observations") && settings.at("observations") == "columns";
    if (isByColumns != (given.geneAxis == Table::GeneAxis::Columns))
        throw InputError("--gene-sets needs clusters of genes, and these are of samples or cells");
    const Table table = withGenesInRows(given);
    return listsOfClasses(namesAmong(table.ids, table.rowAnnotations), result.table("assignments").column("cluster"));
}

GeneLists listsOfCommunities(const Dataset& data, const Settings& /*settings*/, const Result& result)
{
    const auto& graph = std::get<Graph>(data);
    return listsOfClasses(namesAmong(graph.ids(), graph.annotations()), result.table("vertices").column("value"));
}

GeneLists listsOfHits(const Dataset& data, const Settings& settings, const Result& result)
{
    const Table table = withGenesInRows(std::get<Table>(data));
    const Table& tests = result.table("differential");
    const std::vector<double> rates = tests.column("fdr");
    const std::vector<double> changes = tests.column("log2fc");
    const double limit = settings.contains("fdr") ? toNumber(settings.at("fdr")).value_or(usualFdr) : usualFdr;
    GeneLists lists{namesAmong(table.ids, table.rowAnnotations), risingOrderOf(rates)};
    lists.titles = tests.names.find("t") ? std::vector<std::string>{"up", "down"} : std::vector<std::string>{"hits"};
    lists.members.resize(lists.titles.size());
    for (const std::uint32_t i : lists.analysed)
        if (rates[i] <= limit)
            lists.members[changes[i] < 0 ? 1 : 0].push_back(i);
    return lists;
}

GeneLists listsOfMarkers(const Dataset& data, const Settings& /*settings*/, const Result& result)
{
    const Table table = withGenesInRows(std::get<Table>(data));
    GeneLists lists{namesAmong(table.ids, table.rowAnnotations), {}};
    const std::vector<double> detected = result.table("genes").column("cells");
    for (std::uint32_t i = 0; i < detected.size(); ++i)
        if (detected[i] >= leastCellsOfGene)
            lists.analysed.push_back(i);
    const Table& markers = result.table("markers");
    const std::vector<double> positions = markers.column("position");
    for (std::size_t m = 0; m < positions.size(); ++m) {
        if (m == 0 || markers.ids[m] != lists.titles.back()) {
            lists.titles.push_back(markers.ids[m]);
            lists.members.emplace_back();
        }
        lists.members.back().push_back(std::uint32_t(positions[m]) - 1);
    }
    return lists;
}

Analysis withEnrichment(Analysis analysis, GeneLists (*listsOf)(const Dataset&, const Settings&, const Result&),
                        Parameter::Condition condition)
{
    analysis.parameters.push_back(parametersOf<EnrichmentParameters>()[0]);
    if (!condition.other.empty())
        analysis.parameters.back().conditions.push_back(std::move(condition));
    analysis.run = [inner = std::move(analysis.run), listsOf,
                    parameter = analysis.parameters.back()](const Dataset& data, const Settings& settings, Run& run) {
        const std::string file = parsed<EnrichmentParameters>(settings).file;
        const bool applies = !file.empty() && parameter.appliesWith(settings) && kindOf(data) != Kind::Cube;
        Result result = inner(data, settings, run);
        if (applies)
            addEnrichment(result, listsOf(data, settings, result), file, run);
        return result;
    };
    return analysis;
}

void writeEnrichmentMethods(Methods& methods, const Summary& summary)
{
    if (std::ranges::count(summary, "gene_sets", &SummaryField::key) > 0)
        methods.add(
            fmt::format("Each list of genes was tested for {} gene sets by the hypergeometric tail, against the {} "
                        "genes that were analysed, with Benjamini and Hochberg's adjustment",
                        grouped(std::uint64_t(numberOf(summary, "gene_sets"))),
                        grouped(std::uint64_t(numberOf(summary, "universe")))));
}

} // namespace spectau::genes
