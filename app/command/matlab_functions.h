#pragma once

#include <string>

namespace spectau::command {

/// A MATLAB function for each analysis, one after another. The build cuts them into the files of +spectau.
[[nodiscard]] std::string matlabFunctions();

} // namespace spectau::command
