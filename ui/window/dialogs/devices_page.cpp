#include "ui/window/dialogs/devices_page.h"

#include "base/error.h"
#include "base/text.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/wording.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QScrollArea>

namespace spectau::ui {
namespace {

QWidget* cardOf(const device::Device& device, std::size_t number, bool isAutomatic)
{
    auto* card = new QFrame;
    card->setProperty("role", "card");
    auto* form = new QFormLayout(card);
    form->setContentsMargins(12, 10, 12, 10);
    form->setHorizontalSpacing(16);
    QLabel* name = paragraph(qText(device.name));
    scaleFont(*name, 1.1, QFont::DemiBold);
    form->addRow(name);
    const std::string use = isAutomatic ? "Ready; this is what Automatic chooses" : "Ready";
    for (const auto& [label, value] : std::initializer_list<std::pair<const char*, std::string>>{
             {"State", use},
             {"Type", fmt::format("{}, {}", device.kind(), pluralise(device.units, "compute unit"))},
             {"Float64", device.hasDoubles ? "Yes" : "No, so clock statistics run on another device"},
             {"Memory", fmt::format("{} MB; at most {} MB in one piece", grouped(device.memory >> 20),
                                    grouped(device.largestBuffer >> 20))},
             {"Platform", device.platform},
             {"Driver", device.driver},
             {"Command line", fmt::format("--device {}", number)}})
        form->addRow(plainLabel(label, "muted"), paragraph(qText(value)));
    return card;
}

} // namespace

void showDevices(const device::Inventory& inventory, QWidget* window)
{
    auto* content = new QWidget;
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins({});
    column->setSpacing(10);
    const _cl_device_id* automatic = nullptr;
    try {
        automatic = device::chooseDevices(inventory, "auto").front().id;
    } catch (const DeviceError& error) {
        column->addWidget(paragraph(forWindow(error.message()), "error"));
    }
    for (std::size_t i = 0; i < inventory.devices.size(); ++i)
        column->addWidget(cardOf(inventory.devices[i], i, inventory.devices[i].id == automatic));
    for (const std::string& advice : inventory.advice)
        column->addWidget(paragraph(qText(advice)));
    column->addWidget(paragraph("Choose among them at the right of the tool bar. A GPU is listed here once its maker's "
                                "OpenCL driver is installed and Spectau has been started again.",
                                "muted"));
    column->addStretch();

    auto* scroller = new QScrollArea;
    scroller->setWidget(content);
    scroller->setWidgetResizable(true);
    scroller->setFrameShape(QFrame::NoFrame);
    scroller->setAccessibleName("Devices");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    auto* dialog = new QDialog(window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Devices");
    dialog->resize(scaled(620), scaled(inventory.devices.size() > 1 ? 560 : 360));
    auto* layout = new QVBoxLayout(dialog);
    layout->setContentsMargins(16, 16, 16, 12);
    layout->addWidget(scroller, 1);
    layout->addWidget(buttons);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    dialog->open();
}

} // namespace spectau::ui
