#include "data/moments.h"
#include "pipeline/invocation.h"
#include "pipeline/proposal.h"
#include "support/devices.h"
#include "support/registry.h"
#include "support/shell.h"

namespace spectau::test {
namespace {

Table named(const std::vector<double>& values, std::size_t columns)
{
    Table table = Table::numbered(Array(values, {values.size() / columns, columns}));
    std::vector<std::string> ids;
    ids.reserve(table.rows());
    for (std::size_t i = 0; i < table.rows(); ++i)
        ids.push_back(fmt::format("G{}", i));
    table.ids = ids;
    return table;
}

/// Of 3,000 genes, every tenth is three times as high in the later half of the samples, and every seventh is silent.
Table bulkCounts(std::size_t samples, bool areWhole)
{
    const std::vector<double> levels = randomValues(3000, 1);
    std::vector<double> values = randomValues(levels.size() * samples, 2, 0.9, 1.1);
    for (std::size_t at = 0; at < values.size(); ++at) {
        const std::size_t gene = at / samples;
        const std::size_t sample = at % samples;
        const double effect = gene % 10 == 0 && sample >= samples / 2 ? 3 : 1;
        const double depth = sample % 2 == 0 ? 0.25 : 4;
        values[at] *= gene % 7 == 0 ? 0 : 2 * std::exp(9 * levels[gene]) * effect * depth;
        values[at] = areWhole ? std::round(values[at]) : values[at];
    }
    return named(values, samples);
}

pipeline::AnalysisRecord suggested(const Table& table, pipeline::Invocation invocation)
{
    invocation.takesProposal = true;
    const pipeline::Loaded loaded{.data = std::make_shared<const Dataset>(table), .format = "csv"};
    return pipeline::runChain({"counts.csv"}, {invocation}, {}, {}, &loaded);
}

} // namespace

class ProposalTest : public QObject {
    Q_OBJECT

private slots:
    /// Depth differs sixteenfold and across the groups, so it is the first component unless it is taken out.
    void theFirstComponentOfCountsIsTheirBiology_data()
    {
        QTest::addColumn<int>("samples");
        QTest::addColumn<bool>("areWhole");
        QTest::newRow("whole counts") << 8 << true;
        QTest::newRow("counts with fractions") << 8 << false;
        QTest::newRow("four samples") << 4 << true;
    }

    void theFirstComponentOfCountsIsTheirBiology()
    {
        QFETCH(int, samples);
        QFETCH(bool, areWhole);
        const pipeline::AnalysisRecord record =
            suggested(bulkCounts(std::size_t(samples), areWhole), {.analysis = "pca"});
        const std::vector<double> scores = record.result.table("scores").column("pc1");
        std::vector<double> groups(scores.size());
        std::fill(groups.begin() + samples / 2, groups.end(), 1);
        QCOMPARE(scores.size(), std::size_t(samples));
        QCOMPARE_GT(std::abs(correlationOf(scores, groups)), 0.98);
        VERIFY_CONTAINS(textOf(record.input.assumptions), "look like counts");
    }

    void onlyThePcaTakesTheMostVariableGenes()
    {
        const Table counts = bulkCounts(6, true);
        const pipeline::AnalysisRecord pca = suggested(counts, {.analysis = "pca"});
        QCOMPARE(pca.result.table("loadings").rows(), 500U);
        QCOMPARE(pipeline::ownStepsIn(pca.recipe.steps).size(), 1U);
        const pipeline::AnalysisRecord clusters = suggested(counts, {"cluster", {{"method", "kmeans"}}});
        QCOMPARE_GT(clusters.result.table("assignments").rows(), 1500U);
        QCOMPARE(clusters.recipe.parameters.at("distance"), "pearson");
    }

    void aFlagOverrulesWhatIsProposed()
    {
        const Table counts = bulkCounts(6, true);
        const auto stepsWith = [&](const Settings& flags) {
            return pipeline::settingsOf(suggested(counts, {"pca", {}, {flags}}).recipe.steps);
        };
        QCOMPARE(stepsWith({{"top-variable", "900"}}).at("top-variable"), "900");
        QCOMPARE(stepsWith({{"log-offset", "0.5"}}).at("log2"), "true");
        QVERIFY(!stepsWith({{"keep-rows", "1-1000"}}).contains("top-variable"));
        QVERIFY(!stepsWith({{"library-size", "cells"}}).contains("log2"));
        QCOMPARE(suggested(counts, {"pca", {{"components", "2"}}}).result.table("variance").rows(), 2U);
        QCOMPARE(suggested(counts.transposed(), {"pca", {}, {{{"transpose", "true"}}}}).result.table("scores").rows(),
                 6U);
    }

    void samplesInRowsStayThePoints()
    {
        Table cells = bulkCounts(6, true).transposed();
        cells.geneAxis = Table::GeneAxis::Columns;
        QCOMPARE(pipeline::proposalFor(cells, "h5ad").steps.at("transpose"), "true");
        const pipeline::Proposal unturned = pipeline::proposalFor(cells, "h5ad", {{"transpose", "false"}});
        QCOMPARE(unturned.steps.at("library-size"), "cpm");
        QVERIFY(!unturned.parameters.at("pca").contains("observations"));
        QCOMPARE(unturned.parameters.at("cluster").at("observations"), "columns");
    }

    void aDenseTableOfCellsIsScaledAsOne()
    {
        std::vector<double> values = randomValues(std::size_t{230} * 80, 1);
        for (double& value : values)
            value = std::floor(0.25 / value);
        const pipeline::Proposal proposal = pipeline::proposalFor(named(values, 80), "csv");
        QCOMPARE(proposal.steps, (Settings{{"library-size", "cells"}}));
        QCOMPARE(proposal.parameters.at("pca").at("observations"), "columns");
    }

    void anOrdinaryTableKeepsItsRowsAsPoints()
    {
        std::vector<double> values = randomValues(std::size_t{3000} * 4, 2);
        for (std::size_t i = 0; i < values.size(); ++i)
            values[i] = std::array{170.0, 70.0, 40.0, 1.0}[i % 4] * (0.8 + 0.4 * values[i]);
        const pipeline::Proposal proposal = pipeline::proposalFor(named(values, 4), "csv");
        QVERIFY(proposal.steps.empty() && !proposal.parameters.at("pca").contains("observations"));
    }

    void intensitiesAreNoCounts()
    {
        std::vector<double> values = randomValues(std::size_t{3000} * 8, 3);
        for (double& value : values)
            value = 40 + std::exp(10 * value * value * value);
        QCOMPARE(pipeline::proposalFor(named(values, 8), "csv").steps, (Settings{{"log2", "true"}}));
    }

    void theCommandLineTakesThemOnRequest()
    {
        const Scratch scratch;
        QCOMPARE(runLine(scratch, "spectau-cli examples .").status, 0);
        VERIFY_CONTAINS(runLine(scratch, "spectau-cli graph synthetic-proteins.csv --suggested --json").out,
                        R"("algorithm": "louvain")");
        VERIFY_CONTAINS(runLine(scratch, "spectau-cli ntf synthetic-farmland.hdr --suggested --json").out,
                        R"("model": "nmf")");
        QCOMPARE(runLine(scratch, "spectau-cli graph synthetic-proteins.csv").status, 2);
    }
};

SPECTAU_TEST(ProposalTest)

} // namespace spectau::test

#include "proposal_test.moc"
