// Principal components of complete data, as the leading eigenvectors of M' M.
//
// The solver is block Lanczos with full reorthogonalisation and thick restarts: the basis grows by the image of its
// last block, until the residuals of the leading Ritz vectors are small beside their eigenvalues. A narrow block needs
// the fewest products in all, and a wide one the fewest reads of M. Where M has few columns, M' M is formed in one
// read, and the solver runs on that.
//
// Products in float32 blur what is far weaker than the first component. So a round keeps only the components within a
// thousandth of its first, and the next round works on the data with those projected out.

#include "analyses/pca/components.h"
#include "analyses/pca/products.h"
#include "base/random.h"
#include "base/text.h"
#include "numerics/decompositions.h"
#include "numerics/projection.h"

#include <fmt/core.h>

namespace spectau::pca {
namespace {

using numerics::appendColumns;
using numerics::Index;
using numerics::MatrixXd;
using numerics::RowMajorMatrix;
using numerics::VectorXd;

constexpr double weakestInRound = 1e-3;

Vectors vectorsOf(const MatrixXd& matrix)
{
    Vectors vectors{std::size_t(matrix.cols()), std::vector<double>(std::size_t(matrix.size()))};
    RowMajorMatrix::Map(vectors.values.data(), matrix.rows(), matrix.cols()) = matrix;
    return vectors;
}

MatrixXd denseOf(const Vectors& vectors)
{
    return RowMajorMatrix::Map(vectors.values.data(), Index(vectors.length()), Index(vectors.count));
}

/// Returns how much of each basis vector, one to a row, it has taken from each vector.
MatrixXd projectOut(MatrixXd& vectors, const MatrixXd& basis)
{
    const auto size = std::size_t(basis.rows());
    MatrixXd shares(basis.cols(), vectors.cols());
    if (basis.cols() > 0)
        numerics::projectOut({vectors.data(), std::size_t(vectors.size())}, {basis.data(), std::size_t(basis.size())},
                             size, shares.data());
    return shares;
}

Index blockFor(std::size_t count)
{
    return Index(roundUp(count + 6, Products::panel));
}

class LanczosSolver {
public:
    LanczosSolver(const Task& task, Products& products, std::string method, bool hasNarrowBlocks)
        : m_task(task), m_products(products), m_method(std::move(method)), m_hasNarrowBlocks(hasNarrowBlocks),
          m_size(Index(task.centred.matrix.columns)), m_found(m_size, 0), m_random(std::uint64_t(task.iteration.seed))
    {
    }

    /// `gram` is M' M, or empty.
    Terms solve(MatrixXd gram)
    {
        m_passes = gram.size() > 0 ? 1 : 0;
        m_squares = gram.size() > 0 ? gram.trace() : 0;
        while (m_found.cols() < Index(m_task.count)) {
            const MatrixXd vectors = round(std::exchange(gram, {}));
            if (vectors.cols() == 0)
                break;
            appendColumns(m_found, vectors);
        }
        return termsOf(m_found);
    }

private:
    /// A trace of noise keeps the vectors independent when residuals have vanished.
    MatrixXd orthonormal(MatrixXd vectors, const MatrixXd& basis)
    {
        for (Index c = 0; c < vectors.cols(); ++c)
            vectors.col(c).normalize();
        for (double& value : vectors.reshaped())
            value += 1e-11 * m_random.uniform(-1, 1);
        // A sweep that has taken most of some vector has left it with that much more rounding.
        double leastLeft = 0;
        for (int sweep = 0; sweep < 3 && leastLeft < 0.01; ++sweep) {
            leastLeft = 1;
            projectOut(vectors, m_found);
            projectOut(vectors, basis);
            for (Index c = 0; c < vectors.cols(); ++c) {
                vectors.col(c) -= vectors.leftCols(c) * VectorXd(vectors.leftCols(c).transpose() * vectors.col(c));
                leastLeft = std::min(leastLeft, vectors.col(c).norm());
                vectors.col(c).normalize();
            }
        }
        return vectors;
    }

    /// The next few eigenvectors; none if no variance is left.
    MatrixXd round(const MatrixXd& gram)
    {
        const bool isOnData = gram.size() == 0;
        const Index wanted = Index(m_task.count) - m_found.cols();
        const Index room = m_size - m_found.cols();
        const Index wide = std::min(room, blockFor(std::size_t(wanted)));
        const Index block = m_hasNarrowBlocks ? std::min(room, Index(Products::panel)) : wide;
        const Index restarted = wide + block;
        const Index most = restarted + (block < wide ? std::max(6 * block, wide) : 4 * block);
        MatrixXd basis(m_size, 0);
        MatrixXd small;
        MatrixXd next = MatrixXd::Zero(m_size, block);
        for (std::int64_t step = 1;; ++step) {
            const MatrixXd added = orthonormal(next.leftCols(std::min(block, room - basis.cols())), basis);
            next = isOnData ? denseOf(m_products.gramTimes(vectorsOf(added))) : MatrixXd(gram * added);
            m_passes += isOnData ? 1 : 0;
            if (m_squares == 0)
                m_squares = m_products.squares();
            projectOut(next, m_found);
            appendColumns(basis, added);
            small.conservativeResizeLike(MatrixXd::Zero(basis.cols(), basis.cols()));
            // The solver reads the lower triangle.
            small.bottomRows(added.cols()) = projectOut(next, basis).transpose();
            // The Ritz vectors of a large basis cost more than a narrow step.
            const bool isAtLimit = isOnData && step >= m_task.iteration.limit && basis.cols() >= wanted;
            if (block < wide && basis.cols() < std::min(most, room) && !isAtLimit) {
                m_task.run.throwIfCancelled();
                continue;
            }

            const numerics::Axes ritz = numerics::axesOf(small);
            const VectorXd& values = ritz.values;
            const MatrixXd& rotation = ritz.vectors;
            if (values[0] <= negligibleShare * m_squares && (step > 1 || basis.cols() == room))
                return {};
            const Index kept = (values.head(wanted).array() >= weakestInRound * values[0]).count();
            const MatrixXd residuals = next * rotation.bottomLeftCorner(added.cols(), kept);
            Index worst = 0;
            const double error =
                kept == 0 ? 1
                          : (residuals.colwise().norm().transpose().array() / values.head(kept).array().max(1e-300))
                                .maxCoeff(&worst);
            const auto leading = [&] { return MatrixXd(basis * rotation.leftCols(kept)); };
            if (basis.cols() == room || error < (isOnData ? m_task.iteration.tolerance : 1e-10) ||
                (!isOnData && step > 1000))
                return leading();
            if (isAtLimit) {
                warnOfNoConvergence(m_task, std::size_t(m_found.cols() + worst));
                return leading();
            }
            m_task.run.checkpoint({{}, fmt::format("pass {}, residual {:.1e}", m_passes, error), error}, [&] {
                appendColumns(m_found, leading());
                return m_task.tabulate(termsOf(m_found));
            });
            if (basis.cols() >= most) {
                basis = basis * rotation.leftCols(restarted);
                small = values.head(restarted).asDiagonal();
            }
        }
    }

    Terms termsOf(const MatrixXd& vectors)
    {
        Terms all{{}, m_passes, m_method};
        Columns images = vectors.cols() > 0 ? m_products.times(vectorsOf(vectors)) : Columns();
        for (std::size_t c = 0; c < images.size(); ++c) {
            Term term{std::move(images[c]), {vectors.col(Index(c)).begin(), vectors.col(Index(c)).end()}, 0};
            term.explained = dot(term.alongRows, term.alongRows) / m_squares;
            // Rounding leaves a trace of the strong terms in a weak one.
            for (const Term& strong : all.terms) {
                if (term.explained >= weakestInRound * strong.explained)
                    break;
                const double share = dot(term.alongRows, strong.alongRows) / (strong.explained * m_squares);
                for (std::size_t i = 0; i < term.alongRows.size(); ++i)
                    term.alongRows[i] -= share * strong.alongRows[i];
            }
            all.terms.push_back(std::move(term));
        }
        return all;
    }

    const Task& m_task;
    Products& m_products;
    std::string m_method;
    bool m_hasNarrowBlocks;
    Index m_size;
    double m_squares = 0;
    MatrixXd m_found;
    Random m_random;
    std::int64_t m_passes = 0;
};

} // namespace

Terms termsByEigenvectors(const Task& task, const Sparse* sparse)
{
    const auto widest = std::size_t(blockFor(task.count));
    if (sparse) {
        SparseProducts products(*sparse, task.centred, widest, task.run.devices());
        return LanczosSolver(task, products, "sparse-lanczos", products.takesNarrowBlocks()).solve({});
    }
    // For each cell, the Gram matrix costs `columns` operations, and Lanczos 4 × block in each of a dozen passes.
    const bool formsGram = task.centred.matrix.columns <= 48 * widest;
    DenseProducts products(task.centred, widest, formsGram, task.run.devices());
    return LanczosSolver(task, products, formsGram ? "gram" : "lanczos", formsGram)
        .solve(formsGram ? denseOf(products.gram()) : MatrixXd());
}

} // namespace spectau::pca
