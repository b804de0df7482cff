#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace spectau::numerics {

/// Exact non-negative least squares, by the active-set method of Lawson and Hanson on the normal equations.
/// One solver serves many pixels in turn, on one thread. Any number of spectra may be in a mixture.
class Nnls {
public:
    /// With `sumsToOne` the amounts lie on the simplex.
    explicit Nnls(std::size_t spectra, bool sumsToOne = false);

    /// `gram` holds the products of the spectra with each other, and `products` theirs with the pixel.
    /// Returns the pixel's sum of squares less that of its residual.
    double solve(const double* gram, const double* products, double* amounts);

private:
    enum class State : std::uint8_t { Outside, Member, Barred };

    [[nodiscard]] double gramAt(std::size_t r, std::size_t s) const { return m_gram[r * m_size + s] + m_shift; }
    [[nodiscard]] std::size_t steepest(const double* amounts) const;
    [[nodiscard]] bool factorRow(std::size_t row);
    void substitute(std::span<double> values) const;
    void solveMembers();
    void settle(double* amounts);

    std::size_t m_size;
    bool m_sumsToOne;
    const double* m_gram = nullptr;
    const double* m_products = nullptr;
    double m_shift = 0;      ///< On the simplex it changes no solution, and makes room for spectra that are parallel.
    double m_multiplier = 0; ///< Of the constraint on the sum.
    std::vector<std::size_t> m_members;
    std::vector<State> m_states;
    std::vector<double> m_triangle; ///< The members' Cholesky factor, row by row, with its diagonal inverted.
    std::vector<double> m_best;     ///< The members' best amounts, of any sign.
    std::vector<double> m_ones;
};

} // namespace spectau::numerics
