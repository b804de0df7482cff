// Supervised classes: learnt from regions, an image of labels or an annotation, and tested by cross-validation.

#include "analyses/prediction/discriminants.h"
#include "analyses/prediction/prediction.h"
#include "analyses/prediction/training.h"
#include "base/text.h"
#include "data/moments.h"
#include "data/spectral_table.h"
#include "numerics/gap_filling.h"

namespace spectau::prediction {
namespace {

struct ClassifyParameters {
    enum class Method : std::uint8_t { Lda, Angle };

    Method method = Method::Lda;
    std::optional<double> mostAngle;
    ImageLabels labels;
    std::string response;
    std::string replicates;

    void describe(Describer& describer)
    {
        describer.add(method,
                      {"method", "Method",
                       "lda weighs the bands by how well they tell the classes apart. angle takes the nearest class "
                       "mean, whatever the brightness"},
                      {{"lda", "Discriminant analysis"}, {"angle", "Spectral angle"}});
        describer
            .add(mostAngle,
                 {"max-angle", "Largest angle (rad)", "A spectrum that is farther from every class gets none"})
            .between(0, 3.2)
            .unset("no limit")
            .onlyWith("method", {"angle"});
        labels.describe(describer);
        describer
            .add(response, {"response", "Classes",
                            "The annotation that has each row's class. Rows where it is blank are predicted"})
            .unset("choose an annotation")
            .onlyWith("kind", {"table"})
            .naming = Parameter::Naming::RowAnnotation;
        describeReplicates(describer, replicates);
    }
};

/// The places of an even sample of each class. More would not change its mean or the covariance.
std::vector<std::uint32_t> sampleOfClasses(const KnownClasses& known, std::size_t bands)
{
    const std::size_t most = std::max<std::size_t>(5000, 5 * bands);
    std::vector<std::vector<std::uint32_t>> members(known.classes.size());
    for (std::uint32_t i = 0; i < known.truths.size(); ++i)
        members[known.truths[i]].push_back(i);
    std::vector<std::uint32_t> places;
    for (const std::vector<std::uint32_t>& own : members)
        for (const std::uint32_t i : evenlySpaced(own.size(), most))
            places.push_back(own[i]);
    std::ranges::sort(places);
    return places;
}

template <typename Place>
std::vector<std::uint32_t> pickedAt(const std::vector<std::uint32_t>& values, const std::vector<Place>& places)
{
    std::vector<std::uint32_t> picked(places.size());
    std::ranges::transform(places, picked.begin(), [&](Place place) { return values[place]; });
    return picked;
}

/// Each labelled spectrum is classified by the classifier of its fold.
Validation validated(const Array& values, const KnownClasses& known, const Folds& folds,
                     const std::vector<Classifier>& ofFolds)
{
    Validation validation{known.rows, known.truths, std::vector<Classifier::Decision>(known.rows.size())};
    forEachListedRow(numerics::withGapsFilled(values), known.rows, [&](std::size_t place, std::span<double> spectrum) {
        std::vector<double> scores(known.classes.size() + 1);
        const Classifier& classifier = ofFolds[folds.of[place]];
        classifier.model.score(spectrum, scores);
        validation.decisions[place] = classifier.decide(scores);
    });
    return validation;
}

Result classifyLabelled(const Dataset& data, const std::vector<Labelled>& labelled,
                        const ClassifyParameters& parameters, Run& run)
{
    const Array& values = cellsOf(data);
    const auto* table = std::get_if<Table>(&data);
    const bool byAngle = parameters.method == ClassifyParameters::Method::Angle;
    if (byAngle && values.columns() < 2)
        throw InputError("a spectral angle needs at least two bands").withRemedy("use --method lda");
    const KnownClasses known = KnownClasses::of(labelled, values.rows(), byAngle && parameters.mostAngle ? 1 : 2, run);
    run.checkpoint({0, "learning the classes"});
    std::vector<std::uint32_t> places = sampleOfClasses(known, values.columns());
    const TrainingSpectra training = TrainingSpectra::of(values, pickedAt(known.rows, places));
    places = pickedAt(places, training.kept);
    const std::vector<std::uint32_t> truths = pickedAt(known.truths, places);
    known.requireEnough(truths, table ? "sample" : "pixel");

    const Folds folds =
        table ? Folds::ofRows(*table, known.rows, std::vector<double>(known.truths.begin(), known.truths.end()),
                              parameters.replicates, run)
              : Folds::ofPixels(known.rows, known.truths, known.classes, values.shape()[1], run);
    DiscriminantFitter fitter(training.spectra, truths, known.classes.size(), pickedAt(folds.of, places), folds.count);
    const auto classifierWithout = [&](std::uint32_t fold) {
        run.throwIfCancelled();
        const Discriminants found = byAngle ? fitter.directions(fold) : fitter.linear(fold);
        LinearModel model{
            training.onAllBands(found.centres, values.columns()), {}, {found.offsets.begin(), found.offsets.end()}};
        for (const auto weights : found.weights.colwise())
            model.weights.push_back(training.onAllBands(weights, values.columns()));
        return Classifier{known.classes, model, byAngle ? Classifier::Rule::Angle : Classifier::Rule::Discriminant,
                          byAngle ? parameters.mostAngle.value_or(HUGE_VAL) : HUGE_VAL};
    };
    const Classifier classifier = classifierWithout(DiscriminantFitter::noFold);
    std::vector<Classifier> ofFolds;
    for (std::uint32_t fold = 0; fold < folds.count; ++fold)
        ofFolds.push_back(classifierWithout(fold));

    const Validation validation = validated(values, known, folds, ofFolds);
    Result result = classifyAll(data, classifier, &validation, run);
    addMeansOfClasses(result, data, known.classes, training, truths);
    result.summary.push_back({"validation", "Held out by", folds.scheme});
    result.summary.push_back({"learnt_from", "", std::int64_t(truths.size())});
    if (!byAngle)
        result.summary.push_back({"shrinkage", "Shrinkage", fitter.shrinkage()});
    return result;
}

Result classify(const Dataset& data, const ClassifyParameters& parameters, Run& run)
{
    const auto* table = std::get_if<Table>(&data);
    if (!table)
        return classifyLabelled(data, parameters.labels.on(std::get<Tensor>(data), run), parameters, run);
    const Annotation response = responseIn(*table, parameters.response);
    return classifyLabelled(predictorsIn(*table, response.name, run), labelledBy(Groups::from(response)), parameters,
                            run);
}

void writeClassifyMethods(Methods& methods, const Settings& settings, const Summary& summary)
{
    const std::string way =
        settings.at("method") == "angle"
            ? "the spectral angle to each class's mean " +
                  methods.cite("Kruse FA, Lefkoff AB, Boardman JW, et al. (1993). The spectral image processing system "
                               "(SIPS). Remote Sensing of Environment 44, 145–163.")
            : "linear discriminant analysis with equal priors, and a pooled covariance shrunk towards its diagonal " +
                  methods.cite("Ledoit O, Wolf M (2004). A well-conditioned estimator for large-dimensional covariance "
                               "matrices. Journal of Multivariate Analysis 88, 365–411.");
    methods.add(fmt::format("{} classes were learnt from {} labelled spectra, and assigned by {}",
                            numberOf(summary, "classes"), grouped(std::uint64_t(numberOf(summary, "learnt_from"))),
                            way));
    methods.add(fmt::format("Cross-validation ({}) gave an accuracy of {:.1f}%, and a kappa of {:.3f}",
                            spectau::textOf(summary, "validation"), 100 * numberOf(summary, "accuracy"),
                            numberOf(summary, "kappa")));
}

} // namespace

Analysis classification()
{
    return Analysis{.name = "classify",
                    .title = "Classification",
                    .method = "Learns classes from labelled pixels or rows, and gives every other one a class, by "
                              "linear discriminant analysis or by spectral angle. The accuracy is cross-validated.",
                    .kinds = {Kind::Cube, Kind::Table},
                    .gives = "The tables are confusion, class_summary and means. An image gives the array classes, of "
                             "rows x columns, and a table the table predictions.",
                    .writeMethods = writeClassifyMethods,
                    .check = checkClasses,
                    .goals = {{"Classify from regions", {}, Kind::Cube}, {"Classify the samples", {}, Kind::Table}},
                    .suits = hasSpectraToLabel,
                    .givesModel = [](const Dataset&, const Result&) { return true; }}
        .with(classify);
}

} // namespace spectau::prediction
