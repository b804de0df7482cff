#include "ui/figures/presenters.h"

#include "ui/figures/clock/clock_figures.h"
#include "ui/figures/cube/cube_figures.h"
#include "ui/figures/describers.h"
#include "ui/figures/genes/gene_figures.h"
#include "ui/figures/graph/graph_figures.h"
#include "ui/figures/prediction/prediction_figures.h"
#include "ui/figures/table/table_figures.h"

namespace spectau::ui {

const std::vector<Presenter>& presenters()
{
    static const std::vector<Presenter> all{
        {Kind::Cube, "ntf", factorFigures, describeFactors},
        {Kind::Cube, "pca", cubePcaFigures, describeComponents},
        {Kind::Cube, "unmix", factorFigures, describeFactors},
        {Kind::Cube, "ranks", rankFigures, describeRanks},
        {Kind::Cube, "mnf", cubePcaFigures, describeComponents},
        {Kind::Cube, "project", appliedModelFigures, describeAppliedModel},
        {Kind::Table, "project", appliedModelFigures, describeAppliedModel},
        {Kind::Cube, "regions", regionFigures, describeRegions},
        {Kind::Cube, "classify", classFigures, describePredictions},
        {Kind::Table, "classify", classFigures, describePredictions},
        {Kind::Table, "pls", plsFigures, describePredictions},
        {Kind::Cube, "cluster", cubeClusterFigures, describeClusters},
        {Kind::Table, "ntf", factorFigures, describeFactors},
        {Kind::Table, "pca", tablePcaFigures, describeComponents},
        {Kind::Table, "cluster", tableClusterFigures, describeClusters},
        {Kind::Table, "quality", qualityFigures, describeQuality},
        {Kind::Table, "differential", differentialFigures, describeDifferential},
        {Kind::Table, "cells", cellFigures, describeCells},
        {Kind::Table, "markers", markerFigures, describeMarkers},
        {Kind::Table, "choose-k", clusterSweepFigures, describeClusterSweep},
        {Kind::Cube, "choose-k", clusterSweepFigures, describeClusterSweep},
        {Kind::Table, "coexpression", thresholdFigures, describeNetwork},
        {Kind::Graph, "graph", vertexValueFigures, describeVertices},
        {Kind::Clock, "stability", stabilityFigures, describeStability},
        {Kind::Clock, "datasheet", dataSheetFigures, describeDataSheet},
        {Kind::Clock, "hat", hatFigures, describeHat},
        {Kind::Clock, "dynamic", dynamicFigures, describeDynamic},
        {Kind::Clock, "spectrum", spectrumFigures, describeSpectrum},
    };
    return all;
}

} // namespace spectau::ui
