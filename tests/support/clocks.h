#pragma once

#include "pipeline/recipe.h"

namespace spectau::test {

/// Generated noise, by the flags of `spectau-cli noise`.
[[nodiscard]] ClockRecord noiseOf(const Settings& settings);

[[nodiscard]] ClockRecord phaseRecord(std::vector<double> values, double tau0 = 1);

[[nodiscard]] std::vector<double> samplesOf(const ClockRecord& record);

/// Runs an analysis on the usual device.
[[nodiscard]] Result resultOf(const std::string& analysis, const ClockRecord& record, const Settings& settings = {},
                              const JobControl& control = {});

/// The values of a column in the rows that have this id.
[[nodiscard]] std::vector<double> columnOf(const Table& table, std::string_view id, std::string_view column);

/// A fact of a summary, as a person reads it.
[[nodiscard]] std::string fieldOf(const Summary& fields, std::string_view key);

} // namespace spectau::test
