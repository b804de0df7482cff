#include "pipeline/examples/examples.h"

#include "base/platform/system.h"

namespace spectau::examples {

const std::vector<Example>& all()
{
    static const std::vector<Example> examples{
        {"Spectral image",
         "Farmland and a river in 100 bands, unmixed into its materials and their maps",
         "synthetic-farmland.hdr",
         farmland,
         "ntf",
         {{"rank", "5"}, {"model", "nmf"}}},
        {"Gene table",
         "2,400 genes through a heat shock, as a clustered heat map",
         "synthetic-heat-shock.csv",
         heatShock,
         "cluster",
         {{"clusters", "6"}, {"method", "hierarchical"}, {"distance", "pearson"}, {"split-names", "true"}}},
        {"Graph",
         "A network of 1,500 proteins, coloured by its communities",
         "synthetic-proteins.csv",
         proteinNetwork,
         "graph",
         {{"algorithm", "louvain"}, {"weights-are", "strengths"}}},
        {"Clock log",
         "A day of a rubidium clock's phase, as a sigma-tau curve",
         "synthetic-rubidium.txt",
         rubidiumClock,
         "stability",
         {{"stat", "oadev,mdev"}}},
        {"PTP log",
         "Fifty minutes of a boundary clock, tested against G.8273.2",
         "synthetic-ptp4l.log",
         boundaryClock,
         "stability",
         {{"mask", "g8273.2-c"}},
         false},
        {"Inertial unit",
         "Three hours of three gyros and three accelerometers at rest",
         "synthetic-imu.csv",
         inertialUnit,
         "stability",
         {},
         false},
        {"Raw capture",
         "A tray of seeds in 80 bands, with its white and dark references",
         "synthetic-seeds.hdr",
         seedTray,
         "pca",
         {{"components", "4"}},
         false},
        {"Table of spectra",
         "Near-infrared spectra of 120 flours, with their protein",
         "synthetic-flour.csv",
         flour,
         "pls",
         {{"response", "protein"}, {"snv", "true"}},
         false},
        {"Social network",
         "How often each two of 70 dolphins were seen together",
         "synthetic-dolphins.csv",
         dolphins,
         "graph",
         {{"algorithm", "louvain"}},
         false},
        {"Counts of an experiment",
         "4,000 genes of four donors with and without a drug, with a sample sheet and gene sets",
         "synthetic-counts.csv",
         drugExperiment,
         "quality",
         {},
         false},
        {"Single cells",
         "Counts of 900 genes in 800 cells of six types",
         "synthetic-cells.csv",
         singleCells,
         "cells",
         {},
         false},
    };
    return examples;
}

std::filesystem::path write(const Example& example, const std::filesystem::path& folder)
{
    for (const File& file : example.generate(example.file))
        system::writeFile(folder / file.name, file.content);
    return folder / example.file;
}

} // namespace spectau::examples
