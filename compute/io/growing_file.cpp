#include "io/growing_file.h"

#include <fmt/format.h>
#include <nettle/sha2.h>

#include <array>
#include <fstream>

namespace spectau::io {

GrowingFile::GrowingFile(std::filesystem::path path)
    : m_path(std::move(path)), m_bytes(std::make_shared<std::vector<char>>()),
      m_checksum(std::make_unique<sha256_ctx>())
{
}

GrowingFile::~GrowingFile() = default;

InputFile GrowingFile::update()
{
    std::ifstream file(m_path, std::ios::binary | std::ios::ate);
    if (!file)
        throw InputError("it cannot be opened").withRemedy("check its name and folder");
    const auto size = std::size_t(std::max<std::streamoff>(file.tellg(), 0));
    const auto read = [&](std::size_t from, std::span<char> into) {
        file.clear();
        file.seekg(std::streamoff(from)).read(into.data(), std::streamsize(into.size()));
        m_bytesRead += std::uint64_t(file.gcount());
        return std::size_t(file.gcount());
    };

    std::size_t known = m_bytes->size();
    std::vector<char> probe(std::min<std::size_t>(known, 4096));
    const auto isUnchangedAt = [&](std::size_t from) {
        return read(from, probe) == probe.size() &&
               std::ranges::equal(probe, std::span(*m_bytes).subspan(from, probe.size()));
    };
    // A file that has been written and has not grown was changed somewhere within.
    if (size <= known || !isUnchangedAt(0) || !isUnchangedAt(known - probe.size()))
        known = 0;
    if (known == 0)
        sha256_init(m_checksum.get());
    if (known == 0 || size > m_bytes->capacity()) {
        auto larger = std::make_shared<std::vector<char>>();
        larger->reserve(size + size / 2 + (1 << 16));
        larger->assign(m_bytes->begin(), m_bytes->begin() + std::ptrdiff_t(known));
        m_bytes = std::move(larger);
    }
    m_bytes->resize(size);
    m_bytes->resize(known + read(known, std::span(*m_bytes).subspan(known)));

    sha256_update(m_checksum.get(), m_bytes->size() - known,
                  reinterpret_cast<const std::uint8_t*>(m_bytes->data() + known));
    sha256_ctx finished = *m_checksum;
    std::array<std::uint8_t, SHA256_DIGEST_SIZE> digest{};
    sha256_digest(&finished, digest.size(), digest.data());
    return {m_path,
            m_bytes->size(),
            fmt::format("{:02x}", fmt::join(digest, "")),
            {{m_bytes->data(), m_bytes->size()}, m_bytes}};
}

} // namespace spectau::io
