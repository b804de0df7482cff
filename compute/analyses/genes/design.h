#pragma once

#include "analyses/common/run.h"
#include "analyses/genes/linear_models.h"
#include "data/groups.h"

namespace spectau::genes {

/// The samples of an experiment, and what is to be compared among them.
struct Design {
    std::vector<std::uint32_t> samples; ///< The columns of the table that have a group, and all that is adjusted for.
    Groups groups;                      ///< Of those. The first is the reference, and the last is compared with it.
    /// A row for each sample. The columns are a constant, what is adjusted for, and each group but the first.
    MatrixXd matrix;
    Index tested;                ///< So many of the last columns: one, or those of all groups.
    std::string adjustment = {}; ///< "donor as blocks and age as a line".

    /// `between` is NAME=A,B, or NAME for all its groups; empty, if the table has just one grouping, or one with
    /// controls. `adjust` lists annotations. Throws InputError for a group that does not exist, confounding, and a lack
    /// of replicates.
    [[nodiscard]] static Design of(const Table& table, const std::string& between, const std::string& adjust, Run& run);

    [[nodiscard]] std::size_t smallestGroup() const;

    /// "treated over control", or "the 3 groups of dose".
    [[nodiscard]] std::string comparison() const;
};

/// The values of `between` that a table allows, the likeliest first.
[[nodiscard]] std::vector<Choice> comparisonsIn(const Table& table);

} // namespace spectau::genes
