#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace spectau::io {

/// A unit as headings write it.
struct Measure {
    enum class Of : std::uint8_t {
        Time,       ///< The factor gives seconds.
        Frequency,  ///< Hertz.
        Ratio,      ///< A plain fraction, as of ppb or ns/s.
        Angle,      ///< Cycles.
        Length,     ///< Metres.
        Wavenumber, ///< Per centimetre.
        Signal,     ///< What a sensor gives, such as deg/s or V. It is kept as it is.
        Other,
    };

    Of quantity;
    double factor = 1;
    /// It may end a heading with no brackets around it. "g" may not: "channel g".
    bool standsBare = true;

    /// The whole text, with or without brackets, must be the unit: "deg/s" is neither degrees nor seconds.
    [[nodiscard]] static std::optional<Measure> parse(std::string_view text);
};

} // namespace spectau::io
