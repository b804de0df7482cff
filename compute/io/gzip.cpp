#include "io/gzip.h"

#include "base/cancellation.h"
#include "base/error.h"
#include "base/text.h"

#define ZLIB_CONST
#include <zlib.h>

namespace spectau::io {
namespace {

bool isGzip(std::string_view bytes)
{
    return bytes.starts_with("\x1f\x8b\x08");
}

} // namespace

system::Bytes unpacked(system::Bytes bytes, const std::stop_token& stop)
{
    if (!isGzip(bytes.view))
        return bytes;
    z_stream stream{};
    if (inflateInit2(&stream, 16 + MAX_WBITS) != Z_OK)
        throw std::bad_alloc();
    const std::unique_ptr<z_stream, decltype(&inflateEnd)> closer(&stream, inflateEnd);

    constexpr std::size_t step = 1 << 20;
    std::string out;
    std::string_view rest = bytes.view;
    while (true) {
        throwIfStopped(stop);
        out.resize(out.size() + step);
        stream.next_in = reinterpret_cast<const Bytef*>(rest.data());
        stream.avail_in = uInt(std::min(rest.size(), step));
        stream.next_out = reinterpret_cast<Bytef*>(out.data() + out.size() - step);
        stream.avail_out = step;
        const int status = inflate(&stream, Z_NO_FLUSH);
        out.resize(out.size() - stream.avail_out);
        rest.remove_prefix(std::size_t(reinterpret_cast<const char*>(stream.next_in) - rest.data()));

        if (status == Z_STREAM_END && rest.find_first_not_of('\0') == std::string_view::npos)
            return system::ownedBytes(std::move(out));
        if (status == Z_STREAM_END)
            inflateReset(&stream);
        else if (status == Z_BUF_ERROR)
            throw InputError("the gzip data are cut short at byte {}; fetch the file again",
                             grouped(bytes.view.size()));
        else if (status != Z_OK)
            throw InputError("the gzip data are damaged near byte {} ({}); fetch the file again",
                             grouped(bytes.view.size() - rest.size()), stream.msg ? stream.msg : "no cause given");
    }
}

} // namespace spectau::io
