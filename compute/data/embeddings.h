#pragma once

#include "data/table.h"

namespace spectau {

/// A map of cells that came with their file, as two annotations such as "X_umap 1" and "X_umap 2".
struct Embedding {
    std::string name;
    std::vector<double> x, y;

    /// Whether a name is that of a map, and not of components or other data.
    [[nodiscard]] static bool isNamed(std::string_view name);

    /// With any UMAP first.
    [[nodiscard]] static std::vector<Embedding> among(const std::vector<Annotation>& annotations);
};

} // namespace spectau
