#include "ui/window/drop_target.h"

#include <QApplication>
#include <QDropEvent>
#include <QMimeData>

namespace spectau::ui {

DropTarget::DropTarget(QWidget* window) : QFrame(window)
{
    setObjectName("dropOutline");
    setAttribute(Qt::WA_TransparentForMouseEvents);
    hide();
    window->setAcceptDrops(true);
    // The filter is the application's, since a text field would otherwise take a file's name for text.
    qApp->installEventFilter(this);
}

bool DropTarget::eventFilter(QObject* watched, QEvent* event)
{
    const QEvent::Type type = event->type();
    if (type == QEvent::DragLeave)
        hide();
    if ((type != QEvent::DragEnter && type != QEvent::DragMove && type != QEvent::Drop) || !watched->isWidgetType() ||
        static_cast<QWidget*>(watched)->window() != window())
        return false;

    auto* drag = static_cast<QDropEvent*>(event);
    std::vector<std::filesystem::path> paths;
    for (const QUrl& url : drag->mimeData()->urls())
        if (url.isLocalFile())
            paths.emplace_back(url.toLocalFile().toStdString());
    if (paths.empty())
        return false;
    drag->setDropAction(Qt::CopyAction); // Never a move, after which the source would delete the file.
    drag->accept();
    setGeometry(window()->rect().adjusted(2, 2, -2, -2));
    setVisible(type != QEvent::Drop);
    raise();
    if (type == QEvent::Drop)
        emit dropped(paths);
    return true;
}

} // namespace spectau::ui
