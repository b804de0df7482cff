#include "ntf/ntf.h"

#include "base/text.h"

#include <fmt/core.h>

namespace spectau::ntf {

void writeMethods(Methods& methods, const Settings& settings, const Facts& summary)
{
    const std::string solver =
        settings.at("method") == "mu"
            ? "multiplicative updates " +
                  methods.cite("Lee DD, Seung HS (2001). Algorithms for non-negative matrix factorization. Advances in "
                               "Neural Information Processing Systems 13, 556–562.")
            : "extrapolated hierarchical alternating least squares " +
                  methods.cite("Cichocki A, Phan AH (2009). Fast local algorithms for large scale nonnegative matrix "
                               "and tensor factorizations. IEICE Transactions on Fundamentals E92-A, 708–721.");
    methods.add(fmt::format("A non-negative CP (PARAFAC) model of rank {} was fitted to the observed values by {}",
                            settings.at("rank"), solver));
    const auto starts = std::uint64_t(numberOf(summary, "restarts"));
    methods.add(fmt::format("{} (seed {}) took {} and left a relative error of {}",
                            starts == 1 ? "One random start" : fmt::format("The best of {} random starts", starts),
                            settings.at("seed"), counted(std::uint64_t(numberOf(summary, "iterations")), "sweep"),
                            readable(numberOf(summary, "relative_error"), 4)));
}

} // namespace spectau::ntf
