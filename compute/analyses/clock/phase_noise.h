#pragma once

#include "analyses/common/result.h"
#include "base/parameters.h"

namespace spectau::clock {

/// Frequencies in hertz.
struct Band {
    double from, to;

    /// "0.01-10", "12kHz-20MHz". Throws UsageError, which names --jitter.
    [[nodiscard]] static Band parse(const std::string& text);
};

/// The corners of a limit of L(f), by rising frequency. Between them it is straight against log f.
struct LimitLine {
    std::vector<double> frequencies, levels;

    /// "1=-90, 10Hz=-120, 1kHz=-150". Throws UsageError, which names --limit.
    [[nodiscard]] static LimitLine parse(const std::string& text);
    [[nodiscard]] double at(double frequency) const;
};

/// A one-sided spectral density of phase, divided into noise and spurs.
class PhaseSpectrum {
public:
    /// The lowest line has lost power to the removal of each segment's trend.
    static constexpr std::size_t firstLine = 2;

    struct Spur {
        double frequency;
        double power; ///< The mean square of its phase, in s².
    };

    /// Line k of `density`, in s²/Hz, lies at k × `spacing`, up to half the sample rate. It is the mean of so many
    /// `segments`, with Hann windows that overlap by half.
    PhaseSpectrum(std::vector<double> density, double spacing, std::size_t segments);

    [[nodiscard]] const std::vector<double>& density() const { return m_density; }
    /// The density with the noise around each spur in its place.
    [[nodiscard]] const std::vector<double>& noise() const { return m_noise; }
    [[nodiscard]] const std::vector<Spur>& spurs() const { return m_spurs; }
    [[nodiscard]] double spacing() const { return m_spacing; }
    /// The frequencies that it has measured.
    [[nodiscard]] Band band() const;

    /// The noise at one frequency, from a power law that is fitted to the lines around it.
    [[nodiscard]] double noiseAt(double frequency) const;
    /// The mean squares of the phase within a band, in s².
    [[nodiscard]] double powerOfNoise(Band within) const;
    [[nodiscard]] double powerOfSpurs(Band within) const;

private:
    void findSpurs();
    void takeSpurAt(std::size_t line, double floor);
    /// The median of the lines in a range, but for those within `skipped`.
    [[nodiscard]] double medianIn(Range lines, Range skipped = {}) const;

    std::vector<double> m_density, m_noise;
    std::vector<Spur> m_spurs;
    double m_spacing;
    double m_freedom; ///< Of each line.
};

/// Tests binned levels of L(f) against a limit. It adds the fields mask_*, and the tables `requirements` and `limit`.
void addVerdict(const LimitLine& limit, const std::vector<double>& frequencies, const std::vector<double>& levels,
                Band measured, Result& result);

} // namespace spectau::clock
