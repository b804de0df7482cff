#include "io/text/xml.h"

#include <fmt/core.h>

namespace spectau::io {

bool isNamed(pugi::xml_node node, std::string_view name)
{
    const std::string_view own = node.name();
    return own.substr(own.find(':') + 1) == name;
}

pugi::xml_node childOf(pugi::xml_node parent, std::string_view name)
{
    return parent.find_child([&](pugi::xml_node node) { return isNamed(node, name); });
}

std::string withoutEntities(std::string_view text)
{
    if (text.find('&') == std::string_view::npos)
        return std::string(text);
    std::string fragment;
    for (const char c : text)
        fragment += c == '<' ? "&lt;" : std::string(1, c);
    pugi::xml_document document;
    document.load_string(fragment.c_str(), pugi::parse_escapes | pugi::parse_fragment);
    return document.text().get();
}

std::string xmlEscaped(std::string_view text)
{
    std::string escaped;
    for (const char c : text) {
        if (std::string_view("&<>\"\t\n\r").find(c) != std::string_view::npos)
            escaped += fmt::format("&#{};", int(c));
        else
            escaped += c >= 0 && c < ' ' ? ' ' : c;
    }
    return escaped;
}

} // namespace spectau::io
