#include "ui/shell/project_tree.h"

#include "base/text.h"
#include "catalog/catalog.h"
#include "ui/shell/appearance.h"
#include "ui/shell/wording.h"

#include <QPainter>
#include <QScrollBar>
#include <QStyledItemDelegate>

namespace spectau::ui {
namespace {

constexpr int entryRole = Qt::UserRole;
constexpr int resultRole = Qt::UserRole + 1;
constexpr int detailRole = Qt::AccessibleDescriptionRole;

Item itemOf(const QTreeWidgetItem& row)
{
    return {row.data(0, entryRole).toInt(), row.data(0, resultRole).toInt()};
}

/// A name, and under it a muted line of detail.
class TwoLineDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        return {0, option.fontMetrics.height() * (index.data(detailRole).toString().isEmpty() ? 1 : 2) + 10};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        option.widget->style()->drawControl(QStyle::CE_ItemViewItem, &option, painter, option.widget);
        const int height = option.fontMetrics.height();
        const QRect picture(option.rect.left() + (index.parent().isValid() ? 26 : 10), option.rect.top() + 5, height,
                            height);
        index.data(Qt::DecorationRole).value<QIcon>().paint(painter, picture);
        const QRect line(QPoint(picture.right() + 7, picture.top()), QPoint(option.rect.right() - 6, picture.bottom()));
        painter->setPen(currentTheme().text);
        painter->drawText(line, option.fontMetrics.elidedText(
                                    index.data().toString(),
                                    index.parent().isValid() ? Qt::ElideRight : Qt::ElideMiddle, line.width()));
        painter->setPen(currentTheme().muted);
        painter->drawText(line.translated(0, height), option.fontMetrics.elidedText(index.data(detailRole).toString(),
                                                                                    Qt::ElideRight, line.width()));
    }
};

/// The settings that are not defaults, but for the first, which the title has.
QString detailOf(const catalog::Recipe& recipe, Kind kind)
{
    std::vector<Parameter> parameters = catalog::analysis(recipe.analysis).parameters;
    parameters.erase(parameters.begin());
    std::ranges::move(catalog::stepParameters({kind}), std::back_inserter(parameters));
    std::ranges::move(parametersOf<io::ReadOptions>(), std::back_inserter(parameters));
    Settings settings = settingsOf(recipe);
    settings.merge(Settings(recipe.input.options));
    QStringList parts;
    for (const Parameter& parameter : parameters) {
        const std::string& value = settings[parameter.name];
        if (value != parameter.initial)
            parts << qText(parameter.type == Parameter::Type::Switch ? parameter.label
                                                                     : parameter.label + ": " + parameter.shown(value));
    }
    return parts.join(", ");
}

void describe(QTreeWidgetItem& row, Item item, const QString& picture, const QString& name, const QString& detail,
              const QString& tip)
{
    row.setText(0, name);
    row.setIcon(0, icon(picture));
    row.setToolTip(0, toolTipOf(tip + "\n" + detail));
    row.setData(0, detailRole, detail);
    row.setData(0, entryRole, item.entry);
    row.setData(0, resultRole, item.result);
}

} // namespace

ProjectTree::ProjectTree(Document& document, QWidget* parent) : QTreeWidget(parent), m_document(document)
{
    setObjectName("project");
    setAccessibleName("Open files and results");
    setHeaderHidden(true);
    setIndentation(0);
    setItemsExpandable(false);
    setItemDelegate(new TwoLineDelegate(this));
    setMinimumWidth(scaled(170));
    connect(&document, &Document::entryChanged, this, &ProjectTree::rebuild);
    connect(&document, &Document::currentChanged, this, &ProjectTree::selectCurrent);
    connect(this, &QTreeWidget::currentItemChanged, this, [this](const QTreeWidgetItem* row) {
        if (row)
            m_document.setCurrent(itemOf(*row));
    });
}

void ProjectTree::rebuild()
{
    const QSignalBlocker blocker(this);
    const int scrolled = verticalScrollBar()->value();
    clear();
    for (const auto& [id, entry] : m_document.entries()) {
        const Dataset* dataset = entry.data ? entry.data->loaded.data.get() : nullptr;
        const bool failed = !entry.error.isEmpty();
        const QString detail = entry.isLoading ? "Reading…"
                               : !dataset      ? "Could not be read"
                               : failed        ? forWindow(entry.error, qText(entry.source.path.string()))
                                               : qText(extentOf(*dataset));
        auto* row = new QTreeWidgetItem(this);
        describe(*row, {id},
                 failed    ? "warning"
                 : dataset ? qText(nameOf(kindOf(*dataset)))
                           : "file",
                 entry.name(), detail, qText(entry.source.path.string()));
        for (const auto& [resultId, result] : entry.results) {
            const catalog::Outcome& outcome = result->outcome;
            const bool isStale = outcome.input.data.get() != dataset;
            describe(
                *new QTreeWidgetItem(row), {id, resultId}, "result", titleOf(outcome.recipe),
                ((isStale ? "Earlier import. " : "") + detailOf(outcome.recipe, kindOf(*outcome.prepared))).trimmed(),
                titleOf(outcome.recipe));
        }
    }
    expandAll();
    selectCurrent();
    verticalScrollBar()->setValue(scrolled);
}

void ProjectTree::selectCurrent()
{
    for (QTreeWidgetItemIterator row(this); *row; ++row)
        if (itemOf(**row) == m_document.current())
            setCurrentItem(*row);
}

} // namespace spectau::ui
