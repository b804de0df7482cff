// Two formats with a short binary header: ERDAS LAN, and the SPB of the University of Eastern Finland.

#include "base/text.h"
#include "io/arrays/plain_array.h"
#include "io/formats.h"

#include <algorithm>
#include <cmath>

namespace spectau::io {
namespace {

double numberAt(const Input& input, std::size_t offset, ValueType type, bool bigEndian = false)
{
    return Array({input.bytes().view.substr(offset), input.bytes().owner}, {1}, type, bigEndian).row(0)[0];
}

void requireBytes(const Input& input, double rows, double columns, double bands, double needed)
{
    if (!(std::min({rows, columns, bands}) >= 1) || !(needed <= double(input.bytes().view.size())))
        throw InputError("its header gives {} rows × {} columns × {} bands, which need {:.0f} bytes, and it has {}; it "
                         "is cut short or damaged",
                         rows, columns, bands, needed, grouped(input.bytes().view.size()));
}

/// The AVIRIS calibrations beside an image.
std::vector<std::filesystem::path> calibrationsBeside(std::filesystem::path image)
{
    std::vector<std::filesystem::path> found;
    for (const char* ending : {".spc", ".SPC"})
        if (std::error_code ignored; is_regular_file(image.replace_extension(ending), ignored))
            found.push_back(image);
    return found;
}

std::vector<std::filesystem::path> calibrationOf(const std::filesystem::path& file)
{
    return isOneOf(file.extension().string(), {".lan"}) ? calibrationsBeside(file)
                                                        : std::vector<std::filesystem::path>();
}

/// A calibration has a wavelength and a width at the start of each line.
void readCalibration(Tensor& tensor, Input& input)
{
    for (const std::filesystem::path& path : calibrationsBeside(input.plainPath())) {
        std::vector<double> wavelengths = leadingNumbers(input.readPartner(path));
        if (wavelengths.size() == tensor.values.columns())
            return setWavelengths(tensor.axes[2], std::move(wavelengths), "", input);
        input.notice(Phrase::format("{} is not used: it lists {} for {}.", path.filename().string(),
                                    pluralise(wavelengths.size(), "wavelength"),
                                    pluralise(tensor.values.columns(), "band")));
    }
}

Dataset readLan(Input& input)
{
    constexpr std::size_t headerSize = 128;
    const system::Bytes& bytes = input.bytes();
    const ValueType sizeType = bytes.view.starts_with("HEAD74") ? ValueType::I32 : ValueType::F32;
    struct Header {
        double packing, bands, columns, rows;

        [[nodiscard]] double bytesInLine() const
        {
            return packing == 1 ? std::ceil(columns / 2) : columns * (packing == 2 ? 2 : 1);
        }
        [[nodiscard]] double size() const { return headerSize + rows * bands * bytesInLine(); }
    };
    const auto headerAs = [&](bool bigEndian) {
        return Header{numberAt(input, 6, ValueType::U16, bigEndian), numberAt(input, 8, ValueType::U16, bigEndian),
                      numberAt(input, 16, sizeType, bigEndian), numberAt(input, 20, sizeType, bigEndian)};
    };
    const bool isBig =
        headerAs(false).size() != double(bytes.view.size()) && headerAs(true).size() == double(bytes.view.size());
    const Header header = headerAs(isBig);
    requireBytes(input, header.rows, header.columns, header.bands, header.size());
    if (header.packing > 2)
        throw InputError("its header gives the packing {}; LAN files have 0, 1 or 2", header.packing);

    const Shape shape{std::size_t(header.rows), std::size_t(header.bands), std::size_t(header.columns)};
    system::Bytes data = bytes.from(headerSize);
    if (header.packing == 1) {
        std::string wide(elementCount(shape), 0);
        for (std::size_t i = 0; i < wide.size(); ++i)
            wide[i] = char(data.view[i / shape[2] * std::size_t(header.bytesInLine()) + i % shape[2] / 2] >>
                               (i % shape[2] % 2 == 0 ? 4 : 0) &
                           15);
        data = system::ownedBytes(std::move(wide));
    }
    Tensor tensor =
        Tensor::of(Array(data, shape, header.packing == 2 ? ValueType::I16 : ValueType::U8, isBig).permuted({0, 2, 1}));
    readCalibration(tensor, input);
    return tensor;
}

Dataset readSpb(Input& input)
{
    constexpr std::size_t headerSize = 27;
    const double columns = numberAt(input, 3, ValueType::U32);
    const double rows = numberAt(input, 7, ValueType::U32);
    const double bands = numberAt(input, 11, ValueType::U32);
    requireBytes(input, rows, columns, bands, headerSize + 4 * rows * columns * bands);
    Tensor tensor = Tensor::of(Array(input.bytes().from(headerSize),
                                     {std::size_t(bands), std::size_t(columns), std::size_t(rows)}, ValueType::F32)
                                   .reversedAxes());
    const double first = numberAt(input, 15, ValueType::F32);
    const double last = numberAt(input, 23, ValueType::F32);
    std::vector<double> wavelengths(tensor.values.columns());
    for (std::size_t k = 0; k < wavelengths.size(); ++k)
        wavelengths[k] = first + (last - first) * double(k) / std::max(bands - 1, 1.0);
    setWavelengths(tensor.axes[2], std::move(wavelengths), "nm", input);
    return tensor;
}

} // namespace

Reader lanReader()
{
    const auto match = [](const Input& input) {
        const std::string_view bytes = input.bytes().view;
        const bool isMarked = bytes.starts_with("HEAD74") || bytes.starts_with("HEADER");
        return isMarked && bytes.size() > 128 && contains(bytes.substr(6, 4), {"\0", 1}) ? Match::Certain : Match::No;
    };
    return {.format = "lan",
            .title = "ERDAS LAN image",
            .kinds = {Kind::Cube},
            .match = match,
            .read = readLan,
            .endings = {".lan"},
            .partnersOf = calibrationOf};
}

Reader spbReader()
{
    const auto match = [](const Input& input) {
        const std::string_view bytes = input.bytes().view;
        return bytes.starts_with("SPB") && bytes.size() > 27 && bytes[6] == 0 ? Match::Certain : Match::No;
    };
    return {.format = "spb",
            .title = "SPB image",
            .kinds = {Kind::Cube},
            .match = match,
            .read = readSpb,
            .endings = {".spb"}};
}

} // namespace spectau::io
