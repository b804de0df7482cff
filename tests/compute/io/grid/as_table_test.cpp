#include "base/text.h"
#include "io/writers.h"
#include "pipeline/export/result_files.h"
#include "support/containers.h"
#include "support/files.h"
#include "support/registry.h"

namespace spectau::test {

/// Tables as other programs write them.
class AsTableTest : public QObject {
    Q_OBJECT

private slots:
    void onlyTheSamplesAreData_data()
    {
        QTest::addColumn<QString>("header");
        QTest::addColumn<QString>("line"); // {0} is the row's number, and {1} its three values.
        QTest::addColumn<QString>("footer");
        const auto row = [](const char* name, const char* header, const char* line, const char* footer = "") {
            QTest::newRow(name) << header << line << footer;
        };
        row("no corner, padded", "a,b,c,", "G{0},{1}");
        row("no corner, padded twice", "a,b,c,,", "G{0},{1},");
        row("lengths", "transcript_id,length,eff_length,a,b,c", "G{0},1{0}00,9{0}1.5,{1}");
        row("widths", "Gene,a,b,c,Width,GC", "G{0},{1},4{0}0,0.4{0}");
        row("BioMart", "Gene stable ID,Gene start (bp),exonic.length,a,b,c", "G{0},1{0}00,9{0}1,{1}");
        row("contrasts", "gene,a,b,c,KO_vs_WT.log2FoldChange,adj.P.Val_KO", "G{0},{1},1.{0},0.01");
        row("limma", "ProbeID,logFC,AveExpr,t,P.Value,adj.P.Val,B,a,b,c", "G{0},1.{0},7.1,3.{0},0.01,0.2,-4.1,{1}");
        row("edgeR", "\"\",a,b,c,logFC,logCPM,LR,PValue,FDR", "G{0},{1},0.{0},5.5,9.1,1e-3,0.1");
        row("detection", "ID_REF,a,b,c,Detection Pval", "G{0},{1},0.0{0}");
        row("pandas' index", ",gene,a,b,c", "{0},G{0},{1}");
        row("a counter", "S.No,Symbol,a,b,c", "{0},G{0},{1}");
        row("contig first", "contig,gene_id,a,b,c", "ctg1,G{0},{1}");
        row("biotype first", "biotype,Feature ID,a,b,c", "coding,G{0},{1}");
        row("old HTSeq", "gene,a,b,c", "G{0},{1}", "no_feature,9,9,9\nambiguous,1,1,1\n");
        row("STAR", "gene,a,b,c\nN_unmapped,9,9,9\nN_noFeature,1,1,1", "G{0},{1}");
        row("days", "gene,a,b,c\nDay,0,7,14", "G{0},{1}");
        row("batches", "gene,a,b,c\n,1,1,2", "G{0},{1}");
        row("groups above", ",control,,treated\ngene,a,b,c", "G{0},{1}");
        row("lists", "id,charges,a,b,c\nG0,2|3,0,0,0", "G{0},2,{1}");
        row("notes below", "gene,a,b,c", "G{0},{1}", ",,,\nCounts from the run of May,,,\nSee sheet 2,,,\n");
        row("a marked header", "# made by a script\n#gene,a,b,c", "G{0},{1}");
    }

    void onlyTheSamplesAreData()
    {
        QFETCH(QString, header);
        QFETCH(QString, line);
        QFETCH(QString, footer);
        std::string text = header.toStdString() + "\n";
        std::vector<double> expected;
        for (int i = 1; i <= 6; ++i) {
            text +=
                fmt::format(fmt::runtime(line.toStdString()), i, fmt::format("{},{},{}", 7 * i % 5, 30 - i, i * i)) +
                "\n";
            expected.insert(expected.end(), {double(7 * i % 5), 30.0 - i, double(i * i)});
        }
        const Table table = read(text + footer.toStdString());
        const std::vector<double> values = table.values.toVector();
        QCOMPARE(joined(table.names.toVector(), " "), "a b c");
        QCOMPARE(table.rows(), header.contains("G0") ? 7U : 6U);
        QCOMPARE(table.ids[table.rows() - 6], "G1");
        QCOMPARE(std::vector(values.end() - 18, values.end()), expected);
    }

    void variablesKeepNamesThatWouldDescribeGenes()
    {
        QCOMPARE(read("flower,length,width,mean\na,1,2,3\nb,4,5,7\n").columns(), 3U);
        QCOMPARE(read("gene,AB,GC,FC,start,end\na,1,2,3,9.5,1\nb,4,5,7,2,6\n").columns(), 5U);
        QCOMPARE(read("tag,a,b\n#x,1,2\n#y,4,5\n#z,3,3\n").rows(), 3U);
        QCOMPARE(read("X1,X2,X3\n5,2,3\n9,5,7\n4,1,1\n").columns(), 3U);
        QCOMPARE(read("gene,logFC,pvalue\na,1.5,0.2\nb,-4,0.5\n").columns(), 2U);
    }

    void numbersMayBeIdsOrNames()
    {
        for (const char* corner : {"...1", "feature", "GeneID"})
            QCOMPARE(read(corner + std::string(",a,b\n7157,1,2\n672,3,4\n1956,5,5\n")).ids[1], "672");
        QCOMPARE(read("TP53\t812\t77\t403\nEGFR\t5\t6\t7\nMYC\t1\t2\t3\n").rows(), 3U);
        QCOMPARE(read("ENSG01\t12\nENSG02\t5\nENSG03\t1\n").rows(), 3U);
        QCOMPARE(joined(read("compound,0,2,4,8\nx,9,6,7,1\ny,1,2,3,1\n").names.toVector(), " "), "0 2 4 8");
    }

    void wordsForMissingAreKnownOrNamed()
    {
        const std::string text = "id,a,b\nw,BDL,1\nx,BDL,4.5\ny,2.5,-999\nz,BDL,9.9e37\n";
        VERIFY_CONTAINS(m_scratch.refusal("t.csv", text), "give --missing 'BDL'");
        const Table table = read(text, {{"missing", "BDL,-999"}});
        QCOMPARE(io::csvOf(table), "id,a,b\nw,,1\nx,,4.5\ny,2.5,\nz,,\n");
    }

    void aLongTableIsTurned()
    {
        const std::string wide = "x,1,2\ny,3,4\n";
        QCOMPARE(io::csvOf(read("sample,gene,tpm\na,x,1\na,y,3\nb,y,4\nb,x,2\n")), "gene,a,b\n" + wide);
        const Table table = read(",gene_id,cell,dose,value\n0,x,a,5,1\n1,x,b,9,2\n2,y,a,5,3\n3,y,b,9,4\n");
        QCOMPARE(io::csvOf(table), "gene_id,a,b\n" + wide);
        QCOMPARE(table.columnAnnotations.at(0).values[1], "9");
        QCOMPARE(io::csvOf(read("gene,cell,count\nx,a,1\nx,b,2\ny,b,4\n")), "gene,a,b\nx,1,2\ny,0,4\n");
        QCOMPARE(io::csvOf(read("p,q,r\nx,a,1\nx,b,2\ny,a,3\ny,b,4\n", {{"shape", "long"}, {"kind", "table"}})),
                 "p,a,b\n" + wide);
        VERIFY_CONTAINS(m_scratch.refusal("t.csv", "gene,sample,count\nx,a,1\nx,a,2\ny,b,4\n"),
                        "more than one row for 'x' in 'a'");
    }

    void knownProgramsGiveTheirOwnColumns()
    {
        const auto valuesOf = [&](const std::string& text) { return read(text).values.toVector(); };
        QCOMPARE(
            valuesOf("Name\tLength\tEffectiveLength\tTPM\tNumReads\nt1\t900\t700.5\t1.5\t12\nt2\t500\t300.5\t2.5\t7\n"),
            (std::vector<double>{12, 7}));
        QCOMPARE(
            valuesOf(
                "target_id\tlength\teff_length\test_counts\ttpm\nt1\t900\t700.5\t12\t1.5\nt2\t500\t300.5\t7\t2.5\n"),
            (std::vector<double>{12, 7}));
        const Table table =
            read("Protein IDs\tPeptide counts (all)\tIntensity\tIntensity a\tIntensity b\tPotential contaminant\n"
                 "P1\t2\t5\t5\t0\t\nCON__P2\t1\t9\t4\t5\t+\nP3;P4\t3;1\t7\t3\t4\t\n");
        QCOMPARE(relativeDistance(table.values.toVector(), {5, missingValue, 3, 4}), 0.0);
    }

    void spectraComeInRowsOrColumns()
    {
        const std::string expected = "id,400,410,420\np,1,2,3\nq,4,5,7\n";
        QCOMPARE(io::csvOf(read("Wavelength (nm),p,q\n400,1,4\n410,2,5\n420,3,7\n")), expected);
        QCOMPARE(io::csvOf(read("wavenumber;p;q\n400;1;4\n410;2;5\n420;3;7\n")), expected);
        QCOMPARE(
            read("p,,q,,\nWavelength (nm),Abs,Wavelength (nm),Abs,\n400,1,400,4,\n410,2,410,5,\n420,3,420,7,\n").ids[1],
            "Abs q");
        QCOMPARE(
            read("sample,protein,1,2,3,4,5,6,7,8,9,10\nx,9,0,1,2,3,4,5,6,7,8,9\ny,8,5,1,2,3,4,5,6,7,8,9\n").columns(),
            10U);
        QCOMPARE(io::csvOf(read(expected)), expected);
        QCOMPARE(read("Wavelength (nm),p,q\n400,1,4\n410,2,5\n420,3,7\n", {{"shape", "plain"}}).rows(), 3U);
    }

    void aMapOfSpectraIsAnImage()
    {
        for (const char* text :
             {"X,Y,900,800\n0,0,2,1\n5,0,4,3\n0,2.5,6,5\n5,2.5,8,7\n",
              "#X\t\t#Y\t\t#Wave\t\t#Intensity\n0\t0\t900\t2\n0\t0\t800\t1\n0\t2.5\t900\t6\n0\t2.5\t800\t5\n"
              "5\t0\t900\t4\n5\t0\t800\t3\n5\t2.5\t900\t8\n5\t2.5\t800\t7\n"}) {
            const auto map = std::get<Tensor>(*m_scratch.load("map.txt", text).data);
            QCOMPARE(map.values.toVector(), (std::vector<double>{1, 2, 3, 4, 5, 6, 7, 8}));
            QCOMPARE(map.axes[2].coordinates, (std::vector<double>{800, 900}));
        }
    }

    void aFolderOfFluorescenceTablesIsATensor()
    {
        const Scratch folder;
        folder.write("a.csv", ",400,410,420\n250,1,2,3\n260,4,5,6\n");
        folder.write("b.csv", "ex/em;400;410;420\n250;7;8;9\n260;1;1;2\n");
        folder.write("notes.txt", "Diluted twice\n");
        const pipeline::Loaded loaded = pipeline::load({folder.path()});
        const auto& tensor = std::get<Tensor>(*loaded.data);
        QCOMPARE(tensor.values.toVector(), (std::vector<double>{1, 4, 2, 5, 3, 6, 7, 1, 8, 1, 9, 2}));
        QCOMPARE(tensor.axes[2].coordinates, (std::vector<double>{250, 260}));
        QCOMPARE(loaded.files.size(), 2U);
    }

    void aWorkbookHoldsAnyKind()
    {
        const auto load = [&](const std::vector<std::vector<std::string>>& rows, const std::string& after = {}) {
            std::string cells;
            for (const std::vector<std::string>& row : rows) {
                cells += "<row>";
                for (const std::string& cell : row)
                    cells += cell.empty()     ? "<c/>"
                             : toNumber(cell) ? "<c><v>" + cell + "</v></c>"
                                              : R"(<c t="str"><v>)" + cell + "</v></c>";
                cells += "</row>";
            }
            writeZip(
                m_scratch.path("a.xlsx"),
                {{"xl/workbook.xml", R"(<w><sheets><s name="About" r:id="1"/><s name="Data" r:id="2"/></sheets></w>)"},
                 {"xl/_rels/workbook.xml.rels",
                  R"(<r><r Id="1" Target="worksheets/1"/><r Id="2" Target="worksheets/2"/></r>)"},
                 {"xl/worksheets/1", R"(<w><sheetData><row><c t="str"><v>Read me</v></c></row></sheetData></w>)"},
                 {"xl/worksheets/2", "<w><sheetData>" + cells + "</sheetData>" + after + "</w>"}});
            return pipeline::load({m_scratch.path("a.xlsx")}).data;
        };
        QCOMPARE(std::get<Graph>(*load({{"From", "To"}, {"a", "b"}, {"b", "c"}})).edgeCount(), 2U);
        QCOMPARE(
            std::get<ClockRecord>(*load({{"Time (min)", "Phase (ns)"}, {"0", "1.5"}, {"1", "2.5"}, {"2", "2"}})).tau0,
            60.0);
        const auto table = std::get<Table>(*load({{"gene", "wt", "", "ko", ""},
                                                  {"", "0", "6", "0", "6"},
                                                  {"g1", "1", "2", "3", "4"},
                                                  {"g2", "5", "6", "7", "9"},
                                                  {"g3", "2", "6", "7", "9"}},
                                                 R"(<mergeCells><m ref="B1:C1"/><m ref="D1:E1"/></mergeCells>)"));
        QCOMPARE(joined(table.names.toVector(), ","), "wt 0,wt 6,ko 0,ko 6");
    }

    void rolesAreReportedAndObeyed()
    {
        const std::string text =
            "Run 7\n# note\ngene,length,a,b\nx,900,1,2\ny,500,3,5\nz,700,4,4\n__no_feature,0,9,9\n";
        QCOMPARE(
            io::csvOf(pipeline::describeFile(m_scratch.load("t.csv", text)).result.table("roles")),
            "axis,index,name,role\ncolumn,1,gene,id\ncolumn,2,length,annotation\ncolumn,3,a,value\ncolumn,4,b,value\n"
            "row,1,Run 7,title\nrow,2,# "
            "note,comment\nrow,3,\"gene,length,a,b\",header\nrow,7,\"__no_feature,0,9,9\",total\n");
        QCOMPARE(io::csvOf(read(text, {{"roles", "2=value,3=left-out,line 5=left-out,line 6=annotation"}})),
                 "gene,length,b\nx,900,2\n");
        QCOMPARE(read(text, {{"roles", "line 4=header"}}).names[0], "900");
        VERIFY_CONTAINS(m_scratch.refusal("t.csv", text, {{"roles", "9=id"}}), "names column 9, and it has only 4");
    }

    void whatIsWrittenReadsBack()
    {
        const std::string csv = "id,'=a,'@b\n'+x,1,2\n#N/A gene,3,4\n'-y,5,7\n";
        const Table table = read(csv);
        QCOMPARE(table.ids[0] + table.names[0], "+x=a");
        QCOMPARE(io::csvOf(table), csv);
    }

private:
    [[nodiscard]] Table read(const std::string& text, const Settings& options = {}) const
    {
        const pipeline::Loaded loaded = m_scratch.load("t.txt", text, options);
        if (kindOf(*loaded.data) != Kind::Table)
            throw InputError("{} is read as {}", inQuotes(text), phraseFor(kindOf(*loaded.data)));
        return std::get<Table>(*loaded.data);
    }

    Scratch m_scratch;
};

SPECTAU_TEST(AsTableTest)

} // namespace spectau::test

#include "as_table_test.moc"
