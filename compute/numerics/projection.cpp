#include "numerics/projection.h"

#include "base/parallel.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace spectau::numerics {
namespace {

using Quad = double __attribute__((vector_size(4 * sizeof(double))));
constexpr std::size_t vectorsInTile = 4;
constexpr std::size_t axesInTile = 3;

/// A tile of vectors against a tile of the basis, whose last ones repeat where there are too few.
SPECTAU_VECTORISED void findShares(const double* vectors, std::size_t count, const double* basis, std::size_t axes,
                                   std::size_t length, double* shares)
{
    for (std::size_t first = 0; first < axes; first += axesInTile) {
        std::array<const double*, vectorsInTile> own{};
        std::array<const double*, axesInTile> along{};
        for (std::size_t v = 0; v < vectorsInTile; ++v)
            own[v] = vectors + std::min(v, count - 1) * length;
        for (std::size_t a = 0; a < axesInTile; ++a)
            along[a] = basis + std::min(first + a, axes - 1) * length;
        Quad sums[vectorsInTile][axesInTile] = {}; // NOLINT(*-avoid-c-arrays): a template would drop the vector's size.
        std::size_t i = 0;
        for (; i + 4 <= length; i += 4) {
#pragma GCC unroll 4
            for (std::size_t v = 0; v < vectorsInTile; ++v) {
#pragma GCC unroll 4
                for (std::size_t a = 0; a < axesInTile; ++a) {
                    Quad x, y;
                    std::memcpy(&x, own[v] + i, sizeof x);
                    std::memcpy(&y, along[a] + i, sizeof y);
                    sums[v][a] += x * y;
                }
            }
        }
        for (std::size_t v = 0; v < count; ++v) {
            for (std::size_t a = 0; a < std::min(axesInTile, axes - first); ++a) {
                double sum = (sums[v][a][0] + sums[v][a][1]) + (sums[v][a][2] + sums[v][a][3]);
                for (std::size_t rest = i; rest < length; ++rest)
                    sum += own[v][rest] * along[a][rest];
                shares[v * axes + first + a] = sum;
            }
        }
    }
}

SPECTAU_VECTORISED void subtractShares(double* vectors, std::size_t count, const double* basis, std::size_t axes,
                                       std::size_t length, const double* shares)
{
    for (std::size_t first = 0; first < axes; first += 4) {
        for (std::size_t v = 0; v < count; ++v) {
            std::array<const double*, 4> along{};
            std::array<double, 4> share{};
            for (std::size_t a = 0; a < 4; ++a) {
                along[a] = basis + std::min(first + a, axes - 1) * length;
                share[a] = first + a < axes ? shares[v * axes + first + a] : 0;
            }
            double* __restrict own = vectors + v * length;
            for (std::size_t i = 0; i < length; ++i)
                own[i] -= (share[0] * along[0][i] + share[1] * along[1][i]) +
                          (share[2] * along[2][i] + share[3] * along[3][i]);
        }
    }
}

} // namespace

void projectOut(std::span<double> vectors, std::span<const double> basis, std::size_t length, double* shares)
{
    const std::size_t count = vectors.size() / length;
    const std::size_t axes = basis.size() / length;
    Pieces(divideUp(count, vectorsInTile), basis.size() / 2).forEach([&](std::size_t, Range tiles) {
        for (std::size_t first = tiles.begin * vectorsInTile; first < std::min(tiles.end * vectorsInTile, count);
             first += vectorsInTile) {
            const std::size_t some = std::min(vectorsInTile, count - first);
            findShares(&vectors[first * length], some, basis.data(), axes, length, shares + first * axes);
            subtractShares(&vectors[first * length], some, basis.data(), axes, length, shares + first * axes);
        }
    });
}

} // namespace spectau::numerics
