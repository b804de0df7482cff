#include "analyses/genes/design.h"

#include "base/error.h"
#include "base/text.h"
#include "data/moments.h"

namespace spectau::genes {
namespace {

using numerics::appendColumns;
using GroupOrder = std::vector<std::uint32_t>;

bool namesControls(const std::string& name)
{
    return std::ranges::any_of(split(name, " _-.:"), [](std::string_view word) {
        return isOneOf(word, {"control", "controls",  "ctrl",  "ctl",   "con",     "wt",   "wildtype",
                              "wild",    "untreated", "untrt", "mock",  "vehicle", "dmso", "normal",
                              "healthy", "baseline",  "sham",  "naive", "no",      "none"});
    });
}

/// With the likeliest reference first.
GroupOrder controlsFirst(const Groups& groups)
{
    GroupOrder order = evenlySpaced(groups.names.size());
    std::ranges::stable_partition(order, [&](std::uint32_t g) { return namesControls(groups.names[g]); });
    return order;
}

std::vector<Groups> groupingsOfSamples(const Table& table)
{
    std::vector<Groups> groupings = Groups::among(table.columnAnnotations);
    std::erase_if(groupings, [](const Groups& groups) { return !groups.numbers.empty() || groups.names.size() < 2; });
    std::ranges::stable_partition(
        groupings, [](const Groups& groups) { return std::ranges::any_of(groups.names, namesControls); });
    return groupings;
}

Groups groupingNamed(const Table& table, std::string_view name)
{
    if (!name.empty())
        return Groups::from(annotationNamed(table.columnAnnotations, name, "between"));
    const std::vector<Groups> groupings = groupingsOfSamples(table);
    if (groupings.empty())
        throw InputError("its samples have no groups to compare").withRemedy("give a --sample-sheet, or --annotate");
    const auto hasControls = [](const Groups& groups) { return std::ranges::any_of(groups.names, namesControls); };
    if (groupings.size() > 1 && std::ranges::count_if(groupings, hasControls) != 1)
        throw InputError("its samples are grouped in several ways")
            .withRemedy("choose one, as in --between {}", inQuotes(comparisonsIn(table)[0].name));
    return groupings[0];
}

/// The order in which B is first and A last. A group's name may itself hold a comma.
GroupOrder orderComparing(std::string_view pair, const Groups& groups)
{
    const auto placeOf = [&](std::string_view name) {
        auto found = std::ranges::find(groups.names, trimmed(name));
        if (found == groups.names.end())
            found = std::ranges::find(groups.names, toLower(trimmed(name)), toLower);
        return std::uint32_t(found - groups.names.begin());
    };
    const std::size_t count = groups.names.size();
    for (std::size_t comma = pair.find(','); comma != std::string_view::npos; comma = pair.find(',', comma + 1)) {
        const std::uint32_t over = placeOf(pair.substr(0, comma));
        const std::uint32_t under = placeOf(pair.substr(comma + 1));
        if (over == count || under == count || over == under)
            continue;
        GroupOrder order{under};
        std::ranges::copy_if(evenlySpaced(count), std::back_inserter(order),
                             [&](std::uint32_t g) { return g != over && g != under; });
        order.push_back(over);
        return order;
    }
    for (const std::string_view name : split(pair, ","))
        if (placeOf(name) == count)
            throw InputError("{} has no group {}; it has {}", inQuotes(groups.title), inQuotes(trimmed(name)),
                             listed(groups.names, 8));
    throw UsageError("--between needs two different groups, as in {}=A,B", groups.title);
}

/// A column for a measurement, or one for each group but the first.
MatrixXd columnsOfFactor(const Groups& groups, const std::vector<std::uint32_t>& samples)
{
    const bool isMeasured = !groups.numbers.empty();
    MatrixXd columns = MatrixXd::Zero(std::ssize(samples), isMeasured ? 1 : std::ssize(groups.names) - 1);
    for (Index i = 0; i < columns.rows(); ++i) {
        const std::uint32_t sample = samples[std::size_t(i)];
        if (isMeasured)
            columns(i, 0) = groups.numbers[sample];
        else if (groups.of[sample] > 0)
            columns(i, groups.of[sample] - 1) = 1;
    }
    return columns;
}

GeneFit fitOfZeros(const MatrixXd& design)
{
    return GeneFit::of(design, VectorXd::Zero(design.rows()), VectorXd::Ones(design.rows()));
}

} // namespace

Design Design::of(const Table& table, const std::string& between, const std::string& adjust, Run& run)
{
    const std::size_t equals = between.find('=');
    const bool namesPair = equals != std::string::npos;
    Groups groups = groupingNamed(table, trimmed(std::string_view(between).substr(0, equals)));
    groups.numbers.clear();
    if (groups.names.size() < 2)
        throw InputError("{} has only one group, so there is nothing to compare", inQuotes(groups.title));
    const GroupOrder order =
        namesPair ? orderComparing(std::string_view(between).substr(equals + 1), groups) : controlsFirst(groups);
    groups.names = Labels(groups.names).picked(order).toVector();
    for (std::uint32_t& group : groups.of)
        group = group == Groups::none ? group : std::uint32_t(std::ranges::find(order, group) - order.begin());

    std::vector<Groups> factors;
    std::vector<std::string> terms;
    for (const std::string_view name : split(adjust, ",")) {
        const Groups& term = factors.emplace_back(Groups::termNamed(table.columnAnnotations, trimmed(name), "adjust"));
        terms.push_back(term.title + (term.numbers.empty() ? " as blocks" : " as a line"));
        if (const std::optional<Message> note = term.noteOnFit(trimmed(name), "adjust"))
            run.tell(*note);
    }

    Design design{.groups = {groups.title, groups.names, {}}, .tested = namesPair ? 1 : std::ssize(order) - 1};
    design.adjustment = joined(terms, " and ");
    std::vector<std::string> leftOut;
    for (std::uint32_t j = 0; j < table.columns(); ++j) {
        const auto isBlank = [j](const Groups& each) { return each.of[j] == Groups::none; };
        if (isBlank(groups) || std::ranges::any_of(factors, isBlank)) {
            leftOut.push_back(table.names[j]);
            continue;
        }
        design.samples.push_back(j);
        design.groups.of.push_back(groups.of[j]);
    }
    if (!leftOut.empty())
        run.warn(Phrase::format("Left out {} with a blank annotation: {}.", pluralise(leftOut.size(), "sample"),
                                listed(leftOut)));
    for (std::uint32_t g = 0; g < order.size(); ++g)
        if (std::ranges::count(design.groups.of, g) == 0)
            throw InputError("no sample of {} has a value for all of --adjust", inQuotes(groups.names[g]));

    design.matrix = MatrixXd::Ones(std::ssize(design.samples), 1);
    const MatrixXd ofGroups = columnsOfFactor(groups, design.samples);
    for (const Groups& factor : factors) {
        appendColumns(design.matrix, columnsOfFactor(factor, design.samples));
        MatrixXd soFar = design.matrix;
        appendColumns(soFar, ofGroups);
        if (fitOfZeros(soFar).effects.tail(ofGroups.cols()).hasNaN())
            throw InputError("{} is confounded with {}, so their effects cannot be told apart", inQuotes(groups.title),
                             inQuotes(factor.title))
                .withRemedy("leave it out of --adjust");
    }
    appendColumns(design.matrix, ofGroups);
    if (fitOfZeros(design.matrix).freedom == 0)
        throw InputError("the groups of {} have no replicates{}, so nothing tells how samples vary by chance",
                         inQuotes(groups.title), factors.empty() ? "" : " beyond what is adjusted for");
    return design;
}

std::size_t Design::smallestGroup() const
{
    std::vector<std::size_t> sizes(groups.names.size());
    for (const std::uint32_t group : groups.of)
        ++sizes[group];
    return tested == 1 ? std::min(sizes.front(), sizes.back()) : std::ranges::min(sizes);
}

std::string Design::comparison() const
{
    return tested == 1 ? fmt::format("{} over {}", groups.names.back(), groups.names.front())
                       : fmt::format("the {} groups of {}", groups.names.size(), groups.title);
}

std::vector<Choice> comparisonsIn(const Table& table)
{
    std::vector<Choice> choices;
    for (const Groups& groups : groupingsOfSamples(table)) {
        const GroupOrder order = controlsFirst(groups);
        // Of many groups, each is offered only against the reference.
        for (std::size_t under = 0; under < (order.size() <= 5 ? order.size() : 1); ++under) {
            for (const std::uint32_t over : order) {
                const std::string pair =
                    fmt::format("{}={},{}", groups.title, groups.names[over], groups.names[order[under]]);
                if (over != order[under])
                    choices.push_back({pair, fmt::format("{}: {} over {}", groups.title, groups.names[over],
                                                         groups.names[order[under]])});
            }
        }
        if (order.size() > 2)
            choices.push_back({groups.title, groups.title + ": any difference"});
    }
    return choices;
}

} // namespace spectau::genes
