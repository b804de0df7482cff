#include "io/cube/envi_files.h"

#include "base/text.h"
#include "io/text/unicode.h"

#include <algorithm>

namespace spectau::io {
namespace {

namespace fs = std::filesystem;

const std::vector<std::string> dataExtensions{"", ".img", ".dat", ".raw", ".bsq", ".bil", ".bip", ".sli", ".bin"};
const std::vector<std::string> imageExtensions{".tif", ".tiff", ".jp2", ".png", ".img", ""};

/// The files that there are with this base and one of the extensions, in either case, gzipped or not.
std::vector<fs::path> filesBeside(const fs::path& base, const std::vector<std::string>& extensions)
{
    std::vector<fs::path> found;
    for (const std::string& extension : extensions) {
        for (const std::string& ending :
             {extension, toUpper(extension), extension + ".gz", toUpper(extension) + ".gz"}) {
            if (std::error_code ignored; fs::is_regular_file(base.string() + ending, ignored)) {
                found.emplace_back(base.string() + ending);
                break;
            }
        }
    }
    return found;
}

/// ESRI's form of the header, with lines such as NROWS 100, in ENVI's words. Cameras add a block of WAVELENGTHS.
std::optional<std::string> fromEsri(std::string_view text)
{
    std::map<std::string, std::string> keys{{"nbands", "1"}, {"nbits", "8"}, {"layout", "bil"}, {"skipbytes", "0"}};
    std::vector<std::string> wavelengths;
    bool isInList = false;
    for (const std::string_view line : firstLines(text, SIZE_MAX)) {
        const std::vector<std::string_view> words = split(line, " \t");
        if (!words.empty() && isOneOf(words[0], {"wavelengths", "wavelengths_end"}))
            isInList = isOneOf(words[0], {"wavelengths"});
        else if (isInList)
            wavelengths.insert(wavelengths.end(), words.begin(), words.end());
        else if (words.size() == 2)
            keys[toLower(words[0])] = toLower(words[1]);
    }
    if (!keys.contains("nrows") || !keys.contains("ncols") ||
        !(keys.contains("byteorder") || contains(toLower(text), "layout")))
        return std::nullopt;
    const auto number = [&](const char* key) { return toNumber(keys[key]).value_or(missingValue); };
    double x = number("ulxmap");
    double y = number("ulymap");
    if (keys.contains("cellsize")) { // That of a .flt grid.
        keys.insert({{"pixeltype", "f"},
                     {"nodata", keys["nodata_value"]},
                     {"xdim", keys["cellsize"]},
                     {"ydim", keys["cellsize"]}});
        keys["nbits"] = contains(toLower(text), "nbits") ? keys["nbits"] : "32";
        x = number("xllcorner") + number("cellsize") / 2;
        y = number("yllcorner") + number("cellsize") * (number("nrows") - 0.5);
    }
    const std::map<std::string, int> types{{"u8", 1},  {"s16", 2},  {"s32", 3}, {"f32", 4},
                                           {"f64", 5}, {"u16", 12}, {"u32", 13}};
    const auto type = types.find((keys["pixeltype"] + "u").substr(0, 1) + keys["nbits"]);
    if (type == types.end() || number("totalrowbytes") > number("ncols") * number("nbands") * number("nbits") / 8 ||
        number("bandgapbytes") > 0)
        throw InputError("its ESRI header describes packed bits or padded rows")
            .withRemedy("save it as ENVI or GeoTIFF");
    return fmt::format(
        "ENVI\nlines = {}\nsamples = {}\nbands = {}\ndata type = {}\ninterleave = {}\nheader offset = "
        "{}\nbyte order = {}\n"
        "data ignore value = {}\nmap info = {{Arbitrary, 1.5, 1.5, {}, {}, {}, {}}}\nwavelength = {{{}}}\n",
        keys["nrows"], keys["ncols"], keys["nbands"], type->second, keys["layout"], keys["skipbytes"],
        int(keys["byteorder"].starts_with('m')), keys["nodata"], x, y, number("xdim"), number("ydim"),
        joined(wavelengths, ", "));
}

ValueType typeOf(const EnviHeader& header)
{
    using enum ValueType;
    static const std::map<std::size_t, ValueType> types{{1, U8},   {2, I16},  {3, I32},  {4, F32}, {5, F64},
                                                        {12, U16}, {13, U32}, {14, I64}, {15, U64}};
    const std::size_t code = header.count("data type", 1);
    if (!types.contains(code))
        throw header.errorIn("data type", code == 6 || code == 9
                                              ? "complex values cannot be analysed; save their magnitude"
                                              : "ENVI's types are 1 to 5 and 12 to 15");
    return types.at(code);
}

std::array<std::size_t, 2> paddingOf(const EnviHeader& header, const std::string& key)
{
    const std::vector<double> sizes = header.numbers(key);
    if (sizes.empty())
        return {};
    if (sizes.size() != 2 || !std::ranges::all_of(sizes, [](double size) { return size >= 0 && size < 1e9; }))
        throw header.errorIn(key, "it must be the bytes before each frame and those after it");
    return {std::size_t(sizes[0]), std::size_t(sizes[1])};
}

/// Nothing if the header is faulty.
std::optional<std::size_t> describedSize(const EnviHeader& header)
{
    try {
        return EnviLayout(header).size();
    } catch (const InputError&) {
        return std::nullopt;
    }
}

} // namespace

std::optional<TextFile> asEnviHeader(const system::Bytes& bytes, const Input& input, bool isNamedAsOne)
{
    const std::string original = startOfText(bytes.view, 4096).text;
    const std::string start = toLower(original);
    const std::string_view word = trimmed(original);
    const bool hasMark =
        word.starts_with("ENVI") && (word.size() == 4 || isBlank(word[4])) && !word.starts_with("ENVI ASCII");
    const auto has = [&](std::string_view key) { return contains(start, key); };
    const bool isEnvi = hasMark || (isNamedAsOne && has("samples") && has("lines") && has("data type") && has("="));
    const std::size_t longestEsriHeader = isNamedAsOne ? 1 << 20 : 4096;
    if (!isEnvi && !(has("nrows") && has("ncols") && bytes.view.size() < longestEsriHeader))
        return std::nullopt;
    std::optional<TextFile> text = TextFile::decode(bytes, input.stopToken(), input.options().encoding);
    if (isEnvi || !text)
        return text;
    const std::optional<std::string> translated = fromEsri(text->view());
    return translated ? TextFile::decode(system::ownedBytes(*translated)) : std::nullopt;
}

std::optional<fs::path> enviHeaderBeside(const fs::path& data)
{
    for (const fs::path& base : {data, fs::path(data).replace_extension()})
        if (const std::vector<fs::path> found = filesBeside(base, {".hdr"}); !found.empty())
            return found[0];
    return std::nullopt;
}

std::optional<TextFile> enviHeaderOfData(const Input& input)
{
    const fs::path data = input.plainPath();
    const std::optional<fs::path> path = enviHeaderBeside(data);
    if (!path || *path == input.path())
        return std::nullopt;
    if (!filesBeside(data, {".hdr"}).empty() ||
        std::ranges::count(dataExtensions, toLower(data.extension().string())) > 0)
        return asEnviHeader(input.readPartner(*path), input, true);
    try { // The header may well belong to another file, and then it is none of this one's inputs.
        const std::optional<TextFile> text = asEnviHeader(system::readFile(*path), input, true);
        if (!text || describedSize(EnviHeader(*text)) != input.bytes().view.size())
            return std::nullopt;
    } catch (const InputError&) {
        return std::nullopt;
    }
    return asEnviHeader(input.readPartner(*path), input, true);
}

bool describesImageFile(const EnviHeader& header)
{
    return isOneOf(header.text("file type"), {"tiff", "geotiff", "jpeg2000", "png", "erdas imagine"});
}

std::vector<fs::path> enviDataFiles(const fs::path& path, const EnviHeader& header)
{
    const fs::path base = fs::path(path).replace_extension();
    std::vector<fs::path> files = filesBeside(base, describesImageFile(header) ? imageExtensions : dataExtensions);
    std::erase(files, path);
    if (describesImageFile(header))
        return files;
    std::error_code ignored;
    const auto fits = [&, size = describedSize(header)](const fs::path& file) {
        return file_size(file, ignored) == size;
    };
    if (std::ranges::none_of(files, fits)) {
        std::vector<fs::path> others;
        for (const fs::directory_entry& entry :
             fs::directory_iterator(absolute(path, ignored).parent_path(), ignored)) {
            const fs::path file = path.parent_path() / entry.path().filename();
            if (toLower(file.stem().string()) == toLower(base.filename().string()) && file != path && fits(file))
                others.push_back(file);
        }
        std::ranges::sort(others);
        files.insert(files.end(), others.begin(), others.end());
    }
    if (std::ranges::any_of(files, fits))
        std::erase_if(files, std::not_fn(fits));
    const auto isOurs = [](const fs::path& file) { return isOneOf(file.extension().string(), {".img", ".sli"}); };
    if (contains(header.text("description"), "Written by Spectau") && std::ranges::any_of(files, isOurs))
        std::erase_if(files, std::not_fn(isOurs));
    return files;
}

EnviLayout::EnviLayout(const EnviHeader& header)
    : rows(header.count("lines", 1)), columns(header.count("samples", 1)), bands(header.count("bands", 1)),
      m_type(typeOf(header)), m_isBigEndian(header.count("byte order", 0, 0) == 1),
      m_offset(header.count("header offset", 0, 0)), m_stored{rows, columns, bands}, m_order{0, 1, 2},
      m_major(paddingOf(header, "major frame offsets")), m_minor(paddingOf(header, "minor frame offsets"))
{
    const std::string interleave = toLower(header.text("interleave"));
    if (!header.has("interleave") && bands > 1)
        throw InputError("the ENVI header has no 'interleave'").withRemedy("add a line such as 'interleave = bsq'");
    if (header.has("interleave") && !isOneOf(interleave, {"bsq", "bil", "bip"}))
        throw header.errorIn("interleave", "it must be bsq, bil or bip");
    if (header.count("byte order", 0, 0) > 1)
        throw header.errorIn("byte order", "it must be 0 or 1");
    if (toLower(header.text("file type")) == "envi spectral library" && bands == 1) {
        m_stored = {rows, 1, columns};
    } else if (interleave == "bsq") {
        m_stored = {bands, rows, columns};
        m_order = {1, 2, 0};
    } else if (interleave == "bil") {
        m_stored = {rows, bands, columns};
        m_order = {0, 2, 1};
    }
}

std::size_t EnviLayout::minorFrameSize() const
{
    return m_minor[0] + elementCount({m_stored[2], sizeOf(m_type)}) + m_minor[1];
}

std::size_t EnviLayout::majorFrameSize() const
{
    return m_major[0] + elementCount({m_stored[1], minorFrameSize()}) + m_major[1];
}

std::size_t EnviLayout::size() const
{
    return m_offset + elementCount({m_stored[0], majorFrameSize()});
}

Array EnviLayout::arrayOf(const system::Bytes& data) const
{
    system::Bytes values = data.from(m_offset);
    if (m_major != Padding() || m_minor != Padding()) {
        const std::size_t length = m_stored[2] * sizeOf(m_type);
        const auto packed = SharedSpan<char>::allocate(m_stored[0] * m_stored[1] * length);
        for (std::size_t i = 0; i < m_stored[0]; ++i)
            for (std::size_t j = 0; j < m_stored[1]; ++j)
                values.view.copy(packed.data() + (i * m_stored[1] + j) * length, length,
                                 i * majorFrameSize() + m_major[0] + j * minorFrameSize() + m_minor[0]);
        values = {{packed.data(), packed.size()}, packed.owner()};
    }
    return Array(values, m_stored, m_type, m_isBigEndian).permuted(m_order);
}

} // namespace spectau::io
