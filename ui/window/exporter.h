#pragma once

#include "pipeline/export/cube_exports.h"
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
    /// A clock record as its steps leave it.
    void saveRecord(DatasetId node);
    /// A cube as its steps leave it, or a part of one of its results.
    void saveCube(Item item, pipeline::CubePart part);
    void savePins(DatasetId node);
    void saveTrees(Item result);
    /// As its steps leave it, with the values of all its results that are up to date.
    void saveGraph(DatasetId node, Page& page);
    /// With a preview and the notes, from which it can be saved.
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
    using Write = std::function<Notices(const std::filesystem::path&, const std::stop_token&)>;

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
