// Takes a least-squares frequency offset, or an offset and a linear drift, out of a clock record.
// In phase those are a line and a parabola; in frequency, the mean and a line.

#include "base/error.h"
#include "steps/step.h"

#include <Eigen/Cholesky>

#include <array>
#include <cmath>

namespace spectau::steps {
namespace {

struct Parameters {
    enum class Trend : std::uint8_t { None, Offset, Drift };

    Trend trend = Trend::None;

    void describe(Describer& describer)
    {
        describer.add(trend,
                      {"remove", "Remove", "Take out the fitted frequency offset, or the offset and the linear drift"},
                      {{"none", "Nothing"}, {"offset", "Frequency offset"}, {"drift", "Offset and drift"}});
    }

    [[nodiscard]] std::string sentence() const
    {
        return std::array{"", "The least-squares frequency offset was removed",
                          "The least-squares frequency offset and linear drift were removed"}[std::size_t(trend)];
    }
};

/// Powers of time, which is scaled to ±1 so that the normal equations are well conditioned.
Eigen::Vector3d powersAt(std::size_t index, std::size_t size, int degree)
{
    const double t = 2 * double(index) / double(size - 1) - 1;
    return {1, degree >= 1 ? t : 0, degree >= 2 ? t * t : 0};
}

/// Subtracts the fit, and returns its coefficients.
Eigen::Vector3d subtractFit(std::vector<double>& values, int degree)
{
    Eigen::Matrix3d normal = Eigen::Matrix3d::Zero();
    Eigen::Vector3d moments = Eigen::Vector3d::Zero();
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (std::isnan(values[i]))
            continue;
        const Eigen::Vector3d powers = powersAt(i, values.size(), degree);
        normal += powers * powers.transpose();
        moments += values[i] * powers;
    }
    if (normal(0, 0) <= degree)
        throw InputError("it has too few samples for --remove to fit");
    for (int unused = degree + 1; unused < 3; ++unused)
        normal(unused, unused) = 1;
    Eigen::Vector3d fit = normal.llt().solve(moments);
    for (std::size_t i = 0; i < values.size(); ++i)
        values[i] -= fit.dot(powersAt(i, values.size(), degree));
    return fit;
}

std::optional<ClockRecord> removeTrend(const ClockRecord& record, const Parameters& parameters, Effects& effects)
{
    if (parameters.trend == Parameters::Trend::None)
        return std::nullopt;
    const bool isPhase = record.type == ClockType::Phase;
    const bool drifts = parameters.trend == Parameters::Trend::Drift;
    const int degree = int(isPhase) + int(drifts);

    // A trend may dwarf the noise. Fitting what the first fit leaves removes that one's rounding.
    std::vector<double> values(record.samples.begin(), record.samples.end());
    Eigen::Vector3d fit = subtractFit(values, degree);
    fit += subtractFit(values, degree);

    const double halfSpan = record.tau0 * double(values.size() - 1) / 2;
    effects.facts.push_back({"frequency_offset", "Offset removed", isPhase ? fit[1] / halfSpan : fit[0]});
    if (drifts)
        effects.facts.push_back({"drift_per_day", "Drift removed",
                                 86400 * (isPhase ? 2 * fit[2] / halfSpan : fit[1]) / halfSpan, "per day"});
    return ClockRecord{SharedSpan<const double>(std::move(values)), record.type, record.tau0, record.channels,
                       record.start};
}

} // namespace

Step trendRemoval()
{
    return Step{"remove", "Remove drift", Kind::Clock, {{"remove", "drift"}}}.with(removeTrend);
}

} // namespace spectau::steps
