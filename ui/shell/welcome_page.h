#pragma once

#include "examples/examples.h"

#include <QFrame>

namespace spectau::ui {

/// Fills the window until a file is open: where to drop one, and the examples.
class WelcomePage : public QFrame {
    Q_OBJECT

public:
    explicit WelcomePage(QWidget* parent = nullptr);

signals:
    void openRequested();
    void exampleChosen(const spectau::examples::Example& example);

private:
    [[nodiscard]] QWidget* makeDropZone();
    [[nodiscard]] QWidget* makeCard(const examples::Example& example);
};

} // namespace spectau::ui
