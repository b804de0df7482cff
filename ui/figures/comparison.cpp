#include "ui/figures/comparison.h"

#include "base/text.h"
#include "pipeline/catalog.h"
#include "ui/plot/model/colours.h"

#include <QSet>

#include <ranges>

namespace spectau::ui {
namespace {

using Style = Series::Style;

/// Text for each result, under headings in the order in which they first come.
class Columns {
public:
    explicit Columns(std::size_t rows) : m_rows(rows) {}

    void set(std::size_t row, const std::string& heading, std::string value)
    {
        auto column = std::ranges::find(all, heading, &Column::first);
        if (column == all.end())
            column = all.emplace(column, heading, std::vector<std::string>(m_rows));
        column->second[row] = std::move(value);
    }

    using Column = std::pair<std::string, std::vector<std::string>>;
    std::vector<Column> all;

private:
    std::size_t m_rows;
};

Columns differingSettings(const std::vector<Compared>& results)
{
    Columns columns(results.size());
    for (std::size_t i = 0; i < results.size(); ++i) {
        const pipeline::AnalysisRecord& record = *results[i].record;
        const pipeline::Recipe& recipe = record.recipe;
        const auto add = [&](const std::vector<Parameter>& parameters, const Settings& settings) {
            for (const Parameter& parameter : parameters)
                if (const std::string value = settings.contains(parameter.name) ? settings.at(parameter.name) : "";
                    parameter.isCode)
                    columns.set(i, parameter.label,
                                value.empty() ? "" : "Checksum " + io::sha256Of(value).substr(0, 6));
                else
                    columns.set(i, parameter.label, parameter.shown(value));
        };
        columns.set(i, "Dataset", results[i].dataset.toStdString());
        columns.set(i, "Analysis", catalog::analysis(recipe.analysis).title);
        add(catalog::analysis(recipe.analysis).parameters, recipe.parameters);
        std::vector<std::string> steps;
        for (const pipeline::StepUse& use : recipe.steps)
            steps.push_back(titleOf(use, kindOf(*record.prepared)).toStdString());
        columns.set(i, "Preparation", steps.empty() ? "No steps" : joined(steps, "; "));
        add(parametersOf<io::ReadOptions>(), recipe.input.options);
    }
    std::erase_if(columns.all, [](const Columns::Column& column) {
        return std::ranges::count(column.second, column.second[0]) == std::ssize(column.second);
    });
    return columns;
}

/// The fewest leading settings that tell the results apart; failing that, their numbers too.
QStringList labelsOf(const std::vector<Compared>& results, const Columns& settings)
{
    QStringList labels;
    for (const Compared& result : results)
        labels << result.title;
    const auto distinct = [](const QStringList& list) { return QSet<QString>(list.begin(), list.end()).size(); };
    for (const auto& [heading, values] : settings.all) {
        QStringList longer = labels;
        for (std::size_t i = 0; i < results.size(); ++i) {
            QString& label = longer[qsizetype(i)];
            const bool needsHeading = values[i].empty() || isDigit(values[i][0]) || isOneOf(values[i], {"yes", "no"});
            if (results[i].title.isEmpty())
                label += (label.isEmpty() ? "" : ", ") +
                         qText(needsHeading && heading != "Dataset" ? heading + " " + values[i] : values[i]);
        }
        if (distinct(longer) > distinct(labels) || labels.contains(QString()))
            labels = longer;
    }
    const bool needsNumbers = distinct(labels) < labels.size() || labels.contains(QString());
    for (qsizetype i = 0; i < labels.size() && needsNumbers; ++i)
        labels[i] = (labels[i].isEmpty() ? "Result" : labels[i]) + QString(" (%1)").arg(i + 1);
    return labels;
}

ShownTable tableOf(const std::vector<Compared>& results, const QStringList& labels, Columns columns)
{
    for (std::size_t i = 0; i < results.size(); ++i)
        for (const SummaryField& field : results[i].record->result.summary)
            if (!field.label.empty())
                columns.set(i, field.label, field.shown());
    std::vector<std::string> ids;
    for (const QString& label : labels)
        ids.push_back(label.toStdString());
    std::erase_if(columns.all, [&](const Columns::Column& column) { return column.second == ids; });
    TableBuilder builder("comparison", "Comparison");
    builder.ids("Result", "Result", std::move(ids));
    for (auto& [heading, values] : columns.all)
        builder.text(heading, heading, std::move(values));
    return {builder.build()};
}

/// "PC1" for "PC1 (40%)" and "PC1 (52%)"; titles that have no such start are listed.
QString sharedTitle(QStringList titles)
{
    titles.removeDuplicates();
    for (qsizetype i = 0; i < titles.size() && titles.size() > 1; ++i)
        titles[i] = titles[i].section(" (", 0, 0).section(": ", 0, 0);
    titles.removeDuplicates();
    return titles.join(", ");
}

bool areAlike(const Axis& a, const Axis& b)
{
    if (a.unit != b.unit || a.categories != b.categories || a.isReversed != b.isReversed)
        return false;
    for (std::size_t i = 0; i < a.categories && a.category && b.category; ++i)
        if (a.category(i) != b.category(i))
            return false;
    return true;
}

void widen(Axis& axis, const Axis& other)
{
    if (axis.range && other.range)
        axis.range =
            Interval{std::min(axis.range->low, other.range->low), std::max(axis.range->high, other.range->high)};
    else
        axis.range.reset();
}

struct Layer {
    const Panel* panel;
    QString label;
    int firstColour;
};

std::optional<Panel> overlayOf(const std::vector<Layer>& layers)
{
    Panel merged{.x = layers[0].panel->x,
                 .y = layers[0].panel->y,
                 .key = layers[0].panel->key,
                 .guides = layers[0].panel->guides};
    QStringList titles, xTitles, yTitles;
    for (const Layer& layer : layers) {
        const Panel& panel = *layer.panel;
        if (panel.image || panel.network || panel.y.category || !areAlike(panel.x, merged.x) ||
            !areAlike(panel.y, merged.y))
            return std::nullopt;
        widen(merged.x, panel.x);
        widen(merged.y, panel.y);
        titles << panel.title;
        xTitles << panel.x.title;
        yTitles << panel.y.title;
    }
    merged.title = sharedTitle(titles);
    merged.x.title = sharedTitle(xTitles);
    merged.y.title = sharedTitle(yTitles);
    if (merged.y.title != layers[0].panel->y.title)
        merged.y.symbol.clear();
    // A panel of several curves has the more general title, and the fuller guides.
    for (const Layer& layer : layers) {
        if (layer.panel->series.size() > 1 && merged.y.title.contains(", ") && !layer.panel->guides.empty())
            merged.y.title = layer.panel->y.title;
        if (layer.panel->guides.size() > merged.guides.size())
            merged.guides = layer.panel->guides;
    }
    for (const Layer& layer : layers) {
        int colour = layer.firstColour;
        // A label such as "OADEV, MDEV" says no more than its curves' names do, unless another layer has those too.
        const QStringList parts = layer.label.split(", ");
        const bool onlyListsCurves = std::ranges::all_of(parts, [&](const QString& part) {
            const auto has = [&](const Layer& each) {
                return std::ranges::count(each.panel->series, part, &Series::name) > 0;
            };
            return has(layer) && std::ranges::count_if(
                                     layers, [&](const Layer& each) { return has(each) || each.label == part; }) == 1;
        });
        for (Series series : layer.panel->series) {
            if (series.style == Style::Band)
                continue;
            // A lone curve may be named by its axis.
            const bool isNamedByAxis = series.name.isEmpty() && yTitles.count(yTitles[0]) < yTitles.size() &&
                                       merged.y.title != layer.panel->y.title.section(" (", 0, 0).section(": ", 0, 0);
            const QString own = isNamedByAxis ? layer.panel->y.title : series.name;
            series.name = own.isEmpty() || (layer.panel->series.size() == 1 && layer.label.contains(own)) ? layer.label
                          : onlyListsCurves && parts.contains(own)                                        ? own
                                                                   : layer.label + ": " + own;
            series.key = series.name;
            series.style = series.style == Style::Bars ? Style::LineAndPoints : series.style;
            series.colour = colour++;
            series.isDashed = true;
            series.look = {};
            merged.series.push_back(std::move(series));
        }
    }
    return merged;
}

/// Panels that go together: one for each result, or null.
using PanelRow = std::vector<const Panel*>;

/// Panels go together by the names of their components, `byKeys` also by their keys, and else by their places.
std::vector<PanelRow> pairedPanels(const std::vector<const Figure*>& figures, bool byKeys)
{
    struct Row {
        QString identity;
        bool isKeyed;
        std::pair<std::size_t, std::size_t> origin; ///< The result that began it, and the panel's place there.
        PanelRow panels;
    };
    std::vector<Row> rows;
    // Those with an identity come first, so that the others can take the places beside them.
    for (const bool hasIdentity : {true, false}) {
        for (std::size_t i = 0; i < figures.size(); ++i) {
            for (std::size_t place = 0; place < figures[i]->panels.size(); ++place) {
                const Panel& panel = figures[i]->panels[place];
                const bool isKeyed = byKeys && !panel.key.isEmpty();
                const QString name = panel.isNamedByUser ? panel.title : QString();
                const QString identity = isKeyed ? panel.key : name;
                if (identity.isEmpty() == hasIdentity)
                    continue;
                auto row = std::ranges::find_if(rows, [&](const Row& each) {
                    return !each.panels[i] &&
                           (hasIdentity ? each.identity == identity : !each.isKeyed && each.origin.second == place);
                });
                if (row == rows.end())
                    row = rows.insert(row, {identity, isKeyed, {i, place}, PanelRow(figures.size())});
                row->panels[i] = &panel;
                if (i < row->origin.first)
                    row->origin = {i, place};
            }
        }
    }
    std::ranges::sort(rows, {}, &Row::origin);
    std::vector<PanelRow> paired(rows.size());
    std::ranges::transform(rows, paired.begin(), &Row::panels);
    return paired;
}

/// Panels that are pictures, or on unlike axes, are left out.
Figure overlayOf(const std::vector<const Figure*>& figures, const QStringList& labels)
{
    std::vector<int> firstColours{0};
    for (const Figure* figure : figures) {
        std::ptrdiff_t most = 1;
        for (const Panel& panel : figure->panels)
            most = std::max(
                most, std::ranges::count_if(panel.series, [](const Series& s) { return s.style != Style::Band; }));
        firstColours.push_back(firstColours.back() + int(most));
    }
    Figure overlay{.name = keyOf(*figures[0]),
                   .title = keyOf(*figures[0]) + ", compared",
                   .cardSize = {460, 300},
                   .panelsInCard = 1,
                   .key = "Overlay of " + keyOf(*figures[0])};
    for (const PanelRow& row : pairedPanels(figures, true)) {
        std::vector<Layer> layers;
        for (std::size_t i = 0; i < row.size(); ++i)
            if (row[i])
                layers.push_back({row[i], labels[qsizetype(i)], firstColours[i]});
        if (std::optional<Panel> panel = overlayOf(layers))
            overlay.panels.push_back(std::move(*panel));
    }
    if (overlay.panels.size() == 1)
        overlay.cardSize = Figure().cardSize;
    return overlay;
}

/// A column for each result and a row for each panel. Of many results, only the first panels.
Figure sideBySideOf(const std::vector<const Figure*>& figures, const QStringList& labels)
{
    const std::size_t count = figures.size();
    std::vector<PanelRow> paired = pairedPanels(figures, false);
    paired.resize(count <= 4 ? std::max<std::size_t>(paired.size(), 1) : 1, PanelRow(count));
    const std::size_t rows = paired.size();
    const std::size_t inCard = rows > 1 ? count : 1;
    Figure all{.name = keyOf(*figures[0]),
               .title = keyOf(*figures[0]) + ", side by side",
               .cardSize = {std::max(400.0 * double(inCard), rows > 1 ? 880.0 : 0), rows > 1 ? 280.0 : 320},
               .panelsInCard = inCard,
               .key = "Side by side " + keyOf(*figures[0])};
    for (std::size_t row = 0; row < rows; ++row) {
        for (std::size_t i = 0; i < count; ++i) {
            const bool isThere = paired[row][i] != nullptr;
            Panel& panel = all.panels.emplace_back(isThere ? *paired[row][i] : Panel());
            panel.title = labels[qsizetype(i)] + (panel.title.isEmpty() || rows == 1 ? "" : ": " + panel.title);
            panel.key = panel.note = {};
            panel.isTitleObvious = false;
            if (panel.network)
                panel.network->hooks.pinAt = {};
            panel.area = isThere ? QRectF(double(i % inCard) / double(inCard), 0, 1 / double(inCard), 1) : QRectF();
        }
    }
    return all;
}

void unlink(Figure& figure)
{
    for (Panel& panel : figure.panels) {
        panel.hooks.ofSelection = {};
        panel.hooks.seriesForSelection = {};
        panel.hooks.members = {};
        for (Series& series : panel.series)
            series.link.reset();
        if (panel.image)
            panel.image->cellLink = panel.image->rowLink = panel.image->columnLink = std::nullopt;
    }
}

} // namespace

QStringList distinctionsOf(const std::vector<const pipeline::AnalysisRecord*>& records)
{
    std::vector<QStringList> details;
    for (const pipeline::AnalysisRecord* record : records) {
        QStringList& own = details.emplace_back(detailsOf(*record));
        for (const Parameter& parameter : parametersOf<io::ReadOptions>())
            if (const auto given = record->recipe.input.options.find(parameter.name);
                given != record->recipe.input.options.end() && given->second != parameter.initial)
                own << phraseOf(parameter, given->second);
    }
    QStringList distinctions;
    for (QStringList own : details) {
        own.removeIf([&](const QString& detail) {
            return std::ranges::all_of(details, [&](const QStringList& other) { return other.contains(detail); });
        });
        distinctions << own.join(", ");
    }
    // Those with the same settings, as of a file that has changed, are numbered.
    const QStringList unnumbered = distinctions;
    for (qsizetype i = 0; i < unnumbered.size(); ++i)
        if (unnumbered.count(unnumbered[i]) > 1)
            distinctions[i] += QString("%1run %2")
                                   .arg(unnumbered[i].isEmpty() ? "" : ", ")
                                   .arg(unnumbered.first(i + 1).count(unnumbered[i]));
    return distinctions;
}

Comparison compare(const std::vector<Compared>& results, bool keepsLinks)
{
    const Columns settings = differingSettings(results);
    const QStringList labels = labelsOf(results, settings);
    Comparison comparison{.table = tableOf(results, labels, settings)};
    for (const Columns::Column& column : settings.all)
        comparison.differences << qText(column.first);
    if (std::ranges::any_of(results, [](const Compared& result) { return result.figures.empty(); }))
        return comparison;

    for (const Figure& model : results[0].figures) {
        // Of an overview and the cards that it sums up, which share a key, the cards can be paired.
        std::vector<const Figure*> figures;
        for (const Compared& result : results)
            if (const auto like = std::ranges::find(result.figures | std::views::reverse, keyOf(model), keyOf);
                like != result.figures.rend())
                figures.push_back(&*like);
        if (figures.size() < results.size() || figures[0] != &model)
            continue;
        comparison.sideBySide.push_back(sideBySideOf(figures, labels));
        if (Figure overlay = overlayOf(figures, labels); !overlay.panels.empty())
            comparison.overlays.push_back(std::move(overlay));
    }
    if (comparison.sideBySide.empty()) {
        std::vector<const Figure*> mainFigures(results.size());
        std::ranges::transform(results, mainFigures.begin(),
                               [](const Compared& result) { return result.figures.data(); });
        comparison.sideBySide.push_back(sideBySideOf(mainFigures, labels));
        comparison.sideBySide[0].title = "Results, side by side";
    }
    if (!keepsLinks)
        for (std::vector<Figure>* figures : {&comparison.overlays, &comparison.sideBySide})
            std::ranges::for_each(*figures, unlink);
    return comparison;
}

} // namespace spectau::ui
