#include "io/writers.h"
#include "support/files.h"
#include "support/registry.h"

namespace spectau::test {

/// What a user says about a text file goes before every guess.
class OptionsTest : public QObject {
    Q_OBJECT

private slots:
    void aTableIsReadAsTold()
    {
        const auto read = [&](std::string_view text, Settings options) {
            options["kind"] = "table";
            return io::csvOf(std::get<Table>(*m_scratch.load("t.txt", text, options).data));
        };
        QCOMPARE(read("10,20\n1,2\n3,4\n", {{"header", "yes"}, {"decimal", "point"}}), "id,10,20\n1,1,2\n2,3,4\n");
        QCOMPARE(read("a,0,5\nb,1,2\nc,3,4\n", {{"header", "no"}}), "id,1,2\na,0,5\nb,1,2\nc,3,4\n");
        QCOMPARE(read("id,v\na;1,2\nb;3,4\n", {{"separator", "comma"}}), "id,v\na;1,2\nb;3,4\n");
        QCOMPARE(read("1,5\n2,5\n", {{"decimal", "comma"}}), "id,1\n1,1.5\n2,2.5\n");
        QCOMPARE(read("x,9\nid,v\na,1\nb,2\n", {{"skip", "1"}}), "id,v\na,1\nb,2\n");
        QCOMPARE(read("v,code,dose\n1,7,5\n2,8,6\n", {{"id-column", "code"}, {"text-columns", "3"}}),
                 "code,v,dose\n7,1,5\n8,2,6\n");
        QCOMPARE(read("index,v\n4,1\n5,2\n", {{"id-column", "none"}}), "id,index,v\n1,4,1\n2,5,2\n");
    }

    void edgesComeFromTheChosenColumns()
    {
        const auto loaded = m_scratch.load("e.txt", "7 a b 2\n8 b c 3\n9 c a 4\n", {{"edge-columns", "3,2,4"}});
        const auto& graph = std::get<Graph>(*loaded.data);
        QCOMPARE(graph.ids()[graph.edges().from[0]] + graph.ids()[graph.edges().to[0]], "ba");
        QCOMPARE(graph.edges().weights, (std::vector<double>{2, 3, 4}));
        const auto edgesWith = [&](const char* header) {
            return std::get<Graph>(*m_scratch.load("e.txt", "p q\na b\nb c\nc a\n", {{"header", header}}).data)
                .edgeCount();
        };
        QCOMPARE(edgesWith("yes"), 3U);
        QCOMPARE(edgesWith("no"), 4U);
    }

    void aWrongOptionIsNamed()
    {
        VERIFY_CONTAINS(m_scratch.refusal("t.csv", "id,v,w\na,1,2\nb,2,3\n", {{"id-column", "gene"}}),
                        "no column 'gene'");
        VERIFY_CONTAINS(m_scratch.refusal("e.txt", "a b\nb c\n", {{"edge-columns", "1,5"}}),
                        "two or three of its 2 columns");
        VERIFY_CONTAINS(m_scratch.refusal("c.txt", "junk\n1\n2\nx\n4\n5\n6\n7\n8\n", {{"skip", "1"}}), "line 4");
        VERIFY_CONTAINS(m_scratch.refusal("c.txt", "1\n2\n", {{"skip", "9"}}), "no data");
    }

private:
    Scratch m_scratch;
};

SPECTAU_TEST(OptionsTest)

} // namespace spectau::test

#include "options_test.moc"
