#include "ui/window/dialogs/export_dialog.h"

#include "ui/plot/render/figure_export.h"
#include "ui/plot/render/network.h"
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
constexpr double pageHeight = 247; // What journals allow a figure, in millimetres.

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
    m_preset->setCurrentIndex(std::max(0, m_preset->findData(QSettings().value(presetKey))));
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
            auto* row = new QTreeWidgetItem(group, {panel.title.isEmpty() ? offer.figure.name : panel.title});
            row->setCheckState(0, isFirst && !panel.area.isEmpty() ? Qt::Checked : Qt::Unchecked);
            row->setHidden(panel.area.isEmpty());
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
    const auto shown =
        std::ranges::count_if(m_offers[0].figure.panels, [](const Panel& panel) { return !panel.area.isEmpty(); });
    return !isForPrint() && !m_isRearranged && std::ssize(m_chosen) == shown && std::ranges::is_sorted(m_chosen) &&
           m_chosen.back().first == 0;
}

void ExportDialog::proposeLayout(bool choosesColumns)
{
    const auto count = int(std::max<std::size_t>(m_chosen.size(), 1));
    const QSignalBlocker blocker(m_columns);
    if (choosesColumns) {
        const Figure& first = m_offers[0].figure;
        const bool isStacked = count == 2 && first.panels.size() == 2 && first.panels[1].area.y() > 0;
        const int across = count <= 3 ? count : count <= 6 ? 2 : count == 9 ? 3 : 4;
        m_columns->setValue(m_preset->currentData() == "89" ? (count > 3 ? 2 : 1) : isStacked ? 1 : across);
        m_points->setValue(isForPrint() ? 7 : 9 * first.textScale);
        m_letters->setChecked(count > 1 && !isOwnLayout());
        m_title->setChecked(isOwnLayout());
    }
    if (isForPrint()) {
        const double width = choosesColumns ? m_preset->currentData().toDouble() : m_width->value();
        const int rows = (count + m_columns->value() - 1) / m_columns->value();
        m_width->setValue(width);
        // A heat map's legend, tree and names take some 50 mm, and a drawing's keys some 22 mm.
        double height = std::clamp(0.72 * width / m_columns->value(), 38.0, rows > 1 ? 62.0 : 110.0);
        for (const auto& [offer, index] : m_chosen) {
            const Panel& panel = m_offers[offer].figure.panels[index];
            height = std::max(
                height, panel.image && panel.image->margins ? 130
                        : panel.network ? std::min(22 + width / m_columns->value() * tallnessOf(*panel.network), 150.0)
                                        : 0);
        }
        m_height->setValue(std::round(std::min(pageHeight, rows * height)));
    } else if (!m_chosen.empty()) {
        const QSizeF size = exportSize(figure()) / pixelsInMillimetre;
        m_width->setValue(size.width());
        m_height->setValue(size.height());
    }
    m_redraw.start();
}

Figure ExportDialog::figure() const
{
    const Figure& first = m_offers[m_chosen[0].first].figure;
    std::vector<Panel> panels;
    for (const auto& [offer, panel] : m_chosen)
        panels.push_back(m_offers[offer].figure.panels[panel]);
    Figure made = gridOf(std::move(panels), std::size_t(m_columns->value()), m_letters->isChecked());
    if (isOwnLayout()) {
        const Figure grid = std::exchange(made, first);
        for (std::size_t i = 0; i < m_chosen.size(); ++i)
            made.panels[m_chosen[i].second].letter = grid.panels[i].letter;
    }
    made.title = m_title->isChecked() ? first.title : QString();
    made.font = first.font;
    made.textScale = m_points->value() / 9;
    made.isForPrint = isForPrint();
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
    QImage image = imageOf(figure(), Theme::light(), size, std::max(zoom, 0.05) * devicePixelRatioF());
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
