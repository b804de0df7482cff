#pragma once

#include "analyses/common/analysis.h"

namespace spectau::genes {

/// A gene that fewer cells have is not analysed.
inline constexpr double leastCellsOfGene = 3;

[[nodiscard]] Analysis sampleQuality();
[[nodiscard]] Analysis differentialExpression();
[[nodiscard]] Analysis cellTypes();
[[nodiscard]] Analysis markerGenes();

/// The table with its genes in the rows.
[[nodiscard]] inline Table withGenesInRows(const Table& table)
{
    return table.geneAxis == Table::GeneAxis::Columns ? table.transposed() : table;
}

[[nodiscard]] inline bool mayHoldCells(const Dataset& data)
{
    const auto& table = std::get<Table>(data);
    return !table.bands && std::min(table.rows(), table.columns()) >= 50;
}

} // namespace spectau::genes
