#pragma once

/// The lengths, in pixels, that the layout of a figure and the drawing of its frames must agree on.
namespace spectau::ui {

inline constexpr double tickGap = 5; ///< Between an axis and its labels.
inline constexpr double colourBarGap = 8;
inline constexpr double colourBarThickness = 9;
inline constexpr double colourBarTickSpacing = 30;
/// The names of rows or columns can stand so close, in a smaller font.
inline constexpr double leastNamePitch = 9;

} // namespace spectau::ui
