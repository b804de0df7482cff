#include "ui/figures/table/heat_map.h"

#include "analyses/common/result_views.h"
#include "base/text.h"
#include "data/moments.h"
#include "ui/figures/common/groupings.h"
#include "ui/figures/common/panels.h"

#include <fmt/core.h>

#include <algorithm>

namespace spectau::ui {
namespace {

using Indices = std::vector<std::uint32_t>;

constexpr std::size_t usualStrips = 3;
constexpr std::size_t mostStrips = 8;

/// All that is known of the rows, or of the columns.
struct Side {
    Domain domain;
    Labels labels;
    std::vector<Annotation> annotations;
    std::vector<Groups> groupings = Groups::among(annotations);
    Indices items = {};                  ///< Which of the dataset's they are, if not all.
    std::optional<Groups> clusters = {}; ///< If this side was clustered.
    std::vector<double> scores = {};     ///< For the order within a cluster.
    Indices leaves = {};                 ///< From left to right, if it has a tree.
    Table merges = {};
    std::vector<std::string> treeScales = {}; ///< The choices of the control `values` whose distances are the tree's.

    [[nodiscard]] bool suits(const std::string& scale) const
    {
        return leaves.empty() || std::ranges::count(treeScales, scale) > 0;
    }

    /// Takes the tree whose tables have that prefix, if the result has it.
    void takeTree(const Result& result, const std::string& prefix, std::vector<std::string> scales)
    {
        if (!result.has(prefix + "merges"))
            return;
        merges = result.table(prefix + "merges");
        leaves.clear();
        for (const double number : result.table(prefix + "order").column("number"))
            leaves.push_back(std::uint32_t(number - 1));
        treeScales = std::move(scales);
    }

    [[nodiscard]] std::string plural() const { return domain == Domain::Rows ? "rows" : "columns"; }

    [[nodiscard]] Parameter orderControl(const Nouns& nouns) const
    {
        const std::string start = nouns.inText(capitalised(plural())) + " ";
        std::vector<Choice> choices;
        if (!leaves.empty())
            choices.push_back({"tree", start + "by tree"});
        else if (clusters)
            choices.push_back({"clusters", start + "by cluster"});
        choices.push_back({"file", start + "as given"});
        return groupControl(plural(), "Order of the " + nouns.inText(plural()), choices, groupings, start + "by ");
    }
};

struct Subject {
    Side rows;
    Side columns;
    Array values;
    Nouns nouns;
    QString quantity = "Value";
    QString title = {};
    std::optional<Side> scaledColumns = {}; ///< The columns with their tree of row z-scores.

    [[nodiscard]] const Side& columnsFor(const std::string& scale) const
    {
        return scale == "z" && scaledColumns ? *scaledColumns : columns;
    }
};

/// What is in no group comes last. What the clustering has left out is not shown.
Indices orderOf(const Side& side, const std::string& choice)
{
    Indices order = evenlySpaced(side.labels.size());
    if (side.clusters)
        std::erase_if(order, [&of = side.clusters->of](std::uint32_t i) { return of[i] == Groups::none; });
    if (choice == "tree") {
        Indices places(side.labels.size(), Groups::none);
        for (std::uint32_t place = 0; place < side.leaves.size(); ++place)
            places[side.leaves[place]] = place;
        std::ranges::stable_sort(order, {}, [&](std::uint32_t i) { return places[i]; });
    } else if (choice == "clusters" && side.clusters) {
        std::ranges::stable_sort(order, {}, [&, &of = side.clusters->of](std::uint32_t i) {
            return std::pair(of[i], side.scores.empty() ? 0 : std::fmin(side.scores[i], HUGE_VAL));
        });
    } else if (const Groups* groups = chosenGroups(side.groupings, choice)) {
        std::ranges::stable_sort(order, {}, [&](std::uint32_t i) { return groups->of[i]; });
    }
    return order;
}

void addTree(Margin& margin, const Side& side)
{
    Indices places(side.labels.size());
    for (std::uint32_t place = 0; place < side.leaves.size(); ++place)
        places[side.leaves[place]] = place;
    const std::size_t below = side.clusters ? side.leaves.size() - side.clusters->names.size() : 0;
    std::vector<Margin::Branch> branches;
    side.merges.values.forEachRow({0, side.merges.rows()}, [&](std::size_t, std::span<double> merge) {
        const auto childOf = [&](double node) -> Margin::Branch::Child {
            if (node < 0)
                return {double(places.at(std::size_t(-node) - 1) + 1), 0, 1};
            const Margin::Branch& own = branches.at(std::size_t(node) - 1);
            return {(own.children[0].position + own.children[1].position) / 2, own.height, own.leaves};
        };
        const std::array children{childOf(merge[0]), childOf(merge[1])};
        branches.push_back({children, float(merge[2]), children[0].leaves + children[1].leaves});
    });
    if (side.clusters && !branches.empty())
        margin.cut =
            ((below > 0 ? branches[below - 1].height : 0) + branches[std::min(below, branches.size() - 1)].height) / 2;
    margin.branches = SharedSpan<const Margin::Branch>(std::move(branches));
}

/// Clusters are told by their numbers, on two greys in turn. Once one has a name, they have colours and a legend.
Margin::Strip clusterStripOf(const Groups& clusters, const Indices& order, bool areAdjacent)
{
    Margin::Strip strip = stripOf(clusters, order, 0);
    Indices members;
    std::vector<QRgb> greys;
    for (const std::uint32_t i : order) {
        const bool startsAnother = !members.empty() && members.back() != clusters.of[i];
        const QRgb last = greys.empty() ? 0xFFD4D4D4 : greys.back();
        greys.push_back(startsAnother ? (last == 0xFFD4D4D4 ? 0xFFA8A8A8 : 0xFFD4D4D4) : last);
        members.push_back(clusters.of[i]);
    }
    strip.mark = textsOf(Labels::numbered(clusters.names.size()).picked(members));
    if (areAdjacent &&
        std::ranges::all_of(clusters.names, [](const std::string& name) { return toInteger(name).has_value(); })) {
        strip.colours = SharedSpan<const QRgb>(std::move(greys));
        strip.legend.clear();
    }
    return strip;
}

Margin marginOf(const Side& side, const Indices& order, const Settings& settings)
{
    Margin margin;
    const std::string& choice = settings.at(side.plural());
    const Groups* ordering = chosenGroups(side.groupings, choice);
    std::size_t colours = 0;
    if (side.clusters && side.clusters->names.size() > 1) {
        margin.strips.push_back(clusterStripOf(*side.clusters, order, choice == "tree" || choice == "clusters"));
        colours = margin.strips.back().legend.size();
    }
    const std::string& bars = settings.at("bars");
    for (const Groups& groups : side.groupings) {
        const bool isUsual = bars == "usual" && side.domain == Domain::Columns &&
                             &groups < side.groupings.data() + usualStrips &&
                             (!groups.numbers.empty() || groups.names.size() <= distinctColours) &&
                             &*std::ranges::find(side.groupings, groups.of, &Groups::of) == &groups;
        if (&groups == ordering || isUsual ||
            (bars == "all" && side.domain == Domain::Columns && &groups < side.groupings.data() + mostStrips) ||
            &groups == chosenGroups(side.groupings, bars)) {
            margin.strips.push_back(stripOf(groups, order, colours));
            colours += groups.numbers.empty() ? groups.names.size() : 1;
        }
    }
    if (choice == "tree")
        addTree(margin, side);
    const Groups* parted = ordering                            ? (ordering->numbers.empty() ? ordering : nullptr)
                           : side.clusters && choice != "file" ? &*side.clusters
                                                               : nullptr;
    for (std::size_t place = 1; parted && place < order.size(); ++place)
        if (parted->of[order[place]] != parted->of[order[place - 1]])
            margin.gaps.push_back(place);
    return margin;
}

std::vector<std::size_t> search(const Side& side, const Indices& order, const std::string& text)
{
    std::vector<Labels> columns{side.labels.picked(order)};
    for (const Annotation& annotation : side.annotations)
        columns.push_back(annotation.values.picked(order));
    return rowsMatching(columns, text);
}

Link linkOf(const Side& side, Indices order)
{
    for (std::uint32_t& item : order)
        item = side.items.empty() ? item : side.items[item];
    return {side.domain, SharedSpan<const std::uint32_t>(std::move(order))};
}

Figure draw(const std::shared_ptr<const Subject>& subject, const Settings& settings)
{
    const Indices rows = orderOf(subject->rows, settings.at("rows"));
    const std::string& scale = settings.at("values");
    const Side& columnSide = subject->columnsFor(scale);
    const Indices columns = orderOf(columnSide, settings.at("columns"));
    const auto values = SharedSpan<double>::allocate(rows.size() * columns.size());
    Pieces(rows.size(), columns.size()).forEach([&](std::size_t, Range range) {
        std::vector<double> row(subject->values.columns());
        for (std::size_t place = range.begin; place < range.end; ++place) {
            subject->values.readRows({rows[place], rows[place] + 1}, row.data());
            if (scale != "given")
                standardise(row, scale == "z");
            std::ranges::transform(columns, &values[place * columns.size()], [&](std::uint32_t j) { return row[j]; });
        }
    });
    Image image{
        .rows = rows.size(),
        .columns = columns.size(),
        .values = values,
        .quantity = scale == "given" ? subject->quantity
                                     : subject->nouns.in(scale == "z" ? "Row z-score" : "From the row's mean"),
        .hasSquareCells = false,
        .rowLink = linkOf(subject->rows, rows),
        .columnLink = linkOf(subject->columns, columns),
        .margins = std::make_shared<const Margins>(
            Margins{marginOf(subject->rows, rows, settings), marginOf(columnSide, columns, settings)}),
        .hooks = {.search = [=](const QString& text) { return search(subject->rows, rows, text.toStdString()); }}};
    if (subject->rows.clusters)
        image.hooks.clusterOf = [=](std::size_t place) {
            const std::vector<std::uint32_t>& of = subject->rows.clusters->of;
            std::vector<std::uint8_t> flags(of.size());
            QStringList names;
            for (const std::uint32_t row : rows) {
                flags[row] = of[row] == of[rows[place]] ? 1 : 0;
                if (flags[row] != 0)
                    names << qText(subject->rows.labels[row]);
            }
            return std::pair(IndexSet(std::move(flags)), names);
        };
    chooseColours(image);
    Panel panel{subject->title,
                axisOf(subject->nouns.in("Column"), shortened(subject->columns.labels).picked(columns)),
                axisOf(subject->nouns.in("Row"), subject->rows.labels.picked(rows)),
                {},
                image};
    panel.x.slantsLabels = true;
    panel.y.isReversed = true;
    panel.x.showsTitle = panel.y.showsTitle = false;
    for (const Side* side : {&subject->rows, &columnSide})
        if (settings.at(side->plural()) == "tree" && !side->suits(scale))
            panel.note =
                subject->nouns.in(qText(fmt::format("the tree of the {} is of the values as given", side->plural())));
    return {
        "Heat map", "Heat map", {panel}, {880, subject->rows.clusters || subject->columns.clusters ? 700.0 : 520.0}};
}

Figure heatMapOf(Subject subject, const std::string& scale)
{
    Parameter values = subject.nouns.inForm(groupControl(
        "values", "Values", {{"z", "Row z-scores"}, {"centred", "Rows centred"}, {"given", "Values as given"}}));
    values.initial = scale;
    std::vector<Groups> all = subject.columns.groupings;
    all.insert(all.end(), subject.rows.groupings.begin(), subject.rows.groupings.end());
    std::vector<Choice> bars{{"usual", "Main annotations"}, {"none", "No annotations"}};
    bars.resize(all.empty() ? 1 : 2);
    if (subject.columns.groupings.size() > 1)
        bars.push_back({"all", "All annotations"});
    std::vector<Parameter> controls{values, subject.rows.orderControl(subject.nouns),
                                    subject.columns.orderControl(subject.nouns),
                                    groupControl("bars", "Annotations", bars, all, "Annotation: ")};
    return figureOf({.controls = std::move(controls),
                     .make = [shared = std::make_shared<const Subject>(std::move(subject))](
                                 const Settings& settings, const Settings&) { return draw(shared, settings); },
                     .settingsKey = "view of the heat map"});
}

Subject subjectOf(const Table& table, const Array& values, const Nouns& nouns)
{
    return {{Domain::Rows, table.ids, table.rowAnnotations},
            {Domain::Columns, table.names, table.columnAnnotations},
            values,
            nouns};
}

} // namespace

Margin::Strip stripOf(const Groups& groups, const Indices& order, std::size_t firstColour)
{
    const std::size_t count = groups.names.size();
    const auto colourOf = [&](std::size_t group) {
        if (group == Groups::none)
            return groupColour(group);
        if (groups.numbers.empty())
            return barColour(group + firstColour);
        // A measurement runs from pale to the strip's own colour.
        const QRgb full = barColour(firstColour);
        const double share = std::lerp(0.12, 1.0, double(group) / double(count - 1));
        const auto channel = [&](int value) { return int(std::lerp(255.0, double(value), share)); };
        return qRgb(channel(qRed(full)), channel(qGreen(full)), channel(qBlue(full)));
    };
    std::vector<QRgb> colours;
    Indices members;
    for (const std::uint32_t i : order) {
        members.push_back(groups.of[i]);
        colours.push_back(colourOf(groups.of[i]));
    }
    Margin::Strip strip{.name = qText(headingOf(groups)),
                        .colours = SharedSpan<const QRgb>(std::move(colours)),
                        .text = textsOf(Labels(groups.names).picked(members)),
                        .key = groups.numbers.empty() ? qText(groups.title) : QString()};
    for (std::size_t group = 0; group < count; ++group)
        if (groups.numbers.empty() ? count <= distinctColours : group == 0 || group + 1 == count)
            strip.legend.emplace_back(qText(groups.names[group]), colourOf(group));
    return strip;
}

Figure dataHeatMap(const Table& table, const Nouns& nouns)
{
    const Indices rows = evenlySpaced(table.rows(), 8'000'000 / table.columns());
    const Table shown = rows.size() < table.rows() ? table.picked(rows, evenlySpaced(table.columns())) : table;
    Subject subject = subjectOf(shown, onShownScale(shown.values, ValueScale::of(table.values).isRaw), nouns);
    subject.quantity = ValueScale::of(table.values).isRaw ? "log2(value + 1)" : "Value";
    if (rows.size() < table.rows()) {
        subject.rows.items = rows;
        subject.title =
            nouns.in(qText(fmt::format("{} evenly spaced rows of {}", grouped(rows.size()), grouped(table.rows()))));
    }
    return heatMapOf(std::move(subject), "given");
}

Figure clusterHeatMap(const pipeline::AnalysisRecord& record)
{
    const Result& result = record.result;
    Subject subject = subjectOf(std::get<Table>(*record.prepared), result.array("values"), Nouns::of(record));
    if (const Settings steps = pipeline::settingsOf(record.recipe.steps); steps.contains("centre-rows"))
        subject.quantity = subject.nouns.in(
            steps.at("centre-rows") == "z" ? "Row z-score" : "From the row's " + qText(steps.at("centre-rows")));
    const bool isPearson = record.recipe.parameters.at("distance") == "pearson";
    for (Side* side : {&subject.rows, &subject.columns}) {
        const std::string prefix = side->domain == pointsOf(record) ? "" : "variable_";
        if (prefix.empty())
            side->clusters = clustersOf(result);
        if (prefix.empty() && ClusterView::of(result)->hasScores)
            side->scores = result.table("scores").values.column(0);
        // Scaling the rows changes no correlation between them, and centring them no distance between columns.
        std::vector<std::string> scales{"given"};
        if (isPearson == (side->domain == Domain::Rows))
            scales.emplace_back("centred");
        if (isPearson && side->domain == Domain::Rows)
            scales.emplace_back("z");
        side->takeTree(result, prefix, scales);
    }
    if (result.has("scaled_variable_merges"))
        subject.scaledColumns.emplace(subject.columns).takeTree(result, "scaled_variable_", {"z"});
    // Log ratios lie about 0, and say more as they are.
    std::vector<double> sample;
    for (const std::uint32_t i : evenlySpaced(subject.values.rows(), 200))
        std::ranges::copy(subject.values.row(i), std::back_inserter(sample));
    const bool areRatios =
        percentile(sample, 0.25) < 0 && percentile(sample, 0.75) > 0 && percentile(sample, 0.99) < 100;
    const bool showsZ =
        !areRatios && subject.values.columns() > 2 && subject.rows.suits("z") && subject.columnsFor("z").suits("z");
    return heatMapOf(std::move(subject), showsZ ? "z" : "given");
}

} // namespace spectau::ui
