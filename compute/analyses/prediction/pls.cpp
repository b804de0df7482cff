// PLS regression of one measurement on the rows of a table, and PLS-DA, which regresses each class's membership.

#include "analyses/common/plausibility.h"
#include "analyses/prediction/pls_model.h"
#include "analyses/prediction/pls_tables.h"
#include "analyses/prediction/prediction.h"
#include "analyses/prediction/training.h"
#include "base/text.h"
#include "data/moments.h"

#include <numeric>

namespace spectau::prediction {
namespace {

using numerics::Index;
using numerics::MatrixXd;
using numerics::VectorXd;

struct PlsParameters {
    enum class Scale : std::uint8_t { None, Unit };

    std::string response;
    std::optional<std::int64_t> components;
    bool hasClasses = false;
    Scale scale = Scale::None;
    std::string replicates;

    void describe(Describer& describer)
    {
        describer
            .add(response, {"response", "Predict",
                            "The annotation or the column to predict. Text is taken as classes, for PLS-DA. Rows where "
                            "it is blank are predicted, and not learnt from"})
            .unset("choose an annotation")
            .naming = Parameter::Naming::RowAnnotation;
        describer
            .add(components, {"components", "Components",
                              "By default the fewest whose cross-validated error is not significantly above the least"})
            .range(1, 200)
            .unset("by cross-validation");
        describer
            .add(hasClasses,
                 {"classes", "Its numbers are classes", "Take a response of numbers as the codes of classes"})
            .advanced();
        describer.add(
            scale, {"scale", "Scaling", "Bands are always centred; unit also divides each by its standard deviation"},
            {{"none", "Centre only"}, {"unit", "Unit variance"}});
        describeReplicates(describer, replicates);
    }
};

/// The response as numbers, with NaN where it is blank. Nothing if it is mostly text.
std::optional<std::vector<double>> measurementsIn(const Annotation& response, const Labels& ids)
{
    const std::vector<std::string> texts = response.values.toVector();
    // A sheet of samples keeps its decimal commas. One before three digits alone could group thousands.
    const bool hasCommas = std::ranges::any_of(texts, [](const std::string& text) {
        return contains(text, ",") && (text.size() - text.find(',') != 4 || text.starts_with("0,"));
    });
    std::vector<double> values;
    std::vector<std::size_t> others;
    for (std::string text : texts) {
        if (hasCommas)
            std::ranges::replace(text, ',', '.');
        values.push_back(toNumber(text).value_or(missingValue));
        // Not every word for a missing value: "none" may mean an amount of 0.
        if (!std::isfinite(values.back()) &&
            !isOneOf(text, {"", "na", "nan", "n/a", "#n/a", "null", "-", "?", "n.d.", "nd"}))
            others.push_back(values.size() - 1);
    }
    if (others.empty())
        return values;
    const bool areNames = std::ranges::none_of(
        others, [&](std::size_t i) { return texts[i].find_first_not_of("0123456789.,<>%+- ") == std::string::npos; });
    if (areNames && double(others.size()) > Moments::of(values).count)
        return std::nullopt;
    throw InputError("the {} of {} is {}, which is no number", inQuotes(response.name), inQuotes(ids[others[0]]),
                     inQuotes(texts[others[0]]))
        .withRemedy("correct it or leave it blank; or if these are classes, give --classes");
}

/// The samples that have both a spectrum and a response.
struct Calibration {
    TrainingSpectra all;             ///< Of every row.
    std::vector<std::uint32_t> rows; ///< Of the table.
    MatrixXd spectra;
    MatrixXd responses;
    std::vector<double> values; ///< The measurements, or the classes' indices.

    static Calibration of(const Table& table, const std::vector<double>& known, std::size_t classes)
    {
        Calibration own{TrainingSpectra::of(table.values, evenlySpaced(table.rows())), {}, {}, {}, {}};
        std::vector<Index> places;
        for (Index i = 0; const std::size_t row : own.all.kept) {
            if (std::isfinite(known[row])) {
                places.push_back(i);
                own.rows.push_back(std::uint32_t(row));
                own.values.push_back(known[row]);
            }
            ++i;
        }
        own.spectra = own.all.spectra(Eigen::indexing::all, places);
        own.responses = MatrixXd::Zero(Index(std::max<std::size_t>(classes, 1)), std::ssize(places));
        for (Index i = 0; const double value : own.values)
            own.responses(classes > 0 ? Index(value) : 0, i++) = classes > 0 ? 1 : value;
        return own;
    }
};

/// The predictions with 1, 2 ... `most` components.
std::vector<MatrixXd> predictionsOf(const PlsModel& model, const MatrixXd& spectra, std::size_t most)
{
    const MatrixXd scores = model.scoresOf(spectra);
    MatrixXd sum = model.responseCentres.replicate(1, spectra.cols());
    std::vector<MatrixXd> all;
    for (Index k = 0; k < Index(most); ++k) {
        if (k < model.components())
            sum += model.responseLoadings.col(k) * scores.row(k);
        all.push_back(sum);
    }
    return all;
}

class PlsJob {
public:
    PlsJob(const Table& table, Calibration calibration, const PlsParameters& parameters, Run& run)
        : m_table(table), m_calibration(std::move(calibration)), m_parameters(parameters), m_run(run)
    {
        const std::size_t samples = m_calibration.rows.size();
        if (samples < 4 || std::ranges::min(m_calibration.values) == std::ranges::max(m_calibration.values))
            throw InputError("PLS needs at least 4 samples whose {} is known and varies, and there are {}",
                             inQuotes(parameters.response), samples);
        m_folds = Folds::ofRows(table, m_calibration.rows, m_calibration.values, parameters.replicates, run);
        crossValidate();
        const std::size_t wanted = parameters.components ? std::size_t(*parameters.components) : fewestGoodComponents();
        m_model = fit(m_calibration.spectra, m_calibration.responses, std::min(wanted, m_validated.size()));
        if (m_model.components() == 0)
            throw InputError("no band varies with {}", inQuotes(parameters.response));
        if (std::size_t(m_model.components()) < wanted)
            run.tell(done(Phrase::format("These samples allow only {}, not {}.",
                                         pluralise(std::size_t(m_model.components()), "component"), wanted),
                          "components"));
    }

    [[nodiscard]] Result regression(const std::string& name, const std::vector<double>& measured) const
    {
        const LinearModel model = linearModel();
        std::vector<double> fitted(m_table.rows(), missingValue);
        std::vector<double> validated = fitted;
        const MatrixXd ofAll = predictionsOf(m_model, m_calibration.all.spectra, used()).back();
        for (Index i = 0; const std::size_t row : m_calibration.all.kept)
            fitted[row] = ofAll(0, i++);
        for (Index i = 0; const std::uint32_t row : m_calibration.rows)
            validated[row] = m_validated[used() - 1](0, i++);
        const Errors ofFit = Errors::of(measured, fitted);
        const Errors ofValidation = Errors::of(measured, validated);
        Result result{{{"response", "Predicts", name},
                       {"rmse_cv", "RMSECV", ofValidation.rmse},
                       {"r2_cv", "R², cross-validated", ofValidation.r2},
                       {"bias_cv", "Bias, cross-validated", ofValidation.bias},
                       {"rpd", "RPD", std::sqrt(Moments::of(m_calibration.values).variance()) / ofValidation.rmse},
                       {"rmse", "RMSEC", ofFit.rmse},
                       {"r2", "R² of the fit", ofFit.r2},
                       {"intercept", "", model.offsets[0]}},
                      {TableBuilder("predictions", "Predictions")
                           .ids("id", "Sample", m_table.ids)
                           .column("measured", "Measured", measured)
                           .column("fitted", "Fitted", fitted)
                           .column("validated", "Cross-validated", validated)
                           .build(),
                       tableOfBands(m_table, "coefficients", "Coefficients")
                           .column("centre", "Centre", model.centres)
                           .column("coefficient", "Coefficient", model.weights[0])
                           .column("vip", "VIP", onAllBands(m_model.importances()))
                           .build()}};
        if (ofValidation.r2 <= 0)
            m_run.warn(
                Phrase::format("Cross-validated, the model predicts {} no better than its mean does.", inQuotes(name)));
        finish(result, false);
        return result;
    }

    [[nodiscard]] Result discrimination(const std::string& name, const std::vector<Class>& classes) const
    {
        const Classifier classifier{classes, linearModel(), Classifier::Rule::Membership};
        Validation validation{m_calibration.rows, {m_calibration.values.begin(), m_calibration.values.end()}, {}};
        for (const auto column : m_validated[used() - 1].colwise()) {
            std::vector<double> scores(column.begin(), column.end());
            scores.push_back(0);
            validation.decisions.push_back(classifier.decide(scores));
        }
        Result result = classifyAll(m_table, classifier, &validation, m_run);
        result.summary.insert(result.summary.begin(), {"response", "Predicts", name});
        result.summary.push_back({"rmse_cv", "", rmseOf(m_validated[used() - 1])});
        addMeansOfClasses(result, m_table, classes, {{}, m_calibration.all.bands, m_calibration.spectra},
                          validation.truths);
        finish(result, true);
        return result;
    }

private:
    [[nodiscard]] std::size_t used() const { return std::size_t(m_model.components()); }

    [[nodiscard]] PlsModel fit(const MatrixXd& spectra, const MatrixXd& responses, std::size_t components) const
    {
        return PlsModel::fit(spectra, responses, components, m_parameters.scale == PlsParameters::Scale::Unit, m_run);
    }

    void crossValidate()
    {
        constexpr std::size_t usualMost = 20;
        std::vector<std::array<std::vector<Index>, 2>> parts(m_folds.count); // Those kept, and those held out.
        std::size_t most = std::max(usualMost, std::size_t(m_parameters.components.value_or(0)));
        for (std::size_t fold = 0; fold < m_folds.count; ++fold) {
            for (std::size_t i = 0; i < m_folds.of.size(); ++i)
                parts[fold][m_folds.of[i] == fold ? 1 : 0].push_back(Index(i));
            most = std::min({most, parts[fold][0].size() - 1, std::size_t(m_calibration.spectra.rows())});
        }
        if (most == 0)
            throw InputError("without the largest group of --replicates, too few samples are left to learn from");
        m_validated.assign(most, m_calibration.responses);
        for (std::size_t fold = 0; fold < m_folds.count; ++fold) {
            m_run.checkpoint(
                {double(fold) / double(m_folds.count + 1), fmt::format("fold {} of {}", fold + 1, m_folds.count)});
            const auto& [kept, heldOut] = parts[fold];
            const auto all = Eigen::indexing::all;
            const PlsModel model = fit(m_calibration.spectra(all, kept), m_calibration.responses(all, kept), most);
            for (std::size_t k = 0;
                 const MatrixXd& predictions : predictionsOf(model, m_calibration.spectra(all, heldOut), most))
                m_validated[k++](all, heldOut) = predictions;
        }
    }

    [[nodiscard]] double rmseOf(const MatrixXd& predictions) const
    {
        return (predictions - m_calibration.responses).norm() / std::sqrt(double(predictions.size()));
    }

    /// Haaland and Thomas (1988): the squared error is within the upper quartile of F(n, n) times the least. The
    /// logarithm of that distribution is close to normal, with a variance of 4 / n.
    [[nodiscard]] std::size_t fewestGoodComponents() const
    {
        std::vector<double> errors;
        for (const MatrixXd& predictions : m_validated)
            errors.push_back(rmseOf(predictions));
        const double allowed =
            std::ranges::min(errors) * std::exp(0.6745 / std::sqrt(double(m_calibration.rows.size())));
        return std::size_t(std::ranges::find_if(errors, [&](double error) { return error <= allowed; }) -
                           errors.begin()) +
               1;
    }

    [[nodiscard]] std::vector<double> onAllBands(const VectorXd& values) const
    {
        return m_calibration.all.onAllBands(values, m_table.columns());
    }

    [[nodiscard]] LinearModel linearModel() const
    {
        LinearModel model{
            onAllBands(m_model.centres), {}, {m_model.responseCentres.begin(), m_model.responseCentres.end()}};
        const MatrixXd coefficients = m_model.coefficients();
        for (const auto column : coefficients.colwise())
            model.weights.push_back(onAllBands(column));
        return model;
    }

    [[nodiscard]] ResultTable validationCurve(bool hasClasses) const
    {
        const MatrixXd& spectra = m_calibration.spectra;
        const std::vector<MatrixXd> fitted =
            predictionsOf(fit(spectra, m_calibration.responses, m_validated.size()), spectra, m_validated.size());
        std::vector<double> ofValidation, ofFit, accuracies;
        for (std::size_t k = 0; k < m_validated.size(); ++k) {
            ofValidation.push_back(rmseOf(m_validated[k]));
            ofFit.push_back(rmseOf(fitted[k]));
            double right = 0;
            for (std::size_t i = 0; const auto column : m_validated[k].colwise())
                right += double(std::ranges::max_element(column) - column.begin()) == m_calibration.values[i++] ? 1 : 0;
            accuracies.push_back(right / double(spectra.cols()));
        }
        TableBuilder curve("validation", "Error by components");
        curve.ids("components", "Components", Labels::numbered(m_validated.size()))
            .column("rmse_cv", "RMSECV", ofValidation)
            .column("rmse", "RMSEC", ofFit);
        if (hasClasses)
            curve.column("accuracy", "Accuracy", accuracies);
        return curve.build();
    }

    void finish(Result& result, bool hasClasses) const
    {
        result.tables.insert(result.tables.begin() + 1, validationCurve(hasClasses));
        result.summary.push_back({"components", "Components", std::int64_t(used())});
        result.summary.push_back({"samples", "Samples", std::int64_t(m_calibration.rows.size())});
        result.summary.push_back({"validation", "Held out by", m_folds.scheme});
        addComponents(result, m_table, m_calibration.all, m_model, m_calibration.rows);
    }

    const Table& m_table;
    Calibration m_calibration;
    const PlsParameters& m_parameters;
    Run& m_run;
    Folds m_folds;
    std::vector<MatrixXd> m_validated; ///< The held-out predictions with 1, 2 ... components.
    PlsModel m_model;
};

Result fitPls(const Dataset& data, const PlsParameters& parameters, Run& run)
{
    const Annotation response = responseIn(std::get<Table>(data), parameters.response);
    const Table table = predictorsIn(std::get<Table>(data), response.name, run);
    if (const auto measured = parameters.hasClasses ? std::nullopt : measurementsIn(response, table.ids)) {
        const std::size_t levels = Groups::from(response).names.size();
        if (levels <= 6 &&
            std::ranges::none_of(*measured, [](double value) { return std::abs(value - std::round(value)) > 0; }))
            run.tell(assumed(Phrase::format("{} has only {} whole values, which are taken as amounts.",
                                            inQuotes(response.name), levels),
                             "classes", "If they are classes, give --classes.")
                         .inBrief("Amounts, not classes", "true"));
        return PlsJob(table, Calibration::of(table, *measured, 0), parameters, run)
            .regression(response.name, *measured);
    }
    const KnownClasses known = KnownClasses::of(labelledBy(Groups::from(response)), table.rows(), 2, run);
    std::vector<double> indices(table.rows(), missingValue);
    for (std::size_t i = 0; i < known.rows.size(); ++i)
        indices[known.rows[i]] = known.truths[i];
    Calibration calibration = Calibration::of(table, indices, known.classes.size());
    known.requireEnough(std::vector<std::uint32_t>(calibration.values.begin(), calibration.values.end()), "sample");
    return PlsJob(table, std::move(calibration), parameters, run).discrimination(response.name, known.classes);
}

void writePlsMethods(Methods& methods, const Settings& settings, const Summary& summary)
{
    const auto textOf = [&](std::string_view key) { return spectau::textOf(summary, key); };
    const bool hasClasses = std::ranges::count(summary, "accuracy", &SummaryField::key) > 0;
    methods.add(fmt::format("{} of {} was fitted to {} samples by NIPALS {}, with the variables centred{}",
                            hasClasses ? "A partial least squares discriminant analysis (PLS-DA)"
                                       : "A partial least squares regression",
                            textOf("response"), textOf("samples"),
                            methods.cite("Wold S, Sjöström M, Eriksson L (2001). PLS-regression: a basic tool of "
                                         "chemometrics. Chemometrics and Intelligent Laboratory Systems 58, 109–130."),
                            settings.at("scale") == "unit" ? " and scaled to unit variance" : ""));
    if (!settings.contains("components"))
        methods.add(
            "The number of components was the least whose cross-validated error was not significantly above the "
            "lowest " +
            methods.cite("Haaland DM, Thomas EV (1988). Partial least-squares methods for spectral analyses. 1. "
                         "Analytical Chemistry 60, 1193–1202."));
    methods.add(fmt::format("With {}, cross-validation ({}) gave {}",
                            pluralise(std::uint64_t(numberOf(summary, "components")), "component"),
                            textOf("validation"),
                            hasClasses ? fmt::format("an accuracy of {:.1f}%", 100 * numberOf(summary, "accuracy"))
                                       : fmt::format("an RMSE of {:.3g} and an R² of {:.3f}",
                                                     numberOf(summary, "rmse_cv"), numberOf(summary, "r2_cv"))));
}

/// The host has computed the errors from the devices' model, and a least-squares fit never loses by a further
/// component.
void checkPls(const Dataset& /*data*/, const Settings& /*settings*/, const Result& result)
{
    const std::vector<double> errors = result.table("validation").column("rmse");
    plausibility::require("the error of the fit", errors[std::size_t(numberOf(result.summary, "components")) - 1], 0,
                          1.01 * errors[0] + 1e-30);
    const std::vector<double> shares = result.table("variance").column("explained");
    plausibility::require("the share of the variance that is explained", std::reduce(shares.begin(), shares.end()), 0,
                          1 + plausibility::slack);
}

} // namespace

Analysis partialLeastSquares()
{
    const auto titleOf = [](const Settings& settings) {
        return settings.contains("response") ? "PLS of " + settings.at("response") : "PLS";
    };
    return Analysis{
        .name = "pls",
        .title = "Partial least squares",
        .method = "Predicts a measurement from each row's spectrum by PLS regression, or its class by PLS-DA. "
                  "Cross-validation gives the error, and chooses the number of components.",
        .kinds = {Kind::Table},
        .gives = "The tables are predictions, validation, coefficients, scores, loadings and influence; for "
                 "classes also confusion.",
        .writeMethods = writePlsMethods,
        .check = checkPls,
        .goals = {{"Predict a property (PLS)"}},
        .resultTitle = titleOf,
        .suits = hasSpectraToLabel,
        .givesModel = [](const Dataset&, const Result&) { return true; }}
        .with(fitPls);
}

} // namespace spectau::prediction
