#pragma once

#include "ui/plot/model/colours.h"

#include <QImage>

#include <filesystem>

class QPainter;
class QPdfWriter;

/// Figures as pictures. Sizes are in pixels at 96 to the inch. All of it needs a QApplication, and its thread.
namespace spectau::ui {

inline constexpr double pixelsInMillimetre = 96 / 25.4;

/// The size at which a figure is exported, with its title, in a width near `width`.
[[nodiscard]] QSizeF exportSize(const Figure& figure, double width = 1000);

/// Panels in equal cells, row by row. Their letters are a, b, c... if `isLettered`.
[[nodiscard]] Figure gridOf(std::vector<Panel> panels, std::size_t columns, bool isLettered);

/// Draws a figure with its title, if it has one, and its background into a rectangle of `size` at the painter's origin.
/// `resolution` is the device pixels in one of those, for the parts that are images.
void paintFigure(QPainter& painter, const Figure& figure, const Theme& theme, QSizeF size, double resolution);

[[nodiscard]] QImage imageOf(const Figure& figure, const Theme& theme, QSizeF size, double resolution);

/// In the light theme, marked with its dots to the inch: 600 for a figure that is laid out for print, else 300.
[[nodiscard]] QImage printedImageOf(const Figure& figure, QSizeF size);

[[nodiscard]] QByteArray svgOf(const Figure& figure, QSizeF size);

/// A PDF whose pages have this size, drawn by `paint`.
[[nodiscard]] QByteArray pdfOf(const QString& title, QSizeF pageSize,
                               const std::function<void(QPainter&, QPdfWriter&)>& paint);

/// In the light theme, as PNG, SVG or PDF by the path's ending. Throws OutputError.
void saveFigure(const Figure& figure, QSizeF size, const std::filesystem::path& path);

} // namespace spectau::ui
