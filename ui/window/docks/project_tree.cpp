#include "ui/window/docks/project_tree.h"

#include "ui/widgets/appearance.h"
#include "ui/widgets/wording.h"

#include <QKeyEvent>
#include <QLineEdit>
#include <QPainter>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QStyledItemDelegate>

namespace spectau::ui {
namespace {

constexpr int itemRole = Qt::UserRole;
constexpr int detailRole = Qt::AccessibleDescriptionRole;

Item itemOf(const QTreeWidgetItem& row)
{
    return row.data(0, itemRole).value<Item>();
}

/// A name, and under it a muted line of detail. The name can be edited.
class TwoLineDelegate : public QStyledItemDelegate {
public:
    TwoLineDelegate(Document& document, QObject* parent) : QStyledItemDelegate(parent), m_document(document) {}

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        return {0, option.fontMetrics.height() * (index.data(detailRole).toString().isEmpty() ? 1 : 2) + 10};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        option.widget->style()->drawControl(QStyle::CE_ItemViewItem, &option, painter, option.widget);
        const QRect line = nameLine(option, index);
        const int height = line.height();
        index.data(Qt::DecorationRole)
            .value<QIcon>()
            .paint(painter, QRect(line.left() - 6 - height, line.top(), height, height));
        painter->setPen(currentTheme().text);
        painter->drawText(line, option.fontMetrics.elidedText(
                                    index.data().toString(),
                                    index.parent().isValid() ? Qt::ElideRight : Qt::ElideMiddle, line.width()));
        painter->setPen(currentTheme().muted);
        painter->drawText(line.translated(0, height), option.fontMetrics.elidedText(index.data(detailRole).toString(),
                                                                                    Qt::ElideRight, line.width()));
    }

    void updateEditorGeometry(QWidget* editor, const QStyleOptionViewItem& option,
                              const QModelIndex& index) const override
    {
        editor->setGeometry(nameLine(option, index).adjusted(-6, -4, 2, 4));
    }

    void setModelData(QWidget* editor, QAbstractItemModel* /*model*/, const QModelIndex& index) const override
    {
        // The rows are made anew by the change, so it waits until this one's editor has closed.
        const auto item = index.data(itemRole).value<Item>();
        QMetaObject::invokeMethod(
            &m_document,
            [&document = m_document, item, name = qobject_cast<QLineEdit*>(editor)->text()] {
                document.rename(item, name);
            },
            Qt::QueuedConnection);
    }

private:
    static QRect nameLine(const QStyleOptionViewItem& option, const QModelIndex& index)
    {
        const int height = option.fontMetrics.height();
        const int left = (index.parent().isValid() ? 26 : 10) + height + 6;
        return {option.rect.left() + left, option.rect.top() + 5, option.rect.width() - left - 6, height};
    }

    Document& m_document;
};

} // namespace

ProjectTree::ProjectTree(Document& document, QWidget* parent) : QTreeWidget(parent), m_document(document)
{
    setObjectName("project");
    setAccessibleName("Datasets and results");
    setHeaderHidden(true);
    setIndentation(0);
    setItemsExpandable(false);
    setSelectionMode(ExtendedSelection);
    setEditTriggers(DoubleClicked);
    setItemDelegate(new TwoLineDelegate(document, this));
    setMinimumSize(scaled(170), scaled(44));

    connect(&document, &Document::changed, this, &ProjectTree::follow);
    connect(&document, &Document::statusChanged, this, &ProjectTree::follow);
    connect(this, &QTreeWidget::itemSelectionChanged, this, [this] {
        if (selectedItems().isEmpty())
            return;
        const QScopedValueRollback choosing(m_isChoosing, true);
        m_document.setCurrent(currentItem() && currentItem()->isSelected() ? itemOf(*currentItem()) : chosen().front(),
                              chosen());
    });
}

std::vector<ProjectTree::Row> ProjectTree::rows() const
{
    std::vector<Row> all;
    for (const auto& [id, node] : m_document.nodes()) {
        const Status status = m_document.status(id);
        const QString path = qText(node->source.path.string());
        const bool failed = !status.error.empty();
        const QString detail =
            status.isReading   ? "Reading…"
            : status.isMissing ? "Not found"
            : !node->data      ? "Could not be read"
            : failed           ? forWindow(status.error, node->source.path)
                               : qText(extentOf(*node->data->prepared.data) + (node->isEmbedded ? ", embedded" : ""));
        all.push_back({{id},
                       failed       ? "warning"
                       : node->data ? qText(nameOf(node->data->kind()))
                                    : "file",
                       qText(node->name),
                       detail,
                       path});
        std::map<ResultId, QString> titles = node->titles();
        for (const auto& [resultId, result] : node->results) {
            const QString why = node->whyOutOfDate(result);
            QStringList details = detailsOf(result.record());
            // What tells it from its like starts the second line, where it is not cut off.
            const QString usual = titleOf(result.record().recipe);
            QString name = titles[resultId];
            if (!result.metadata.title.empty()) {
                details.prepend(usual);
            } else if (name != usual) {
                const QString distinction = name.mid(usual.size() + 3);
                details.removeIf([&](const QString& each) { return distinction.contains(each); });
                if (fontMetrics().horizontalAdvance(name) > width() - scaled(56)) {
                    details.prepend(distinction);
                    name = usual;
                }
            }
            if (result.record().result.isPartial)
                details.prepend("Stopped early");
            if (!why.isEmpty() || result.metadata.isLive)
                details.prepend(why.isEmpty() ? "Draft" : "Out of date");
            const QString tip = !why.isEmpty()           ? why
                                : result.metadata.isLive ? "It follows the settings until you press Keep."
                                                         : "Ctrl-click other results to compare them.";
            all.push_back({{id, resultId}, why.isEmpty() ? "result" : "stale", name, details.join(" · "), tip});
        }
    }
    return all;
}

void ProjectTree::follow()
{
    if (m_isChoosing)
        return;
    const QSignalBlocker blocker(this);
    const std::vector<Row> next = rows();
    const bool isRebuilt = !std::ranges::equal(next, m_rows, {}, &Row::item, &Row::item);
    if (isRebuilt) {
        const int scrolled = verticalScrollBar()->value();
        clear();
        for (const Row& row : next) {
            auto* made = row.item.result == ResultId::None ? new QTreeWidgetItem(this)
                                                           : new QTreeWidgetItem(topLevelItem(topLevelItemCount() - 1));
            made->setFlags(made->flags() | Qt::ItemIsEditable);
            made->setData(0, itemRole, QVariant::fromValue(row.item));
        }
        expandAll();
        verticalScrollBar()->setValue(scrolled);
    }
    std::size_t i = 0;
    for (QTreeWidgetItemIterator made(this); *made; ++made, ++i) {
        if (!isRebuilt && next[i] == m_rows[i])
            continue;
        (*made)->setText(0, next[i].name);
        (*made)->setIcon(0, icon(next[i].picture));
        (*made)->setToolTip(0, toolTipOf(QStringList{next[i].name, next[i].detail, next[i].tip}.join('\n')));
        (*made)->setData(0, detailRole, next[i].detail);
        scheduleDelayedItemsLayout();
    }
    m_rows = next;
    showChosen();
    if (isRebuilt)
        QMetaObject::invokeMethod(this, &ProjectTree::rowsChanged, Qt::QueuedConnection);
}

int ProjectTree::heightOfRows() const
{
    return int(m_rows.size()) * (2 * fontMetrics().height() + 10) + 4;
}

void ProjectTree::showChosen()
{
    const std::vector<Item>& compared = m_document.compared();
    for (QTreeWidgetItemIterator row(this); *row; ++row) {
        const bool isCurrent = itemOf(**row) == m_document.current();
        if (isCurrent && currentItem() != *row)
            setCurrentItem(*row, 0, QItemSelectionModel::NoUpdate);
        (*row)->setSelected(isCurrent || std::ranges::count(compared, itemOf(**row)) > 0);
    }
}

std::vector<Item> ProjectTree::chosen() const
{
    std::vector<Item> items;
    for (const QTreeWidgetItem* row : selectedItems())
        items.push_back(itemOf(*row));
    std::ranges::sort(items, {}, [](Item item) { return std::pair(item.node, item.result); });
    return items.empty() ? std::vector{m_document.current()} : items;
}

void ProjectTree::renameCurrent()
{
    parentWidget()->show();
    editItem(currentItem());
}

void ProjectTree::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Delete)
        emit removalRequested(chosen());
    else
        QTreeWidget::keyPressEvent(event);
}

} // namespace spectau::ui
