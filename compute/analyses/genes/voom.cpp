#include "analyses/genes/voom.h"

#include "analyses/genes/significance.h"
#include "base/error.h"
#include "base/parallel.h"
#include "data/moments.h"

#include <numeric>

namespace spectau::genes {
namespace {

/// Whether each value is left when that share is cut from both ends. Ties share their rank.
std::vector<bool> survivorsOfTrimming(const std::vector<double>& values, double share)
{
    const std::vector<std::uint32_t> order = risingOrderOf(values);
    const double lowest = std::floor(double(values.size()) * share) + 1;
    std::vector<bool> survives(values.size());
    for (std::size_t begin = 0, end = 0; begin < order.size(); begin = end) {
        while (end < order.size() && values[order[end]] == values[order[begin]])
            ++end;
        const double rank = double(begin + end + 1) / 2;
        for (std::size_t at = begin; at < end; ++at)
            survives[order[at]] = rank >= lowest && rank <= double(values.size()) + 1 - lowest;
    }
    return survives;
}

/// The logarithm of a column's factor, against another column.
double trimmedLogRatioOf(const RowMajorMatrix& counts, const VectorXd& libraries, Index own, Index other)
{
    std::vector<double> ratios, levels, variances;
    for (Index i = 0; i < counts.rows(); ++i) {
        const double a = counts(i, own) / libraries(own);
        const double b = counts(i, other) / libraries(other);
        if (a > 0 && b > 0) {
            ratios.push_back(std::log2(a / b));
            levels.push_back(std::log2(a) + std::log2(b));
            variances.push_back((1 - a) / counts(i, own) + (1 - b) / counts(i, other));
        }
    }
    const std::vector<bool> byRatio = survivorsOfTrimming(ratios, 0.3);
    const std::vector<bool> byLevel = survivorsOfTrimming(levels, 0.05);
    double sum = 0;
    double weight = 0;
    for (std::size_t i = 0; i < ratios.size(); ++i) {
        if (byRatio[i] && byLevel[i] && variances[i] > 0) {
            sum += ratios[i] / variances[i];
            weight += 1 / variances[i];
        }
    }
    return weight > 0 ? sum / weight : 0;
}

/// A line through the points near x[at], with tricube weights times their `trust`.
double localLineAt(std::size_t at, double reach, const std::vector<double>& x, const std::vector<double>& y,
                   const std::vector<double>& trust)
{
    double total = 0, sumX = 0, sumY = 0, sumXX = 0, sumXY = 0;
    const auto first = std::size_t(std::ranges::lower_bound(x, x[at] - reach) - x.begin());
    for (std::size_t i = first; i < x.size() && x[i] <= x[at] + reach; ++i) {
        const double offset = x[i] - x[at];
        const double share = reach > 0 ? std::abs(offset) / reach : 0;
        const double closeness = 1 - share * share * share;
        const double weight = closeness * closeness * closeness * trust[i];
        total += weight;
        sumX += weight * offset;
        sumY += weight * y[i];
        sumXX += weight * offset * offset;
        sumXY += weight * offset * y[i];
    }
    if (!(total > 0))
        return y[at];
    const double centre = sumX / total;
    const double spread = sumXX / total - centre * centre;
    const bool hasSlope = std::sqrt(spread) > 1e-3 * (x.back() - x.front());
    return sumY / total - (hasSlope ? centre * (sumXY - centre * sumY) / total / spread : 0);
}

std::vector<double> lowessPass(const std::vector<double>& x, const std::vector<double>& y, std::size_t window,
                               const std::vector<double>& trust)
{
    const double step = 0.01 * (x.back() - x.front());
    std::vector<double> fitted(x.size());
    for (std::size_t at = 0, done = 0, left = 0; at < x.size();) {
        while (left + window < x.size() && x[at] - x[left] > x[left + window] - x[at])
            ++left;
        fitted[at] = localLineAt(at, std::max(x[at] - x[left], x[left + window - 1] - x[at]), x, y, trust);
        for (std::size_t i = done + 1; i < at; ++i)
            fitted[i] = std::lerp(fitted[done], fitted[at], (x[i] - x[done]) / (x[at] - x[done]));
        for (done = at; done + 1 < x.size() && x[done + 1] == x[at];)
            fitted[++done] = fitted[at];
        at = std::max(done + 1, std::size_t(std::ranges::upper_bound(x, x[at] + step) - x.begin()) - 1);
    }
    return fitted;
}

} // namespace

VectorXd trimmedMeanFactorsOf(const RowMajorMatrix& counts, const VectorXd& libraries)
{
    // The reference is the sample whose upper quartile is the most usual.
    VectorXd quartiles(counts.cols());
    parallelFor(std::size_t(counts.cols()), [&](std::size_t j) {
        const VectorXd column = counts.col(Index(j));
        quartiles(Index(j)) = quantileOfSorted(sortedValues({column.data(), std::size_t(column.size())}), 0.75);
    });
    quartiles.array() /= libraries.array();
    Index reference = 0;
    if (2 * (quartiles.array() > 0).count() >= quartiles.size())
        (quartiles.array() - quartiles.mean()).abs().minCoeff(&reference);
    else
        counts.array().isFinite().select(counts.array().sqrt(), 0).colwise().sum().maxCoeff(&reference);

    VectorXd logs(counts.cols());
    parallelFor(std::size_t(counts.cols()),
                [&](std::size_t j) { logs(Index(j)) = trimmedLogRatioOf(counts, libraries, Index(j), reference); });
    return ((logs.array() - logs.mean()) * std::log(2.0)).exp();
}

std::vector<double> lowessOf(const std::vector<double>& x, const std::vector<double>& y, double span)
{
    if (x.size() < 2)
        return y;
    const auto window = std::clamp<std::size_t>(std::size_t(span * double(x.size()) + 1e-7), 2, x.size());
    std::vector<double> trust(x.size(), 1);
    std::vector<double> fitted = lowessPass(x, y, window, trust);
    for (int round = 0; round < 3; ++round) {
        std::ranges::transform(y, fitted, trust.begin(), [](double own, double line) { return std::abs(own - line); });
        const double limit = 6 * quantileOfSorted(sortedValues(trust), 0.5);
        if (!(limit > 1e-7 * Moments::of(trust).mean))
            break;
        for (double& each : trust)
            each = each < limit ? std::pow(1 - std::pow(each / limit, 2), 2) : 0;
        fitted = lowessPass(x, y, window, trust);
    }
    return fitted;
}

VarianceTrend::VarianceTrend(const std::vector<GeneFit>& fits, const std::vector<double>& means,
                             const VectorXd& libraries)
    : m_shifts(((libraries.array() + 1) / 1e6).log() / std::log(2.0))
{
    for (const std::uint32_t i : risingOrderOf(means)) {
        if (fits[i].freedom > 0) {
            sizes.push_back(means[i] + m_shifts.mean());
            roots.push_back(std::pow(fits[i].variance, 0.25));
        }
    }
    if (sizes.size() < 2)
        throw InputError("too few genes have counts to tell how their variance falls with their size");
    roots = lowessOf(sizes, roots, 0.5);
}

VectorXd VarianceTrend::weightsOf(const GeneFit& fit, const MatrixXd& design) const
{
    const VectorXd fitted = design * fit.coefficients.array().isFinite().select(fit.coefficients, 0) + m_shifts;
    return fitted.unaryExpr([this](double size) {
        const auto next = std::size_t(std::ranges::upper_bound(sizes, size) - sizes.begin());
        const double root =
            next == 0 || next == sizes.size()
                ? roots[next == 0 ? 0 : next - 1]
                : std::lerp(roots[next - 1], roots[next], (size - sizes[next - 1]) / (sizes[next] - sizes[next - 1]));
        return std::pow(std::max(root, 1e-3), -4);
    });
}

} // namespace spectau::genes
