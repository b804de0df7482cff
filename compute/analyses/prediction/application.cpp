// Applies a saved model to other data, without fitting it again. Which tables the folder has tells what it holds.

#include "analyses/common/plausibility.h"
#include "analyses/cube/checks.h"
#include "analyses/cube/scores.h"
#include "analyses/ntf/ntf.h"
#include "analyses/pca/influence.h"
#include "analyses/prediction/pls_tables.h"
#include "analyses/prediction/prediction.h"
#include "base/text.h"
#include "data/moments.h"
#include "data/spectral_table.h"

namespace spectau::prediction {
namespace {

using cube::SavedModel;

struct ApplicationParameters {
    std::string model;
    bool interpolates = false; ///< The pipeline resamples, and applies the model's steps.
    bool asIs = false;

    void describe(Describer& describer)
    {
        describer
            .add(model,
                 {"onto", "Saved model",
                  "The folder that --out has written of materials, a PCA, an MNF, classes or a PLS; or a file in it"})
            .file()
            .unset("choose a file");
        describer.add(interpolates, {"interpolate", "Interpolate on to the model's bands",
                                     "For spectra at other wavelengths, or in another order"});
        describer
            .add(asIs, {"as-is", "Without the model's steps",
                        "Do not prepare the spectra as those of the model were, since they have been already"})
            .advanced();
    }
};

/// A table's columns in the order of the model's, by their names. One that the model does not use may be absent.
Table withColumnsOfModel(const Table& table, const Labels& names, const std::vector<double>& centres)
{
    std::vector<std::uint32_t> columns;
    for (std::size_t k = 0; k < names.size(); ++k) {
        const std::optional<std::size_t> column = table.names.find(names[k]);
        if (!column && !std::isnan(centres[k]))
            throw InputError("the saved model needs the column {}, which the table lacks", inQuotes(names[k]));
        columns.push_back(std::uint32_t(column.value_or(0)));
    }
    return {table.idName, table.ids, names, table.values.columnsAt(columns), table.rowAnnotations};
}

/// A model of reflectances says nothing of a camera's counts, or of percentages.
void warnOfOtherLevel(const Array& values, const std::vector<double>& centres, Run& run)
{
    double own = 0;
    double ofModel = 0;
    for (const std::uint32_t i : evenlySpaced(values.rows(), 199)) {
        for (std::size_t k = 0; const double value : values.row(i)) {
            if (const double centre = centres[k++]; std::isfinite(value + centre)) {
                own += value * value;
                ofModel += centre * centre;
            }
        }
    }
    if (const double ratio = std::sqrt(own / ofModel); std::isfinite(ratio) && (ratio > 20 || ratio < 0.05))
        run.warn(Phrase::format("The values are about {} times those that the model was fitted to, so its answers "
                                "probably do not hold.",
                                readable(ratio, 2)),
                 {}, "Calibrate and scale both alike.");
}

/// The data on the model's variables, which are the rows of one of its tables. Throws InputError if they are others.
Dataset fittedToModel(const Dataset& data, const SavedModel& saved, const std::string& tableName,
                      const std::string& centreName, Run& run)
{
    const Table variables = saved.table(tableName, {centreName});
    const std::vector<double> centres = variables.column(centreName);
    const auto* table = std::get_if<Table>(&data);
    const bool goesByName =
        table && !table->bands && !variables.names.find("wavelength") && saved.index().kind == Kind::Table;
    Dataset fitted = goesByName ? withColumnsOfModel(*table, variables.ids, centres) : data;
    const Array& values = cellsOf(fitted);
    if (!goesByName)
        saved.requireBandsOf(bandsOf(data) ? *bandsOf(data) : TensorAxis(), run);
    if (values.columns() != variables.rows())
        throw InputError("the saved model has {}, and these data {}", pluralise(variables.rows(), "band"),
                         values.columns())
            .withRemedy("give both the same bands");
    warnOfOtherLevel(values, centres, run);
    return fitted;
}

/// A band that is missing everywhere cannot be filled in.
void requireBandsWithValues(const Dataset& data, const LinearModel& model)
{
    const std::vector<bool> usable = usableBandsOf(cellsOf(data));
    for (std::size_t k = 0; k < usable.size(); ++k)
        if (!usable[k] && !std::isnan(model.centres[k]))
            throw InputError("the saved model needs band {}, which has no values here", k + 1)
                .withRemedy("fit it again without that band, by --bad-bands");
    if (const auto* tensor = std::get_if<Tensor>(&data); tensor && !tensor->isImage)
        throw InputError("classes and PLS models apply to a table or an image, and these data are neither");
}

void warnOfStrangers(const Result& result, Run& run)
{
    constexpr double farBeyond = 3;
    std::vector<std::string> strangers;
    const Table& influence = result.table("influence");
    const auto limitOf = [&](const char* key) {
        return std::ranges::count(result.summary, key, &SummaryField::key) > 0
                   ? farBeyond * numberOf(result.summary, key)
                   : HUGE_VAL;
    };
    influence.values.forEachRow({0, influence.rows()}, [&, t2 = limitOf("t2_limit"),
                                                        q = limitOf("q_limit")](std::size_t i, std::span<double> row) {
        if (row[0] > t2 || row[1] > q)
            strangers.push_back(influence.ids[i]);
    });
    if (!strangers.empty())
        run.warn(Phrase::format(
            "{} unlike those that the model was fitted to, with a T² or a Q of over three times its limit: {}.",
            pluralise(strangers.size(), "sample is", "samples are"), listed(strangers)));
}

Result applyRegression(const Dataset& data, const SavedModel& saved, Run& run)
{
    const Table coefficients = saved.table("coefficients", {"centre", "coefficient"});
    const SavedModel::Index index = saved.index();
    if (!index.number("intercept") || !index.texts.contains("response"))
        throw InputError("the saved PLS model lacks its result.json").withRemedy("write it again into an empty folder");
    const LinearModel model{
        coefficients.column("centre"), {coefficients.column("coefficient")}, {*index.number("intercept")}};
    requireBandsWithValues(data, model);
    const Array& values = cellsOf(data);
    std::vector<double> predicted(values.rows());
    model.forEachRow(values, run, [&](std::size_t i, std::span<const double> scores) { predicted[i] = scores[0]; });

    const std::string& response = index.texts.at("response");
    const Moments moments = Moments::of(predicted);
    Result result{{{"response", "Predicts", response}, {"mean", "Mean prediction", moments.mean}},
                  {tableOfBands(data, "coefficients", "Coefficients")
                       .column("centre", "Centre", model.centres)
                       .column("coefficient", "Coefficient", model.weights[0])
                       .build()}};
    const auto* table = std::get_if<Table>(&data);
    if (!table) {
        result.arrays.push_back({"predictions", Array(std::vector<float>(predicted.begin(), predicted.end()),
                                                      {values.shape()[0], values.shape()[1]})});
        return result;
    }
    TableBuilder predictions("predictions", "Predictions");
    predictions.ids("id", "Sample", table->ids).column("predicted", "Predicted", predicted);
    const auto known = std::ranges::find(table->rowAnnotations, toLower(response),
                                         [](const Annotation& each) { return toLower(each.name); });
    if (known != table->rowAnnotations.end()) {
        std::vector<double> measured;
        for (const std::string& text : known->values.toVector())
            measured.push_back(toNumber(text).value_or(missingValue));
        predictions.column("measured", "Measured", measured);
        if (const Errors errors = Errors::of(measured, predicted); errors.count > 1)
            result.summary.insert(
                result.summary.begin() + 1,
                {{"rmsep", "RMSEP", errors.rmse}, {"r2", "R²", errors.r2}, {"bias", "Bias", errors.bias}});
    }
    result.tables.insert(result.tables.begin(), predictions.build());
    return result;
}

Result applyClasses(const Dataset& data, const SavedModel& saved, Run& run)
{
    const Classifier classifier = Classifier::of(saved);
    requireBandsWithValues(data, classifier.model);
    return classifyAll(data, classifier, nullptr, run);
}

Result applyComponents(const Dataset& data, const SavedModel& saved, Run& run)
{
    const auto* table = std::get_if<Table>(&data);
    Result result = cube::scoresOnSaved(table ? cubeOf(*table) : std::get<Tensor>(data), saved, run);
    if (table) {
        result.arrays.clear();
        result.summary.resize(1);
        std::erase_if(result.tables, [](const ResultTable& each) { return each.name == "band_error"; });
        for (ResultTable& each : result.tables) {
            if (each.name != "variance") {
                each.table.ids = each.name == "scores" ? table->ids : table->names;
                each.headings[0] = each.name == "scores" ? "Row" : "Column";
            }
        }
    }
    const SavedModel::Index index = saved.index();
    if (!saved.has("patterns"))
        pca::Influence::of(result, cellsOf(data), run)
            .addTo(result,
                   {index.number("t2_limit").value_or(missingValue), index.number("q_limit").value_or(missingValue)});
    return result;
}

Result applyMaterials(const Dataset& data, const SavedModel& saved, Run& run)
{
    const auto* tensor = std::get_if<Tensor>(&data);
    if (!tensor || !tensor->isImage)
        throw InputError("saved materials apply to an image, and these data are none");
    saved.requireBandsOf(tensor->axes.back(), run);
    const Table weights = saved.table("weights");
    Spectra materials{.axis = tensor->axes.back()};
    for (std::size_t r = 0; r < weights.rows(); ++r) {
        const std::string column = fmt::format("c{}", r + 1);
        const std::string name = weights.rowAnnotations.empty() ? "" : weights.rowAnnotations[0].values[r];
        materials.names.push_back(name.empty() ? fmt::format("Material {}", r + 1) : name);
        materials.values.push_back(saved.table("spectra", {column}).column(column));
    }
    if (materials.values[0].size() != tensor->values.columns())
        throw InputError("the saved model has {}, and these data {}", pluralise(materials.values[0].size(), "band"),
                         tensor->values.columns())
            .withRemedy("give both the same bands");
    Settings parameters = saved.index().parameters;
    return ntf::unmixInto(materials, data, parameters["sum-to-one"] == "true", run);
}

Result applyModel(const Dataset& data, const ApplicationParameters& parameters, Run& run)
{
    if (parameters.model.empty())
        throw UsageError("--onto must name a saved model.")
            .withRemedy("In the window, show a result, and choose Analysis › Apply this model to other files");
    const SavedModel saved(parameters.model);
    Settings ofModel = saved.index().parameters;
    if (ofModel["observations"] == "columns")
        throw InputError("the saved model compares columns, and only one that compares rows can be applied")
            .withRemedy("fit it again with --transpose");
    if (saved.has("spectra"))
        return applyMaterials(data, saved, run);

    const bool hasClasses = saved.has("discriminants");
    const bool isRegression = saved.has("coefficients");
    if (!hasClasses && !isRegression && !saved.has("centres"))
        throw InputError("{} holds no model", parameters.model)
            .withRemedy("name the folder into which ntf, pca, mnf, classify or pls has written its result");
    const Dataset fitted =
        hasClasses || isRegression
            ? fittedToModel(data, saved, hasClasses ? "discriminants" : "coefficients", "centre", run)
            : fittedToModel(data, saved, "centres", "mean", run);
    Result result;
    if (hasClasses)
        result = applyClasses(fitted, saved, run);
    else
        result = isRegression ? applyRegression(fitted, saved, run) : applyComponents(fitted, saved, run);
    const auto* table = std::get_if<Table>(&fitted);
    if (table && saved.has("rotations"))
        addSavedComponents(result, *table, saved);
    if (table && result.has("influence"))
        warnOfStrangers(result, run);
    return result;
}

void writeApplicationMethods(Methods& methods, const Settings& /*settings*/, const Summary& summary)
{
    const auto find = [&](std::string_view key) { return std::ranges::find(summary, key, &SummaryField::key); };
    if (const auto steps = find("model_steps"); steps != summary.end())
        methods.add(steps->shown().substr(0, steps->shown().size() - 1));
    if (find("rank") != summary.end())
        methods.add(
            fmt::format("Each pixel was unmixed into the {} materials of a saved model, by non-negative least squares",
                        numberOf(summary, "rank")));
    else if (find("classes") != summary.end())
        methods.add(fmt::format("Each spectrum was given one of the {} classes of a saved model",
                                numberOf(summary, "classes")));
    else if (find("response") != summary.end())
        methods.add(fmt::format("A saved PLS model predicted {} from each spectrum", find("response")->shown()));
    else
        methods.add(fmt::format("The spectra were centred as for a saved model, and projected on to its {} components",
                                numberOf(summary, "components")));
}

void checkApplied(const Dataset& data, const Settings& settings, const Result& result)
{
    if (result.has("discriminants"))
        checkClasses(data, settings, result);
    else if (result.has("centres"))
        cube::checkScores(data, settings, result);
    for (const ResultArray& array : result.arrays)
        plausibility::requireSample("a value of " + array.name, array.values);
}

} // namespace

Analysis application()
{
    return Analysis{.name = "project",
                    .title = "Applied model",
                    .method =
                        "Applies saved materials, components, classes or a PLS model to these data, after the steps "
                        "that the model's own spectra had. Nothing is fitted again.",
                    .kinds = {Kind::Cube, Kind::Table},
                    .gives = "The model is a folder that another analysis has written. The result has its table scores "
                             "or predictions, or its array maps, classes or predictions.",
                    .writeMethods = writeApplicationMethods,
                    .check = checkApplied,
                    .goals = {{"Apply a saved model"}},
                    .resultTitle = [](const Settings&) { return std::string("Applied model"); },
                    .modelParameter = "onto"}
        .with(applyModel);
}

} // namespace spectau::prediction
