#pragma once

#include <QFrame>

#include <filesystem>

namespace spectau::ui {

/// Takes files that are dropped on any part of a window, and outlines the window while they hover.
class DropTarget : public QFrame {
    Q_OBJECT

public:
    explicit DropTarget(QWidget* window);

signals:
    void dropped(const std::vector<std::filesystem::path>& paths);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
};

} // namespace spectau::ui
