#include "base/text.h"
#include "support/containers.h"
#include "support/files.h"
#include "support/registry.h"

#include <fmt/core.h>

namespace spectau::test {
namespace {

/// All that a table holds, on one line.
QString contentsOf(const pipeline::Loaded& loaded)
{
    const auto& table = std::get<Table>(*loaded.data);
    std::string text = joined(table.ids.toVector(), ",") + " × " + joined(table.names.toVector(), ",") + " =";
    for (const double value : table.values.toVector())
        text += fmt::format(" {}", value);
    for (const auto* annotations : {&table.rowAnnotations, &table.columnAnnotations})
        for (const Annotation& annotation : *annotations)
            text += " | " + annotation.name + ": " + joined(annotation.values.toVector(), ",");
    return QString::fromStdString(text);
}

constexpr std::string_view series =
    "!Series_title\t\"A study\"\n!Series_supplementary_file\t\"ftp://x/counts.csv.gz\"\n\n"
    "!Sample_title\t\"one\r\nline\"\t\"two\"\n!Sample_status\t\"Public\"\t\"Public\"\n"
    "!Sample_characteristics_ch1\t\"age: 3\"\t\"sex: F\"\n!Sample_characteristics_ch1\t\"sex: M\"\t\"\"\n"
    "!series_matrix_table_begin\n\"ID_REF\"\t\"GSM1\"\t\"GSM2\"\n";

} // namespace

class GenesTest : public QObject {
    Q_OBJECT

private slots:
    void gctDeclaresWhatIsData()
    {
        QCOMPARE(
            contentsOf(m_scratch.load("a", "#1.2\t\t\n2\t2\t\nName\tDescription\t1\t2\n7\t8\t1,5\t\nNA\tna\t3\t4\n")),
            "7,NA × 1,2 = 1.5 nan 3 4 | Description: 8,na");
        const std::string newer = "#1.3\n1\t2\t1\t1\nid\tentrez\ta\tb\ndose\t-666\t10\t-666\ng\t5\t1\t";
        QCOMPARE(contentsOf(m_scratch.load("a", newer + "2\n")), "g × a,b = 1 2 | entrez: 5 | dose: 10,");
        VERIFY_CONTAINS(m_scratch.refusal("a", newer + "x\n"), "line 5: column 'b' holds 'x'");
        VERIFY_CONTAINS(m_scratch.refusal("a", "#1.2\n2\t1\nName\tDescription\ta\ng\td\t1\n"),
                        "line 2: it declares 2 rows, and the file has 1");
    }

    void thePlacesOfFeatureCountsAreNoSamples()
    {
        const std::string rows = "\ta\tb\ng\tX\t10\t19\t+\t10\t1\t2\nh\tX\t30\t49\t-\t20\t3\t4\n";
        for (const char* head : {"Geneid\tChr\tStart\tEnd\tStrand\tLength", "GeneID\tchr\tstart\tend\tstrand\tlength"})
            VERIFY_CONTAINS(contentsOf(m_scratch.load("a", head + rows)), "g,h × a,b = 1 2 3 4 |");
    }

    void aSeriesMatrixHasCharacteristicsWhoseKeysShift()
    {
        const std::string head(series);
        QCOMPARE(contentsOf(m_scratch.load("a", head + "\"p1\"\t1\tnull\n!series_matrix_table_end\n")),
                 "p1 × GSM1,GSM2 = 1 nan | title: one  line,two | age: 3, | sex: M,F");
        VERIFY_CONTAINS(m_scratch.refusal("a", head + "\"p1\"\t1\t2\n"), "cut short");
        VERIFY_CONTAINS(m_scratch.refusal("a", head + "!series_matrix_table_end\n"),
                        "supplementary files on its GEO page: counts.csv.gz");
    }

    void aSoftDatasetHasSubsets()
    {
        QCOMPARE(contentsOf(m_scratch.load("a", "^dataset = GDS1\n^subset = 1\n!subset_description = "
                                                "hot\n!subset_sample_id = GSM2\n!subset_type = heat\n"
                                                "^dataset = GDS1\n#GSM1 = Value for GSM1: first; src: "
                                                "x\nID_REF\tIDENTIFIER\tGSM1\tGSM2\tGene ID\n1\t9\t2\t3\t77\n")),
                 "1 × GSM1,GSM2 = 2 3 | IDENTIFIER: 9 | Gene ID: 77 | heat: ,hot | title: first,");
    }

    void aSoftFamilyIsJoinedByIdOnOnePlatform()
    {
        const auto sample = [](const char* name, const char* platform, const char* rows) {
            return fmt::format("^SAMPLE = {}\n!Sample_platform_id = "
                               "{}\n!sample_table_begin\nID_REF\tCALL\tVALUE\n{}!sample_table_end\n",
                               name, platform, rows);
        };
        const std::string text =
            "^PLATFORM = P\n!platform_table_begin\nID\tSymbol\nb\tB1\na\tA1\n!platform_table_end\n" +
            sample("S1", "P", "a\tP\t1\nb\tP\t2\n") + sample("S2", "Q", "z\tP\t9\n") +
            sample("S3", "P", "c\tA\t5\na\tP\t3\n");
        const pipeline::Loaded loaded = m_scratch.load("a", text);
        QCOMPARE(contentsOf(loaded), "a,b,c × S1,S3 = 1 3 2 nan nan 5 | Symbol: A1,B1, | platform_id: P,P");
        VERIFY_CONTAINS(textOf(loaded.notices), "platforms P, Q");
        QCOMPARE(contentsOf(m_scratch.load("a", text, {{"variable", "Q"}})), "z × S2 = 9 | platform_id: Q");
        VERIFY_CONTAINS(m_scratch.refusal("a", text.substr(0, text.size() - 19)), "cut short");
    }

    void aTenXFolderIsASparseTable()
    {
        const Scratch folder;
        const std::string head = "%%MatrixMarket matrix coordinate integer general\n%\n2 3 3\n";
        folder.write("s_genes.tsv", "E1\tA\nE2\tB\n");
        folder.write("s_barcodes.tsv", "c1\nc2\nc3\n");
        folder.write("s_matrix.mtx", head + "2 3 7\n1 1 5\n2 1 6\n");
        const pipeline::Loaded loaded = pipeline::load({folder.path()});
        QCOMPARE(contentsOf(loaded), "E1,E2 × c1,c2,c3 = 5 0 0 6 0 7 | symbol: A,B");
        QVERIFY(std::get<Table>(*loaded.data).values.sparse());
        QCOMPARE(loaded.files.size(), 3U);
        VERIFY_CONTAINS(folder.refusal("s_matrix.mtx", head + "2 3 7\n1 1 5\n"),
                        "declares 3 entries, and the file has 2");
        VERIFY_CONTAINS(folder.refusal("s_matrix.mtx", head + "2 3 7\n1 1 5\n3 1 1\n"),
                        "line 6: '3 1 1' is not a row from 1 to 2");
        VERIFY_CONTAINS(folder.refusal("s_matrix.mtx", head + "2 3 7\n1 1 5\n2 3 1\n"), "the cell 2, 3 twice");
    }

    void tenXVersionTwoHasAGroupForEachGenome()
    {
        const auto loadWith = [&](double lastIndex) {
            {
                const Hdf5Writer file(m_scratch.path("a.h5"));
                file.numbers("mm10/data", {4, 5});
                file.numbers("mm10/indices", {1, lastIndex});
                file.numbers("mm10/indptr", {0, 1, 2});
                file.numbers("mm10/shape", {2, 2});
                file.texts("mm10/barcodes", {"c1", "c2"});
                file.texts("mm10/genes", {"E1", "E2"});
                file.texts("mm10/gene_names", {"A", "B"});
            }
            return pipeline::load({m_scratch.path("a.h5")});
        };
        QCOMPARE(contentsOf(loadWith(0)), "E1,E2 × c1,c2 = 0 5 4 0 | symbol: A,B");
        VERIFY_CONTAINS(failureOf([&] { (void)loadWith(-1); }), "damaged");
    }

    void annDataHasLayersAndCategories()
    {
        const std::filesystem::path path = m_scratch.path("a.h5ad");
        {
            const Hdf5Writer file(path);
            file.dataset("X", H5T_NATIVE_FLOAT, {2, 3}, std::vector<float>{1, 2, 3, 4, 5, 6}.data());
            file.numbers("layers/counts/data", {7, 8});
            file.numbers("layers/counts/indices", {1, 0});
            file.numbers("layers/counts/indptr", {0, 1, 1, 2});
            file.attribute("layers/counts", "encoding-type", {"csc_matrix"});
            file.attribute("layers/counts", "shape", {"2", "3"});
            file.texts("obs/cell", {"é", "f"});
            file.numbers("obs/type/codes", {1, -1});
            file.texts("obs/type/categories", {"B", "T"});
            file.attribute("obs", "_index", {"cell"});
            file.attribute("obs", "column-order", {"type"});
            file.texts("var/_index", {"x", "y", "z"});
        }
        QCOMPARE(contentsOf(pipeline::load({path})), "é,f × x,y,z = 1 2 3 4 5 6 | type: T,");
        QCOMPARE(contentsOf(pipeline::load({path, {{"variable", "layers/counts"}}})),
                 "é,f × x,y,z = 0 0 8 7 0 0 | type: T,");
        VERIFY_CONTAINS(failureOf([&] {
                            (void)pipeline::load({path, {{"variable", "raw/X"}}});
                        }),
                        "can be X, layers/counts");
    }

    void annDataMayHaveNoAnnotationsOrSeveralModalities()
    {
        const std::filesystem::path path = m_scratch.path("a.h5mu");
        {
            const Hdf5Writer file(path, 512);
            for (const std::string object : {"", "mod/adt/", "mod/rna/"}) {
                file.texts(object + "obs/_index/values", {"c"});
                file.numbers(object + "obs/_index/mask", {0});
                file.numberAttribute(object + "obs", "column-order", {});
                file.texts(object + "var/_index", {object == "mod/rna/" ? "gene" : "CD3"});
                if (!object.empty())
                    file.dataset(object + "X", H5T_NATIVE_DOUBLE, {1, 1}, std::array{2.0}.data());
            }
        }
        QCOMPARE(contentsOf(pipeline::load({path})), "c × gene = 2");
        QCOMPARE(contentsOf(pipeline::load({path, {{"variable", "mod/adt/X"}}})), "c × CD3 = 2");
        QVERIFY(std::get<Table>(*pipeline::load({path}).data).geneAxis == Table::GeneAxis::Columns);
    }

    void barcodesInVarShowThatTheGenesAreRows()
    {
        {
            const Hdf5Writer file(m_scratch.path("a.h5ad"));
            file.dataset("X", H5T_NATIVE_DOUBLE, {1, 1}, std::array{2.0}.data());
            file.texts("obs/_index", {"ACTG1"});
            file.texts("var/_index", {"s1_CCTCTAGCAAGTGATA-1"});
        }
        const pipeline::Loaded loaded = pipeline::load({m_scratch.path("a.h5ad")});
        QVERIFY(std::get<Table>(*loaded.data).geneAxis != Table::GeneAxis::Columns);
        VERIFY_CONTAINS(textOf(loaded.assumptions), "rows are taken as genes");
    }

    void loomAndGctxNameTheirRowsAndColumns()
    {
        const std::array<double, 6> values{1, 2, 3, 4, 5, 6};
        const std::filesystem::path path = m_scratch.path("a.h5");
        for (const auto& [genes, cells] : {std::pair("Gene", "CellID"), {"var_names", "obs_names"}}) {
            {
                const Hdf5Writer file(path);
                file.dataset("matrix", H5T_NATIVE_DOUBLE, {2, 3}, values.data());
                file.texts("row_attrs/Accession", {"E1", "E2"});
                file.texts(std::string("row_attrs/") + genes, {"A", "B"});
                file.texts(std::string("col_attrs/") + cells, {"x", "y", "z"});
                file.dataset("col_attrs/umap", H5T_NATIVE_DOUBLE, {3, 2}, values.data());
            }
            QCOMPARE(contentsOf(pipeline::load({path})), "A,B × x,y,z = 1 2 3 4 5 6 | Accession: E1,E2");
        }
        {
            const Hdf5Writer file(path);
            file.dataset("0/DATA/0/matrix", H5T_NATIVE_DOUBLE, {2, 3}, values.data());
            file.numbers("0/META/ROW/id", {7, 8, 9});
            file.texts("0/META/COL/id", {"x  ", "yy "});
            file.numbers("0/META/COL/dose", {-666, 10});
        }
        QCOMPARE(contentsOf(pipeline::load({path})), "7,8,9 × x,yy = 1 4 2 5 3 6 | dose: ,10");
    }

    void otherFeaturesThanGenesAreLeftOutAndNamed()
    {
        const Scratch folder;
        folder.write("features.tsv", "E1\tA\tGene Expression\nCD3\tCD3\tAntibody Capture\n");
        folder.write("barcodes.tsv", "c\n");
        folder.write("matrix.mtx", "%%MatrixMarket matrix coordinate integer general\n2 1 2\n1 1 4\n2 1 5\n");
        {
            const Hdf5Writer file(m_scratch.path("a.h5"));
            file.numbers("matrix/data", {4, 5});
            file.numbers("matrix/indices", {0, 1});
            file.numbers("matrix/indptr", {0, 2});
            file.numbers("matrix/shape", {2, 1});
            file.texts("matrix/barcodes", {"c"});
            file.texts("matrix/features/id", {"E1", "CD3"});
            file.texts("matrix/features/feature_type", {"Gene Expression", "Antibody Capture"});
        }
        for (const std::filesystem::path& path : {folder.path(), m_scratch.path("a.h5")}) {
            const auto loadWith = [&](const char* type) { return pipeline::load({path, {{"variable", type}}}); };
            VERIFY_CONTAINS(contentsOf(pipeline::load({path})), "E1 × c = 4 |");
            VERIFY_CONTAINS(textOf(pipeline::load({path}).notices), "1 feature of 'Antibody Capture'");
            VERIFY_CONTAINS(contentsOf(loadWith("Antibody Capture")), "CD3 × c = 5 |");
            VERIFY_CONTAINS(contentsOf(loadWith("all")), "E1,CD3 × c = 4 5 |");
            VERIFY_CONTAINS(failureOf([&] { (void)loadWith("Peaks"); }), "can be all, Antibody Capture");
        }
    }

    void aWorkbookIsReadByItsCellReferences()
    {
        const auto loadWith = [&](const std::string& cell) {
            writeZip(
                m_scratch.path("a.xlsx"),
                {{"xl/workbook.xml", R"(<workbook><sheets><sheet name="Data" r:id="r1"/></sheets></workbook>)"},
                 {"xl/_rels/workbook.xml.rels",
                  R"(<Relationships><Relationship Id="r1" Target="/xl/worksheets/s.xml"/></Relationships>)"},
                 {"xl/sharedStrings.xml",
                  "<sst><si><t>gene</t></si><si><r><t>a&amp;</t></r><r><t>\"b\"</t></r></si></sst>"},
                 {"xl/styles.xml",
                  R"(<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="16"/></cellXfs></styleSheet>)"},
                 {"xl/worksheets/s.xml",
                  R"(<x:worksheet><x:sheetData><x:row r="2"><x:c r="B2" t="s"><x:v>0</x:v></x:c><x:c t="s"><x:v>1</x:v></x:c>)"
                  R"(<x:c r="D2" t="inlineStr"><x:is><x:t>c</x:t></x:is></x:c></x:row>)"
                  R"(<x:row r="3"><x:c r="B3" t="str"><x:v>TP53</x:v></x:c><x:c r="D3"><x:f>1+1</x:f><x:v>2</x:v></x:c></x:row>)"
                  R"(<x:row r="5"><x:c r="B5" s="1"><x:v>44076</x:v></x:c><x:c r="C5"><x:v>1.5</x:v></x:c>)" +
                      cell + "</x:row></x:sheetData></x:worksheet>"}});
            return pipeline::load({m_scratch.path("a.xlsx")});
        };
        const pipeline::Loaded loaded = loadWith(R"(<x:c r="D5" t="e"><x:v>#N/A</x:v></x:c>)");
        QCOMPARE(contentsOf(loaded), "TP53,2020-09-02 × a&\"b\",c = nan 2 1.5 nan");
        VERIFY_CONTAINS(textOf(loaded.notices), "like dates: 2020-09-02");
        VERIFY_CONTAINS(failureOf([&] { (void)loadWith(R"(<x:c r="D5"><x:f>A1</x:f></x:c>)"); }),
                        "cell D5 has no saved value");
    }

private:
    Scratch m_scratch;
};

SPECTAU_TEST(GenesTest)

} // namespace spectau::test

#include "genes_test.moc"
