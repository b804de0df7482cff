#include "io/cube/envi_header.h"

#include "base/text.h"

namespace spectau::io {

EnviHeader::EnviHeader(TextFile text) : m_text(std::move(text))
{
    for (std::string_view rest = m_text.view(); !rest.empty();) {
        const std::string_view line = trimmed(takeLine(rest));
        const std::size_t equals = line.find('=');
        if (line.starts_with(';') || equals == std::string_view::npos)
            continue;
        std::string_view value = trimmed(line.substr(equals + 1));
        if (value.starts_with('{') || (value.empty() && trimmed(rest).starts_with('{'))) {
            const std::string_view opened = textFrom(m_text.view(), value.empty() ? trimmed(rest) : value);
            const std::size_t close = opened.find('}');
            if (close == std::string_view::npos)
                throw InputError("header line {}: the brace is never closed; the header is cut short",
                                 m_text.lineOf(line));
            value = trimmed(opened.substr(1, close - 1));
            rest = opened.substr(close + 1);
        }
        const auto words = split(line.substr(0, equals), " \t");
        m_entries[toLower(joined({words.begin(), words.end()}, " "))] = value;
    }
}

std::string_view EnviHeader::text(const std::string& key) const
{
    return has(key) ? m_entries.at(key) : std::string_view();
}

std::size_t EnviHeader::count(const std::string& key, std::size_t least, std::optional<std::size_t> fallback) const
{
    if (!has(key) && !fallback)
        throw InputError("the ENVI header has no '{0}'; add a line '{0} = ...'", key);
    if (!has(key))
        return *fallback;
    const auto value = toInteger(text(key));
    if (!value || *value < std::int64_t(least))
        throw errorIn(key, fmt::format("it must be a whole number of at least {}", least));
    return std::size_t(*value);
}

std::vector<double> EnviHeader::numbers(const std::string& key) const
{
    std::vector<double> values;
    for (const std::string_view item : split(text(key), ", \t\r\n")) {
        const auto value = toNumber(item);
        if (!value)
            throw InputError("header line {}: '{}' holds {}, which is not a number", m_text.lineOf(item), key,
                             inQuotes(item));
        values.push_back(*value);
    }
    return values;
}

InputError EnviHeader::errorIn(const std::string& key, std::string_view problem) const
{
    return InputError("header line {}: '{}' is {}; {}", m_text.lineOf(text(key)), key, inQuotes(text(key)), problem);
}

} // namespace spectau::io
