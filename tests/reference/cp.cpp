#include "reference/reference.h"

#include <algorithm>
#include <functional>
#include <numeric>

namespace spectau::reference {
namespace {

/// Calls visit(flat index, index in each mode) for every entry.
void forEachEntry(const std::vector<std::size_t>& shape,
                  const std::function<void(std::size_t, const std::vector<std::size_t>&)>& visit)
{
    std::vector<std::size_t> index(shape.size());
    const std::size_t count = std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies());
    for (std::size_t flat = 0; flat < count; ++flat) {
        visit(flat, index);
        for (std::size_t mode = shape.size(); mode-- > 0 && ++index[mode] == shape[mode];)
            index[mode] = 0;
    }
}

double productWithout(const std::vector<Vector>& factors, const std::vector<std::size_t>& index, std::size_t rank,
                      std::size_t r, std::size_t without)
{
    double product = 1;
    for (std::size_t mode = 0; mode < factors.size(); ++mode)
        product *= mode == without ? 1 : factors[mode][index[mode] * rank + r];
    return product;
}

} // namespace

Vector cpModel(const std::vector<std::size_t>& shape, const std::vector<Vector>& factors)
{
    const std::size_t rank = factors[0].size() / shape[0];
    Vector model;
    forEachEntry(shape, [&](std::size_t, const auto& index) {
        model.push_back(0);
        for (std::size_t r = 0; r < rank; ++r)
            model.back() += productWithout(factors, index, rank, r, shape.size());
    });
    return model;
}

Vector mttkrp(const Vector& tensor, const std::vector<std::size_t>& shape, const std::vector<Vector>& factors,
              std::size_t mode)
{
    const std::size_t rank = factors[0].size() / shape[0];
    Vector product(shape[mode] * rank);
    forEachEntry(shape, [&](std::size_t flat, const auto& index) {
        for (std::size_t r = 0; r < rank; ++r)
            product[index[mode] * rank + r] += tensor[flat] * productWithout(factors, index, rank, r, mode);
    });
    return product;
}

Vector updatedFactor(const Vector& tensor, const std::vector<std::size_t>& shape, const std::vector<Vector>& factors,
                     std::size_t mode, int repeats)
{
    // No Gram matrix is formed: the factor times it is the product of the model in place of the tensor.
    const std::size_t rank = factors[0].size() / shape[0];
    const Vector target = mttkrp(tensor, shape, factors, mode);
    std::vector<Vector> current = factors;
    Vector& factor = current[mode];
    if (repeats == 0) {
        const Vector fitted = mttkrp(cpModel(shape, factors), shape, factors, mode);
        for (std::size_t i = 0; i < factor.size(); ++i)
            factor[i] = std::max(1e-12, factor[i] * target[i] / fitted[i]);
    }
    for (std::size_t step = 0; step < std::size_t(repeats) * rank; ++step) {
        const std::size_t r = step % rank;
        double curvature = 1;
        for (std::size_t other = 0; other < shape.size(); ++other) {
            double squares = 0;
            for (std::size_t i = 0; i < shape[other]; ++i)
                squares += factors[other][i * rank + r] * factors[other][i * rank + r];
            curvature *= other == mode ? 1 : squares;
        }
        const Vector fitted = mttkrp(cpModel(shape, current), shape, current, mode);
        for (std::size_t i = r; i < factor.size(); i += rank)
            factor[i] = std::max(1e-12, factor[i] + (target[i] - fitted[i]) / curvature);
    }
    return factor;
}

} // namespace spectau::reference
