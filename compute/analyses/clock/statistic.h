#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace spectau::clock {

/// What is summed for a statistic.
enum class Terms : std::uint8_t {
    Difference, ///< Squared differences of phase, of the statistic's order.
    Averaged,   ///< Squared second differences of phase that is averaged over m samples.
    Reflected,  ///< Squared second differences of phase that is extended by reflection about both ends.
    Folded,     ///< As Averaged, in each window of 3m values mirrored: of phase for order 2, of frequency for order 3.
    Parabolic,  ///< Squared differences of least-squares frequencies.
    Theo,       ///< Squared differences of two frequencies of any length at the ends of m samples.
    TheoScaled, ///< The same, scaled to the Allan variance.
    Hybrid,     ///< Never summed: it stands for OADEV at short taus, and for TheoBR at long ones.
    Range,      ///< Not a sum: the largest range of m + 1 adjacent samples.
};

/// One of the Allan family, as NIST SP 1065 defines it.
struct Statistic {
    std::string_view name;
    std::string_view label;
    Terms terms;
    int order;        ///< Of the difference. Those below 2 measure time error itself, and have no interval.
    bool overlapping; ///< A term starts at every sample, not at every m-th.
    bool inSeconds;

    [[nodiscard]] bool hasInterval() const { return order >= 2; }
    [[nodiscard]] bool isTheo() const { return terms == Terms::Theo || terms == Terms::TheoScaled; }

    /// It draws more from a record than the plain differences do, at the price of a bias.
    [[nodiscard]] bool isTotalOrTheo() const { return terms == Terms::Reflected || terms == Terms::Folded || isTheo(); }

    /// Tau over m tau0.
    [[nodiscard]] double tauRatio() const { return isTheo() ? 0.75 : 1; }

    /// The terms at factor m in a record of this many phases with no gaps; 0 if it is not defined there.
    [[nodiscard]] std::size_t termCount(std::size_t phases, std::size_t m) const;

    /// The deviation, from the total of `count` terms.
    [[nodiscard]] double deviation(double total, double count, std::size_t m, double tau0) const;

    /// Throws std::out_of_range for an unknown name.
    [[nodiscard]] static const Statistic& named(std::string_view name);
};

inline constexpr std::size_t smallestTheoFactor = 10;

inline constexpr std::array<Statistic, 16> statistics{{
    {"adev", "ADEV", Terms::Difference, 2, false, false},
    {"oadev", "OADEV", Terms::Difference, 2, true, false},
    {"mdev", "MDEV", Terms::Averaged, 2, true, false},
    {"tdev", "TDEV", Terms::Averaged, 2, true, true},
    {"hdev", "HDEV", Terms::Difference, 3, false, false},
    {"ohdev", "OHDEV", Terms::Difference, 3, true, false},
    {"totdev", "TOTDEV", Terms::Reflected, 2, true, false},
    {"mtotdev", "MTOTDEV", Terms::Folded, 2, true, false},
    {"ttotdev", "TTOTDEV", Terms::Folded, 2, true, true},
    {"htotdev", "HTOTDEV", Terms::Folded, 3, true, false},
    {"theo1", "Theo1", Terms::Theo, 2, true, false},
    {"theobr", "TheoBR", Terms::TheoScaled, 2, true, false},
    {"theoh", "TheoH", Terms::Hybrid, 2, true, false},
    {"pdev", "PDEV", Terms::Parabolic, 2, true, false},
    {"mtie", "MTIE", Terms::Range, 1, true, true},
    {"tierms", "TIE rms", Terms::Difference, 1, true, true},
}};

/// What the noise type with the exponent alpha, from 2 down to -4, is called.
[[nodiscard]] std::string_view noiseName(int alpha);

} // namespace spectau::clock
