#pragma once

#include "analyses/common/analysis.h"
#include "pipeline/load.h"

namespace spectau::pipeline {

/// What a file leaves open, though results depend on it. The window asks before it runs an analysis that does.
struct Question {
    struct Answer {
        std::string label;
        Settings options = {}; ///< Of the reading.
        Settings steps = {};   ///< The flags of steps to add.
    };

    Matter matter;
    std::string evidence;
    std::vector<Answer> answers; ///< The likeliest first.
};

/// Those that neither the reading options nor the steps have answered.
[[nodiscard]] std::vector<Question> questionsOn(const Loaded& loaded, const Dataset& prepared);

/// A warning, if the result of these settings follows a direction that the edges speak against.
[[nodiscard]] Messages warningsOnOpenDirection(const Loaded& loaded, const Dataset& prepared, const Analysis& analysis,
                                               const Settings& settings);

} // namespace spectau::pipeline
