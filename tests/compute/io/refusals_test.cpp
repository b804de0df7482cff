#include "support/containers.h"
#include "support/files.h"
#include "support/registry.h"

namespace spectau::test {

/// A format that has no reader is named.
class RefusalsTest : public QObject {
    Q_OBJECT

private slots:
    void binaryFormatsAreNamed()
    {
        const std::string zeros(200, '\0');
        const std::string tail = "\1\2\x90" + zeros + "\xFE\3";
        for (const auto& [start, name] : {std::pair<std::string, const char*>("PAR1\x15", "Parquet"),
                                          {"ARROW1", "Feather"},
                                          {std::string("X\n\0\0\0\3", 6), "RDS"},
                                          {"RDX3\nX\n", "RData"},
                                          {"\x80\4\x95", "pickle"},
                                          {"SQLite format 3", "SQLite"},
                                          {"$FL2@(#)", "SPSS"},
                                          {"BAM\1", "BAM"},
                                          {"WDF1", "WDF"},
                                          {zeros.substr(0, 128) + "DICM", "DICOM"},
                                          {"TDSm", "TDMS"},
                                          {"\xD4\xC3\xB2\xA1", "pcap"}})
            VERIFY_CONTAINS(m_scratch.refusal("data", start + tail), name);
        VERIFY_CONTAINS(m_scratch.refusal("a.SPC", tail), "SPC");
    }

    void textFormatsAreNamed()
    {
        for (const auto& [text, name] : {std::pair("##TITLE=x\n##JCAMP-DX=4.24\n1 2\n3 4\n", "JCAMP-DX"),
                                         {"##fileformat=VCFv4.2\n#CHROM\tPOS\n1\t5\n", "VCF"},
                                         {"@r1\nACGTACGTACGT\n+\nIIIIIIIIIIII\n", "FASTQ"},
                                         {"Description\tAccession\ta\t\n\tscan\n1\nd\tg\t5\tP\n", "GenePattern"},
                                         {"<?xml version=\"1.0\"?>\n<LSX_Data>\n", "LabSpec"},
                                         {"{\"a\": [1, 2],\n\"b\": [3, 4]}\n", "JSON"},
                                         {"[[1, 2],\n[3, 4]]\n", "JSON"},
                                         {"[1, 2,\n3, 4]\n", "JSON"},
                                         {"[('a', 'b'), ('b', 'c')]\n", "Python"},
                                         {"version https://git-lfs.github.com/spec/v1\nsize 5\n", "Git LFS"}})
            VERIFY_CONTAINS(m_scratch.refusal("data", text), name);
    }

    void archivesAndFoldersAreNamed()
    {
        for (const auto& [member, name] : {std::pair("CytoscapeSession-1/apps/a", "Cytoscape session"),
                                           {"Project_xml", "Gephi"},
                                           {"X/.zarray", "zarr"}}) {
            writeZip(m_scratch.path("a.zip"), {{member, "x"}, {"one", "1"}, {"two", "2"}});
            VERIFY_CONTAINS(failureOf([&] { (void)pipeline::load({m_scratch.path("a.zip")}); }), name);
        }
        const Scratch folder;
        folder.write(".zgroup", "{}");
        VERIFY_CONTAINS(failureOf([&] { (void)pipeline::load({folder.path()}); }), "zarr");
    }

    void aMarkThatIsAWordMayStartATable()
    {
        QCOMPARE(m_scratch.refusal("data", "PAR1\t1.5\t2.5\nORC1\t3.5\t4.5\n", {{"kind", "table"}}), "");
    }

private:
    Scratch m_scratch;
};

SPECTAU_TEST(RefusalsTest)

} // namespace spectau::test

#include "refusals_test.moc"
