#pragma once

#include "pipeline/examples/examples.h"

#include <QFrame>

namespace spectau::ui {

/// Fills the window until a file is open: where to drop one, recent projects, and the examples.
class WelcomePage : public QFrame {
    Q_OBJECT

public:
    explicit WelcomePage(QWidget* parent = nullptr);

signals:
    void openRequested();
    void projectChosen(const QString& path);
    void exampleChosen(const spectau::examples::Example& example);

protected:
    void showEvent(QShowEvent* event) override;

private:
    [[nodiscard]] QWidget* makeDropZone();
    [[nodiscard]] QWidget* makeCard(const examples::Example& example);

    QFrame* m_recent;
};

} // namespace spectau::ui
