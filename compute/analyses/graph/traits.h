#pragma once

#include "analyses/common/result.h"
#include "base/parameters.h"

#include <span>

namespace spectau::graph {

struct Job;

/// What an algorithm makes of a weight.
enum class Weighing : std::uint8_t {
    Ignored,
    Strength,
    Length,
    LengthIfSaid, ///< It counts hops, unless the file or the user says that the weights are lengths.
    AsTheyAre
};

/// All that forms, checks, figures and reports need to know of one graph algorithm.
struct AlgorithmTraits {
    /// What it gives each vertex.
    enum class Value : std::uint8_t { Class, Centrality, Degree, Hops, Distance, Position, Measure, Several };
    /// What any right values keep to, if no weight is negative. A vertex that is not reached does not count.
    enum class Bounds : std::uint8_t { NotNegative, UpToOne, UpToCount, SumOfOne, None };

    std::string_view name;
    std::string_view label;
    Result (*run)(const Job&);
    Value value;
    Bounds bounds = Bounds::NotNegative;
    Weighing weighing = Weighing::Ignored;
    bool followsArcs = false;            ///< Its values depend on the direction of the edges.
    bool hasLongTail = false;            ///< Its distribution is drawn on logarithmic axes.
    bool isQuadratic = false;            ///< Its time grows about as vertices × edges.
    bool isVertexProgram = false;        ///< The engine runs it, and can record its steps.
    std::string_view headingSuffix = {}; ///< Tells its columns from another algorithm's of the same name.
    /// For a methods paragraph. {work} is the citation, and the other names in braces are settings or summary fields.
    std::string_view sentence;
    std::string_view work = {};

    [[nodiscard]] bool givesPaths() const { return value == Value::Hops || value == Value::Distance; }
};

/// In the order of Parameters::Algorithm.
[[nodiscard]] std::span<const AlgorithmTraits> algorithms();

/// The algorithm that the settings of the graph analysis choose. Throws UsageError if they choose none.
[[nodiscard]] const AlgorithmTraits& algorithmOf(const Settings& settings);

} // namespace spectau::graph
