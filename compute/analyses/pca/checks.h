#pragma once

#include "analyses/common/analysis.h"

/// For Analysis::check.
namespace spectau::pca {

void checkComponents(const Dataset& data, const Settings& settings, const Result& result);

} // namespace spectau::pca
