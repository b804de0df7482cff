#pragma once

#include "io/grid/preview.h"

#include <QTableWidget>

namespace spectau::ui {

/// A file's first cells, in the colours of their roles. A click on the head of a column or a row offers other roles,
/// and so does the menu key on a cell.
class RoleTable : public QTableWidget {
    Q_OBJECT

public:
    explicit RoleTable(QWidget* parent = nullptr);

    /// `roles` are those of the reading; with none, it shows what the scan and the user have said.
    void setGrid(const io::GridPreview& grid, const io::Roles& roles, const io::StatedRoles& stated);

signals:
    /// The user's roles, as the option holds them.
    void rolesChosen(const QString& roles);

protected:
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    void addChoices(QMenu& menu, io::Axis axis, int section);
    void offer(io::Axis axis, int section, QPoint place);

    io::StatedRoles m_stated;
    std::vector<std::size_t> m_lines;
    std::vector<std::optional<io::Role>> m_columnRoles;
    std::vector<io::Role> m_rowRoles;
};

} // namespace spectau::ui
