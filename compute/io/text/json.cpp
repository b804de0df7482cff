#include "io/text/json.h"

#include "base/text.h"
#include "io/limits.h"

#include <nlohmann/json.hpp>

namespace spectau::io {
namespace {

/// The length of the string, the word of Python's or the single character with which the text starts.
std::size_t lengthOfJsonPiece(std::string_view text)
{
    if (text[0] == '"') {
        std::size_t at = 1;
        while (at < text.size() && text[at] != '"')
            at += text[at] == '\\' ? 2 : 1;
        return at + 1;
    }
    for (const std::string_view word : {"NaN", "Infinity", "-Infinity"})
        if (text[0] == word[0] && text.starts_with(word))
            return word.size();
    return 1;
}

/// The file's values as one list in strict JSON, on the same lines.
std::string strictJsonOf(const Input& input)
{
    const TextFile& file = *input.text();
    std::string strict = "[";
    std::string closers = "]";
    std::pair<std::size_t, std::string> afterLastObject{1, closers};
    for (std::string_view rest = file.view(); !rest.empty();) {
        const std::string_view piece = rest.substr(0, lengthOfJsonPiece(rest));
        rest.remove_prefix(piece.size());
        if (piece[0] == '{' || piece[0] == '[') {
            if (closers.size() == 1 && strict.find_first_of("{[", 1) != std::string::npos)
                strict += ',';
            closers += piece[0] == '{' ? '}' : ']';
            if (std::ssize(closers) > deepestNesting)
                throw file.errorAt(piece, "its JSON is nested over {} deep", deepestNesting);
        } else if (piece[0] == '}' || piece[0] == ']') {
            if (closers.size() == 1)
                throw file.errorAt(piece, "its JSON is broken: {} closes nothing", inQuotes(piece));
            closers.pop_back();
            input.throwIfCancelled();
        }
        strict += piece.size() > 1 && piece[0] != '"' ? "null" : piece;
        if (input.isExcerpt() && (piece[0] == '}' || piece[0] == ']'))
            afterLastObject = {strict.size(), closers};
    }
    if (input.isExcerpt()) {
        strict.resize(afterLastObject.first);
        return strict.append(afterLastObject.second.rbegin(), afterLastObject.second.rend());
    }
    if (closers.size() > 1)
        throw InputError("a bracket of its JSON is opened and never closed; the file may be cut short");
    return strict + ']';
}

} // namespace

bool startsAsJson(std::string_view text)
{
    text = trimmed(text.substr(0, 4096));
    if (text.size() < 2)
        return false;
    const char second = trimmed(text.substr(1))[0];
    return text[0] == '{' ? second == '"' || second == '}' : text[0] == '[' && contains("{[\"", {&second, 1});
}

nlohmann::json parseJson(const Input& input)
{
    const std::string strict = strictJsonOf(input);
    try {
        nlohmann::json values = nlohmann::json::parse(strict);
        return values.size() == 1 ? std::move(values[0]) : std::move(values);
    } catch (const nlohmann::json::parse_error& error) {
        const std::string_view before = std::string_view(strict).substr(0, std::max<std::size_t>(error.byte, 1) - 1);
        throw InputError("its JSON is broken")
            .withRemedy("correct it, or save it again")
            .atLine(input.text()->lineOf(input.text()->view()) + std::size_t(std::ranges::count(before, '\n')));
    } catch (const nlohmann::json::out_of_range&) {
        throw InputError("its JSON has a number that is too large");
    }
}

} // namespace spectau::io
