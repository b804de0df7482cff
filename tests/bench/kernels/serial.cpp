#include "serial.h"

#include <cmath>

namespace spectau::bench::serial {
namespace {

using Factors = std::array<std::vector<float>, 3>;

template <std::size_t Mode>
std::vector<float> mttkrp(const float* x, std::size_t rank, const Factors& factors)
{
    std::vector<float> product(factors[Mode].size());
    const std::array sizes{factors[0].size() / rank, factors[1].size() / rank, factors[2].size() / rank};
    for (std::size_t i = 0; i < sizes[0]; ++i) {
        for (std::size_t j = 0; j < sizes[1]; ++j) {
            for (std::size_t k = 0; k < sizes[2]; ++k) {
                const std::array at{i * rank, j * rank, k * rank};
                const float value = *x++;
                float* __restrict out = &product[at[Mode]];
                const float* a = &factors[(Mode + 1) % 3][at[(Mode + 1) % 3]];
                const float* b = &factors[(Mode + 2) % 3][at[(Mode + 2) % 3]];
                for (std::size_t r = 0; r < rank; ++r)
                    out[r] += value * a[r] * b[r];
            }
        }
    }
    return product;
}

void update(Factors& factors, std::size_t mode, std::size_t rank, const std::vector<float>& product)
{
    std::vector<double> joint(rank * rank, 1);
    for (const std::size_t other : {(mode + 1) % 3, (mode + 2) % 3}) {
        for (std::size_t e = 0; e < joint.size(); ++e) {
            double sum = 0;
            for (std::size_t row = 0; row < factors[other].size(); row += rank)
                sum += double(factors[other][row + e / rank]) * factors[other][row + e % rank];
            joint[e] *= sum;
        }
    }
    const std::vector<float> old = factors[mode];
    for (std::size_t e = 0; e < old.size(); ++e) {
        double modelled = 0;
        for (std::size_t s = 0; s < rank; ++s)
            modelled += old[e / rank * rank + s] * joint[e % rank * rank + s];
        factors[mode][e] = float(old[e] * product[e] / modelled);
    }
}

} // namespace

void multiplicativeSweep(std::span<const float> tensor, std::size_t rank, Factors& factors)
{
    update(factors, 0, rank, mttkrp<0>(tensor.data(), rank, factors));
    update(factors, 1, rank, mttkrp<1>(tensor.data(), rank, factors));
    update(factors, 2, rank, mttkrp<2>(tensor.data(), rank, factors));
}

void lloydStep(std::span<const float> points, std::size_t dimensions, std::vector<float>& centres)
{
    const std::size_t k = centres.size() / dimensions;
    std::vector<double> sums(centres.size());
    std::vector<double> counts(k);
    for (std::size_t start = 0; start < points.size(); start += dimensions) {
        std::size_t nearest = 0;
        float least = HUGE_VALF;
        for (std::size_t c = 0; c < k; ++c) {
            float distance = 0;
            for (std::size_t j = 0; j < dimensions; ++j) {
                const float difference = points[start + j] - centres[c * dimensions + j];
                distance += difference * difference;
            }
            if (distance < least) {
                least = distance;
                nearest = c;
            }
        }
        counts[nearest] += 1;
        for (std::size_t j = 0; j < dimensions; ++j)
            sums[nearest * dimensions + j] += points[start + j];
    }
    for (std::size_t e = 0; e < centres.size(); ++e)
        if (counts[e / dimensions] > 0)
            centres[e] = float(sums[e] / counts[e / dimensions]);
}

std::vector<double> oadev(std::span<const double> x, std::size_t most)
{
    std::vector<double> deviations;
    for (std::size_t m = 1; m <= most; ++m) {
        double sum = 0;
        for (std::size_t i = 0; i + 2 * m < x.size(); ++i) {
            const double term = x[i + 2 * m] - 2 * x[i + m] + x[i];
            sum += term * term;
        }
        deviations.push_back(std::sqrt(sum / 2 / double(x.size() - 2 * m)) / double(m));
    }
    return deviations;
}

std::vector<double> mdev(std::span<const double> x, std::size_t most)
{
    std::vector<double> deviations;
    for (std::size_t m = 1; m <= most; ++m) {
        double term = 0;
        for (std::size_t i = 0; i < m; ++i)
            term += x[i + 2 * m] - 2 * x[i + m] + x[i];
        double sum = term * term;
        for (std::size_t i = 0; i + 3 * m < x.size(); ++i) {
            term += x[i + 3 * m] - 3 * x[i + 2 * m] + 3 * x[i + m] - x[i];
            sum += term * term;
        }
        deviations.push_back(std::sqrt(sum / 2 / double(x.size() - 3 * m + 1)) / double(m * m));
    }
    return deviations;
}

std::vector<double> ohdev(std::span<const double> x, std::size_t most)
{
    std::vector<double> deviations;
    for (std::size_t m = 1; m <= most; ++m) {
        double sum = 0;
        for (std::size_t i = 0; i + 3 * m < x.size(); ++i) {
            const double term = x[i + 3 * m] - 3 * x[i + 2 * m] + 3 * x[i + m] - x[i];
            sum += term * term;
        }
        deviations.push_back(std::sqrt(sum / 6 / double(x.size() - 3 * m)) / double(m));
    }
    return deviations;
}

} // namespace spectau::bench::serial
