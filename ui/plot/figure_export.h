#pragma once

#include "ui/plot/colours.h"

#include <filesystem>

class QPainter;
class QPdfWriter;

/// Figures as pictures. Sizes are in pixels at 96 to the inch. All of it needs a QApplication, and its thread.
namespace spectau::ui {

/// The size at which a figure is exported, with its title, in a width near `width`.
[[nodiscard]] QSizeF exportSize(const Figure& figure, double width = 1000);

/// Draws a figure with its title and background into a rectangle of `size` at the painter's origin.
/// `resolution` is the device pixels in one of those, for the parts that are images.
void paintFigure(QPainter& painter, const Figure& figure, const Theme& theme, QSizeF size, double resolution);

[[nodiscard]] QImage imageOf(const Figure& figure, const Theme& theme, QSizeF size, double resolution);
[[nodiscard]] QByteArray svgOf(const Figure& figure, QSizeF size);

/// A PDF whose pages have this size, drawn by `paint`.
[[nodiscard]] QByteArray pdfOf(const QString& title, QSizeF pageSize,
                               const std::function<void(QPainter&, QPdfWriter&)>& paint);

/// In the light theme, as PNG at 300 dpi, SVG or PDF by the path's ending. Throws OutputError.
void saveFigure(const Figure& figure, const std::filesystem::path& path);

} // namespace spectau::ui
