// The variables of a classic NetCDF file, as they are stored. Their attributes are the parent's to apply.

#include "base/error.h"
#include "gdal/answers.h"
#include "gdal/library.h"

#include <cpl_string.h>

#include <algorithm>

namespace spectau::gdal {
namespace {

using Variable = std::unique_ptr<GDALMDArrayHS, decltype(&GDALMDArrayRelease)>;
using DataType = std::unique_ptr<GDALExtendedDataTypeHS, decltype(&GDALExtendedDataTypeRelease)>;

/// Without it, GDAL hides scalars, and the attributes that it has interpreted itself.
constexpr std::array<const char*, 2> showAll{"SHOW_ALL=YES"};

/// GDT_Unknown for text.
GDALDataType numericTypeOf(GDALExtendedDataTypeH given)
{
    const DataType type(given, GDALExtendedDataTypeRelease);
    return GDALExtendedDataTypeGetNumericDataType(type.get());
}

io::VariableAttribute attributeOf(GDALAttributeH attribute)
{
    const GDALDataType type = numericTypeOf(GDALAttributeGetDataType(attribute));
    if (type == GDT_Unknown) {
        const char* text = GDALAttributeReadAsString(attribute);
        return {.text = text ? text : ""};
    }
    std::size_t count = 0;
    const std::unique_ptr<double, void (*)(void*)> numbers(GDALAttributeReadAsDoubleArray(attribute, &count), VSIFree);
    return {.numbers = {numbers.get(), numbers.get() + count}, .isFloat = GDALDataTypeIsFloating(type) != 0};
}

/// With its shape, but no values.
io::StoredVariable outlineOf(const Variable& variable)
{
    io::StoredVariable outline{.name = GDALMDArrayGetName(variable.get()), .description = {.isNetCdf = true}};
    std::size_t count = 0;
    GDALDimensionH* dimensions = GDALMDArrayGetDimensions(variable.get(), &count);
    for (GDALDimensionH dimension : std::span(dimensions, count)) {
        outline.values.shape.push_back(GDALDimensionGetSize(dimension));
        outline.description.axes.push_back({GDALDimensionGetName(dimension), GDALDimensionGetName(dimension)});
    }
    GDALReleaseDimensions(dimensions, count);
    if (outline.values.shape.empty())
        outline.values.shape = {1};
    GDALAttributeH* attributes = GDALMDArrayGetAttributes(variable.get(), &count, showAll.data());
    for (GDALAttributeH attribute : std::span(attributes, count))
        outline.description.attributes[GDALAttributeGetName(attribute)] = attributeOf(attribute);
    GDALReleaseAttributes(attributes, count);
    return outline;
}

using Group = std::unique_ptr<GDALGroupHS, decltype(&GDALGroupRelease)>;

/// The NetCDF library reads the header of a file in memory in halves of the file, and so runs past the end of one that
/// is mostly header. Such a file is opened twice, with different padding. Values that differ then lie beyond its end.
class NetCdfFile {
public:
    explicit NetCdfFile(const io::NamedFile& file) : m_folder({file})
    {
        try {
            add(file.name);
        } catch (const InputError&) {
            if (!file.file.path.empty())
                throw; // It is too large to be such a one.
            const std::string bytes(file.file.content.view);
            const auto padded = [&](const char* name, char filler) {
                return io::NamedFile{name,
                                     {.content = system::ownedBytes(bytes + std::string(bytes.size() + 8192, filler))}};
            };
            m_padded.emplace(std::vector{padded("zeros.nc", 0), padded("ones.nc", '\xFF')});
            add("zeros.nc");
            add("ones.nc");
        }
    }

    [[nodiscard]] std::vector<std::string> names() const
    {
        const std::unique_ptr<char*, void (*)(char**)> list(GDALGroupGetMDArrayNames(m_roots[0].get(), showAll.data()),
                                                            CSLDestroy);
        return {list.get(), list.get() + CSLCount(list.get())};
    }

    [[nodiscard]] Variable variable(const std::string& name, std::size_t copy = 0) const
    {
        Variable found(GDALGroupOpenMDArray(m_roots[copy].get(), name.c_str(), nullptr), GDALMDArrayRelease);
        check(found != nullptr);
        return found;
    }

    [[nodiscard]] io::StoredArray valuesOf(const std::string& name, const Shape& shape) const
    {
        io::StoredArray values = read(variable(name), shape);
        check(m_roots.size() == 1 || read(variable(name, 1), shape).bytes.view == values.bytes.view);
        return values;
    }

private:
    void add(const std::string& name)
    {
        m_datasets.push_back(openDataset(Folder::pathOf(name), GDAL_OF_MULTIDIM_RASTER));
        check(m_roots.emplace_back(GDALDatasetGetRootGroup(m_datasets.back().get()), GDALGroupRelease) != nullptr);
    }

    [[nodiscard]] io::StoredArray read(const Variable& source, const Shape& shape) const
    {
        const auto [type, gdalType] = typesFor(numericTypeOf(GDALMDArrayGetDataType(source.get())));
        const auto [values, out] = sharedArray(shape, type, m_folder.size());
        const DataType wanted(GDALExtendedDataTypeCreate(gdalType), GDALExtendedDataTypeRelease);
        const std::vector<GUInt64> start(shape.size());
        forgetFailures();
        check(GDALMDArrayRead(source.get(), start.data(), shape.data(), nullptr, nullptr, wanted.get(), out, nullptr,
                              0) != 0);
        return values;
    }

    Folder m_folder;
    std::optional<Folder> m_padded;
    std::vector<Dataset> m_datasets;
    std::vector<Group> m_roots;
};

} // namespace

std::vector<io::StoredVariable> netCdfVariables(const io::NamedFile& file)
{
    const NetCdfFile opened(file);
    std::vector<io::StoredVariable> found;
    for (const std::string& name : opened.names()) {
        const Variable variable = opened.variable(name);
        io::StoredVariable outline = outlineOf(variable);
        const std::size_t count = elementCount(outline.values.shape);
        if (count == 0 || numericTypeOf(GDALMDArrayGetDataType(variable.get())) == GDT_Unknown)
            continue;
        // Only a vector could describe an axis. Other arrays are read if they are chosen.
        if (count == std::ranges::max(outline.values.shape))
            outline.values = opened.valuesOf(name, outline.values.shape);
        else
            outline.ticket = name;
        found.push_back(std::move(outline));
    }
    return found;
}

io::StoredArray netCdfValues(const std::pair<io::NamedFile, std::string>& wanted)
{
    const NetCdfFile opened(wanted.first);
    return opened.valuesOf(wanted.second, outlineOf(opened.variable(wanted.second)).values.shape);
}

} // namespace spectau::gdal
