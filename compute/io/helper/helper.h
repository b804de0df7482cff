#pragma once

#include "base/platform/channel.h"

/// spectau-helper is the program in app/helper. It runs what can crash or hang, so that only a job is lost.
/// spectau-gdal, in app/gdal, does the same for GDAL, whose hundred libraries the other roles should not have to load.
namespace spectau::io {

/// The helper's one argument.
inline constexpr std::string_view readingRole = "read", writingRole = "write", analysingRole = "analyse",
                                  gdalRole = "gdal";

/// Finds the role's helper beside this program or library, or in the folder libexec of its installation, and starts it.
/// For `grace`, see ChildProcess. Throws Error if it is missing, does not start or is of another version, and Cancelled
/// on request.
[[nodiscard]] std::unique_ptr<system::ChildProcess> startHelper(std::string_view role, const std::stop_token& stop,
                                                                std::chrono::milliseconds grace = {});

} // namespace spectau::io
