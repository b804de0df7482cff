#pragma once

#include "base/parameters.h"
#include "ui/plot/model/figure.h"

/// What the user may change about a figure. Edits are described settings, kept apart from the figure and found by the
/// names of its parts, so they apply as well to the figure of a later run or of another file.
namespace spectau::ui {

/// The settings of each part that has any, by its scope.
using FigureOverrides = std::map<std::string, Settings, std::less<>>;

/// A figure, one of its panels, or a series of that. Editing it means setting `parameters` under `scope`.
struct Editable {
    std::string scope;
    std::vector<Parameter> parameters;
};

/// These take the figure without its edits, whose values are the defaults.
[[nodiscard]] Editable editableOf(const Figure& figure);
[[nodiscard]] Editable editableOf(const Figure& figure, std::size_t panel);
[[nodiscard]] Editable editableOf(const Figure& figure, std::size_t panel, std::size_t series);

/// The colours of a heat map's annotations. It has no parameters if there are none.
[[nodiscard]] Editable annotationsOf(const Figure& figure, std::size_t panel);
/// The note is one that the panel has with its edits.
[[nodiscard]] Editable editableOf(const Panel& panel, const PlotNote& note);

/// The settings in plain form, without their defaults. Throws UsageError, also for limits that leave nothing to show.
[[nodiscard]] Settings checkedEdits(const Editable& part, const Settings& settings);

/// Settings that do not fit the figure are passed over.
[[nodiscard]] Figure edited(Figure figure, const FigureOverrides& overrides);

/// Puts a label on a point, or takes it off. The point is remembered by its name, or failing that by its x.
void setLabelled(FigureOverrides& overrides, const Figure& figure, std::size_t panel, std::size_t series,
                 std::size_t point, bool isLabelled);

/// Whether the series can be hidden.
[[nodiscard]] bool canHide(const Series& series);
void setHidden(FigureOverrides& overrides, const Figure& figure, std::size_t panel, std::size_t series, bool isHidden);

/// Adds a note of that form at its place, and returns its scope.
std::string addNote(FigureOverrides& overrides, const Figure& figure, std::size_t panel, const PlotNote& note);
/// For text.
void moveNote(FigureOverrides& overrides, const PlotNote& note, QPointF shares);

/// Removes the labels of a figure; with `all`, its other edits too.
void removeEdits(FigureOverrides& overrides, const Figure& figure, bool all);

} // namespace spectau::ui
