#pragma once

#include "ui/document/document.h"

#include <QTreeWidget>

namespace spectau::ui {

/// The left dock: the datasets, each with its results. Selecting several results compares them.
class ProjectTree : public QTreeWidget {
    Q_OBJECT

public:
    explicit ProjectTree(Document& document, QWidget* parent = nullptr);

    /// Those that are selected, or else the current one.
    [[nodiscard]] std::vector<Item> chosen() const;
    void renameCurrent();

    /// What they all would take.
    [[nodiscard]] int heightOfRows() const;

signals:
    void rowsChanged();
    void removalRequested(const std::vector<spectau::ui::Item>& items);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    struct Row {
        Item item;
        QString picture;
        QString name;
        QString detail;
        QString tip;

        bool operator==(const Row&) const = default;
    };

    [[nodiscard]] std::vector<Row> rows() const;
    void follow();
    void showChosen();

    Document& m_document;
    std::vector<Row> m_rows;
    bool m_isChoosing = false;
};

} // namespace spectau::ui
