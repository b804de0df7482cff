#include "io/refusals.h"

#include "base/text.h"
#include "io/archives.h"

#include <algorithm>
#include <array>

namespace spectau::io {
namespace {

struct Signature {
    enum class Place : std::uint8_t { FileStart, LineStart, InLine };

    Place place;
    std::string_view mark; ///< In lower case, unless it is at the start of the file.
    std::string_view format;
    std::string_view wayOut;
};

constexpr std::string_view asCube = "save it as ENVI, TIFF, MAT or NPY";

using enum Signature::Place;
constexpr auto signatures = std::to_array<Signature>({
    {FileStart, "\xFF\xD8\xFF", "a JPEG image", asCube},
    {FileStart, "%PDF", "a PDF document", "give the data file"},
    {FileStart, "PK\x03\x04", "a zip archive with no single data file",
     "unpack it; if it is a workbook, save it as .xlsx"},
    {FileStart, "\xD0\xCF\x11\xE0", "an old Excel workbook", "save it as .xlsx"},
    {LineStart, "<?xml", "XML other than GraphML and GEXF", "save it as an edge list or a CSV table"},
    {LineStart, "<!doctype html", "a web page", "if it was downloaded, the link led to a page and not to the data"},
    {LineStart, "<html", "a web page", "if it was downloaded, the link led to a page and not to the data"},
    {InLine, "rinex version", "a RINEX file of observations or orbits", "give a RINEX clock file"},
});

[[noreturn]] void refuse(std::string_view format, std::string_view wayOut)
{
    throw InputError("it is {}, which Spectau does not read; {}", format, wayOut);
}

} // namespace

void refuseKnownFormats(const Input& input)
{
    for (const Signature& signature : signatures)
        if (signature.place == FileStart && input.bytes().view.starts_with(signature.mark))
            refuse(signature.format, signature.wayOut);
    for (std::size_t i = 0; i < std::min<std::size_t>(input.head().size(), 20); ++i) {
        const std::string line = toLower(trimmed(input.head()[i].substr(0, 200)));
        for (const Signature& signature : signatures)
            if (signature.place == LineStart
                    ? line.starts_with(signature.mark)
                    : signature.place == InLine && !line.starts_with('#') && contains(line, signature.mark))
                refuse(signature.format, signature.wayOut);
    }
    if (isTar(input.bytes().view))
        refuse("a tar archive with no single data file", "unpack it");
}

void refuseUnknownBytes(const Input& input)
{
    TextFile::refuseStrayZero(input.bytes().view);
    throw InputError("it holds binary bytes, in no format that Spectau reads. If it is the data of an ENVI image, put "
                     "its .hdr file beside it")
        .withRemedy("if it is text, save it as UTF-8");
}

} // namespace spectau::io
