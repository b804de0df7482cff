#include "catalog/catalog.h"

#include "cluster/cluster.h"
#include "graph/algorithms.h"
#include "io/formats.h"
#include "ntf/ntf.h"
#include "pca/pca.h"
#include "stability/stability.h"

namespace spectau::catalog {

const std::vector<io::Reader>& readers()
{
    static const std::vector<io::Reader> all{
        io::npyReader(),      io::matReader(),      io::enviReader(),         io::dimacsReader(),
        io::stable32Reader(), io::edgeListReader(), io::clockColumnsReader(), io::delimitedTableReader(),
    };
    return all;
}

const std::vector<steps::Step>& steps()
{
    static const std::vector<steps::Step> all{steps::logarithm(), steps::trendRemoval(), steps::reweighting(),
                                              steps::simplification()};
    return all;
}

const std::vector<Analysis>& analyses()
{
    static const std::vector<Analysis> all{ntf::analysis(), pca::analysis(), cluster::analysis(), graph::analysis(),
                                           stability::analysis()};
    return all;
}

const Analysis& analysis(std::string_view name)
{
    const auto found = std::ranges::find(analyses(), name, &Analysis::name);
    if (found == analyses().end())
        throw UsageError("there is no analysis called {}", name);
    return *found;
}

std::vector<const Analysis*> analysesFor(Kind kind)
{
    std::vector<const Analysis*> found;
    for (const Analysis& each : analyses())
        if (std::ranges::count(each.kinds, kind) > 0)
            found.push_back(&each);
    std::stable_partition(found.begin(), found.end(),
                          [&](const Analysis* each) { return each->kinds.front() == kind; });
    return found;
}

std::vector<Parameter> stepParameters(const std::vector<Kind>& kinds)
{
    std::vector<Parameter> parameters;
    for (const steps::Step& step : steps())
        if (std::ranges::count(kinds, step.kind) > 0)
            parameters.insert(parameters.end(), step.parameters.begin(), step.parameters.end());
    return parameters;
}

} // namespace spectau::catalog
