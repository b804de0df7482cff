#pragma once

#include "ui/report/report_content.h"

namespace spectau::ui {

/// One A4 page for someone who does not use the program: the user's fields, the verdict, the main figure and the key
/// numbers. It names no flag, path or processor. It needs a QApplication, and its thread. Throws OutputError.
void saveSheet(const ReportItem& item, const std::filesystem::path& path);

} // namespace spectau::ui
