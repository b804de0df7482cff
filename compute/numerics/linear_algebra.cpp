#include "numerics/linear_algebra.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace spectau::numerics {
namespace {

using Quad = double __attribute__((vector_size(32), aligned(8), may_alias));
constexpr Index tileRows = 4;
constexpr Index tileColumns = 8;

/// A matrix whose entry (i, k) is at data[i * rowStride + k * innerStride].
struct Strided {
    const double* data;
    Index rows, inner, rowStride, innerStride;
};

/// out = a × panel, where the panel and `out` hold tileColumns values for each of their rows.
SPECTAU_VECTORISED void multiplyPanel(const Strided& a, const double* panel, double* out)
{
    for (Index top = 0; top < a.rows; top += tileRows) {
        std::array<const double*, tileRows> rows{};
        for (Index i = 0; i < tileRows; ++i)
            rows[std::size_t(i)] = a.data + std::min(top + i, a.rows - 1) * a.rowStride;
        Quad sums[tileRows][2] = {}; // NOLINT(modernize-avoid-c-arrays): a template would drop the attributes.
        for (Index k = 0; k < a.inner; ++k) {
            const auto* factors = reinterpret_cast<const Quad*>(panel + k * tileColumns);
#pragma GCC unroll 4
            for (std::size_t i = 0; i < tileRows; ++i) {
                const double value = rows[i][k * a.innerStride];
                sums[i][0] += value * factors[0];
                sums[i][1] += value * factors[1];
            }
        }
        std::memcpy(out + top * tileColumns, sums, sizeof(sums));
    }
}

MatrixXd multiply(const Strided& a, const MatrixXd& b)
{
    MatrixXd product(a.rows, b.cols());
    MatrixXd panel = MatrixXd::Zero(tileColumns, a.inner);
    MatrixXd out(tileColumns, a.rows + tileRows);
    for (Index left = 0; left < b.cols(); left += tileColumns) {
        const Index width = std::min(tileColumns, b.cols() - left);
        panel.topRows(width) = b.middleCols(left, width).transpose();
        multiplyPanel(a, panel.data(), out.data());
        product.middleCols(left, width) = out.topLeftCorner(width, a.rows).transpose();
    }
    return product;
}

/// One row from each run of `stride`, at random, so that the sample does not follow the image's columns.
PixelSample drawn(const Array& values, std::size_t stride, Random& random)
{
    PixelSample sample{.stride = stride};
    std::vector<double> kept;
    for (std::size_t first = 0; first < values.rows(); first += stride) {
        const std::size_t row = first + random.below(std::min(stride, values.rows() - first));
        const std::vector<double> pixel = values.row(row);
        if (std::ranges::any_of(pixel, [](double value) { return std::isfinite(value); })) {
            sample.rows.push_back(row);
            kept.insert(kept.end(), pixel.begin(), pixel.end());
        }
    }
    const auto pixels = MatrixXd::Map(kept.data(), Index(values.columns()), Index(sample.rows.size()));
    for (Index k = 0; k < pixels.rows(); ++k)
        if (pixels.row(k).array().isFinite().any())
            sample.bands.push_back(k);
    sample.pixels = pixels(sample.bands, Eigen::indexing::all);
    return sample;
}

} // namespace

MatrixXd crossProduct(const Eigen::Ref<const MatrixXd>& a, const MatrixXd& b)
{
    return multiply({a.data(), a.cols(), a.rows(), a.outerStride(), 1}, b);
}

MatrixXd thinProduct(const Eigen::Ref<const MatrixXd>& a, const MatrixXd& b)
{
    // A tile reads across the columns of `a`, so it takes few enough at a time to keep them in the cache.
    constexpr Index columnsAtOnce = 32;
    MatrixXd sum = MatrixXd::Zero(a.rows(), b.cols());
    for (Index left = 0; left < a.cols(); left += columnsAtOnce) {
        const Index width = std::min(columnsAtOnce, a.cols() - left);
        sum += multiply({a.col(left).data(), a.rows(), width, 1, a.outerStride()}, b.middleRows(left, width));
    }
    return sum;
}

MatrixXd pixelsIn(const Array& values, Range rows)
{
    MatrixXd pixels(Index(values.columns()), Index(rows.size()));
    values.readRows(rows, pixels.data());
    return pixels;
}

PixelSample PixelSample::of(const Array& values, std::size_t count, Random& random)
{
    PixelSample sample = drawn(values, divideUp(values.rows(), count), random);
    // Much of the image may be masked.
    while (sample.stride > 1 && 3 * sample.rows.size() < count)
        sample = drawn(values, std::max<std::size_t>(1, sample.stride * (sample.rows.size() + 1) / count), random);
    return sample;
}

MatrixXd orthonormalised(MatrixXd vectors, const MatrixXd& basis, Random& random)
{
    // A trace of noise keeps vectors independent that vanish, or that lie in the basis.
    for (auto vector : vectors.colwise()) {
        vector.stableNormalize();
        for (double& value : vector)
            value += 1e-12 * random.uniform(-1, 1);
    }
    for (int sweep = 0; sweep < 2; ++sweep) {
        vectors -= thinProduct(basis, crossProduct(basis, vectors));
        for (Index c = 0; c < vectors.cols(); ++c) {
            vectors.col(c) -= vectors.leftCols(c) * VectorXd(vectors.leftCols(c).transpose() * vectors.col(c));
            vectors.col(c).normalize();
        }
    }
    return vectors;
}

Axes leadingAxes(const std::function<MatrixXd(const MatrixXd&)>& times, Index count, int steps, const MatrixXd& start)
{
    const Index size = start.rows();
    const auto block = std::min(size, Index(roundUp(std::size_t(count) + 2, tileColumns)));
    Random random(1);
    MatrixXd basis(size, 0);
    MatrixXd images(size, 0);
    MatrixXd small;
    MatrixXd next = MatrixXd::Zero(size, block);
    next.leftCols(std::min(block, start.cols())) = start.leftCols(std::min(block, start.cols()));
    for (int step = 1;; ++step) {
        const MatrixXd added = orthonormalised(next.leftCols(std::min(block, size - basis.cols())), basis, random);
        const MatrixXd image = times(added);
        appendColumns(basis, added);
        appendColumns(images, image);
        small.conservativeResizeLike(MatrixXd::Zero(basis.cols(), basis.cols()));
        small.bottomRows(added.cols()) = crossProduct(basis, image).transpose();

        // The basis grows by the residuals of the leading Ritz vectors.
        const Axes ritz = axesOf(small);
        const MatrixXd vectors = thinProduct(basis, ritz.vectors.leftCols(block));
        next = thinProduct(images, ritz.vectors.leftCols(block)) - vectors * ritz.values.head(block).asDiagonal();
        const VectorXd allowed = 1e-6 * ritz.values.head(count).array() + 1e-14 * ritz.values[0];
        const bool hasConverged = (next.leftCols(count).colwise().norm().transpose().array() <= allowed.array()).all();
        if (step == steps || basis.cols() == size || hasConverged)
            return {vectors.leftCols(count), ritz.values.head(count)};
    }
}

Axes leadingAxes(const MatrixXd& pixels, Index count, int steps, const MatrixXd& start)
{
    const auto times = [&](const MatrixXd& vectors) {
        const Pieces pieces(std::size_t(pixels.cols()), std::size_t(pixels.rows()));
        std::vector<MatrixXd> parts(pieces.size());
        pieces.forEach([&](std::size_t piece, Range range) {
            const auto own = pixels.middleCols(Index(range.begin), Index(range.size()));
            parts[piece] = thinProduct(own, crossProduct(own, vectors));
        });
        for (std::size_t piece = 1; piece < parts.size(); ++piece)
            parts[0] += parts[piece];
        return parts[0];
    };
    return leadingAxes(times, count, steps, start);
}

double quantileOf(std::vector<double> values, double share)
{
    const auto place = values.begin() + std::ptrdiff_t(share * double(values.size() - 1));
    std::ranges::nth_element(values, place);
    return *place;
}

} // namespace spectau::numerics
