#include "ui/window/dialogs/export_dialog.h"

#include "ui/plot/model/typeset.h"
#include "ui/plot/render/figure_export.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/prompts.h"

#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QFormLayout>
#include <QGuiApplication>
#include <QMimeData>
#include <QPushButton>
#include <QSettings>
#include <QSpinBox>
#include <QTreeWidget>

namespace spectau::ui {
namespace {

constexpr const char* presetKey = "export/preset";

QDoubleSpinBox* makeLength(const QString& name, double least, double most, const QString& unit)
{
    auto* box = new QDoubleSpinBox;
    box->setObjectName(name);
    box->setRange(least, most);
    box->setDecimals(1);
    box->setSuffix(" " + unit);
    box->setKeyboardTracking(false);
    return box;
}

} // namespace

ExportDialog::ExportDialog(std::vector<Offer> offers, QString fileName, QWidget* parent)
    : QDialog(parent), m_offers(std::move(offers)), m_fileName(std::move(fileName)), m_tree(new QTreeWidget),
      m_preset(new QComboBox), m_columns(new QSpinBox), m_width(makeLength("width", 30, 600, "mm")),
      m_height(makeLength("height", 20, 2000, "mm")), m_points(makeLength("points", 4, 24, "pt")),
      m_letters(new QCheckBox("Letter the panels")), m_title(new QCheckBox("Title above")), m_preview(new QLabel),
      m_caption(plainLabel({}, "muted"))
{
    setWindowTitle("Export figure");
    setAttribute(Qt::WA_DeleteOnClose);
    resize(scaled(1020), scaled(620));
    m_preview->setObjectName("preview");
    m_preview->setAccessibleName("Preview");
    m_preview->setAlignment(Qt::AlignCenter);
    m_preview->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);

    // In the QDialogButtonBox of Qt 6.8, Tab does not reach a button that stands before the default one.
    auto* copy = new QPushButton("Copy");
    auto* write = new QPushButton("Save…");
    auto* dismiss = new QPushButton("Close");
    copy->setObjectName("copy");
    write->setObjectName("save");
    write->setDefault(true);
    m_outputs = {copy, write};
    auto* bottom = new QHBoxLayout;
    bottom->addWidget(m_caption, 1);
    for (QPushButton* button : {copy, write, dismiss})
        bottom->addWidget(button);
    auto* right = new QVBoxLayout;
    right->addWidget(m_preview, 1);
    right->addLayout(bottom);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(16, 16, 16, 12);
    layout->setSpacing(16);
    layout->addWidget(makeControls());
    layout->addLayout(right, 1);

    m_redraw.setSingleShot(true);
    connect(&m_redraw, &QTimer::timeout, this, &ExportDialog::showPreview);
    connect(dismiss, &QPushButton::clicked, this, &QDialog::reject);
    connect(write, &QPushButton::clicked, this, [this] {
        if (!qobject_cast<QAbstractSpinBox*>(focusWidget())) // Return in a field only sets it.
            save();
    });
    connect(copy, &QPushButton::clicked, this, [this] {
        auto* mime = new QMimeData;
        mime->setImageData(printedImageOf(figure(), sheetSize()));
        mime->setData("image/svg+xml", svgOf(figure(), sheetSize()));
        QGuiApplication::clipboard()->setMimeData(mime);
        emit announced("Copied the figure");
        accept();
    });
    fillTree();
    followTicks();
    write->setFocus();
}

QWidget* ExportDialog::makeControls()
{
    m_preset->setObjectName("preset");
    m_preset->addItem("For the screen", "screen");
    m_preset->addItem("One column, 89 mm", "89");
    m_preset->addItem("Two columns, 183 mm", "183");
    m_preset->setToolTip("The journal sizes lay the figure out anew, with all text at 7 pt");
    const QString usual = m_offers[0].figure.panels.size() > 1 ? "183" : "89";
    m_preset->setCurrentIndex(std::max(0, m_preset->findData(QSettings().value(presetKey, usual))));
    m_columns->setObjectName("columns");
    m_columns->setRange(1, 8);
    m_letters->setObjectName("letters");
    m_title->setObjectName("withTitle");
    m_tree->setObjectName("panels");
    m_tree->setHeaderHidden(true);
    m_tree->setAccessibleName("Panels");
    m_tree->setTextElideMode(Qt::ElideMiddle);

    auto* controls = new QWidget;
    controls->setFixedWidth(scaled(290));
    auto* form = new QFormLayout(controls);
    form->setContentsMargins({});
    form->addRow("&Layout", m_preset);
    form->addRow("&Width", m_width);
    form->addRow("&Height", m_height);
    form->addRow("&Text size", m_points);
    form->addRow("Col&umns", m_columns);
    auto* ticks = new QHBoxLayout;
    ticks->addWidget(m_letters);
    ticks->addWidget(m_title);
    form->addRow(ticks);
    form->addRow(paragraph("Panels, in the order in which you tick them", "muted"));
    form->addRow(m_tree);

    connect(m_preset, &QComboBox::activated, this, [this] {
        QSettings().setValue(presetKey, m_preset->currentData());
        m_isRearranged = false;
        proposeLayout(true);
    });
    connect(m_columns, &QSpinBox::valueChanged, this, [this] {
        m_isRearranged = true;
        proposeLayout(false);
    });
    for (const QDoubleSpinBox* box : {m_width, m_height, m_points})
        connect(box, &QDoubleSpinBox::valueChanged, this, [this] { m_redraw.start(); });
    for (const QCheckBox* box : {m_letters, m_title})
        connect(box, &QCheckBox::clicked, this, [this] { m_redraw.start(); });
    return controls;
}

void ExportDialog::fillTree()
{
    for (const Offer& offer : m_offers) {
        const bool isFirst = m_tree->topLevelItemCount() == 0;
        auto* group = new QTreeWidgetItem(m_tree, {offer.name});
        group->setToolTip(0, toolTipOf(offer.name));
        group->setFlags(group->flags() | Qt::ItemIsAutoTristate);
        for (const Panel& panel : offer.figure.panels) {
            auto* row =
                new QTreeWidgetItem(group, {panel.title.isEmpty() ? offer.figure.name : plainText(panel.title)});
            row->setCheckState(0, isFirst && !panel.area.isEmpty() && !isControl(panel) ? Qt::Checked : Qt::Unchecked);
            row->setHidden(panel.area.isEmpty() || isControl(panel));
        }
        group->setExpanded(isFirst);
    }
    connect(m_tree, &QTreeWidget::itemChanged, this, &ExportDialog::followTicks);
}

void ExportDialog::followTicks()
{
    const auto isTicked = [&](const Place& place) {
        const QTreeWidgetItem* row = m_tree->topLevelItem(int(place.first))->child(int(place.second));
        return row->checkState(0) == Qt::Checked && !row->isHidden();
    };
    std::erase_if(m_chosen, std::not_fn(isTicked));
    for (std::size_t offer = 0; offer < m_offers.size(); ++offer)
        for (std::size_t panel = 0; panel < m_offers[offer].figure.panels.size(); ++panel)
            if (const Place place(offer, panel); isTicked(place) && std::ranges::count(m_chosen, place) == 0)
                m_chosen.push_back(place);
    for (QWidget* output : m_outputs)
        output->setEnabled(!m_chosen.empty());
    proposeLayout(true);
}

bool ExportDialog::isForPrint() const
{
    return m_preset->currentData() != "screen";
}

bool ExportDialog::isOwnLayout() const
{
    const Figure& first = m_offers[0].figure;
    const auto shown = std::ranges::count_if(
        first.panels, [](const Panel& panel) { return !panel.area.isEmpty() && !isControl(panel); });
    // Images are fitted anew, whichever of them are left.
    return !m_isRearranged && (std::ssize(m_chosen) == shown || first.fitsImages) && std::ranges::is_sorted(m_chosen) &&
           m_chosen.back().first == 0;
}

void ExportDialog::proposeLayout(bool choosesColumns)
{
    m_redraw.start();
    if (m_chosen.empty())
        return;
    if (choosesColumns) {
        const QSignalBlocker blocker(m_columns);
        const double width = isForPrint() ? m_preset->currentData().toDouble() : pageMillimetres;
        m_columns->setValue(int(printedColumns(m_chosen.size(), width)));
        m_width->setValue(width);
        m_points->setValue(isForPrint() ? printedPoints : 9 * m_offers[0].figure.textScale);
        m_letters->setChecked(m_chosen.size() > 1 && (isForPrint() || !isOwnLayout()));
        m_title->setChecked(!isForPrint() && isOwnLayout());
    }
    const QSizeF size = (isForPrint() ? arranged().size : exportSize(figure())) / pixelsInMillimetre;
    m_width->setValue(size.width());
    m_height->setValue(size.height());
}

SizedFigure ExportDialog::arranged() const
{
    Figure made = m_offers[m_chosen[0].first].figure;
    if (made.fitsImages || !isOwnLayout()) {
        made.panels.clear();
        for (const auto& [offer, panel] : m_chosen)
            made.panels.push_back(m_offers[offer].figure.panels[panel]);
    }
    const auto columns = std::size_t(m_columns->value());
    if (isForPrint())
        return isOwnLayout() ? forPrint(made, m_width->value()) : forPrint(made, m_width->value(), columns);
    return {isOwnLayout() ? made : gridOf(made.panels, columns), {}};
}

Figure ExportDialog::figure() const
{
    const Figure& first = m_offers[m_chosen[0].first].figure;
    Figure made = arranged().figure;
    setLetters(made, m_letters->isChecked());
    made.title = m_title->isChecked() ? first.title : QString();
    made.font = first.font;
    made.textScale = m_points->value() / 9;
    return made;
}

QSizeF ExportDialog::sheetSize() const
{
    return QSizeF(m_width->value(), m_height->value()) * pixelsInMillimetre;
}

void ExportDialog::resizeEvent(QResizeEvent* /*event*/)
{
    m_redraw.start();
}

void ExportDialog::showPreview()
{
    if (m_chosen.empty()) {
        m_caption->clear();
        return m_preview->setText("Tick at least one panel");
    }
    const QSizeF size = sheetSize();
    const double zoom =
        std::min({(m_preview->width() - 24) / size.width(), (m_preview->height() - 24) / size.height(), 2.0});
    QImage image = imageOf(figure(), size, std::max(zoom, 0.05) * devicePixelRatioF());
    image.setDevicePixelRatio(devicePixelRatioF());
    m_preview->setPixmap(QPixmap::fromImage(image));
    m_caption->setText(QString("%1 × %2 mm, shown at %3%. A PNG has %4 dpi.")
                           .arg(m_width->value())
                           .arg(m_height->value())
                           .arg(std::round(100 * zoom))
                           .arg(isForPrint() ? 600 : 300));
}

void ExportDialog::save()
{
    askWhereToSave(this, "Export figure", "export", m_fileName,
                   {"PNG image (*.png)", "SVG drawing (*.svg)", "PDF (*.pdf)"},
                   [this](const std::filesystem::path& path) {
                       saveFigure(figure(), sheetSize(), path);
                       emit announced("Saved " + qText(path.string()));
                       accept();
                   });
}

} // namespace spectau::ui
