#include "ui/plot/render/strokes.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace spectau::ui {
namespace {

constexpr std::uint64_t oneLine = 16;
/// A pixel takes no more beyond this weight, so that its sums of 5-bit colours cannot overflow.
constexpr std::uint64_t fullWeight = 1800;
constexpr std::uint64_t full = fullWeight << 48;

std::uint64_t packed(std::uint64_t red, std::uint64_t green, std::uint64_t blue)
{
    return std::uint64_t{1} << 48 | red << 32 | green << 16 | blue;
}

std::uint64_t fieldOf(std::uint64_t sums, int field)
{
    return sums >> (16 * field) & 0xFFFF;
}

} // namespace

Strokes::Strokes(QSize size) : m_size(size), m_sums(std::size_t(size.width() + 4) * std::size_t(size.height() + 4)) {}

void Strokes::add(const QLineF& line, QRgb colour, double weight)
{
    const std::uint64_t unit = packed(colour >> 19 & 31, colour >> 11 & 31, colour >> 3 & 31);
    const bool isSteep = std::abs(line.dy()) > std::abs(line.dx());
    QPointF from = isSteep ? line.p1().transposed() : line.p1();
    QPointF to = isSteep ? line.p2().transposed() : line.p2();
    if (from.x() > to.x())
        std::swap(from, to);
    const double slope = to.x() > from.x() ? (to.y() - from.y()) / (to.x() - from.x()) : 0;
    const auto whole = std::uint64_t(std::clamp(weight * oneLine * std::sqrt(1 + slope * slope), 1.0, 16.0 * oneLine));
    const auto pitch = std::size_t(m_size.width()) + 4;
    const std::size_t along = isSteep ? pitch : 1;
    const std::size_t across = isSteep ? 1 : pitch;

    // Wu's method, in 16.16 fixed point: each step shares its weight between two pixels.
    const auto first = std::size_t(from.x() + 2);
    const auto last = std::size_t(to.x() + 2);
    const auto rise = std::int64_t(slope * 65536);
    auto place = std::int64_t((from.y() + 1.5 + slope * (double(first) - 1.5 - from.x())) * 65536);
    std::uint64_t* column = m_sums.data() + first * along;
    for (std::size_t i = first; i <= last; ++i, place += rise, column += along) {
        std::uint64_t* pixel = column + std::size_t(place >> 16) * across;
        const std::uint64_t second = whole * std::uint64_t(place & 0xFFFF) >> 16;
        pixel[0] += pixel[0] < full ? unit * (whole - second) : 0;
        pixel[across] += pixel[across] < full ? unit * second : 0;
    }
}

void Strokes::add(const Strokes& other)
{
    constexpr std::uint64_t withoutLowBits = 0xFFFEFFFEFFFEFFFE;
    for (std::size_t i = 0; i < m_sums.size(); ++i) {
        const std::uint64_t more = other.m_sums[i];
        const bool fits = fieldOf(m_sums[i], 3) + fieldOf(more, 3) <= fullWeight;
        m_sums[i] = fits ? m_sums[i] + more : (m_sums[i] & withoutLowBits) / 2 + (more & withoutLowBits) / 2;
    }
}

QImage Strokes::image(double opacity) const
{
    // Slower than layers of ink would darken, so that a dense middle keeps its structure.
    std::array<float, fullWeight + 16 * oneLine + 1> alphas{};
    std::array<float, alphas.size()> factors{};
    for (std::size_t weight = 1; weight < alphas.size(); ++weight) {
        const double ink = opacity * double(weight) / oneLine;
        alphas[weight] = float(0.8 * ink / (ink + 0.6));
        factors[weight] = alphas[weight] * 255 / 31 / float(weight);
    }
    QImage layer(m_size, QImage::Format_ARGB32_Premultiplied);
    for (int y = 0; y < m_size.height(); ++y) {
        const std::uint64_t* sums = m_sums.data() + std::size_t(y + 2) * std::size_t(m_size.width() + 4) + 2;
        std::transform(sums, sums + m_size.width(), reinterpret_cast<QRgb*>(layer.scanLine(y)), [&](std::uint64_t sum) {
            const std::uint64_t weight = fieldOf(sum, 3);
            const auto channel = [&](int field) { return int(float(int(fieldOf(sum, field))) * factors[weight]); };
            return weight == 0 ? 0 : qRgba(channel(2), channel(1), channel(0), int(alphas[weight] * 255) + 1);
        });
    }
    return layer;
}

void blendDisc(QImage& image, QPointF centre, double radius, QRgb colour, double opacity)
{
    const double reach = radius + 0.5; // To the middle of the last pixel that it touches.
    const int left = std::max(0, int(centre.x() - reach));
    const int right = std::min(image.width() - 1, int(centre.x() + reach));
    const int bottom = std::min(image.height() - 1, int(centre.y() + reach));
    const QRgb solid = colour | 0xFF000000;
    auto* pixels = reinterpret_cast<QRgb*>(image.bits());
    const std::ptrdiff_t width = image.width();
    for (int y = std::max(0, int(centre.y() - reach)); y <= bottom; ++y) {
        for (int x = left; x <= right; ++x) {
            const QPointF offset = QPointF(x + 0.5, y + 0.5) - centre;
            const double cover = std::min(reach - std::sqrt(QPointF::dotProduct(offset, offset)), 1.0);
            if (cover <= 0)
                continue;
            const auto share = QRgb(256 * cover * opacity);
            QRgb& pixel = pixels[y * width + x];
            const auto mixed = [&](int shift) {
                return ((solid >> shift & 0xFF00FF) * share + (pixel >> shift & 0xFF00FF) * (256 - share)) & 0xFF00FF00;
            };
            pixel = mixed(0) >> 8 | mixed(8);
        }
    }
}

} // namespace spectau::ui
