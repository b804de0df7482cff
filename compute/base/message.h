#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace spectau {

struct Message;

/// Words for the user, in which parameters are named by their flags. It knows where those stand, so that each front end
/// can put its own names there, and never touches the user's text, whatever that looks like.
struct Phrase {
    struct Flag {
        std::size_t at;   ///< Of its two dashes in the text.
        std::string name; ///< Without them.
    };

    std::string text;
    std::vector<Flag> flags;

    Phrase() = default;
    /// A literal is our own wording, so each --name in it is a flag.
    Phrase(const char* wording);
    /// A string may hold the user's text, and is taken as it is.
    Phrase(std::string verbatim) : text(std::move(verbatim)) {}
    Phrase(std::string_view verbatim) : text(verbatim) {}
    Phrase(const Message& message);

    /// As fmt::format. The flags are those of the format, where --{} takes the name from an argument, and those of the
    /// arguments that are phrases, messages or literals.
    template <typename... Args>
    [[nodiscard]] static Phrase format(fmt::format_string<Args...> wording, Args&&... args)
    {
        return formatted(fmt::string_view(wording), fmt::make_format_args(args...), {flagsIn(args)...});
    }

    [[nodiscard]] bool empty() const { return text.empty(); }
    Phrase& operator+=(const Phrase& more);

private:
    template <typename T>
    [[nodiscard]] static std::vector<Flag> flagsIn(const T& argument)
    {
        if constexpr (std::is_same_v<T, Phrase> || std::is_same_v<T, Message> || std::is_convertible_v<T, const char*>)
            return Phrase(argument).flags;
        else
            return {};
    }

    [[nodiscard]] static Phrase formatted(fmt::string_view wording, fmt::format_args args,
                                          const std::vector<std::vector<Flag>>& flagsOfArgs);
};

/// An error, or what a user should know of a reading or a result.
struct Message {
    enum class Kind : std::uint8_t {
        Problem,    ///< Something is wrong, or probably is.
        Assumption, ///< A guess that a healthy file can need.
        Record      ///< What was done, and is as it should be.
    };

    Phrase cause;
    /// Set if the message states a guess: the parameter that overrules it.
    std::string parameter = {};
    Phrase remedy = {};
    /// The file, and then any other file or part of it in which the cause lies.
    std::vector<std::string> places = {};
    std::size_t line = 0; ///< In the last of those, from 1.
    Kind kind = Kind::Problem;
    std::string brief = {};       ///< An assumption in two or three words: "Directed".
    std::string alternative = {}; ///< The value of the parameter that is likely if the assumption is wrong.

    [[nodiscard]] Message inBrief(std::string words, std::string otherValue = {}) &&;

    /// As the command line says it: "data.csv, line 7: the cause; the remedy".
    [[nodiscard]] std::string text() const { return Phrase(*this).text; }
    [[nodiscard]] bool empty() const { return cause.empty(); }

    /// The same message, of something within this place.
    [[nodiscard]] Message within(std::string place) const;
    /// The same without its outermost place, if it is this one: for a page that names the file already.
    [[nodiscard]] Message withoutPlace(std::string_view place) const;

    bool operator==(const Message& other) const { return text() == other.text() && parameter == other.parameter; }
};

using Messages = std::vector<Message>;

[[nodiscard]] Message assumed(Phrase cause, std::string parameter = {}, Phrase remedy = {});
[[nodiscard]] Message done(Phrase cause, std::string parameter = {}, Phrase remedy = {});

} // namespace spectau

template <>
struct fmt::formatter<spectau::Phrase> : formatter<string_view> {
    auto format(const spectau::Phrase& phrase, format_context& context) const
    {
        return formatter<string_view>::format(phrase.text, context);
    }
};

template <>
struct fmt::formatter<spectau::Message> : formatter<spectau::Phrase> {
};
