// Band math as a map, and the range of its histogram that a mask is to keep.

#include "base/error.h"
#include "base/text.h"
#include "data/moments.h"
#include "numerics/band_formula.h"
#include "ui/figures/cube/cube_figures.h"
#include "ui/figures/cube/pictures.h"
#include "ui/figures/cube/spectral_axes.h"

#include <mutex>

namespace spectau::ui {
namespace {

Interval keptRangeIn(const Settings& settings)
{
    return {toNumber(settings.at("least")).value_or(-HUGE_VAL), toNumber(settings.at("most")).value_or(HUGE_VAL)};
}

Settings maskFlagsFor(const Settings& settings)
{
    const std::string& formula = settings.at("formula");
    const std::string term = formula.find_first_of(" +-*/^<>=?") == std::string::npos ? formula : "(" + formula + ")";
    const Interval kept = keptRangeIn(settings);
    std::vector<std::string> tests;
    if (std::isfinite(kept.low))
        tests.push_back(fmt::format("{} < {}", term, kept.low));
    if (std::isfinite(kept.high))
        tests.push_back(fmt::format("{} > {}", term, kept.high));
    return tests.empty() ? Settings() : Settings{{"mask-where", joined(tests, " || ")}};
}

/// A drag that reaches an end of the histogram leaves that side open.
Panel thresholdPanel(const Numbers& values, const QString& quantity, Interval kept)
{
    constexpr std::size_t bins = 80;
    const Interval range = stretchOf(values, 0.001, 0.999);
    const double width = range.width() / bins;
    std::array<std::vector<double>, 2> heights{std::vector<double>(bins), std::vector<double>(bins)};
    const double count = Moments::of(values).count;
    double staying = 0;
    for (const double value : values) {
        const bool stays = value >= kept.low && value <= kept.high;
        staying += stays ? 1 : 0;
        if (value >= range.low && value <= range.high)
            heights[stays ? 1 : 0][std::min(std::size_t((value - range.low) / width), bins - 1)] += 100 / count;
    }
    // The bars of those that stay stand before those of all.
    std::ranges::transform(heights[0], heights[1], heights[0].begin(), std::plus());
    const auto keep = [=](Interval span) {
        const double step = std::pow(10.0, std::floor(std::log10(width / 2)));
        const auto textOf = [&](double value) { return readable(std::round(value / step) * step, 8); };
        return Settings{{"least", span.low <= range.low + width ? "" : textOf(span.low)},
                        {"most", span.high >= range.high - width ? "" : textOf(span.high)}};
    };
    const Numbers middles = sequence(bins, range.low + width / 2, width);
    const bool hasLimit = std::isfinite(kept.low) || std::isfinite(kept.high);
    return {.title = "Histogram",
            .x = {quantity},
            .y = {"Pixels", "%"},
            .series = {{.style = Series::Style::Bars, .x = middles, .y = Numbers(heights[0]), .colour = Series::grey},
                       {.style = Series::Style::Bars, .x = middles, .y = Numbers(heights[1])}},
            .area = {0.56, 0, 0.44, 1},
            .note = hasLimit ? qText(fmt::format("{:.1f}% of the pixels are in the range", 100 * staying / count))
                             : QString(),
            .hooks = {.onSpan = keep},
            .hint = "drag across the values to keep"};
}

/// It keeps the values of the last formula, so that a threshold reads no cube.
class IndexMaps {
public:
    explicit IndexMaps(Tensor tensor) : m_tensor(std::move(tensor)) {}

    [[nodiscard]] Figure figure(const Settings& settings)
    {
        const std::string& formula = settings.at("formula");
        const bool isNamed = std::ranges::count(numerics::BandFormula::indices(), toLower(formula), &Choice::name) > 0;
        const QString name = qText(isNamed ? toUpper(formula) : formula);
        Figure figure{"Index", "Band math", {}, {960, 480}};
        try {
            const auto [values, choices] = valuesOf(formula);
            const Interval kept = keptRangeIn(settings);
            std::vector<double> shown(values.begin(), values.end());
            std::ranges::replace_if(
                shown, [&](double value) { return value < kept.low || value > kept.high; }, missingValue);
            Panel map = mapPanel(m_tensor, formula == "mean" ? "Mean of the bands" : name,
                                 {.values = Numbers(std::move(shown)),
                                  .range = stretchOf(values, 0.01, 0.99),
                                  .quantity = name.left(40)});
            map.note = choices;
            map.area = {0, 0, 0.56, 1};
            figure.panels = {map, thresholdPanel(values, name.left(40), kept)};
            fitMaps(figure);
        } catch (const Error& error) {
            QString text = qText(error.message().text());
            figure.panels = {{.title = text.replace("--band-math", "The formula")}};
        }
        return figure;
    }

private:
    [[nodiscard]] std::pair<Numbers, QString> valuesOf(const std::string& text)
    {
        const std::scoped_lock lock(m_mutex);
        if (text != m_formula || m_values.empty()) {
            const numerics::BandFormula formula(text, m_tensor, "band-math");
            m_values = Numbers(formula.values([](double) {}));
            m_choices = qText(joined(formula.choices(), ", "));
            m_formula = text;
        }
        return {m_values, m_choices};
    }

    Tensor m_tensor;
    std::mutex m_mutex;
    std::string m_formula;
    Numbers m_values;
    QString m_choices;
};

/// The mean, and the usual indices whose bands the cube has.
Parameter formulaControl(const Tensor& tensor)
{
    Parameter control{
        .name = "formula", .label = "Formula", .help = "An index, or band math such as (b800 - b670) / (b800 + b670)"};
    for (const Choice& index : numerics::BandFormula::indices()) {
        try {
            (void)numerics::BandFormula(index.name, tensor, {});
            control.choices.push_back(index);
        } catch (const InputError&) { // NOLINT(bugprone-empty-catch): it is not offered.
        }
    }
    control.choices.push_back({"mean", "Mean of the bands"});
    control.initial = control.choices[0].name;
    return control;
}

} // namespace

Figure indexFigure(const Tensor& tensor)
{
    const View view{.controls = {formulaControl(tensor),
                                 {.name = "least", .label = "Keep from", .whenUnset = "lowest"},
                                 {.name = "most", .label = "to", .whenUnset = "highest"}},
                    .make = [maps = std::make_shared<IndexMaps>(tensor)](
                                const Settings& settings, const Settings&) { return maps->figure(settings); },
                    .isPending = true,
                    .settingsKey = "view of the index",
                    .offer = View::StepOffer{"Mask the rest", maskFlagsFor,
                                             "First drag across the histogram, to choose the values to keep"}};
    return {.name = "Index",
            .title = "Band math",
            .panels = {{.hint = "One moment…"}},
            .view = std::make_shared<const View>(view)};
}

} // namespace spectau::ui
