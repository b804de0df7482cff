#pragma once

#include "ui/plot/render/print_layout.h"

#include <QDialog>
#include <QTimer>

class QCheckBox;
class QComboBox;
class QDoubleSpinBox;
class QLabel;
class QSpinBox;
class QTreeWidget;
class QTreeWidgetItem;

namespace spectau::ui {

/// Chooses panels, lays them out on a grid at a size in millimetres, shows how that looks, and saves or copies it.
class ExportDialog : public QDialog {
    Q_OBJECT

public:
    struct Offer {
        QString name;
        Figure figure;
    };

    /// It starts with the panels of the first offer. `fileName` has no ending.
    ExportDialog(std::vector<Offer> offers, QString fileName, QWidget* parent);

signals:
    void announced(const QString& message);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    using Place = std::pair<std::size_t, std::size_t>; ///< Of a panel: its offer, and its index in that.

    [[nodiscard]] QWidget* makeControls();
    void fillTree();
    [[nodiscard]] bool isForPrint() const;
    [[nodiscard]] bool isOwnLayout() const;
    /// With the size that suits it, at the width that is set.
    [[nodiscard]] SizedFigure arranged() const;
    [[nodiscard]] Figure figure() const;
    [[nodiscard]] QSizeF sheetSize() const;
    void followTicks();
    void proposeLayout(bool choosesColumns);
    void showPreview();
    void save();

    std::vector<Offer> m_offers;
    QString m_fileName;
    std::vector<Place> m_chosen; ///< In the order in which they were ticked.
    QTreeWidget* m_tree;
    QComboBox* m_preset;
    QSpinBox* m_columns;
    QDoubleSpinBox* m_width;
    QDoubleSpinBox* m_height;
    QDoubleSpinBox* m_points;
    QCheckBox* m_letters;
    QCheckBox* m_title;
    QLabel* m_preview;
    QLabel* m_caption;
    QList<QWidget*> m_outputs;
    bool m_isRearranged = false;
    QTimer m_redraw;
};

} // namespace spectau::ui
