// TIFF and GeoTIFF, with the bands as samples or as pages.

#include "base/text.h"
#include "io/arrays/plain_array.h"
#include "io/cube/images.h"
#include "io/cube/tiff_file.h"
#include "io/limits.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

namespace spectau::io {
namespace {

/// The pages that are bands: those like the one that gives the most. A preview is not.
std::pair<TiffFile::Page, std::size_t> bandPages(TiffFile& file, Input& input)
{
    std::vector<std::pair<TiffFile::Page, std::size_t>> kinds;
    std::size_t pages = 0;
    do {
        if (file.isAuxiliary())
            continue;
        const auto kind = std::ranges::find(kinds, file.page(), [](const auto& each) { return each.first; });
        ++(kind == kinds.end() ? kinds.emplace_back(file.page(), 0) : *kind).second;
        ++pages;
    } while (file.next());
    if (kinds.empty())
        throw InputError("it is a TIFF file with only overviews or masks");
    const auto most =
        std::ranges::max(kinds, {}, [](const auto& kind) { return std::pair(kind.second, kind.first.samples); });
    if (most.second < pages)
        input.notice(Phrase::format("{} of another size or type, such as a preview, left out.",
                                    pluralise(pages - most.second, "page is", "pages are")));
    file.rewind();
    return most;
}

Array valuesOf(TiffFile& file, Input& input)
{
    const auto [page, count] = bandPages(file, input);
    const std::string description = file.text(ImageDescription);
    if (const std::size_t at = description.find("images=");
        description.starts_with("ImageJ") && at != std::string::npos && count == 1) {
        std::string_view rest = std::string_view(description).substr(at + 7);
        const auto images = std::size_t(std::max<std::int64_t>(1, toInteger(takeLine(rest)).value_or(1)));
        if (const std::optional<Array> stack = file.inPlace(images))
            return *stack;
        if (images > 1)
            throw InputError("it is an ImageJ stack of {} images, and is cut short", images)
                .withRemedy("fetch or save it again");
    }
    if (const std::optional<Array> plain = count == 1 && file.page() == page ? file.inPlace() : std::nullopt)
        return *plain;

    const std::size_t pageSize = elementCount({page.rows, page.columns, page.samples, sizeOf(page.type)});
    checkExpansion(elementCount({pageSize, count}), file.size());
    const auto bytes = SharedSpan<char>::allocate(pageSize * count);
    std::size_t done = 0;
    do {
        if (!file.isAuxiliary() && file.page() == page)
            file.decode(bytes.subspan(pageSize * done++, pageSize), [&] { input.throwIfCancelled(); });
    } while (file.next());
    file.rewind();
    return Array({{bytes.data(), bytes.size()}, bytes.owner()}, {count * page.samples, page.rows, page.columns},
                 page.type, std::endian::native == std::endian::big)
        .permuted({1, 2, 0});
}

/// GDAL's items, such as <Item name="wavelength" sample="0">418.2</Item>, by their names in lower case.
class Metadata {
public:
    Metadata(std::string_view xml, std::size_t bands)
    {
        for (std::size_t at = xml.find("<Item"); at != std::string_view::npos; at = xml.find("<Item", at + 1)) {
            const std::string_view tag = xml.substr(at, xml.find('>', at) - at);
            const auto attribute = [&](const std::string& key) {
                const std::size_t start = tag.find(key + "=\"");
                const std::string_view rest = start == std::string_view::npos ? "" : tag.substr(start + key.size() + 2);
                return rest.substr(0, rest.find('"'));
            };
            const std::string_view rest = xml.substr(std::min(at + tag.size() + 1, xml.size()));
            const std::string_view value = trimmed(rest.substr(0, rest.find('<')));
            std::vector<std::string>& list = m_items[toLower(attribute("name"))];
            list.resize(bands);
            if (const auto sample = toInteger(attribute("sample")); sample && std::size_t(*sample) < bands)
                list[std::size_t(*sample)] = value;
            else if (const auto parts = split(value, "{},"); parts.size() == bands)
                list.assign(parts.begin(), parts.end());
            else
                std::ranges::fill(list, value);
        }
    }

    [[nodiscard]] std::string first(const std::string& name) const
    {
        return m_items.contains(name) ? m_items.at(name)[0] : "";
    }

    /// With `usual` for the bands that have none; empty if no band has one.
    [[nodiscard]] std::vector<double> numbers(const std::string& name, double usual) const
    {
        std::vector<double> values;
        for (const std::string& text : m_items.contains(name) ? m_items.at(name) : std::vector<std::string>())
            values.push_back(toNumber(text).value_or(usual));
        return std::ranges::all_of(values, [](double value) { return std::isfinite(value); }) ? values
                                                                                              : std::vector<double>();
    }

private:
    std::map<std::string, std::vector<std::string>> m_items;
};

std::optional<Georeference> placeOf(const TiffFile& file)
{
    const std::vector<double> scale = file.numbers(PixelScale);
    const std::vector<double> ties = file.numbers(TiePoints);
    const std::vector<double> matrix = file.numbers(Transformation);
    Georeference place;
    if (scale.size() >= 2 && ties.size() == 6)
        place = {ties[3] - ties[0] * scale[0], ties[4] + ties[1] * scale[1], scale[0], scale[1]};
    else if (matrix.size() == 16) {
        const double angle = std::atan2(matrix[4], matrix[0]);
        place = {matrix[3], matrix[7], std::hypot(matrix[0], matrix[4]),
                 matrix[1] * std::sin(angle) - matrix[5] * std::cos(angle), angle * 180 / std::numbers::pi};
    } else
        return std::nullopt;

    for (const double key : file.numbers(GeoKeys))
        place.geoKeys.push_back(std::uint16_t(key));
    place.geoNumbers = file.numbers(GeoNumbers);
    place.geoText = file.text(GeoText);
    for (std::size_t i = 4; i + 3 < place.geoKeys.size(); i += 4) {
        const std::uint16_t key = place.geoKeys[i];
        std::uint16_t& value = place.geoKeys[i + 3];
        if (key == 2048 || key == 3072)
            place.epsg = value < 32767 ? value : 0;
        // The coordinates are those of a pixel's centre, and become those of its corner.
        if (key == 1025 && std::exchange(value, 1) == 2) {
            const Georeference next = place.from(1, 1);
            place.x -= (next.x - place.x) / 2;
            place.y -= (next.y - place.y) / 2;
        }
    }
    return place;
}

} // namespace

Tensor tiffImage(const system::Bytes& bytes, Input& input)
{
    TiffFile file(bytes);
    const Array values = valuesOf(file, input);
    Tensor tensor = Tensor::of(withoutNoData(values, toNumber(trimmed(file.text(GdalNoData)))));
    const std::size_t bands = values.columns();
    const Metadata metadata(file.text(GdalMetadata), bands);
    calibrate(tensor, {metadata.numbers("scale", 1), metadata.numbers("offset", 0), metadata.numbers("bbl", 1)}, input);
    tensor.place = placeOf(file);

    std::vector<double> wavelengths = metadata.numbers("wavelength", missingValue);
    tensor.axes[2].widths = metadata.numbers("fwhm", missingValue);
    for (bool hasPage = true; hasPage && wavelengths.size() != bands; hasPage = file.next())
        wavelengths = file.numbers(Wavelengths);
    if (wavelengths.size() == bands)
        setWavelengths(tensor.axes[2], std::move(wavelengths), metadata.first("wavelength_units"), input);
    return tensor;
}

} // namespace spectau::io
