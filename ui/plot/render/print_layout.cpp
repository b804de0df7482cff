#include "ui/plot/render/print_layout.h"

#include "base/parallel.h"
#include "ui/plot/render/layout.h"
#include "ui/plot/render/network.h"

#include <algorithm>

namespace spectau::ui {
namespace {

constexpr double printScale = printedPoints / 9;
constexpr double tallestMillimetres = 247;

/// These lengths are in the pixels of the scene, in which text has its usual size.
double sceneLengthOf(double millimetres)
{
    return millimetres * pixelsInMillimetre / printScale;
}

double heightFor(const Panel& panel, double width, bool isAlone)
{
    if (panel.network)
        return std::min(width * tallnessOf(*panel.network) + 50, sceneLengthOf(150));
    if (!panel.facts.empty())
        return 40 + 17 * double(panel.facts.size());
    if (panel.image && panel.image->margins) {
        const double forNames = heightToNameRows(panel, 12);
        return forNames > 0 ? std::max(forNames, sceneLengthOf(60)) : sceneLengthOf(130);
    }
    return std::clamp(0.76 * width, sceneLengthOf(38), sceneLengthOf(isAlone ? 110 : 68));
}

SizedFigure finished(Figure figure, double millimetres, double height)
{
    figure.title.clear();
    figure.isForPrint = true;
    figure.textScale = printScale;
    figure.panelsInCard = 0;
    setLetters(figure, figure.panels.size() > 1);
    const double tall = std::min(std::ceil(height * printScale / pixelsInMillimetre), tallestMillimetres);
    return {std::move(figure), QSizeF(millimetres, tall) * pixelsInMillimetre};
}

/// One panel above the other, each with a height that follows from its share of the width on the screen.
SizedFigure stacked(Figure figure, double millimetres)
{
    const double widest =
        std::ranges::max(figure.panels, {}, [](const Panel& panel) { return panel.area.width(); }).area.width();
    std::vector<double> heights;
    double all = 0;
    for (const Panel& panel : figure.panels)
        all += heights.emplace_back(heightFor(panel, sceneLengthOf(millimetres), false) *
                                    std::max(0.5, panel.area.width() / widest));
    double top = 0;
    for (std::size_t i = 0; i < heights.size(); top += heights[i++])
        figure.panels[i].area = {0, top / all, 1, heights[i] / all};
    return finished(std::move(figure), millimetres, all);
}

} // namespace

Figure gridOf(std::vector<Panel> panels, std::size_t columns)
{
    const auto rows = double(divideUp(panels.size(), columns));
    for (std::size_t i = 0; i < panels.size(); ++i) {
        const std::size_t row = i / columns;
        panels[i].area = {double(i % columns) / double(columns), double(row) / rows, 1 / double(columns), 1 / rows};
    }
    return {.name = "Figure", .panels = std::move(panels), .cardSize = {440.0 * double(columns), 320 * rows}};
}

void setLetters(Figure& figure, bool hasLetters)
{
    qsizetype count = 0;
    bool followsImage = false;
    for (Panel& panel : figure.panels) {
        const bool sharesLetter =
            std::exchange(followsImage, panel.image.has_value()) && panel.image && figure.fitsImages;
        panel.letter.clear();
        if (hasLetters && !sharesLetter && !panel.area.isEmpty()) {
            panel.letter = QString(count / 26 + 1, QChar('a' + int(count % 26)));
            ++count;
        }
    }
}

bool isControl(const Panel& panel)
{
    return bool(panel.hooks.onSpan);
}

std::size_t printedColumns(std::size_t panels, double millimetres)
{
    if (millimetres < 120)
        return panels > 3 ? 2 : 1;
    if (panels <= 3)
        return panels;
    return panels == 4 ? 2 : panels <= 9 ? 3 : 4;
}

SizedFigure forPrint(Figure figure, double millimetres, std::size_t columns)
{
    const std::size_t rows = divideUp(figure.panels.size(), columns);
    double height = 0;
    for (const Panel& panel : figure.panels)
        height = std::max(height, heightFor(panel, sceneLengthOf(millimetres) / double(columns), rows == 1));
    Figure grid = gridOf(std::move(figure.panels), columns);
    grid.font = figure.font;
    return finished(std::move(grid), millimetres, double(rows) * height);
}

SizedFigure forPrint(Figure figure, double millimetres)
{
    const double width = sceneLengthOf(millimetres);
    std::erase_if(figure.panels, isControl);
    const std::size_t count = figure.panels.size();
    if (figure.fitsImages &&
        std::ranges::any_of(figure.panels, [](const Panel& panel) { return panel.image.has_value(); })) {
        const double height = heightOfImages(figure, width);
        return finished(std::move(figure), millimetres, height);
    }
    if (figure.cards() > 1 || count == 1) {
        // The panels of one card stay in one row.
        const std::size_t inCard = count / figure.cards();
        const std::size_t columns = inCard * std::max<std::size_t>(printedColumns(count, millimetres) / inCard, 1);
        return forPrint(std::move(figure), millimetres, columns);
    }
    if (millimetres < 120)
        return stacked(std::move(figure), millimetres);
    if (figure.hasLeadPanel) {
        constexpr double share = 0.56;
        figure.panels[0].area = {0, 0, 1, share};
        for (std::size_t i = 1; i < count; ++i)
            figure.panels[i].area = {double(i - 1) / double(count - 1), share, 1 / double(count - 1), 1 - share};
        return finished(std::move(figure), millimetres, 0.76 * width);
    }
    const double height = 0.85 * width * figure.cardSize.height() / figure.cardSize.width();
    return finished(std::move(figure), millimetres, height);
}

} // namespace spectau::ui
