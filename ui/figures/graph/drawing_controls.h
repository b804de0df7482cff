#pragma once

#include "analyses/graph/packing.h"
#include "ui/figures/graph/vertices.h"

/// The controls of a graph's drawing, and what their values ask for.
namespace spectau::ui {

/// The pointers lead into the Vertices that it was made for.
struct DrawingLook {
    const VertexValues* colour = nullptr;
    const VertexValues* size = nullptr;
    const VertexValues* shape = nullptr;
    std::string label = "name";
    std::size_t labels = 0;
    std::string layout = {};
    int gravity = 1;
    double scale = 1;
    double rotation = 0; ///< In degrees.
    bool separates = false;
    Interval sizes = {1, 1};         ///< Factors on the usual radii of the smallest and of the largest vertices.
    std::string edgeColour = "ends"; ///< Or "grey", or "sign " or "type " and a column's name.
    const EdgeValues* edgeWidth = nullptr;
    Network::Style style = {};
};

/// So many of the controls come first, and stand in the bar.
inline constexpr std::size_t mainDrawingControls = 5;

/// `algorithm` is that of the first column, if the drawing is to show that above all.
[[nodiscard]] std::vector<Parameter> drawingControls(const Vertices& vertices, const std::string& algorithm);
/// `settings` has a value for each of those controls.
[[nodiscard]] DrawingLook drawingLookOf(const Vertices& vertices, const std::string& algorithm,
                                        const Settings& settings);

/// The usual one first.
[[nodiscard]] std::vector<Choice> layoutsFor(const Vertices& vertices);
/// The columns PREFIXx and PREFIXy, if they place every vertex and not all in one spot.
[[nodiscard]] std::optional<graph::Positions> placesIn(const Vertices& vertices, const std::string& prefix);

/// Of the finite values; 0 to 0 if there are none.
[[nodiscard]] Interval finiteRangeOf(std::span<const double> values);

} // namespace spectau::ui
