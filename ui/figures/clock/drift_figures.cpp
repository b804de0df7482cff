// A trend drawn over its record, and what it leaves.

#include "base/error.h"
#include "base/text.h"
#include "numerics/clock_trend.h"
#include "ui/figures/clock/clock_figures.h"
#include "ui/figures/common/groupings.h"

namespace spectau::ui {
namespace {

Panel trendPanel(const TrendPicture::Curve& curve, bool isPhase, bool isResidual, const Axis& time)
{
    const QString name = isPhase ? "Phase" : "Frequency";
    Panel panel{.title = isResidual ? "Residual " + name.toLower() : name,
                .x = time,
                .y = isPhase ? Axis{.title = "Phase", .unit = "s", .takesPrefix = true} : Axis{"Fractional frequency"},
                .series = {{.name = isResidual ? "" : "Measured",
                            .x = curve.times,
                            .y = isResidual ? curve.residuals : curve.values,
                            .key = "measured",
                            .look = {.width = 1.1}}},
                .area = {isPhase ? 0.5 : 0, isResidual ? 0.5 : 0, 0.5, 0.5}};
    if (isResidual)
        return panel;
    std::vector<double> fitted(curve.values.size());
    std::ranges::transform(curve.values, curve.residuals, fitted.begin(), std::minus());
    panel.series.push_back({.name = "Fit",
                            .x = curve.times,
                            .y = Numbers(std::move(fitted)),
                            .colour = 1,
                            .key = "fit",
                            .look = {.dashes = Dashes::Dashed, .width = 2}});
    return panel;
}

Figure fittedTrend(const ClockRecord& record, const std::string& model)
{
    using numerics::ClockTrend;
    const std::vector<Choice> models = numerics::driftModelChoices();
    const auto place = std::size_t(std::ranges::find(models, model, &Choice::name) - models.begin());
    try {
        if (place == models.size()) {
            const ClockTrend trend = ClockTrend::ofOffset(record);
            return driftFigure(trend.pictureOn(record, record.samples.size() + 1),
                               "offset " + qText(readable(trend.offset, 4)));
        }
        const ClockTrend trend = ClockTrend::ofDrift(record, numerics::DriftModel(place));
        return driftFigure(trend.pictureOn(record, record.samples.size() + 1), "drift " + qText(trend.driftText()));
    } catch (const InputError& error) {
        return {.name = "Drift", .panels = {{.title = "No fit, since " + qText(error.message().cause.text)}}};
    }
}

} // namespace

Figure driftFigure(const TrendPicture& picture, const QString& note)
{
    Axis time = elapsedAxis(picture.phase.times.back());
    time.range = {picture.phase.times.front(), std::max(picture.phase.times.back(), picture.frequency.times.back())};
    Figure figure{.name = "Drift", .title = "Drift and residuals", .sharesX = true};
    for (const bool isResidual : {false, true})
        for (const bool isPhase : {false, true})
            figure.panels.push_back(trendPanel(isPhase ? picture.phase : picture.frequency, isPhase, isResidual, time));
    figure.panels[0].note = note;
    figure.panels[1].legend = Legend::None;
    return figure;
}

QString driftNoteOf(const Result& result)
{
    const auto field = std::ranges::find(result.summary, "drift", &SummaryField::key);
    return field == result.summary.end() ? QString() : "drift " + qText(field->shown());
}

Figure driftView(const ClockRecord& record)
{
    std::vector<Choice> choices = numerics::driftModelChoices();
    choices.insert(choices.begin(), {"offset", "Frequency offset"});
    Parameter control = groupControl("fit", "Fit", choices);
    control.initial = record.type == ClockType::Phase && !record.gapsBreakPhase ? "quadratic" : "linear";
    return {.name = "Drift",
            .title = "Drift and residuals",
            .panels = {{.hint = "One moment…"}},
            .view = std::make_shared<const View>(
                View{.controls = {control},
                     .make = [record](const Settings& settings,
                                      const Settings&) { return fittedTrend(record, settings.at("fit")); },
                     .isPending = true})};
}

} // namespace spectau::ui
