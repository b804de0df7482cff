#include "ui/window/device_chooser.h"

#include "base/error.h"
#include "base/text.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/wording.h"

#include <QComboBox>
#include <QHBoxLayout>
#include <QSettings>

namespace spectau::ui {
namespace {

void fill(QComboBox& list, const device::Inventory& inventory)
{
    std::string advice = joined(inventory.advice, "\n");
    try {
        const device::Device chosen = device::chooseDevices(inventory, "auto").front();
        list.setItemText(0, chosen.isCpu ? "Automatic (CPU)" : "Automatic (GPU)");
        advice = chosen.name + "\n" + advice;
    } catch (const DeviceError& error) {
        list.setItemText(0, "None found");
        list.setItemIcon(0, icon("warning"));
        advice = forWindow(error.message()).toStdString();
    }
    list.setToolTip(toolTipOf(qText(trimmed(advice))));
    for (const device::Device& device : inventory.devices)
        list.addItem(qText((device.isCpu ? "CPU: " : "GPU: ") + device.name), QString::number(device.number));
    if (list.count() > 2)
        list.addItem("All together", "all");
}

} // namespace

DeviceChooser::DeviceChooser(Workbench& workbench, QWidget* parent) : QWidget(parent)
{
    auto* list = new QComboBox;
    list->setObjectName("device");
    list->setMinimumContentsLength(15);
    list->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    list->addItem("Automatic", "auto");
    QLabel* label = plainLabel("Device", "muted");
    label->setBuddy(list);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 0, 6, 0);
    layout->addStretch();
    layout->addWidget(label);
    layout->addWidget(list);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);

    // A device is remembered by its name, since its number may change with the drivers.
    constexpr const char* key = "device/name";
    connect(&workbench, &Workbench::devicesFound, list, [=, &workbench] {
        fill(*list, *workbench.devices());
        list->setCurrentIndex(std::max(0, list->findText(QSettings().value(key).toString())));
        workbench.runner().setDevice(list->currentData().toString().toStdString());
    });
    connect(list, &QComboBox::activated, &workbench, [=, &workbench] {
        workbench.runner().setDevice(list->currentData().toString().toStdString());
        QSettings().setValue(key, list->currentText());
    });
}

} // namespace spectau::ui
