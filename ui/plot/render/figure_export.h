#pragma once

#include "ui/plot/model/colours.h"
#include "ui/plot/render/print_layout.h"

#include <QImage>

#include <filesystem>

class QPainter;
class QPdfWriter;

/// Figures as pictures, in the style of Theme::paper(). Sizes are in pixels at 96 to the inch. All of it needs a
/// QApplication, and its thread.
namespace spectau::ui {

/// The size at which a figure is exported, with its title, in a width near `width`.
[[nodiscard]] QSizeF exportSize(const Figure& figure, double width = 1000);

/// Draws a figure with its title, if it has one, and its background into a rectangle of `size` at the painter's origin.
/// `resolution` is the device pixels in one of those, for the parts that are images.
void paintFigure(QPainter& painter, const Figure& figure, QSizeF size, double resolution);

[[nodiscard]] QImage imageOf(const Figure& figure, QSizeF size, double resolution);

/// Marked with its dots to the inch: 600 for a figure that is laid out for print, else 300.
[[nodiscard]] QImage printedImageOf(const Figure& figure, QSizeF size);

[[nodiscard]] QByteArray svgOf(const Figure& figure, QSizeF size);

inline constexpr QSizeF a4Paper(794, 1123);

/// A PDF whose pages have this size, drawn by `paint`.
[[nodiscard]] QByteArray pdfOf(const QString& title, QSizeF pageSize,
                               const std::function<void(QPainter&, QPdfWriter&)>& paint);

/// As PNG, SVG or PDF by the path's ending. Throws OutputError.
void saveFigure(const Figure& figure, QSizeF size, const std::filesystem::path& path);

} // namespace spectau::ui
