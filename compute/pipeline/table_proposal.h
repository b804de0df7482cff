#pragma once

#include "pipeline/proposal.h"

namespace spectau::pipeline {

/// What is usual for a gene table: which way it lies, its labels, and the scale on which its values are compared.
[[nodiscard]] Proposal proposalForTable(const Table& table, const std::string& format, const Settings& chosen);

} // namespace spectau::pipeline
