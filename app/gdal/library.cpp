// A file can name others: overviews in a sidecar, the spill file of an ERDAS image, the grid of a projection, or a URL
// in place of any. So while GDAL works, the process can open no file and no socket (see main.cpp). GDAL's virtual file
// systems, which could also look at the disk or read the standard input, find nothing; only the one in memory stays.

#include "gdal/library.h"

#include "base/error.h"
#include "base/platform/channel.h"
#include "base/text.h"
#include "io/limits.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <ogr_srs_api.h>

#include <algorithm>
#include <bit>
#include <mutex>

namespace spectau::gdal {
namespace {

constexpr std::string_view memoryFolder = "/vsimem/spectau/";

/// The first failure that GDAL has reported, on any of its threads.
struct FirstFailure {
    std::mutex mutex;
    std::optional<std::string> words;
};

FirstFailure& firstFailure()
{
    static FirstFailure failure;
    return failure;
}

void noteFailure(CPLErr severity, CPLErrorNum /*number*/, const char* words)
{
    const std::scoped_lock lock(firstFailure().mutex);
    if (severity >= CE_Failure && !firstFailure().words)
        firstFailure().words = words;
}

void keepOnly(const Drivers& drivers)
{
    for (int i = GDALGetDriverCount(); i-- > 0;) {
        GDALDriverH driver = GDALGetDriver(i);
        if (std::ranges::count(drivers, GDALGetDriverShortName(driver)) == 0)
            GDALDeregisterDriver(driver);
        else
            GDALGetMetadata(driver, nullptr); // If it is a plug-in, this loads it.
    }
}

void closeFileSystems()
{
    VSIFilesystemPluginCallbacksStruct* nothing = VSIAllocFilesystemPluginCallbacksStruct();
    nothing->open = [](void*, const char*, const char*) -> void* { return nullptr; };
    nothing->stat = [](void*, const char*, VSIStatBufL*, int) { return -1; };
    nothing->read_dir = [](void*, const char*, int) -> char** { return nullptr; };
    static char** const prefixes = VSIGetFileSystemsPrefixes(); // GDAL keeps pointers to them.
    for (char** prefix = prefixes; *prefix; ++prefix)
        if (!memoryFolder.starts_with(*prefix))
            VSIInstallPluginHandler(*prefix, nothing);
    VSIInstallPluginHandler("/vsicurl?", nothing); // The list leaves it out.
    VSIInstallPluginHandler("", nothing);          // The disk.
    VSIFreeFilesystemPluginCallbacksStruct(nothing);
}

/// PROJ must have its database open before it can open nothing. The archive and the wheel carry one beside this
/// program.
void openProjections()
{
    OSRSetPROJEnableNetwork(0);
    const std::string folder = system::programDirectory().string();
    if (std::error_code ignored; exists(system::programDirectory() / "proj.db", ignored))
        OSRSetPROJSearchPaths(std::array<const char*, 2>{folder.c_str()}.data());
    OGRSpatialReferenceH any = OSRNewSpatialReference(nullptr);
    OSRImportFromEPSG(any, 4326);
    OSRRelease(any);
}

} // namespace

void start(const Drivers& drivers)
{
    static std::once_flag once;
    std::call_once(once, [&] {
        CPLSetErrorHandler(noteFailure);
        // These also overrule a user's settings for other programs.
        for (const auto& [name, value] : {std::pair("GDAL_PYTHON_DRIVER_PATH", "disable"),
                                          {"GDAL_DISABLE_READDIR_ON_OPEN", "NO"},
                                          {"GDAL_PAM_ENABLED", "YES"},
                                          {"GDAL_ERROR_ON_LIBJPEG_WARNING", "YES"},
                                          {"GTIFF_IGNORE_READ_ERRORS", "NO"},
                                          {"GDAL_CACHEMAX", "256"}})
            CPLSetConfigOption(name, value);
        openProjections();
        GDALAllRegister();
        keepOnly(drivers);
        closeFileSystems();
    });
    forgetFailures();
}

void check(bool isWell)
{
    const std::scoped_lock lock(firstFailure().mutex);
    if (isWell && !firstFailure().words)
        return;
    std::string words = firstFailure().words.value_or("a part of it cannot be read");
    if (contains(words, "not recognized as"))
        words = "its header cannot be read";
    for (std::size_t at = 0; (at = words.find(memoryFolder, at)) != std::string::npos;)
        words.erase(at, memoryFolder.size());
    std::ranges::replace_if(
        words, [](unsigned char c) { return c < ' ' || c > '~'; }, ' ');
    throw InputError("it is cut short or damaged (GDAL: {})", trimmed(std::string_view(words).substr(0, 200)))
        .withRemedy("fetch or save it again");
}

void forgetFailures()
{
    const std::scoped_lock lock(firstFailure().mutex);
    firstFailure().words.reset();
}

void allowTimeFor(std::size_t bytes)
{
    constexpr double slowestBytesInSecond = 2e6;
    system::allowProcessorSeconds(double(bytes) / slowestBytesInSecond);
}

Folder::Folder(const std::vector<io::NamedFile>& files)
{
    const system::OpeningRule rule(true);
    for (const auto& [name, file] : files) {
        const std::string_view bytes =
            m_contents.emplace_back(file.path.empty() ? file.content : system::readFile(file.path)).view;
        auto* start = reinterpret_cast<GByte*>(const_cast<char*>(bytes.data())); // They are opened for reading only.
        if (VSILFILE* made = VSIFileFromMemBuffer(pathOf(name).c_str(), start, bytes.size(), FALSE))
            VSIFCloseL(made);
    }
    allowTimeFor(size());
}

Folder::~Folder()
{
    char** names = VSIReadDir(pathOf("").c_str());
    for (char** name = names; name && *name; ++name)
        VSIUnlink(pathOf(*name).c_str());
    CSLDestroy(names);
}

std::string Folder::pathOf(const std::string& name)
{
    return std::string(memoryFolder) + name;
}

std::string Folder::contentOf(const std::string& name)
{
    vsi_l_offset size = 0;
    const GByte* bytes = VSIGetMemFileBuffer(pathOf(name).c_str(), &size, FALSE);
    return bytes ? std::string(reinterpret_cast<const char*>(bytes), size) : std::string();
}

std::size_t Folder::size() const
{
    std::size_t total = 0;
    for (const system::Bytes& content : m_contents)
        total += content.view.size();
    return total;
}

Dataset owned(GDALDatasetH dataset)
{
    if (!dataset)
        check(false);
    forgetFailures();
    return {dataset, GDALClose};
}

Dataset openDataset(const std::string& path, unsigned flags)
{
    return owned(GDALOpenEx(path.c_str(), flags | GDAL_OF_VERBOSE_ERROR, nullptr, nullptr, nullptr));
}

std::string wellKnownTextOf(const Dataset& dataset)
{
    OGRSpatialReferenceH system = GDALGetSpatialRef(dataset.get());
    char* text = nullptr;
    if (system && OSRIsLocal(system) == 0)
        OSRExportToWktEx(system, &text, std::array<const char*, 3>{"FORMAT=WKT2", "MULTILINE=NO"}.data());
    const std::unique_ptr<char, void (*)(void*)> owner(text, VSIFree);
    forgetFailures(); // The values are of use without it.
    return text ? text : "";
}

std::pair<ValueType, GDALDataType> typesFor(GDALDataType type)
{
    if (GDALDataTypeIsComplex(type) != 0)
        throw InputError("its values are complex, and cannot be analysed").withRemedy("save their magnitude");
    const auto size = unsigned(GDALGetDataTypeSizeBytes(type));
    check(size > 0);
    if (GDALDataTypeIsFloating(type) != 0)
        return size == 8 ? std::pair(ValueType::F64, GDT_Float64) : std::pair(ValueType::F32, GDT_Float32);
    return {ValueType(2 * std::countr_zero(size) + (GDALDataTypeIsSigned(type) != 0 ? 1 : 0)), type};
}

std::pair<io::StoredArray, char*> sharedArray(const Shape& shape, ValueType type, std::size_t packed)
{
    const std::size_t size = elementCount({elementCount(shape), sizeOf(type)});
    io::checkExpansion(size, packed);
    allowTimeFor(size);
    const system::OpeningRule rule(true);
    const std::shared_ptr<char> bytes = system::allocateShared(size);
    return {{shape, type, std::endian::native == std::endian::big, {{bytes.get(), size}, bytes}}, bytes.get()};
}

} // namespace spectau::gdal
