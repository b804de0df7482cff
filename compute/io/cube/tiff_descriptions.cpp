// The series that ImageJ, OME and tifffile describe in a TIFF file's first directory.

#include "base/text.h"
#include "io/cube/tiff_series.h"
#include "io/text/xml.h"

#include <algorithm>
#include <cmath>

namespace spectau::io {
namespace {

using Directories = std::vector<TiffDirectory>;
using SeriesList = std::vector<TiffSeries>;

/// Adds the axes that each page has itself.
TiffSeries withPageAxes(TiffSeries series, const TiffFile::Page& page)
{
    const Shape own =
        page.isPlanar ? Shape{page.samples, page.rows, page.columns} : Shape{page.rows, page.columns, page.samples};
    series.shape.insert(series.shape.end(), own.begin(), own.end());
    series.axes += page.isPlanar ? "SYX" : "YXS";
    return series;
}

/// The pages that are bands: those like the one that gives the most. A preview is not.
TiffSeries plainSeries(const Directories& directories, Input& input)
{
    std::vector<std::vector<std::size_t>> kinds;
    std::size_t pages = 0;
    for (std::size_t i = 0; i < directories.size(); ++i) {
        if (directories[i].isAuxiliary)
            continue;
        const auto kind =
            std::ranges::find(kinds, directories[i].page, [&](const auto& each) { return directories[each[0]].page; });
        (kind == kinds.end() ? kinds.emplace_back() : *kind).push_back(i);
        ++pages;
    }
    if (kinds.empty())
        throw InputError("it is a TIFF file with only overviews or masks");
    const std::vector<std::size_t> most = std::ranges::max(
        kinds, {}, [&](const auto& kind) { return std::pair(kind.size(), directories[kind[0]].page.samples); });
    if (most.size() < pages)
        input.tell(done(Phrase::format("{} of another size or type, such as a preview, left out.",
                                       pluralise(pages - most.size(), "page is", "pages are"))));
    return withPageAxes({"", most, {most.size()}, "I"}, directories[most[0]].page);
}

/// So many pages like the one at `first`, from there on; fewer if the file has no more.
std::vector<std::size_t> pagesFrom(const Directories& directories, std::size_t first, std::size_t count)
{
    std::vector<std::size_t> pages;
    for (std::size_t i = first; i < directories.size() && pages.size() < count; ++i)
        if (!directories[i].isAuxiliary && directories[i].page == directories[first].page)
            pages.push_back(i);
    return pages;
}

/// ImageJ's names of slices: a header of (type, count) pairs after "IJIJ", and then the entries, in UTF-16.
std::vector<std::string> imageJLabels(const TiffFile& file)
{
    const std::string bytes = file.bytes(ImageJMetadata);
    const std::vector<double> sizes = file.numbers(ImageJCounts);
    const bool isBig = bytes.starts_with("IJIJ");
    if (sizes.empty() || sizes[0] < 12 || sizes[0] > double(bytes.size()) || !(isBig || bytes.starts_with("JIJI")))
        return {};
    const std::vector<double> header =
        Array({bytes, {}}, {std::size_t(sizes[0]) / 4}, ValueType::U32, isBig).toVector();
    constexpr double labelType = 0x6C61626C; // "labl"
    std::vector<std::string> labels;
    auto at = std::size_t(sizes[0]);
    for (std::size_t pair = 1, entry = 1; pair + 1 < header.size(); pair += 2) {
        for (std::size_t i = 0; double(i) < header[pair + 1] && entry < sizes.size() && at <= bytes.size(); ++i) {
            const std::string text = bytes.substr(at, std::size_t(sizes[entry++]));
            at += text.size();
            if (header[pair] != labelType)
                continue;
            const auto decoded = TextFile::decode(system::ownedBytes((isBig ? "\xFE\xFF" : "\xFF\xFE") + text));
            std::string_view lines = decoded ? decoded->view() : "";
            labels.emplace_back(takeLine(lines));
        }
    }
    return labels;
}

SeriesList imageJSeries(const TiffFile& file, const Directories& directories, Input& input)
{
    std::map<std::string_view, double> keys;
    for (const std::string_view line : split(directories[0].description, "\r\n"))
        if (const auto words = split(line, "="); words.size() == 2 && toNumber(words[1]))
            keys[words[0]] = toNumber(words[1]).value_or(0);
    const auto count = [&](std::string_view key) {
        return keys.contains(key) && keys[key] >= 1 && keys[key] < 1e9 ? std::size_t(keys[key]) : 1;
    };
    TiffSeries series{.shape = {count("frames"), count("slices"), count("channels")}, .axes = "TZC"};
    if (directories[0].page.samples > 1 && elementCount(series.shape) != count("images"))
        series.shape[2] = 1; // The samples are the channels.
    if (elementCount(series.shape) != count("images"))
        series.shape = {1, count("images"), 1};
    series.directories = pagesFrom(directories, 0, SIZE_MAX);
    if (series.directories.size() > 1 && series.directories.size() < count("images"))
        throw InputError("it is an ImageJ stack of {} images, and is cut short", count("images"))
            .withRemedy("fetch or save it again");
    if (series.directories.size() > count("images"))
        series.shape = {1, series.directories.size(), 1}; // Another program has kept the description of a single page.

    const std::size_t samples = directories[0].page.samples;
    if (keys.contains("cf") && keys["cf"] == 0 && keys.contains("c0") && keys.contains("c1")) {
        for (std::size_t k = 0; k < std::min<std::size_t>(std::ranges::max(series.shape) * samples, 1 << 20); ++k) {
            series.items.push_back({"offset", k, fmt::format("{}", keys["c0"])});
            series.items.push_back({"scale", k, fmt::format("{}", keys["c1"])});
        }
    } else if (keys.contains("cf")) {
        input.notice("ImageJ's calibration is no straight line, and is not applied.", {},
                     "For calibrated values, save it from ImageJ as 32-bit.");
    }
    const std::vector<std::string> labels = imageJLabels(file);
    for (std::size_t k = 0; k < labels.size() && samples == 1; ++k)
        series.items.push_back({"description", k, labels[k]});
    return {withPageAxes(series, directories[0].page)};
}

void addOmeChannels(TiffSeries& series, pugi::xml_node pixels)
{
    std::vector<pugi::xml_node> channels;
    for (const pugi::xml_node child : pixels.children())
        if (isNamed(child, "Channel"))
            channels.push_back(child);
    if (channels.size() < 2)
        return; // The bands are then its slices or times.
    // Of the two, the one that differs between channels is the spectrum's.
    const auto varies = [&](const char* name) {
        return channels[0].attribute(name).as_double() != channels[1].attribute(name).as_double();
    };
    const std::string key = varies("EmissionWavelength") ? "EmissionWavelength" : "ExcitationWavelength";
    for (std::size_t k = 0; k < channels.size(); ++k) {
        series.items.push_back({"description", k, channels[k].attribute("Name").value()});
        if (!varies(key.c_str()))
            continue;
        series.items.push_back({"wavelength", k, channels[k].attribute(key.c_str()).value()});
        series.items.push_back({"wavelength_units", k, channels[k].attribute((key + "Unit").c_str()).as_string("nm")});
    }
}

/// The directory of each plane, as TiffData elements give it; empty if a plane is not in this file.
std::vector<std::size_t> omePlanes(pugi::xml_node pixels, const TiffSeries& series, std::string_view uuid,
                                   std::size_t directories)
{
    if (elementCount(series.shape) > directories)
        return {};
    std::vector<std::size_t> planes(elementCount(series.shape), SIZE_MAX);
    for (const pugi::xml_node data : pixels.children()) {
        const std::string_view owner = childOf(data, "UUID").child_value();
        if (!isNamed(data, "TiffData") || (!owner.empty() && !uuid.empty() && trimmed(owner) != uuid))
            continue;
        std::size_t plane = 0;
        for (std::size_t axis = 0; axis < series.axes.size(); ++axis)
            plane =
                plane * series.shape[axis] + data.attribute(("First" + series.axes.substr(axis, 1)).c_str()).as_uint();
        const std::size_t first = data.attribute("IFD").as_uint();
        const std::size_t usual = data.attribute("IFD").empty() ? directories : 1;
        const std::size_t count = data.attribute("PlaneCount").as_ullong(data.attribute("NumPlanes").as_ullong(usual));
        for (std::size_t i = 0; i < count && plane + i < planes.size() && first + i < directories; ++i)
            planes[plane + i] = first + i;
    }
    return std::ranges::count(planes, SIZE_MAX) == 0 ? planes : std::vector<std::size_t>();
}

std::optional<TiffSeries> omeImage(pugi::xml_node image, const Directories& directories)
{
    const pugi::xml_node pixels = childOf(image, "Pixels");
    const std::string_view order = pixels.attribute("DimensionOrder").as_string("XYCZT");
    if (!std::ranges::is_permutation(order, std::string_view("XYCZT")) || !order.starts_with("XY"))
        return std::nullopt;
    TiffSeries series{.name = image.attribute("Name").value(), .axes = {order.rbegin(), order.rend() - 2}};
    const unsigned samples = std::max(1U, childOf(pixels, "Channel").attribute("SamplesPerPixel").as_uint());
    for (const char axis : series.axes)
        series.shape.push_back(std::max(1U, pixels.attribute(fmt::format("Size{}", axis).c_str()).as_uint() /
                                                (axis == 'C' ? samples : 1)));
    series.directories = omePlanes(pixels, series, image.parent().attribute("UUID").value(), directories.size());
    const auto isLikeFirst = [&](std::size_t i) {
        return directories[i].page == directories[series.directories[0]].page;
    };
    if (series.directories.empty() || !std::ranges::all_of(series.directories, isLikeFirst))
        return std::nullopt;
    if (samples == 1)
        addOmeChannels(series, pixels);
    return withPageAxes(series, directories[series.directories[0]].page);
}

SeriesList omeSeries(const Directories& directories, Input& input)
{
    pugi::xml_document document;
    SeriesList found;
    document.load_string(directories[0].description.c_str());
    for (const pugi::xml_node image : document.document_element().children())
        if (const auto series = isNamed(image, "Image") ? omeImage(image, directories) : std::nullopt)
            found.push_back(*series);
    if (found.empty() && !input.options().stacks)
        input.notice("Its OME description does not fit its pages, as when the rest is in other files, so each page is "
                     "taken as a band.",
                     {}, "If each file is one band, open their folder.");
    return found;
}

/// What stands between the marks after a key: the shape in {"shape": [6, 8, 5]} or in shape=(6, 8, 5).
std::string_view valueAfter(std::string_view text, std::string_view key, std::string_view opens,
                            std::string_view closes)
{
    const std::size_t at = text.find(key);
    const std::size_t start = at == std::string_view::npos ? at : text.find_first_of(opens, at + key.size());
    const std::size_t end = start == std::string_view::npos ? start : text.find_first_of(closes, start + 1);
    return end == std::string_view::npos ? "" : text.substr(start + 1, end - start - 1);
}

/// Tifffile stores an array of rows × columns × bands as a page for each row, unless it is told otherwise.
void guessUnnamedAxes(TiffSeries& series, const TiffFile::Page& page, Input& input)
{
    const Shape shape = series.shape;
    const std::size_t own = page.samples > 1 ? 3 : 2;
    series.shape.resize(shape.size() - std::min(own, shape.size()));
    series.axes.assign(series.shape.size(), series.shape.size() == 1 ? 'I' : 'Q');
    series = withPageAxes(series, page);
    if (shape.size() != 3 || page.samples > 1 || shape[0] == 1 || shape[1] == shape[2])
        return;
    const Phrase array =
        Phrase::format("Its array of {} × {} × {} has no names for its axes", shape[0], shape[1], shape[2]);
    if (shape[0] == shape[1] || 4 * shape[2] <= std::min(shape[0], shape[1])) {
        series.shape = shape;
        series.axes = "YXC";
        input.tell(assumed(Phrase::format("{}; the last is taken as the bands.", array.text), {},
                           "If the first is, give --axes 2,3,1."));
    } else if (shape[0] > std::min(shape[1], shape[2])) {
        input.notice(Phrase::format("{}; the first is taken as the bands.", array.text), {},
                     "If the last is, give --axes 3,1,2.");
    } else {
        input.assumptions.push_back({Phrase::format("{}; the first is taken as the bands.", array.text), "",
                                     "If the last is, give --axes 3,1,2."});
    }
}

std::optional<TiffSeries> shapedArray(const Directories& directories, std::size_t first, Input& input)
{
    const std::string& description = directories[first].description;
    const TiffFile::Page& page = directories[first].page;
    TiffSeries series{.name = std::string(valueAfter(description, "\"name\"", "\"", "\"")),
                      .axes = toUpper(valueAfter(description, "\"axes\"", "\"", "\""))};
    for (const std::string_view size : split(valueAfter(description, "shape", "[(", "])"), ","))
        series.shape.push_back(std::size_t(std::max<std::int64_t>(0, toInteger(size).value_or(0))));
    const std::size_t inPage = elementCount({page.rows, page.columns, page.samples});
    const std::size_t pages = elementCount(series.shape) / inPage;
    series.directories = pagesFrom(directories, first, contains(description, "\"truncated\": true") ? 1 : pages);
    if (series.shape.size() < 2 || pages == 0 || elementCount(series.shape) != pages * inPage ||
        (series.directories.size() != pages && !contains(description, "\"truncated\": true")))
        return std::nullopt; // Another program has changed the pages, and kept the description.
    if (series.axes.size() != series.shape.size() || std::ranges::count(series.axes, 'Y') != 1 ||
        std::ranges::count(series.axes, 'X') != 1)
        guessUnnamedAxes(series, page, input);
    const std::size_t described = elementCount(series.shape);
    return described == pages * inPage ? std::optional(series) : std::nullopt;
}

bool isShaped(const TiffDirectory& directory)
{
    return !directory.isAuxiliary &&
           (directory.description.starts_with("shape=") ||
            (directory.description.starts_with('{') && contains(directory.description, "\"shape\"")));
}

SeriesList shapedSeries(const Directories& directories, Input& input)
{
    SeriesList found;
    for (std::size_t i = 0; i < directories.size(); ++i) {
        if (directories[i].isAuxiliary)
            continue;
        const std::optional<TiffSeries> series =
            isShaped(directories[i]) ? shapedArray(directories, i, input) : std::nullopt;
        if (!series)
            return {};
        found.push_back(*series);
        i = series->directories.back();
    }
    // Bands that were written one by one have a description each.
    const auto isPlane = [&](const TiffSeries& series) {
        const TiffFile::Page& page = directories[series.directories[0]].page;
        return elementCount(series.shape) == page.rows * page.columns;
    };
    return std::ranges::count_if(found, isPlane) > 1 ? SeriesList() : found;
}

} // namespace

std::vector<TiffSeries> seriesOf(const TiffFile& file, const Directories& directories, Input& input)
{
    const std::string& description = directories[0].description;
    SeriesList found;
    if (contains(description.substr(0, 2000), "<OME") || contains(description.substr(0, 2000), ":OME "))
        found = omeSeries(directories, input);
    else if (description.starts_with("ImageJ") && !directories[0].isAuxiliary)
        found = imageJSeries(file, directories, input);
    else if (isShaped(directories[0]))
        found = shapedSeries(directories, input);
    return found.empty() ? SeriesList{plainSeries(directories, input)} : found;
}

} // namespace spectau::io
