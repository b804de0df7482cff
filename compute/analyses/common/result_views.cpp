#include "analyses/common/result_views.h"

namespace spectau {

std::optional<FactorView> FactorView::of(const Result& result)
{
    if (!result.has("weights"))
        return std::nullopt;
    return FactorView{result.has("factor_1") ? Form::Profiles : Form::Maps};
}

bool FactorView::isOfForm(const Result& result, Form form)
{
    const std::optional<FactorView> factors = of(result);
    return factors && factors->form == form;
}

std::optional<ComponentView> ComponentView::of(const Result& result)
{
    if (!result.has("loadings"))
        return std::nullopt;
    if (result.has("patterns"))
        return ComponentView{Method::Mnf, result.table("scores"), result.table("patterns")};
    return ComponentView{Method::Pca, result.table("scores"), result.table("loadings")};
}

std::optional<ClusterView> ClusterView::of(const Result& result)
{
    if (!result.has("assignments"))
        return std::nullopt;
    return ClusterView{.assignments = result.table("assignments"),
                       .hasTree = result.has("merges"),
                       .hasVariableTree = result.has("variable_merges"),
                       .hasScores = result.has("scores")};
}

} // namespace spectau
