#include "base/message.h"

#include <algorithm>

namespace spectau {
namespace {

bool isOfFlagName(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '-';
}

bool startsFlag(std::string_view wording, std::size_t at)
{
    return wording.substr(at, 2) == "--" && (at == 0 || wording[at - 1] == ' ' || wording[at - 1] == '(');
}

void addFlagAt(Phrase& phrase, std::size_t at)
{
    const std::string_view rest = std::string_view(phrase.text).substr(at + 2);
    if (const std::string name(rest.begin(), std::ranges::find_if_not(rest, isOfFlagName)); !name.empty())
        phrase.flags.push_back({at, name});
}

} // namespace

Phrase::Phrase(const char* wording) : text(wording)
{
    for (std::size_t at = 0; at < text.size(); ++at)
        if (startsFlag(text, at))
            addFlagAt(*this, at);
}

Phrase::Phrase(const Message& message)
{
    for (const std::string& place : message.places)
        text += place + (&place == &message.places.back() && message.line > 0 ? ", " : ": ");
    if (message.line > 0)
        text += fmt::format("line {}: ", message.line);
    *this += message.cause;
    if (!message.remedy.empty()) {
        text += text.ends_with('.') ? " " : "; ";
        *this += message.remedy;
    }
}

Phrase& Phrase::operator+=(const Phrase& more)
{
    for (const Flag& flag : more.flags)
        flags.push_back({text.size() + flag.at, flag.name});
    text += more.text;
    return *this;
}

Phrase Phrase::formatted(fmt::string_view wording, fmt::format_args args,
                         const std::vector<std::vector<Flag>>& flagsOfArgs)
{
    const std::string_view source(wording.data(), wording.size());
    const auto placeOf = [&](std::size_t at) { return fmt::vformat(source.substr(0, at), args).size(); };
    Phrase phrase(fmt::vformat(wording, args));
    std::size_t next = 0;
    std::size_t depth = 0;
    for (std::size_t at = 0; at < source.size(); ++at) {
        if (depth == 0 && (source.substr(at, 2) == "{{" || source.substr(at, 2) == "}}")) {
            ++at;
        } else if (source[at] == '{') {
            const bool isNumbered = source[at + 1] >= '0' && source[at + 1] <= '9';
            const std::size_t argument = isNumbered ? std::size_t(source[at + 1] - '0') : next++;
            for (const Flag& flag : flagsOfArgs.at(argument))
                phrase.flags.push_back({placeOf(at) + flag.at, flag.name});
            ++depth;
        } else if (source[at] == '}') {
            --depth;
        } else if (depth == 0 && startsFlag(source, at)) {
            addFlagAt(phrase, placeOf(at));
        }
    }
    return phrase;
}

Message assumed(Phrase cause, std::string parameter, Phrase remedy)
{
    return {.cause = std::move(cause),
            .parameter = std::move(parameter),
            .remedy = std::move(remedy),
            .kind = Message::Kind::Assumption};
}

Message done(Phrase cause, std::string parameter, Phrase remedy)
{
    return {.cause = std::move(cause),
            .parameter = std::move(parameter),
            .remedy = std::move(remedy),
            .kind = Message::Kind::Record};
}

Message Message::inBrief(std::string words, std::string otherValue) &&
{
    brief = std::move(words);
    alternative = std::move(otherValue);
    return std::move(*this);
}

Message Message::within(std::string place) const
{
    Message placed = *this;
    placed.places.insert(placed.places.begin(), std::move(place));
    return placed;
}

Message Message::withoutPlace(std::string_view place) const
{
    Message rest = *this;
    if (!places.empty() && places[0] == place)
        rest.places.erase(rest.places.begin());
    return rest;
}

} // namespace spectau
