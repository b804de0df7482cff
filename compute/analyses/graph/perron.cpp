// The leading eigenvector of a graph's weights, where the next eigenvalue is too near for the power iteration.
//
//   - An undirected graph takes Lanczos' recurrence, twice: once for the tridiagonal matrix, and again to sum the
//     vector. So it stores three vectors however many steps it takes. Orthogonality is lost only as a vector converges,
//     and one vector is all that is wanted.
//   - A directed graph takes Arnoldi's method, with thick restarts. Long rings defeat that, since their eigenvalues lie
//     on a circle; but their matrices factorise cheaply, so they go on to Noda's inverse iteration.
//   - A directed graph without a cycle has only the eigenvalue 0, and the limit follows from its longest paths.

#include "analyses/graph/perron.h"

#include "base/error.h"
#include "base/text.h"
#include "numerics/decompositions.h"

#include <numeric>

namespace spectau::graph {
namespace {

using numerics::Index;
using numerics::MatrixXd;
using numerics::VectorXd;

/// The graph's weights as a matrix, scaled so that the largest is 1.
class Weights {
public:
    Weights(const Graph& graph, Run& run)
        : m_in(graph.in()), m_pieces(graph.vertexCount(), 1 + m_in.neighbours.size() / graph.vertexCount() / 4),
          m_scale(graph.isWeighted() ? 1 / std::ranges::max(graph.edges().weights) : 1),
          m_mostProducts(50'000 + 4 * graph.vertexCount()), m_run(run)
    {
    }

    [[nodiscard]] VectorXd times(const VectorXd& x)
    {
        m_run.throwIfCancelled();
        ++m_products;
        VectorXd product(x.size());
        m_pieces.forEach([&](std::size_t, Range range) {
            for (std::size_t v = range.begin; v < range.end; ++v) {
                double sum = 0;
                for (std::uint32_t arc = m_in.offsets[v]; arc < m_in.offsets[v + 1]; ++arc)
                    sum += m_in.weight(arc) * x[m_in.neighbours[arc]];
                product[Index(v)] = sum * m_scale;
            }
        });
        return product;
    }

    [[nodiscard]] Index size() const { return Index(m_in.offsets.size() - 1); }
    [[nodiscard]] double scale() const { return m_scale; }

    [[nodiscard]] numerics::ShiftedSparseSolver solver() const
    {
        std::vector<numerics::ShiftedSparseSolver::Entry> entries;
        for (std::size_t v = 0; v + 1 < m_in.offsets.size(); ++v)
            for (std::uint32_t arc = m_in.offsets[v]; arc < m_in.offsets[v + 1]; ++arc)
                entries.push_back({int(v), int(m_in.neighbours[arc]), m_in.weight(arc) * m_scale});
        return {size(), entries};
    }

    /// Throws InputError once a method has taken far more products than it should need.
    void report(double residual)
    {
        if (m_products > m_mostProducts)
            throw InputError(
                "its eigenvector had not converged after {} steps, because other eigenvalues lie too near the largest",
                grouped(m_products))
                .withRemedy("choose --algorithm pagerank");
        m_run.checkpoint({{}, fmt::format("product {}, residual {:.1e}", m_products, residual), residual});
    }

private:
    const Adjacency& m_in;
    Pieces m_pieces;
    double m_scale;
    std::size_t m_mostProducts;
    std::size_t m_products = 0;
    Run& m_run;
};

/// A symmetric tridiagonal matrix. beside[i] joins i and i + 1, and the last one leads out of the matrix.
struct Tridiagonal {
    std::vector<double> diagonal, beside;

    /// The pivots of shift × I less the matrix; empty unless all are positive, as they are above its eigenvalues.
    [[nodiscard]] std::vector<double> pivotsAt(double shift) const
    {
        std::vector<double> pivots;
        for (std::size_t i = 0; i < diagonal.size(); ++i) {
            pivots.push_back(shift - diagonal[i] - (i > 0 ? beside[i - 1] * beside[i - 1] / pivots[i - 1] : 0));
            if (!(pivots[i] > 0))
                return {};
        }
        return pivots;
    }

    /// The largest eigenvalue by bisection, and its vector by inverse iteration.
    [[nodiscard]] std::pair<double, VectorXd> leading() const
    {
        double low = std::ranges::max(diagonal);
        double high = 2 * (low + 2 * std::ranges::max(beside));
        while (high - low > 1e-15 * high) {
            const double middle = (low + high) / 2;
            (pivotsAt(middle).empty() ? low : high) = middle;
        }
        const std::vector<double> pivots = pivotsAt(high);
        const std::size_t size = pivots.size();
        VectorXd vector = VectorXd::Ones(Index(size));
        double* x = vector.data();
        for (int round = 0; round < 3; ++round) {
            for (std::size_t i = 1; i < size; ++i)
                x[i] += beside[i - 1] / pivots[i - 1] * x[i - 1];
            for (std::size_t i = size; i-- > 0;)
                x[i] = (x[i] + (i + 1 < size ? beside[i] * x[i + 1] : 0)) / pivots[i];
            vector.normalize();
        }
        return {high, vector};
    }
};

struct Recurrence {
    VectorXd current;
    VectorXd previous = VectorXd::Zero(current.size());
    Tridiagonal matrix = {};

    void step(Weights& weights)
    {
        VectorXd next = weights.times(current);
        next -= (matrix.beside.empty() ? 0 : matrix.beside.back()) * previous;
        matrix.diagonal.push_back(next.dot(current));
        next -= matrix.diagonal.back() * current;
        matrix.beside.push_back(next.norm());
        next.normalize();
        previous = std::exchange(current, std::move(next));
    }
};

VectorXd byLanczos(Weights& weights, const VectorXd& start, double tolerance)
{
    VectorXd shares;
    Recurrence first{start};
    for (std::size_t steps = 1, due = 1;; ++steps) {
        first.step(weights);
        const double beside = first.matrix.beside.back();
        // A vanishing step means that the vectors so far hold the answer.
        if (steps < due && beside > 1e-6 * first.matrix.diagonal[0])
            continue;
        due = steps + 1 + steps / 50;
        double value = 0;
        std::tie(value, shares) = first.matrix.leading();
        const double residual = beside * std::abs(shares[shares.size() - 1]) / value;
        if (residual <= tolerance)
            break;
        weights.report(residual);
    }
    VectorXd sum = VectorXd::Zero(start.size());
    Recurrence second{start};
    for (const double share : shares) {
        sum += share * second.current;
        second.step(weights);
    }
    return sum;
}

/// Nothing if so many restarts do not reach the tolerance.
std::optional<VectorXd> byArnoldi(Weights& weights, const VectorXd& start, double tolerance, std::size_t restarts)
{
    constexpr Index mostVectors = 32;
    constexpr Index keptVectors = 10;
    const Index room = std::min(mostVectors, start.size());
    MatrixXd basis(start.size(), room);
    MatrixXd images(start.size(), room);
    VectorXd next = start;
    for (Index size = 0; restarts > 0; --restarts) {
        for (; size < room; ++size) {
            const double before = next.norm();
            for (int sweep = 0; sweep < 2; ++sweep)
                next -= basis.leftCols(size) * VectorXd(basis.leftCols(size).transpose() * next);
            if (next.norm() <= 1e-14 * before)
                break;
            basis.col(size) = next.normalized();
            images.col(size) = next = weights.times(basis.col(size));
        }
        const MatrixXd rotation =
            numerics::rightmostSpaceOf(basis.leftCols(size).transpose() * images.leftCols(size), keptVectors);
        basis.leftCols(rotation.cols()) = MatrixXd(basis.leftCols(size) * rotation);
        images.leftCols(rotation.cols()) = MatrixXd(images.leftCols(size) * rotation);
        size = rotation.cols();
        const double value = basis.col(0).dot(images.col(0));
        next = images.col(0) - value * basis.col(0);
        const double residual = next.norm() / std::abs(value);
        if (residual <= tolerance)
            return VectorXd(basis.col(0));
        weights.report(residual);
    }
    return std::nullopt;
}

/// Inverse iteration whose shift falls towards the eigenvalue from above, so that the vector stays positive (Noda
/// 1971).
VectorXd byNoda(Weights& weights, double tolerance)
{
    const numerics::ShiftedSparseSolver solver = weights.solver();
    VectorXd x = VectorXd::Ones(weights.size());
    double shift = weights.times(x).maxCoeff();
    while (true) {
        shift *= 1 + 1e-14; // The matrix must not become singular.
        const std::optional<VectorXd> solution = solver.solve(shift, x);
        const VectorXd next = solution.value_or(x);
        double fall = shift;
        for (Index v = 0; v < x.size(); ++v)
            fall = x[v] > 0 && next[v] > 0 ? std::min(fall, x[v] / next[v]) : fall;
        shift -= solution ? fall : 0;
        x = next.cwiseAbs() / next.cwiseAbs().maxCoeff();
        const VectorXd image = weights.times(x);
        const double residual = (image - x.dot(image) / x.squaredNorm() * x).norm() / image.norm();
        if (residual <= tolerance)
            return x;
        weights.report(residual);
    }
}

/// The summed weights of the longest paths, at their ends. Nothing if the graph has a cycle. Arcs of weight 0 are none.
std::optional<std::vector<double>> byLongestPaths(const Graph& graph)
{
    const std::size_t n = graph.vertexCount();
    const Adjacency& out = graph.out();
    std::vector<std::uint32_t> waiting(n);
    for (std::size_t arc = 0; arc < out.neighbours.size(); ++arc)
        waiting[out.neighbours[arc]] += out.weight(arc) > 0 ? 1 : 0;
    std::vector<std::uint32_t> level(n);
    std::iota(level.begin(), level.end(), 0);
    std::erase_if(level, [&](std::uint32_t v) { return waiting[v] > 0; });

    // Level k holds the vertices whose longest path has k arcs. Only arcs from one level to the next lie on such paths.
    std::vector<double> sums(n, 1);
    for (std::size_t placed = level.size(); placed < n; placed += level.size()) {
        std::vector<std::uint32_t> next;
        for (const std::uint32_t v : level)
            for (std::uint32_t arc = out.offsets[v]; arc < out.offsets[v + 1]; ++arc)
                if (out.weight(arc) > 0 && --waiting[out.neighbours[arc]] == 0)
                    next.push_back(out.neighbours[arc]);
        if (next.empty())
            return std::nullopt;
        for (const std::uint32_t v : next)
            sums[v] = 0;
        double largest = 0;
        for (const std::uint32_t v : level)
            for (std::uint32_t arc = out.offsets[v]; arc < out.offsets[v + 1]; ++arc)
                if (const std::uint32_t head = out.neighbours[arc]; out.weight(arc) > 0 && waiting[head] == 0)
                    largest = std::max(largest, sums[head] += sums[v] * out.weight(arc));
        for (const std::uint32_t v : next)
            sums[v] /= largest;
        level = std::move(next);
    }
    std::vector<double> scores(n);
    for (const std::uint32_t v : level)
        scores[v] = sums[v];
    return scores;
}

} // namespace

double eigenvalueBound(const Graph& graph, Run& run)
{
    Weights weights(graph, run);
    const VectorXd strengths = weights.times(VectorXd::Ones(weights.size()));
    const double length = strengths.norm();
    return length > 0 ? weights.times(strengths).norm() / length / weights.scale() : 0;
}

PerronVector perronVector(const Graph& graph, const std::vector<double>& start, double tolerance, Run& run)
{
    if (std::optional<std::vector<double>> scores = byLongestPaths(graph))
        return {std::move(*scores), "longest paths"};
    // The error of the vector is the residual over the gap between the eigenvalues, which is known to be small.
    const double residual = std::max(1e-4 * tolerance, 1e-13);
    Weights weights(graph, run);
    const VectorXd unit = VectorXd::Map(start.data(), Index(start.size())).normalized();
    const auto resultOf = [](const VectorXd& found, const char* method) {
        const VectorXd scores = found.cwiseAbs();
        return PerronVector{{scores.begin(), scores.end()}, method};
    };
    if (!graph.isDirected())
        return resultOf(byLanczos(weights, unit, residual), "Lanczos");
    // A factorisation fills in only among the vertices at which paths branch.
    std::size_t branching = 0;
    for (std::size_t v = 0; v < graph.vertexCount(); ++v)
        branching += graph.in().degree(v) > 1 ? 1 : 0;
    if (const std::optional<VectorXd> found = byArnoldi(weights, unit, residual, branching <= 5000 ? 150 : SIZE_MAX))
        return resultOf(*found, "Arnoldi");
    return resultOf(byNoda(weights, residual), "Noda");
}

} // namespace spectau::graph
