#include "ui/window/dialogs/record_dialog.h"

#include "base/error.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/parameter_form.h"
#include "ui/widgets/wording.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QDir>
#include <QPushButton>
#include <QVBoxLayout>

namespace spectau::ui {
namespace {

struct RecordingParameters {
    std::string stream;
    std::optional<std::int64_t> baud;
    std::string file;

    void describe(Describer& describer)
    {
        std::vector<Choice> ports;
        for (const std::filesystem::path& port : system::serialPorts())
            ports.push_back({port.string(), port.string()});
        describer.add(stream, {"stream", "Port or pipe", "Such as /dev/ttyUSB0, or a named pipe"})
            .proposing(ports)
            .required(ports.empty() ? "/dev/ttyUSB0" : ports[0].name);
        describer.add(baud, {"baud", "Speed (baud)", "Such as 9600 or 115200, with 8 bits and no parity"})
            .unset("as it is");
        describer.add(file, {"record-to", "Keep in", "A new file, which gets the readings as they come"})
            .required(QDir::homePath().toStdString() + "/" + system::nameForRecording());
    }
};

} // namespace

void askToRecord(Follower& follower, QWidget* parent, const std::filesystem::path& proposed)
{
    const std::vector<Parameter> parameters = parametersOf<RecordingParameters>();
    auto* dialog = new QDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Record from a port or a pipe");
    dialog->setMinimumWidth(scaled(480));
    auto* form = new ParameterForm(ParameterForm::Labels::Beside);
    form->setParameters(parameters, proposed.empty() ? Settings() : Settings{{"stream", proposed.string()}});
    QLabel* error = paragraph({}, "error");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->addButton("Record", QDialogButtonBox::AcceptRole)->setObjectName("record");
    auto* column = new QVBoxLayout(dialog);
    column->addWidget(paragraph(
        "The readings go to a file as they come, and the plots follow it. Turn off Follow the file to stop.", "muted"));
    column->addWidget(form);
    column->addWidget(error);
    column->addWidget(buttons);

    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, [=, &follower] {
        try {
            const auto wanted = parsed<RecordingParameters>(completed(parameters, form->values()));
            follower.record(wanted.stream, std::filesystem::absolute(wanted.file), wanted.baud);
            dialog->accept();
        } catch (const Error& fault) {
            error->setText(forWindow(fault.message(), parameters));
        }
    });
    dialog->open();
}

} // namespace spectau::ui
