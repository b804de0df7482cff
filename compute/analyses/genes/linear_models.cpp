#include "analyses/genes/linear_models.h"

#include "base/error.h"
#include "data/moments.h"

#include <boost/math/special_functions/digamma.hpp>
#include <boost/math/special_functions/trigamma.hpp>

namespace spectau::genes {
namespace {

/// By bisection of the logarithm, since the function falls throughout.
double inverseTrigammaOf(double value)
{
    double low = 1e-8;
    double high = 1e12;
    for (int round = 0; round < 64; ++round) {
        const double middle = std::sqrt(low * high);
        (boost::math::trigamma(middle) > value ? low : high) = middle;
    }
    return low;
}

} // namespace

GeneFit GeneFit::of(const MatrixXd& design, const VectorXd& values, const VectorXd& weights)
{
    const Index count = design.cols();
    const auto isSeen = values.array().isFinite();
    const VectorXd roots = isSeen.select(weights.array().sqrt(), 0);
    VectorXd rest = isSeen.select(values.array() * roots.array(), 0);
    MatrixXd basis = roots.asDiagonal() * design;
    const VectorXd lengths = basis.colwise().norm();
    MatrixXd triangle = MatrixXd::Zero(count, count);
    GeneFit fit{VectorXd::Constant(count, missingValue), VectorXd::Constant(count, missingValue),
                double(isSeen.count())};

    // Modified Gram-Schmidt, which keeps the order of the columns.
    for (Index j = 0; j < count; ++j) {
        triangle(j, j) = basis.col(j).norm();
        if (!(triangle(j, j) > 1e-7 * lengths(j)))
            continue;
        basis.col(j) /= triangle(j, j);
        for (Index later = j + 1; later < count; ++later) {
            triangle(j, later) = basis.col(j).dot(basis.col(later));
            basis.col(later) -= triangle(j, later) * basis.col(j);
        }
        fit.effects(j) = basis.col(j).dot(rest);
        rest -= fit.effects(j) * basis.col(j);
        --fit.freedom;
    }
    VectorXd known = VectorXd::Zero(count);
    for (Index j = count - 1; j >= 0; --j)
        if (!std::isnan(fit.effects(j)))
            fit.coefficients(j) = known(j) = (fit.effects(j) - triangle.row(j).dot(known)) / triangle(j, j);
    fit.variance = fit.freedom > 0 ? rest.squaredNorm() / fit.freedom : missingValue;
    return fit;
}

VariancePrior VariancePrior::of(const std::vector<GeneFit>& fits)
{
    std::vector<double> variances;
    std::vector<double> halves; // Of the degrees of freedom.
    for (const GeneFit& fit : fits) {
        if (fit.freedom > 0) {
            variances.push_back(fit.variance);
            halves.push_back(fit.freedom / 2);
        }
    }
    if (variances.empty())
        throw InputError("no gene has values in enough samples to tell its variance");
    const double median = quantileOfSorted(sortedValues(variances), 0.5);
    if (!(median > 1e-20))
        throw InputError(
            "most genes have the same value in all replicates, so those are copies, or the genes are absent")
            .withRemedy("leave out such samples or genes");
    if (variances.size() == 1)
        return {0, median};

    std::vector<double> logs;
    double byChance = 0;
    for (std::size_t i = 0; i < variances.size(); ++i) {
        variances[i] = std::max(variances[i], 1e-5 * median);
        logs.push_back(std::log(variances[i] * halves[i]) - boost::math::digamma(halves[i]));
        byChance += boost::math::trigamma(halves[i]) / double(variances.size());
    }
    const Moments moments = Moments::of(logs);
    if (moments.variance() <= byChance)
        return {HUGE_VAL, Moments::of(variances).mean};
    const double half = inverseTrigammaOf(moments.variance() - byChance);
    return {2 * half, std::exp(moments.mean + boost::math::digamma(half)) / half};
}

double VariancePrior::moderated(const GeneFit& fit) const
{
    if (std::isinf(freedom) || fit.freedom == 0)
        return variance;
    return (freedom * variance + fit.freedom * fit.variance) / (freedom + fit.freedom);
}

} // namespace spectau::genes
