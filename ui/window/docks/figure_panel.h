#pragma once

#include "ui/widgets/parameter_form.h"
#include "ui/widgets/section.h"
#include "ui/window/pages/figure_pane.h"

#include <QPointer>

class QComboBox;
class QLabel;

namespace spectau::ui {

/// The editor of the figure that is shown: its names, the figure as a whole, one of its panels, and a series of that.
class FigurePanel : public ScrollingColumn {
    Q_OBJECT

public:
    explicit FigurePanel(Workbench& workbench, QWidget* parent = nullptr);

    /// Null if no figure is shown.
    void setPane(FigurePane* pane);
    /// Leads to the names of the components or clusters.
    void revealNames();
    /// One of the current panel's.
    void revealNote(const std::string& scope);

protected:
    void showEvent(QShowEvent* event) override;

private:
    struct Part {
        ParameterForm* form = new ParameterForm(ParameterForm::Labels::Beside);
        Editable editable = {};
    };

    void follow();
    [[nodiscard]] QWidget* makeNoteSection();
    void showNotes(const Panel& panel);
    void showNames();
    void showPart(Part& part, Editable editable);
    void store(const Part& part, const Settings& values, const QString& label);
    void storeNames();
    void takeLimitsFromView();

    Workbench& m_workbench;
    QPointer<FigurePane> m_pane;
    Part m_figure;
    Part m_panel;
    Part m_series;
    Part m_annotations;
    Part m_note;
    ParameterForm* m_names;
    QComboBox* m_panels;
    QComboBox* m_allSeries;
    Section* m_nameSection;
    Section* m_seriesSection;
    QComboBox* m_notes;
    QToolButton* m_removeNote;
    Section* m_annotationSection;
    QWidget* m_all;
    QLabel* m_error;
};

} // namespace spectau::ui
