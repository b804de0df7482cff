#pragma once

#include "base/parameters.h"
#include "device/opencl/program.h"

#include <optional>
#include <set>
#include <string>
#include <vector>

namespace spectau::graph {

/// OpenCL C text on the Gather-Apply-Scatter contract, with what its `#pragma spectau` lines declare.
struct VertexProgram {
    struct Parameter {
        std::string name;
        std::string type; ///< real, int or vertex.
        std::optional<double> initial;
    };

    std::string name;
    std::string text;
    std::string gather = "in"; ///< in, out or both.
    std::string reduce = {};   ///< sum, min, max, any or custom.
    bool isMonotone = false;
    bool isFlood = false;
    bool isLinear = false;
    bool hasEdgeState = false;
    bool canStay = false;      ///< Its code names the flag STAY, so a vertex may be active without a signal.
    bool namesDoubles = false; ///< Its code has a type of float64 by name, and not only as `real`.
    bool isBuiltIn = false;
    std::set<std::string> uses = {};
    std::vector<Parameter> parameters = {};
    std::vector<std::string> columns = {};     ///< Of the vertices, which it reads.
    std::vector<std::string> edgeColumns = {}; ///< The same of the edges.
    std::vector<std::string> outputs = {};     ///< Fields of its Vertex, which become columns after `value`.

    /// Throws InputError, with the line, for a pragma that is not understood.
    [[nodiscard]] static VertexProgram parse(std::string name, std::string text);

    /// One of resources/programs, by its name without ".cl".
    [[nodiscard]] static VertexProgram builtIn(const std::string& name);
    /// Those names, with a title for each.
    [[nodiscard]] static std::vector<Choice> builtIns();
    /// That text under the name of that file; with no text, the built-in program of that name. Throws UsageError.
    [[nodiscard]] static VertexProgram of(const std::string& file, const std::string& text);

    /// Whether each arc must know its edge.
    [[nodiscard]] bool readsEdges() const { return hasEdgeState || !edgeColumns.empty(); }

    /// Whether it is all one which vertices gather, so long as those that stand to gain do. A scatter of its own may
    /// forbid that, so a program with one is run just as it is written.
    [[nodiscard]] bool isFreeToReorder() const;

    /// The engine's kernels with this program compiled in. The compiler's messages name the program's own lines.
    /// Without `usesDoubles`, `real` is float in the GPU shape.
    [[nodiscard]] device::Source source(bool usesDoubles) const;

    /// Whether a compiler's log has an error at a line of this program or of the engine. If not, the driver has failed.
    [[nodiscard]] static bool hasErrorInSource(std::string_view log);

    /// What a compiler said of that source, as lines of the form "NAME, line 3: ...".
    [[nodiscard]] std::string explained(std::string_view log) const;
};

/// The values that "a=1; b=2" gives. Throws UsageError.
[[nodiscard]] Settings assignmentsIn(std::string_view text);

} // namespace spectau::graph
