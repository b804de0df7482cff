#include "ui/plot/model/figure.h"

#include "base/error.h"
#include "ui/plot/model/series_index.h"
#include "ui/plot/render/cells.h"

#include <algorithm>
#include <cmath>

namespace spectau::ui {

double Axis::valueAt(double position) const
{
    const double value = reading ? reading->origin + reading->step * position : position;
    return reading && reading->form == Reading::Form::Logarithm ? std::pow(10.0, value) : value;
}

double Axis::positionOf(double value) const
{
    if (!reading)
        return value;
    return ((reading->form == Reading::Form::Logarithm ? std::log10(value) : value) - reading->origin) / reading->step;
}

Settings View::settingsFrom(const Settings& given) const
{
    Settings settings;
    for (const Parameter& control : controls) {
        try {
            settings[control.name] =
                control.checked(given.contains(control.name) ? given.at(control.name) : control.initial);
        } catch (const UsageError&) {
            settings[control.name] = control.initial; // A step has taken that band or that annotation away.
        }
    }
    return settings;
}

Figure figureOf(View view)
{
    Figure figure = view.make(view.settingsFrom({}), {});
    figure.viewSettings = view.settingsFrom({});
    figure.view = std::make_shared<const View>(std::move(view));
    return figure;
}

Figure remade(const Figure& figure, const Settings& settings, const Settings& kept)
{
    Figure next = figure.view->make(settings, kept);
    next.title = figure.title;
    next.view = figure.view;
    next.viewSettings = settings;
    prepareToDraw(next);
    return next;
}

Numbers sequence(std::size_t count, double first, double step)
{
    std::vector<double> values(count);
    for (std::size_t i = 0; i < count; ++i)
        values[i] = first + step * double(i);
    return Numbers(std::move(values));
}

double percentile(std::span<const double> values, double share)
{
    // The stride is prime to common row lengths, so that a sample does not keep to a few columns.
    const std::size_t stride = values.size() < 400'000 ? 1 : (values.size() / 200'000 / 30) * 30 + 7;
    std::vector<double> finite;
    for (std::size_t i = 0; i < values.size(); i += stride)
        if (std::isfinite(values[i]))
            finite.push_back(values[i]);
    if (finite.empty())
        return NAN;
    const auto place = finite.begin() + std::lround(share * double(finite.size() - 1));
    std::ranges::nth_element(finite, place);
    return *place;
}

QString Image::categoryName(int category) const
{
    const QString name = categoryNames.value(category - 1);
    return name.isEmpty() ? QString::number(category) : name;
}

void prepareToDraw(Figure& figure)
{
    for (Panel& panel : figure.panels) {
        std::ranges::for_each(panel.series, addIndex);
        if (panel.image)
            panel.image->cells = coloursOf(*panel.image, Theme::light());
    }
}

} // namespace spectau::ui
