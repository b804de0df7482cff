#pragma once

#include "base/summary.h"

#include <QFrame>

namespace spectau::ui {

/// Guesses and warnings above a page. A guess has a button that leads to the field that overrules it.
/// The settings "run" and "locate" stand for those commands.
class Banner : public QFrame {
    Q_OBJECT

public:
    explicit Banner(const Messages& notices, QWidget* parent = nullptr);

signals:
    void changeRequested(const QString& setting);
    void dismissed();
};

} // namespace spectau::ui
