#pragma once

#include "steps/step.h"

/// The steps of gene tables. They are written for genes in rows, and samples in columns.
namespace spectau::steps {

/// The same step for any table: one that has its genes in its columns is turned for it, and turned back.
[[nodiscard]] Step onGenes(Step step);

[[nodiscard]] Step transposing();
[[nodiscard]] Step sampleSheet();
[[nodiscard]] Step geneSheet();
[[nodiscard]] Step labelling();
[[nodiscard]] Step typedAnnotation();
[[nodiscard]] Step nameSplitting();

[[nodiscard]] Step sampleChoice();
[[nodiscard]] Step rowFilter();
[[nodiscard]] Step geneList();
[[nodiscard]] Step mostVariable();
[[nodiscard]] Step mostDifferent();

[[nodiscard]] Step duplicateMerging();
[[nodiscard]] Step librarySizes();
[[nodiscard]] Step quantileNormalising();
[[nodiscard]] Step imputation();
[[nodiscard]] Step batchRemoval();
[[nodiscard]] Step replicateAveraging();
[[nodiscard]] Step rowCentring();

/// The sum of each column, with an estimate for its missing cells. Throws InputError, which names the flag, if a value
/// is negative.
[[nodiscard]] std::vector<double> librarySizesOf(const Table& table, std::string_view flag);

} // namespace spectau::steps
