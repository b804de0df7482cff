#pragma once

#include "device/program.h"

#include <optional>
#include <set>
#include <string>
#include <vector>

namespace spectau::graph {

/// OpenCL C text on the Gather-Apply-Scatter contract, with what its `#pragma spectau` lines declare.
struct VertexProgram {
    struct Parameter {
        std::string name;
        std::string type; ///< In OpenCL C.
        std::optional<double> initial;
    };

    std::string name;
    std::string text;
    std::string gather = "in"; ///< in, out or both.
    std::string reduce = {};   ///< sum, min, max, any or custom.
    bool isMonotone = false;   ///< Activating more vertices than were signalled changes nothing.
    std::set<std::string> uses = {};
    std::vector<Parameter> parameters = {};

    /// Throws InputError, with the line, for a pragma that is not understood.
    [[nodiscard]] static VertexProgram parse(std::string name, std::string text);

    /// One of resources/programs, by its name without ".cl".
    [[nodiscard]] static VertexProgram builtIn(const std::string& name);

    /// The engine's kernels with this program compiled in. The compiler's messages name the program's own lines.
    [[nodiscard]] device::Source source() const;
};

} // namespace spectau::graph
