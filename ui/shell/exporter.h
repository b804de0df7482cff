#pragma once

#include "ui/jobs/jobs.h"
#include "ui/shell/page.h"

#include <QFileDialog>

namespace spectau::ui {

/// Asks where, and writes what a page shows.
class Exporter : public QObject {
    Q_OBJECT

public:
    Exporter(Jobs& jobs, QWidget* window);

    void save(const Page& page, Page::Content content);

    /// result.json and every table, as `spectau-cli --out` writes them.
    void saveAll(const Page& page);

    /// The figure as a picture, or the selected cells as text.
    void copy(const Page& page);

signals:
    void announced(const QString& message);

private:
    using Write = std::function<void(const std::filesystem::path&)>;

    /// A name with no ending gets that of the chosen filter.
    void ask(const QString& title, const QString& name, const QStringList& filters, const Write& write);
    [[nodiscard]] QFileDialog* makeDialog(const QString& title);
    void writeInBackground(const std::filesystem::path& path, const Write& write);
    void complain(const QString& message);

    Jobs& m_jobs;
    QWidget* m_window;
};

} // namespace spectau::ui
