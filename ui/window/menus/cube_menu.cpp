// The menu of what only cubes can do.

#include "pipeline/export/result_files.h"
#include "ui/window/docks/jobs_panel.h"
#include "ui/window/menus/menus.h"

#include <QMenu>

namespace spectau::ui {

void Menus::addCubeMenu()
{
    QMenu* menu = addMenuOf(Kind::Cube, "C&ube");
    add(menu, "Choose the &rank", {}, Needs::Cube, [this] { m_workbench.runner().run(current().node, "ranks", {}); });
    add(menu, "C&ontinue this factorisation", {}, Needs::Factors, [this] { continueFactorisation(); });

    menu->addSeparator();
    addRegionCommands(menu);
    m_selection->addAction(
        add(menu, "Use the selection as white", {}, Needs::Image, [this] { takeSelectionAsWhite(); }));
    addExportsOf(Kind::Cube, menu);
}

void Menus::takeSelectionAsWhite()
{
    const Ranges pixels = selectedPixelsOfWhole();
    if (pixels.empty())
        return;
    const DatasetId id = current().node;
    pipeline::Steps steps = m_document.node(id)->steps;
    auto step = std::ranges::find(steps, "references", &pipeline::StepUse::name);
    if (step == steps.end())
        step = steps.insert(std::ranges::find_if_not(steps,
                                                     [](const pipeline::StepUse& use) {
                                                         return isOneOf(use.name, {"axes", "wavelengths"});
                                                     }),
                            {"references"});
    step->isOn = true;
    step->settings.erase("white");
    step->settings["white-pixels"] = textOf(pixels);
    m_workbench.datasets().setSteps(id, steps, "Use the selection as white");
    m_document.setSelection(id, {});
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
