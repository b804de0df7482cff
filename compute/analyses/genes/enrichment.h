// Which of a user's gene sets are over-represented in the lists of genes that an analysis finds.
#pragma once

#include "analyses/common/analysis.h"

namespace spectau::genes {

struct GeneLists {
    std::vector<Labels> names;            ///< Of all genes: their ids, and whatever else may be symbols.
    std::vector<std::uint32_t> analysed;  ///< Those that could have been in a list.
    std::vector<std::string> titles = {}; ///< Of the lists.
    std::vector<std::vector<std::uint32_t>> members = {};
};

/// Each throws InputError if the result is not of genes.
[[nodiscard]] GeneLists listsOfClusters(const Dataset& data, const Settings& settings, const Result& result);
[[nodiscard]] GeneLists listsOfCommunities(const Dataset& data, const Settings& settings, const Result& result);
[[nodiscard]] GeneLists listsOfHits(const Dataset& data, const Settings& settings, const Result& result);
[[nodiscard]] GeneLists listsOfMarkers(const Dataset& data, const Settings& settings, const Result& result);

/// Gives an analysis the parameter gene-sets, which adds the table `enrichment`.
[[nodiscard]] Analysis withEnrichment(Analysis analysis,
                                      GeneLists (*listsOf)(const Dataset&, const Settings&, const Result&),
                                      Parameter::Condition condition);

/// Adds nothing for a result without gene sets.
void writeEnrichmentMethods(Methods& methods, const Summary& summary);

} // namespace spectau::genes
