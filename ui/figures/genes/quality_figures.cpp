#include "analyses/cluster/tree.h"
#include "analyses/genes/genes.h"
#include "data/moments.h"
#include "ui/figures/common/groupings.h"
#include "ui/figures/common/panels.h"
#include "ui/figures/describers.h"
#include "ui/figures/genes/gene_figures.h"
#include "ui/figures/table/heat_map.h"
#include "ui/plot/model/colours.h"

namespace spectau::ui {
namespace {

/// By average linkage on 1 - r. A pair with no correlation lies farthest apart.
cluster::Tree treeOfCorrelations(std::vector<double> distances, std::size_t count)
{
    for (double& value : distances)
        value = std::isfinite(value) ? std::max(1 - value, 0.0) : 2;
    std::vector<std::uint32_t> left = evenlySpaced(count);
    std::vector<double> sizes(count, 1);
    std::vector<cluster::Merge> merges;
    while (left.size() > 1) {
        cluster::Merge best{0, 0, HUGE_VAL};
        for (const std::uint32_t a : left)
            for (const std::uint32_t b : left)
                if (a < b && distances[a * count + b] < best.height)
                    best = {a, b, distances[a * count + b]};
        const auto [a, b, height] = merges.emplace_back(best);
        std::erase(left, b);
        for (const std::uint32_t c : left)
            distances[a * count + c] = distances[c * count + a] =
                std::lerp(distances[a * count + c], distances[b * count + c], sizes[b] / (sizes[a] + sizes[b]));
        sizes[a] += sizes[b];
    }
    return cluster::Tree::of(std::move(merges));
}

std::vector<Margin::Branch> branchesOfTree(const cluster::Tree& tree)
{
    std::vector<Margin::Branch::Child> nodes(tree.leaves());
    for (double position = 1; const std::uint32_t leaf : tree.order())
        nodes[leaf] = {position++, 0, 1};
    std::vector<Margin::Branch> branches;
    for (const cluster::Merge& merge : tree.merges) {
        const Margin::Branch::Child a = nodes[merge.left], b = nodes[merge.right];
        branches.push_back({{a, b}, float(merge.height), a.leaves + b.leaves});
        nodes.push_back({(a.position + b.position) / 2, float(merge.height), a.leaves + b.leaves});
    }
    return branches;
}

Panel barsOfSamples(const Table& samples, const char* column, const Axis& up)
{
    Panel panel{up.title,
                axisOf("Sample", shortened(samples.ids)),
                up,
                {{.style = Series::Style::Bars,
                  .x = sequence(samples.rows()),
                  .y = Numbers(samples.column(column)),
                  .link = Link{Domain::Columns}}}};
    panel.x.slantsLabels = panel.isTitleObvious = true;
    panel.x.showsTitle = false;
    return panel;
}

} // namespace

Panel clusteredCorrelations(const std::vector<double>& correlations, const Table& table,
                            const std::vector<std::uint32_t>& items)
{
    const std::size_t count = items.size();
    const cluster::Tree tree = treeOfCorrelations(correlations, count);
    const std::vector<std::uint32_t> order = tree.order();
    std::vector<std::uint32_t> columns;
    std::vector<double> values;
    for (const std::uint32_t a : order) {
        columns.push_back(items[a]);
        for (const std::uint32_t b : order)
            values.push_back(correlations[a * count + b]);
    }
    Margins margins;
    margins[1].branches = SharedSpan<const Margin::Branch>(branchesOfTree(tree));
    for (std::size_t colours = 0; const Groups& groups : Groups::among(table.columnAnnotations)) {
        if (margins[1].strips.size() < 3 && groups.names[0].size() <= 30) {
            margins[1].strips.push_back(stripOf(groups, columns, colours));
            colours += margins[1].strips.back().legend.size();
        }
    }
    const Link link{Domain::Columns, SharedSpan<const std::uint32_t>(columns)};
    Image image{.rows = count,
                .columns = count,
                .values = Numbers(std::move(values)),
                .quantity = "Pearson's r",
                .hasSquareCells = false,
                .rowLink = link,
                .columnLink = link,
                .margins = std::make_shared<const Margins>(margins)};
    const double least = percentile(image.values, 0.01);
    image.colours = least < -0.1 ? Image::Colours::Signed : Image::Colours::Magnitude;
    image.range = {least < -0.1 ? -1 : least < 1 ? least : 0, 1};
    const Axis names{.title = "Sample",
                     .category = textsOf(shortened(table.names).picked(columns)),
                     .categories = count,
                     .slantsLabels = true,
                     .showsTitle = false};
    Panel panel{"Correlations", names, names, {}, image};
    panel.y.isReversed = true;
    return panel;
}

std::vector<Figure> qualityFigures(const pipeline::AnalysisRecord& record)
{
    const Table& samples = record.result.table("samples");
    Panel alike =
        clusteredCorrelations(record.result.table("correlations").values.toVector(),
                              genes::withGenesInRows(std::get<Table>(*record.prepared)), evenlySpaced(samples.rows()));
    Panel depth = samples.names.find("library") ? barsOfSamples(samples, "library", {"Library size"})
                                                : barsOfSamples(samples, "correlation", {"Median correlation"});
    Panel detected = barsOfSamples(samples, "detected", {"Genes detected"});
    depth.area = {0, 0, 0.38, 0.5};
    detected.area = {0, 0.5, 0.38, 0.5};
    alike.area = {0.38, 0, 0.62, 1};
    return {{"Quality", "Quality of the samples", {depth, detected, alike}, {960, 540}}};
}

void describeQuality(Presentation& presentation, const pipeline::AnalysisRecord& /*record*/)
{
    markAsDrawn(presentation, {"correlations"});
    linkTable(presentation, "samples", Domain::Columns);
}

} // namespace spectau::ui
