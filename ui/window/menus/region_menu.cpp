// The commands that draw, edit and name the regions of an image.

#include "ui/figures/cube/regions.h"
#include "ui/window/docks/jobs_panel.h"
#include "ui/window/exporter.h"
#include "ui/window/menus/menus.h"

#include <QInputDialog>
#include <QMenu>

namespace spectau::ui {
namespace {

/// A region's list of pixels, with some pixels added or taken out.
std::string withPixelsSet(const std::string& list, const Ranges& pixels, bool areIn, const ImageFrame& frame)
{
    const ImageFrame whole(frame.wholeRows(), frame.wholeColumns());
    std::vector<std::uint8_t> marks =
        marksOf(drawnRegions({{{}, list}}, whole)[0].pixels, whole.wholeRows() * whole.wholeColumns());
    for (const Range range : pixels)
        std::fill_n(&marks[range.begin], range.size(), areIn ? 1 : 0);
    return textOf(rangesOf(marks));
}

QInputDialog* regionDialog(QWidget* parent, const QString& title, const QString& label)
{
    auto* dialog = new QInputDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(title);
    dialog->setLabelText(label);
    return dialog;
}

/// A semicolon would end the region in a command.
std::string regionNameFrom(QString typed)
{
    return typed.replace(';', ',').trimmed().toStdString();
}

} // namespace

void Menus::addRegionCommands(QMenu* menu)
{
    m_selection->addSeparator();
    m_selection->addActions(
        {add(menu, "Add the s&election to a region…", {"Ctrl+B"}, Needs::Image, [this] { askForRegion(); }),
         add(menu, "&Take the selection out of the regions", {"Ctrl+Shift+B"}, Needs::Image,
             [this] { removeFromRegions(); })});
    QMenu* regions = menu->addMenu("Re&gions");
    regions->setObjectName("Regions");
    connect(menu, &QMenu::aboutToShow, regions, [this, regions] { listRegions(regions); });
    add(menu, "&Measure the regions", {}, Needs::Image,
        [this] { m_workbench.runner().run(current().node, "regions", {}); });
    add(menu, "&Classify from the regions", {}, Needs::Image, [this] {
        m_workbench.runner().run(current().node, "classify",
                                 DatasetNode(*m_document.node(current().node)).parameters["classify"]);
    });
    add(menu, "Save the regions' spectra as a &library…", {}, Needs::Image,
        [this] { m_window.m_exporter->saveRegions(current().node); });
}

void Menus::listRegions(QMenu* menu)
{
    qDeleteAll(menu->findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
    const DatasetId id = current().node;
    const std::shared_ptr<const DatasetNode> node = has(Needs::Image) ? m_document.node(id) : nullptr;
    for (const Region& region :
         node ? drawnRegions(node->regions(), node->image()->imageFrame()) : std::vector<Region>()) {
        QMenu* own = menu->addMenu(qText(region.name).replace('&', "&&"));
        own->addAction("&Select its pixels", this, [=, this, count = node->countOf(Domain::Rows)] {
            m_document.setSelection(id, {Domain::Rows, IndexSet(marksOf(region.pixels, count))});
        });
        own->addAction("Re&name…", this, [this, name = region.name] { askToRenameRegion(name); });
        own->addAction("&Remove", this,
                       [=, this] { editRegions("Remove region", id, [&](Settings& all) { all.erase(region.name); }); });
    }
    menu->setEnabled(!menu->isEmpty());
}

Ranges Menus::selectedPixelsOfWhole()
{
    const IndexSet pixels = m_document.selection(current().node)[Domain::Rows];
    if (pixels.count() == 0)
        m_window.m_jobs->showMessage("First select pixels on the image: with Select or Lasso, or by a Shift-click");
    return m_document.node(current().node)
        ->image()
        ->imageFrame()
        .toWhole({pixels.ranges().begin(), pixels.ranges().end()});
}

void Menus::editRegions(const QString& label, DatasetId id, const std::function<void(Settings&)>& change)
{
    if (const std::shared_ptr<const DatasetNode> node = m_document.node(id); node && node->image())
        m_document.editOverrides(label, {id}, [&](FigureOverrides& overrides) {
            Settings& regions = overrides[regionsKeyOf(*node->image())];
            change(regions);
            std::erase_if(regions, [](const auto& region) { return region.second.empty(); });
        });
}

void Menus::askForRegion()
{
    const Ranges pixels = selectedPixelsOfWhole();
    if (pixels.empty())
        return;
    const DatasetId id = current().node;
    const Settings regions = m_document.node(id)->regions();
    QInputDialog* dialog = regionDialog(&m_window, "Add to a region",
                                        regions.empty() ? "The name of the region, such as a class"
                                                        : "The name of a new region, or one to add to");
    QStringList names{QString("Region %1").arg(regions.size() + 1)};
    for (const auto& region : regions)
        names << qText(region.first);
    dialog->setComboBoxItems(names);
    dialog->setComboBoxEditable(true);
    connect(dialog, &QInputDialog::textValueSelected, this,
            [=, this, frame = m_document.node(id)->image()->imageFrame()](const QString& typed) {
                const std::string name = regionNameFrom(typed);
                if (name.empty())
                    return;
                editRegions("Add to " + qText(name), id,
                            [&](Settings& all) { all[name] = withPixelsSet(all[name], pixels, true, frame); });
                m_document.setSelection(id, {});
            });
    dialog->open();
}

void Menus::removeFromRegions()
{
    const Ranges pixels = selectedPixelsOfWhole();
    const DatasetId id = current().node;
    const ImageFrame frame = m_document.node(id)->image()->imageFrame();
    editRegions("Take pixels out of the regions", id, [&](Settings& all) {
        for (auto& [name, list] : all)
            list = withPixelsSet(list, pixels, false, frame);
    });
    m_document.setSelection(id, {});
}

void Menus::askToRenameRegion(const std::string& name)
{
    const DatasetId id = current().node;
    QInputDialog* dialog =
        regionDialog(&m_window, "Rename the region", "Its new name. With that of another region, it joins that one");
    dialog->setTextValue(qText(name));
    connect(dialog, &QInputDialog::textValueSelected, this,
            [=, this, frame = m_document.node(id)->image()->imageFrame()](const QString& typed) {
                const std::string next = regionNameFrom(typed);
                editRegions("Rename region", id, [&](Settings& all) {
                    if (next.empty() || !all.contains(name))
                        return;
                    const Ranges pixels =
                        drawnRegions({{name, all.extract(name).mapped()}}, {frame.wholeRows(), frame.wholeColumns()})[0]
                            .pixels;
                    all[next] = withPixelsSet(all[next], pixels, true, frame);
                });
            });
    dialog->open();
}

} // namespace spectau::ui
