#pragma once

#include <Eigen/Core>

/// The host's dense matrices. Other folders take them from here, and their decompositions from decompositions.h:
/// each of Eigen's solvers takes seconds to compile, so each is compiled once.
namespace spectau::numerics {

using Eigen::ArrayXd;
using Eigen::ArrayXXd;
using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;
using RowMajorMatrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using MatrixRef = Eigen::Ref<MatrixXd>;
using Strides = Eigen::Stride<Eigen::Dynamic, Eigen::Dynamic>;

inline void appendColumns(MatrixXd& matrix, const MatrixXd& more)
{
    matrix.conservativeResize(Eigen::NoChange, matrix.cols() + more.cols());
    matrix.rightCols(more.cols()) = more;
}

} // namespace spectau::numerics
