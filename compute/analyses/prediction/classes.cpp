#include "analyses/prediction/classes.h"

#include "analyses/common/analysis.h"
#include "analyses/common/plausibility.h"
#include "base/error.h"
#include "base/large_arrays.h"
#include "base/text.h"
#include "data/moments.h"
#include "data/spectral_table.h"

#include <charconv>
#include <numeric>

namespace spectau::prediction {
namespace {

using Decision = Classifier::Decision;

constexpr std::array<std::string_view, 3> ruleNames{"lda", "angle", "pls-da"};

std::vector<Class> classesInTable(const Table& summary)
{
    if (summary.rowAnnotations.empty())
        throw InputError("the table of the classes has no colours");
    const Labels& colours = summary.rowAnnotations[0].values;
    std::vector<Class> classes;
    for (const double number : summary.column("number")) {
        const std::size_t c = classes.size();
        Class& each =
            classes.emplace_back(Class{summary.ids[c], number >= 1 && number < 1e9 ? std::size_t(number) : c + 1, 0});
        if (const std::string colour = colours[c]; !colour.empty())
            std::from_chars(colour.data() + 1, colour.data() + colour.size(), each.colour, 16);
    }
    return classes;
}

/// counts[found][truth], where the last `found` is no class.
std::vector<std::vector<double>> countsOf(const Validation& validation, std::size_t classes)
{
    std::vector counts(classes + 1, std::vector<double>(classes));
    for (std::size_t i = 0; i < validation.truths.size(); ++i)
        if (const Decision decision = validation.decisions[i]; !std::isnan(decision.confidence))
            ++counts[std::min<std::size_t>(decision.index, classes)][validation.truths[i]];
    return counts;
}

void addValidation(Result& result, TableBuilder& summary, const std::vector<Class>& classes,
                   const Validation& validation)
{
    const std::vector<std::vector<double>> counts = countsOf(validation, classes.size());
    std::vector<double> labelled(classes.size());
    for (const std::vector<double>& column : counts)
        std::ranges::transform(labelled, column, labelled.begin(), std::plus());
    const double total = std::reduce(labelled.begin(), labelled.end());
    std::vector<double> recalls;
    std::vector<double> precisions;
    std::vector<std::string> names;
    double accuracy = 0;
    double byChance = 0;
    TableBuilder confusion("confusion", "Confusion matrix");
    for (std::size_t c = 0; c < classes.size(); ++c) {
        const double found = std::reduce(counts[c].begin(), counts[c].end());
        recalls.push_back(counts[c][c] / labelled[c]);
        precisions.push_back(counts[c][c] / found);
        accuracy += counts[c][c];
        byChance += labelled[c] * found / (total * total);
        confusion.column(names.emplace_back(classes[c].name), classes[c].name, counts[c]);
    }
    accuracy /= total;
    if (std::ranges::max(counts.back()) > 0)
        confusion.column("unclassified", "Unclassified", counts.back());
    result.tables.push_back(confusion.ids("class", "True class", names).ofWholeNumbers().build());
    result.summary = {{"accuracy", "Accuracy, cross-validated", accuracy, "%"},
                      {"kappa", "Kappa", (accuracy - byChance) / (1 - byChance)},
                      {"labelled", "Labelled", std::int64_t(total)}};
    summary.column("labelled", "Labelled", labelled)
        .column("producer_accuracy", "Producer's accuracy", recalls)
        .column("user_accuracy", "User's accuracy", precisions);
}

ResultTable predictionsOfRows(const Table& table, const std::vector<Class>& classes,
                              const std::vector<Decision>& decisions, const Validation* validation)
{
    const auto nameOf = [&](std::uint32_t index) { return index == Labels::none ? "" : classes[index].name; };
    std::vector<std::string> measured(table.rows()), fitted(table.rows()), validated(table.rows());
    std::vector<double> confidences(table.rows());
    std::ranges::transform(decisions, fitted.begin(), nameOf, &Decision::index);
    std::ranges::transform(decisions, confidences.begin(), &Decision::confidence);
    TableBuilder builder("predictions", "Predictions");
    builder.ids("id", "Sample", table.ids).column("confidence", "Confidence", confidences);
    if (!validation)
        return builder.text("predicted", "Predicted", fitted).build();
    for (std::size_t i = 0; i < validation->rows.size(); ++i) {
        measured[validation->rows[i]] = nameOf(validation->truths[i]);
        validated[validation->rows[i]] = nameOf(validation->decisions[i].index);
    }
    return builder.text("measured", "Known", measured)
        .text("fitted", "Fitted", fitted)
        .text("validated", "Cross-validated", validated)
        .build();
}

/// Returns how many rows each class has got, and last how many have a spectrum and no class.
std::vector<double> addClassOfEach(Result& result, const Dataset& data, const Classifier& classifier,
                                   const Validation* validation, Run& run)
{
    const Array& values = cellsOf(data);
    std::vector<Decision> decisions = largeVector<Decision>(values.rows());
    classifier.model.forEachRow(
        values, run, [&](std::size_t i, std::span<const double> scores) { decisions[i] = classifier.decide(scores); });
    std::vector<double> counts(classifier.classes.size() + 1);
    for (const Decision decision : decisions)
        counts[std::min<std::size_t>(decision.index, classifier.classes.size())] +=
            std::isnan(decision.confidence) ? 0 : 1;
    if (const auto* table = std::get_if<Table>(&data)) {
        result.tables.push_back(predictionsOfRows(*table, classifier.classes, decisions, validation));
        return counts;
    }
    std::vector<float> numbers = largeVector<float>(decisions.size());
    std::vector<float> confidences = largeVector<float>(decisions.size());
    for (std::size_t i = 0; i < decisions.size(); ++i) {
        numbers[i] = decisions[i].index == Labels::none ? 0 : float(classifier.classes[decisions[i].index].number);
        confidences[i] = float(decisions[i].confidence);
    }
    const Shape shape{values.shape()[0], values.shape()[1]};
    result.arrays = {{"classes", Array(std::move(numbers), shape)},
                     {"confidence", Array(std::move(confidences), shape)}};
    return counts;
}

} // namespace

Decision Classifier::decide(std::span<const double> scores) const
{
    const std::span<const double> ofClasses = scores.first(scores.size() - 1);
    const auto best = std::ranges::max_element(ofClasses);
    const auto index = std::uint32_t(best - ofClasses.begin());
    if (std::isnan(*best))
        return {};
    if (rule == Rule::Membership)
        return {index, *best};
    if (rule == Rule::Angle) {
        const double angle = std::acos(std::clamp(*best / std::sqrt(scores.back()), -1.0, 1.0));
        return {angle <= mostAngle ? index : Labels::none, angle};
    }
    constexpr double negligible = -17;
    double total = 0;
    for (const double score : ofClasses)
        total += score - *best > negligible ? std::exp(float(score - *best)) : 0;
    return {index, 1 / total};
}

Classifier Classifier::of(const cube::SavedModel& saved)
{
    const cube::SavedModel::Index index = saved.index();
    const auto* name =
        index.texts.contains("rule") ? std::ranges::find(ruleNames, index.texts.at("rule")) : ruleNames.end();
    if (name == ruleNames.end())
        throw InputError("the saved classes lack their result.json")
            .withRemedy("write them again into an empty folder");
    const Table summary = saved.table("class_summary", {"number"});
    Classifier classifier{classesInTable(summary),
                          {.offsets = saved.table("offsets", {"offset"}, summary.rows()).column("offset")},
                          Rule(name - ruleNames.begin()),
                          index.number("max_angle").value_or(HUGE_VAL)};
    std::vector<std::string> columns{"centre"};
    for (std::size_t c = 1; c <= summary.rows(); ++c)
        columns.push_back(fmt::format("c{}", c));
    const Table discriminants = saved.table("discriminants", columns);
    classifier.model.centres = discriminants.column("centre");
    for (const std::string& column : std::span(columns).subspan(1))
        classifier.model.weights.push_back(discriminants.column(column));
    return classifier;
}

Result classifyAll(const Dataset& data, const Classifier& classifier, const Validation* validation, Run& run)
{
    const std::vector<Class>& classes = classifier.classes;
    Result result;
    TableBuilder summary = tableOfClasses(classes, "Classes");
    if (validation)
        addValidation(result, summary, classes, *validation);
    const std::size_t place = result.tables.size();
    std::vector<double> counts = addClassOfEach(result, data, classifier, validation, run);
    const double total = std::reduce(counts.begin(), counts.end());
    const double unclassified = counts.back();
    counts.pop_back();
    const auto countsTimes = [&](double factor) {
        std::vector<double> scaled = counts;
        std::ranges::transform(scaled, scaled.begin(), [&](double count) { return count * factor; });
        return scaled;
    };
    summary.column("assigned", "Assigned", counts).column("share", "Share", countsTimes(1 / total));
    if (const double hectares = hectaresOfPixel(data); hectares > 0)
        summary.column("hectares", "Area (ha)", countsTimes(hectares));
    result.tables.insert(result.tables.begin() + std::ptrdiff_t(place), withColours(std::move(summary), classes));

    TableBuilder discriminants = tableOfBands(data, "discriminants", "Weights of the scores");
    discriminants.column("centre", "Centre", classifier.model.centres);
    result.tables.push_back(withColumnsOfClasses(std::move(discriminants), classes, classifier.model.weights));
    result.tables.push_back(TableBuilder("offsets", "Offsets of the scores")
                                .ids("class", "Class", result.table("class_summary").ids)
                                .column("offset", "Offset", classifier.model.offsets)
                                .build());
    result.summary.push_back({"classes", "Classes", std::int64_t(classes.size())});
    result.summary.push_back({"rule", "", std::string(ruleNames[std::size_t(classifier.rule)])});
    if (std::isfinite(classifier.mostAngle)) {
        result.summary.push_back({"max_angle", "", classifier.mostAngle, "rad"});
        result.summary.push_back({"unclassified", "Beyond the largest angle", unclassified / total, "%"});
    }
    return result;
}

std::vector<Class> classesOf(const Result& result)
{
    return classesInTable(result.table("class_summary"));
}

Spectra meansOfClasses(const Result& result, const TensorAxis& axis)
{
    Spectra spectra{.axis = axis};
    for (const Class& each : classesOf(result)) {
        spectra.names.push_back(each.name);
        spectra.values.push_back(result.table("means").column(fmt::format("c{}", spectra.names.size())));
    }
    return spectra;
}

TableBuilder tableOfClasses(const std::vector<Class>& classes, std::string title)
{
    std::vector<std::string> names(classes.size());
    std::ranges::transform(classes, names.begin(), &Class::name);
    return TableBuilder("class_summary", std::move(title)).ids("class", "Class", names);
}

ResultTable withColours(TableBuilder table, const std::vector<Class>& classes)
{
    std::vector<double> numbers;
    std::vector<std::string> colours;
    for (const Class& each : classes) {
        numbers.push_back(double(each.number));
        colours.push_back(fmt::format("#{:06x}", each.colour));
    }
    ResultTable built = table.column("number", "Number", numbers).text("colour", "Colour", colours).build();
    built.isPrinted = true;
    return built;
}

TableBuilder tableOfBands(const Dataset& data, std::string name, std::string title)
{
    const auto* table = std::get_if<Table>(&data);
    const TensorAxis* bands = bandsOf(data);
    TableBuilder builder(std::move(name), std::move(title));
    builder.ids("band", bands ? "Band" : "Column", table ? table->names : Labels::numbered(cellsOf(data).columns()));
    if (bands && !bands->coordinates.empty())
        builder.column("wavelength", fmt::format("{} ({})", bands->quantity, bands->unit), bands->coordinates);
    return builder;
}

ResultTable withColumnsOfClasses(TableBuilder table, const std::vector<Class>& classes,
                                 const std::vector<std::vector<double>>& columns)
{
    for (std::size_t c = 0; c < classes.size(); ++c)
        table.column(fmt::format("c{}", c + 1), classes[c].name, columns[c]);
    return table.build();
}

double hectaresOfPixel(const Dataset& data)
{
    const auto* tensor = std::get_if<Tensor>(&data);
    if (!tensor || !tensor->place)
        return 0;
    const auto [width, height] = tensor->place->metresOfPixel(double(tensor->values.shape()[0]) / 2);
    return width * height / 1e4;
}

void checkClasses(const Dataset& data, const Settings& /*settings*/, const Result& result)
{
    using namespace plausibility;
    requireAll("a class's share", result.table("class_summary").column("share"), 0, 1 + slack);
    if (kindOf(data) == Kind::Table)
        return;
    // The host scores a few pixels again, in double precision.
    const Array& values = cellsOf(data);
    const Table& weights = result.table("discriminants");
    LinearModel model{weights.column("centre"), {}, result.table("offsets").column("offset")};
    const std::vector<Class> classes = classesOf(result);
    for (std::size_t c = 1; c <= classes.size(); ++c)
        model.weights.push_back(weights.column(fmt::format("c{}", c)));
    const Array& map = result.array("classes");
    std::vector<double> scores(classes.size() + 1);
    std::size_t wrong = 0;
    for (const std::uint32_t i : evenlySpaced(values.rows(), 31)) {
        model.score(values.row(i), scores);
        const double given = map.row(i / map.columns())[i % map.columns()];
        const auto best = std::size_t(std::max_element(scores.begin(), scores.end() - 1) - scores.begin());
        wrong += given > 0 && !std::isnan(scores[0]) && given != double(classes[best].number) ? 1 : 0;
    }
    if (wrong > 15)
        refuse("the classes of the pixels do not follow from their scores");
}

} // namespace spectau::prediction
