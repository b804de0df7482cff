#pragma once

#include "base/parameters.h"
#include "data/tensor.h"
#include "ui/plot/model/figure.h"

#include <array>

/// Bands and maps as colour pictures.
namespace spectau::ui {

using Channels = std::array<Numbers, 3>;

/// Each channel runs from black to full over its interval. With `isLight` they are linear light, and are encoded as
/// sRGB. A pixel that lacks a channel is grey.
[[nodiscard]] Image pictureOf(const Channels& channels, const std::array<Interval, 3>& stretches, bool isLight);

/// Between two percentiles, and never empty.
[[nodiscard]] Interval stretchOf(std::span<const double> values, double lowShare = 0.02, double highShare = 0.98);

/// Three values for each pixel, from its spectrum.
[[nodiscard]] Channels channelsOf(const Array& values,
                                  const std::function<std::array<double, 3>(std::span<const double>)>& of);

/// The bands nearest to red, green and blue if the cube has those; else the file's choice, or three spread bands.
[[nodiscard]] std::array<std::size_t, 3> usualBands(const Tensor& tensor, const std::vector<bool>& usable);

/// "550 nm", or "band 12".
[[nodiscard]] QString bandName(const Tensor& tensor, std::size_t band);

/// A control for one of `count` things, from 1.
[[nodiscard]] Parameter numberControl(std::string name, std::string label, std::size_t initial, std::size_t count);

/// The same for a band. If the bands have wavelengths, those are the labels of its choices.
[[nodiscard]] Parameter bandControl(std::string name, std::string label, std::size_t initial, const Tensor& tensor);

/// What such a control is set to, from 0.
[[nodiscard]] std::size_t chosenIn(const Settings& settings, const std::string& name);

} // namespace spectau::ui
