#include "analyses/pca/pca.h"

#include "base/text.h"

#include <fmt/core.h>

namespace spectau::pca {

namespace {

std::string wayOf(const Summary& summary, Methods& methods)
{
    const auto method = std::ranges::find(summary, "method", &SummaryField::key);
    if (method != summary.end() && method->shown() != "nipals")
        return method->shown() == "gram" ? "as the eigenvectors of the Gram matrix"
                                         : "by the block Lanczos method, with full reorthogonalisation";
    const std::string nipals =
        methods.cite("Wold H (1966). Estimation of principal components and related models by iterative least "
                     "squares. In Krishnaiah PR (ed.), Multivariate Analysis, 391–420. Academic Press.");
    const std::string gramSchmidt = methods.cite("Andrecut M (2009). Parallel GPU implementation of iterative PCA "
                                                 "algorithms. Journal of Computational Biology 16, 1593–1599.");
    return fmt::format("by NIPALS {} with Gram-Schmidt orthogonalisation {}, leaving missing values out of every sum",
                       nipals, gramSchmidt);
}

} // namespace

void writeMethods(Methods& methods, const Settings& settings, const Summary& summary)
{
    methods.add(fmt::format("{}Variables were centred{}",
                            settings.at("observations") == "columns" ? "Each column was one observation. " : "",
                            settings.at("scale") == "unit" ? " and scaled to unit variance" : ", and not scaled"));
    methods.add("Principal components were computed " + wayOf(summary, methods));
    if (const auto shrunk = std::ranges::find(summary, "shrunk", &SummaryField::key);
        shrunk != summary.end() && shrunk->value == SummaryField::Value(true))
        methods.add(
            "Scores and loadings that few values determined were shrunk by a ridge penalty on the missing cells");
    methods.add(fmt::format("The first {} explained {:.1f}% of the variance",
                            pluralise(std::uint64_t(numberOf(summary, "components")), "component"),
                            100 * numberOf(summary, "explained")));
}

} // namespace spectau::pca
