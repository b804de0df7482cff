#include "ui/document/document.h"

#include <set>

namespace spectau::ui {
namespace {

/// Adds up the large blocks of memory that states hold, each block once.
class MemoryTally {
public:
    /// Returns the bytes that only this state holds, of all so far.
    std::size_t add(const State& state)
    {
        m_added = 0;
        for (const auto& [id, node] : state.nodes) {
            if (node->data)
                add(*node->data);
            for (const auto& [resultId, result] : node->results)
                add(*result.open);
        }
        return m_added;
    }

private:
    /// Returns whether it is new.
    bool add(Array::Memory block)
    {
        const bool isNew = m_seen.insert(block.owner).second;
        m_added += isNew ? block.bytes : 0;
        return isNew;
    }

    void add(const io::InputFiles& files)
    {
        for (const io::InputFile& file : files)
            add({file.bytes.owner.get(), file.bytes.isMapped ? 0 : file.bytes.view.size()});
    }

    void add(const OpenData& data)
    {
        if (!add({&data, 0}))
            return;
        m_added += data.presentation.bytes();
        for (const DatasetPtr& dataset : {data.loaded.data, data.prepared.data})
            for (const Array::Memory block : memoryOf(*dataset))
                add(block);
        add(data.loaded.files);
        add(data.prepared.files);
    }

    void add(const OpenResult& result)
    {
        if (!add({&result, 0}))
            return;
        m_added += result.presentation.bytes();
        for (const ResultArray& array : result.record.result.arrays)
            add(array.values.memory());
        add(result.record.files());
    }

    std::set<const void*> m_seen;
    std::size_t m_added = 0;
};

} // namespace

void State::change(DatasetId id, const std::function<void(DatasetNode&)>& edit)
{
    if (const auto found = nodes.find(id); found != nodes.end()) {
        auto copy = std::make_shared<DatasetNode>(*found->second);
        edit(*copy);
        found->second = std::move(copy);
    }
}

Action::Action(QString text) : label(std::move(text))
{
    static int last = 0;
    id = ++last;
}

Document::Document(QObject* parent) : QObject(parent), m_history(1) {}

std::shared_ptr<const DatasetNode> Document::node(DatasetId id) const
{
    const auto found = nodes().find(id);
    return found == nodes().end() ? nullptr : found->second;
}

const ResultNode* Document::result(Item item) const
{
    const auto owner = node(item.node);
    return owner && owner->results.contains(item.result) ? &owner->results.at(item.result) : nullptr;
}

void Document::edit(const Action& action, const std::function<void(State&)>& change, std::optional<Item> show)
{
    const State before = state();
    State next = before;
    change(next);
    const bool follows = m_place > 0 && m_place + 1 == m_history.size() && m_history[m_place].action == action.id;
    m_history.resize(m_place + 1);
    if (!follows)
        m_history.push_back({{}, action.label, action.id, 0, m_current, {}});
    m_history.back().state = std::move(next);
    m_history.back().revision = ++m_lastRevision;
    m_history.back().shownAfter = show.value_or(m_current);
    trimHistory();
    m_place = m_history.size() - 1;
    settle(before, show);
}

void Document::trimHistory()
{
    // Earlier states keep their data alive, so that undo waits for nothing. For large data that must have an end.
    constexpr std::size_t mostSteps = 500;
    constexpr std::size_t leastSteps = 5;
    constexpr std::size_t mostBytes = std::size_t{2} << 30;
    MemoryTally tally;
    std::size_t bytes = 0;
    std::size_t kept = 0;
    for (auto moment = m_history.rbegin(); moment != m_history.rend(); ++moment, ++kept) {
        const std::size_t added = tally.add(moment->state);
        bytes += kept > 0 ? added : 0;
        if (kept > mostSteps || (kept > leastSteps && bytes > mostBytes))
            break;
    }
    m_history.erase(m_history.begin(), m_history.end() - std::ptrdiff_t(kept));
}

void Document::editNode(const Action& action, DatasetId id, const std::function<void(DatasetNode&)>& change,
                        std::optional<Item> show)
{
    if (node(id))
        edit(
            action, [&](State& next) { next.change(id, change); }, show);
}

void Document::editMetadata(const Action& action, Item item,
                            const std::function<void(project::ResultMetadata&)>& change)
{
    if (!result(item))
        return;
    project::ResultMetadata metadata = result(item)->metadata;
    change(metadata);
    // What the user has written on is not to be replaced by the next change of a parameter.
    metadata.isLive &= metadata.title.empty() && metadata.notes.empty();
    if (metadata != result(item)->metadata)
        editNode(action, item.node, [&](DatasetNode& owner) { owner.results.at(item.result).metadata = metadata; });
}

void Document::remove(const std::vector<Item>& items)
{
    if (items.empty() || !has(items[0]))
        return;
    const QString what = items.size() > 1                    ? QString("%1 items").arg(items.size())
                         : items[0].result != ResultId::None ? node(items[0].node)->titleOf(*result(items[0]))
                                                             : qText(node(items[0].node)->name);
    edit(Action("Remove " + what), [&](State& next) {
        for (const Item item : items) {
            if (item.result == ResultId::None)
                next.nodes.erase(item.node);
            else
                next.change(item.node, [&](DatasetNode& owner) { owner.results.erase(item.result); });
        }
    });
}

void Document::rename(Item item, const QString& name)
{
    const std::string text = name.simplified().toStdString();
    if (const ResultNode* own = result(item)) {
        const bool isUsual = name == titleOf(own->record().recipe);
        editMetadata(Action("Rename"), item,
                     [&](project::ResultMetadata& metadata) { metadata.title = isUsual ? "" : text; });
    } else if (has(item) && text != node(item.node)->name) {
        editNode(Action("Rename"), item.node,
                 [&](DatasetNode& owner) { owner.name = text.empty() ? owner.source.name() : text; });
    }
}

FigureOverrides Document::overridesOf(Item item) const
{
    if (const ResultNode* own = result(item))
        return own->metadata.overrides;
    return has(item) ? node(item.node)->overrides : state().overrides;
}

void Document::editOverrides(const QString& label, Item item, const std::function<void(FigureOverrides&)>& change)
{
    editOverrides(Action(label), item, change);
}

void Document::editOverrides(const Action& action, Item item, const std::function<void(FigureOverrides&)>& change)
{
    FigureOverrides overrides = overridesOf(item);
    change(overrides);
    std::erase_if(overrides, [](const auto& part) { return part.second.empty(); });
    if (overrides == overridesOf(item))
        return;
    if (item.result != ResultId::None)
        editMetadata(action, item, [&](project::ResultMetadata& metadata) { metadata.overrides = overrides; });
    else if (item.node != DatasetId::None)
        editNode(action, item.node, [&](DatasetNode& owner) { owner.overrides = overrides; });
    else
        edit(action, [&](State& next) { next.overrides = overrides; });
}

void Document::annotate(DatasetId id, const std::function<void(DatasetNode&)>& change)
{
    m_history[m_place].state.change(id, change);
    emit changed();
}

void Document::grow(DatasetId id, const std::function<void(DatasetNode&)>& change)
{
    m_history[m_place].state.change(id, change);
    m_history[m_place].revision = ++m_lastRevision;
    m_isGrowing = true;
    emit changed();
    m_isGrowing = false;
    emit savedChanged();
}

void Document::fillIn(DatasetId id, const std::function<void(DatasetNode&)>& change)
{
    for (Snapshot& moment : m_history)
        if (const auto found = moment.state.nodes.find(id); found != moment.state.nodes.end() && !found->second->data)
            moment.state.change(id, change);
    emit changed();
}

void Document::reset(State first, bool isSaved, Item show)
{
    m_history = {{std::move(first), {}, 0, ++m_lastRevision, show, show}};
    m_place = 0;
    m_savedRevision = isSaved ? revision() : 0;
    m_statuses.clear();
    m_selections.clear();
    m_views.clear();
    emit historyEnded();
    settle({}, show);
}

Settings Document::viewsOf(Item item) const
{
    const auto found = m_views.find(item);
    return found != m_views.end() ? found->second : Settings();
}

void Document::setView(Item item, const std::string& control, const std::string& value)
{
    m_views[item][control] = value;
}

std::vector<Item> Document::removedBy(bool isUndo) const
{
    std::vector<Item> removed;
    if ((isUndo ? undoLabel() : redoLabel()).isEmpty())
        return removed;
    for (const auto& [id, owner] : nodes())
        if (!m_history[isUndo ? m_place - 1 : m_place + 1].state.nodes.contains(id))
            removed.push_back({id});
    return removed;
}

void Document::undo()
{
    if (!undoLabel().isEmpty())
        goTo(m_place - 1, m_history[m_place].shownBefore);
}

void Document::redo()
{
    if (!redoLabel().isEmpty())
        goTo(m_place + 1, m_history[m_place + 1].shownAfter);
}

void Document::goTo(std::size_t place, Item show)
{
    const State before = state();
    m_place = place;
    std::vector<DatasetId> ids;
    for (const auto& [id, owner] : nodes()) {
        if (const auto old = before.nodes.find(id); old != before.nodes.end() && old->second == owner)
            continue;
        ids.push_back(id);
        m_statuses[id].error = {};
    }
    settle(before, show == m_current ? std::nullopt : std::optional(show));
    emit restored(ids);
}

void Document::settle(const State& before, std::optional<Item> show)
{
    std::erase_if(m_selections, [&](const auto& selected) {
        const auto old = before.nodes.find(selected.first);
        return old == before.nodes.end() || !node(selected.first) ||
               !node(selected.first)->hasSameItemsAs(*old->second);
    });

    std::erase_if(m_compared, [&](Item item) { return !has(item); });
    if (show || m_compared.size() < 2)
        m_compared.clear();
    m_current = show.value_or(m_current);
    if (!has(m_current)) {
        const auto next = nodes().lower_bound(m_current.node);
        m_current = !m_compared.empty()     ? m_compared.front()
                    : next != nodes().end() ? Item{next->first}
                    : nodes().empty()       ? Item()
                                            : Item{nodes().rbegin()->first};
    }
    emit changed();
    emit savedChanged();
}

void Document::markSaved(int savedRevision)
{
    m_savedRevision = savedRevision;
    emit savedChanged();
}

Status Document::status(DatasetId id) const
{
    return m_statuses.contains(id) ? m_statuses.at(id) : Status();
}

void Document::setStatus(DatasetId id, const Status& next)
{
    m_statuses[id] = next;
    emit statusChanged(id);
}

void Document::setCurrent(Item item, std::vector<Item> with)
{
    std::erase_if(with, [&](Item other) { return !result(other); });
    if (with.size() < 2)
        with.clear();
    else if (std::ranges::count(with, item) == 0)
        item = with.front();
    if (!has(item) || (item == m_current && with == m_compared))
        return;
    m_current = item;
    m_compared = std::move(with);
    emit changed();
}

Selection Document::selection(DatasetId id) const
{
    return m_selections.contains(id) ? m_selections.at(id) : Selection();
}

void Document::setSelection(DatasetId id, const Selection& next)
{
    if (next.isEmpty() && selection(id).isEmpty())
        return;
    m_selections[id] = next;
    emit selectionChanged(id);
}

} // namespace spectau::ui
