// TIFF and GeoTIFF. Libtiff finds the pages, and decodes plain ones. GDAL is asked for sidecars, masks, unwritten
// tiles, packed bits and JPEG's colours.

#include "base/text.h"
#include "io/cube/images.h"
#include "io/cube/projections.h"
#include "io/cube/tiff_series.h"
#include "io/limits.h"
#include "io/text/xml.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <bit>

namespace spectau::io {
namespace {

std::vector<TiffDirectory> directoriesOf(TiffFile& tiff)
{
    std::vector<TiffDirectory> directories;
    do {
        const std::uint64_t offset = directories.empty() ? 0 : tiff.offset();
        directories.push_back({tiff.page(), offset, tiff.isAuxiliary(), tiff.isMask(), tiff.text(ImageDescription)});
    } while (tiff.next());
    tiff.goTo(0);
    return directories;
}

/// What a page's tags say. GDAL's has items such as <Item name="wavelength" sample="0">418.2</Item>.
void addTags(std::vector<RasterItem>& items, const TiffFile& tiff, std::size_t firstBand)
{
    const std::vector<std::string> colours = tiff.colours();
    const std::string noData = tiff.text(GdalNoData);
    if (firstBand == 0)
        items.push_back({"nodata", {}, noData});
    for (std::size_t k = 0; k < colours.size(); ++k) {
        items.push_back({"colorinterp", firstBand + k, colours[k]});
        items.push_back({"nodata", firstBand + k, noData});
    }
    pugi::xml_document document;
    document.load_string(tiff.text(GdalMetadata).c_str());
    for (const pugi::xml_node item : document.document_element().children("Item")) {
        // GDAL escapes a value twice.
        RasterItem found{toLower(item.attribute("name").value()), {}, withoutEntities(item.child_value())};
        if (!item.attribute("sample").empty())
            found.band = firstBand + item.attribute("sample").as_uint();
        else if (firstBand > 0 && colours.size() == 1 && isOneOf(found.name, {"wavelength", "fwhm"}))
            found.band = firstBand;
        items.push_back(std::move(found));
    }
}

/// The University of Eastern Finland lists the wavelengths in a tag of any page.
void addListedWavelengths(Raster& raster, TiffFile& tiff, const TiffSeries& series)
{
    for (const std::size_t directory : {std::size_t(0), series.directories.front(), series.directories.back()}) {
        tiff.goTo(directory);
        const std::vector<double> wavelengths = tiff.numbers(Wavelengths);
        if (wavelengths.size() == raster.values.columns())
            raster.items.insert(raster.items.begin(),
                                {"wavelength", {}, fmt::format("{}", fmt::join(wavelengths, ","))});
    }
}

/// What one pass over the pages of a series finds.
struct PageSurvey {
    std::vector<RasterItem> items;
    bool isSparse = false;
    bool isPhotograph = false;
};

PageSurvey surveyOf(TiffFile& tiff, const TiffSeries& series)
{
    PageSurvey survey;
    for (std::size_t i = 0; i < series.directories.size(); ++i) {
        tiff.goTo(series.directories[i]);
        addTags(survey.items, tiff, i * tiff.page().samples);
        survey.isSparse |= tiff.isSparse();
        survey.isPhotograph |= tiff.isPhotograph();
    }
    return survey;
}

Array decodedByLibtiff(TiffFile& tiff, const TiffSeries& series, const ImageFile& file)
{
    tiff.goTo(series.directories[0]);
    const TiffFile::Page page = tiff.page();
    const std::size_t count = elementCount(series.shape);
    const std::size_t inPage = elementCount({page.rows, page.columns, page.samples});
    if (const auto plain = series.directories.size() == 1 ? tiff.inPlace(count / inPage) : std::nullopt)
        return *plain;
    const std::size_t pageSize = elementCount({inPage, page.bits / 8});
    checkExpansion(elementCount({pageSize, series.directories.size()}), file.bytes.view.size());
    const auto bytes = SharedSpan<char>::allocate(pageSize * series.directories.size());
    for (std::size_t i = 0; i < series.directories.size(); ++i) {
        tiff.goTo(series.directories[i]);
        tiff.decode(bytes.subspan(pageSize * i, pageSize), [&] { file.input.throwIfCancelled(); });
    }
    return {{{bytes.data(), bytes.size()}, bytes.owner()},
            {inPage * series.directories.size()},
            page.type().value_or(ValueType::U8),
            std::endian::native == std::endian::big};
}

void reportOddities(const PageSurvey& survey, const Raster& raster, Input& input)
{
    if (survey.isPhotograph)
        input.notice("It is stored as a photograph, in YCbCr, so its values are not quite those that were measured.");
    const auto isNoData = [](const RasterItem& item) { return item.name == "nodata" && !item.value.empty(); };
    if (survey.isSparse && !raster.mask && std::ranges::none_of(raster.items, isNoData))
        input.notice("Some of its tiles were never written, and it declares no no-data value, so they are read as 0.");
}

} // namespace

Raster tiffRaster(const ImageFile& file)
{
    TiffFile tiff(file.bytes);
    const std::vector<TiffDirectory> directories = directoriesOf(tiff);
    const std::optional<Georeference> place = placeOf(tiff);
    const std::vector<TiffSeries> all = seriesOf(tiff, directories, file.input);
    const TiffChoice choice = chooseCube(all, file.input);
    const TiffSeries& series = *choice.series;
    const TiffFile::Page& page = directories[series.directories[0]].page;
    const PageSurvey survey = surveyOf(tiff, series);

    RasterRequest request{.files = withSidecars(file, place.has_value()),
                          .pages = {},
                          .wantsValues = !page.type() || survey.isSparse || survey.isPhotograph,
                          .isPlanar = page.isPlanar};
    for (const std::size_t directory : series.directories)
        request.pages.push_back(directories[directory].offset);
    const bool hasMask = std::ranges::any_of(directories, &TiffDirectory::isMask) ||
                         std::ranges::count(survey.items, "nodata_values", &RasterItem::name) > 0;
    const bool asksGdal = request.wantsValues || hasMask || request.files.size() > 1;
    const RasterAnswer answer = asksGdal ? file.gdal.raster(request) : RasterAnswer();
    const Array stored = request.wantsValues ? checkedArray(answer.values) : decodedByLibtiff(tiff, series, file);
    if (elementCount(stored.shape()) != elementCount(series.shape))
        throw InputError("it is a TIFF stack that has fewer images than it describes, and is cut short")
            .withRemedy("fetch or save it again");

    Raster raster = arranged(stored, choice);
    Raster tagged{.items = survey.items, .place = place};
    describeByGdal(tagged, answer, request.files);
    // Items count the samples of page after page. They suit the bands only if those are the same.
    const Shape& shape = raster.values.shape();
    if (shape.size() != 3 || shape[0] != page.rows || shape[1] != page.columns ||
        (shape[2] != page.samples * request.pages.size() && shape[2] != page.samples))
        std::erase_if(tagged.items, [](const RasterItem& item) { return item.band.has_value(); });
    raster.items.insert(raster.items.begin(), tagged.items.begin(), tagged.items.end());
    raster.mask = tagged.mask;
    raster.place = tagged.place;
    addListedWavelengths(raster, tiff, series);
    reportOddities(survey, raster, file.input);
    return raster;
}

} // namespace spectau::io
