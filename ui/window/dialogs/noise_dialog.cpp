#include "ui/window/dialogs/noise_dialog.h"

#include "analyses/clock/generator.h"
#include "base/error.h"
#include "io/writers.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/parameter_form.h"
#include "ui/widgets/wording.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QPushButton>
#include <QVBoxLayout>

namespace spectau::ui {

void askForNoise(Datasets& datasets, QWidget* parent)
{
    const std::vector<Parameter> parameters = parametersOf<clock::NoiseParameters>();
    auto* dialog = new QDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Generate clock noise");
    dialog->setMinimumWidth(scaled(400));
    auto* form = new ParameterForm(ParameterForm::Labels::Beside);
    form->setParameters(parameters, {{"white-pm", "1e-11"}, {"white-fm", "1e-12"}, {"flicker-fm", "3e-14"}});
    QLabel* error = paragraph({}, "error");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->addButton("Generate", QDialogButtonBox::AcceptRole)->setObjectName("generate");
    auto* column = new QVBoxLayout(dialog);
    column->addWidget(paragraph("Each level is the Allan deviation of that noise at the sample interval.", "muted"));
    column->addWidget(form);
    column->addWidget(error);
    column->addWidget(buttons);

    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, [=, &datasets] {
        try {
            const auto noise = parsed<clock::NoiseParameters>(form->values());
            noise.check();
            datasets.openText(Action("Generate noise"), fmt::format("Generated noise {}", noise.seed),
                              fmt::format("noise-{}.dat", noise.seed),
                              [noise] { return io::stable32Of(clock::generateNoise(noise), {noise.sentence()}); });
            dialog->accept();
        } catch (const UsageError& fault) {
            error->setText(forWindow(fault.message(), parameters));
        }
    });
    dialog->open();
}

} // namespace spectau::ui
