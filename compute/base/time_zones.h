#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// What abbreviations such as CET and EDT mean. The data are ICU's own, so the system needs no tzdata.
namespace spectau::calendar {

/// The word that ends a time, as in "2024-03-31 03:00:00 CEST". Empty if there is none, or it is AM or PM.
[[nodiscard]] std::string_view zoneNameIn(std::string_view time);

/// What brings the times of one source to one scale.
struct ZoneOffsets {
    /// For each name of a zone, what to take off its times. Words that name no zone are not listed.
    std::map<std::string, double, std::less<>> seconds;
    /// Empty if that gives UTC. Else it gives the time of this name, which has several meanings: CST is used in
    /// Chicago, Havana and Shanghai.
    std::string scale = {};
};

/// For the words that follow the times of one source, in the order in which they first appear, around a `date` in
/// seconds since 2000. Nothing if even the differences between them are uncertain.
[[nodiscard]] std::optional<ZoneOffsets> offsetsOfZones(const std::vector<std::string>& words, double date);

} // namespace spectau::calendar
