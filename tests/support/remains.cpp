#include "support/remains.h"

#include "support/heap.h"

#include <QApplication>
#include <QClipboard>
#include <QPixmapCache>

#include <filesystem>

namespace spectau::test {

Remains remains()
{
    QApplication::clipboard()->clear();
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    QPixmapCache::clear();
    return {QApplication::allWidgets().size(), heapBytes(),
            std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {})};
}

} // namespace spectau::test
