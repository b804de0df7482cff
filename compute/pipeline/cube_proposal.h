#pragma once

#include "pipeline/proposal.h"

#include <filesystem>

namespace spectau::pipeline {

/// The flags `white` and `dark` for the references that lie beside a camera's raw capture, as cameras name them:
/// WHITEREF_leaf.hdr for leaf.hdr, or whiteReference.hdr. Empty if there is no white one, or the values are no counts.
[[nodiscard]] Settings referencesBeside(const std::filesystem::path& file, const Tensor& tensor);

/// See proposalFor().
[[nodiscard]] Proposal proposalForCube(const Tensor& tensor, const std::filesystem::path& file, const Settings& chosen);

/// The same for a table of spectra.
[[nodiscard]] Proposal proposalForSpectra(const Table& table);

} // namespace spectau::pipeline
