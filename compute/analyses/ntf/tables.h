#pragma once

#include "analyses/ntf/descent.h"

namespace spectau::ntf {

struct Presenting {
    bool keepsSpectra;              ///< They stay in the data's unit, and the maps are plain amounts.
    std::vector<std::string> names; ///< Of the first components, which keep their order.
};

/// The result, in the data's own unit: columns of length 1, with empty rows for the indices that were left out.
/// Components without a name are sorted by falling weight.
[[nodiscard]] Result tabulate(const Dataset& dataset, const Problem& problem, const Solution& solution,
                              const Presenting& presenting);

/// Adds the errors of the sweeps and of the starts.
void addHistory(Result& result, const Solution& solution, const std::vector<double>& errorsOfStarts);

} // namespace spectau::ntf
