#pragma once

#include <QString>

namespace spectau::ui {

/// A message of the core as the window says it: each flag becomes the label of its field, and it is a sentence.
[[nodiscard]] QString forWindow(QString message);

/// The same, without the path at its start, for a place that names the file already.
[[nodiscard]] QString forWindow(QString message, const QString& path);

} // namespace spectau::ui
