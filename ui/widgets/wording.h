#pragma once

#include "base/parameters.h"

#include <QString>

#include <filesystem>
#include <functional>

namespace spectau::ui {

/// A message of the core as the window says it: each flag becomes the label of its field, and it is a sentence.
/// Flags are sought among `own` first, and then in the catalog.
[[nodiscard]] QString forWindow(const Message& message, const std::vector<Parameter>& own = {});

/// The same, without this path as its place, for a place that names the file already.
[[nodiscard]] QString forWindow(const Message& message, const std::filesystem::path& path);

/// "a, b, c · d" without as many of c and b as it takes to fit. A number that was cut would read as another.
[[nodiscard]] QString shortenedByClauses(QString text, const std::function<bool(const QString&)>& fits);

} // namespace spectau::ui
