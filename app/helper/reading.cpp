#include "helper/reading.h"

#include "io/helper/wire.h"

#include <algorithm>

namespace spectau::helper {
namespace {

namespace wire = io::wire;

using Answerer = std::function<system::Packet(File&, const std::string& argument)>;

template <typename Answer>
Answerer answerBy(Answer (*function)(File&))
{
    return [function](File& file, const std::string&) { return wire::packed(function(file)); };
}

template <typename Answer>
Answerer answerBy(Answer (*function)(File&, const std::string&))
{
    return [function](File& file, const std::string& argument) { return wire::packed(function(file, argument)); };
}

StoredArray postponedValues(File& file, const std::string& ticket)
{
    return file.postponed.at(ticket)();
}

const std::map<std::string, Answerer>& questions()
{
    static const std::map<std::string, Answerer> all{
        {"values", answerBy(postponedValues)},       {"hdf5 variables", answerBy(hdf5Variables)},
        {"mat5 variables", answerBy(mat5Variables)}, {"mat73 variables", answerBy(mat73Variables)},
        {"gene format", answerBy(geneFormat)},       {"gene matrices", answerBy(geneMatrices)},
        {"gene matrix", answerBy(geneMatrix)},
    };
    return all;
}

} // namespace

std::string File::postpone(std::function<StoredArray()> read)
{
    return postponed.emplace(std::to_string(postponed.size()), std::move(read)).first->first;
}

bool couldDescribeAxis(const Shape& shape)
{
    return elementCount(shape) == std::ranges::max(shape) && elementCount(shape) < 100'000;
}

void allowTimeFor(std::size_t bytes)
{
    constexpr double slowestBytesInSecond = 2e6;
    system::allowProcessorSeconds(double(bytes) / slowestBytesInSecond);
}

void serveReading(const system::Channel& parent)
{
    const auto given = wire::unpacked<io::FileToRead>(parent.receive());
    if (!given)
        return;
    File file{*given, {}};
    system::discardErrorStream();
    system::allowProcessorSeconds(5);
    allowTimeFor(file.size);
    while (const auto asked = wire::unpacked<std::pair<std::string, std::string>>(parent.receive())) {
        std::optional<wire::Failure> failure;
        system::Packet answer;
        try {
            answer = questions().at(asked->first)(file, asked->second);
        } catch (const std::exception&) {
            failure = wire::Failure::current();
        }
        if (!parent.send(wire::packed(failure)) || (!failure && !parent.send(answer)))
            return;
    }
}

} // namespace spectau::helper
