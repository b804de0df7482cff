#pragma once

#include "analyses/ntf/ntf.h"
#include "numerics/matrix.h"

namespace spectau::ntf {

/// How well separate factorisations agree.

/// For each mode, a column for each component, with 0 for what was left out. An unmixing has its spectra alone.
[[nodiscard]] std::vector<numerics::MatrixXd> factorsOf(const Result& result);

/// The mean, over the best pairing of components, of the product of their cosines in the modes from `first` on.
[[nodiscard]] double agreement(const Result& some, const Result& other, std::size_t first);

/// The odd and the even samples. Throws InputError, which names the flag, if they are fewer than four.
[[nodiscard]] std::vector<Dataset> halvesOf(const Tensor& tensor, std::string_view flag);

/// Fits the same CP model to each half. It adds their profiles as the tables `halves_2` and so on, each component's
/// congruence between them as `split_half`, and the least of those to the summary.
void addSplitHalf(Result& result, const Tensor& tensor, const Parameters& parameters, Run& run);

} // namespace spectau::ntf
