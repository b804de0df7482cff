#pragma once

#include "base/error.h"

#include <stop_token>

namespace spectau {

inline void throwIfStopped(const std::stop_token& stop)
{
    if (stop.stop_requested())
        throw Cancelled();
}

} // namespace spectau
