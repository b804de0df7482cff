#include "base/text.h"
#include "data/moments.h"
#include "steps/steps.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace spectau::steps {
namespace {

struct Parameters {
    bool enabled = false;
    double offset = 1;
    std::optional<double> floor;

    void describe(Describer& describer)
    {
        describer.add(enabled, {"log2", "Take log2",
                                "Replace each value x of a table by log2(x + offset), as is usual for counts"});
        describer
            .add(offset, {"log-offset", "Offset in log2", "Added before the logarithm, so that a count of 0 has one"})
            .onlyWith("log2", {"true"});
        describer.add(floor, {"log-floor", "Floor before log2", "Lower values are raised to this before the logarithm"})
            .unset("none")
            .onlyWith("log2", {"true"});
    }

    [[nodiscard]] std::string sentence() const
    {
        return enabled ? fmt::format("Each value x was {}replaced by log2(x + {})",
                                     floor ? fmt::format("raised to at least {}, and ", *floor) : "", offset)
                       : "";
    }
};

std::optional<Table> takeLogarithm(const Table& table, const Parameters& parameters, Effects& effects)
{
    if (!parameters.enabled)
        return std::nullopt;
    const double offset = parameters.offset;
    const double floor = parameters.floor.value_or(-HUGE_VAL);
    const auto change = [=](std::size_t, double value) {
        const double sum = std::max(value, floor) + offset;
        return sum > 0 ? std::log2(sum) : missingValue;
    };
    const Sparse* sparse = change(0, 0) == 0 ? table.values.sparse() : nullptr;
    std::size_t lost = 0;
    forEachStored(
        sparse ? table.values : table.values.mapped([](std::span<double>) {}),
        [&](std::size_t, std::size_t, double value) { lost += std::max(value, floor) + offset <= 0 ? 1 : 0; });
    if (lost > 0)
        effects.warnings.push_back(
            {Phrase::format("{} at or below {}, and so missing after the logarithm. The data may be logarithms already",
                            pluralise(lost, "cell is", "cells are"), 0 - offset),
             "log2", "if not, set a --log-floor."});
    Table result = table;
    result.values = sparse ? Array(sparse->mapped(change)) : table.values.mapped([change](std::span<double> row) {
        for (double& value : row)
            value = change(0, value);
    });
    return result;
}

} // namespace

Step logarithm()
{
    Step step = Step{"log2", "Logarithm", Kind::Table, {{"log2", "true"}}}.with(takeLogarithm);
    step.modelFlags = {"log2", "log-offset", "log-floor"};
    return step;
}

} // namespace spectau::steps
