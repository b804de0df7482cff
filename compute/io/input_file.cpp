#include "io/input_file.h"

#include "base/cancellation.h"
#include "base/error.h"

#include <nettle/sha2.h>

#include <algorithm>
#include <array>
#include <utility>

namespace spectau::io {
namespace {

thread_local InputLog* currentLog = nullptr;

} // namespace

InputFile readInput(const std::filesystem::path& path, bool mayShrink)
{
    const system::Bytes bytes = system::readFile(path, mayShrink);
    InputFile file{path, bytes.view.size(), {}, bytes};
    if (currentLog && std::ranges::count(currentLog->files, path, &InputFile::path) == 0)
        currentLog->files.push_back(file);
    return file;
}

InputLog::InputLog() : m_outer(std::exchange(currentLog, this)) {}

InputLog::~InputLog()
{
    currentLog = m_outer;
}

bool holdsPath(const InputFiles& files, const std::filesystem::path& path)
{
    return std::ranges::any_of(files, [&](const InputFile& file) {
        std::error_code ignored;
        return equivalent(path, file.path, ignored);
    });
}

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
            throw InputError("{} was cut short or rewritten while it was in use", file.path.filename().string())
                .withRemedy("read it again when it is complete");
}

void refuseToReplace(const InputFiles& files, const std::filesystem::path& path)
{
    if (holdsPath(files, path))
        throw OutputError("this is an input, and would be overwritten")
            .withRemedy("choose another name")
            .within(path.string());
}

bool haveSameContent(const InputFiles& some, const InputFiles& others)
{
    return std::ranges::is_permutation(some, others, {}, &InputFile::sha256, &InputFile::sha256);
}

std::vector<std::string> namesOfChanged(const InputFiles& before, const InputFiles& now)
{
    std::vector<std::string> names;
    const auto addThoseOnlyIn = [&](const InputFiles& some, const InputFiles& others) {
        for (const InputFile& file : some) {
            const std::string name = file.path.filename().string();
            if (std::ranges::count(some, file.sha256, &InputFile::sha256) >
                    std::ranges::count(others, file.sha256, &InputFile::sha256) &&
                std::ranges::count(names, name) == 0)
                names.push_back(name);
        }
    };
    addThoseOnlyIn(now, before);
    if (names.empty())
        addThoseOnlyIn(before, now);
    return names;
}

} // namespace spectau::io
