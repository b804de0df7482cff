// The factors of a cube's model alone, which open again as a cube.

#include "analyses/common/analysis.h"
#include "analyses/common/result_views.h"
#include "base/index_list.h"
#include "base/random.h"
#include "io/cube/factors_file.h"
#include "numerics/linear_algebra.h"
#include "pipeline/export/exports.h"

namespace spectau::pipeline {
namespace {

using numerics::Index;
using numerics::MatrixXd;

/// Each map of rank `terms` as a product of two thin matrices, by a range finder, which is exact at that rank.
std::array<Array, 2> sidesOfMaps(const Array& maps, std::size_t terms)
{
    const Shape& shape = maps.shape();
    Random random(1);
    std::array<std::vector<double>, 2> sides;
    for (std::size_t r = 0; r < shape[0]; ++r) {
        const MatrixXd turned = numerics::pixelsIn(maps, {r * shape[1], (r + 1) * shape[1]});
        MatrixXd across = MatrixXd::NullaryExpr(turned.rows(), Index(terms), [&] { return random.normal(); });
        MatrixXd down;
        for (int round = 0; round < 2; ++round) {
            down =
                numerics::orthonormalised(numerics::crossProduct(turned, across), MatrixXd(turned.cols(), 0), random);
            across = numerics::thinProduct(turned, down);
            if (round == 0)
                across = numerics::orthonormalised(across, MatrixXd(turned.rows(), 0), random);
        }
        sides[0].insert(sides[0].end(), down.data(), down.data() + down.size());
        sides[1].insert(sides[1].end(), across.data(), across.data() + across.size());
    }
    return {Array(std::move(sides[0]), {shape[0], terms, shape[1]}),
            Array(std::move(sides[1]), {shape[0], terms, shape[2]})};
}

io::CubeFactors cubeFactorsOf(const AnalysisRecord& record)
{
    const Result& result = record.result;
    io::CubeFactors factors{std::get<Tensor>(*record.prepared)};
    const std::vector<double> weights = result.table("weights").column("weight");
    if (FactorView::isOfForm(result, FactorView::Form::Profiles)) {
        for (std::size_t axis = 1; axis <= factors.outline.axes.size(); ++axis)
            factors.profiles.push_back(result.table(fmt::format("factor_{}", axis)).values);
        factors.profiles[0] = factors.profiles[0].mapped(
            [weights](std::span<double> row) { std::ranges::transform(row, weights, row.begin(), std::multiplies()); });
        return factors;
    }
    const Table& spectra = result.table("spectra");
    factors.profiles = {spectra.values.columnsAt(indicesOf({{1, spectra.columns()}}))};
    const Array& maps = factors.maps.emplace(result.array("maps"));
    // Rounding to 16 bits adds about 1e-5 of a map's peak to the error.
    factors.mayRoundMaps = numberOf(result.summary, "relative_error") > 1e-3;
    if (std::ranges::count(result.summary, "block_rank", &SummaryField::key) > 0) {
        const auto terms = std::size_t(numberOf(result.summary, "block_rank"));
        const std::size_t bytesOfMap = maps.shape()[1] * maps.shape()[2] * (factors.mayRoundMaps ? 2 : 4);
        const std::vector<double> amounts = maps.toVector();
        if (sizeof(float) * terms * (maps.shape()[1] + maps.shape()[2]) < bytesOfMap &&
            std::ranges::none_of(amounts, [](double amount) { return std::isnan(amount); }))
            factors.sides = sidesOfMaps(maps, terms);
    }
    return factors;
}

Messages writeFactors(const ExportSource& source, const io::Output& output)
{
    system::writeFile(output.path, io::factorsFileOf(cubeFactorsOf(source.records.at(0))));
    return {};
}

/// A step that leaves out values takes their share of the input's bytes with it.
void addCompression(AnalysisRecord& record)
{
    const Array& stored = std::get<Tensor>(*record.input.data).stored;
    double bytes = 0;
    for (const io::InputFile& file : record.input.files)
        bytes += file.isOfStep ? 0 : double(file.size);
    if (bytes == 0)
        bytes = double(elementCount(stored.shape()) * sizeOf(stored.type()));
    bytes *= double(elementCount(cellsOf(*record.prepared).shape())) / double(elementCount(stored.shape()));
    const auto size = std::int64_t(io::factorsFileOf(cubeFactorsOf(record)).size());
    record.result.summary.push_back({"compression_bytes", "Compression", bytes / double(size), "to 1"});
    record.result.summary.push_back({"factors_bytes", "Bytes of the factors", size});
}

} // namespace

Export factorsExport()
{
    return {.name = "factors",
            .title = "Save the factors, as a compressed cube",
            .help = "Write the factors alone. They open again as a cube",
            .kind = Kind::Cube,
            .uses = Export::Uses::Result,
            .fileTypes = {{.title = "Factors, as a NumPy archive", .endings = {".npz"}, .takesAnyEnding = true}},
            .write = writeFactors,
            .suits = [](const Result& result) { return result.has("weights"); },
            .needs = "a factorisation",
            .analyses = {"ntf"},
            .addToSummary = addCompression};
}

} // namespace spectau::pipeline
