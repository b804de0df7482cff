#include "analyses/genes/voom.h"
#include "base/random.h"
#include "data/groups.h"
#include "pipeline/catalog.h"
#include "pipeline/preparation.h"
#include "pipeline/recipe.h"
#include "support/devices.h"
#include "support/files.h"
#include "support/registry.h"

#include <numeric>

namespace spectau::test {
namespace {

/// 60 genes in six samples, by a formula. The first ten are raised in every second sample.
std::string countsByFormula()
{
    std::string text = "gene,s1,s2,s3,s4,s5,s6";
    for (int i = 1; i <= 60; ++i) {
        text += fmt::format("\ng{}", i);
        for (int j = 1; j <= 6; ++j)
            text += fmt::format(",{}", (10 + i * i) * (20 + (i * i * j + 3 * j * j) % (5 + i % 13)) *
                                           (i <= 10 && j % 2 == 0 ? 3 : 1) * (4 + j) / 100);
    }
    return text + "\n";
}

} // namespace

class DifferentialTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        m_scratch.write("counts.csv", countsByFormula());
        m_scratch.write("sheet.csv", "sample,drug,donor,day,own\ns1,control,1,a,p\ns2,high,1,b,q\ns3,control,2,a,r\n"
                                     "s4,high,2,b,s\ns5,control,3,a,t\ns6,high,3,b,u\n");
    }

    /// The expected values are those of limma 3.54 with edgeR 3.40.
    void countsGetLimmasNumbers()
    {
        const Result result = resultOf("counts.csv", {{"between", "drug"}, {"adjust", "donor"}});
        const std::vector<double> row = result.table("differential").values.row(2);
        QCOMPARE_LT(relativeDistance({row.begin(), row.begin() + 3}, {1.57172435, 8.69523785, 19.7930187}), 1e-6);
        COMPARE_NEAR(row[3], 0.0001307664, 1e-5);
        COMPARE_NEAR(row[4], 0.0017726138, 1e-5);
        COMPARE_NEAR(result.table("samples").column("factor")[1], 0.986635397, 1e-6);
    }

    void theStepsForPlotsLeaveTheTestAsItIs()
    {
        const Settings parameters{{"between", "drug=high,control"}};
        QCOMPARE(resultOf("counts.csv", parameters,
                          {{"library-size", "cpm"},
                           {"log2", "true"},
                           {"remove-batch", "donor"},
                           {"keep-genes", "g1,g2,g3"},
                           {"centre-rows", "z"}})
                     .table("differential")
                     .values.toVector(),
                 resultOf("counts.csv", parameters).table("differential").values.toVector());
    }

    void pureNoiseGivesNoDiscoveries()
    {
        Random random(1);
        std::string text = "gene,s1,s2,s3,s4,s5,s6";
        for (int i = 0; i < 4000; ++i) {
            const double deviation = std::exp(0.5 * random.normal());
            text += fmt::format("\ng{}", i);
            for (int j = 0; j < 6; ++j)
                text += random.uniform() < 0.05 ? ",NA" : fmt::format(",{}", 8 + deviation * random.normal());
        }
        m_scratch.write("noise.csv", text);
        const Result result = resultOf("noise.csv", {{"between", "drug"}});
        QCOMPARE(numberOf(result.summary, "significant"), 0.0);
        const std::vector<double> p = result.table("differential").column("p");
        COMPARE_NEAR(double(std::ranges::count_if(p, [](double each) { return each < 0.05; })), 200, 0.25);
        VERIFY_CONTAINS(failureOf([&] {
                            (void)resultOf("noise.csv", {{"between", "drug"}, {"values", "counts"}});
                        }),
                        "logarithms and not counts");
    }

    void aGroupWithNoValueGivesNoTest()
    {
        genes::MatrixXd design(4, 2);
        design << 1, 0, 1, 0, 1, 1, 1, 1;
        const auto fitOf = [&](const Eigen::Vector4d& values) {
            return genes::GeneFit::of(design, values, Eigen::Vector4d::Ones());
        };
        QVERIFY(std::isnan(fitOf({missingValue, missingValue, 3, 5}).effects(1)));
        QCOMPARE(fitOf({1, missingValue, 3, 5}).coefficients(1), 3.0);
        QCOMPARE(fitOf({1, missingValue, 3, 5}).variance, 2.0);
    }

    void numbersAreBlocksIfTheyRepeat()
    {
        const auto isLine = [](const std::vector<std::string>& values, const char* text) {
            return !Groups::termNamed({{"x", values}}, text, "adjust").numbers.empty();
        };
        std::vector<std::string> pairs;
        for (int sample = 0; sample < 40; ++sample)
            pairs.push_back(std::to_string(sample / 2));
        QVERIFY(!isLine(pairs, "x"));
        QVERIFY(isLine(pairs, "x:line"));
        QVERIFY(isLine({"7.1", "7.1", "8.2", "8.2"}, "x"));
        QVERIFY(isLine({"31", "45", "45", "62"}, "x"));
        QVERIFY(!isLine({"31", "45", "45", "62"}, "x:blocks"));
    }

    void absentGenesDoNotSpoilTheOthers()
    {
        for (const bool areLogs : {true, false}) {
            std::string text = "gene,s1,s2,s3,s4,s5,s6";
            for (std::uint64_t i = 0; i < 300; ++i) {
                text += fmt::format("\ng{}", i);
                for (const double noise : randomValues(6, i))
                    text += fmt::format(",{}", areLogs ? double(i % 13) + noise : std::exp2(double(i % 13) + noise));
            }
            m_scratch.write("some.csv", text);
            for (int i = 0; i < 200; ++i)
                text += fmt::format("\nabsent{},0,0,0,0,0,0", i);
            m_scratch.write("all.csv", text);
            const Result all = resultOf("all.csv", {{"between", "drug"}});
            QCOMPARE(numberOf(all.summary, "tested"), 300.0);
            QCOMPARE(all.table("differential").values.row(7),
                     resultOf("some.csv", {{"between", "drug"}, {"values", areLogs ? "logs" : "tpm"}})
                         .table("differential")
                         .values.row(7));
        }
    }

    void theLogarithmsOfCellsAreNaturalOnes()
    {
        Table cells = Table::numbered(Array(randomValues(2000, 1, 0, 3), {20, 100}));
        std::vector<std::string> groups(50, "a");
        groups.resize(100, "b");
        cells.columnAnnotations = {{"group", groups}};
        const auto changeIn = [](const Table& table) {
            device::DeviceGroup devices{device::DeviceOptions()};
            spectau::Run run(devices, {});
            return catalog::analysis("differential").run(table, {}, run).table("differential").column("log2fc")[0];
        };
        const double asSamples = changeIn(cells);
        cells.geneAxis = Table::GeneAxis::Rows;
        COMPARE_NEAR(changeIn(cells), asSamples / std::log(2.0), 1e-9);
    }

    void aBadDesignIsNamed()
    {
        const auto refusalOf = [&](const Settings& parameters) {
            return failureOf([&] { (void)resultOf("counts.csv", parameters); });
        };
        VERIFY_CONTAINS(refusalOf({{"between", "drug=low,control"}}), "no group 'low'; it has control");
        VERIFY_CONTAINS(refusalOf({{"between", "drug"}, {"adjust", "donor,day"}}), "'drug' is confounded with 'day'");
        VERIFY_CONTAINS(refusalOf({{"between", "own=p,q"}}), "no replicates");
    }

    void setsAreTestedAgainstTheGenesAnalysed()
    {
        const auto with = [&](const char* sets) {
            return resultOf(
                "counts.csv",
                {{"between", "drug"}, {"fdr", "0.02"}, {"gene-sets", m_scratch.write("sets.gmt", sets).string()}});
        };
        const Result result = with("early\t\tG1\tG2\tG3\tG3\tunknown\nlate\tnote\tg59\tg60\n");
        const double up = numberOf(result.summary, "up");
        const double p = up * (up - 1) * (up - 2) / (60 * 59 * 58);
        QCOMPARE_LT(relativeDistance(result.table("enrichment").values.row(0), {3, 3, p, 2 * p, 60 / up}), 1e-12);
        VERIFY_CONTAINS(failureOf([&] { (void)with("other\t\tTP53\n"); }),
                        "such as 'TP53', is among those analysed, such as 'g");
    }

    void aBatchIsTakenOutAndReplicatesAreAveraged()
    {
        const pipeline::Loaded loaded =
            m_scratch.load("logs.csv", "gene,a_1,b_1,a_2,b_2\nx,1.5,2.5,3.5,4.5\ny,1.5,NA,-0.5,4.5\n");
        const auto after = [&](Settings flags) {
            flags["annotate"] = "one,one,two,two";
            return std::get<Table>(*pipeline::prepare(loaded, pipeline::stepsIn(flags)).data);
        };
        QCOMPARE_LT(relativeDistance(after({{"remove-batch", "group"}}).values.toVector(),
                                     {2.5, 3.5, 2.5, 3.5, 1.75, missingValue, -0.75, 4.25}),
                    1e-12);
        const Table means = after({{"average-replicates", "names"}});
        QCOMPARE(means.names.toVector(), (std::vector<std::string>{"a", "b"}));
        QCOMPARE(means.values.toVector(), (std::vector{2.5, 3.5, 0.5, 4.5}));
    }

    void qualityTellsDepthAndGenes()
    {
        const Result result = resultOf("counts.csv", {}, {{"library-size", "cpm"}}, "quality");
        const std::vector<double> first =
            std::get<Table>(*pipeline::load({m_scratch.path("counts.csv")}).data).values.column(0);
        QCOMPARE(result.table("samples").column("library")[0], std::reduce(first.begin(), first.end()));
        QCOMPARE(result.table("samples").column("detected")[0], 60.0);
        const std::vector<double> alike = result.table("correlations").values.row(0);
        QCOMPARE_GT(alike[2], alike[1]);
    }

private:
    Result resultOf(const std::string& file, const Settings& parameters, Settings steps = {},
                    const std::string& analysis = "differential")
    {
        steps["sample-sheet"] = m_scratch.path("sheet.csv").string();
        return pipeline::run({{m_scratch.path(file)}, pipeline::stepsIn(steps), analysis, parameters}, {}, {}).result;
    }

    Scratch m_scratch;
};

SPECTAU_TEST(DifferentialTest)

} // namespace spectau::test

#include "differential_test.moc"
