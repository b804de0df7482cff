#pragma once

#include "ui/document/workbench.h"
#include "ui/widgets/prompts.h"

class QWidget;

namespace spectau::ui {

/// The questions around opening, saving and closing a project.
class ProjectPrompts : public QObject {
    Q_OBJECT

public:
    ProjectPrompts(Workbench& workbench, QWidget* window);

    /// Data files are added. A project takes the place of the one that is open.
    void open(const Paths& paths);
    void askToOpen();
    /// It asks where if the project has no file yet. `then` is called once it is saved.
    void save(const std::function<void()>& then = {});
    void saveAs(const std::function<void()>& then = {});
    /// Calls `proceed` at once if nothing would be lost; else after the user has saved the work or given it up.
    void beforeClosing(const std::function<void()>& proceed);
    /// The same, if removing these would end an analysis, which Undo does not bring back.
    void beforeRemoving(const std::vector<Item>& items, const std::function<void()>& proceed);
    void remove(const std::vector<Item>& items);

    /// A bar that offers the work of windows that were killed, one after another. It is hidden while there is none.
    [[nodiscard]] QWidget* makeRecoveryBar();

private:
    void askToOverwrite(const std::function<void()>& then);
    void askToGiveUp(const QString& question, const QString& giveUp, const std::function<void()>& proceed);

    Workbench& m_workbench;
    QWidget* m_window;
};

} // namespace spectau::ui
