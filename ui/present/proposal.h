#pragma once

#include "base/parameters.h"
#include "data/dataset.h"

namespace spectau::ui {

/// What the window proposes for a dataset. These defaults are the field's, not the command line's.
struct Proposal {
    std::string analysis;
    Settings settings;                           ///< For that analysis and the steps.
    bool isQuick;                                ///< It can be run unasked.
    Notices notices;                             ///< States each setting that differs from the command line's.
    std::map<std::string, Settings> others = {}; ///< What the forms of other analyses start with.
};

[[nodiscard]] Proposal proposalFor(const Dataset& data, const std::string& format);

} // namespace spectau::ui
