#pragma once

#include "analyses/graph/layout.h"

#include <map>
#include <mutex>

namespace spectau::ui {

/// The layouts of one graph, each as far as it has got. All views of the graph and of its filtered parts share them, so
/// a vertex keeps its place. Any thread may use it.
class Placements {
public:
    struct Style {
        bool isLinLog, usesWeights;
        int gravity;

        auto operator<=>(const Style&) const = default;
    };

    struct State {
        graph::Positions places;
        double fraction; ///< 1 when it has come to rest.
    };

    explicit Placements(Graph whole) : m_whole(std::move(whole)) {}

    /// Those of the graph that this one is a part of, or is itself.
    [[nodiscard]] static std::shared_ptr<Placements> of(const Graph& graph);

    [[nodiscard]] const Graph& whole() const { return m_whole; }

    /// Works on a layout for about the time of a frame, and gives the places of a part's vertices. Throws DeviceError.
    [[nodiscard]] State advance(Style style, const Graph& part);

private:
    struct Progress {
        std::unique_ptr<device::DeviceGroup> devices;
        std::unique_ptr<graph::Layout> layout; ///< Null before it starts, and after it ends.
        graph::Positions places;
    };

    Graph m_whole;
    std::mutex m_mutex;
    std::map<Style, Progress> m_styles;
};

} // namespace spectau::ui
