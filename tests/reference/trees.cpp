#include "reference/reference.h"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace spectau::reference {

double distance(const Vector& matrix, std::size_t columns, std::size_t a, std::size_t b, bool isPearson)
{
    Vector x;
    Vector y;
    double meanX = 0;
    double meanY = 0;
    for (std::size_t j = 0; j < columns; ++j) {
        if (std::isnan(matrix[a * columns + j] + matrix[b * columns + j]))
            continue;
        meanX += x.emplace_back(matrix[a * columns + j]);
        meanY += y.emplace_back(matrix[b * columns + j]);
    }
    const auto count = double(x.size());
    double squares = 0;
    double xx = 0;
    double yy = 0;
    double xy = 0;
    for (std::size_t j = 0; j < x.size(); ++j) {
        squares += std::pow(x[j] - y[j], 2);
        xx += std::pow(x[j] - meanX / count, 2);
        yy += std::pow(y[j] - meanY / count, 2);
        xy += (x[j] - meanX / count) * (y[j] - meanY / count);
    }
    return isPearson ? 1 - xy / std::sqrt(xx * yy) : std::sqrt(squares * double(columns) / count);
}

Vector mergeHeights(const Vector& matrix, std::size_t columns, const std::string& linkage, bool isPearson)
{
    using Members = std::vector<std::size_t>;
    const std::size_t rows = matrix.size() / columns;
    Vector all;
    for (std::size_t i = 0; i < rows * rows; ++i)
        all.push_back(i / rows == i % rows ? 0 : distance(matrix, columns, i / rows, i % rows, isPearson));
    const auto meanSquare = [&](const Members& some, const Members& others) {
        double sum = 0;
        for (const std::size_t a : some)
            for (const std::size_t b : others)
                sum += isPearson ? 2 * all[a * rows + b] : std::pow(all[a * rows + b], 2);
        return sum / double(some.size() * others.size());
    };
    const auto between = [&](const Members& some, const Members& others) {
        const auto pairs = double(some.size() * others.size());
        if (linkage == "ward") // The squared distance between centroids, from those between points.
            return std::sqrt(2 * pairs / double(some.size() + others.size()) *
                             (meanSquare(some, others) - meanSquare(some, some) / 2 - meanSquare(others, others) / 2));
        double result = linkage == "single" ? HUGE_VAL : 0;
        for (const std::size_t a : some)
            for (const std::size_t b : others)
                result = linkage == "single"     ? std::min(result, all[a * rows + b])
                         : linkage == "complete" ? std::max(result, all[a * rows + b])
                                                 : result + all[a * rows + b] / pairs;
        return result;
    };

    std::vector<Members> clusters;
    for (std::size_t i = 0; i < rows; ++i)
        clusters.push_back({i});
    Vector heights;
    while (clusters.size() > 1) {
        std::tuple best{HUGE_VAL, std::size_t{0}, std::size_t{0}};
        for (std::size_t a = 0; a < clusters.size(); ++a)
            for (std::size_t b = a + 1; b < clusters.size(); ++b)
                best = std::min(best, {between(clusters[a], clusters[b]), a, b});
        const auto [height, a, b] = best;
        heights.push_back(height);
        clusters[a].insert(clusters[a].end(), clusters[b].begin(), clusters[b].end());
        clusters.erase(clusters.begin() + std::ptrdiff_t(b));
    }
    return heights;
}

} // namespace spectau::reference
