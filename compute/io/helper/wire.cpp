#include "io/helper/wire.h"

namespace spectau::io::wire {

Failure Failure::current()
{
    const Error error = currentError();
    const auto as = [&](Type type) { return Failure{type, error.status(), error.message()}; };
    try {
        throw;
    } catch (const InputError&) {
        return as(Type::Input);
    } catch (const OutputError&) {
        return as(Type::Output);
    } catch (const UsageError&) {
        return as(Type::Usage);
    } catch (const DeviceError&) {
        return as(Type::Device);
    } catch (const std::bad_alloc&) {
        return as(Type::Memory);
    } catch (const std::exception&) {
        return as(Type::Other);
    }
}

void Failure::raise() const
{
    switch (type) {
    case Type::Input:
        throw InputError(message);
    case Type::Output:
        throw OutputError(message);
    case Type::Usage:
        throw UsageError(message);
    case Type::Device:
        throw DeviceError(message);
    case Type::Memory:
        throw std::bad_alloc();
    case Type::Other:
        break;
    }
    throw Error(status, message);
}

} // namespace spectau::io::wire

namespace cereal {

void save(BinaryOutputArchive& archive, const spectau::system::Bytes& bytes)
{
    const bool isShared = bytes.view.size() >= spectau::io::wire::leastShared;
    archive(isShared, std::string(isShared ? "" : bytes.view));
    if (isShared)
        dynamic_cast<spectau::io::wire::Packer&>(archive).blocks.push_back(bytes);
}

void load(BinaryInputArchive& archive, spectau::system::Bytes& bytes)
{
    bool isShared = false;
    std::string text;
    archive(isShared, text);
    auto& blocks = dynamic_cast<spectau::io::wire::Unpacker&>(archive).blocks;
    if (isShared && blocks.empty())
        throw Exception("a block is missing");
    if (isShared) {
        bytes = blocks.front();
        blocks = blocks.subspan(1);
    } else {
        bytes = spectau::system::ownedBytes(std::move(text));
    }
}

} // namespace cereal
