#include "ui/document/document.h"

namespace spectau::ui {

Settings settingsOf(const catalog::Recipe& recipe)
{
    Settings settings = recipe.parameters;
    settings.insert(recipe.steps.begin(), recipe.steps.end());
    return settings;
}

const Entry* Document::entry(int id) const
{
    const auto found = m_entries.find(id);
    return found == m_entries.end() ? nullptr : &found->second;
}

std::shared_ptr<const OpenResult> Document::result(Item item) const
{
    const Entry* owner = entry(item.entry);
    return owner && owner->results.contains(item.result) ? owner->results.at(item.result) : nullptr;
}

int Document::add(catalog::Source source)
{
    const int id = ++m_lastId;
    m_entries.emplace(id, Entry{.source = std::move(source), .isLoading = true});
    emit entryChanged(id);
    return id;
}

void Document::change(int id, const std::function<void(Entry&)>& edit)
{
    if (const auto found = m_entries.find(id); found != m_entries.end()) {
        edit(found->second);
        emit entryChanged(id);
    }
}

Item Document::addResult(int entryId, std::shared_ptr<const OpenResult> result)
{
    const int id = ++m_lastId;
    change(entryId, [&](Entry& owner) { owner.results[id] = std::move(result); });
    return {entryId, id};
}

void Document::remove(Item item)
{
    const auto found = m_entries.find(item.entry);
    if (found == m_entries.end())
        return;
    if (item.result != 0) {
        if (m_current == item)
            setCurrent({item.entry});
        return change(item.entry, [&](Entry& owner) { owner.results.erase(item.result); });
    }
    const auto next = m_entries.erase(found);
    if (m_current.entry == item.entry)
        setCurrent({next != m_entries.end() ? next->first : m_entries.empty() ? 0 : m_entries.rbegin()->first});
    emit entryChanged(item.entry);
}

void Document::setCurrent(Item item)
{
    if (std::exchange(m_current, item) != item)
        emit currentChanged();
}

} // namespace spectau::ui
