#pragma once

#include "base/error.h"
#include "base/platform/channel.h"

#include <cereal/archives/binary.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>

#include <sstream>

/// Values as the packets that pass between a program and spectau-helper. Both are of one build, so the layout may
/// change freely. A structure takes part through a function serialize(), as the library cereal defines it.
namespace spectau::io::wire {

/// An exception on its way to the other process.
struct Failure {
    enum class Type : std::uint8_t { Input, Output, Usage, Device, Memory, Other };

    Type type = Type::Other;
    ExitStatus status = ExitStatus::BadData;
    Message message;

    /// The one that is being handled.
    [[nodiscard]] static Failure current();
    [[noreturn]] void raise() const;

    void serialize(auto& archive) { archive(type, status, message); }
};

struct Packer : cereal::BinaryOutputArchive {
    using BinaryOutputArchive::BinaryOutputArchive;
    std::vector<system::Bytes> blocks;
};

struct Unpacker : cereal::BinaryInputArchive {
    using BinaryInputArchive::BinaryInputArchive;
    std::span<const system::Bytes> blocks; ///< Those that are still to come.
};

template <typename T>
[[nodiscard]] system::Packet packed(const T& value)
{
    std::ostringstream text;
    Packer archive(text);
    archive(value);
    return {std::move(text).str(), std::move(archive.blocks)};
}

/// Nothing if there is no packet, or if it is garbled.
template <typename T>
[[nodiscard]] std::optional<T> unpacked(std::optional<system::Packet> packet)
{
    if (!packet)
        return std::nullopt;
    std::istringstream text(std::move(packet->text));
    Unpacker archive(text);
    archive.blocks = packet->blocks;
    try {
        T value{};
        archive(value);
        return value;
    } catch (const cereal::Exception&) {
        return std::nullopt;
    }
}

/// Fewer bytes than this are copied through the socket.
inline constexpr std::size_t leastShared = 256 << 10;

} // namespace spectau::io::wire

namespace cereal {

void save(BinaryOutputArchive& archive, const spectau::system::Bytes& bytes);
void load(BinaryInputArchive& archive, spectau::system::Bytes& bytes);

void serialize(auto& archive, spectau::Phrase::Flag& flag)
{
    archive(flag.at, flag.name);
}

void serialize(auto& archive, spectau::Phrase& phrase)
{
    archive(phrase.text, phrase.flags);
}

void serialize(auto& archive, spectau::Message& message)
{
    auto& [cause, parameter, remedy, places, line, kind, brief, alternative] = message;
    archive(cause, parameter, remedy, places, line, kind, brief, alternative);
}

} // namespace cereal
