#pragma once

#include "base/error.h"

namespace spectau::device {

/// A device or its driver has failed, where nothing was wrong with what it was asked. Another may do better.
class Fault : public DeviceError {
public:
    Fault(const Message& message, bool lacksMemory) : DeviceError(message), isOutOfMemory(lacksMemory) {}

    bool isOutOfMemory;
    std::size_t device = 0;    ///< Its number, as --device names it.
    std::size_t session = 0;   ///< Its place in the device group.
    std::size_t heldBytes = 0; ///< What it held, with what it was being given.
};

} // namespace spectau::device
