#include "ui/shell/welcome_page.h"

#include "ui/shell/appearance.h"

#include <QPushButton>
#include <QVBoxLayout>

namespace spectau::ui {

WelcomePage::WelcomePage(QWidget* parent) : QFrame(parent)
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
        cards->addWidget(makeCard(example), 1);

    auto* content = new QWidget;
    content->setMaximumSize(scaled(960), scaled(680));
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins({});
    column->setSpacing(8);
    column->addLayout(masthead);
    column->addSpacing(8);
    column->addWidget(makeDropZone(), 1);
    column->addSpacing(12);
    column->addLayout(heading);
    column->addLayout(cards);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(32, 24, 32, 32);
    layout->addWidget(content);
}

QWidget* WelcomePage::makeDropZone()
{
    QLabel* call = plainLabel("Drop a file anywhere on this window");
    scaleFont(*call, 1.35, QFont::DemiBold);
    QLabel* formats =
        paragraph("Spectral images (ENVI, MAT, NPY), gene tables (CSV, TSV), graphs (edge lists, DIMACS)\n"
                  "and clock logs (columns, Stable32). Any of them may be gzipped.",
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
