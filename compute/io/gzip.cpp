#include "io/gzip.h"

#include "base/cancellation.h"
#include "base/error.h"
#include "base/text.h"
#include "io/limits.h"

#define ZLIB_CONST
#include <zlib.h>

namespace spectau::io {
namespace {

/// `format` is zlib's windowBits. `fileSize` is that of the file that they came from.
std::string inflated(std::string_view packed, int format, std::size_t fileSize, const std::stop_token& stop)
{
    z_stream stream{};
    if (inflateInit2(&stream, format) != Z_OK)
        throw std::bad_alloc();
    const std::unique_ptr<z_stream, decltype(&inflateEnd)> closer(&stream, inflateEnd);

    const std::size_t step = std::min<std::size_t>(4 * packed.size() + 4096, 1 << 20);
    const char* name = format > MAX_WBITS ? "gzip" : "compressed";
    std::string out;
    std::string_view rest = packed;
    while (true) {
        throwIfStopped(stop);
        checkExpansion(out.size(), std::min(packed.size() - rest.size(), fileSize));
        out.resize(out.size() + step);
        stream.next_in = reinterpret_cast<const Bytef*>(rest.data());
        stream.avail_in = uInt(std::min(rest.size(), step));
        stream.next_out = reinterpret_cast<Bytef*>(out.data() + out.size() - step);
        stream.avail_out = uInt(step);
        const int status = inflate(&stream, Z_NO_FLUSH);
        out.resize(out.size() - stream.avail_out);
        rest.remove_prefix(std::size_t(reinterpret_cast<const char*>(stream.next_in) - rest.data()));

        if (status == Z_STREAM_END && rest.find_first_not_of('\0') == std::string_view::npos)
            return out;
        if (status == Z_STREAM_END)
            inflateReset(&stream);
        else if (status == Z_BUF_ERROR)
            throw InputError("the {} data are cut short at byte {}", name, grouped(packed.size()))
                .withRemedy("fetch the file again");
        else if (status != Z_OK)
            throw InputError("the {} data are damaged near byte {} ({})", name, grouped(packed.size() - rest.size()),
                             stream.msg ? stream.msg : "no cause given")
                .withRemedy("fetch the file again");
    }
}

} // namespace

system::Bytes unpacked(system::Bytes bytes, std::size_t fileSize, const std::stop_token& stop)
{
    if (!bytes.view.starts_with("\x1f\x8b\x08"))
        return bytes;
    return system::ownedBytes(inflated(bytes.view, 16 + MAX_WBITS, fileSize, stop));
}

std::string unpackedZlib(std::string_view bytes, const std::stop_token& stop)
{
    return inflated(bytes, MAX_WBITS, bytes.size(), stop);
}

} // namespace spectau::io
