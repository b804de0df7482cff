#include "ui/figures/cube/regions.h"

#include "base/error.h"
#include "base/text.h"

namespace spectau::ui {

std::string regionsKeyOf(const Tensor& tensor)
{
    const ImageFrame frame = tensor.imageFrame();
    return regionsKeyOf(frame.wholeRows(), frame.wholeColumns());
}

std::string regionsKeyOf(std::size_t rows, std::size_t columns)
{
    return fmt::format("pins {}x{}", rows, columns);
}

std::vector<Region> drawnRegions(const Settings& kept, const ImageFrame& frame)
{
    std::vector<Region> regions;
    for (const auto& [name, list] : kept) {
        try {
            regions.push_back({name, pixelsNamed(list, frame, "regions")});
        } catch (const Error&) {
            regions.push_back({name, {}});
        }
    }
    return regions;
}

std::string flagOfRegions(const Settings& kept)
{
    std::vector<std::string> parts;
    for (const auto& [name, list] : kept) {
        std::ranges::replace(parts.emplace_back(name), ';', ',');
        parts.back() += ": " + list;
    }
    return joined(parts, "; ");
}

QPolygonF outlineOfPixels(const Ranges& pixels, std::size_t width)
{
    QPolygonF segments;
    if (pixels.empty())
        return segments;
    const std::vector<std::uint8_t> marks = marksOf(pixels, pixels.back().end + width);
    const auto add = [&](double x, double y, double toX, double toY) {
        segments << QPointF(x, y) << QPointF(toX, toY) << QPointF(NAN, NAN);
    };
    for (const Range range : pixels) {
        for (std::size_t pixel = range.begin; pixel < range.end; ++pixel) {
            const std::size_t row = pixel / width;
            const std::size_t column = pixel % width;
            const double left = double(column) + 0.5;
            const double top = double(row) + 0.5;
            if (row == 0 || marks[pixel - width] == 0)
                add(left, top, left + 1, top);
            if (marks[pixel + width] == 0)
                add(left, top + 1, left + 1, top + 1);
            if (column == 0 || marks[pixel - 1] == 0)
                add(left, top, left, top + 1);
            if (column + 1 == width || marks[pixel + 1] == 0)
                add(left + 1, top, left + 1, top + 1);
        }
    }
    return segments;
}

} // namespace spectau::ui
