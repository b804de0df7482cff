#pragma once

#include "data/groups.h"
#include "pipeline/recipe.h"
#include "ui/figures/nouns.h"
#include "ui/plot/model/figure.h"

namespace spectau::ui {

/// A bar of these items' groups. `firstColour` keeps the colours of one strip apart from those of the next.
[[nodiscard]] Margin::Strip stripOf(const Groups& groups, const std::vector<std::uint32_t>& order,
                                    std::size_t firstColour);

/// Of a table as it is. Of a very large one it shows evenly spaced rows.
[[nodiscard]] Figure dataHeatMap(const Table& table, const Nouns& nouns);

/// In the order of a clustering's trees or clusters. The result must have the array `values`.
[[nodiscard]] Figure clusterHeatMap(const pipeline::AnalysisRecord& record);

} // namespace spectau::ui
