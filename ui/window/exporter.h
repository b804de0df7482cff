#pragma once

#include "pipeline/export/export.h"
#include "ui/window/pages/page.h"

namespace spectau::ui {

/// Asks where, and writes or copies what a page shows.
class Exporter : public QObject {
    Q_OBJECT

public:
    Exporter(Workbench& workbench, QWidget* window) : QObject(window), m_workbench(workbench), m_window(window) {}

    void save(Page& page, Page::Content content);
    /// The points of the figure as CSV.
    void saveNumbers(Page& page, bool onlyInView);
    /// result.json and every table, as `spectau-cli --out` writes them.
    void saveAll(Item result);
    /// Asks where, and writes an export of the item that the page shows.
    void save(const pipeline::Export& what, Item item, Page& page);
    void saveRegions(DatasetId node);
    /// With a preview and the notes, from which it can be saved.
    void saveSheet(Item item);
    void showProjectReport();

    /// The figure as a picture, or the selected cells as text.
    void copy(Page& page);
    /// The points in view.
    void copyNumbers(Page& page);
    void copyCommand(Item result);

signals:
    void announced(const QString& message);

private:
    /// It may return what the file could not keep.
    using Write = std::function<Messages(const std::filesystem::path&, const std::stop_token&)>;

    [[nodiscard]] QString nameFor(const QString& part) const;
    /// Says so if a step of the node fails, since its data are then only partly prepared.
    [[nodiscard]] bool refusesData(DatasetId node) const;
    void exportFigure(FigurePane& pane);
    void saveReportOn(const std::vector<Item>& results, const QString& name, QWidget* parent);
    void saveTable(const QString& name, const std::function<Table()>& make);
    void writeInBackground(const std::filesystem::path& path, const Write& write);

    Workbench& m_workbench;
    QWidget* m_window;
};

} // namespace spectau::ui
