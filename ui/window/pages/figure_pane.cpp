#include "ui/window/pages/figure_pane.h"

#include "base/text.h"
#include "io/writers.h"
#include "pipeline/catalog.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/view_bar.h"
#include "ui/window/pages/figure_bar.h"
#include "ui/window/pages/view_maker.h"

#include <QClipboard>
#include <QEvent>
#include <QGuiApplication>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QVBoxLayout>

namespace spectau::ui {
namespace {

QStringList namesOf(const std::vector<Figure>& figures)
{
    QStringList names;
    for (const Figure& figure : figures)
        names << figure.name;
    return names;
}

} // namespace

FigurePane::FigurePane(Workbench& workbench, FigureSet set, QList<QAction*> commands, QWidget* parent)
    : QWidget(parent), m_document(workbench.document()), m_runner(workbench.runner()), m_datasets(workbench.datasets()),
      m_set(std::move(set)), m_commands(std::move(commands)), m_overrides(m_document.overridesOf(m_set.owner)),
      m_view(new FigureView), m_maker(new ViewMaker(workbench.jobs(), this)),
      m_bar(new FigureBar(namesOf(m_set.figures), this))
{
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(m_view, 1);
    m_bar->hide();
    connectBar();
    connectEditing();

    connect(m_view, &FigureView::menuRequested, this, &FigurePane::showMenu);
    connect(m_view, &FigureView::nothingToSelect, this,
            [this] { emit announced("This panel shows no single rows, pixels, vertices or samples to select"); });
    connect(m_view, &FigureView::selected, this, [this](const Selection& selected) {
        if (m_set.linkedNode != DatasetId::None)
            select(selected);
        else
            emit announced("This result is not of the data as they are now. Run it again to select in it");
    });
    connect(&m_document, &Document::selectionChanged, this, [this](DatasetId id) {
        if (id == m_set.linkedNode)
            m_view->setSelection(selection());
    });
    connect(&m_document, &Document::changed, this, &FigurePane::followEdits);
    connect(m_maker, &ViewMaker::failed, this, &FigurePane::announced);
    connect(m_maker, &ViewMaker::made, this, [this](const Figure& figure) {
        *std::ranges::find(m_set.figures, figure.view, &Figure::view) = figure;
        if (plainFigure().view == figure.view)
            m_view->restyle(shownFigure(), currentTheme());
        if (plainFigure().view == figure.view && figure.isUnfinished)
            remake();
        m_bar->setPanels(plainFigure().panels.size());
    });
    connect(m_view, &FigureView::viewChanged, this, &FigurePane::changeView);
    connect(m_view, &FigureView::cutRequested, this, &FigurePane::cutInto);
    connect(m_view, &FigureView::copyRequested, this,
            [this](std::size_t panel) { copyNames(m_view->figure().panels[panel].hooks.memberNames()); });
    m_view->setSelection(selection());
    display(0);
}

Selection FigurePane::selection() const
{
    return m_set.items.inResult(m_document.selection(m_set.linkedNode));
}

void FigurePane::select(const Selection& selected)
{
    m_document.setSelection(m_set.linkedNode, m_set.items.inDataset(selected));
}

QWidget* FigurePane::bar() const
{
    return m_bar;
}

void FigurePane::connectBar()
{
    connect(m_bar, &FigureBar::figureChosen, this, [this](std::size_t index) {
        display(index);
        emit figureChosen(plainFigure().name);
    });
    connect(m_bar, &FigureBar::toolChosen, this, &FigurePane::toolChosen);
    connect(m_bar, &FigureBar::fitRequested, m_view, &FigureView::fit);
    connect(m_bar, &FigureBar::maximiseToggled, m_view, &FigureView::setMaximised);
    connect(m_bar, &FigureBar::editRequested, this, [this] { emit editRequested(); });
    connect(m_bar, &FigureBar::exportRequested, this, &FigurePane::exportRequested);
}

void FigurePane::connectEditing()
{
    const auto noteAt = [this](std::size_t index) {
        return m_view->figure().panels[m_view->currentPanel()].notes[index];
    };
    connect(m_view, &FigureView::legendClicked, this, [this](std::size_t series) {
        const std::size_t panel = m_view->currentPanel();
        if (series >= plainFigure().panels[panel].series.size())
            return; // It is a span's preview.
        const bool isHidden = m_view->figure().panels[panel].series[series].isHidden;
        m_document.editOverrides(
            isHidden ? "Show series" : "Hide series", m_set.owner,
            [&](FigureOverrides& overrides) { ui::setHidden(overrides, plainFigure(), panel, series, !isHidden); });
    });
    connect(m_view, &FigureView::noteChosen, this,
            [=, this](std::size_t note) { emit editRequested(qText(noteAt(note).scope)); });
    connect(m_view, &FigureView::noteMoved, this, [=, this](std::size_t note, QPointF shares) {
        m_document.editOverrides("Move text", m_set.owner,
                                 [&](FigureOverrides& overrides) { moveNote(overrides, noteAt(note), shares); });
    });
}

void FigurePane::followEdits()
{
    FigureOverrides old = std::exchange(m_overrides, m_document.overridesOf(m_set.owner));
    FigureOverrides now = m_overrides;
    bool changesView = false;
    if (const std::shared_ptr<const View> view = plainFigure().view) {
        for (const std::string& key : {view->overridesKey, view->settingsKey}) {
            changesView |= old[key] != now[key];
            old[key] = now[key];
        }
    }
    if (old != now)
        m_view->restyle(shownFigure(), currentTheme());
    if (changesView) {
        m_controls->setValues(viewSettings());
        remake();
    }
}

void FigurePane::addNote(PlotNote::Form form, QPointF shares)
{
    const std::size_t panel = m_view->currentPanel();
    const Projection projection = m_view->plots()[panel]->projection();
    const Scale& scale = form == PlotNote::Form::Vertical ? projection.x : projection.y;
    const double own = scale.ownAt(form == PlotNote::Form::Vertical ? shares.x() : shares.y());
    const PlotNote note{.form = form, .shares = shares, .position = scale.axis().isLog ? std::pow(10.0, own) : own};
    std::string scope;
    m_document.editOverrides(
        form == PlotNote::Form::Text ? "Add text" : "Add a line", m_set.owner,
        [&](FigureOverrides& overrides) { scope = ui::addNote(overrides, plainFigure(), panel, note); });
    emit editRequested(qText(scope));
}

Figure FigurePane::shownFigure() const
{
    Figure figure = edited(plainFigure(), m_overrides);
    for (Panel& panel : figure.panels) {
        const auto added = std::ranges::find(m_additions, panel.key, &Panel::key);
        if (added == m_additions.end())
            continue;
        if (panel.series[0].name.isEmpty())
            panel.series[0].name = "Whole record";
        panel.series.insert(panel.series.end(), added->series.begin(), added->series.end());
    }
    return figure;
}

void FigurePane::setFigures(std::vector<Figure> figures)
{
    m_set.figures = std::move(figures);
    m_view->restyle(shownFigure(), currentTheme());
}

void FigurePane::setAdditions(std::vector<Panel> panels)
{
    if (panels.empty() && m_additions.empty())
        return;
    m_additions = std::move(panels);
    m_view->restyle(shownFigure(), currentTheme());
}

Settings FigurePane::viewSettings() const
{
    const View& view = *plainFigure().view;
    Settings given = FigureOverrides(m_overrides)[view.settingsKey];
    const Settings views = m_document.viewsOf(m_set.owner);
    for (const Parameter& control : view.controls)
        if (const auto set = views.find(plainFigure().name.toStdString() + "/" + control.name); set != views.end())
            given[control.name] = set->second;
    return view.settingsFrom(given);
}

void FigurePane::changeView(const Settings& changes)
{
    if (!m_controls)
        return;
    if (const std::string key = plainFigure().view->settingsKey; !key.empty()) {
        const std::string& control = changes.begin()->first;
        if (!m_lastChange || m_lastChange->first != control || !m_controls->isSliding())
            m_lastChange.emplace(control, Action("Change the view"));
        return m_document.editOverrides(m_lastChange->second, m_set.owner, [&](FigureOverrides& overrides) {
            for (const auto& [name, value] : changes)
                overrides[key][name] = value;
        });
    }
    for (const auto& [name, value] : changes)
        m_document.setView(m_set.owner, plainFigure().name.toStdString() + "/" + name, value);
    m_controls->setValues(viewSettings());
    remake();
}

void FigurePane::remake()
{
    m_maker->make(plainFigure(), viewSettings(), FigureOverrides(m_overrides)[plainFigure().view->overridesKey]);
}

void FigurePane::showControls()
{
    delete std::exchange(m_controls, nullptr);
    const std::shared_ptr<const View> view = plainFigure().view;
    if (!view)
        return;
    m_controls = new ViewBar(view->controls, viewSettings(), view->styleControls);
    qobject_cast<QVBoxLayout*>(layout())->insertWidget(0, m_controls);
    connect(m_controls, &ViewBar::changed, this, &FigurePane::changeView);
    if (const Panel& first = plainFigure().panels[0]; first.network || (first.image && first.image->hooks.search))
        addSearchBox(first.network ? "Find vertices" : "Find " + first.y.title.toLower() + "s");
    if (view->offer)
        addStepButton(*view->offer);
    if (view->isPending || viewSettings() != plainFigure().viewSettings ||
        (view->overridesKey != view->settingsKey && m_overrides.contains(view->overridesKey)))
        remake();
}

void FigurePane::addStepButton(const View::StepOffer& offer)
{
    auto* button = new QPushButton(offer.label);
    button->setObjectName("addStep");
    button->setProperty("role", "secondary");
    button->setMinimumWidth(button->sizeHint().width());
    m_controls->append(button);
    connect(button, &QPushButton::clicked, this, [=, this] {
        const pipeline::Steps added = pipeline::stepsIn(offer.flags(viewSettings()));
        if (added.empty())
            return emit announced(offer.otherwise);
        pipeline::Steps steps = m_document.node(m_set.owner.node)->steps;
        steps.insert(steps.end(), added.begin(), added.end());
        m_datasets.setSteps(m_set.owner.node, steps, offer.label);
    });
}

void FigurePane::addSearchBox(const QString& name)
{
    auto* box = new QLineEdit;
    box->setObjectName("findRows");
    box->setAccessibleName(name);
    box->setPlaceholderText(name);
    box->setToolTip(
        "Ids, names or other annotations, with commas between several. Enter goes to the next match (Ctrl+F)");
    box->setClearButtonEnabled(true);
    box->setMaximumWidth(scaled(180));
    box->setMinimumWidth(scaled(104));
    m_controls->append(box);
    connect(box, &QLineEdit::returnPressed, this, [=, this] { find(box->text()); });
    connect(box, &QLineEdit::textEdited, this, [this](const QString& text) {
        if (text.isEmpty())
            endSearch();
    });
}

void FigurePane::endSearch()
{
    if (std::exchange(m_lastSearch, {}).first.isEmpty())
        return;
    m_view->fit();
    if (m_set.linkedNode != DatasetId::None)
        select({});
}

bool FigurePane::startSearch()
{
    auto* box = findChild<QLineEdit*>("findRows");
    if (box) {
        box->setFocus();
        box->selectAll();
    }
    return box != nullptr;
}

void FigurePane::findVertices(const Network& network, const QString& text)
{
    const std::vector<std::size_t> found =
        network.hooks.search ? network.hooks.search(text) : std::vector<std::size_t>();
    if (found.empty()) {
        endSearch();
        return emit announced("No vertex matches. A filter may have left it out");
    }
    m_lastSearch = {text, m_lastSearch.first == text ? (m_lastSearch.second + 1) % found.size() : 0};
    const std::size_t vertex = found[m_lastSearch.second];
    std::vector<std::uint8_t> flags(vertex + 1);
    flags.back() = 1;
    select({Domain::Rows, IndexSet(std::move(flags))});
    m_view->bringIntoView({network.x[vertex], network.y[vertex]});
    emit announced(QString("Match %1 of %2: ").arg(m_lastSearch.second + 1).arg(found.size()) + network.label(vertex));
}

void FigurePane::find(const QString& text)
{
    if (const std::optional<Network> network = plainFigure().panels[0].network)
        return findVertices(*network, text);
    const Image image = plainFigure().panels[0].image.value_or(Image());
    const std::vector<std::size_t> rows = image.hooks.search(text);
    if (rows.empty())
        endSearch();
    if (rows.empty() || !image.rowLink)
        return emit announced(
            QString("None of these %1 rows matches. A step may have left it out").arg(qText(grouped(image.rows))));
    m_lastSearch = {text, m_lastSearch.first == text ? (m_lastSearch.second + 1) % rows.size() : 0};
    std::vector<std::uint8_t> flags;
    for (const std::size_t row : rows) {
        flags.resize(std::max(flags.size(), image.rowLink->item(row) + 1));
        flags[image.rowLink->item(row)] = 1;
    }
    if (m_set.linkedNode != DatasetId::None)
        select({Domain::Rows, IndexSet(std::move(flags))});
    m_view->showRow(rows[m_lastSearch.second]);
    emit announced(
        QString("Match %1 of %2. Double-click the map to see all of it").arg(m_lastSearch.second + 1).arg(rows.size()));
}

void FigurePane::cutInto(std::size_t clusters)
{
    const ResultNode* result = m_document.result(m_set.owner);
    if (!result || m_set.linkedNode == DatasetId::None)
        return emit announced(
            "To move the cut, show this result by itself, and run it again on the data as they are now");
    const pipeline::Recipe recipe = result->record().recipe;
    Settings parameters = withoutDefaults(catalog::analysis(recipe.analysis).parameters, recipe.parameters);
    parameters["clusters"] = std::to_string(clusters);
    const pipeline::Steps ownSteps = pipeline::ownStepsIn(recipe.steps);
    if (m_runner.isQuick(m_set.owner.node) && m_document.node(m_set.owner.node)->analysis == recipe.analysis)
        m_runner.setParameters(m_set.owner.node, recipe.analysis, parameters, ownSteps);
    else
        m_runner.run(m_set.owner.node, recipe.analysis, parameters, {}, ownSteps);
}

void FigurePane::copyNames(QStringList names)
{
    for (QString& name : names)
        name = qText(io::inertText(name.toStdString()));
    QGuiApplication::clipboard()->setText(names.join('\n'));
    emit announced(qText("Copied " + pluralise(std::size_t(names.size()), "id") + ", one to a line"));
}

void FigurePane::display(std::size_t index)
{
    m_shown = index;
    m_bar->setFigure(index, plainFigure().panels.size());
    m_view->setFigure(shownFigure(), currentTheme());
    showControls();
}

void FigurePane::showFigure(const QString& name)
{
    const auto index = std::size_t(std::ranges::find(m_set.figures, name, &Figure::name) - m_set.figures.begin());
    if (index < m_set.figures.size() && index != m_shown)
        display(index);
}

void FigurePane::setTool(FigureView::Tool tool)
{
    m_bar->setTool(tool);
    m_view->setTool(tool);
}

void FigurePane::labelSelection()
{
    constexpr std::size_t most = 200;
    const Selection selected = selection();
    const Figure& figure = plainFigure();
    std::vector<std::array<std::size_t, 3>> points;
    for (std::size_t p = 0; p < figure.panels.size(); ++p) {
        for (std::size_t s = 0; s < figure.panels[p].series.size(); ++s) {
            const Series& series = figure.panels[p].series[s];
            for (std::size_t i = 0; series.link && series.label && i < series.x.size(); ++i) {
                const IndexSet& marks = selected[series.link->domain];
                if (marks.count() <= most && marks.has(series.link->item(i)))
                    points.push_back({p, s, i});
            }
        }
    }
    if (points.empty())
        return emit announced(
            QString("To label points, select up to %1 of a figure that shows them one by one").arg(most));
    m_document.editOverrides("Label points", m_set.owner, [&](FigureOverrides& overrides) {
        for (const auto& [panel, series, point] : points)
            setLabelled(overrides, figure, panel, series, point, true);
    });
}

void FigurePane::offerNotes(QMenu& menu, QPointF shares)
{
    if (!QRectF(0, 0, 1, 1).contains(shares))
        shares = {0.5, 0.5};
    const auto offer = [&](const QString& text, PlotNote::Form form) {
        menu.addAction(text, this, [=, this] { addNote(form, shares); });
    };
    offer("Add &text here", PlotNote::Form::Text);
    if (m_view->figure().panels[m_view->currentPanel()].network)
        return;
    offer("Add a &horizontal line here", PlotNote::Form::Horizontal);
    offer("Add a ve&rtical line here", PlotNote::Form::Vertical);
}

void FigurePane::showMenu(QPoint place, const std::optional<Probe>& probe)
{
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    const std::size_t index = m_view->currentPanel();
    const Panel& panel = m_view->figure().panels[index];
    if (probe && !probe->cell && probe->series < panel.series.size()) {
        const bool has = std::ranges::any_of(panel.series[probe->series].chosenLabels,
                                             [&](const auto& label) { return label.first == probe->point; });
        menu->addAction(has ? "Remove this point's &label" : "&Label this point", this, [=, this, point = *probe] {
            m_document.editOverrides(has ? "Remove label" : "Label point", m_set.owner,
                                     [&](FigureOverrides& overrides) {
                                         setLabelled(overrides, plainFigure(), index, point.series, point.point, !has);
                                     });
        });
    }
    if (probe && panel.network && panel.series.size() > 1 && m_set.linkedNode != DatasetId::None)
        menu->addAction("Select all of its &colour", this,
                        [this, members = panel.network->members[panel.series[probe->series].group]] {
                            std::vector<std::uint8_t> flags(members.back() + 1);
                            for (const std::uint32_t v : members)
                                flags[v] = 1;
                            select({Domain::Rows, IndexSet(std::move(flags))});
                        });
    if (probe && probe->cell && panel.image && panel.image->hooks.clusterOf) {
        const auto cluster = [of = panel.image->hooks.clusterOf, row = std::size_t(probe->cell->y())] {
            return of(row);
        };
        if (m_set.linkedNode != DatasetId::None)
            menu->addAction("Select this &cluster", this, [=, this] { select({Domain::Rows, cluster().first}); });
        menu->addAction("Copy the l&ist of this cluster", this, [=, this] { copyNames(cluster().second); });
    }
    if (panel.hooks.members && m_set.linkedNode != DatasetId::None)
        menu->addAction("Select its &members", this, [this, members = panel.hooks.members] { select(members()); });
    if (panel.hooks.memberNames)
        menu->addAction("Copy the l&ist of its members", this,
                        [this, names = panel.hooks.memberNames] { copyNames(names()); });
    offerNotes(*menu, m_view->sharesAt(place));
    menu->addSeparator();
    menu->addActions(m_commands);
    m_view->setFocus();
    menu->popup(place);
}

void FigurePane::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::StyleChange || event->type() == QEvent::PaletteChange)
        m_view->setTheme(currentTheme());
    QWidget::changeEvent(event);
}

} // namespace spectau::ui
