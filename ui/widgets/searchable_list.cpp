#include "ui/widgets/searchable_list.h"

#include "ui/widgets/appearance.h"

#include <QCollator>
#include <QCoreApplication>
#include <QKeyEvent>
#include <QLineEdit>
#include <QListWidget>
#include <QVBoxLayout>

#include <numeric>

namespace spectau::ui {
namespace {

constexpr int mostWithoutSearch = 20;
constexpr int indexRole = Qt::UserRole;

/// The cursor stays in the search box, and the arrows and Return work on the list.
class ChoicePopup : public QFrame {
public:
    QLineEdit* const search = new QLineEdit;
    QListWidget* const list = new QListWidget;
    std::function<void()> onClose;

    explicit ChoicePopup(QWidget* parent) : QFrame(parent, Qt::Popup)
    {
        setAttribute(Qt::WA_DeleteOnClose);
        setProperty("role", "popup");
        search->setObjectName("searchChoices");
        search->setAccessibleName("Search the choices");
        search->setPlaceholderText("Search");
        list->setObjectName("choices");
        list->setAccessibleName("Choices");
        list->setFrameShape(QFrame::NoFrame);
        list->setUniformItemSizes(true);
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins(6, 6, 6, 6);
        column->addWidget(search);
        column->addWidget(list);
        connect(search, &QLineEdit::textChanged, this, [this](const QString& text) {
            for (int row = list->count(); row-- > 0;) {
                list->setRowHidden(row, !list->item(row)->text().contains(text.trimmed(), Qt::CaseInsensitive));
                if (!list->isRowHidden(row))
                    list->setCurrentRow(row);
            }
        });
    }

    void tickMatches(bool isTicked) const
    {
        for (int row = 0; row < list->count(); ++row)
            if (!list->isRowHidden(row) && list->item(row)->data(Qt::CheckStateRole).isValid())
                list->item(row)->setCheckState(isTicked ? Qt::Checked : Qt::Unchecked);
    }

protected:
    void keyPressEvent(QKeyEvent* event) override
    {
        QListWidgetItem* item = list->currentItem();
        if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
            if (item && !item->isHidden())
                emit list->itemClicked(item);
        } else if (search->hasFocus() && (event->key() == Qt::Key_Down || event->key() == Qt::Key_Up)) {
            const int step = event->key() == Qt::Key_Down ? 1 : -1;
            int row = list->currentRow() + step;
            while (list->item(row) && list->isRowHidden(row))
                row += step;
            if (list->item(row))
                list->setCurrentRow(row);
        } else {
            QFrame::keyPressEvent(event);
        }
    }

    void closeEvent(QCloseEvent* /*event*/) override
    {
        if (const std::function<void()> act = std::exchange(onClose, {}))
            act();
    }
};

} // namespace

SearchableList::SearchableList(QWidget* parent) : QComboBox(parent)
{
    setMaxVisibleItems(mostWithoutSearch);
}

void SearchableList::showPopup()
{
    if (count() <= mostWithoutSearch && !m_firstOfSeveral)
        return QComboBox::showPopup();
    auto* popup = new ChoicePopup(this);
    const int first = std::min(m_firstOfSeveral.value_or(count()), count());
    std::vector<int> order(static_cast<std::size_t>(count()));
    std::iota(order.begin(), order.end(), 0);
    QCollator collator(QLocale::English);
    collator.setNumericMode(true);
    std::ranges::stable_sort(order.begin() + first, order.end(), collator,
                             [this](int index) { return itemText(index); });

    const QStringList given = currentText().remove(' ').split(',');
    for (const int index : order) {
        auto* item = new QListWidgetItem(itemText(index), popup->list);
        item->setData(indexRole, index);
        item->setFlags(Qt::ItemIsEnabled | Qt::ItemIsSelectable); // A click anywhere on the row ticks it.
        if (index >= first)
            item->setCheckState(given.contains(itemData(index).toString().remove(' ')) ? Qt::Checked : Qt::Unchecked);
        if (index == currentIndex())
            popup->list->setCurrentItem(item);
    }
    const auto ticked = [this, list = popup->list] {
        QStringList names;
        for (int row = 0; row < list->count(); ++row)
            if (list->item(row)->checkState() == Qt::Checked)
                names << itemData(list->item(row)->data(indexRole).toInt()).toString();
        return names.join(',');
    };
    popup->onClose = [this, ticked, before = ticked()] {
        if (ticked() == before)
            return;
        setEditText(ticked());
        emit severalChosen();
    };
    connect(popup->list, &QListWidget::itemClicked, this, [=, this](QListWidgetItem* item) {
        const int index = item->data(indexRole).toInt();
        if (index >= first)
            return item->setCheckState(item->checkState() == Qt::Checked ? Qt::Unchecked : Qt::Checked);
        popup->onClose = {};
        popup->close();
        setCurrentIndex(index);
        emit activated(index);
    });
    if (m_firstOfSeveral) {
        auto* buttons = new QHBoxLayout;
        for (const bool isTicked : {true, false}) {
            QToolButton* button = linkButton(isTicked ? "Tick these" : "Clear these");
            connect(button, &QToolButton::clicked, popup, [=] { popup->tickMatches(isTicked); });
            buttons->addWidget(button);
        }
        QToolButton* finish = linkButton("Done");
        connect(finish, &QToolButton::clicked, popup, &QWidget::close);
        buttons->addStretch();
        buttons->addWidget(finish);
        qobject_cast<QVBoxLayout*>(popup->layout())->addLayout(buttons);
    }
    popup->resize(std::max(width(), scaled(260)), scaled(340));
    showUnder(*popup, *this);
    popup->search->setFocus();
}

} // namespace spectau::ui
