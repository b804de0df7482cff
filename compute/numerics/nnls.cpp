#include "numerics/nnls.h"

#include <algorithm>
#include <cmath>

namespace spectau::numerics {
namespace {

/// Relative differences below this are the rounding of the Gram matrix.
constexpr double rounding = 1e-14;

std::size_t rowStart(std::size_t row)
{
    return row * (row + 1) / 2;
}

} // namespace

Nnls::Nnls(std::size_t spectra, bool sumsToOne)
    : m_size(spectra), m_sumsToOne(sumsToOne), m_states(spectra), m_triangle(rowStart(spectra)), m_best(spectra),
      m_ones(spectra)
{
}

/// The spectrum that would lower the error fastest, or m_size if none would. On the simplex a first one joins anyway.
std::size_t Nnls::steepest(const double* amounts) const
{
    std::size_t found = m_size;
    double most = m_sumsToOne && m_members.empty() ? -HUGE_VAL : 0;
    for (std::size_t r = 0; r < m_size; ++r) {
        if (m_states[r] != State::Outside)
            continue;
        double slope = m_products[r] - m_multiplier - rounding * (std::abs(m_products[r]) + m_shift);
        for (const std::size_t member : m_members)
            slope -= m_gram[r * m_size + member] * amounts[member];
        if (slope > most) {
            most = slope;
            found = r;
        }
    }
    return found;
}

/// Returns false if that member repeats the ones before it.
bool Nnls::factorRow(std::size_t row)
{
    double* own = &m_triangle[rowStart(row)];
    const double diagonal = gramAt(m_members[row], m_members[row]);
    double pivot = diagonal;
    for (std::size_t j = 0; j < row; ++j) {
        const double* other = &m_triangle[rowStart(j)];
        double value = gramAt(m_members[row], m_members[j]);
        for (std::size_t k = 0; k < j; ++k)
            value -= own[k] * other[k];
        own[j] = value * other[j];
        pivot -= own[j] * own[j];
    }
    own[row] = 1 / std::sqrt(std::max(pivot, rounding * diagonal));
    return pivot > rounding * diagonal;
}

/// Multiplies by the inverse of the members' Gram matrix.
void Nnls::substitute(std::span<double> values) const
{
    for (std::size_t i = 0; i < values.size(); ++i) {
        const double* row = &m_triangle[rowStart(i)];
        double value = values[i];
        for (std::size_t j = 0; j < i; ++j)
            value -= row[j] * values[j];
        values[i] = value * row[i];
    }
    for (std::size_t i = values.size(); i-- > 0;) {
        const double* row = &m_triangle[rowStart(i)];
        const double value = values[i] *= row[i];
        for (std::size_t j = 0; j < i; ++j)
            values[j] -= row[j] * value;
    }
}

void Nnls::solveMembers()
{
    const std::size_t count = m_members.size();
    for (std::size_t i = 0; i < count; ++i)
        m_best[i] = m_products[m_members[i]] + m_shift;
    substitute({m_best.data(), count});
    if (!m_sumsToOne)
        return;
    std::fill_n(m_ones.begin(), count, 1);
    substitute({m_ones.data(), count});
    double excess = -1;
    double weight = 0;
    for (std::size_t i = 0; i < count; ++i) {
        excess += m_best[i];
        weight += m_ones[i];
    }
    m_multiplier = excess / weight;
    for (std::size_t i = 0; i < count; ++i)
        m_best[i] -= m_multiplier * m_ones[i];
}

/// Moves towards the best amounts, and drops each member that reaches zero on the way.
void Nnls::settle(double* amounts)
{
    for (bool isFirst = true;; isFirst = false) {
        solveMembers();
        double step = 1;
        std::size_t leaving = m_size;
        for (std::size_t i = 0; i < m_members.size(); ++i) {
            const double amount = amounts[m_members[i]];
            if (m_best[i] < 0 && amount <= step * (amount - m_best[i])) {
                step = amount / (amount - m_best[i]);
                leaving = i;
            }
        }
        for (std::size_t i = 0; i < m_members.size(); ++i)
            amounts[m_members[i]] = std::max(0.0, std::lerp(amounts[m_members[i]], m_best[i], step));
        if (leaving == m_size)
            return;
        // A spectrum that leaves as soon as it has joined gains no more than rounding, and would join for ever.
        const bool hasBounced = isFirst && leaving + 1 == m_members.size();
        m_states[m_members[leaving]] = hasBounced ? State::Barred : State::Outside;
        amounts[m_members[leaving]] = 0;
        m_members.erase(m_members.begin() + std::ptrdiff_t(leaving));
        for (std::size_t row = leaving; row < m_members.size(); ++row)
            (void)factorRow(row);
    }
}

double Nnls::solve(const double* gram, const double* products, double* amounts)
{
    m_gram = gram;
    m_products = products;
    m_shift = 0;
    for (std::size_t r = 0; r < m_size && m_sumsToOne; ++r)
        m_shift += gram[r * m_size + r] / double(m_size);
    m_multiplier = 0;
    m_members.clear();
    std::ranges::fill(m_states, State::Outside);
    std::fill_n(amounts, m_size, 0);

    // Each round lowers the error, so no mixture comes twice. The limit only guards against a cycle of roundings.
    for (std::size_t round = 0; round < 30 * m_size; ++round) {
        const std::size_t joining = steepest(amounts);
        if (joining == m_size)
            break;
        m_members.push_back(joining);
        if (factorRow(m_members.size() - 1)) {
            m_states[joining] = State::Member;
            settle(amounts);
        } else {
            m_states[joining] = State::Barred;
            m_members.pop_back();
        }
    }

    double explained = 0;
    for (const std::size_t r : m_members) {
        double fitted = 0;
        for (const std::size_t s : m_members)
            fitted += gram[r * m_size + s] * amounts[s];
        explained += amounts[r] * (2 * products[r] - fitted);
    }
    return explained;
}

} // namespace spectau::numerics
