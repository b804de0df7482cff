#include "ui/window/docks/jobs_panel.h"

#include "ui/widgets/appearance.h"
#include "ui/widgets/wording.h"
#include "ui/window/docks/convergence_curve.h"

#include <QMessageBox>
#include <QPainter>
#include <QProgressBar>
#include <QPushButton>
#include <QVBoxLayout>

namespace spectau::ui {
namespace {

constexpr std::size_t mostRows = 3;
constexpr int rowHeight = 28;

/// It takes the room that there is, and leaves out the middle of a text that needs more, or first its clauses.
class ShrinkingLabel : public QLabel {
public:
    ShrinkingLabel(const QString& text, const char* role, bool hasClauses = false) : m_hasClauses(hasClauses)
    {
        setTextFormat(Qt::PlainText);
        setText(text);
        setProperty("role", role);
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override
    {
        const auto fits = [this](const QString& text) { return fontMetrics().horizontalAdvance(text) < width(); };
        QPainter(this).drawText(
            rect(), Qt::AlignVCenter,
            m_hasClauses ? fontMetrics().elidedText(shortenedByClauses(text(), fits), Qt::ElideRight, width())
                         : fontMetrics().elidedText(text(), Qt::ElideMiddle, width()));
    }

private:
    bool m_hasClauses;
};

} // namespace

JobsPanel::JobsPanel(Jobs& jobs, QWidget* parent)
    : QWidget(parent), m_jobs(jobs), m_rows(new QVBoxLayout(this)),
      m_message(new ShrinkingLabel("No jobs running", "muted")), m_waiting(plainLabel({}, "muted"))
{
    m_message->setObjectName("status");
    m_message->setFixedHeight(scaled(rowHeight));
    m_rows->setContentsMargins(12, 2, 12, 2);
    m_rows->setSpacing(0);
    m_rows->addWidget(m_message);
    m_rows->addWidget(m_waiting);
    connect(&jobs, &Jobs::added, this, &JobsPanel::addRow);
    connect(&jobs, &Jobs::foundLong, this, [this](JobId id, const Message& message) {
        auto* box = new QMessageBox(QMessageBox::Warning, "A long analysis", forWindow(message), QMessageBox::NoButton,
                                    window());
        box->setAttribute(Qt::WA_DeleteOnClose);
        box->addButton("Let it run", QMessageBox::AcceptRole);
        connect(box->addButton("Cancel it", QMessageBox::RejectRole), &QPushButton::clicked, this,
                [this, id] { m_jobs.cancel(id); });
        box->open();
    });
    connect(&jobs, &Jobs::ended, this, [this](JobId id) {
        if (const auto row = m_widgets.extract(id)) {
            row.mapped()->hide();
            row.mapped()->deleteLater();
            showRows();
        }
    });
    showRows();
}

void JobsPanel::showMessage(const QString& message)
{
    m_message->setText(message);
    m_sinceMessage.start();
}

void JobsPanel::addRow(JobId id, const QString& title, bool canStopAndKeep)
{
    auto* row = m_widgets[id] = new QWidget;
    auto* bar = new QProgressBar;
    bar->setTextVisible(false);
    bar->setAccessibleName("Progress of " + title);
    QLabel* detail = new ShrinkingLabel("waiting", "muted", true);
    auto* keep = new QPushButton("Stop and keep");
    keep->setObjectName("stopAndKeep");
    keep->setToolTip("End the analysis now, with the result so far");
    auto* cancel = new QPushButton("Cancel");
    cancel->setObjectName("cancel");

    auto* line = new QHBoxLayout(row);
    line->setContentsMargins({});
    line->setSpacing(12);
    line->addWidget(new ShrinkingLabel(title, ""), 7);
    line->addWidget(bar, 2);
    auto* curve = new ConvergenceCurve;
    auto* news = new QHBoxLayout; // The curve widens at the cost of the text alone.
    news->addWidget(curve);
    news->addWidget(detail, 1);
    line->addLayout(news, 15);
    line->addWidget(keep);
    line->addWidget(cancel);
    QSizePolicy policy = keep->sizePolicy();
    policy.setRetainSizeWhenHidden(true); // So that the bars of all rows line up.
    keep->setSizePolicy(policy);
    keep->setVisible(canStopAndKeep);
    row->setFixedHeight(scaled(rowHeight));
    m_rows->insertWidget(m_rows->count() - 1, row);

    connect(keep, &QPushButton::clicked, this, [this, id, keep] {
        keep->setEnabled(false);
        m_jobs.stopAndKeep(id);
    });
    connect(cancel, &QPushButton::clicked, this, [this, id, title] {
        m_jobs.cancel(id);
        showMessage("Cancelled: " + title);
    });
    connect(&m_jobs, &Jobs::progressed, row, [=, timeLeft = TimeLeft()](JobId job, const Progress& progress) mutable {
        if (job != id)
            return;
        curve->setComponents(progress.components);
        bar->setMaximum(progress.fraction ? 1000 : 0);
        bar->setValue(int(1000 * progress.fraction.value_or(0)));
        if (progress.measure)
            curve->add(*progress.measure);
        const std::string left = timeLeft.after(progress);
        detail->setText(qText(left.empty() ? progress.text : progress.text + " · " + left));
    });
    // What has just been said stays, to be read when the jobs have ended.
    if (!m_sinceMessage.isValid() || m_sinceMessage.elapsed() > 5000)
        m_message->setText("No jobs running");
    showRows();
}

void JobsPanel::showRows()
{
    std::size_t place = 0;
    for (const auto& [id, row] : m_widgets)
        row->setVisible(place++ < mostRows);
    m_message->setVisible(m_widgets.empty());
    m_waiting->setVisible(place > mostRows);
    m_waiting->setText(QString("and %1 more").arg(place - std::min(place, mostRows)));
    setFixedHeight(4 + scaled(rowHeight) * int(std::clamp<std::size_t>(place, 1, mostRows + 1)));
}

} // namespace spectau::ui
