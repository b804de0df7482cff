#include "ui/window/dialogs/fields_dialog.h"

#include "ui/widgets/appearance.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QGridLayout>
#include <QLineEdit>

namespace spectau::ui {

void editFields(std::vector<project::Field> fields, QWidget* parent,
                const std::function<void(const std::vector<project::Field>&)>& use)
{
    if (fields.empty())
        fields = {{"Device", ""}, {"Serial number", ""}, {"Operator", ""}};
    fields.resize(fields.size() + 3);

    auto* dialog = new QDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Fields");
    dialog->setMinimumWidth(scaled(460));
    auto* grid = new QGridLayout(dialog);
    grid->setColumnStretch(0, 2);
    grid->setColumnStretch(1, 3);
    grid->addWidget(paragraph("These head the sheet and the report. A field with no value is left out.", "muted"), 0, 0,
                    1, 2);
    QList<QLineEdit*> lines;
    for (int row = 1; const auto& [name, value] : fields) {
        for (const bool isName : {true, false}) {
            auto* line = lines.emplace_back(new QLineEdit(qText(isName ? name : value)));
            line->setObjectName(QString(isName ? "name %1" : "value %1").arg(row));
            line->setAccessibleName(line->objectName());
            line->setPlaceholderText(isName ? "Another field" : "");
            if (isName && !name.empty()) // Tab goes from one value to the next.
                line->setFocusPolicy(Qt::ClickFocus);
            grid->addWidget(line, row, isName ? 0 : 1);
        }
        ++row;
    }
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    grid->addWidget(buttons, grid->rowCount(), 0, 1, 2);
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    QObject::connect(dialog, &QDialog::accepted, dialog, [=] {
        std::vector<project::Field> typed;
        for (qsizetype i = 0; i < lines.size(); i += 2)
            if (!(lines[i]->text() + lines[i + 1]->text()).trimmed().isEmpty())
                typed.push_back(
                    {lines[i]->text().trimmed().toStdString(), lines[i + 1]->text().trimmed().toStdString()});
        use(typed);
    });
    lines[1]->setFocus();
    dialog->open();
}

} // namespace spectau::ui
