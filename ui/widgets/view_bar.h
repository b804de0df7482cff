#pragma once

#include "base/parameters.h"

#include <QWidget>

#include <array>

class QHBoxLayout;

namespace spectau::ui {

/// A row of controls that choose what a figure shows: a list for a choice, and a spin box for a number. A whole number
/// that is alone, or advanced, has a slider too. Using one that depends on a choice makes the first choice it suits.
class ViewBar : public QWidget {
    Q_OBJECT

public:
    /// `values` has one for each control.
    ViewBar(const std::vector<Parameter>& controls, const Settings& values, QWidget* parent = nullptr);

    void setValues(const Settings& values);
    /// At the far end of the first row. It is left its minimum width.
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
    };

    void addNumber(Control& control, bool hasSlider);
    void report(const Parameter& parameter, const QString& value);
    /// Moves the controls that have no room to a second row.
    void wrap();

    std::vector<Control> m_controls;
    bool m_isWriting = false;
    std::array<QHBoxLayout*, 2> m_rows{};
    QWidget* m_last = nullptr;
    bool m_mayWrap = false;
};

} // namespace spectau::ui
