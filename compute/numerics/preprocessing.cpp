#include "numerics/preprocessing.h"

#include "data/array.h"
#include "numerics/decompositions.h"
#include "numerics/linear_algebra.h"

#include <numeric>

namespace spectau::numerics {
namespace {

/// out[k] = the sum over j of weights[j] × in[k + j], in blocks whose sums stay in registers.
SPECTAU_VECTORISED void correlate(const double* __restrict in, std::span<const double> weights, std::span<double> out)
{
    constexpr std::size_t block = 16;
    if (out.size() < block) {
        for (std::size_t k = 0; k < out.size(); ++k)
            out[k] = std::inner_product(weights.begin(), weights.end(), in + k, 0.0);
        return;
    }
    using Four = double __attribute__((vector_size(32), aligned(8), may_alias));
    for (std::size_t next = 0; next < out.size(); next += block) {
        const std::size_t first = std::min(next, out.size() - block);
        Four a{}, b{}, c{}, d{};
        for (std::size_t j = 0; j < weights.size(); ++j) {
            const auto* from = reinterpret_cast<const Four*>(in + first + j);
            a += weights[j] * from[0];
            b += weights[j] * from[1];
            c += weights[j] * from[2];
            d += weights[j] * from[3];
        }
        auto* to = reinterpret_cast<Four*>(&out[first]);
        to[0] = a;
        to[1] = b;
        to[2] = c;
        to[3] = d;
    }
}

/// Whittaker's smoother: solves (W + smoothness D'D) z = W y for second differences D, by a banded factorisation.
class WhittakerSmoother {
public:
    WhittakerSmoother(std::size_t count, double smoothness)
        : m_diagonal(count), m_first(count), m_second(count), m_pivots(count + 2), m_near(count + 2), m_far(count + 2)
    {
        for (std::size_t k = 0; k + 2 < count; ++k) {
            m_diagonal[k] += smoothness;
            m_diagonal[k + 1] += 4 * smoothness;
            m_diagonal[k + 2] += smoothness;
            m_first[k] -= 2 * smoothness;
            m_first[k + 1] -= 2 * smoothness;
            m_second[k] += smoothness;
        }
    }

    [[nodiscard]] std::vector<double> smoothed(std::span<const double> values, std::span<const double> weights)
    {
        // Place k + 2 belongs to value k, so that two zeros stand on each side.
        std::vector<double> z(values.size() + 4);
        for (std::size_t k = 0; k < values.size(); ++k) {
            const double near = m_near[k + 1] * m_pivots[k + 1];
            const double pivot = weights[k] + m_diagonal[k] - near * m_near[k + 1] - m_far[k] * m_far[k] * m_pivots[k];
            m_pivots[k + 2] = pivot;
            m_near[k + 2] = (m_first[k] - near * m_far[k + 1]) / pivot;
            m_far[k + 2] = m_second[k] / pivot;
            z[k + 2] = weights[k] * values[k] - m_near[k + 1] * z[k + 1] - m_far[k] * z[k];
        }
        for (std::size_t k = values.size() + 2; k-- > 2;)
            z[k] = z[k] / m_pivots[k] - m_near[k] * z[k + 1] - m_far[k] * z[k + 2];
        return {z.begin() + 2, z.end() - 2};
    }

private:
    std::vector<double> m_diagonal, m_first, m_second; ///< Of the penalty.
    std::vector<double> m_pivots, m_near, m_far;       ///< Of the factors L D L'.
};

/// The standard deviation of white noise, from the second differences.
double noiseOfSpectrum(std::span<const double> values)
{
    std::vector<double> sizes;
    for (std::size_t k = 2; k < values.size(); ++k)
        sizes.push_back(std::abs(values[k] - 2 * values[k - 1] + values[k - 2]));
    const double mean = std::reduce(sizes.begin(), sizes.end()) / double(sizes.size());
    const double median = quantileOf(std::move(sizes), 0.5);
    // Few counts give a median of 0.
    return (median > 0 ? 1.4826 * median : 1.2533 * mean) / std::sqrt(6.0);
}

} // namespace

SavitzkyGolay::SavitzkyGolay(std::size_t window, std::size_t order, std::size_t derivative) : m_window(window)
{
    // Places from -1 to 1 keep the powers well conditioned.
    const double half = std::max(double(window - 1) / 2, 1.0);
    MatrixXd powers(window, order + 1);
    MatrixXd slopes = MatrixXd::Zero(Index(window), Index(order + 1));
    for (Index k = 0; k < powers.rows(); ++k) {
        const double place = double(k) / half - 1;
        for (Index p = 0; p < powers.cols(); ++p) {
            powers(k, p) = std::pow(place, p);
            if (const Index left = p - Index(derivative); left >= 0)
                slopes(k, p) =
                    std::tgamma(p + 1) / std::tgamma(left + 1) * std::pow(place, left) / std::pow(half, derivative);
        }
    }
    const MatrixXd weights = thinProduct(slopes, pseudoInverseOf(powers).matrix).transpose();
    m_weights.assign(weights.data(), weights.data() + weights.size());
}

void SavitzkyGolay::apply(std::span<double> values) const
{
    thread_local std::vector<double> given;
    given.assign(values.begin(), values.end());
    const std::size_t half = m_window / 2;
    const auto weightsAt = [&](std::size_t place) { return std::span(m_weights).subspan(place * m_window, m_window); };
    correlate(given.data(), weightsAt(half), values.subspan(half, values.size() - 2 * half));
    const std::size_t last = values.size() - m_window;
    for (std::size_t k = 0; k < half; ++k) {
        const std::span<const double> front = weightsAt(k), back = weightsAt(half + 1 + k);
        double atFront = 0;
        double atBack = 0;
        for (std::size_t j = 0; j < m_window; ++j) {
            atFront += front[j] * given[j];
            atBack += back[j] * given[last + j];
        }
        values[k] = atFront;
        values[last + half + 1 + k] = atBack;
    }
}

void subtractBaseline(std::span<double> values, double smoothness, double asymmetry)
{
    constexpr int mostRounds = 50;
    WhittakerSmoother smoother(values.size(), smoothness);
    std::vector<double> weights(values.size(), 1.0);
    std::vector<double> baseline;
    bool haveChanged = true;
    for (int round = 0; round < mostRounds && haveChanged; ++round) {
        baseline = smoother.smoothed(values, weights);
        haveChanged = false;
        for (std::size_t k = 0; k < values.size(); ++k) {
            const double weight = values[k] > baseline[k] ? asymmetry : 1 - asymmetry;
            haveChanged |= std::exchange(weights[k], weight) != weight;
        }
    }
    std::ranges::transform(values, baseline, values.begin(), std::minus());
}

void divideByHull(std::span<double> values, std::span<const double> places)
{
    struct Corner {
        std::size_t band;
        double value;
    };
    const auto between = [&](Corner from, Corner to, std::size_t k) {
        return from.value +
               (to.value - from.value) * (places[k] - places[from.band]) / (places[to.band] - places[from.band]);
    };
    std::vector<Corner> hull;
    for (std::size_t k = 0; k < values.size(); ++k) {
        const Corner next{k, values[k]};
        while (hull.size() > 1 && hull.back().value <= between(hull[hull.size() - 2], next, hull.back().band))
            hull.pop_back();
        hull.push_back(next);
    }
    for (std::size_t k = 0, corner = 0; k < values.size(); ++k) {
        corner += k > hull[corner].band ? 1 : 0;
        const double top = k == hull[corner].band ? values[k] : between(hull[corner - 1], hull[corner], k);
        values[k] = top > 0 ? values[k] / top : missingValue;
    }
}

void removeSpikes(std::span<double> values, double threshold)
{
    const Index count = std::ssize(values);
    if (count < 7)
        return;
    const double limit = threshold * noiseOfSpectrum(values);
    const auto mirrored = [&](Index k) { return values[std::size_t(k < count ? std::abs(k) : 2 * count - 2 - k)]; };
    std::vector<bool> isSpike(values.size());
    for (Index k = 0; k < count; ++k) {
        std::array five{mirrored(k - 2), mirrored(k - 1), mirrored(k), mirrored(k + 1), mirrored(k + 2)};
        const auto [lowest, highest] = std::ranges::minmax(five);
        if (!(highest - lowest > limit))
            continue;
        std::ranges::sort(five);
        const double height = std::abs(mirrored(k) - five[2]);
        const double shoulders = std::abs(five[2] - std::midpoint(mirrored(k - 3), mirrored(k + 3)));
        isSpike[std::size_t(k)] = height > limit && height > 2 * shoulders;
    }
    for (std::size_t k = 0; k < values.size(); ++k) {
        if (!isSpike[k])
            continue;
        std::size_t next = k;
        while (next < values.size() && isSpike[next])
            ++next;
        // What lies before it has been mended already.
        if (k > 0 && next < values.size())
            values[k] = std::lerp(values[k - 1], values[next], 1 / double(next - k + 1));
        else if (k > 0 || next < values.size())
            values[k] = values[k > 0 ? k - 1 : next];
    }
}

} // namespace spectau::numerics
