#pragma once

#include "pipeline/recipe.h"
#include "ui/figures/nouns.h"
#include "ui/plot/model/figure.h"

namespace spectau::ui {

/// Of a table as it is. Of a very large one it shows evenly spaced rows.
[[nodiscard]] Figure dataHeatMap(const Table& table, const Nouns& nouns);

/// In the order of a clustering's trees or clusters. The result must have the array `values`.
[[nodiscard]] Figure clusterHeatMap(const pipeline::AnalysisRecord& record);

} // namespace spectau::ui
