#pragma once

#include "analyses/common/analysis.h"
#include "analyses/pca/centred.h"

#include <numeric>

namespace spectau::pca {

/// One term of the centred matrix: alongRows × alongColumns', in the matrix's unit.
struct Term {
    std::vector<double> alongRows;
    std::vector<double> alongColumns;
    double explained;
};

struct Terms {
    std::vector<Term> terms; ///< Fewer than were asked for if they hold all the variance.
    std::int64_t iterations = 0;
    std::string method;
    std::optional<std::size_t> firstShrunk = {}; ///< From this term on, values that few cells determine were shrunk.
};

/// What a solver is asked for.
struct Task {
    Centred& centred;
    std::size_t count;
    Iteration iteration;
    Run& run;
    std::function<Result(Terms)> tabulate; ///< For checkpoints.
};

/// Less than this share of the sum of squares is the rounding of float32.
inline constexpr double negligibleShare = 1e-13;

/// For a component from 0.
void warnOfNoConvergence(const Task& task, std::size_t component);

/// Changes the matrix. It may have gaps.
[[nodiscard]] Terms termsByNipals(const Task& task);

/// By the Gram matrix or by block Lanczos, whichever costs less. `sparse` is null unless the data are.
[[nodiscard]] Terms termsByEigenvectors(const Task& task, const Sparse* sparse);

[[nodiscard]] inline double dot(const std::vector<double>& a, const std::vector<double>& b)
{
    return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0);
}

} // namespace spectau::pca
