#pragma once

#include "ui/present/presentation.h"

class QTextDocument;

/// A result as a document: its input, method, parameters, warnings, figures and main tables.
/// These need a QApplication, and its thread.
namespace spectau::ui {

/// One file that needs no other: the figures are in it as SVG.
[[nodiscard]] QString reportHtml(const catalog::Outcome& outcome, const Presentation& presentation);

/// Fills a document for the screen, with figures `width` pixels wide.
void fillReport(QTextDocument& document, const catalog::Outcome& outcome, const Presentation& presentation,
                double width, double resolution);

/// As HTML or PDF, by the path's ending. Throws OutputError.
void saveReport(const catalog::Outcome& outcome, const Presentation& presentation, const std::filesystem::path& path);

} // namespace spectau::ui
