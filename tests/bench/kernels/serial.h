#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

/// The baselines: clear serial code, compiled with -O3 for the machine at hand.
namespace spectau::bench::serial {

/// Updates each factor, which is indices × rank, by one multiplicative step: three MTTKRPs, rank loop innermost.
void multiplicativeSweep(std::span<const float> tensor, std::size_t rank, std::array<std::vector<float>, 3>& factors);

/// Assigns each point to the nearest centre, and moves the centres to their means. Both are rows of `dimensions`.
void lloydStep(std::span<const float> points, std::size_t dimensions, std::vector<float>& centres);

// For m = 1 to `most`, with tau0 = 1. Each m takes one pass over the record.
[[nodiscard]] std::vector<double> oadev(std::span<const double> x, std::size_t most);
[[nodiscard]] std::vector<double> mdev(std::span<const double> x, std::size_t most);
[[nodiscard]] std::vector<double> ohdev(std::span<const double> x, std::size_t most);

} // namespace spectau::bench::serial
