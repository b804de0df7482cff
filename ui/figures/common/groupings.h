#pragma once

#include "analyses/common/result.h"
#include "data/groups.h"
#include "ui/plot/model/colours.h"
#include "ui/plot/model/figure.h"

/// Annotations and clusters, as the figures of tables offer and colour them.
namespace spectau::ui {

/// A list for a view: these choices, and then one for each grouping, whose label begins with `start`.
[[nodiscard]] Parameter groupControl(std::string name, std::string label, std::vector<Choice> choices,
                                     const std::vector<Groups>& groupings = {}, const std::string& start = {});

/// Its title; or, where that is only a number, some of its groups: "WT / mutant".
[[nodiscard]] std::string headingOf(const Groups& groups);

/// The value of such a control that stands for a grouping.
[[nodiscard]] std::string choiceOf(const Groups& groups);

/// Null if the choice is another.
[[nodiscard]] const Groups* chosenGroups(const std::vector<Groups>& groupings, const std::string& choice);

/// A measurement in up to five classes with about as many values each.
[[nodiscard]] Groups inClasses(Groups groups);

/// None where it would only repeat the entries.
[[nodiscard]] QString legendHeadingOf(const Groups& groups);

/// Gives a series the name and the colour of one of the groups.
void colourAsGroup(Series& series, const Groups& groups, std::uint32_t group);

/// The colour of a class or a region, as 0xRRGGBB. A usual one follows the theme.
void colourAsClass(Series& series, std::size_t index, std::uint32_t colour);

/// With the names that the user has given them, or else their numbers.
[[nodiscard]] Groups clustersOf(const Result& clustering);

/// Those of series, and then ever more hues. Groups::none is grey.
[[nodiscard]] QRgb groupColour(std::size_t group);

/// For the bars beside a heat map, whose cells have taken blue and orange.
[[nodiscard]] QRgb barColour(std::size_t group);

} // namespace spectau::ui
