#pragma once

#include "base/platform/system.h"

namespace spectau::io {

[[nodiscard]] bool isTar(std::string_view bytes);

/// Shows `visit` the name of each file in a zip or tar archive, and a function that unpacks it.
/// Throws InputError if the archive is damaged.
void forEachMember(std::string_view bytes, const std::stop_token& stop,
                   const std::function<void(const std::string&, const std::function<system::Bytes()>&)>& visit);

/// The bytes themselves, or what they unpack to if they are gzip, bzip2 or xz. Throws InputError.
/// `fileSize` is that of a file that they were unpacked from in their turn, against which the limit is then set.
[[nodiscard]] system::Bytes decompressed(const system::Bytes& bytes, const std::stop_token& stop,
                                         std::size_t fileSize = SIZE_MAX);

struct Member {
    std::filesystem::path name;
    system::Bytes bytes;
};

/// A zip archive that stores the members as they are. The same members give the same bytes.
[[nodiscard]] std::string zipOf(const std::vector<Member>& members);

/// The one file of an archive that holds its data, beside notes and licences. Nothing if the bytes are no archive, or
/// if that is not plain.
[[nodiscard]] std::optional<Member> dataMemberOf(std::string_view bytes, std::size_t fileSize,
                                                 const std::stop_token& stop);

} // namespace spectau::io
