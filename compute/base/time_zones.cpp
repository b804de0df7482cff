#include "base/time_zones.h"

#include "base/calendar.h"
#include "base/text.h"

#include <unicode/locid.h>
#include <unicode/strenum.h>
#include <unicode/timezone.h>
#include <unicode/tznames.h>

#include <algorithm>
#include <memory>
#include <set>

namespace spectau::calendar {
namespace {

/// The names that one place gives its times, in capitals, with their seconds ahead of UTC.
using Place = std::map<std::string, double>;
using Offsets = std::vector<double>;

bool isUtc(std::string_view word)
{
    return isOneOf(word, {"z", "ut", "utc", "gmt"});
}

Place placeOf(const icu::UnicodeString& id, const icu::TimeZoneNames& names, double date)
{
    const std::unique_ptr<icu::TimeZone> zone(icu::TimeZone::createTimeZone(id));
    Place place;
    // Summer time may begin or end months into a log. The name's meaning on the date itself goes first.
    for (const double days : {0, 91, 182, 273, -182}) {
        const UDate instant = 1000 * (date + days * secondsInDay - fromUnix(0));
        std::int32_t standard = 0;
        std::int32_t summer = 0;
        UErrorCode status = U_ZERO_ERROR;
        zone->getOffset(instant, false, standard, summer, status);
        icu::UnicodeString name;
        names.getDisplayName(id, summer == 0 ? UTZNM_SHORT_STANDARD : UTZNM_SHORT_DAYLIGHT, instant, name);
        if (std::string text; U_SUCCESS(status) && !name.isEmpty())
            place.emplace(toUpper(name.toUTF8String(text)), (standard + summer) / 1000.0);
    }
    return place;
}

/// Every place, by the abbreviations of the tz database; and Europe by local ones too, such as MESZ and BST.
std::vector<Place> placesAround(double date)
{
    UErrorCode status = U_ZERO_ERROR;
    using Names = std::unique_ptr<icu::TimeZoneNames>;
    const Names usual(icu::TimeZoneNames::createTZDBInstance(icu::Locale::getRoot(), status));
    std::vector<Names> european;
    for (const char* locale : {"de", "en_GB", "en_IE"})
        european.emplace_back(icu::TimeZoneNames::createInstance(locale, status));
    const std::unique_ptr<icu::StringEnumeration> ids(
        icu::TimeZone::createTimeZoneIDEnumeration(UCAL_ZONE_TYPE_CANONICAL_LOCATION, nullptr, nullptr, status));
    if (U_FAILURE(status))
        throw std::runtime_error(std::string("ICU has no time zones: ") + u_errorName(status));
    std::vector<Place> places;
    while (const icu::UnicodeString* id = ids->snext(status)) {
        places.push_back(placeOf(*id, *usual, date));
        if (id->startsWith(u"Europe/", 7))
            for (const Names& names : european)
                places.push_back(placeOf(*id, *names, date));
    }
    return places;
}

/// The offsets of the names in each place that uses them all.
std::set<Offsets> meaningsOf(const std::vector<std::string>& names, const std::vector<Place>& places)
{
    std::set<Offsets> meanings;
    for (const Place& place : places) {
        Offsets offsets;
        for (const std::string& name : names)
            if (const auto found = place.find(toUpper(name)); found != place.end())
                offsets.push_back(found->second);
        if (offsets.size() == names.size())
            meanings.insert(offsets);
    }
    return meanings;
}

/// For names that no one place uses: their offsets, if each has just one meaning.
std::set<Offsets> separateMeaningsOf(const std::vector<std::string>& names, const std::vector<Place>& places)
{
    Offsets offsets;
    for (const std::string& name : names) {
        const std::set<Offsets> own = isUtc(name) ? std::set{Offsets{0}} : meaningsOf({name}, places);
        if (own.size() != 1)
            return {};
        offsets.push_back(own.begin()->front());
    }
    return {offsets};
}

std::set<Offsets> relativeToFirst(const std::set<Offsets>& meanings)
{
    std::set<Offsets> differences;
    for (Offsets offsets : meanings) {
        std::ranges::transform(offsets, offsets.begin(), [first = offsets[0]](double each) { return each - first; });
        differences.insert(offsets);
    }
    return differences;
}

} // namespace

std::string_view zoneNameIn(std::string_view time)
{
    const auto isLetter = [](char c) { return (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z'); };
    if (time.size() > 5 && time[time.size() - 5] == ' ' && isDigit(time[time.size() - 4])) // The year comes last.
        time.remove_suffix(5);
    std::size_t start = time.size();
    while (start > 0 && isLetter(time[start - 1]))
        --start;
    const std::string_view word = time.substr(start);
    return word.size() == 2 && isOneOf(word, {"am", "pm"}) ? "" : word;
}

std::optional<ZoneOffsets> offsetsOfZones(const std::vector<std::string>& words, double date)
{
    const std::vector<Place> places = std::ranges::all_of(words, isUtc) ? std::vector<Place>() : placesAround(date);
    std::vector<std::string> names;
    std::ranges::copy_if(words, std::back_inserter(names),
                         [&](const std::string& word) { return isUtc(word) || !meaningsOf({word}, places).empty(); });
    ZoneOffsets result;
    if (names.empty())
        return result;
    if (names.size() < words.size())
        return std::nullopt;

    std::set<Offsets> meanings = meaningsOf(names, places);
    if (meanings.empty())
        meanings = separateMeaningsOf(names, places);
    if (meanings.size() > 1) {
        meanings = relativeToFirst(meanings);
        result.scale = names[0];
    }
    if (meanings.size() != 1)
        return std::nullopt;
    for (std::size_t i = 0; i < names.size(); ++i)
        result.seconds[names[i]] = (*meanings.begin())[i];
    return result;
}

} // namespace spectau::calendar
