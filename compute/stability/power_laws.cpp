#include "stability/power_laws.h"

#include <Eigen/QR>

#include <bit>
#include <cmath>
#include <numbers>

namespace spectau::stability {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;
using std::numbers::pi;

/// What each level adds to the Allan variance, as in IEEE 1139.
Levels allanResponse(double m, double tau0)
{
    const double tau = m * tau0;
    const double ofPhase = 1 / (4 * pi * pi * tau * tau);
    // At m = 1 flicker PM is still 7% above its asymptote.
    const double flicker = m == 1 ? 4.156 : 1.038 + 3 * std::log(pi * m);
    return {1.5 / tau0 * ofPhase, flicker * ofPhase, 0.5 / tau, 2 * std::numbers::ln2, 2 * pi * pi / 3 * tau};
}

/// The same for the modified variance, from m = 8 on.
Levels modifiedResponse(double m, double tau0)
{
    const Levels allan = allanResponse(m, tau0);
    return {allan[0] / m, 3.375 / std::pow(2 * pi * m * tau0, 2), allan[2] * (1 + 1 / (m * m)) / 2, 0.675 * allan[3],
            0.825 * allan[4]};
}

/// Least squares with no coefficient below zero. Five unknowns have few enough subsets to try them all.
/// A further coefficient must lower the squares by 4, which noise alone does once in twenty.
VectorXd nonNegativeFit(const MatrixXd& design, const VectorXd& target)
{
    const VectorXd norms = design.colwise().norm();
    VectorXd best = VectorXd::Zero(design.cols());
    double least = HUGE_VAL;
    for (unsigned subset = 1; subset < 1U << design.cols(); ++subset) {
        VectorXd scales = VectorXd::Zero(design.cols());
        for (int j = 0; j < design.cols(); ++j)
            scales[j] = (subset >> j & 1) != 0 ? 1 / norms[j] : 0;
        const MatrixXd chosen = design * scales.asDiagonal();
        const VectorXd fit = scales.asDiagonal() * chosen.colPivHouseholderQr().solve(target);
        const double score = (design * fit - target).squaredNorm() + 4 * std::popcount(subset);
        if (fit.minCoeff() >= 0 && score < least) {
            least = score;
            best = fit;
        }
    }
    return best;
}

} // namespace

double allanVariance(const Levels& levels, double m, double tau0)
{
    return VectorXd::Map(levels.data(), 5).dot(VectorXd::Map(allanResponse(m, tau0).data(), 5));
}

std::optional<Levels> fitPowerLaws(Curves& curves, Run& run, const OnProgress& onProgress)
{
    const TauList octaves("octave", &run);
    Curve points;
    std::vector<Levels> responses;
    for (const bool modified : {false, true}) {
        const Stretch stretch =
            octaves.stretches(Statistic::named(modified ? "mdev" : "oadev"), curves.phase().size(), curves.tau0())[0];
        for (const Point& point : curves.at(stretch, partOf(onProgress, modified ? 0.5 : 0, modified ? 1 : 0.5))) {
            if (point.deviation > 0 && (!modified || point.m >= 8)) {
                points.push_back(point);
                responses.push_back((modified ? modifiedResponse : allanResponse)(point.m, curves.tau0()));
            }
        }
    }
    if (points.size() < 3)
        return std::nullopt;

    const auto count = Eigen::Index(points.size());
    const MatrixXd design = MatrixXd::Map(responses.data()->data(), 5, count).transpose();
    const VectorXd variances = VectorXd::Map(columnOf(points, &Point::deviation).data(), count).array().square();
    // No real clock follows the model to better than some per cent, however many terms a short tau has.
    const VectorXd spreads = (2 / VectorXd::Map(columnOf(points, &Point::edf).data(), count).array() + 9e-4).sqrt();

    // A variance that is low by chance must not weigh more for it, so the weights come from the fit before.
    VectorXd expected = variances;
    Levels levels{};
    for (int round = 0; round < 8; ++round) {
        const VectorXd weights = spreads.cwiseProduct(expected).cwiseInverse();
        const VectorXd fit = nonNegativeFit(weights.asDiagonal() * design, weights.cwiseProduct(variances));
        expected = (expected + design * fit) / 2;
        VectorXd::Map(levels.data(), 5) = fit;
    }
    return levels;
}

} // namespace spectau::stability
