#pragma once

#include "numerics/matrix.h"

#include <cmath>
#include <memory>
#include <optional>
#include <vector>

namespace spectau::numerics {

/// Eigenvectors, in the order of their falling eigenvalues.
struct Axes {
    MatrixXd vectors;
    VectorXd values;
};

/// All the eigenvectors of a positive semi-definite matrix, of which the lower triangle is read.
[[nodiscard]] Axes axesOf(const MatrixXd& symmetric);

/// Orthonormal columns that span the `count` eigenvectors of a square matrix whose values lie furthest to the right.
/// The first is the real part of the rightmost. There is one more if that keeps a complex pair together.
[[nodiscard]] MatrixXd rightmostSpaceOf(const MatrixXd& square, Index count);

/// The solution of a positive semi-definite system; NaN if its condition is beyond `worstCondition`.
[[nodiscard]] MatrixXd solved(const MatrixXd& symmetric, const MatrixXd& right, double worstCondition = HUGE_VAL);

/// The inverse of a square matrix; empty if there is none.
[[nodiscard]] MatrixXd inverseOf(const MatrixXd& square);

struct PseudoInverse {
    MatrixXd matrix;
    Index rank;
};

[[nodiscard]] PseudoInverse pseudoInverseOf(const MatrixXd& matrix);

/// Solves (shift × I - A) x = b for a sparse square A, by an LU factorisation for each shift.
class ShiftedSparseSolver {
public:
    struct Entry {
        int row, column;
        double value;
    };

    /// Entries at the same place are added.
    ShiftedSparseSolver(Index size, const std::vector<Entry>& entries);
    ~ShiftedSparseSolver();

    /// Nothing if the shifted matrix is singular.
    [[nodiscard]] std::optional<VectorXd> solve(double shift, const VectorXd& right) const;

private:
    struct Matrices;
    std::unique_ptr<Matrices> m_matrices;
};

} // namespace spectau::numerics
