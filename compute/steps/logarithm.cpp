#include "base/text.h"
#include "steps/step.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace spectau::steps {
namespace {

struct Parameters {
    bool enabled = false;
    double offset = 1;

    void describe(Describer& describer)
    {
        describer.add(enabled, {"log2", "Take log2",
                                "Replace each value x of a table by log2(x + offset), as is usual for counts"});
        describer
            .add(offset, {"log-offset", "Offset in log2", "Added before the logarithm, so that a count of 0 has one"})
            .onlyWith("log2", {"true"});
    }

    [[nodiscard]] std::string sentence() const
    {
        return enabled ? fmt::format("Each value x was replaced by log2(x + {})", offset) : "";
    }
};

std::optional<Table> takeLogarithm(const Table& table, const Parameters& parameters, Effects& effects)
{
    if (!parameters.enabled)
        return std::nullopt;
    const double offset = parameters.offset;
    std::size_t lost = 0;
    table.values.forEachRow({0, table.rows()}, [&](std::size_t, std::span<double> row) {
        lost += std::size_t(std::ranges::count_if(row, [&](double value) { return value + offset <= 0; }));
    });
    if (lost > 0)
        effects.warnings.push_back(
            {fmt::format("{} at or below {}, and so missing after the logarithm. The data may be logarithms already.",
                         counted(lost, "cell is", "cells are"), 0 - offset),
             "log2"});
    Table result = table;
    result.values = table.values.mapped([offset](std::span<double> row) {
        for (double& value : row)
            value = value + offset > 0 ? std::log2(value + offset) : missingValue;
    });
    return result;
}

} // namespace

Step logarithm()
{
    return Step{"log2", "Logarithm", Kind::Table, {{"log2", "true"}}}.with(takeLogarithm);
}

} // namespace spectau::steps
