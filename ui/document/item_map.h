#pragma once

#include "data/table.h"
#include "ui/plot/model/selection.h"

namespace spectau::ui {

/// Says which of its dataset's rows and columns a result has, if its own steps have left some out. By default it has
/// them all. It turns the one selection of a dataset into what the result's figures and tables show, and back.
class ItemMap {
public:
    ItemMap() = default;
    /// By their names. A row that could be either of two of one name stands for neither.
    ItemMap(const Table& dataset, const Table& result);

    [[nodiscard]] Selection inResult(const Selection& ofDataset) const;
    [[nodiscard]] Selection inDataset(const Selection& ofResult) const;

    bool operator==(const ItemMap&) const = default;

private:
    /// For each domain, the dataset's item of each of the result's, or Labels::none. Nothing if they are the same.
    std::array<std::optional<std::vector<std::uint32_t>>, 2> m_items;
};

} // namespace spectau::ui
