#pragma once

#include "base/summary.h"

#include <QFrame>

namespace spectau::ui {

/// What is wrong with a page's data or result. A button leads to the field that can mend each.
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
