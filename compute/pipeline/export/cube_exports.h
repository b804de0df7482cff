#pragma once

#include "pipeline/recipe.h"

namespace spectau::pipeline {

enum class CubePart : std::uint8_t { Data, Model, Residual, Maps, Spectra };

/// Whether a result has that part.
[[nodiscard]] bool hasPart(const Result& result, CubePart part);

/// Writes a cube after its steps, or a part of a result of it, as io::writeCube() or io::writeSpectra() does. It
/// refuses to replace any of the `inputs`. Returns what the format could not keep. Throws UsageError, OutputError.
Notices saveCubePart(CubePart part, const Dataset& prepared, const Result& result, const io::InputFiles& inputs,
                     const std::filesystem::path& path, const std::stop_token& stop);

/// Throws OutputError if writing a cube or a library to this path would replace one of the inputs.
void protectInputs(const io::InputFiles& inputs, const std::filesystem::path& path);

} // namespace spectau::pipeline
