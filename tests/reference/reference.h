#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

/// Plain serial versions, in double precision or better, written from the definitions. They share no code with the
/// product. NaN marks a missing value.
namespace spectau::reference {

using Vector = std::vector<double>;

// CP. A factor is indices × rank, row by row; a tensor's last index varies fastest.

[[nodiscard]] Vector cpModel(const std::vector<std::size_t>& shape, const std::vector<Vector>& factors);
[[nodiscard]] Vector mttkrp(const Vector& tensor, const std::vector<std::size_t>& shape,
                            const std::vector<Vector>& factors, std::size_t mode);

/// One mode's factor after `repeats` rounds of HALS; with 0, after a multiplicative update.
[[nodiscard]] Vector updatedFactor(const Vector& tensor, const std::vector<std::size_t>& shape,
                                   const std::vector<Vector>& factors, std::size_t mode, int repeats);

// PCA.

struct Component {
    Vector scores;
    Vector loading;
    double explained;
};

/// NIPALS with Gram-Schmidt, run until it no longer moves. The matrix is centred here.
[[nodiscard]] std::vector<Component> nipals(Vector matrix, std::size_t columns, std::size_t count);

// Trees.

/// Between two rows, over the cells that both have: Euclidean and scaled up to all columns, or 1 - r.
[[nodiscard]] double distance(const Vector& matrix, std::size_t columns, std::size_t a, std::size_t b, bool isPearson);

/// Tries every pair of clusters for every merge.
[[nodiscard]] Vector mergeHeights(const Vector& matrix, std::size_t columns, const std::string& linkage,
                                  bool isPearson);

// Graphs.

struct Arc {
    std::size_t from, to;
    double weight;
};

/// Bellman and Ford. With `hops` every arc has length 1.
[[nodiscard]] Vector distances(std::size_t vertices, const std::vector<Arc>& arcs, std::size_t source, bool hops);

/// By pushing along the arcs, for exactly that many steps.
[[nodiscard]] Vector pageRank(std::size_t vertices, const std::vector<Arc>& arcs, double damping, std::size_t steps);

/// The lowest vertex of each vertex's weak component.
[[nodiscard]] std::vector<std::size_t> componentRoots(std::size_t vertices, const std::vector<Arc>& arcs);

/// A vertex program whose state is one number, and which gathers over in-arcs.
struct Program {
    static constexpr int signal = 1, stay = 2;

    double identity;
    std::function<double(double, double)> combine;
    std::function<int(std::size_t id, double& state)> init;
    std::function<double(double other, double weight, double edgeState)> gather;
    std::function<int(std::size_t id, std::size_t step, double& state, double gathered)> apply;
    std::function<bool(double self, double other, double& edgeState)> scatter = {};
};

struct Trace {
    std::vector<Vector> states; ///< After init, and after each step.
    Vector edgeStates;
};

/// Gather, apply and scatter as the contract words them, until nothing is active.
[[nodiscard]] Trace execute(std::size_t vertices, const std::vector<Arc>& arcs, const Program& program);

/// Those of ForceAtlas2, with repulsion only within a component. Places and forces have x and y in turn.
[[nodiscard]] Vector forces(const std::vector<Arc>& arcs, const Vector& masses, const Vector& places, double scaling,
                            bool isLinLog);

// Clocks.

struct Deviation {
    double value;
    std::size_t terms;
};

/// From phases, or with `isFrequency` from frequencies, which are then summed afresh for every difference.
[[nodiscard]] Deviation deviation(const std::string& name, const Vector& samples, bool isFrequency, double tau0,
                                  std::size_t m);

/// Greenhall's sum, term by term.
[[nodiscard]] double greenhallEdf(int alpha, int order, std::size_t m, bool modified, bool overlapping,
                                  std::size_t terms);

} // namespace spectau::reference
