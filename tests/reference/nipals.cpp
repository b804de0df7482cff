#include "reference/reference.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace spectau::reference {
namespace {

double dot(const Vector& a, const Vector& b)
{
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

double observedSquares(const Vector& matrix)
{
    return std::accumulate(matrix.begin(), matrix.end(), 0.0,
                           [](double sum, double x) { return std::isnan(x) ? sum : sum + x * x; });
}

/// The slope of each column (or row) on `x`, over its observed cells, less its part along each earlier vector.
Vector regress(const Vector& matrix, std::size_t columns, bool ofColumns, const Vector& x,
               const std::vector<Vector>& earlier)
{
    Vector slopes(ofColumns ? columns : matrix.size() / columns);
    Vector squares(slopes.size());
    for (std::size_t cell = 0; cell < matrix.size(); ++cell) {
        const std::size_t own = ofColumns ? cell % columns : cell / columns;
        const double other = x[ofColumns ? cell / columns : cell % columns];
        slopes[own] += std::isnan(matrix[cell]) ? 0 : matrix[cell] * other;
        squares[own] += std::isnan(matrix[cell]) ? 0 : other * other;
    }
    for (std::size_t i = 0; i < slopes.size(); ++i)
        slopes[i] = squares[i] > 0 ? slopes[i] / squares[i] : 0;
    for (const Vector& vector : earlier) {
        const double along = dot(vector, slopes) / dot(vector, vector);
        for (std::size_t i = 0; i < slopes.size(); ++i)
            slopes[i] -= along * vector[i];
    }
    return slopes;
}

} // namespace

std::vector<Component> nipals(Vector matrix, std::size_t columns, std::size_t count)
{
    const Vector ones(matrix.size() / columns, 1);
    const Vector means = regress(matrix, columns, true, ones, {});
    for (std::size_t cell = 0; cell < matrix.size(); ++cell)
        matrix[cell] -= means[cell % columns];

    const double total = observedSquares(matrix);
    std::vector<Vector> scores;
    std::vector<Vector> loadings;
    std::vector<Component> components;
    while (components.size() < count) {
        Vector t(ones.size());
        std::iota(t.begin(), t.end(), 1);
        Vector p;
        for (int iteration = 0; iteration < 300; ++iteration) {
            p = regress(matrix, columns, true, t, loadings);
            const double largest = std::ranges::max(p, {}, [](double x) { return std::abs(x); });
            const double length = std::copysign(std::sqrt(dot(p, p)), largest);
            for (double& value : p)
                value /= length;
            t = regress(matrix, columns, false, p, scores);
        }
        const double before = observedSquares(matrix);
        for (std::size_t cell = 0; cell < matrix.size(); ++cell)
            matrix[cell] -= t[cell / columns] * p[cell % columns];
        scores.push_back(t);
        loadings.push_back(p);
        components.push_back({t, p, (before - observedSquares(matrix)) / total});
    }
    return components;
}

} // namespace spectau::reference
