#include "io/guarded.h"

#include "io/arrays/hdf5_file.h"
#include "io/formats.h"

#include <mutex>

namespace spectau::io {

void readGuarded(const Input& input, const std::function<void()>& read)
{
    static std::mutex mutex;
    std::unique_lock lock(mutex, std::defer_lock);
    try {
        if (hdf5::isHdf5(input) || matReader().match(input) != Match::No) {
            lock.lock();
            if (!system::rehearse(read, 5 + double(input.bytes().view.size()) / 2e6, input.stopToken()))
                throw InputError("it is an HDF5 or MAT file that is damaged beyond reading; fetch or save it again");
        }
        read();
    } catch (const InputError&) {
        refuseIfChanged(input.files);
        throw;
    }
    refuseIfChanged(input.files);
}

} // namespace spectau::io
