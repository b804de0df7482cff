#include "io/helper/guarded_file.h"

#include "base/cancellation.h"
#include "io/arrays/variable_values.h"
#include "io/guarded.h"
#include "io/helper/helper.h"

#include <algorithm>

namespace spectau::io {
namespace {

/// A call of readGuarded(), while it lasts.
struct GuardedReading {
    static thread_local GuardedReading* current;

    explicit GuardedReading(const Input& read) : input(&read) {}
    GuardedReading(const GuardedReading&) = delete;
    GuardedReading& operator=(const GuardedReading&) = delete;
    ~GuardedReading() { current = outer; }

    const Input* input;
    std::shared_ptr<GuardedFile> file;
    GuardedReading* outer = std::exchange(current, this);
};

thread_local GuardedReading* GuardedReading::current = nullptr;

FileToRead fileToRead(const Input& input)
{
    const std::size_t size = input.bytes().view.size();
    // A name such as /dev/stdin would mean another file to the helper. Other links stay, since a file may refer to
    // those beside its link.
    std::error_code error;
    std::filesystem::path path = absolute(input.path(), error);
    if (path.string().starts_with("/dev/") || path.string().starts_with("/proc/"))
        path = canonical(path, error);
    return input.isPlainFile() && !error ? FileToRead{path, {}, size} : FileToRead{{}, input.bytes(), size};
}

} // namespace

void readGuarded(const Input& input, const std::function<void()>& read)
{
    try {
        const GuardedReading reading(input);
        read();
    } catch (const InputError&) {
        refuseIfChanged(input.files);
        throw;
    }
    refuseIfChanged(input.files);
}

std::shared_ptr<GuardedFile> GuardedFile::of(const Input& input)
{
    GuardedReading* reading = GuardedReading::current;
    if (!reading || reading->input != &input)
        return std::make_shared<GuardedFile>(input);
    if (!reading->file)
        reading->file = std::make_shared<GuardedFile>(input);
    return reading->file;
}

GuardedFile::GuardedFile(const Input& input)
    : m_bytes(input.bytes()), m_stop(input.stopToken()), m_helper(startHelper(readingRole, m_stop))
{
    if (!m_helper->channel().send(wire::packed(fileToRead(input))))
        refuseAsDamaged();
}

void GuardedFile::refuseAsDamaged()
{
    throw InputError("it is damaged beyond reading: the library for its format gave up")
        .withRemedy("fetch or save it again");
}

/// The helper replies with a packet that says whether it has failed, and if it has not, with one that has the answer.
std::optional<system::Packet> GuardedFile::exchange(const std::string& question, const std::string& argument) const
{
    const system::Channel channel = m_helper->channel();
    const auto receive = [&] { return channel.receive([&] { throwIfStopped(m_stop); }); };
    if (!channel.send(wire::packed(std::pair(question, argument))))
        return std::nullopt;
    const auto verdict = wire::unpacked<std::optional<wire::Failure>>(receive());
    if (verdict && *verdict)
        (*verdict)->raise();
    return verdict ? receive() : std::nullopt;
}

system::Bytes GuardedFile::bytesOf(const StoredArray& stored) const
{
    if (stored.type > ValueType::F64 || stored.offsetInFile > m_bytes.view.size())
        refuseAsDamaged();
    system::Bytes bytes = stored.offsetInFile ? m_bytes.from(*stored.offsetInFile) : stored.bytes;
    const std::size_t size = elementCount(stored.shape) * spectau::sizeOf(stored.type);
    if (size > bytes.view.size())
        refuseAsDamaged();
    bytes.view = bytes.view.substr(0, size);
    return bytes;
}

Array GuardedFile::arrayOf(const StoredArray& stored) const
{
    return {bytesOf(stored), stored.shape, stored.type, stored.isBigEndian};
}

Variables guardedVariables(const Input& input, const std::string& question)
{
    const std::shared_ptr<GuardedFile> file = GuardedFile::of(input);
    Variables variables;
    for (const StoredVariable& stored : file->ask<std::vector<StoredVariable>>(question)) {
        const auto arrayOf = [file, reverses = stored.isColumnMajor,
                              isUnsigned = isMarkedUnsigned(stored.description)](StoredArray values) {
            if (isUnsigned)
                values.type = unsignedType(values.type);
            return reverses ? file->arrayOf(values).reversedAxes() : file->arrayOf(values);
        };
        Variable variable{.name = stored.name, .description = stored.description};
        Shape shape = stored.values.shape;
        if (stored.isColumnMajor) {
            std::ranges::reverse(shape);
            std::ranges::reverse(variable.description.axes);
        }
        const bool isAtHand = !stored.ticket && !stored.description.isElsewhere;
        variable.values = isAtHand ? arrayOf(stored.values) : Array::blank(shape);
        if (stored.ticket)
            variable.read = [file, arrayOf, ticket = *stored.ticket] {
                return arrayOf(file->ask<StoredArray>("values", ticket));
            };
        variables.push_back(std::move(variable));
    }
    return variables;
}

} // namespace spectau::io
