#pragma once

#include "ui/document/workbench.h"

namespace spectau::ui {

/// The figures of one tab, without their edits.
struct FigureSet {
    QString tab;
    std::vector<Figure> figures;
    Item owner;           ///< Whose edits they take.
    DatasetId linkedNode; ///< Whose selection they show and set, if any.
    ItemMap items = {};
};

struct TableSet {
    std::vector<ShownTable> tables;
    std::optional<Qt::SortOrder> ranking = {};
    Item owner = {};
    DatasetId linkedNode = DatasetId::None;
    ItemMap items = {};
};

/// What a page shows of a dataset, a result or a comparison.
struct PageContent {
    QString kind; ///< "data", "comparison" or the analysis. Pages of one kind share a layout.
    QString title;
    QString subject = {}; ///< The dataset of a result.
    Summary fields = {};
    Summary answer = {}; ///< The few numbers that head the page.
    QString adviceLabel = {};
    std::vector<Parameter> parameters = {}; ///< Those that its notices may name: of its reading, and of its analysis.
    QString remark = {};
    Messages notices = {};
    std::vector<FigureSet> figures = {};
    std::size_t mainFigures = 0;
    TableSet tables = {};
    std::vector<Item> results = {};
    DatasetId linkedNode = DatasetId::None;
    bool standsOverData = false; ///< See Presentation.
    bool standsOverTable = false;

    /// Of the document's current item, which must be there.
    [[nodiscard]] static PageContent of(Workbench& workbench);
};

/// All that a page's content depends on. While it stays equal, the page need not be built again.
struct PageBasis {
    std::vector<Item> items;
    std::vector<std::shared_ptr<const void>> parts;
    QStringList texts;
    std::vector<FigureOverrides> overrides;

    bool operator==(const PageBasis&) const = default;

    [[nodiscard]] static PageBasis of(const Document& document);
};

} // namespace spectau::ui
