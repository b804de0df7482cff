#pragma once

#include "base/random.h"
#include "data/array.h"
#include "numerics/decompositions.h"
#include "numerics/passes.h"

/// The matrices that this folder's methods share. A pixel is a column.
namespace spectau::numerics {

/// Rows of an array, as columns.
[[nodiscard]] MatrixXd pixelsIn(const Array& values, Range rows);

/// Pixels that are spread evenly over an array, on the bands in which any of them has a value.
struct PixelSample {
    std::vector<std::size_t> rows;
    std::vector<Index> bands;
    MatrixXd pixels;
    std::size_t stride = 1; ///< Each pixel stands for so many.

    /// About `count` of the pixels that have a value; all of them if they are no more.
    [[nodiscard]] static PixelSample of(const Array& values, std::size_t count, Random& random);
};

/// The leading `count` eigenvectors of a positive semi-definite matrix that is known by its product with a block of
/// vectors. Block Lanczos takes up to `steps` products, and fewer if the axes have converged. It starts from the
/// columns of `start`, which has a row for each of the matrix, and from random vectors.
[[nodiscard]] Axes leadingAxes(const std::function<MatrixXd(const MatrixXd&)>& times, Index count, int steps,
                               const MatrixXd& start);

/// The same for the matrix pixels × pixelsᵀ.
[[nodiscard]] Axes leadingAxes(const MatrixXd& pixels, Index count, int steps, const MatrixXd& start);

/// The columns of `vectors`, made orthonormal, and orthogonal to the orthonormal columns of `basis`.
[[nodiscard]] MatrixXd orthonormalised(MatrixXd vectors, const MatrixXd& basis, Random& random);

/// aᵀ × b and a × b, for an `a` that is large and a `b` of few columns. Eigen has only the narrowest vectors here.
[[nodiscard]] MatrixXd crossProduct(const Eigen::Ref<const MatrixXd>& a, const MatrixXd& b);
[[nodiscard]] MatrixXd thinProduct(const Eigen::Ref<const MatrixXd>& a, const MatrixXd& b);

/// The value below which that share of the values lies. There must be one at least.
[[nodiscard]] double quantileOf(std::vector<double> values, double share);

} // namespace spectau::numerics
