#include "analyses/clock/phase_noise.h"

#include "analyses/clock/confidence.h"
#include "analyses/clock/verdict.h"
#include "base/error.h"
#include "base/text.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace spectau::clock {
namespace {

/// A Hann window spreads one frequency over so many lines to either side.
constexpr std::size_t lobe = 2;
constexpr std::size_t medianReach = 32;

/// It may lack its unit, even after a prefix: "12k".
double hertzIn(std::string_view text)
{
    const std::string plain(trimmed(text));
    const double value = toQuantity(plain, "Hz").value_or(toQuantity(plain + "Hz", "Hz").value_or(0));
    return std::isfinite(value) ? value : 0;
}

/// The median of a χ² variable over its mean, by Wilson and Hilferty.
double medianShare(double freedom)
{
    return std::pow(1 - 2 / (9 * freedom), 3);
}

/// The mean of its logarithm, less the logarithm of its mean.
double logarithmBias(double freedom)
{
    return -1 / freedom - 1 / (3 * freedom * freedom);
}

} // namespace

Band Band::parse(const std::string& text)
{
    // An exponent has a minus too.
    for (std::size_t dash = text.find('-'); dash != std::string::npos; dash = text.find('-', dash + 1))
        if (const Band band{hertzIn(text.substr(0, dash)), hertzIn(text.substr(dash + 1))};
            band.from > 0 && band.to > band.from)
            return band;
    throw UsageError("--jitter cannot be {}", inQuotes(text))
        .withRemedy("give two rising frequencies, such as 0.01-10 or 12kHz-20MHz");
}

LimitLine LimitLine::parse(const std::string& text)
{
    LimitLine line;
    bool isValid = true;
    for (const std::string_view corner : split(text, ",;")) {
        const std::vector<std::string_view> parts = split(corner, "=:");
        const double frequency = parts.size() == 2 ? hertzIn(parts[0]) : 0;
        const double level = frequency > 0
                                 ? toNumber(trimmed(parts[1].substr(0, parts[1].find("dB")))).value_or(missingValue)
                                 : missingValue;
        isValid &= std::isfinite(level) && (line.frequencies.empty() || frequency > line.frequencies.back());
        line.frequencies.push_back(frequency);
        line.levels.push_back(level);
    }
    if (!isValid || line.levels.size() < 2)
        throw UsageError("--limit cannot be {}", inQuotes(text))
            .withRemedy("give two or more rising frequencies with their dBc/Hz, such as 1=-90,10=-120");
    return line;
}

double LimitLine::at(double frequency) const
{
    const auto next =
        std::size_t(std::lower_bound(frequencies.begin() + 1, frequencies.end() - 1, frequency) - frequencies.begin());
    return std::lerp(levels[next - 1], levels[next],
                     std::log(frequency / frequencies[next - 1]) / std::log(frequencies[next] / frequencies[next - 1]));
}

PhaseSpectrum::PhaseSpectrum(std::vector<double> density, double spacing, std::size_t segments)
    : m_density(std::move(density)), m_noise(m_density), m_spacing(spacing),
      m_freedom(36 * double(segments * segments) / double(19 * segments - 1))
{
    findSpurs();
}

Band PhaseSpectrum::band() const
{
    return {(double(firstLine) - 0.5) * m_spacing, double(m_density.size() - 1) * m_spacing};
}

double PhaseSpectrum::medianIn(Range lines, Range skipped) const
{
    std::vector<double> values;
    for (std::size_t k = lines.begin; k < std::min(lines.end, m_noise.size()); ++k)
        if (k < skipped.begin || k >= skipped.end)
            values.push_back(m_noise[k]);
    if (values.empty())
        return missingValue;
    // Of an even number, the two in the middle may lie on either side of what was skipped.
    const auto above = values.begin() + std::ptrdiff_t(values.size() / 2);
    std::ranges::nth_element(values, above);
    return values.size() % 2 == 1 ? *above : std::sqrt(*above) * std::sqrt(*std::max_element(values.begin(), above));
}

void PhaseSpectrum::findSpurs()
{
    // Noise alone exceeds this anywhere in one spectrum of a hundred. The rest allows for the median's own scatter.
    const double ofChance = Intervals(1 - 0.02 / double(m_density.size()), false).at(m_freedom).lower;
    const double threshold = std::max(4.0, 1.5 / (ofChance * ofChance) / medianShare(m_freedom));
    for (std::size_t k = 3 * lobe; k + 1 < m_noise.size(); ++k) {
        const double peak = m_noise[k];
        const auto at = [&](std::size_t line) { return m_noise[std::min(line, m_noise.size() - 1)]; };
        if (peak <= std::max(at(k - 1), at(k - 2)) || peak < std::max(at(k + 1), at(k + 2)))
            continue;
        // On a slope, the median of lines on both sides alike is still the level in their middle.
        const std::size_t reach = std::min(k - 1, medianReach);
        const double median = medianIn({k - reach, k + reach + 1}, {k - lobe, k + lobe + 1});
        // The hump of a servo loop is wider than a line.
        const bool isNarrow =
            std::min(at(k - lobe - 1), at(k - lobe - 2)) < peak / 4 &&
            (k + lobe + 1 >= m_noise.size() || std::min(at(k + lobe + 1), at(k + lobe + 2)) < peak / 4);
        if (peak > threshold * median * (1 + 4 / double(reach)) && isNarrow)
            takeSpurAt(k, median / medianShare(m_freedom));
    }
}

void PhaseSpectrum::takeSpurAt(std::size_t line, double floor)
{
    Range lines{line - lobe, std::min(line + lobe + 1, m_noise.size())};
    double weight = 0;
    double centre = 0;
    for (std::size_t k = lines.begin; k < lines.end; ++k) {
        weight += m_noise[k];
        centre += m_noise[k] / weight * (double(k) - centre);
    }
    // The skirts of a strong spur reach as far as the window's leakage is a tenth of what a line holds.
    const auto isSkirt = [&](std::size_t k) {
        const double apart = double(k) - centre;
        const double leak = std::sin(std::numbers::pi * apart) / (std::numbers::pi * apart * (apart * apart - 1));
        return m_noise[line] * leak * leak > m_noise[k] / 10;
    };
    // Those of a spur that wanders are wider, and fall steadily.
    while (lines.begin > 2 * firstLine && (isSkirt(lines.begin - 1) || m_noise[lines.begin - 1] < m_noise[lines.begin]))
        --lines.begin;
    while (lines.end < m_noise.size() && (isSkirt(lines.end) || m_noise[lines.end] < m_noise[lines.end - 1]))
        ++lines.end;
    const std::size_t side = std::min(lines.begin - firstLine, medianReach / 2);
    const double below = medianIn({lines.begin - side, lines.begin}) / medianShare(m_freedom);
    const double above = medianIn({lines.end, lines.end + side}) / medianShare(m_freedom);
    const double from = double(lines.begin) - double(side + 1) / 2;
    const double to = double(lines.end) + double(side - 1) / 2;

    double power = 0;
    double inLobe = 0;
    double moment = 0;
    for (std::size_t k = lines.begin; k < lines.end; ++k) {
        const double level = below > 0 && above > 0
                                 ? below * std::pow(above / below, std::log(double(k) / from) / std::log(to / from))
                                 : floor;
        const double excess = std::exchange(m_noise[k], level) - level;
        power += excess;
        if (k + lobe >= line && k <= line + lobe) {
            inLobe += std::max(excess, 0.0);
            moment += std::max(excess, 0.0) * double(k);
        }
    }
    if (power > 0 && inLobe > 0)
        m_spurs.push_back({moment / inLobe * m_spacing, power * m_spacing});
}

double PhaseSpectrum::noiseAt(double frequency) const
{
    const double place = frequency / m_spacing;
    const std::size_t last = m_noise.size() - 2;
    const std::size_t begin = std::clamp(std::size_t(place / 1.4), firstLine, last - 2);
    const std::size_t end = std::clamp(std::size_t(place * 1.4) + 1, begin + 2, last) + 1;
    double sum = 0;
    double sumX = 0;
    double sumY = 0;
    double sumXX = 0;
    double sumXY = 0;
    for (std::size_t k = begin; k < end; ++k) {
        const double x = std::log(double(k) / place);
        const double y = std::log(m_noise[k]);
        sum += 1;
        sumX += x;
        sumY += y;
        sumXX += x * x;
        sumXY += x * y;
    }
    return std::exp((sumY * sumXX - sumX * sumXY) / (sum * sumXX - sumX * sumX) - logarithmBias(m_freedom));
}

double PhaseSpectrum::powerOfNoise(Band within) const
{
    double power = 0;
    for (std::size_t k = firstLine; k < m_noise.size(); ++k)
        power += m_noise[k] * std::max(0.0, std::min(within.to, (double(k) + 0.5) * m_spacing) -
                                                std::max(within.from, (double(k) - 0.5) * m_spacing));
    return power;
}

double PhaseSpectrum::powerOfSpurs(Band within) const
{
    double power = 0;
    for (const Spur& spur : m_spurs)
        power += spur.frequency >= within.from && spur.frequency <= within.to ? spur.power : 0;
    return power;
}

void addVerdict(const LimitLine& limit, const std::vector<double>& frequencies, const std::vector<double>& levels,
                Band measured, Result& result)
{
    struct Worst {
        double frequency = missingValue, value = missingValue, limit = missingValue;
    };
    const auto excessOf = [](const Worst& each) {
        return std::isnan(each.value) ? -HUGE_VAL : each.value - each.limit;
    };
    std::vector<Worst> rows(limit.levels.size() - 1);
    std::vector<std::string> labels;
    std::vector<std::string> verdicts;
    std::vector<std::string> untested;
    for (std::size_t s = 0; s < rows.size(); ++s) {
        const Band band{limit.frequencies[s], limit.frequencies[s + 1]};
        for (std::size_t i = 0; i < frequencies.size(); ++i)
            if (const Worst bin{frequencies[i], levels[i], limit.at(frequencies[i])};
                bin.frequency >= band.from && bin.frequency <= band.to && excessOf(bin) > excessOf(rows[s]))
                rows[s] = bin;
        const bool isWhole =
            band.from >= measured.from && band.to <= measured.to * (1 + 1e-9) && !std::isnan(rows[s].value);
        const Outcome unlessFailed = isWhole ? Outcome::Pass : Outcome::NotTested;
        const std::string span = withUnit(band.from, "Hz") + " to " + withUnit(band.to, "Hz");
        labels.push_back("L(f), " + span);
        verdicts.emplace_back(outcomeNames.at(std::size_t(excessOf(rows[s]) > 0 ? Outcome::Fail : unlessFailed)));
        if (!isWhole)
            untested.push_back(span);
    }
    const Worst worst = std::ranges::max(rows, {}, excessOf);
    Outcome outcome = untested.size() == rows.size() ? Outcome::NotTested : Outcome::Inconclusive;
    if (excessOf(worst) > 0 || untested.empty())
        outcome = excessOf(worst) > 0 ? Outcome::Fail : Outcome::Pass;
    Summary fields{{"mask", "Mask", std::string("Phase noise limit")},
                   {"mask_verdict", "Verdict", std::string(outcomeNames.at(std::size_t(outcome)))},
                   {"mask_pass", "", outcome == Outcome::Pass},
                   {"mask_complete", "", untested.empty()}};
    if (!std::isnan(worst.value))
        fields.push_back({"mask_worst", "Worst margin",
                          fmt::format("{:.1f} dB {} the limit, at {}", std::abs(excessOf(worst)),
                                      excessOf(worst) > 0 ? "above" : "below", withUnit(worst.frequency, "Hz", 3))});
    if (!untested.empty())
        fields.push_back({"mask_untested", "Untested",
                          fmt::format("{}; the record covers {} to {}", listed(untested),
                                      withUnit(measured.from, "Hz", 3), withUnit(measured.to, "Hz", 3))});
    result.summary.insert(result.summary.begin(), fields.begin(), fields.end());

    ResultTable& table =
        result.tables.emplace_back(TableBuilder("requirements", "Requirements")
                                       .ids("requirement", "Requirement", std::vector<std::string>(rows.size(), "l"))
                                       .column("value", "Worst L(f) (dBc/Hz)", columnOf(rows, &Worst::value))
                                       .column("limit", "Limit (dBc/Hz)", columnOf(rows, &Worst::limit))
                                       .column("frequency", "At (Hz)", columnOf(rows, &Worst::frequency))
                                       .text("verdict", "Verdict", verdicts)
                                       .build());
    table.shownIds = labels;
    table.isPrinted = true;
    result.tables.push_back(TableBuilder("limit", "Limit line")
                                .ids("corner", "Corner", Labels::numbered(limit.levels.size()))
                                .column("frequency", "Frequency (Hz)", limit.frequencies)
                                .column("l", "L(f) (dBc/Hz)", limit.levels)
                                .build());
}

} // namespace spectau::clock
