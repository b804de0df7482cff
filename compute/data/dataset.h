#pragma once

#include "base/summary.h"
#include "data/clock_record.h"
#include "data/graph.h"
#include "data/table.h"
#include "data/tensor.h"

#include <memory>
#include <variant>

namespace spectau {

using Dataset = std::variant<Tensor, Table, Graph, ClockRecord>;
using DatasetPtr = std::shared_ptr<const Dataset>;

/// In the order of Dataset's alternatives.
enum class Kind : std::uint8_t { Cube, Table, Graph, Clock };

[[nodiscard]] inline Kind kindOf(const Dataset& dataset)
{
    return Kind(dataset.index());
}

/// "cube", "table", "graph" or "clock".
[[nodiscard]] std::string_view nameOf(Kind kind);

/// "a clock record", for messages.
[[nodiscard]] std::string_view phraseFor(Kind kind);

/// "6,118 × 7", "77 vertices, 254 edges": costs nothing.
[[nodiscard]] std::string extentOf(const Dataset& dataset);

/// A cube's or a table's shape, axes, ids and annotations, with no values; of the other kinds, only the kind.
[[nodiscard]] Dataset outlineOf(const Dataset& dataset);

/// The large blocks of memory that it keeps alive.
[[nodiscard]] std::vector<Array::Memory> memoryOf(const Dataset& dataset);

/// Sizes, sums and gaps: what `spectau-cli info` reports. Reads all the data.
[[nodiscard]] Summary summarise(const Dataset& dataset);

} // namespace spectau
