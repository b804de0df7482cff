#pragma once

#include "ui/report/report_content.h"

class QTextDocument;

/// Results as a document: notes, methods, figures, main tables, and all that is needed to repeat them.
/// These need a QApplication, and its thread.
namespace spectau::ui {

/// One file that needs no other: the figures are in it as SVG.
[[nodiscard]] QString reportHtml(const Report& report);

/// Fills a document for the screen, with figures `width` pixels wide.
void fillReport(QTextDocument& document, const Report& report, double width, double resolution);

/// As HTML or PDF, by the path's ending. Throws OutputError.
void saveReport(const Report& report, const std::filesystem::path& path);

} // namespace spectau::ui
