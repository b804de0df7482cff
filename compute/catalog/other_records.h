#pragma once

#include "catalog/load.h"
#include "steps/step.h"

namespace spectau::catalog {

/// Starts the name of a copy that lies beside another file of its own name.
inline constexpr std::string_view namesakePrefix = "spectau-namesake-";

/// Reads the clock records that a step names, with the options of the main input.
///
/// `names` has paths with ; between them, whose last part may hold * and ?; if it is empty, the main input is meant.
/// A file that is not where it is named is sought beside the main input, so that a folder of data can be moved.
/// The files that were read are added to `files`, and the readers' warnings to `warnings`. Throws InputError.
[[nodiscard]] std::vector<steps::OtherRecord> readOthers(const Source& main, const std::string& names,
                                                         const std::string& column, io::InputFiles& files,
                                                         Notices& warnings, const std::stop_token& stop);

/// The same for a cube, which is read with no options, for the numbers that start the lines of a text, and for
/// annotations.
[[nodiscard]] Tensor readOtherCube(const Source& main, const std::string& name, io::InputFiles& files,
                                   const std::stop_token& stop);
[[nodiscard]] std::vector<double> readOtherNumbers(const Source& main, const std::string& name, io::InputFiles& files);
[[nodiscard]] Sheet readOtherSheet(const Source& main, const std::string& name, const std::string& sheet,
                                   io::InputFiles& files, const std::stop_token& stop);

} // namespace spectau::catalog
