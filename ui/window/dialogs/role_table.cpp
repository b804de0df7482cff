#include "ui/window/dialogs/role_table.h"

#include "base/text.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/wording.h"

#include <QContextMenuEvent>
#include <QHeaderView>
#include <QMenu>
#include <QPainter>

namespace spectau::ui {
namespace {

using io::Role;

QString labelOfRole(Role role)
{
    return qText(capitalised(nameOf(role))).replace('-', ' ');
}

/// Not valid for what is passed over.
QColor colourOfRole(Role role)
{
    const Theme& theme = currentTheme();
    switch (role) {
    case Role::Value:
    case Role::Weight:
        return theme.series(0);
    case Role::Id:
    case Role::Source:
        return theme.series(1);
    case Role::Time:
    case Role::Sample:
    case Role::Target:
        return theme.series(2);
    case Role::Header:
    case Role::Unit:
        return theme.series(3);
    case Role::Annotation:
        return theme.muted;
    default:
        return {};
    }
}

QIcon swatchOfRole(Role role)
{
    const QColor colour = colourOfRole(role);
    QPixmap swatch(scaled(20), scaled(20));
    swatch.fill(Qt::transparent);
    QPainter painter(&swatch);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(colour.isValid() ? QPen(Qt::NoPen) : QPen(currentTheme().muted, 2));
    painter.setBrush(colour.isValid() ? QBrush(colour) : QBrush());
    painter.drawEllipse(swatch.rect().adjusted(scaled(4), scaled(4), -scaled(4), -scaled(4)));
    painter.end();
    return swatch;
}

QTableWidgetItem* headOfRole(const QString& number, std::optional<Role> role)
{
    auto* head = new QTableWidgetItem(role ? number + "  " + labelOfRole(*role) : number);
    if (role)
        head->setIcon(swatchOfRole(*role));
    head->setTextAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    head->setToolTip("Click to change its role");
    return head;
}

QTableWidgetItem* cellOfRole(const std::string& text, std::optional<Role> role)
{
    auto* cell = new QTableWidgetItem(qText(text).replace('\t', "   "));
    if (QColor colour = role ? colourOfRole(*role) : QColor(); colour.isValid()) {
        colour.setAlphaF(role == Role::Value || role == Role::Annotation ? 0.13F : 0.22F);
        cell->setBackground(colour);
    } else if (role) {
        cell->setForeground(currentTheme().muted);
    }
    return cell;
}

} // namespace

RoleTable::RoleTable(QWidget* parent) : QTableWidget(parent)
{
    setObjectName("roleTable");
    setAccessibleName("The first cells of the file, and their roles");
    setEditTriggers(NoEditTriggers);
    setSelectionMode(NoSelection);
    setTabKeyNavigation(false);
    setWordWrap(false);
    setCornerButtonEnabled(false);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + scaled(6));
    horizontalHeader()->setMaximumSectionSize(scaled(200));
    for (QHeaderView* heads : {horizontalHeader(), verticalHeader()}) {
        heads->setHighlightSections(false);
        heads->viewport()->setCursor(Qt::PointingHandCursor);
        // A press would move the cursor there, and so scroll the head away from under the pointer.
        disconnect(heads, &QHeaderView::sectionPressed, this, nullptr);
        disconnect(heads, &QHeaderView::sectionEntered, this, nullptr);
        connect(heads, &QHeaderView::sectionClicked, this, [this, heads](int section) {
            const bool isColumn = heads->orientation() == Qt::Horizontal;
            const int start = heads->sectionViewportPosition(section);
            offer(isColumn ? io::Axis::Column : io::Axis::Row, section,
                  heads->mapToGlobal(isColumn ? QPoint(start, heads->height()) : QPoint(heads->width(), start)));
        });
    }
}

void RoleTable::setGrid(const io::GridPreview& grid, const io::Roles& roles, const io::StatedRoles& stated)
{
    m_stated = stated;
    m_lines.clear();
    m_rowRoles.clear();
    m_columnRoles.assign(grid.width, std::nullopt);
    std::map<std::size_t, Role> ofLines;
    for (const auto& [column, role] : stated.columns)
        if (column <= grid.width)
            m_columnRoles[column - 1] = role;
    for (const io::RoleEntry& entry : roles) {
        if (entry.axis == io::Axis::Row)
            ofLines[entry.index] = entry.role;
        else if (entry.index <= grid.width)
            m_columnRoles[entry.index - 1] = entry.role;
    }

    clearSpans();
    clearContents();
    setColumnCount(int(grid.width));
    setRowCount(int(grid.rows.size()));
    for (int j = 0; j < columnCount(); ++j)
        setHorizontalHeaderItem(j, headOfRole(QString::number(j + 1), m_columnRoles[j]));
    for (int i = 0; i < rowCount(); ++i) {
        const io::GridPreview::Row& row = grid.rows[i];
        const Role role = ofLines.contains(row.line) ? ofLines[row.line] : row.role;
        m_lines.push_back(row.line);
        m_rowRoles.push_back(role);
        setVerticalHeaderItem(
            i, headOfRole(QString::number(row.line), role == Role::Value ? std::nullopt : std::optional(role)));
        for (int j = 0; j < std::ssize(row.cells); ++j)
            setItem(i, j, cellOfRole(row.cells[j], role == Role::Value ? m_columnRoles[j] : role));
        if (row.cells.size() == 1 && role != Role::Value && columnCount() > 1)
            setSpan(i, 0, 1, columnCount());
    }
    resizeColumnsToContents();
}

void RoleTable::addChoices(QMenu& menu, io::Axis axis, int section)
{
    const bool isColumn = axis == io::Axis::Column;
    const std::size_t index = isColumn ? std::size_t(section) + 1 : m_lines[section];
    const std::optional<Role> present = isColumn ? m_columnRoles[section] : m_rowRoles[section];
    const auto choose = [this, axis, index](std::optional<Role> role) {
        if (role)
            m_stated.set(axis, index, *role);
        else
            (axis == io::Axis::Column ? m_stated.columns : m_stated.lines).erase(index);
        emit rolesChosen(qText(m_stated.text()));
    };
    for (const Role role : io::rolesToChoose(axis)) {
        QAction* action = menu.addAction(swatchOfRole(role), labelOfRole(role), this, [choose, role] { choose(role); });
        if (role == present)
            menu.setDefaultAction(action);
    }
    menu.addSeparator();
    menu.addAction("Automatic", this, [choose] { choose(std::nullopt); })
        ->setEnabled((isColumn ? m_stated.columns : m_stated.lines).contains(index));
}

void RoleTable::offer(io::Axis axis, int section, QPoint place)
{
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    addChoices(*menu, axis, section);
    menu->popup(place);
}

void RoleTable::contextMenuEvent(QContextMenuEvent* event)
{
    const QModelIndex cell = event->reason() == QContextMenuEvent::Mouse ? indexAt(event->pos()) : currentIndex();
    if (!cell.isValid())
        return;
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    addChoices(*menu->addMenu(QString("&Column %1").arg(cell.column() + 1)), io::Axis::Column, cell.column());
    addChoices(*menu->addMenu(QString("&Line %1").arg(m_lines[cell.row()])), io::Axis::Row, cell.row());
    menu->popup(event->globalPos());
}

} // namespace spectau::ui
