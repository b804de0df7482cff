#pragma once

#include "analyses/common/result.h"

/// A result is a list of named tables, which is what files and the bindings need. These views say what the tables of
/// the results that several analyses share mean. Each refers to its result, and `of` gives nothing for any other.
namespace spectau {

/// A factorisation or an unmixing.
struct FactorView {
    enum class Form : std::uint8_t {
        Profiles, ///< Each component has a profile along each axis.
        Maps      ///< Each has a spectrum, and an amount in each pixel.
    };

    Form form;

    [[nodiscard]] static std::optional<FactorView> of(const Result& result);
    [[nodiscard]] static bool isOfForm(const Result& result, Form form);
};

/// Scores on linear components.
struct ComponentView {
    enum class Method : std::uint8_t { Pca, Mnf };

    Method method;
    const Table& scores;
    const Table& patterns; ///< What a unit of each score adds to the centres. For PCA, those are the loadings.

    [[nodiscard]] static std::optional<ComponentView> of(const Result& result);
};

/// A clustering.
struct ClusterView {
    const Table& assignments;
    bool hasTree;         ///< Of the points.
    bool hasVariableTree; ///< Of their variables.
    bool hasScores;       ///< The points' first principal components, to draw them by.

    [[nodiscard]] static std::optional<ClusterView> of(const Result& result);
};

} // namespace spectau
