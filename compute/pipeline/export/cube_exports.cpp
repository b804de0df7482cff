// A cube after its steps, and the parts of a result of it.

#include "analyses/cube/library.h"
#include "analyses/cube/model.h"
#include "analyses/prediction/classes.h"
#include "base/text.h"
#include "io/writers.h"
#include "pipeline/catalog.h"
#include "pipeline/export/exports.h"
#include "pipeline/model_steps.h"

namespace spectau::pipeline {
namespace {

const Tensor& tensorIn(const ExportSource& source)
{
    return std::get<Tensor>(*source.data);
}

cube::Model modelIn(const ExportSource& source)
{
    return cube::Model::of(source.records.at(0).result, tensorIn(source).values.shape());
}

/// The source's cube with other values of the same shape.
Messages writeValues(const Array& values, const ExportSource& source, const io::Output& output)
{
    Tensor tensor = tensorIn(source);
    tensor.values = values;
    tensor.categories.clear();
    return io::write(catalog::cubeWriters(), tensor, output);
}

/// An image of the source's size, with a band for each column of `layers`, which has a row for each pixel.
Messages writeLayers(const Array& layers, std::vector<std::string> names, const ExportSource& source,
                     const io::Output& output)
{
    names.resize(layers.columns());
    for (std::size_t r = 0; r < names.size(); ++r)
        if (names[r].empty())
            names[r] = fmt::format("Component {}", r + 1);
    Tensor tensor = tensorIn(source);
    if (tensor.axes.size() != 3)
        throw UsageError("only the maps of three axes can be written as an image");
    const Shape shape{tensor.values.shape()[0], tensor.values.shape()[1], layers.columns()};
    tensor.values = Array::computed(shape, [layers](Range rows, double* out) { layers.readRows(rows, out); });
    tensor.axes[2] = {.name = "Component", .labels = std::move(names)};
    tensor.categories.clear();
    return io::write(catalog::cubeWriters(), tensor, output);
}

Messages writeData(const ExportSource& source, const io::Output& output)
{
    return writeValues(tensorIn(source).values, source, output);
}

io::Writers<Tensor> classMapWriters()
{
    return {io::enviWriter(), io::geoTiffClassWriter()};
}

Messages writeClasses(const ExportSource& source, const io::Output& output)
{
    const AnalysisRecord& record = source.records.at(0);
    const Tensor& scene = std::get<Tensor>(*record.prepared);
    Tensor map =
        Tensor::of(record.result.array("classes").reshaped({scene.values.shape()[0], scene.values.shape()[1], 1}));
    map.place = scene.place;
    map.axes[2].labels = {"Class"};
    map.categories = {{"Unclassified"}};
    for (const prediction::Class& each : prediction::classesOf(record.result)) {
        if (each.number > 255)
            throw UsageError("a class map holds the numbers up to 255, and {} has {}", inQuotes(each.name),
                             each.number);
        map.categories.resize(std::max<std::size_t>(map.categories.size(), each.number + 1), {"Unused"});
        map.categories[each.number] = {each.name, each.colour};
    }
    return io::write(classMapWriters(), map, output);
}

/// The data that a window holds have not had the further steps of a model that was applied to them.
bool modelsItsData(const Result& result)
{
    return cube::Model::isIn(result) && !hasStepsOfModel(result);
}

Messages writeMaps(const ExportSource& source, const io::Output& output)
{
    const Result& result = source.records.at(0).result;
    if (result.has("coefficients"))
        return writeLayers(result.array("predictions").reshaped({tensorIn(source).values.rows(), 1}), {"Prediction"},
                           source, output);
    if (result.has("assignments"))
        return writeLayers(result.table("assignments").values, {"Cluster"}, source, output);
    return writeLayers(modelIn(source).amounts, result.names, source, output);
}

Messages writeFractions(const ExportSource& source, const io::Output& output)
{
    const Result& result = source.records.at(0).result;
    return writeLayers(cube::fractionsOf(result.array("maps")).permuted({1, 2, 0}), result.names, source, output);
}

Messages writeModel(const ExportSource& source, const io::Output& output)
{
    return writeValues(modelIn(source).values(), source, output);
}

Messages writeResidual(const ExportSource& source, const io::Output& output)
{
    return writeValues(modelIn(source).residualOf(tensorIn(source).values), source, output);
}

Messages writeLibrary(const ExportSource& source, const io::Output& output)
{
    const Result& result = source.records.at(0).result;
    const TensorAxis& axis = tensorIn(source).axes.back();
    const Spectra spectra =
        result.has("means") ? prediction::meansOfClasses(result, axis) : cube::spectraOf(result, axis);
    return io::write(catalog::libraryWriters(), spectra, output);
}

} // namespace

Export cubeExport()
{
    return {.name = "cube",
            .title = "Export the cube",
            .help = "Write the cube after its steps",
            .kind = Kind::Cube,
            .uses = Export::Uses::Data,
            .fileTypes = io::typesOf(catalog::cubeWriters()),
            .write = writeData};
}

Export mapsExport()
{
    return {.name = "maps",
            .title = "Export the maps of amounts, scores or clusters",
            .help = "Write an image of the amounts in the cube's unit, or of the scores, predictions or clusters",
            .kind = Kind::Cube,
            .uses = Export::Uses::DataAndResult,
            .fileTypes = io::typesOf(catalog::cubeWriters()),
            .write = writeMaps,
            .suits =
                [](const Result& result) {
                    return cube::Model::isIn(result) || result.has("assignments") || result.has("coefficients");
                },
            .needs = "an analysis that gives amounts, scores, predictions or clusters"};
}

Export fractionsExport()
{
    return {.name = "fractions",
            .title = "Export the maps of fractions, from 0 to 1",
            .help = "Write an image of each material's fraction of a pixel, from 0 to 1",
            .kind = Kind::Cube,
            .uses = Export::Uses::DataAndResult,
            .fileTypes = io::typesOf(catalog::cubeWriters()),
            .write = writeFractions,
            .suits = cube::hasFractions,
            .needs = "the materials of an image, from unmix or from ntf --model nmf",
            .analyses = {"ntf", "unmix", "project"}};
}

Export modelExport()
{
    return {.name = "model",
            .title = "Export the model",
            .help = "Write the cube that the model gives",
            .kind = Kind::Cube,
            .uses = Export::Uses::DataAndResult,
            .fileTypes = io::typesOf(catalog::cubeWriters()),
            .write = writeModel,
            .suits = modelsItsData,
            .needs = "an analysis that fits a model to the cube after its own steps"};
}

Export residualExport()
{
    return {.name = "residual",
            .title = "Export the residual",
            .help = "Write the data less the model",
            .kind = Kind::Cube,
            .uses = Export::Uses::DataAndResult,
            .fileTypes = io::typesOf(catalog::cubeWriters()),
            .write = writeResidual,
            .suits = modelsItsData,
            .needs = "an analysis that fits a model to the cube after its own steps"};
}

Export classesExport()
{
    return {
        .name = "classes",
        .title = "Export the class map",
        .help = "Write the class map, with its names and colours",
        .kind = Kind::Cube,
        .uses = Export::Uses::Result,
        .fileTypes = io::typesOf(classMapWriters()),
        .write = writeClasses,
        .suits =
            [](const Result& result) { return std::ranges::count(result.arrays, "classes", &ResultArray::name) > 0; },
        .needs = "a classification",
        .analyses = {"classify", "project"}};
}

Export libraryExport()
{
    return {.name = "library",
            .title = "Save the fitted spectra as a library",
            .help = "Write the fitted spectra, or the means of the classes",
            .kind = Kind::Cube,
            .uses = Export::Uses::Result,
            .fileTypes = io::typesOf(catalog::libraryWriters()),
            .write = writeLibrary,
            .suits = [](const Result& result) { return result.has("weights") || result.has("means"); },
            .needs = "an analysis that fits spectra"};
}

} // namespace spectau::pipeline
