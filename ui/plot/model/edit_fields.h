#pragma once

#include "ui/plot/model/figure.h"

/// The fields that the edits of several parts of a figure have.
namespace spectau::ui {

/// `usual` is what an empty field stands for.
Parameter& addLabel(Describer& describer, std::string& field, Describer::Words words, const QString& usual);
/// Puts what the user has typed there in place of a text, if that is anything.
void replaceLabel(QString& text, const std::string& typed);

Parameter& addColour(Describer& describer, std::string& field, std::string name = "colour",
                     std::string label = "Colour");
Parameter& addDashes(Describer& describer, std::optional<Dashes>& field);

/// The map, the limits and the centre of colour scales.
struct ColourEdits {
    std::optional<ColourMap> map = {};
    std::optional<double> least = {}, most = {}, centre = {};

    /// `usual` is the range of the one scale that they are for; with none, they are for all in a figure.
    void describe(Describer& describer, std::optional<Interval> usual);
    void applyTo(Panel& panel) const;
};

/// Nothing if it has none.
[[nodiscard]] std::optional<ColourScale> colourScaleOf(const Panel& panel);

} // namespace spectau::ui
