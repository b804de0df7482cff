#pragma once

#include "project/report_options.h"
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
    std::vector<project::Field> fields = {};
};

/// What a report tells of: one result, several that are compared, or a whole project.
struct Report {
    QString title;
    std::vector<ReportItem> items = {};
    QString notes = {};
    std::optional<Presentation> comparison = {};
    std::string sections = project::sectionsParameter().initial;

    [[nodiscard]] bool has(std::string_view section) const;
};

/// It is titled "OADEV of maser.txt", or with the user's own title for the result. It has no figure of the input.
[[nodiscard]] ReportItem reportItemOf(const project::SavedResult& result, const std::string& dataset);

/// Presents every result anew. For the command line.
[[nodiscard]] Report reportOf(const project::Project& project);

} // namespace spectau::ui
