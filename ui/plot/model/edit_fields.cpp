#include "ui/plot/model/edit_fields.h"

#include "base/text.h"
#include "ui/plot/model/typeset.h"

namespace spectau::ui {

Parameter& addLabel(Describer& describer, std::string& field, Describer::Words words, const QString& usual)
{
    words.help += R"(. Type \sigma_y, cm^-1 or f_{max} for Greek, powers and subscripts)";
    return describer.add(field, std::move(words)).unset(usual.isEmpty() ? "none" : plainText(usual).toStdString());
}

void replaceLabel(QString& text, const std::string& typed)
{
    if (!typed.empty())
        text = typeset(typed);
}

Parameter& addColour(Describer& describer, std::string& field, std::string name, std::string label)
{
    Parameter& parameter = describer.add(field, {std::move(name), std::move(label), "One of these, or any as #RRGGBB"})
                               .proposing({{"#0072B2", "Blue"},
                                           {"#D55E00", "Vermilion"},
                                           {"#009E73", "Green"},
                                           {"#CC79A7", "Pink"},
                                           {"#E69F00", "Orange"},
                                           {"#56B4E9", "Sky blue"},
                                           {"#808080", "Grey"},
                                           {"#000000", "Black"}})
                               .unset("automatic");
    parameter.naming = Parameter::Naming::Colour;
    return parameter;
}

Parameter& addDashes(Describer& describer, std::optional<Dashes>& field)
{
    return describer
        .add(field, {"line", "Line", "The pattern of the line"},
             {{"solid", "Solid"},
              {"dashed", "Dashed"},
              {"dotted", "Dotted"},
              {"dash-dot", "Dash and dot"},
              {"long", "Long dashes"},
              {"none", "None"}})
        .unset("automatic");
}

void ColourEdits::describe(Describer& describer, std::optional<Interval> usual)
{
    describer
        .add(map, {"colour-map", "Colour map", usual ? "For this panel" : "For every image of the figure"},
             {{"viridis", "Viridis"},
              {"cividis", "Cividis"},
              {"magma", "Magma"},
              {"grey", "Grey"},
              {"blue-orange", "Blue, white, orange"}})
        .unset(usual ? "as the figure" : "automatic");
    describer
        .add(least, {"colour-from", "Colours from",
                     usual ? "Lower values take the first colour. Whole figure sets it for all the panels"
                           : "Lower values take the first colour"})
        .unset(usual ? readable(usual->low, 4) : "automatic");
    describer.add(centre, {"colour-centre", "Centre", "The value that takes the middle colour"}).unset("automatic");
    describer.add(most, {"colour-to", "Colours to", "Higher values take the last colour"})
        .unset(usual ? readable(usual->high, 4) : "automatic");
}

void ColourEdits::applyTo(Panel& panel) const
{
    const std::optional<ColourScale> usual = colourScaleOf(panel);
    if (!usual)
        return;
    // One limit beyond the other's default takes that with it.
    Interval range{least.value_or(usual->range.low), most.value_or(usual->range.high)};
    if (range.width() <= 0)
        range = least ? Interval{range.low, range.low + usual->range.width()}
                      : Interval{range.high - usual->range.width(), range.high};
    if (panel.network) {
        const ColourMap unasked = centre ? ColourMap::BlueOrange : usual->map;
        panel.network->scale = {map.value_or(unasked), range, centre ? centre : usual->centre};
    } else if (panel.image) {
        panel.image->range = range;
        panel.image->map = map ? map : panel.image->map;
        panel.image->centre = centre ? centre : usual->centre;
    }
}

std::optional<ColourScale> colourScaleOf(const Panel& panel)
{
    if (panel.network && !panel.network->shades.empty())
        return panel.network->scale;
    return panel.image && panel.hasColourBar() ? std::optional(panel.image->scale()) : std::nullopt;
}

} // namespace spectau::ui
