#pragma once

#include "ui/shell/main_window.h"

#include <QApplication>
#include <QTemporaryDir>

namespace spectau::test {

/// An application with no display, whose settings and files are its own and go with it.
class OffscreenApplication {
public:
    OffscreenApplication(int& argc, char** argv);

private:
    QTemporaryDir m_home;
    std::unique_ptr<QApplication> m_application;
};

/// Uses the real window as a person would: by drops, clicks and keys. It throws if a widget is not there.
class Driver {
public:
    Driver();

    [[nodiscard]] ui::MainWindow& window() { return m_window; }
    [[nodiscard]] ui::Document& document() { return m_window.workbench().document(); }

    /// The visible widget, or the action, of that type and name.
    template <typename T>
    [[nodiscard]] T& find(const QString& name = {})
    {
        for (T* found : m_window.findChildren<T*>(name))
            if (!found->isWidgetType() || qobject_cast<QWidget*>(found)->isVisible())
                return *found;
        throw std::runtime_error("the window shows no " + std::string(T::staticMetaObject.className()) + " " +
                                 name.toStdString());
    }

    /// On the window, or on one of its widgets.
    void drop(const std::vector<std::filesystem::path>& files, QWidget* target = nullptr);
    void waitForJobs();
    void click(const QString& name);
    void trigger(const QString& action);
    void type(const QString& field, const QString& text);
    void choose(const QString& field, const QString& value);
    void showTab(const QString& title);

    /// Answers the file dialog that is open.
    void saveAs(const std::filesystem::path& path);

    /// The text of every visible label, one to a line.
    [[nodiscard]] QString visibleText();

private:
    ui::MainWindow m_window;
};

} // namespace spectau::test
