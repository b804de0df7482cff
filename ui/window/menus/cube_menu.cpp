// The menu of what only cubes can do.

#include "pipeline/export/result_files.h"
#include "ui/window/docks/jobs_panel.h"
#include "ui/window/exporter.h"
#include "ui/window/menus/menus.h"

#include <QInputDialog>
#include <QMenu>

namespace spectau::ui {

void Menus::addCubeMenu()
{
    Exporter& exporter = *m_window.m_exporter;
    QMenu* menu = addMenuOf(Kind::Cube, "C&ube");
    add(menu, "Choose the &rank", {}, Needs::Cube, [this] { m_workbench.runner().run(current().node, "ranks", {}); });
    add(menu, "C&ontinue this factorisation", {}, Needs::Factors, [this] { continueFactorisation(); });

    menu->addSeparator();
    m_selection->addSeparator();
    m_selection->addAction(add(menu, "&Pin the selected pixels…", {"Ctrl+B"}, Needs::Image, [this] { askToPin(); }));
    QMenu* pins = menu->addMenu("Remo&ve a pin");
    connect(menu, &QMenu::aboutToShow, pins, [this, pins] {
        pins->clear();
        const DatasetId id = current().node;
        const std::string key = has(Needs::Image) ? pinsKeyOf(*m_document.node(id)->data->prepared.data) : "";
        for (const auto& pin : key.empty() ? Settings() : Settings(m_document.overridesOf({id})[key]))
            pins->addAction(qText(pin.first).replace('&', "&&"), this, [=, this, name = pin.first] {
                m_document.editOverrides("Remove pin", {id},
                                         [&](FigureOverrides& overrides) { overrides[key].erase(name); });
            });
        pins->setEnabled(!pins->isEmpty());
    });
    add(menu, "Save the pins as a &library…", {}, Needs::Image, [&] { exporter.savePins(current().node); });
    addExportsOf(Kind::Cube, menu);
}

void Menus::askToPin()
{
    const DatasetId id = current().node;
    const IndexSet pixels = m_document.selection(id)[Domain::Rows];
    if (pixels.count() == 0)
        return m_window.m_jobs->showMessage(
            "Shift-click a pixel, or draw a region with Select or Lasso, and then pin it");
    const std::string key = pinsKeyOf(*m_document.node(id)->data->prepared.data);
    auto* dialog = new QInputDialog(&m_window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Pin");
    dialog->setLabelText("The name of its spectrum");
    dialog->setTextValue(QString("%1 %2")
                             .arg(pixels.count() > 1 ? "Region" : "Pixel")
                             .arg(m_document.overridesOf({id})[key].size() + 1));
    connect(dialog, &QInputDialog::textValueSelected, this, [=, this](const QString& name) {
        if (name.trimmed().isEmpty() || !m_document.node(id))
            return;
        m_document.editOverrides("Pin " + name, {id}, [&](FigureOverrides& overrides) {
            overrides[key][name.trimmed().toStdString()] = pixels.text();
        });
        m_document.setSelection(id, {});
    });
    dialog->open();
}

void Menus::continueFactorisation()
{
    const DatasetId id = current().node;
    const pipeline::AnalysisRecord record = m_document.result(current())->record();
    const auto work = [=, this](const JobControl&) -> Jobs::Delivery {
        const std::filesystem::path folder =
            system::cacheDirectory() / "starts" / io::sha256Of(pipeline::jsonOf(record)).substr(0, 16);
        pipeline::writeResult(record, folder);
        Settings parameters = record.recipe.parameters;
        parameters["start"] = folder.string();
        parameters.erase("restarts");
        return [=, this] { m_workbench.runner().run(id, "ntf", parameters); };
    };
    if (record.recipe.analysis != "ntf")
        return m_window.m_jobs->showMessage("An unmixing by a library is exact, so there is nothing to continue");
    m_workbench.jobs().submit(
        {.lane = Jobs::Lane::Quick,
         .work = work,
         .onFailure = [this](const Message& message) { complain(&m_window, "It was not continued", message); },
         .node = id});
}

} // namespace spectau::ui
