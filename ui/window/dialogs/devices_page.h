#pragma once

#include "device/opencl/devices.h"

class QWidget;

namespace spectau::ui {

/// Every OpenCL device, whether it can be used, which one Automatic means, and any advice on drivers.
void showDevices(const device::Inventory& inventory, QWidget* window);

} // namespace spectau::ui
