#pragma once

#include "ui/figures/presentation.h"

namespace spectau::ui {

struct Compared {
    QString dataset;
    QString title; ///< The user's own, or empty.
    const pipeline::AnalysisRecord* record;
    std::vector<Figure> figures;
};

struct Comparison {
    std::vector<Figure> overlays; ///< None if the results have no curves or points on like axes.
    std::vector<Figure> sideBySide;
    ShownTable table;        ///< A row for each result: the settings that differ, then its key numbers.
    QStringList differences; ///< The labels of those settings.
};

/// For results with one title: what each has that not all of them have, such as "Seed: 2". It is empty for at most one.
[[nodiscard]] QStringList distinctionsOf(const std::vector<const pipeline::AnalysisRecord*>& records);

/// Unless `keepsLinks`, nothing in the figures can be selected: they may be of different data.
[[nodiscard]] Comparison compare(const std::vector<Compared>& results, bool keepsLinks);

} // namespace spectau::ui
