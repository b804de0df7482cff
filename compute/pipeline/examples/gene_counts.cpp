// Counts of an experiment with a drug, and of single cells. One file of gene sets fits both.

#include "base/random.h"
#include "pipeline/examples/examples.h"

#include <fmt/core.h>

#include <array>
#include <cmath>

namespace spectau::examples {
namespace {

constexpr std::size_t genesOfPathway = 40;

/// From a Poisson distribution.
long readsAbout(double mean, Random& random)
{
    if (mean > 30)
        return std::max(std::lround(mean + std::sqrt(mean) * random.normal()), 0L);
    long count = 0;
    double left = random.uniform();
    for (; left > std::exp(-mean); ++count)
        left *= random.uniform();
    return count;
}

std::string nameOfCountedGene(std::size_t gene)
{
    return fmt::format("G{:04}", gene + 1);
}

/// Each is a run of genes.
std::string pathwaysOf(std::size_t count)
{
    std::string text;
    for (std::size_t gene = 0; gene < count * genesOfPathway; ++gene) {
        if (gene % genesOfPathway == 0)
            text += fmt::format("{}Pathway {}\tsynthetic", gene == 0 ? "" : "\n", gene / genesOfPathway + 1);
        text += '\t' + nameOfCountedGene(gene);
    }
    return text + '\n';
}

} // namespace

std::vector<File> drugExperiment(const std::string& file)
{
    constexpr std::size_t genes = 4000, donors = 4;
    constexpr std::array effects{1.6, -1.3, 1.0, -0.8, 0.6}; // On the first pathways, in log2.
    Random random(2014);
    std::string sheet = "sample,treatment,donor\n";
    std::string counts = "gene";
    std::vector<double> depths;
    for (std::size_t j = 0; j < 2 * donors; ++j) {
        sheet += fmt::format("S{},{},{}\n", j + 1, j % 2 == 0 ? "control" : "drug", char('A' + j / 2));
        counts += fmt::format(",S{}", j + 1);
        depths.push_back(random.uniform(0.7, 1.4));
    }
    for (std::size_t gene = 0; gene < genes; ++gene) {
        const double level = 6.5 + 2.6 * random.normal();
        const std::size_t pathway = gene / genesOfPathway;
        const double effect = pathway < effects.size() ? effects[pathway] * random.uniform(0.2, 2) : 0;
        const double noise = 0.18 * std::exp(0.3 * random.normal());
        counts += '\n' + nameOfCountedGene(gene);
        double ofDonor = 0;
        for (std::size_t j = 0; j < depths.size(); ++j) {
            ofDonor = j % 2 == 0 ? 0.3 * random.normal() : ofDonor;
            const double mean =
                depths[j] * std::exp2(level + ofDonor + double(j % 2) * effect + noise * random.normal());
            counts += fmt::format(",{}", readsAbout(mean, random));
        }
    }
    return {{file, counts + '\n'},
            {"synthetic-samples.csv", sheet},
            {"synthetic-pathways.gmt", pathwaysOf(genes / genesOfPathway)}};
}

std::vector<File> singleCells(const std::string& file)
{
    constexpr std::size_t genes = 900, cells = 800, types = 6;
    Random random(2015);
    std::string counts = "gene";
    std::vector<std::size_t> typeOf;
    std::vector<double> depths;
    for (std::size_t cell = 0; cell < cells; ++cell) {
        counts += ',';
        for (int letter = 0; letter < 14; ++letter)
            counts += "ACGT"[random.below(4)];
        typeOf.push_back(std::size_t(types * std::pow(random.uniform(), 1.5)));
        depths.push_back(std::exp(0.3 * random.normal()));
    }
    // Each type has one pathway switched on. Every fortieth cell is dying, and has mostly mitochondrial counts.
    for (std::size_t gene = 0; gene < genes; ++gene) {
        const bool isMitochondrial = gene + 5 >= genes;
        const double rate = isMitochondrial ? 2 : std::exp(-1.8 + random.normal());
        counts += '\n' + std::string(isMitochondrial ? "MT-" : "") + nameOfCountedGene(gene);
        for (std::size_t cell = 0; cell < cells; ++cell) {
            const bool isRaised = isMitochondrial ? cell % 40 == 0 : gene / genesOfPathway == typeOf[cell];
            counts += fmt::format(",{}", readsAbout(rate * depths[cell] * (isRaised ? 10 : 1), random));
        }
    }
    return {{file, counts + '\n'}};
}

} // namespace spectau::examples
