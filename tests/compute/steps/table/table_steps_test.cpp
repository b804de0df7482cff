#include "base/random.h"
#include "base/text.h"
#include "data/groups.h"
#include "pipeline/catalog.h"
#include "pipeline/preparation.h"
#include "support/files.h"
#include "support/registry.h"

namespace spectau::test {
namespace {

constexpr std::string_view counts =
    "gene,symbol,ctl_1,ctl_2,hot_1,hot_2\nE1,A,10,20,40,45\nE2,B,30,60,60,55\nE3,A,0,0,0,1\nE4,,60,120,0,99\n";

QString listOf(const Labels& labels)
{
    return QString::fromStdString(joined(labels.toVector(), ","));
}

} // namespace

#define COMPARE_VALUES(table, ...) QCOMPARE_LT(relativeDistance((table).values.toVector(), __VA_ARGS__), 1e-12)

class TableStepsTest : public QObject {
    Q_OBJECT

private slots:
    void noTwoStepsShareAFlag()
    {
        std::map<std::string, std::string> owners;
        for (const steps::Step& step : catalog::steps())
            for (const Parameter& parameter : step.parameters)
                QCOMPARE(owners.emplace(parameter.name, step.name).first->second, step.name);
    }

    void stepsFindTheGenesOnEitherAxis()
    {
        const Settings settings{{"label", "symbol"}, {"library-size", "cpm"}, {"top-variable", "2"}};
        const Table expected = after(counts, settings);
        Table cells = after(counts, {}).transposed();
        cells.geneAxis = Table::GeneAxis::Columns;
        const auto prepared = [&](const Settings& flags) {
            const pipeline::Loaded loaded{.data = std::make_shared<const Dataset>(cells)};
            return std::get<Table>(*pipeline::prepare(loaded, pipeline::stepsIn(flags), {}).data);
        };
        QCOMPARE(listOf(prepared(settings).names), listOf(expected.ids));
        COMPARE_VALUES(prepared(settings).transposed(), expected.values.toVector());
        Settings turning = settings;
        turning["transpose"] = "true";
        COMPARE_VALUES(prepared(turning), expected.values.toVector());
    }

    void aSheetIsNotJoinedOnItsRowNumbers()
    {
        const auto groupsBy = [&](std::string_view sheet) {
            const Table table =
                after("gene,3,1,2\ng,10,20,30\nh,40,50,70\n", {{"sample-sheet", m_scratch.write("s.csv", sheet)}});
            return listOf(annotationNamed(table.columnAnnotations, "group", "").values);
        };
        QCOMPARE(groupsBy("\"\",sample,group\n1,3,c\n2,1,a\n3,2,b\n"), "c,a,b");
        QCOMPARE(m_warnings, "");
        QCOMPARE(groupsBy("No,SampleID,group\n1,3,c\n2,9,z\n3,2,b\n"), "c,,b");
        QCOMPARE(groupsBy(",mouse,group\n2,3,c\n3,1,a\n1,2,b\n"), "c,a,b");
        VERIFY_CONTAINS(m_warnings, "joined on its column 'mouse'");
        QCOMPARE(groupsBy(",batch,group\n1,1,a\n2,1,b\n3,2,c\n"), "c,a,b");
    }

    void aWordForAMissingValueNamesAGroupOnlyIfItMayBeAControl()
    {
        using Texts = std::vector<std::string>;
        QCOMPARE(Groups::from({"dose", Texts{"none", "10", "#N/A", "10", "-"}}).names, (Texts{"none", "10", "-"}));
        Texts ages{"n.d.", "-"};
        for (int age = 20; age < 40; ++age)
            ages.push_back(std::to_string(age));
        const Groups groups = Groups::from({"age", ages});
        QCOMPARE(groups.numbers.size(), ages.size());
        QVERIFY(groups.of[0] == Groups::none && std::isnan(groups.numbers[1]));
        QCOMPARE(groups.numbers[2], 20.0);
    }

    void countsAreFilteredAndScaled()
    {
        QCOMPARE(listOf(after(counts, {{"min-cpm", "1e5"}, {"min-samples", "4"}}).ids), "E1,E2");
        QCOMPARE(listOf(after("id,a,b\nx,1,\ny,1,2\nz,,\n", {{"max-missing", "50"}}).ids), "x,y");
        COMPARE_VALUES(after("id,a,b\nx,1,2\ny,3,2\n", {{"library-size", "cpm"}}), {25e4, 5e5, 75e4, 5e5});
        COMPARE_VALUES(after("id,a,b\nx,1,4\ny,2,8\nz,9,9\nw,0,6\n", {{"library-size", "ratios"}}),
                       {2, 2, 4, 4, 18, 4.5, 0, 3});
        COMPARE_VALUES(after("id,a,b\nx,-5,8\n", {{"log2", "true"}, {"log-offset", "0"}, {"log-floor", "2"}}), {1, 3});
        VERIFY_CONTAINS(refusal("id,a,b\nx,1,-2\n", {{"library-size", "cpm"}}), "row 'x' has -2 in column 'b'");
    }

    void aGapDoesNotMakeALibrarySmaller()
    {
        // The columns are one sample at depths of 1, 2 and 4, and every gene has a gap.
        const std::string_view text = "id,a,b,c\nx,,20,40\ny,30,,120\nz,60,120,\n";
        const std::vector<double> perMillion{missingValue, 1e5, 1e5, 3e5, missingValue, 3e5, 6e5, 6e5, missingValue};
        QCOMPARE_LT(relativeDistance(after(text, {{"library-size", "cpm"}}).values.toVector(), perMillion), 1e-9);
        QCOMPARE_LT(relativeDistance(after(text, {{"library-size", "ratios"}}).values.toVector(),
                                     {missingValue, 20, 20, 60, missingValue, 60, 120, 120, missingValue}),
                    1e-6);
        QCOMPARE(listOf(after(text, {{"min-cpm", "1.2e5"}, {"min-samples", "1"}}).ids), "y,z");
    }

    void mergedRowsDoNotJumpAtAGap()
    {
        const std::string_view text = "id,a,b,c,d\nx,1,2,3,4\nx,11,12,,14\nx,,,,\nw,5,5,5,5\n";
        QCOMPARE_LT(relativeDistance(after(text, {{"merge-duplicates", "mean"}}).values.row(0), {6, 7, 8, 9}), 1e-9);
        QCOMPARE(relativeDistance(after(text, {{"merge-duplicates", "sum"}}).values.row(0), {12, 14, missingValue, 18}),
                 0.0);
        COMPARE_VALUES(after("id,a,b,c\nx,,9,\nx,1,9,2\n", {{"merge-duplicates", "highest"}}), {1, 9, 2});
    }

    void rowsOfFewCellsAreNotPickedByChance()
    {
        // All rows are the same noise. Every other one has two cells in each group of ten.
        Random random(1);
        std::string text = "id" + joined(std::vector<std::string>(21), ",s") + "\n";
        for (int i = 0; i < 600; ++i) {
            text += fmt::format("{}{}", i % 2 == 0 ? "full" : "few", i);
            for (int j = 0; j < 20; ++j)
                text += i % 2 == 0 || j % 10 < 2 ? fmt::format(",{}", random.normal()) : ",";
            text += "\n";
        }
        const auto fewAmong = [&](const Settings& settings) { return listOf(after(text, settings).ids).count("few"); };
        QCOMPARE_LE(fewAmong({{"top-variable", "20"}}), 16);
        QCOMPARE_LE(fewAmong({{"annotate", "a: 1-10; b: 11-20"}, {"top-different", "20"}}), 12);
    }

    void aNeighbourThatSharesOneCellIsNotTrusted()
    {
        std::string text = "id,a,b,c,d\ngap,1,2,3,\nlucky,1,,,900\n";
        for (int i = 0; i < 10; ++i)
            text += fmt::format("r{},1.5,2,3,4\n", i);
        QCOMPARE(after(text, {{"impute", "knn"}}).values.row(0)[3], 4.0);
    }

    void quantilesShareTiesAndInterpolateGaps()
    {
        COMPARE_VALUES(after("id,a,b\nx,5,4\ny,2,1\nz,3,4\n", {{"quantile", "true"}}), {4.5, 4, 1.5, 1.5, 3.5, 4});
        COMPARE_VALUES(after("id,a,b\nx,1,30\ny,2,\nz,3,10\n", {{"quantile", "true"}}),
                       {5.5, 16.5, 11, missingValue, 16.5, 5.5});
    }

    void rowsAreCentredAndPicked()
    {
        const std::string_view text = "id,a,b,c\nx,1,2,6\ny,4,4,4\nz,0,,2\n";
        COMPARE_VALUES(after(text, {{"centre-rows", "median"}}), {-1, 0, 4, 0, 0, 0, -1, missingValue, 1});
        COMPARE_VALUES(after(text, {{"centre-rows", "z"}, {"keep-rows", "2-3"}}),
                       {0, 0, 0, -std::sqrt(0.5), missingValue, std::sqrt(0.5)});
        VERIFY_CONTAINS(m_warnings, "1 constant row");
        QCOMPARE(listOf(after(text, {{"top-variable", "2"}}).ids), "x,z");
        QCOMPARE(listOf(after(text, {{"transpose", "true"}, {"top-variable", "1"}}).ids), "a");
    }

    void gapsAreFilledFromTheTenNearestRowsThatHaveTheCell()
    {
        std::string text = "id,a,b\ngap,0,\nnear,0.5,\n";
        for (int i = 1; i <= 60; ++i)
            text += fmt::format("r{0},{0},{1}\n", i, 2 * i);
        QCOMPARE(after(text, {{"impute", "knn"}}).values.row(0)[1], 11.0);
        QCOMPARE(after(text, {{"impute", "mean"}}).values.row(1)[1], 0.5);
    }

    void labelsAreMergedAndListed()
    {
        const Table summed = after(counts, {{"label", "Symbol"}, {"merge-duplicates", "sum"}});
        QCOMPARE(listOf(summed.ids), "A,B,E4");
        QCOMPARE(summed.values.row(0), (std::vector<double>{10, 20, 40, 46}));
        QCOMPARE(listOf(after(counts, {{"label", "symbol"}, {"merge-duplicates", "highest"}}).rowAnnotations[0].values),
                 "E1,E2,E4");
        QCOMPARE(listOf(after(counts, {{"keep-genes", "e4\na NOPE"}}).ids), "E1,E3,E4");
        VERIFY_CONTAINS(m_warnings, "1 listed gene was not found: NOPE.");
    }

    void groupsComeFromNamesOrAreTyped()
    {
        const Table split = after(counts, {{"split-names", "true"}, {"drop-samples", "part 2=1"}});
        QCOMPARE(listOf(split.names), "ctl_2,hot_2");
        QCOMPARE(listOf(split.columnAnnotations[0].values), "ctl,hot");
        const auto splitOf = [](const Table& table) {
            steps::Effects effects;
            return std::get<Table>(catalog::step("split-names", Kind::Table)
                                       .apply(table, {{"split-names", "true"}}, effects, {})
                                       .value_or(table))
                .columnAnnotations;
        };
        Table renamed = Table::numbered(Array(std::vector<double>(6, 1), {1, 6}));
        renamed.names = std::vector<std::string>{"t0", "t0.5", "t2", "t5", "t7", "t11.5"};
        QVERIFY(splitOf(renamed).empty());
        renamed.names = std::vector<std::string>{"a", "a x", "a x y", "b y x", "b y", "b y y z"};
        QCOMPARE(splitOf(renamed).size(), 1U);
        QCOMPARE(listOf(after(counts, {{"annotate", "x: 1,3; y: 4"}}).columnAnnotations[0].values), "x,,x,y");
        QCOMPARE(listOf(after(counts, {{"annotate", "a,a,b,b"}, {"top-different", "1"}}).ids), "E1");
        VERIFY_CONTAINS(m_warnings, "Exploratory");
        VERIFY_CONTAINS(refusal(counts, {{"annotate", "a,b"}}), "2 values for 4 columns");
        VERIFY_CONTAINS(refusal(counts, {{"annotate", "a,a,b,b"}, {"only-samples", "group=c"}}), "has only a, b");
    }

    void sheetsAreJoinedByNameDespiteR()
    {
        const std::string sheet = m_scratch.write("s.csv", "dose;sample\n3;bam\n1;2-b\n9;other\n0;DLCL-01\n").string();
        const Table table =
            after("id,DLCL.01,X2.b,/x/bam.sorted.bam,lost\ng,1,2,3,4\nh,1,2,3,4\n", {{"sample-sheet", sheet}});
        QCOMPARE(listOf(table.columnAnnotations.at(0).values), "0,1,3,");
        VERIFY_CONTAINS(m_warnings, "no row for 1 sample: lost.\ns.csv names 1 sample that the data lack: other.");
        VERIFY_CONTAINS(refusal(counts, {{"sample-sheet", sheet}}), "no column of s.csv holds the names");

        const std::string platform =
            m_scratch
                .write("p.annot",
                       "^Annotation\n#ID = x\n!platform_table_begin\nID\tGene symbol\nE2\tTP53\n!platform_table_end\n")
                .string();
        QCOMPARE(listOf(after(counts, {{"gene-sheet", platform}, {"label", "gene symbol"}}).ids), "E1,TP53,E3,E4");
    }

    void aSparseTableStaysSoAndAgreesWithADenseOne()
    {
        const Settings settings{{"min-cpm", "1"},      {"library-size", "cells"}, {"log2", "true"},
                                {"top-variable", "2"}, {"keep-columns", "1-3"},   {"kind", "table"}};
        const Table sparse = after("%%MatrixMarket matrix coordinate real general\n4 4 8\n1 1 5\n2 1 1\n1 2 2\n3 2 "
                                   "9\n2 3 4\n3 3 1\n4 3 7\n1 4 1\n",
                                   settings);
        const Table dense = after("5,2,0,1\n1,0,4,0\n0,9,1,0\n0,0,7,0\n", settings);
        QVERIFY(sparse.values.sparse());
        QCOMPARE(listOf(sparse.ids), listOf(dense.ids));
        QCOMPARE_LT(relativeDistance(sparse.values.toVector(), dense.values.toVector()), 1e-6);
    }

    void labelsLoseOnlyWholeSharedWords()
    {
        using Texts = std::vector<std::string>;
        QCOMPARE(listOf(shortened(Texts{"/a/b/wt_1.sorted.bam", "/a/b/ko_1.sorted.bam"})), "wt_1,ko_1");
        for (const Texts& kept : {Texts{"SRR108", "SRR109"}, {"t0.5", "t0.7"}, {"-1", "-2"}, {"a_", "a_b"}})
            QCOMPARE(shortened(kept).toVector(), kept);
    }

private:
    Table after(std::string_view text, const Settings& settings)
    {
        const pipeline::Prepared prepared =
            pipeline::prepare(m_scratch.load("t.csv", text, {{"kind", "table"}}), pipeline::stepsIn(settings), {});
        m_warnings = textOf(prepared.effects.warnings);
        return std::get<Table>(*prepared.data);
    }

    QString refusal(std::string_view text, const Settings& settings)
    {
        return failureOf([&] { (void)after(text, settings); });
    }

    Scratch m_scratch;
    QString m_warnings;
};

SPECTAU_TEST(TableStepsTest)

} // namespace spectau::test

#include "table_steps_test.moc"
