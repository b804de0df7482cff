#include "analyses/graph/packing.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <unordered_map>
#include <utility>

namespace spectau::graph {
namespace {

struct Box {
    double left = HUGE_VAL, right = -HUGE_VAL, bottom = HUGE_VAL, top = -HUGE_VAL;
    double scale = 1, x = 0, y = 0;

    [[nodiscard]] double width() const { return scale * (right - left); }
    [[nodiscard]] double height() const { return scale * (top - bottom); }
};

} // namespace

Positions drawnIn(Positions places, const Classes& components)
{
    const std::vector<std::uint32_t> members = components.members();
    std::size_t first = 0;
    for (const std::uint32_t size : components.sizes) {
        const auto own = std::span(members).subspan(std::exchange(first, first + size), size);
        if (size < 100)
            continue;
        // Distances count in the component's own spread along each axis.
        std::array<double, 2> centre{};
        std::vector<double> distances(size);
        for (const std::size_t axis : {0, 1}) {
            const std::vector<double>& along = axis == 0 ? places.x : places.y;
            double squares = 0;
            for (const std::uint32_t v : own)
                centre[axis] += along[v] / size;
            for (const std::uint32_t v : own)
                squares += std::pow(along[v] - centre[axis], 2);
            for (std::size_t i = 0; i < size && squares > 0; ++i)
                distances[i] = std::hypot(distances[i], (along[own[i]] - centre[axis]) / std::sqrt(squares));
        }
        std::vector<double> ordered = distances;
        std::ranges::nth_element(ordered, ordered.begin() + size * 19 / 20);
        const double rim = 1.2 * ordered[size * 19 / 20]; // The corners of a square lie inside it.
        for (std::size_t i = 0; i < size; ++i) {
            if (!(rim > 0 && distances[i] > rim))
                continue;
            const double scale = rim * (1 + std::log1p(10 * (distances[i] / rim - 1)) / 10) / distances[i];
            places.x[own[i]] = centre[0] + scale * (places.x[own[i]] - centre[0]);
            places.y[own[i]] = centre[1] + scale * (places.y[own[i]] - centre[1]);
        }
    }
    return places;
}

Positions packed(Positions places, const Classes& components)
{
    std::vector<Box> boxes(components.sizes.size());
    for (std::size_t v = 0; v < places.x.size(); ++v) {
        Box& box = boxes[components.of[v]];
        box = {std::min(box.left, places.x[v]), std::max(box.right, places.x[v]), std::min(box.bottom, places.y[v]),
               std::max(box.top, places.y[v])};
    }
    constexpr double usualGap = 9;
    double area = 0;
    const auto linked = std::size_t(std::ranges::find(components.sizes, 1) - components.sizes.begin());
    for (std::size_t i = 0; i < boxes.size(); ++i) {
        const double side = std::max(boxes[i].width(), boxes[i].height());
        boxes[i].scale = side > 0 ? 16 * (std::sqrt(components.sizes[i]) - 1) / side : 0;
        area += i < linked ? (boxes[i].width() + usualGap) * (boxes[i].height() + usualGap) : 0;
    }
    // However many vertices are isolated, they take no more than a strip beside the others.
    const auto isolated = double(boxes.size() - linked);
    const double closeGap = linked > 0 ? std::min(usualGap, std::sqrt(area / 8 / isolated)) : usualGap;
    area += isolated * closeGap * closeGap;
    double gap = usualGap;

    const double height = std::max(boxes[0].height(), std::sqrt(area / 1.4) - gap);
    double columnLeft = 0;
    double columnWidth = boxes[0].width();
    double x = 0;
    double y = 0;
    double rowHeight = 0;
    for (Box& box : boxes) {
        if (&box == boxes.data() + linked + 1)
            gap = closeGap;
        if (x > 0 && x + box.width() > columnWidth)
            std::tie(x, y, rowHeight) = std::tuple(0, y + rowHeight + gap, 0);
        if (y > 0 && y + box.height() > height)
            std::tie(columnLeft, columnWidth, x, y, rowHeight) =
                std::tuple(columnLeft + columnWidth + (columnLeft == 0 ? 2 : 1) * gap, 0, 0, 0, 0);
        columnWidth = std::max(columnWidth, box.width());
        box.x = columnLeft + x;
        box.y = height - y - box.height();
        x += box.width() + gap;
        rowHeight = std::max(rowHeight, box.height());
    }
    for (std::size_t v = 0; v < places.x.size(); ++v) {
        const Box& box = boxes[components.of[v]];
        places.x[v] = box.x + box.scale * (places.x[v] - box.left) - boxes[0].width() / 2;
        places.y[v] = box.y + box.scale * (places.y[v] - box.bottom) - height / 2;
    }
    return places;
}

Positions separated(Positions places, std::span<const float> radii, std::span<const std::uint32_t> order,
                    std::span<const Caption> captions)
{
    struct Disc {
        double x, y, radius;
    };
    constexpr double room = 1.08;
    constexpr double goldenAngle = 2.399963;
    const double side = 4 * std::ranges::min(radii);
    const double left = std::ranges::min(places.x);
    const double bottom = std::ranges::min(places.y);
    std::unordered_map<std::int64_t, std::vector<Disc>> cells;
    const auto anyCell = [&](double x, double y, double radius, const auto& test) {
        const auto cellOf = [&](double offset) { return std::int64_t(std::floor(offset / side)); };
        for (std::int64_t i = cellOf(x - left - radius); i <= cellOf(x - left + radius); ++i)
            for (std::int64_t j = cellOf(y - bottom - radius); j <= cellOf(y - bottom + radius); ++j)
                if (test(i * 1'000'003 + j))
                    return true;
        return false;
    };
    const auto isTaken = [&](const Disc& own) {
        const auto covers = [&](const Disc& other) {
            return std::pow(own.x - other.x, 2) + std::pow(own.y - other.y, 2) < std::pow(own.radius + other.radius, 2);
        };
        return anyCell(own.x, own.y, own.radius, [&](std::int64_t key) {
            const auto cell = cells.find(key);
            return cell != cells.end() && std::ranges::any_of(cell->second, covers);
        });
    };
    for (std::size_t rank = 0; rank < order.size(); ++rank) {
        const std::uint32_t v = order[rank];
        const double radius = room * radii[v];
        std::vector<Disc> discs{{places.x[v], places.y[v], radius}};
        if (rank < captions.size()) { // A row of discs covers it.
            const auto [width, height] = captions[rank];
            const double count = std::ceil(2 * width / height);
            for (int i = 0; i < count; ++i)
                discs.push_back({places.x[v] + width * ((i + 0.5) / count - 0.5), places.y[v] - radii[v] - height / 2,
                                 0.58 * height});
        }
        // The spiral widens ever faster, so that it leaves any crowd within a few hundred tries.
        for (int attempt = 1; std::ranges::any_of(discs, isTaken); ++attempt) {
            const double reach = 0.6 * radius * std::sqrt(attempt) * std::pow(1.008, attempt);
            const double across = places.x[v] + reach * std::cos(goldenAngle * (attempt + v)) - discs[0].x;
            const double up = places.y[v] + reach * std::sin(goldenAngle * (attempt + v)) - discs[0].y;
            for (Disc& disc : discs)
                disc = {disc.x + across, disc.y + up, disc.radius};
        }
        std::tie(places.x[v], places.y[v]) = std::pair(discs[0].x, discs[0].y);
        for (const Disc& disc : discs)
            anyCell(disc.x, disc.y, disc.radius, [&](std::int64_t key) { return cells[key].push_back(disc), false; });
    }
    return places;
}

} // namespace spectau::graph
