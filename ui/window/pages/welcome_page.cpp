#include "ui/window/pages/welcome_page.h"

#include "ui/document/project_file.h"
#include "ui/widgets/appearance.h"

#include <QFileInfo>
#include <QPushButton>
#include <QVBoxLayout>

namespace spectau::ui {

WelcomePage::WelcomePage(QWidget* parent) : QFrame(parent), m_recent(new QFrame)
{
    setObjectName("welcome");
    QLabel* name = plainLabel("Spectau");
    scaleFont(*name, 2, QFont::DemiBold);
    auto* words = new QVBoxLayout;
    words->setSpacing(0);
    words->addWidget(name);
    words->addWidget(plainLabel("Spectral and timing analysis", "muted"));
    auto* masthead = new QHBoxLayout;
    masthead->setSpacing(12);
    masthead->addWidget(iconLabel("spectau", {scaled(48), scaled(48)}));
    masthead->addLayout(words, 1);

    QLabel* invitation = plainLabel("Or try an example");
    scaleFont(*invitation, 1.1, QFont::DemiBold);
    auto* heading = new QHBoxLayout;
    heading->addWidget(invitation);
    heading->addWidget(plainLabel("All four are synthetic: generated, not measured", "muted"), 1, Qt::AlignRight);
    auto* cards = new QHBoxLayout;
    cards->setSpacing(16);
    for (const examples::Example& example : examples::all())
        if (example.isFeatured)
            cards->addWidget(makeCard(example), 1);

    auto* content = new QWidget;
    content->setMaximumSize(scaled(960), scaled(680));
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins({});
    column->setSpacing(8);
    column->addLayout(masthead);
    column->addSpacing(8);
    m_recent->setProperty("role", "card");
    m_recent->setFixedWidth(scaled(228));
    new QVBoxLayout(m_recent);
    auto* start = new QHBoxLayout;
    start->setSpacing(16);
    start->addWidget(makeDropZone(), 1);
    start->addWidget(m_recent);
    column->addLayout(start, 1);
    column->addSpacing(12);
    column->addLayout(heading);
    column->addLayout(cards);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(32, 24, 32, 32);
    layout->addWidget(content);
}

void WelcomePage::showEvent(QShowEvent* /*event*/)
{
    auto* column = qobject_cast<QVBoxLayout*>(m_recent->layout());
    while (const std::unique_ptr<QLayoutItem> old{column->takeAt(0)})
        delete old->widget();
    QLabel* heading = plainLabel("Recent projects");
    scaleFont(*heading, 1.1, QFont::DemiBold);
    column->setContentsMargins(14, 12, 10, 10);
    column->setSpacing(0);
    column->addWidget(heading);
    column->addSpacing(8);
    for (const QString& path : ProjectFile::recent().mid(0, 4)) {
        QToolButton* link =
            linkButton(fontMetrics().elidedText(QFileInfo(path).completeBaseName(), Qt::ElideMiddle, scaled(170)));
        link->setToolTip(toolTipOf(path));
        connect(link, &QToolButton::clicked, this, [this, path] { emit projectChosen(path); });
        column->addWidget(link);
        column->addWidget(
            plainLabel(" " + fontMetrics().elidedText(QFileInfo(path).path(), Qt::ElideLeft, scaled(190)), "muted"));
        column->addSpacing(6);
    }
    column->addStretch();
    m_recent->setVisible(!ProjectFile::recent().isEmpty());
}

QWidget* WelcomePage::makeDropZone()
{
    QLabel* call = plainLabel("Drop a file anywhere on this window");
    scaleFont(*call, 1.35, QFont::DemiBold);
    QLabel* formats = paragraph(
        "Spectral images (ENVI, MAT, NPY), gene tables (CSV, TSV), graphs (edge lists, DIMACS)\n"
        "and clock logs (counters, RINEX, PTP…), gzipped or not; a folder; or a project.\nCtrl+V pastes cells "
        "from a spreadsheet.",
        "muted");
    formats->setAlignment(Qt::AlignHCenter);
    auto* open = new QPushButton("Open a file…");
    open->setProperty("role", "primary");
    connect(open, &QPushButton::clicked, this, &WelcomePage::openRequested);

    auto* zone = new QFrame;
    zone->setObjectName("dropZone");
    auto* column = new QVBoxLayout(zone);
    column->setSpacing(8);
    column->addStretch();
    column->addWidget(iconLabel("drop", {scaled(40), scaled(40)}), 0, Qt::AlignHCenter);
    column->addWidget(call, 0, Qt::AlignHCenter);
    column->addWidget(formats);
    column->addSpacing(8);
    column->addWidget(open, 0, Qt::AlignHCenter);
    column->addStretch();
    return zone;
}

QWidget* WelcomePage::makeCard(const examples::Example& example)
{
    QLabel* title = plainLabel(qText(example.title));
    scaleFont(*title, 1.05, QFont::DemiBold);
    QLabel* description = plainLabel(qText(example.description), "muted");
    description->setWordWrap(true);

    auto* card = new QPushButton;
    card->setObjectName("card");
    card->setAccessibleName(qText("Synthetic example: " + example.title));
    card->setCursor(Qt::PointingHandCursor);
    card->setMinimumSize(scaled(196), scaled(196));
    auto* column = new QVBoxLayout(card);
    column->setContentsMargins(12, 10, 12, 10);
    column->setSpacing(3);
    column->addWidget(iconLabel("example-" + qText(example.analysis), {scaled(172), scaled(96)}), 0, Qt::AlignHCenter);
    column->addWidget(title);
    column->addWidget(description, 1, Qt::AlignTop);
    connect(card, &QPushButton::clicked, this, [this, &example] { emit exampleChosen(example); });
    return card;
}

} // namespace spectau::ui
