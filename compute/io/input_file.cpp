#include "io/input_file.h"

#include "base/cancellation.h"
#include "base/error.h"

#include <nettle/sha2.h>

#include <algorithm>
#include <array>

namespace spectau::io {

std::string sha256Of(std::string_view bytes, const std::stop_token& stop)
{
    sha256_ctx context{};
    sha256_init(&context);
    while (!bytes.empty()) {
        throwIfStopped(stop);
        const std::string_view piece = bytes.substr(0, 8 << 20);
        sha256_update(&context, piece.size(), reinterpret_cast<const std::uint8_t*>(piece.data()));
        bytes.remove_prefix(piece.size());
    }
    std::array<std::uint8_t, SHA256_DIGEST_SIZE> digest{};
    sha256_digest(&context, digest.size(), digest.data());
    std::string text;
    for (const std::uint8_t byte : digest)
        text += fmt::format("{:02x}", byte);
    return text;
}

void addChecksums(InputFiles& files, const std::stop_token& stop)
{
    for (InputFile& file : files)
        if (file.sha256.empty()) {
            const std::string sum = sha256Of(file.bytes.view, stop);
            refuseIfChanged({file});
            file.sha256 = sum;
        }
}

void refuseIfChanged(const InputFiles& files)
{
    for (const InputFile& file : files)
        if (system::hasChanged(file.bytes))
            throw InputError("{} was cut short or rewritten while it was in use; read it again when it is complete",
                             file.path.filename().string());
}

void refuseToReplace(const InputFiles& files, const std::filesystem::path& path)
{
    for (const InputFile& file : files)
        if (std::error_code ignored; equivalent(path, file.path, ignored))
            throw OutputError("{}: this is an input, and would be overwritten; choose another name", path.string());
}

bool haveSameContent(const InputFiles& some, const InputFiles& others)
{
    return std::ranges::is_permutation(some, others, {}, &InputFile::sha256, &InputFile::sha256);
}

} // namespace spectau::io
