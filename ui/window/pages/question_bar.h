#pragma once

#include "pipeline/questions.h"

#include <QFrame>

namespace spectau::ui {

/// What a file leaves open, with the evidence. The likeliest answers are chosen, so one click confirms them.
class QuestionBar : public QFrame {
    Q_OBJECT

public:
    explicit QuestionBar(const std::vector<pipeline::Question>& questions, QWidget* parent = nullptr);

signals:
    void answered(const std::vector<spectau::pipeline::Question::Answer>& answers);
};

} // namespace spectau::ui
