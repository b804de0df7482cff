// Steps that keep some of a table's genes or samples.

#include "base/error.h"
#include "base/text.h"
#include "data/groups.h"
#include "data/moments.h"
#include "steps/table/table_steps.h"

#include <algorithm>
#include <numbers>
#include <unordered_map>

namespace spectau::steps {
namespace {

using Indices = std::vector<std::uint32_t>;

/// Throws InputError, which names the flag, if no row is kept.
Table rowsWhere(const Table& table, std::string_view flag, const std::function<bool(std::size_t)>& isKept)
{
    Indices rows = evenlySpaced(table.rows());
    std::erase_if(rows, std::not_fn(isKept));
    if (rows.empty())
        throw InputError("--{} leaves no row", flag);
    return rows.size() == table.rows() ? table : table.picked(rows, evenlySpaced(table.columns()));
}

/// They keep their order. A score of NaN is never among them.
Table highestRows(const Table& table, const std::vector<double>& scores, std::int64_t count, std::string_view flag)
{
    Indices order = evenlySpaced(table.rows());
    std::erase_if(order, [&](std::uint32_t i) { return std::isnan(scores[i]); });
    std::ranges::stable_sort(order, std::greater(), [&](std::uint32_t i) { return scores[i]; });
    order.resize(std::min(order.size(), std::size_t(count)));
    std::ranges::sort(order);
    return rowsWhere(table, flag, [&](std::size_t i) { return std::ranges::binary_search(order, i); });
}

/// "name=a,b": an annotation of the columns, and some of its groups.
struct GroupChoice {
    Groups groups;
    Indices chosen = {};

    static GroupChoice of(const Table& table, std::string_view text, std::string_view flag)
    {
        const std::size_t sign = std::min(text.find('='), text.size());
        GroupChoice choice{Groups::from(annotationNamed(table.columnAnnotations, trimmed(text.substr(0, sign)), flag))};
        const std::vector<std::string>& names = choice.groups.names;
        const std::string_view values = trimmed(text.substr(std::min(sign + 1, text.size())));
        for (const std::string_view value :
             std::ranges::count(names, values) > 0 ? std::vector{values} : split(values, ",")) {
            const auto found = std::ranges::find(names, value);
            if (found == names.end())
                throw InputError("--{} names the group {}, and {} has only {}", flag, inQuotes(value),
                                 choice.groups.title, listed(names, 20));
            choice.chosen.push_back(std::uint32_t(found - names.begin()));
        }
        return choice;
    }
};

struct SampleParameters {
    std::string dropped;
    std::string kept;

    void describe(Describer& describer)
    {
        describer
            .add(dropped, {"drop-samples", "Drop",
                           "Leave out the samples of these groups of an annotation, as in tissue=liver,lung"})
            .unset("none")
            .naming = Parameter::Naming::ColumnGroup;
        describer.add(kept, {"only-samples", "Keep only", "Keep only the samples of these groups"})
            .unset("all")
            .naming = Parameter::Naming::ColumnGroup;
    }
    [[nodiscard]] std::string sentence() const
    {
        const std::string keeping = kept.empty() ? "" : fmt::format("only those with {} were kept", kept);
        return dropped.empty()
                   ? (kept.empty() ? "" : "Of the samples, " + keeping)
                   : fmt::format("Samples with {} were left out{}", dropped, kept.empty() ? "" : ", and " + keeping);
    }
};

std::optional<Table> chooseSamples(const Table& table, const SampleParameters& parameters, Effects& /*effects*/)
{
    if (parameters.sentence().empty())
        return std::nullopt;
    Indices columns = evenlySpaced(table.columns());
    for (const bool keeps : {false, true}) {
        const std::string& text = keeps ? parameters.kept : parameters.dropped;
        const std::string_view flag = keeps ? "only-samples" : "drop-samples";
        if (text.empty())
            continue;
        const GroupChoice choice = GroupChoice::of(table, text, flag);
        if (choice.chosen.empty())
            throw UsageError("--{} needs an annotation and its groups, as in tissue=liver,lung", flag);
        std::erase_if(columns, [&](std::uint32_t j) {
            return (std::ranges::count(choice.chosen, choice.groups.of[j]) > 0) != keeps;
        });
        if (columns.empty())
            throw InputError("--{} leaves no sample", flag);
    }
    return table.picked(evenlySpaced(table.rows()), columns);
}

struct FilterParameters {
    std::optional<double> mostMissing;
    std::optional<double> leastCpm;
    std::int64_t leastSamples = 2;

    void describe(Describer& describer)
    {
        describer
            .add(mostMissing, {"max-missing", "Missing, at most (%)",
                               "Leave out rows with a larger percentage of missing cells; 20 is usual"})
            .range(0, 100)
            .unset("any");
        describer
            .add(leastCpm, {"min-cpm", "Minimum CPM",
                            "Keep rows that reach so many counts per million in enough samples; 1 is usual"})
            .range(0, 1e6)
            .unset("any");
        describer
            .add(leastSamples,
                 {"min-samples", "In so many samples",
                  "In how many samples a row must reach that CPM; usually the size of the smallest group"})
            .range(1, 1e9)
            .onlyWith("min-cpm");
    }
    [[nodiscard]] std::string sentence() const
    {
        std::vector<std::string> tests;
        if (mostMissing)
            tests.push_back(fmt::format("at most {}% of their cells missing", *mostMissing));
        if (leastCpm)
            tests.push_back(fmt::format("a CPM of {} or more in at least {}", *leastCpm,
                                        pluralise(std::size_t(leastSamples), "sample")));
        return tests.empty() ? "" : fmt::format("Rows with {} were kept", joined(tests, " and "));
    }
};

std::optional<Table> filterRows(const Table& table, const FilterParameters& parameters, Effects& /*effects*/)
{
    if (parameters.sentence().empty())
        return std::nullopt;
    const double cpm = parameters.leastCpm.value_or(0);
    const std::vector<double> sums = cpm > 0 ? librarySizesOf(table, "min-cpm") : std::vector<double>(table.columns());
    std::vector<double> missing(table.rows());
    std::vector<std::int64_t> reaching(table.rows());
    forEachStored(table.values, [&](std::size_t i, std::size_t j, double value) {
        missing[i] += std::isfinite(value) ? 0 : 1;
        reaching[i] += std::isfinite(value) && value > 0 && 1e6 * value >= cpm * sums[j] ? 1 : 0;
    });
    return rowsWhere(table, cpm > 0 ? "min-cpm" : "max-missing", [&](std::size_t i) {
        return 100 * missing[i] <= parameters.mostMissing.value_or(100) * double(table.columns()) &&
               (cpm == 0 || reaching[i] >= parameters.leastSamples);
    });
}

struct ListParameters {
    std::string genes;

    void describe(Describer& describer)
    {
        describer
            .add(genes, {"keep-genes", "Genes",
                         "Ids or symbols to keep, in any case, with commas, spaces or line breaks between them"})
            .unset("all");
    }
    [[nodiscard]] std::string sentence() const
    {
        return genes.empty() ? "" : "Only the genes of a given list were kept";
    }
};

std::optional<Table> keepListed(const Table& table, const ListParameters& parameters, Effects& effects)
{
    if (parameters.genes.empty())
        return std::nullopt;
    // An id goes before an annotation of the same text. GEO puts /// between the symbols of one probe.
    std::unordered_map<std::string, Indices> byId;
    std::unordered_map<std::string, Indices> byAnnotation;
    for (std::uint32_t i = 0; i < table.rows(); ++i) {
        const std::string id = toLower(table.ids[i]);
        byId[id].push_back(i);
        for (const std::string_view part : contains(id, "//") ? split(id, "/") : std::vector<std::string_view>())
            byId[std::string(part)].push_back(i);
        for (const Annotation& annotation : table.rowAnnotations) {
            const std::string text = toLower(annotation.values[i]);
            for (const std::string_view part : split(text, contains(text, "//") ? "/" : ""))
                byAnnotation[std::string(part)].push_back(i);
        }
    }
    std::vector<bool> isKept(table.rows());
    const auto keep = [&](std::string_view name) {
        const std::string key = toLower(name);
        const Indices& rows = byId.contains(key) ? byId[key] : byAnnotation[key];
        for (const std::uint32_t i : rows)
            isKept[i] = true;
        return !rows.empty();
    };
    std::vector<std::string> unknown;
    for (const std::string_view item : split(parameters.genes, ",;\t\r\n\""))
        if (!keep(item))
            for (const std::string_view word : split(item, " "))
                if (!keep(word))
                    unknown.emplace_back(word);
    if (std::ranges::count(isKept, true) == 0)
        throw InputError(
            "none of --keep-genes is in the table, whose ids are such as {}; for symbols, add a --gene-sheet first",
            inQuotes(table.ids[0]));
    if (!unknown.empty())
        effects.warnings.push_back(
            {Phrase::format("{} not found: {}.", pluralise(unknown.size(), "listed gene was", "listed genes were"),
                            listed(unknown, 100))});
    return rowsWhere(table, "keep-genes", [&](std::size_t i) { return bool(isKept[i]); });
}

struct VariableParameters {
    std::optional<std::int64_t> count;

    void describe(Describer& describer)
    {
        describer
            .add(count, {"top-variable", "Rows to keep",
                         "Keep so many rows of the largest variance: 500 is usual for samples, 2,000 for cells"})
            .range(1, 1e9)
            .unset("all");
    }
    [[nodiscard]] std::string sentence() const
    {
        return count ? fmt::format("The {} of largest variance were kept", pluralise(std::size_t(*count), "row")) : "";
    }
};

/// The z that this share of a normal distribution exceeds; 0 for a half or more.
double upperNormalQuantile(double share)
{
    double z = 0;
    for (int bit = 2; bit > -30; --bit)
        if (const double next = z + std::ldexp(1, bit); std::erfc(next / std::numbers::sqrt2) / 2 > share)
            z = next;
    return z;
}

/// How many times the true variance that of so many cells is, when chance raises it by z (Wilson and Hilferty's χ²).
double chanceFactorOf(double cells, double z)
{
    const double spread = 2 / (9 * (cells - 1));
    return std::pow(1 - spread + z * std::sqrt(spread), 3);
}

std::optional<Table> keepVariable(const Table& table, const VariableParameters& parameters, Effects& /*effects*/)
{
    if (!parameters.count)
        return std::nullopt;
    // The variance of a few cells is often large by chance. A row with under half of its cells is marked down, so that
    // chance brings it among those kept no more often than a complete row.
    const double z = upperNormalQuantile(double(*parameters.count) / double(table.rows()));
    const auto all = double(table.columns());
    std::vector<double> variances(table.rows());
    std::ranges::transform(Moments::ofRows(table.values), variances.begin(), [&](const Moments& row) {
        const double discount = 2 * row.count < all ? chanceFactorOf(row.count, z) / chanceFactorOf(all, z) : 1;
        return row.variance() / std::fmax(discount, 1);
    });
    return highestRows(table, variances, *parameters.count, "top-variable");
}

struct DifferenceParameters {
    std::optional<std::int64_t> count;
    std::string between;

    void describe(Describer& describer)
    {
        describer
            .add(count, {"top-different", "Rows to keep",
                         "Keep so many rows that differ most between two groups, by Welch's t. This explores, and "
                         "tests nothing"})
            .range(1, 1e9)
            .unset("all");
        describer
            .add(between,
                 {"between", "Between", "An annotation with two groups, or two groups of one, as in tissue=liver,lung"})
            .unset("the first with two")
            .onlyWith("top-different")
            .naming = Parameter::Naming::ColumnAnnotation;
    }
    [[nodiscard]] std::string sentence() const
    {
        return count ? fmt::format(
                           "For exploration only, the {} with the largest Welch's t between two groups{} were kept",
                           pluralise(std::size_t(*count), "row"), between.empty() ? "" : " (" + between + ")")
                     : "";
    }
};

GroupChoice twoGroupsOf(const Table& table, const std::string& between)
{
    for (const Groups& groups : between.empty() ? Groups::among(table.columnAnnotations) : std::vector<Groups>())
        if (groups.names.size() == 2)
            return {groups, {0, 1}};
    if (between.empty() && table.columnAnnotations.empty())
        throw InputError("--top-different needs two groups of samples")
            .withRemedy("add a --sample-sheet, or annotate them, first");
    GroupChoice choice = between.empty() ? GroupChoice{Groups::from(table.columnAnnotations[0])}
                                         : GroupChoice::of(table, between, "between");
    if (choice.chosen.empty() && choice.groups.names.size() == 2)
        choice.chosen = {0, 1};
    if (choice.chosen.size() != 2 || choice.chosen[0] == choice.chosen[1])
        throw InputError("--between must name two groups, as in {}=a,b; it has {}", choice.groups.title,
                         listed(choice.groups.names, 20));
    return choice;
}

std::optional<Table> keepDifferent(const Table& table, const DifferenceParameters& parameters, Effects& effects)
{
    if (!parameters.count)
        return std::nullopt;
    const GroupChoice choice = twoGroupsOf(table, parameters.between);
    std::vector<std::vector<Moments>> sides;
    for (const std::uint32_t group : choice.chosen) {
        Indices columns = evenlySpaced(table.columns());
        std::erase_if(columns, [&](std::uint32_t j) { return choice.groups.of[j] != group; });
        if (columns.size() < 2)
            throw InputError("--top-different needs two samples in each group, and {} has one",
                             inQuotes(choice.groups.names[group]));
        sides.push_back(Moments::ofRows(table.values.picked({evenlySpaced(table.rows()), columns})));
    }
    std::vector<double> scores(table.rows());
    std::ranges::transform(sides[0], sides[1], scores.begin(), [](const Moments& a, const Moments& b) {
        // The score is about -2 ln p. It puts complete rows in the order of |t|, and asks more of a row with gaps.
        const double t = (a.mean - b.mean) / std::sqrt(a.variance() / a.count + b.variance() / b.count);
        const double freedom = 2 * (std::min(a.count, b.count) - 1);
        return freedom * std::log1p(t * t / freedom);
    });
    effects.warnings.push_back(
        {Phrase::format("Exploratory: the rows were picked for differing between {} and {} of {}, "
                        "so those groups would come apart even in pure noise.",
                        inQuotes(choice.groups.names[choice.chosen[0]]),
                        inQuotes(choice.groups.names[choice.chosen[1]]), choice.groups.title)});
    return highestRows(table, scores, *parameters.count, "top-different");
}

} // namespace

Step sampleChoice()
{
    return onGenes(Step{"samples", "Drop samples", Kind::Table, {}, true}.with(chooseSamples));
}

Step rowFilter()
{
    return onGenes(Step{"filter", "Filter rows", Kind::Table, {{"max-missing", "20"}}, true}.with(filterRows));
}

Step geneList()
{
    return onGenes(Step{"keep-genes", "Keep a list of genes", Kind::Table, {}, true}.with(keepListed));
}

Step mostVariable()
{
    return onGenes(
        Step{"top-variable", "Most variable genes", Kind::Table, {{"top-variable", "500"}}, true}.with(keepVariable));
}

Step mostDifferent()
{
    return onGenes(Step{"top-different", "Most different genes", Kind::Table, {}, true}.with(keepDifferent));
}

} // namespace spectau::steps
