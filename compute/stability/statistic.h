#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace spectau::stability {

/// What is summed for a statistic.
enum class Terms : std::uint8_t {
    Difference, ///< Squared differences of phase, of the statistic's order.
    Averaged,   ///< Squared second differences of phase that is averaged over m samples.
    Reflected,  ///< Squared second differences of phase that is extended by reflection about both ends.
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

    /// The terms at factor m in a record of this many phases with no gaps; 0 if m is too large.
    [[nodiscard]] std::size_t termCount(std::size_t phases, std::size_t m) const;

    /// The deviation, from the total of `count` terms.
    [[nodiscard]] double deviation(double total, double count, std::size_t m, double tau0) const;

    /// Throws std::out_of_range for an unknown name.
    [[nodiscard]] static const Statistic& named(std::string_view name);
};

inline constexpr std::array<Statistic, 9> statistics{{
    {"adev", "ADEV", Terms::Difference, 2, false, false},
    {"oadev", "OADEV", Terms::Difference, 2, true, false},
    {"mdev", "MDEV", Terms::Averaged, 2, true, false},
    {"tdev", "TDEV", Terms::Averaged, 2, true, true},
    {"hdev", "HDEV", Terms::Difference, 3, false, false},
    {"ohdev", "OHDEV", Terms::Difference, 3, true, false},
    {"totdev", "TOTDEV", Terms::Reflected, 2, true, false},
    {"mtie", "MTIE", Terms::Range, 1, true, true},
    {"tierms", "TIE rms", Terms::Difference, 1, true, true},
}};

} // namespace spectau::stability
