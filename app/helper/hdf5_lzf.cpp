// The filter LZF, which h5py brings along and HDF5 itself lacks. A chunk is one bare LZF stream.

#include "helper/hdf5_file.h"

#include <liblzf/lzf.h>

#include <cerrno>
#include <climits>

namespace spectau::helper::hdf5 {
namespace {

constexpr H5Z_filter_t lzfFilter = 32'000;
constexpr std::size_t mostLzfRatio = 88; ///< Three bytes can stand for 264.

/// Replaces the chunk by its content, and returns the size of that; 0 on failure.
std::size_t unpackLzf(unsigned flags, std::size_t parameterCount, const unsigned* parameters, std::size_t size,
                      std::size_t* capacity, void** chunk)
{
    if ((flags & H5Z_FLAG_REVERSE) == 0 || size == 0 || size > UINT_MAX)
        return 0;
    // The third parameter is the size of a chunk, but it is too small for strings, and old files lack it.
    const std::size_t most = std::min<std::size_t>(size * mostLzfRatio, UINT_MAX);
    for (std::size_t room = std::max<std::size_t>(parameterCount > 2 ? parameters[2] : 0, size);; room *= 2) {
        room = std::min(room, most);
        void* content = H5allocate_memory(room, false);
        if (!content)
            return 0;
        if (const std::size_t filled = lzf_decompress(*chunk, unsigned(size), content, unsigned(room)); filled > 0) {
            H5free_memory(std::exchange(*chunk, content));
            *capacity = room;
            return filled;
        }
        const bool needsMore = errno == E2BIG && room < most;
        H5free_memory(content);
        if (!needsMore)
            return 0;
    }
}

} // namespace

void registerLzf()
{
    const H5Z_class2_t filter{.version = H5Z_CLASS_T_VERS,
                              .id = lzfFilter,
                              .encoder_present = 0,
                              .decoder_present = 1,
                              .name = "lzf",
                              .filter = unpackLzf};
    check(H5Zregister(&filter));
}

} // namespace spectau::helper::hdf5
