#pragma once

#include "ui/document/dataset_node.h"

#include <QObject>

#include <deque>

namespace spectau::ui {

/// All that a project holds. It is a value, and cheap to copy, so undo is going back to an earlier one.
struct State {
    std::map<DatasetId, std::shared_ptr<const DatasetNode>> nodes;
    std::string notes;
    FigureOverrides overrides; ///< Of comparisons.

    /// Changes a copy of the node, and puts that in its place.
    void change(DatasetId id, const std::function<void(DatasetNode&)>& edit);
};

/// One thing that the user did. What follows from it later, such as the result of a live run, is given the same
/// Action, and is undone with it if nothing has come between.
struct Action {
    explicit Action(QString text);

    QString label; ///< After "Undo".
    int id;
};

/// What is going on with a node. It is neither saved nor undone.
struct Status {
    bool isReading = false;
    bool isMissing = false;                       ///< Its file is not where it was.
    Message error = {};                           ///< Of the last attempt to read, prepare or analyse it.
    std::shared_ptr<const Figure> firstLook = {}; ///< While it is being read.
};

/// What is open, its history, and which of it is shown and selected. Views listen to this, and not to each other.
class Document : public QObject {
    Q_OBJECT

public:
    explicit Document(QObject* parent = nullptr);

    [[nodiscard]] const State& state() const { return m_history[m_place].state; }
    [[nodiscard]] const auto& nodes() const { return state().nodes; }
    /// These are null for what is not there.
    [[nodiscard]] std::shared_ptr<const DatasetNode> node(DatasetId id) const;
    [[nodiscard]] const ResultNode* result(Item item) const;
    [[nodiscard]] DatasetId newDatasetId() { return nextId(m_lastDataset); }
    [[nodiscard]] ResultId newResultId() { return nextId(m_lastResult); }

    /// If `show` is given, that is shown at the same moment.
    void edit(const Action& action, const std::function<void(State&)>& change, std::optional<Item> show = {});
    /// These do nothing for what is not there.
    void editNode(const Action& action, DatasetId id, const std::function<void(DatasetNode&)>& change,
                  std::optional<Item> show = {});
    void editMetadata(const Action& action, Item item, const std::function<void(project::ResultMetadata&)>& change);
    void remove(const std::vector<Item>& items);
    /// An empty name gives the usual one back.
    void rename(Item item, const QString& name);
    /// The figure edits of a dataset, a result, or with no node the comparisons.
    [[nodiscard]] FigureOverrides overridesOf(Item item) const;
    void editOverrides(const QString& label, Item item, const std::function<void(FigureOverrides&)>& change);
    void editOverrides(const Action& action, Item item, const std::function<void(FigureOverrides&)>& change);

    /// Changes a node wherever in the history it has no data yet. Reading a file is no edit.
    void fillIn(DatasetId id, const std::function<void(DatasetNode&)>& change);
    /// Adds to a node as it is now what has been found out about it. That is no edit either, and nothing to save.
    void annotate(DatasetId id, const std::function<void(DatasetNode&)>& change);
    /// Changes a node as it is now, since its file has grown. That is no edit either, and the selection stays.
    void grow(DatasetId id, const std::function<void(DatasetNode&)>& change);
    /// True while changed() tells of that.
    [[nodiscard]] bool isGrowing() const { return m_isGrowing; }
    /// Starts a new history.
    void reset(State first, bool isSaved, Item show);

    /// Empty if there is nothing to undo, or to redo.
    [[nodiscard]] QString undoLabel() const { return m_place > 0 ? m_history[m_place].label : QString(); }
    [[nodiscard]] QString redoLabel() const
    {
        return m_place + 1 < m_history.size() ? m_history[m_place + 1].label : QString();
    }
    /// The nodes that Undo, or Redo, would take out.
    [[nodiscard]] std::vector<Item> removedBy(bool isUndo) const;
    void undo();
    void redo();

    /// Differs for any two states.
    [[nodiscard]] int revision() const { return m_history[m_place].revision; }
    void markSaved(int savedRevision);
    [[nodiscard]] bool isModified() const { return revision() != m_savedRevision; }

    [[nodiscard]] Status status(DatasetId id) const;
    void setStatus(DatasetId id, const Status& next);

    [[nodiscard]] Item current() const { return m_current; }
    /// Several results, with the current one among them; or none.
    [[nodiscard]] const std::vector<Item>& compared() const { return m_compared; }
    void setCurrent(Item item, std::vector<Item> with = {});

    /// It is dropped when the node's rows or columns become other ones.
    [[nodiscard]] Selection selection(DatasetId id) const;
    void setSelection(DatasetId id, const Selection& next);

    /// How the controls of an item's figures stand. That is no part of the project.
    [[nodiscard]] Settings viewsOf(Item item) const;
    void setView(Item item, const std::string& control, const std::string& value);

signals:
    /// No node that there has been so far can come back.
    void historyEnded();
    /// The state, or what is shown of it. Views tell what has changed by comparing pointers.
    void changed();
    /// By undo or redo, which brought back these nodes in another form than they had.
    void restored(const std::vector<DatasetId>& ids);
    void savedChanged();
    void statusChanged(DatasetId id);
    void selectionChanged(DatasetId id);

private:
    struct Snapshot {
        State state;
        QString label; ///< Of the action that led here.
        int action;
        int revision;
        Item shownBefore;
        Item shownAfter;
    };

    [[nodiscard]] bool has(Item item) const
    {
        return item.result != ResultId::None ? result(item) != nullptr : node(item.node) != nullptr;
    }
    void goTo(std::size_t place, Item show);
    void settle(const State& before, std::optional<Item> show);
    void trimHistory();

    std::deque<Snapshot> m_history;
    std::size_t m_place = 0;
    int m_savedRevision = 0;
    int m_lastRevision = 0;
    DatasetId m_lastDataset = DatasetId::None;
    ResultId m_lastResult = ResultId::None;
    bool m_isGrowing = false;
    Item m_current;
    std::vector<Item> m_compared;
    std::map<DatasetId, Status> m_statuses;
    std::map<DatasetId, Selection> m_selections;
    std::map<Item, Settings> m_views;
};

} // namespace spectau::ui
