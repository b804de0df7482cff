#include "ui/window/pages/question_bar.h"

#include "ui/plot/model/figure.h"
#include "ui/widgets/appearance.h"

#include <QButtonGroup>
#include <QGridLayout>
#include <QLabel>
#include <QPushButton>
#include <QToolButton>

namespace spectau::ui {

QuestionBar::QuestionBar(const std::vector<pipeline::Question>& questions, QWidget* parent) : QFrame(parent)
{
    setObjectName("questions");
    setAccessibleName("What the file leaves open");
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(12, 5, 8, 5);
    grid->setVerticalSpacing(3);
    grid->setColumnStretch(1, 1);
    std::vector<QButtonGroup*> groups;
    for (const pipeline::Question& question : questions) {
        const auto line = int(groups.size());
        QButtonGroup* group = groups.emplace_back(new QButtonGroup(this));
        auto* row = new QHBoxLayout;
        row->setSpacing(3);
        for (const pipeline::Question::Answer& answer : question.answers) {
            auto* button = new QToolButton;
            button->setObjectName(qText(answer.label));
            button->setText(qText(answer.label));
            button->setProperty("role", "toggle");
            button->setCheckable(true);
            button->setChecked(group->buttons().isEmpty());
            group->addButton(button, int(group->buttons().size()));
            row->addWidget(button);
        }
        row->addStretch();
        grid->addLayout(row, line, 0);
        grid->addWidget(paragraph(qText(question.evidence)), line, 1);
    }
    auto* confirm = new QPushButton("Confirm");
    confirm->setObjectName("Confirm");
    confirm->setProperty("role", "primary");
    confirm->setToolTip("The file does not say, and rankings and paths depend on it");
    grid->addWidget(confirm, 0, 2, -1, 1, Qt::AlignVCenter);
    connect(confirm, &QPushButton::clicked, this, [=, this] {
        std::vector<pipeline::Question::Answer> answers;
        for (std::size_t i = 0; i < questions.size(); ++i)
            answers.push_back(questions[i].answers[std::size_t(groups[i]->checkedId())]);
        emit answered(answers);
    });
}

} // namespace spectau::ui
