#pragma once

#include <QComboBox>

#include <optional>

namespace spectau::ui {

/// A list of choices that opens under a search box once it has many.
class SearchableList : public QComboBox {
    Q_OBJECT

public:
    explicit SearchableList(QWidget* parent = nullptr);

    /// For an editable list: its items then have check boxes, in the order of their names, and its text is the data of
    /// the ticked ones with commas between. Items before `first` stand for a whole choice, and are only clicked.
    void allowSeveralFrom(int first) { m_firstOfSeveral = first; }

    void showPopup() override;

signals:
    /// The user has ticked others, and closed the list.
    void severalChosen();

private:
    std::optional<int> m_firstOfSeveral;
};

} // namespace spectau::ui
