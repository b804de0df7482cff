#pragma once

#include "ui/figures/presentation.h"

namespace spectau::ui {

/// How the results of one analysis are shown, for one kind of data. Those of any other show their tables.
struct Presenter {
    Kind kind;
    std::string_view analysis;
    std::vector<Figure> (*figures)(const pipeline::AnalysisRecord&);
    /// Fills in the rest of the presentation: see describers.h.
    void (*describe)(Presentation&, const pipeline::AnalysisRecord&) = nullptr;
};

[[nodiscard]] const std::vector<Presenter>& presenters();

} // namespace spectau::ui
