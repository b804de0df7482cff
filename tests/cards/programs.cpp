// Writes the source of every program that the product can generate in the GPU shape, for check.py to compile.
//
//     spectau-programs FOLDER
//
// It prints a line for each: its name, whether the quick check takes it, whether it may use float64, and its options.

#include "analyses/clock/blocks.h"
#include "analyses/clock/ranges.h"
#include "analyses/clock/theo.h"
#include "analyses/cluster/assigner.h"
#include "analyses/cluster/pairs.h"
#include "analyses/common/device_survey.h"
#include "analyses/cube/misfit.h"
#include "analyses/genes/umap.h"
#include "analyses/graph/cohesion.h"
#include "analyses/graph/forces.h"
#include "analyses/graph/moves.h"
#include "analyses/graph/searches.h"
#include "analyses/graph/vertex_program.h"
#include "analyses/ntf/sweeper.h"
#include "analyses/pca/nipals.h"
#include "analyses/pca/products.h"
#include "analyses/prediction/linear_scores.h"
#include "base/platform/system.h"
#include "cards/wide_program.h"
#include "device/cost_model/throughput.h"

#include <fmt/core.h>

namespace spectau {
namespace {

struct Listed {
    std::string name;
    device::Source source;
    bool isUsual; ///< One form of each program is.
};

std::vector<Listed> allPrograms()
{
    std::vector<Listed> all{{"survey", ColumnSurvey::source(), true},
                            {"misfit", cube::Misfit::source(), true},
                            {"linear-scores", prediction::LinearModel::source(), true},
                            {"centring", pca::Matrix::source(), true},
                            {"forces", graph::Forces::source(), true},
                            {"moves", graph::DeviceMoves::source(), true},
                            {"path-sums", graph::pathSumsSource(), true},
                            {"betweenness", graph::betweennessSource(), true},
                            {"cohesion", graph::cohesionSource(), true},
                            {"umap", genes::Umap::source(), true},
                            {"clock-blocks", clock::blocksSource(), true},
                            {"clock-ranges", clock::rangesSource(), true},
                            {"clock-theo", clock::theoSource(), true}};
    // The rank is a constant of its program. These are the least, the greatest, and those at which its layout changes.
    for (const std::size_t padded : {8, 16, 24, 32, 48, 128, 256, 1024})
        all.push_back({fmt::format("ntf-{}", padded), ntf::Sweeper::source(padded), padded == 16});
    for (const std::size_t width : {16, 32})
        all.push_back({fmt::format("products-{}", width), pca::Products::source(false, width), width == 16});
    for (const bool hasGaps : {false, true}) {
        const std::string suffix = hasGaps ? "-gaps" : "";
        all.push_back({"nipals" + suffix, pca::Nipals::source(hasGaps), !hasGaps});
        all.push_back({"kmeans" + suffix, cluster::Assigner::source(hasGaps, 32), !hasGaps});
    }
    using enum cluster::DistanceInput::Measure;
    for (const auto measure : {Complete, SharedCells, SharedCorrelation})
        all.push_back({fmt::format("pairs-{}", int(measure)), cluster::Pairs::source(measure), measure == Complete});
    using Terms = clock::TermWork;
    for (const auto kind : {Terms::First, Terms::Second, Terms::Third, Terms::ThirdOfPairs, Terms::Ends})
        all.push_back(
            {fmt::format("clock-terms-{}", int(kind)), clock::termsSource(kind, true), kind == Terms::Second});
    for (const bool usesDoubles : {false, true}) {
        const std::string suffix = usesDoubles ? "-float64" : "";
        all.push_back({"sums" + suffix, device::sumsSource(usesDoubles), !usesDoubles});
        all.push_back({"limits" + suffix, device::DeviceThroughput::source(usesDoubles), !usesDoubles});
        all.push_back({"user-wide" + suffix,
                       graph::VertexProgram::parse("wide.cl", test::wideProgram).source(usesDoubles), false});
        for (const Choice& builtIn : graph::VertexProgram::builtIns())
            all.push_back({builtIn.name + suffix, graph::VertexProgram::builtIn(builtIn.name).source(usesDoubles),
                           !usesDoubles && (builtIn.name == "pagerank" || builtIn.name == "components")});
    }
    return all;
}

} // namespace
} // namespace spectau

int main(int argc, char** argv)
try {
    if (argc != 2)
        throw std::invalid_argument("usage: spectau-programs FOLDER");
    const spectau::device::KernelShape shape;
    for (const auto& [name, source, isUsual] : spectau::allPrograms()) {
        spectau::system::writeFile(std::filesystem::path(argv[1]) / (name + ".cl"), source.text(shape));
        fmt::print("{} {:d} {:d} {}\n", name, isUsual, source.usesDoubles, source.options(shape));
    }
    return 0;
} catch (const std::exception& error) {
    (void)std::fputs(error.what(), stderr);
    return 1;
}
