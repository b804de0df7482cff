#pragma once

#include <QToolButton>

class QVBoxLayout;

class QScrollArea;

namespace spectau::ui {

/// A heading that folds away what is under it.
class Section : public QWidget {
    Q_OBJECT

public:
    Section(const QString& title, std::initializer_list<QWidget*> parts, bool isOpen, QWidget* parent = nullptr);

    void setTitle(const QString& title) { m_header->setText(title); }
    void open() { m_header->setChecked(true); }

private:
    QToolButton* m_header;
};

/// A column that scrolls up and down, for a dock.
class ScrollingColumn : public QWidget {
    Q_OBJECT

public:
    explicit ScrollingColumn(QWidget* parent = nullptr);

    /// Opens the sections around a field, scrolls to it, and gives it the focus.
    void reveal(QWidget& field);

protected:
    [[nodiscard]] QVBoxLayout& column() const { return *m_column; }
    /// Below the column, and always in view.
    [[nodiscard]] QVBoxLayout& foot() const { return *m_foot; }

private:
    QScrollArea* m_scroller;
    QVBoxLayout* m_column;
    QVBoxLayout* m_foot;
};

} // namespace spectau::ui
