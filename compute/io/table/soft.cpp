#include "io/table/soft.h"

#include "base/text.h"
#include "io/text/fields.h"

namespace spectau::io {
namespace {

std::pair<std::string, std::string> keyAndValue(std::string_view line)
{
    const std::size_t sign = std::min(line.find('='), line.size());
    return {toLower(trimmed(line.substr(1, sign - 1))),
            std::string(trimmed(line.substr(std::min(sign + 1, line.size()))))};
}

} // namespace

std::string Entity::operator[](std::string_view key) const
{
    for (const auto& attribute : attributes)
        if (attribute.first == key)
            return attribute.second;
    return {};
}

bool isSoft(const Input& input)
{
    return !input.head().empty() && input.head()[0].starts_with('^') &&
           isOneOf(keyAndValue(input.head()[0]).first,
                   {"database", "dataset", "series", "platform", "sample", "annotation"});
}

std::vector<Entity> entitiesIn(const Input& input)
{
    std::vector<Entity> entities;
    std::string_view open;
    for (std::string_view rest = input.text()->view(); !rest.empty();) {
        const std::string_view line = takeLine(rest);
        if (isEmptyRow(line))
            continue;
        if (line[0] == '^' && open.empty()) {
            input.throwIfCancelled();
            auto [type, name] = keyAndValue(line);
            entities.push_back({std::move(type), std::move(name)});
        } else if (line[0] == '!') {
            auto [key, value] = keyAndValue(line);
            open = key.ends_with("_table_begin") ? line : key.ends_with("_table_end") ? "" : open;
            entities.back().attributes.emplace_back(key.substr(key.find('_') + 1), std::move(value));
        } else if (line[0] == '#' && entities.back().table.empty()) {
            entities.back().notes.push_back(line.substr(1));
        } else {
            entities.back().table.push_back(line);
        }
    }
    if (!open.empty() && !input.isExcerpt())
        throw input.text()
            ->errorAt(open, "a table begins here and does not end, so the file is cut short")
            .withRemedy("fetch it again");
    return entities;
}

} // namespace spectau::io
