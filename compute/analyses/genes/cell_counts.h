#pragma once

#include "analyses/common/run.h"
#include "data/sparse.h"

namespace spectau::genes {

/// A missing value of a dense array is taken as 0.
[[nodiscard]] Sparse sparseOf(const Array& values);

/// The molecules of single cells.
struct CellCounts {
    Table table;                                    ///< With a row for each gene.
    Sparse matrix;                                  ///< The same way round.
    std::vector<double> totals = {}, detected = {}; ///< For each cell: its counts, and the genes that have any.
    std::vector<double> mitochondrial = {};         ///< In percent of its counts.

    /// Undoes ln(1 + x), with a note. Throws InputError for values that have been centred.
    [[nodiscard]] static CellCounts of(const Dataset& data, Run& run);

    /// ln(1 + x) of a count in 10,000.
    [[nodiscard]] double levelOf(std::size_t cell, double count) const
    {
        return std::log1p(count * 1e4 / totals[cell]);
    }

    /// Those that vary most for their mean among these cells, in their order (Satija and others 2015).
    [[nodiscard]] std::vector<std::uint32_t> variableGenes(const std::vector<std::uint32_t>& cells,
                                                           std::size_t count) const;

    /// Cells by genes.
    [[nodiscard]] Array levelsOf(const std::vector<std::uint32_t>& cells,
                                 const std::vector<std::uint32_t>& genes) const;

    /// The symbols, if an annotation has them, or else the ids.
    [[nodiscard]] Labels geneNames() const;
};

} // namespace spectau::genes
