#pragma once

#include <QPlainTextEdit>

namespace spectau::ui {

/// For OpenCL C: with colours, line numbers, and the indent of the line before.
class CodeEditor : public QPlainTextEdit {
    Q_OBJECT

public:
    explicit CodeEditor(QWidget* parent = nullptr);

    /// Tints these lines, from 1, and puts the cursor on the first.
    void markFaults(const QList<int>& lines);

protected:
    void changeEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QWidget* m_numbers;
};

} // namespace spectau::ui
