#include "numerics/decompositions.h"

#include "data/array.h"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <Eigen/LU>
#include <Eigen/QR>
#include <Eigen/SparseLU>

#include <algorithm>
#include <numeric>

namespace spectau::numerics {

Axes axesOf(const MatrixXd& symmetric)
{
    const Eigen::SelfAdjointEigenSolver<MatrixXd> solver(symmetric);
    return {solver.eigenvectors().rowwise().reverse(), solver.eigenvalues().reverse().cwiseMax(0)};
}

MatrixXd rightmostSpaceOf(const MatrixXd& square, Index count)
{
    const Eigen::EigenSolver<MatrixXd> solver(square);
    std::vector<Index> order(std::size_t(square.rows()));
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](Index i) { return solver.eigenvalues()[i].real(); });
    // A complex pair has adjacent columns, the real part and the imaginary one, and must stay together.
    count = std::min(count, square.rows());
    if (solver.eigenvalues()[order[std::size_t(count - 1)]].imag() > 0)
        ++count;
    MatrixXd chosen(square.rows(), count);
    for (Index c = 0; c < count; ++c)
        chosen.col(c) = solver.pseudoEigenvectors().col(order[std::size_t(c)]);
    return Eigen::HouseholderQR<MatrixXd>(chosen).householderQ() * MatrixXd::Identity(square.rows(), count);
}

MatrixXd solved(const MatrixXd& symmetric, const MatrixXd& right, double worstCondition)
{
    const Eigen::LDLT<MatrixXd> factors(symmetric);
    if (factors.vectorD().minCoeff() * worstCondition < factors.vectorD().maxCoeff() && std::isfinite(worstCondition))
        return MatrixXd::Constant(right.rows(), right.cols(), missingValue);
    return factors.solve(right);
}

MatrixXd inverseOf(const MatrixXd& square)
{
    const Eigen::FullPivLU<MatrixXd> factors(square);
    return square.allFinite() && factors.isInvertible() ? MatrixXd(factors.inverse()) : MatrixXd();
}

PseudoInverse pseudoInverseOf(const MatrixXd& matrix)
{
    const Eigen::CompleteOrthogonalDecomposition<MatrixXd> factors(matrix);
    return {factors.pseudoInverse(), factors.rank()};
}

struct ShiftedSparseSolver::Matrices {
    Eigen::SparseMatrix<double> matrix, identity;
};

ShiftedSparseSolver::ShiftedSparseSolver(Index size, const std::vector<Entry>& entries)
    : m_matrices(std::make_unique<Matrices>())
{
    std::vector<Eigen::Triplet<double>> triplets;
    for (const Entry& entry : entries)
        triplets.emplace_back(entry.row, entry.column, entry.value);
    m_matrices->matrix.resize(size, size);
    m_matrices->matrix.setFromTriplets(triplets.begin(), triplets.end());
    m_matrices->identity.resize(size, size);
    m_matrices->identity.setIdentity();
}

ShiftedSparseSolver::~ShiftedSparseSolver() = default;

std::optional<VectorXd> ShiftedSparseSolver::solve(double shift, const VectorXd& right) const
{
    const Eigen::SparseLU<Eigen::SparseMatrix<double>> factors(shift * m_matrices->identity - m_matrices->matrix);
    if (factors.info() != Eigen::Success)
        return std::nullopt;
    return factors.solve(right);
}

} // namespace spectau::numerics
