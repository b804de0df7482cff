// Principal components by NIPALS (Wold 1966), with missing cells and Gram-Schmidt in every iteration.
//
// Each component alternates two regressions over the observed cells, of the variables on the scores and of the
// observations on the loading, and is then taken from the residual. Both regressions share one read of the matrix.
// The error shrinks by the ratio of the next eigenvalue to this one in each iteration, so the stopping test is on the
// vector: the variance settles long before it does.

#include "pca/pca.h"

#include "base/text.h"
#include "cubes/model.h"
#include "cubes/scores.h"
#include "pca/centred.h"

#include <fmt/core.h>

#include <cmath>
#include <numeric>

namespace spectau::pca {
namespace {

using Vector = std::vector<double>;

double dot(const Vector& a, const Vector& b)
{
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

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

/// Decides from the changes of the vector, read back now and then, when it has settled.
class Convergence {
public:
    explicit Convergence(double tolerance) : m_tolerance(tolerance) {}

    bool reached(double change)
    {
        // Float32 cannot follow a change below about 1e-6 for ever: it then wanders instead of falling.
        m_readsWithoutGain = change < m_least ? 0 : m_readsWithoutGain + 1;
        m_least = std::min(m_least, change);
        return m_tolerance > 0 && (change < m_tolerance || (change < 1e-5 && m_readsWithoutGain >= 4));
    }

private:
    double m_tolerance;
    double m_least = HUGE_VAL;
    int m_readsWithoutGain = 0;
};

class Solver {
public:
    Solver(const Dataset& dataset, const Parameters& parameters, Run& run)
        : m_parameters(parameters), m_run(run), m_observations(Observations::of(dataset, parameters.orientation)),
          m_centred(Centred::of(m_observations, parameters.scale == Parameters::Scale::Unit, run)),
          m_count(possibleComponents()), m_nipals(m_centred.matrix, m_count, run.team())
    {
        m_centred.matrix.values = {}; // On a GPU this frees the host's copy.
    }

    Result solve()
    {
        m_residual = m_nipals.residual();
        m_totalSquares = m_residual.squares;
        while (m_components.size() < m_count && m_residual.squares > 1e-13 * m_totalSquares) {
            iterate();
            finishComponent();
        }
        if (m_components.size() < m_count)
            m_run.warn(fmt::format("The first {} hold all the variance; the rest are arbitrary, with scores of 0.",
                                   counted(m_components.size(), "component")));
        while (m_components.size() < m_count)
            addEmptyComponent();
        return result();
    }

private:
    std::size_t possibleComponents()
    {
        const Survey& survey = m_centred.survey;
        const std::size_t most = std::min(survey.rows.size() - 1, survey.columns.size());
        if (std::size_t(m_parameters.components) > most)
            m_run.warn(fmt::format("{} and {} allow only {}, not {}.", counted(survey.rows.size(), m_observations.noun),
                                   counted(survey.columns.size(), m_observations.variableNoun),
                                   counted(most, "component"), m_parameters.components),
                       "components");
        return std::min(most, std::size_t(m_parameters.components));
    }

    void iterate()
    {
        // The host waits for the device every few iterations; for a large matrix sooner, so that Cancel is prompt.
        const Iteration& iteration = m_parameters.iteration;
        const auto cells = std::int64_t(m_centred.matrix.rows * m_centred.matrix.pitch);
        const std::int64_t betweenReads = std::clamp<std::int64_t>(400'000'000 / cells, 1, 8);
        const std::size_t number = m_components.size() + 1;

        Convergence convergence(iteration.tolerance);
        m_nipals.start(m_residual.largest);
        for (std::int64_t count = 1; count <= iteration.limit; ++count) {
            m_nipals.nextColumnVector();
            m_nipals.pass();
            ++m_iterations;
            if (count % betweenReads != 0 && count < iteration.limit)
                continue;
            const double change = m_nipals.report().change;
            if (convergence.reached(change))
                return;
            m_run.checkpoint({double(number - 1) / double(m_count),
                              fmt::format("component {} of {}, change {:.1e}", number, m_count, change), change},
                             [this] {
                                 finishComponent();
                                 return result();
                             });
        }
        if (iteration.tolerance > 0)
            m_run.warn(fmt::format("PC{} had not converged after {}; raise --iterations.", number,
                                   counted(std::size_t(iteration.limit), "iteration")),
                       "iterations");
    }

    void finishComponent()
    {
        // The last step must be the one that gives the scores from the loading, whichever side those are on.
        double scale = 1;
        if (m_centred.isTransposed) {
            m_nipals.nextColumnVector();
            scale = m_nipals.report().length;
        }
        Component component{m_nipals.rowVector(), m_nipals.columnVector(), 0};
        if (m_centred.isTransposed)
            std::swap(component.scores, component.loading);
        const double length = std::sqrt(dot(component.loading, component.loading));
        const double largest = std::ranges::max(component.loading, {}, [](double value) { return std::abs(value); });
        const double sign = largest < 0 ? -1 : 1;
        scaleBy(component.loading, sign / length);
        scaleBy(component.scores, sign * length * scale * m_centred.unit);

        const double before = m_residual.squares;
        m_residual = m_nipals.deflate(scale);
        component.explained = (before - m_residual.squares) / m_totalSquares;
        m_components.push_back(std::move(component));
    }

    /// Its loading is the axis least covered so far, made orthogonal to the others.
    void addEmptyComponent()
    {
        Vector covered(m_centred.survey.columns.size());
        for (const Component& component : m_components)
            for (std::size_t j = 0; j < covered.size(); ++j)
                covered[j] += component.loading[j] * component.loading[j];
        const auto axis = std::size_t(std::ranges::min_element(covered) - covered.begin());
        Vector loading(covered.size());
        loading[axis] = 1;
        for (const Component& component : m_components)
            for (std::size_t j = 0; j < loading.size(); ++j)
                loading[j] -= component.loading[axis] * component.loading[j];
        scaleBy(loading, 1 / std::sqrt(dot(loading, loading)));
        m_components.push_back({Vector(m_centred.survey.rows.size()), loading, 0});
    }

    [[nodiscard]] Result result() const
    {
        const Survey& survey = m_centred.survey;
        std::vector<Vector> scores;
        std::vector<Vector> loadings;
        Vector variances;
        Vector explained;
        Notices warnings;
        for (const Component& component : m_components) {
            scores.push_back(expanded(component.scores, survey.rows, m_observations.ids.size()));
            loadings.push_back(expanded(component.loading, survey.columns, m_observations.variables.size()));
            const double variance = dot(component.scores, component.scores) / double(survey.rows.size() - 1);
            if (!variances.empty() && variance > 0.99 * variances.back() && 0.99 * variance < variances.back())
                warnings.push_back(
                    {fmt::format("PC{} and PC{} have nearly the same variance. They can rotate into each "
                                 "other, so read them as a plane, not singly.",
                                 variances.size(), variances.size() + 1)});
            variances.push_back(variance);
            explained.push_back(component.explained);
        }
        return {.summary = {{"components", "Components", std::int64_t(m_components.size())},
                            {"explained", "Variance explained", std::reduce(explained.begin(), explained.end()), "%"},
                            {"iterations", "Iterations", m_iterations},
                            {"method", "", std::string("nipals")}},
                .tables = {TableBuilder("variance", "Variance")
                               .ids("component", "Component", Labels::numbered(variances.size()))
                               .column("variance", "Variance", variances)
                               .column("explained", "Share explained", explained)
                               .build(),
                           TableBuilder("scores", "Scores")
                               .ids("id", capitalised(m_observations.noun), m_observations.ids)
                               .numberedColumns("pc", "PC", std::move(scores))
                               .build(ValueType::F32),
                           TableBuilder("loadings", "Loadings")
                               .ids("id", capitalised(m_observations.variableNoun), m_observations.variables)
                               .numberedColumns("pc", "PC", std::move(loadings))
                               .build(ValueType::F32),
                           cubes::centresOf(m_observations.variables, survey.means, m_centred.divisors)},
                .warnings = warnings};
    }

    const Parameters& m_parameters;
    Run& m_run;
    Observations m_observations;
    Centred m_centred;
    std::size_t m_count;
    Nipals m_nipals;
    Nipals::Residual m_residual{};
    double m_totalSquares = 0;
    std::int64_t m_iterations = 0;
    std::vector<Component> m_components;
};

} // namespace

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
        .add(method, {"method", "Method", "auto picks a method that suits the data; the result records which"},
             {{"auto", "Automatic"}, {"nipals", "NIPALS"}})
        .advanced();
    iteration.describe(describer, "The most iterations for each component",
                       "Stop when the component's direction moves by less");
}

Result principalComponents(const Dataset& dataset, const Parameters& parameters, Run& run)
{
    Result result = Solver(dataset, parameters, run).solve();
    if (const auto* tensor = std::get_if<Tensor>(&dataset)) {
        const std::size_t rows = tensor->values.rows();
        const std::size_t bands = tensor->values.columns();
        result.summary.push_back(
            cubes::compressionOf(rows * bands, result.table("variance").rows() * (rows + bands) + bands));
        cubes::assess(result, *tensor, run);
    }
    return result;
}

Analysis analysis()
{
    return Analysis{"pca",
                    "Principal components",
                    "Principal component analysis by NIPALS with Gram-Schmidt orthogonalisation. Variables are centred "
                    "on their means, and missing values are left out of every sum.",
                    {Kind::Table, Kind::Cube},
                    writeMethods}
        .with(principalComponents);
}

} // namespace spectau::pca
