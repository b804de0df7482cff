#pragma once

#include "support/files.h"
#include "ui/window/main_window.h"

#include <fmt/core.h>

#include <QApplication>

namespace spectau::test {

/// An application with no display, whose settings and files are its own and go with it.
class OffscreenApplication {
public:
    OffscreenApplication(int& argc, char** argv);

private:
    QTemporaryDir m_home;
    std::unique_ptr<QApplication> m_application;
};

/// The synthetic examples, written once for the process.
struct Samples {
    std::filesystem::path cube, genes, graph, clock;
};

[[nodiscard]] const Samples& samples();

/// Uses the real window as a person would: by drops, clicks and keys. It throws if a widget is not there.
/// What it does returns when the window has settled, but only open() and the answers to dialogs wait for jobs.
class Driver {
public:
    Driver();

    [[nodiscard]] ui::MainWindow& window() { return m_window; }
    [[nodiscard]] ui::Document& document() { return m_window.workbench().document(); }
    /// What is shown.
    [[nodiscard]] const ui::DatasetNode& node() { return *document().node(document().current().node); }
    [[nodiscard]] const ui::ResultNode& result();
    [[nodiscard]] const pipeline::AnalysisRecord& record() { return result().record(); }
    [[nodiscard]] ui::FigureView& view() { return m_window.page()->figure()->view(); }
    [[nodiscard]] ui::TableView& table() { return m_window.page()->table()->view(); }
    [[nodiscard]] ui::Selection selection() { return document().selection(document().current().node); }

    /// The visible widget, or the action, of that type and name. "outer/name" seeks within another widget, and an
    /// open dialog goes before the window.
    template <typename T>
    [[nodiscard]] T& find(const QString& name = {})
    {
        return static_cast<T&>(findObject(name, T::staticMetaObject));
    }

    /// On the window, or on one of its widgets.
    void drop(const std::vector<std::filesystem::path>& files, QWidget* target = nullptr);
    /// Drops them, and waits.
    void open(const std::vector<std::filesystem::path>& files);
    void waitForJobs();
    void click(const QString& name);
    void trigger(const QString& action);
    void press(const QString& keys);
    void type(const QString& field, const QString& text);
    void choose(const QString& field, const QString& value);
    void showTab(const QString& title, const QString& tabs = "tabs");
    /// A row of the project tree, from 0, with results counted.
    void clickRow(int row, Qt::KeyboardModifiers modifiers = {});
    /// Through these places of a panel's plot, each given as shares of it from its top left.
    static void drag(ui::FigureView& view, std::size_t panel, const QList<QPointF>& shares,
                     Qt::KeyboardModifiers modifiers = {});

    /// Answers the file dialog that is open.
    void giveFiles(const std::vector<std::filesystem::path>& paths);
    void giveFile(const std::filesystem::path& path) { giveFiles({path}); }
    /// Presses the button with this text in the message box that is open, and returns its message.
    QString answer(const QString& button);
    /// Through the export dialog, as that proposes it.
    void exportFigure(const std::filesystem::path& path);

    /// The text of every visible label, one to a line.
    [[nodiscard]] QString visibleText();

private:
    [[nodiscard]] QObject& findObject(const QString& path, const QMetaObject& type);
    void afterDialog();

    ui::MainWindow m_window;
};

} // namespace spectau::test
