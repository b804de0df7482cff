#pragma once

#include "ui/document/workbench.h"

#include <QWidget>

namespace spectau::ui {

/// The list of devices in the tool bar. If there is none, it says so and what to do.
class DeviceChooser : public QWidget {
    Q_OBJECT

public:
    explicit DeviceChooser(Workbench& workbench, QWidget* parent = nullptr);
};

} // namespace spectau::ui
