#include "ui/window/pages/headline.h"

#include "base/text.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/wording.h"

#include <QGridLayout>
#include <QScrollArea>

namespace spectau::ui {
namespace {

constexpr int partSpacing = 12;

QLabel* richLabel(const QString& html)
{
    QLabel* label = plainLabel(html, "muted");
    label->setTextFormat(Qt::RichText);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    return label;
}

/// Without the words that it shares with the first: "OADEV at 1 s", and then "10 s".
QString labelAfter(const std::string& first, const std::string& label)
{
    const QString start = qText(first).section(" at ", 0, 0) + " at ";
    return label != first && qText(label).startsWith(start) ? qText(label).mid(start.size()) : qText(label);
}

/// Between words, so that no number is cut.
QString shortened(const QString& value)
{
    constexpr qsizetype longest = 64;
    return value.size() <= longest ? value
                                   : value.left(std::max<qsizetype>(value.lastIndexOf(' ', longest), 20)) + " …";
}

QList<QLabel*> labelsOfAnswer(const PageContent& content)
{
    QList<QLabel*> labels;
    if (const QString badge = verdictBadge(content.fields); !badge.isEmpty())
        labels << richLabel(badge);
    for (const SummaryField& field : content.answer)
        if (!field.label.empty())
            labels << richLabel(QString("%1 <b>%2</b>")
                                    .arg(labelAfter(content.answer[0].label, field.label).toHtmlEscaped(),
                                         shortened(briefly(field)).toHtmlEscaped()));
    return labels;
}

void addHeading(QGridLayout& grid, const QString& text)
{
    QLabel* heading = plainLabel(text);
    scaleFont(*heading, 1, QFont::DemiBold);
    heading->setContentsMargins(0, grid.count() > 0 ? 8 : 0, 0, 0);
    grid.addWidget(heading, grid.rowCount(), 0, 1, -1);
}

} // namespace

Headline::Headline(QWidget* parent)
    : QWidget(parent), m_parts(new QHBoxLayout),
      m_details(toolButton("details", "Details", "All the numbers, what was assumed, and what was done"))
{
    setObjectName("headline");
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(12, 3, 6, 0);
    row->setSpacing(4);
    row->addLayout(m_parts, 1);
    row->addWidget(m_details);
    m_parts->setSpacing(partSpacing);
    m_details->setProperty("role", "small");
    connect(m_details, &QToolButton::clicked, this, &Headline::showDetails);
}

void Headline::append(QWidget* widget)
{
    layout()->addWidget(widget);
}

void Headline::setContent(const PageContent& content)
{
    m_content = content;
    for (QWidget* old : std::exchange(m_byImportance, {}))
        retire(old, this);
    delete m_parts->takeAt(0); // The stretch.

    QLabel* title = plainLabel();
    title->setObjectName("pageTitle");
    scaleFont(*title, 1.1, QFont::DemiBold);
    title->setText(title->fontMetrics().elidedText(content.title, Qt::ElideMiddle, scaled(330)));
    title->setToolTip(toolTipOf(content.title + (content.subject.isEmpty() ? "" : " of " + content.subject)));
    QLabel* subject = plainLabel(content.subject, "muted");
    QWidgetList answer;
    for (QLabel* label : labelsOfAnswer(content))
        answer << label;
    if (!content.adviceLabel.isEmpty()) {
        QToolButton* use = linkButton(content.adviceLabel);
        connect(use, &QToolButton::clicked, this, &Headline::adviceTaken);
        answer.insert(std::min<qsizetype>(answer.size(), 1), use);
    }
    QWidgetList chips;
    for (const Message& notice : content.notices)
        if (notice.kind == Message::Kind::Assumption && !notice.brief.empty() && !notice.parameter.empty())
            chips << makeChip(notice);

    for (QWidget* part : QWidgetList{title, subject} + answer)
        m_parts->addWidget(part);
    m_parts->addStretch();
    for (QWidget* chip : chips)
        m_parts->addWidget(chip);
    // A guess that went unseen could cost more than a number that is one click away.
    m_byImportance =
        QWidgetList{title} + answer.mid(0, 2) + chips.mid(0, 2) + answer.mid(2) + chips.mid(2) + QWidgetList{subject};

    const auto notes =
        std::ranges::count_if(content.notices, [](const Message& each) { return each.kind != Message::Kind::Problem; });
    m_details->setText(notes == 0 ? QString() : QString::number(notes));
    fit();
}

QWidget* Headline::makeAlternative(const Message& assumption)
{
    const auto parameter = std::ranges::find(m_content.parameters, assumption.parameter, &Parameter::name);
    if (assumption.alternative.empty() || parameter == m_content.parameters.end())
        return nullptr;
    const bool needsLabel = isOneOf(assumption.alternative, {"true", "yes", "no"});
    const QString name = needsLabel ? phraseOf(*parameter, assumption.alternative)
                                    : qText(capitalised(parameter->shown(assumption.alternative)));
    QToolButton* button = linkButton(name.section(" (", 0, 0) + "?");
    button->setToolTip(toolTipOf("Take this instead. " + phraseOf(*parameter, assumption.alternative)));
    connect(button, &QToolButton::clicked, this,
            [this, assumption] { emit alternativeChosen(qText(assumption.parameter), qText(assumption.alternative)); });
    return button;
}

QWidget* Headline::makeChip(const Message& assumption)
{
    auto* chip = new QFrame;
    chip->setProperty("role", "chip");
    QToolButton* name = linkButton(fontMetrics().elidedText(qText(assumption.brief), Qt::ElideMiddle, scaled(150)));
    name->setProperty("role", "");
    name->setAccessibleName("Assumed: " + qText(assumption.brief));
    name->setToolTip(toolTipOf(forWindow(assumption) + "\nClick to change it."));
    connect(name, &QToolButton::clicked, this,
            [this, setting = qText(assumption.parameter)] { emit changeRequested(setting); });
    auto* row = new QHBoxLayout(chip);
    row->setContentsMargins(2, 0, 2, 0);
    row->setSpacing(0);
    row->addWidget(name);
    if (QWidget* alternative = makeAlternative(assumption))
        row->addWidget(alternative);
    chip->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    return chip;
}

void Headline::resizeEvent(QResizeEvent* /*event*/)
{
    fit();
}

void Headline::fit()
{
    int left = width() - 18;
    for (int i = 1; i < layout()->count(); ++i)
        left -= layout()->itemAt(i)->sizeHint().width() + 4;
    for (QWidget* part : m_byImportance) {
        part->ensurePolished();
        const int needed = part->sizeHint().width() + partSpacing;
        const bool fits = needed <= left + partSpacing || part == m_byImportance.front();
        left -= fits ? needed : 0;
        part->setVisible(fits);
    }
}

void Headline::showDetails()
{
    auto* popup = new QScrollArea(this);
    popup->setWindowFlags(Qt::Popup);
    popup->setAttribute(Qt::WA_DeleteOnClose);
    popup->setObjectName("details");
    popup->setProperty("role", "popup");
    popup->setWidgetResizable(true);
    auto* content = new QFrame;
    content->setObjectName("pane");
    auto* grid = new QGridLayout(content);
    grid->setContentsMargins(14, 12, 14, 12);
    grid->setVerticalSpacing(4);
    grid->setColumnStretch(1, 1);

    for (const auto& [kind, heading] :
         {std::pair(Message::Kind::Assumption, "Assumed"), {Message::Kind::Record, "Done"}}) {
        if (std::ranges::count(m_content.notices, kind, &Message::kind) > 0)
            addHeading(*grid, heading);
        for (const Message& notice : m_content.notices) {
            if (notice.kind != kind)
                continue;
            const int row = grid->rowCount();
            grid->addWidget(paragraph(forWindow(notice)), row, 0, 1, 2);
            if (QWidget* alternative = makeAlternative(notice))
                grid->addWidget(alternative, row, 2, Qt::AlignTop);
            if (notice.parameter.empty())
                continue;
            QToolButton* change = linkButton("Change");
            connect(change, &QToolButton::clicked, this,
                    [this, setting = qText(notice.parameter)] { emit changeRequested(setting); });
            grid->addWidget(change, row, 3, Qt::AlignTop);
        }
    }
    for (const QToolButton* button : content->findChildren<QToolButton*>())
        connect(button, &QToolButton::released, popup, &QWidget::close);
    if (!m_content.fields.empty())
        addHeading(*grid, "Numbers");
    for (const SummaryField& field : m_content.fields) {
        if (field.label.empty())
            continue;
        const int row = grid->rowCount();
        grid->addWidget(plainLabel(qText(field.label), "muted"), row, 0, Qt::AlignTop);
        grid->addWidget(paragraph(qText(field.shown()).left(2000)), row, 1, 1, -1);
    }
    if (!m_content.remark.isEmpty()) {
        addHeading(*grid, "How to read it");
        grid->addWidget(paragraph(m_content.remark), grid->rowCount(), 0, 1, -1);
    }
    popup->setWidget(content);
    popup->resize(scaled(560), std::min(content->heightForWidth(scaled(556)) + 8, window()->height() - scaled(120)));
    showUnder(*popup, *m_details);
}

} // namespace spectau::ui
