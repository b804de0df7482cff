#include "ui/window/pages/view_maker.h"

#include "ui/widgets/wording.h"

#include <QPointer>

namespace spectau::ui {

void ViewMaker::make(const Figure& figure, const Settings& settings, const Settings& kept)
{
    m_waiting = [=] { return remade(figure, settings, kept); };
    startWaiting();
}

void ViewMaker::startWaiting()
{
    if (m_isBusy || !m_waiting)
        return;
    m_isBusy = true;
    const QPointer self(this);
    const auto goOn = [self] {
        if (self) {
            self->m_isBusy = false;
            self->startWaiting();
        }
    };
    const auto work = [=, make = std::exchange(m_waiting, {})](const JobControl&) -> Jobs::Delivery {
        return [=, figure = make()] {
            if (self)
                emit self->made(figure);
            goOn();
        };
    };
    const auto fail = [=](const Message& message) {
        if (self)
            emit self->failed(forWindow(message));
        goOn();
    };
    m_jobs.submit({.lane = Jobs::Lane::Quick, .work = work, .onFailure = fail, .onCancel = goOn});
}

} // namespace spectau::ui
