#include "analyses/pca/pca.h"

#include "analyses/cube/model.h"
#include "analyses/cube/scores.h"
#include "analyses/pca/checks.h"
#include "analyses/pca/components.h"
#include "analyses/pca/influence.h"
#include "base/text.h"
#include "data/groups.h"
#include "data/spectral_table.h"

#include <fmt/core.h>

#include <cmath>

namespace spectau::pca {
namespace {

using Vector = std::vector<double>;

void scaleBy(Vector& values, double factor)
{
    for (double& value : values)
        value *= factor;
}

struct Component {
    Vector scores;
    Vector loading;
    double explained;
};

/// Its loading has length 1, and its largest entry is positive.
Component componentOf(Term term, const Centred& centred)
{
    Component component{std::move(term.alongRows), std::move(term.alongColumns), term.explained};
    if (centred.isTransposed)
        std::swap(component.scores, component.loading);
    const double length = std::sqrt(dot(component.loading, component.loading));
    const double largest = std::ranges::max(component.loading, {}, [](double value) { return std::abs(value); });
    const double sign = largest < 0 ? -1 : 1;
    scaleBy(component.loading, sign / length);
    scaleBy(component.scores, sign * length * centred.unit);
    for (std::size_t j = 0; j < component.loading.size(); ++j)
        component.loading[j] = centred.scales[j] == 0 ? 0 : component.loading[j];
    return component;
}

/// Its loading is the axis least covered so far, made orthogonal to the others.
Component emptyComponentAfter(const std::vector<Component>& components, const Survey& survey)
{
    Vector covered(survey.columns.size());
    for (const Component& component : components)
        for (std::size_t j = 0; j < covered.size(); ++j)
            covered[j] += component.loading[j] * component.loading[j];
    const auto axis = std::size_t(std::ranges::min_element(covered) - covered.begin());
    Vector loading(covered.size());
    loading[axis] = 1;
    for (const Component& component : components)
        for (std::size_t j = 0; j < loading.size(); ++j)
            loading[j] -= component.loading[axis] * component.loading[j];
    scaleBy(loading, 1 / std::sqrt(dot(loading, loading)));
    return {Vector(survey.rows.size()), loading, 0};
}

Result resultOf(std::vector<Component> components, const Terms& found, const Centred& centred,
                const Observations& observations)
{
    const Survey& survey = centred.survey;
    std::vector<Vector> scores;
    std::vector<Vector> loadings;
    Vector variances;
    Vector explained;
    Messages warnings;
    for (Component& component : components) {
        const double variance = dot(component.scores, component.scores) / double(survey.rows.size() - 1);
        scores.push_back(expanded(std::move(component.scores), survey.rows, observations.ids.size()));
        loadings.push_back(expanded(std::move(component.loading), survey.columns, observations.variables.size()));
        if (!variances.empty() && variance > 0.99 * variances.back() && 0.99 * variance < variances.back())
            warnings.push_back(
                done(Phrase::format("PC{} and PC{} have nearly the same variance. They can rotate into each "
                                    "other, so read them as a plane, not singly.",
                                    variances.size(), variances.size() + 1)));
        variances.push_back(variance);
        explained.push_back(component.explained);
    }
    if (found.firstShrunk)
        warnings.push_back(
            done(Phrase::format("From PC{} on, few cells determine some scores or loadings. Those were shrunk "
                                "towards 0, so they differ from plain NIPALS.",
                                *found.firstShrunk + 1)));
    return {.summary = {{"components", "Components", std::int64_t(variances.size())},
                        {"explained", "Variance explained", std::reduce(explained.begin(), explained.end()), "%"},
                        {"iterations", "Iterations", found.iterations},
                        {"method", "", found.method},
                        {"shrunk", "", found.firstShrunk.has_value()}},
            .tables = {TableBuilder("variance", "Variance")
                           .ids("component", "Component", Labels::numbered(variances.size()))
                           .column("variance", "Variance", variances)
                           .column("explained", "Share explained", explained)
                           .build(),
                       TableBuilder("scores", "Scores")
                           .ids("id", capitalised(observations.noun), observations.ids)
                           .numberedColumns("pc", "PC", std::move(scores))
                           .build(ValueType::F32),
                       TableBuilder("loadings", "Loadings")
                           .ids("id", capitalised(observations.variableNoun), observations.variables)
                           .numberedColumns("pc", "PC", std::move(loadings))
                           .build(ValueType::F32),
                       cube::centresOf(observations.variables, survey.means, centred.divisors)},
            .warnings = warnings};
}

std::size_t possibleComponents(std::size_t wanted, const Survey& survey, const Observations& observations, Run& run)
{
    const std::size_t most = std::min(survey.rows.size() - 1, survey.columns.size());
    if (wanted > most)
        run.tell(
            done(Phrase::format("{} and {} allow only {}, not {}.", pluralise(survey.rows.size(), observations.noun),
                                pluralise(survey.columns.size(), observations.variableNoun),
                                pluralise(most, "component"), wanted),
                 "components"));
    return std::min(most, wanted);
}

/// How much of each component each annotation explains. That shows batch effects.
void addAssociations(Result& result, const std::vector<Annotation>& annotations)
{
    const Table& scores = result.table("scores");
    std::vector<std::string> names;
    std::vector<Vector> shares(scores.columns());
    for (const Groups& groups : Groups::among(annotations)) {
        names.push_back(groups.title);
        for (std::size_t c = 0; c < shares.size(); ++c)
            shares[c].push_back(groups.explainedShareOf(scores.values.column(c)));
    }
    if (!names.empty())
        result.tables.push_back(TableBuilder("associations", "R² with annotations")
                                    .ids("annotation", "Annotation", names)
                                    .numberedColumns("pc", "PC", std::move(shares))
                                    .build());
}

device::Workload workloadOf(const Dataset& dataset, const Parameters& parameters)
{
    const Array& values = cellsOf(dataset);
    const auto cells = double(elementCount(values.shape()));
    const auto across = double(std::min(values.rows(), values.columns()));
    const auto components = double(parameters.components);
    const double assessing = kindOf(dataset) == Kind::Cube ? 4e-9 : 0;
    if (parameters.method == Parameters::Method::Nipals || parameters.iteration.tolerance == 0)
        return {{{components * (parameters.iteration.expected(100) + 2), 4 * cells, 4 * cells, 0, 3, 0.2, 16 * across}},
                4 * cells,
                (3e-9 + assessing) * cells};
    const auto block = double(roundUp(std::size_t(parameters.components) + 6, 16));
    const device::Workload::Pass finding =
        across <= 48 * block ? device::Workload::Pass{1, 4 * cells, cells * across, 0, 2, 1, 8 * across * across}
                             : device::Workload::Pass{6, 4 * cells, 4 * cells * block, 0, 3, 2, 8 * across * block};
    return {{finding, {1, 4 * cells, 2 * cells * block}},
            4 * cells,
            ((values.packedFloats() ? 1.5e-9 : 4e-9) + assessing) * cells};
}

} // namespace

void warnOfNoConvergence(const Task& task, std::size_t component)
{
    task.run.warn(Phrase::format("PC{} had not converged after {}", component + 1,
                                 pluralise(std::size_t(task.iteration.limit), "iteration")),
                  "iterations", "raise --iterations.");
}

Result componentsOf(const Observations& observations, const Parameters& parameters, Run& run)
{
    // A tolerance of 0 asks for a number of iterations for each component, which only NIPALS has.
    const bool wantsNipals = parameters.method == Parameters::Method::Nipals || parameters.iteration.tolerance == 0;
    Centred centred = Centred::of(observations, parameters.scale == Parameters::Scale::Unit, wantsNipals, run);
    std::size_t count = 0;
    const auto tabulate = [&](Terms found) {
        std::vector<Component> components(found.terms.size());
        parallelFor(components.size(),
                    [&](std::size_t c) { components[c] = componentOf(std::move(found.terms[c]), centred); });
        while (components.size() < count)
            components.push_back(emptyComponentAfter(components, centred.survey));
        return resultOf(std::move(components), found, centred, observations);
    };
    const Task task{centred, possibleComponents(std::size_t(parameters.components), centred.survey, observations, run),
                    parameters.iteration, run, tabulate};
    Terms found = wantsNipals || centred.survey.hasGaps ? termsByNipals(task)
                                                        : termsByEigenvectors(task, observations.values.sparse());
    count = task.count;
    if (found.terms.size() < count)
        run.tell(done(Phrase::format("The first {} hold all the variance; the rest are arbitrary, with scores of 0.",
                                     pluralise(found.terms.size(), "component"))));
    return tabulate(std::move(found));
}

void Parameters::describe(Describer& describer)
{
    describer.add(components, {"components", "Components", "The number of principal components"})
        .range(1, 10000)
        .required("5");
    describeOrientation(describer, orientation);
    describer.add(
        scale, {"scale", "Scaling", "Variables are always centred; unit also divides each by its standard deviation"},
        {{"none", "Centre only"}, {"unit", "Unit variance"}});
    describer
        .add(method,
             {"method", "Method",
              "auto takes the quickest exact way: the Gram matrix, block Lanczos, or for missing cells NIPALS"},
             {{"auto", "Automatic"}, {"nipals", "NIPALS"}})
        .advanced();
    iteration.describe(describer, "The most iterations for each component",
                       "Stop when the component's direction moves by less");
}

Result principalComponents(const Dataset& dataset, const Parameters& parameters, Run& run)
{
    warnOfRawCounts(dataset, run);
    const Observations observations = Observations::of(dataset, parameters.orientation);
    Result result = componentsOf(observations, parameters, run);
    if (const auto* table = std::get_if<Table>(&dataset)) {
        const bool isOfRows = parameters.orientation == Orientation::Rows;
        addAssociations(result, isOfRows ? table->rowAnnotations : table->columnAnnotations);
        const Table& centres = result.table("centres");
        if (table->bands && isOfRows)
            *std::ranges::find(result.tables, "centres", &ResultTable::name) =
                cube::centresOf(centres.ids, centres.column("mean"), centres.column("scale"), &*table->bands);
    }
    if (const auto* tensor = std::get_if<Tensor>(&dataset)) {
        const std::size_t rows = tensor->values.rows();
        const std::size_t bands = tensor->values.columns();
        result.summary.push_back(
            cube::compressionOf(rows * bands, result.table("variance").rows() * (rows + bands) + bands));
        cube::assess(result, *tensor, run);
    }
    // For a large table of other data, another pass would cost more than its components.
    constexpr std::size_t mostCells = 2'000'000;
    if (bandsOf(dataset) || elementCount(observations.values.shape()) <= mostCells) {
        Influence influence = Influence::of(result, observations.values, run);
        const Influence::Limits limits = influence.limits(result.table("variance").rows());
        std::move(influence).addTo(result, limits);
    }
    return result;
}

Analysis analysis()
{
    return Analysis{
        .name = "pca",
        .title = "Principal components",
        .method = "Principal component analysis of variables that are centred on their means. With missing values it "
                  "uses NIPALS, and leaves them out of every sum.",
        .kinds = {Kind::Table, Kind::Cube},
        .gives = "The tables are scores, loadings, variance and influence.",
        .writeMethods = writeMethods,
        .check = checkComponents,
        .goals = {{"Find the principal components"}},
        .givesModel = [](const Dataset& data,
                         const Result& result) { return result.table("loadings").rows() == cellsOf(data).columns(); }}
        .with(principalComponents, workloadOf);
}

} // namespace spectau::pca
