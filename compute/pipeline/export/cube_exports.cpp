#include "pipeline/export/cube_exports.h"

#include "analyses/cube/library.h"
#include "analyses/cube/model.h"
#include "base/cancellation.h"
#include "base/error.h"
#include "io/cube/cube_files.h"

namespace spectau::pipeline {
namespace {

Tensor mapsOf(Tensor tensor, const Result& result)
{
    const Shape& shape = tensor.values.shape();
    const bool areClasses = result.has("assignments");
    const Array amounts = areClasses ? result.table("assignments").values : cube::Model::of(result, shape).amounts;
    tensor.values = Array::computed({shape[0], shape[1], amounts.columns()},
                                    [amounts](Range rows, double* out) { amounts.readRows(rows, out); });
    tensor.axes[2] = {.name = "Component", .labels = areClasses ? std::vector<std::string>{"Cluster"} : result.names};
    std::vector<std::string>& names = tensor.axes[2].labels;
    names.resize(amounts.columns());
    for (std::size_t r = 0; r < names.size(); ++r)
        names[r] = names[r].empty() ? fmt::format("Component {}", r + 1) : names[r];
    return tensor;
}

} // namespace

bool hasPart(const Result& result, CubePart part)
{
    return part == CubePart::Data || (part == CubePart::Spectra ? result.has("weights") : cube::Model::isIn(result)) ||
           (part == CubePart::Maps && result.has("assignments"));
}

void protectInputs(const io::InputFiles& inputs, const std::filesystem::path& path)
{
    for (const std::filesystem::path& written : io::filesWrittenFor(path))
        io::refuseToReplace(inputs, written);
}

Notices saveCubePart(CubePart part, const Dataset& prepared, const Result& result, const io::InputFiles& inputs,
                     const std::filesystem::path& path, const std::stop_token& stop)
{
    io::refuseIfChanged(inputs);
    if (kindOf(prepared) != Kind::Cube || !hasPart(result, part))
        throw UsageError("{} cannot be written: it needs a cube, and an analysis that gives that part",
                         path.filename().string());
    protectInputs(inputs, path);
    Tensor tensor = std::get<Tensor>(prepared);
    if (part == CubePart::Spectra) {
        io::writeSpectra(cube::spectraOf(result, tensor.axes.back()), path);
        return {};
    }
    if (part == CubePart::Maps && tensor.axes.size() == 3) {
        tensor = mapsOf(tensor, result);
    } else if (part == CubePart::Model || part == CubePart::Residual) {
        const cube::Model model = cube::Model::of(result, tensor.values.shape());
        tensor.values = part == CubePart::Model ? model.values() : model.residualOf(tensor.values);
    }
    return io::writeCube(tensor, path, [&] { throwIfStopped(stop); });
}

} // namespace spectau::pipeline
