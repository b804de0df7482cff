#pragma once

#include "analyses/clock/statistic.h"
#include "analyses/common/result.h"
#include "ui/plot/model/figure.h"

/// What the figures that have tau across have in common.
namespace spectau::ui {

/// Adjacent rows of a table with one id, and for several clocks one clock.
struct Group {
    const Table& table;
    Range rows;
    std::string id;
    QString clock;

    [[nodiscard]] Numbers column(std::string_view name) const;
};

/// With `ignoresIds`, by the clock alone.
[[nodiscard]] std::vector<Group> groupsOf(const Table& table, bool ignoresIds = false);

/// The place of a name in a list, to which it is added if it is new.
int placeIn(QStringList& names, const QString& name);

/// Deviations with their intervals.
[[nodiscard]] Series curveOf(const Group& group, int colour);

[[nodiscard]] Panel panelFor(bool inSeconds);

/// A lone statistic is named by its axis. Only the Allan deviations proper have σ_y for their symbol.
void nameAxisBy(const clock::Statistic& statistic, Panel& panel);

/// Says what the plot cannot show by itself.
void addNote(Panel& panel, const Result& result);

} // namespace spectau::ui
