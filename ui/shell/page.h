#pragma once

#include "ui/document/document.h"

#include <QFrame>

class QTabWidget;

namespace spectau::ui {

class FigureView;
class TableView;

/// A dataset or a result: its key numbers, its warnings, and tabs. A file that has not been read shows why.
class Page : public QFrame {
    Q_OBJECT

public:
    enum class Content : std::uint8_t { Nothing, Figure, Table, Report };

    Page(const Entry& entry, std::shared_ptr<const OpenResult> result, QWidget* parent = nullptr);

    [[nodiscard]] const std::shared_ptr<const OpenData>& openData() const { return m_data; }
    [[nodiscard]] const std::shared_ptr<const OpenResult>& result() const { return m_result; }

    /// What the current tab holds; where it holds both, a table that has the focus goes before the figure.
    [[nodiscard]] Content content() const;

    /// That of the current tab, else the page's main one. Null if there is none.
    [[nodiscard]] FigureView* figure() const;
    [[nodiscard]] TableView* table() const;

signals:
    void exportRequested(spectau::ui::Page::Content content);
    void changeRequested(const QString& setting);

private:
    void showMessage(const Entry& entry);
    void addHeader(const QString& title, const Facts& facts, const Notices& notices);
    [[nodiscard]] QWidget* figuresOf(const Presentation& presentation);
    void addTables(const Presentation& presentation);
    [[nodiscard]] Notices resultNotices() const;

    std::shared_ptr<const OpenData> m_data;
    std::shared_ptr<const OpenResult> m_result;
    QTabWidget* m_tabs = nullptr;
};

} // namespace spectau::ui
