#pragma once

#include "ui/present/presentation.h"

#include <QObject>

#include <map>

namespace spectau::ui {

struct OpenData {
    catalog::Loaded loaded;
    Presentation presentation;
    Proposal proposal;
};

struct OpenResult {
    catalog::Outcome outcome;
    Presentation presentation;
};

/// A recipe's parameters and steps together, as the form holds them.
[[nodiscard]] Settings settingsOf(const catalog::Recipe& recipe);

/// A file in the window, with what has been computed from it.
struct Entry {
    catalog::Source source;
    std::shared_ptr<const OpenData> data = {}; ///< Null until it has been read. A later failure leaves it as it was.
    std::map<int, std::shared_ptr<const OpenResult>> results = {};
    bool isLoading = false;
    QString error = {}; ///< Of the last attempt to read or to analyse it.

    [[nodiscard]] QString name() const { return qText(source.path.filename().string()); }
};

/// An entry, or with `result` one of its results. Ids start at 1, and are never used twice.
struct Item {
    int entry = 0;
    int result = 0;

    bool operator==(const Item&) const = default;
};

/// What is open, and which of it is shown. Views listen to this, and not to each other.
class Document : public QObject {
    Q_OBJECT

public:
    using QObject::QObject;

    [[nodiscard]] const std::map<int, Entry>& entries() const { return m_entries; }

    /// Null if it has been removed.
    [[nodiscard]] const Entry* entry(int id) const;
    [[nodiscard]] std::shared_ptr<const OpenResult> result(Item item) const;
    [[nodiscard]] Item current() const { return m_current; }

    int add(catalog::Source source);

    /// Does nothing if the entry has been removed.
    void change(int id, const std::function<void(Entry&)>& edit);
    Item addResult(int entryId, std::shared_ptr<const OpenResult> result);
    void remove(Item item);
    void setCurrent(Item item);

signals:
    /// The entry was added, changed or removed.
    void entryChanged(int id);
    void currentChanged();

private:
    std::map<int, Entry> m_entries;
    Item m_current;
    int m_lastId = 0;
};

} // namespace spectau::ui
