#pragma once

#include "ui/window/pages/page_content.h"

#include <QWidget>

class QHBoxLayout;
class QToolButton;

namespace spectau::ui {

/// One row above a page: its name, its answer, and a chip for each assumption. What has no room there, what was done,
/// and all the other numbers are behind its last button.
class Headline : public QWidget {
    Q_OBJECT

public:
    explicit Headline(QWidget* parent = nullptr);

    void setContent(const PageContent& content);
    /// At its far end.
    void append(QWidget* widget);

signals:
    void changeRequested(const QString& setting);
    /// The user has chosen an assumption's alternative.
    void alternativeChosen(const QString& setting, const QString& value);
    void adviceTaken();

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    /// Null if the assumption has no alternative.
    [[nodiscard]] QWidget* makeAlternative(const Message& assumption);
    [[nodiscard]] QWidget* makeChip(const Message& assumption);
    void showDetails();
    /// Hides the parts that have no room, from the least important on.
    void fit();

    PageContent m_content;
    QHBoxLayout* m_parts;
    QWidgetList m_byImportance;
    QToolButton* m_details;
};

} // namespace spectau::ui
