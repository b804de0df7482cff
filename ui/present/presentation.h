#pragma once

#include "catalog/recipe.h"
#include "ui/plot/figure.h"

/// How each kind of data and each analysis is shown. This is the one place that knows them all: the window and the
/// report ask here. It makes no widget, so jobs call it on their own threads.
namespace spectau::ui {

struct Presentation {
    std::vector<Figure> figures; ///< The main one first. An analysis that has none shows its tables.
    std::vector<ResultTable> tables;

    /// If set, the first table is a ranking by its first numeric column, in this order, and goes with the figure.
    std::optional<Qt::SortOrder> ranking = {};

    /// How to read the result, where that is often got wrong.
    QString remark = {};
};

[[nodiscard]] Presentation presentData(const catalog::Loaded& loaded);
[[nodiscard]] Presentation presentResult(const catalog::Outcome& outcome);

/// What the window proposes for a dataset. These defaults are the field's, not the command line's.
struct Proposal {
    std::string analysis;
    Settings settings; ///< For that analysis and the steps.
    bool isQuick;      ///< It can be run unasked.
    Notices notices;   ///< States each setting that differs from the command line's.
};

[[nodiscard]] Proposal proposalFor(const catalog::Loaded& loaded);

/// A result in a few words, for a list: "OADEV, MDEV", "Clustering: 6 clusters".
[[nodiscard]] QString titleOf(const catalog::Recipe& recipe);

/// The rows of a table in the order of one of its columns, counted as its headings are. Missing values come last.
[[nodiscard]] std::vector<std::uint32_t> sortedRows(const ResultTable& shown, std::size_t column, Qt::SortOrder order);

} // namespace spectau::ui
