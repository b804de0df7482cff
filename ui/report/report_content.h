#pragma once

#include "project/project.h"
#include "ui/figures/presentation.h"

namespace spectau::ui {

/// One result in a report.
struct ReportItem {
    QString title;
    pipeline::AnalysisRecord record;
    Presentation presentation; ///< With the user's edits.
    QString notes = {};
    QString caveat = {};              ///< Why it is out of date, if it is.
    std::optional<Figure> input = {}; ///< The data as they were analysed, where those are at hand.
};

/// What a report tells of: one result, several that are compared, or a whole project.
struct Report {
    QString title;
    std::vector<ReportItem> items = {};
    QString notes = {};
    std::optional<Presentation> comparison = {};
};

/// "OADEV of maser.txt", or with the user's own title for the result.
[[nodiscard]] QString titleOf(const pipeline::Recipe& recipe, const project::ResultMetadata& metadata,
                              const std::string& dataset);

/// Presents every result anew. For the command line.
[[nodiscard]] Report reportOf(const project::Project& project);

} // namespace spectau::ui
