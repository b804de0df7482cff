#pragma once

#include "ui/document/document.h"

#include <QTreeWidget>

namespace spectau::ui {

/// The left dock: the open files, each with its results.
class ProjectTree : public QTreeWidget {
    Q_OBJECT

public:
    explicit ProjectTree(Document& document, QWidget* parent = nullptr);

private:
    void rebuild();
    void selectCurrent();

    Document& m_document;
};

} // namespace spectau::ui
