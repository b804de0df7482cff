#pragma once

#include "base/parameters.h"

#include <QWidget>

class QBoxLayout;
class QToolButton;

namespace spectau::ui {

/// A row of controls that choose what a figure shows: a list for a choice, a line for text, and a spin box for a
/// number. A whole number that is alone, or advanced, has a slider too. Using one that depends on a choice makes the
/// first choice it suits. A whole number that has choices is shown and typed as their labels, such as wavelengths.
class ViewBar : public QWidget {
    Q_OBJECT

public:
    /// `values` has one for each control. The last `styleControls` stand in a popup, under the button Style.
    ViewBar(const std::vector<Parameter>& controls, const Settings& values, std::size_t styleControls = 0,
            QWidget* parent = nullptr);

    void setValues(const Settings& values);
    /// Whether a slider is being dragged.
    [[nodiscard]] bool isSliding() const;
    /// At the far end. It is left its minimum width.
    void append(QWidget* widget);

signals:
    void changed(const spectau::Settings& changes);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    struct Control {
        Parameter parameter;
        QWidget* holder;
        std::function<void(const QString&)> write = {};
        bool isOffered = true;
        bool isOfStyle = false;
    };

    /// Returns the widget that holds it.
    [[nodiscard]] QWidget* addControl(const Parameter& parameter, bool hasSlider, bool isOfStyle);
    void addStyleButton(const std::vector<Parameter>& controls);
    void addList(Control& control);
    void addNumber(Control& control, bool hasSlider);
    void addText(Control& control);
    void report(const Parameter& parameter, const QString& value);
    /// Moves the controls that have no room into the popup of the button More.
    void fit();

    std::vector<Control> m_controls;
    Settings m_values;
    bool m_isWriting = false;
    QBoxLayout* m_row;
    QWidget* m_overflow;
    QToolButton* m_more;
    QToolButton* m_style = nullptr;
    QWidget* m_stylePopup = nullptr;
    QWidget* m_last = nullptr;
};

} // namespace spectau::ui
