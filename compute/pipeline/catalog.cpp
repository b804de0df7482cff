#include "pipeline/catalog.h"

#include "analyses/clock/stability.h"
#include "analyses/clock/timing.h"
#include "analyses/cluster/cluster.h"
#include "analyses/cluster/coexpression.h"
#include "analyses/cube/scores.h"
#include "analyses/genes/enrichment.h"
#include "analyses/genes/genes.h"
#include "analyses/graph/algorithms.h"
#include "analyses/graph/traits.h"
#include "analyses/ntf/ntf.h"
#include "analyses/pca/pca.h"
#include "analyses/prediction/prediction.h"
#include "io/formats.h"
#include "pipeline/export/exports.h"
#include "steps/steps.h"
#include "steps/table/table_steps.h"

namespace spectau::catalog {
namespace {

/// Each name once.
std::vector<Parameter> parametersOfSteps(const std::function<bool(const steps::Step&)>& counts)
{
    std::vector<Parameter> parameters;
    for (const steps::Step& each : steps())
        for (const Parameter& parameter : each.parameters)
            if (counts(each) && std::ranges::count(parameters, parameter.name, &Parameter::name) == 0)
                parameters.push_back(parameter);
    return parameters;
}

std::vector<std::string> algorithmsWithWeights()
{
    std::vector<std::string> names;
    for (const graph::AlgorithmTraits& algorithm : graph::algorithms())
        if (algorithm.weighing != graph::Weighing::Ignored)
            names.emplace_back(algorithm.name);
    return names;
}

} // namespace

const std::vector<io::Reader>& readers()
{
    static const std::vector<io::Reader> all{
        io::npyReader(),          io::matReader(),          io::factorsReader(),
        io::npzReader(),          io::workbookReader(),     io::tenXReader(),
        io::annDataReader(),      io::loomReader(),         io::gctxReader(),
        io::hdf5Reader(),         io::netCdfReader(),       io::gctReader(),
        io::seriesMatrixReader(), io::softReader(),         io::matrixMarketTableReader(),
        io::tiffReader(),         io::pngReader(),          io::jpeg2000Reader(),
        io::imagineReader(),      io::lanReader(),          io::spbReader(),
        io::enviReader(),         io::dimacsReader(),       io::matrixMarketGraphReader(),
        io::graphMlReader(),      io::gexfReader(),         io::gmlReader(),
        io::pajekReader(),        io::jsonGraphReader(),    io::dotReader(),
        io::gdfReader(),          io::ucinetReader(),       io::vnaReader(),
        io::tgfReader(),          io::lglReader(),          io::sifReader(),
        io::metisReader(),        io::adjacencyReader(),    io::timeLabReader(),
        io::rinexClockReader(),   io::cggttsReader(),       io::stable32Reader(),
        io::ticcReader(),         io::counterReader(),      io::linuxptpReader(),
        io::loopstatsReader(),    io::peerstatsReader(),    io::chronyReader(),
        io::sp3Reader(),          io::spectraTextReader(),  io::spectrumFilesReader(),
        io::edgeListReader(),     io::clockColumnsReader(), io::delimitedTableReader(),
    };
    return all;
}

const io::Reader* readerOf(std::string_view format)
{
    const auto found = std::ranges::find(readers(), format, &io::Reader::format);
    return found == readers().end() ? nullptr : &*found;
}

const io::Writers<Tensor>& cubeWriters()
{
    static const io::Writers<Tensor> all{io::enviWriter(), io::geoTiffWriter()};
    return all;
}

const io::Writers<Spectra>& libraryWriters()
{
    static const io::Writers<Spectra> all{io::enviLibraryWriter(), io::csvLibraryWriter()};
    return all;
}

const io::Writers<Graph>& graphWriters()
{
    static const io::Writers<Graph> all{io::graphMlWriter(), io::gexfWriter(), io::matrixMarketWriter(),
                                        io::edgeListWriter()};
    return all;
}

const io::Writers<ClockRecord>& clockWriters()
{
    static const io::Writers<ClockRecord> all{io::clockColumnsWriter(), io::stable32Writer(), io::clockCsvWriter(),
                                              io::clockNpyWriter()};
    return all;
}

const std::vector<pipeline::Export>& exports()
{
    static const std::vector<pipeline::Export> all{
        pipeline::cubeExport(),     pipeline::mapsExport(),    pipeline::fractionsExport(), pipeline::modelExport(),
        pipeline::residualExport(), pipeline::libraryExport(), pipeline::factorsExport(),   pipeline::classesExport(),
        pipeline::treesExport(),    pipeline::cellsExport(),   pipeline::graphExport(),     pipeline::recordExport(),
        pipeline::kalibrExport()};
    return all;
}

std::vector<const pipeline::Export*> exportsOf(const Analysis& analysis)
{
    std::vector<const pipeline::Export*> found;
    for (const pipeline::Export& each : exports())
        if ((each.analyses.empty() || std::ranges::count(each.analyses, analysis.name) > 0) &&
            std::ranges::count(analysis.kinds, each.kind) > 0)
            found.push_back(&each);
    return found;
}

const std::vector<steps::Step>& steps()
{
    using namespace steps;
    static const std::vector<Step> all{
        joining(),
        addingClocks(),
        subtraction(),
        axisOrder(),
        wavelengths(),
        onTables(wavelengths()),
        calibration(),
        pixelMask(),
        transposing(),
        sampleSheet(),
        geneSheet(),
        labelling(),
        nameSplitting(),
        typedAnnotation(),
        vertexSheet(),
        projection(),
        cubeCrop(),
        tableCrop(),
        graphCrop(),
        clockCrop(),
        fluorescenceCorrection(),
        bandChoice(),
        onTables(bandChoice()),
        scatterMask(),
        despiking(),
        onTables(despiking()),
        binning(),
        resampling(),
        onTables(resampling()),
        absorbance(),
        onTables(absorbance()),
        baselineRemoval(),
        onTables(baselineRemoval()),
        continuumRemoval(),
        onTables(continuumRemoval()),
        savitzkyGolay(),
        onTables(savitzkyGolay()),
        standardNormalVariate(),
        onTables(standardNormalVariate()),
        scatterCorrection(),
        onTables(scatterCorrection()),
        normalising(),
        onTables(normalising()),
        bandMath(),
        onTables(bandMath()),
        reduction(),
        sampleChoice(),
        duplicateMerging(),
        rowFilter(),
        librarySizes(),
        logarithm(),
        quantileNormalising(),
        imputation(),
        batchRemoval(),
        replicateAveraging(),
        geneList(),
        mostVariable(),
        mostDifferent(),
        rowCentring(),
        spanOfTime(),
        unwrapping(),
        scaling(),
        phaseStepRemoval(),
        outlierRemoval(),
        gapFilling(),
        averaging(),
        conversion(),
        trendRemoval(),
        reweighting(algorithmsWithWeights()),
        simplification(),
        graphFilter(),
    };
    return all;
}

const std::vector<Analysis>& analyses()
{
    static const std::vector<Analysis> all{
        ntf::analysis(),
        ntf::rankSurvey(),
        ntf::unmixing(),
        pca::analysis(),
        cube::minimumNoise(),
        prediction::regionStatistics(),
        prediction::partialLeastSquares(),
        prediction::classification(),
        prediction::application(),
        genes::sampleQuality(),
        genes::withEnrichment(genes::differentialExpression(), genes::listsOfHits, {}),
        genes::withEnrichment(cluster::analysis(), genes::listsOfClusters, {"kind", {"table"}}),
        cluster::clusterSweep(),
        cluster::coexpression(),
        genes::withEnrichment(genes::cellTypes(), genes::listsOfMarkers, {}),
        genes::withEnrichment(genes::markerGenes(), genes::listsOfMarkers, {}),
        genes::withEnrichment(graph::analysis(), genes::listsOfCommunities, {"algorithm", {"louvain", "labelprop"}}),
        clock::analysis(),
        clock::dataSheet(),
        clock::corneredHat(),
        clock::dynamicStability(),
        clock::spectrum(),
    };
    return all;
}

const Analysis& analysis(std::string_view name)
{
    const auto found = std::ranges::find(analyses(), name, &Analysis::name);
    if (found == analyses().end())
        throw UsageError("there is no analysis called {}", name);
    return *found;
}

std::vector<const Analysis*> analysesFor(Kind kind)
{
    std::vector<const Analysis*> found;
    for (const Analysis& each : analyses())
        if (std::ranges::count(each.kinds, kind) > 0)
            found.push_back(&each);
    std::stable_partition(found.begin(), found.end(),
                          [&](const Analysis* each) { return each->kinds.front() == kind; });
    return found;
}

const steps::Step& step(std::string_view name, Kind kind)
{
    for (const steps::Step& each : steps())
        if (each.name == name && each.kind == kind)
            return each;
    throw UsageError("there is no step called {} for {}", name, phraseFor(kind));
}

std::vector<Parameter> stepParametersFor(const Analysis& analysis)
{
    const auto isTaken = [&](const Parameter& each) {
        return std::ranges::count(analysis.parameters, each.name, &Parameter::name) > 0;
    };
    return parametersOfSteps([&](const steps::Step& each) {
        return std::ranges::count(analysis.kinds, each.kind) > 0 && std::ranges::none_of(each.parameters, isTaken);
    });
}

std::vector<Parameter> stepParameters(const std::vector<Kind>& kinds)
{
    return parametersOfSteps([&](const steps::Step& each) { return std::ranges::count(kinds, each.kind) > 0; });
}

std::vector<Parameter> parametersOfStep(std::string_view name)
{
    return parametersOfSteps([&](const steps::Step& each) { return each.name == name; });
}

} // namespace spectau::catalog
