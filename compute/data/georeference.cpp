#include "data/georeference.h"

#include <cmath>
#include <numbers>

namespace spectau {

Georeference Georeference::from(std::size_t row, std::size_t column, std::size_t factor) const
{
    const double angle = rotation * std::numbers::pi / 180;
    const double across = double(column) * width;
    const double down = double(row) * height;
    Georeference moved = *this;
    moved.x += across * std::cos(angle) + down * std::sin(angle);
    moved.y += across * std::sin(angle) - down * std::cos(angle);
    moved.width *= double(factor);
    moved.height *= double(factor);
    return moved;
}

} // namespace spectau
