#pragma once

#include "pipeline/load.h"
#include "steps/step.h"

/// The files that settings name, besides the main input. All of it throws InputError.
namespace spectau::pipeline {

/// A file that is not where it is named is sought beside the main input, so that a folder of data can be moved.
/// This gives the settings with those that were found there.
[[nodiscard]] Settings withFilesFound(const std::vector<Parameter>& parameters, Settings settings, const Source& main);

/// Reads the clock records that a step names, with the options of the main input.
///
/// `names` has paths with ; between them, whose last part may hold * and ?; if it is empty, the main input is meant.
/// The readers' warnings are added to `warnings`.
[[nodiscard]] std::vector<steps::OtherRecord> readOthers(const Source& main, const std::string& names,
                                                         const std::string& column, Messages& warnings,
                                                         const std::stop_token& stop);

/// The same for a cube, a table and spectra, which are read with no options, and for the numbers that start the lines
/// of a text.
[[nodiscard]] Tensor readOtherCube(const Source& main, const std::string& name, const std::stop_token& stop);
[[nodiscard]] Table readOtherTable(const Source& main, const std::string& name, const std::stop_token& stop);
/// On the bands of the first file. Among several files, the only spectrum of one has that file's name.
[[nodiscard]] Spectra readOtherSpectra(const Source& main, const std::string& names);
[[nodiscard]] std::vector<double> readOtherNumbers(const Source& main, const std::string& name);

struct OtherSheet {
    Sheet sheet;
    bool isOfWorkbook;
};

/// The same for annotations. `sheet` picks among those of a workbook.
[[nodiscard]] OtherSheet readOtherSheet(const Source& main, const std::string& name, const std::string& sheet,
                                        const std::stop_token& stop);

} // namespace spectau::pipeline
