#include "base/text.h"
#include "numerics/band_formula.h"
#include "steps/cube/cube_steps.h"
#include "steps/steps.h"

namespace spectau::steps {
namespace {

struct BandMath {
    std::string formulas;

    void describe(Describer& describer)
    {
        describer
            .add(formulas, {"band-math", "Formula",
                            "Replace the bands by a formula in them, such as (b800 - b670) / (b800 + b670), or by an "
                            "index such as ndvi. Several, with ; between them, give a band each"})
            .proposing(numerics::BandFormula::indices())
            .unset("none")
            .accumulates = true;
    }

    [[nodiscard]] std::string sentence() const
    {
        return formulas.empty() ? "" : "The bands were replaced by " + formulas;
    }
};

std::optional<Tensor> computeBands(const Tensor& tensor, const BandMath& parameters, Effects& effects,
                                   const StepContext& context)
{
    const std::vector<std::string_view> texts = split(parameters.formulas, ";");
    if (texts.empty())
        return std::nullopt;
    std::vector<numerics::BandFormula> formulas;
    std::vector<std::string> choices;
    for (const std::string_view text : texts)
        for (const std::string& choice : formulas.emplace_back(text, tensor, "band-math").choices())
            if (std::ranges::count(choices, choice) == 0)
                choices.push_back(choice);
    if (!choices.empty())
        effects.warnings.push_back(done(Phrase::format("In the band math, {}.", joined(choices, ", "))));

    std::vector<double> values(tensor.values.rows() * formulas.size());
    const double share = 1 / double(formulas.size());
    for (std::size_t f = 0; f < formulas.size(); ++f) {
        const std::vector<double> own =
            formulas[f].values(numerics::partOf(context.report, double(f) * share, double(f + 1) * share));
        for (std::size_t i = 0; i < own.size(); ++i)
            values[i * formulas.size() + f] = own[i];
    }
    Shape shape = tensor.values.shape();
    shape.back() = formulas.size();
    Tensor made = withValues(tensor, Array(std::move(values), shape));
    made.axes.back() = {.name = "Band", .labels = {texts.begin(), texts.end()}};
    made.valueKind = ValueKind::Index;
    made.defaultBands.clear();
    return made;
}

} // namespace

Step bandMath()
{
    return ofSpectra(Step{"band-math", "Band math", Kind::Cube, {}, true}.with(computeBands));
}

} // namespace spectau::steps
