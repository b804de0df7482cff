#include "support/files.h"
#include "support/registry.h"

namespace spectau::test {

class EdgesTest : public QObject {
    Q_OBJECT

private slots:
    void formatsGiveTheirEdges_data()
    {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("edges");
        const auto row = [](const char* name, const QByteArray& text, const QString& edges) {
            QTest::newRow(name) << text << edges;
        };
        row("SNAP", "# Undirected graph\n# Nodes: 3 Edges: 2\n10\t900000000000\r\n10\t0\r\n", "10-900000000000 10-0");
        row("ids are text", "7 007 2\n007 7 .5\n7 7\n", "7>007:2 007>7:0.5 7>7:1");
        row("header in any order", "Weight,Target,Source\n3,\"Bo, W.\",a#1\n", "a#1>Bo, W.:3");
        row("only a column called weight", "from,to,year\na,b,1990\n", "a>b");
        row("two header rows", "Ends,Ends\nSource,Target\na,b\n", "a>b");
        row("unknown header", "gene1,gene2\nTP53,MDM2\nMDM2,ATM\n", "TP53>MDM2 MDM2>ATM");
        row("header that names no vertex", "regulator,regulated\nA,B\nB,C\n", "A>B B>C");
        row("names with no header", "A,B\nB,C\nC,A\n", "A>B B>C C>A");
        row("mixed types", "Source;Target;Type\na;b;Directed\nb;c;Undirected\n", "a>b b>c c>b");
        row("DIMACS", "c roads\np sp 3 2\na 1 2 4\na 3 1 5\n", "1>2:4 3>1:5");
        row("DIMACS edges", "p edge 2 1\ne 1 2\n", "1-2");
    }

    void formatsGiveTheirEdges()
    {
        QFETCH(QByteArray, text);
        QFETCH(QString, edges);
        const auto graph = std::get<Graph>(*m_scratch.load("g.txt", text.toStdString()).data);
        QStringList found;
        for (std::size_t e = 0; e < graph.edgeCount(); ++e)
            found << QString::fromStdString(graph.ids()[graph.edges().from[e]] + (graph.isDirected() ? ">" : "-") +
                                            graph.ids()[graph.edges().to[e]]) +
                         (graph.isWeighted() ? ":" + QString::number(graph.edges().weights[e]) : "");
        QCOMPARE(found.join(' '), edges);
    }

    void aNameLateInALargeFileKeepsTheNumbersBeforeIt()
    {
        std::string text;
        for (int i = 0; i < 200'000; ++i)
            text += std::to_string(i % 1000) + " " + std::to_string((i + 1) % 1000) + "\n";
        const auto graph = std::get<Graph>(*m_scratch.load("g.txt", text + "5 end\n").data);
        QCOMPARE(graph.vertexCount(), 1001U);
        QCOMPARE(graph.edges().from.back(), 5U);
    }

    void bothWaysIsTwoEdgesWithAWarning()
    {
        const pipeline::Loaded loaded = m_scratch.load("g.txt", "1 2\n2 1\n2 2\n", {{"undirected", "true"}});
        QCOMPARE(std::get<Graph>(*loaded.data).out().degree(1), 4U);
        VERIFY_CONTAINS(textOf(loaded.notices), "--simplify");
    }

    void aWeightThatIsLeftOutIsSaidToBeOne()
    {
        const auto assumptionsOf = [&](std::string_view text) {
            return textOf(m_scratch.load("g.txt", text).assumptions);
        };
        VERIFY_CONTAINS(assumptionsOf("source,target,weight\n1,2,\n2,3,5\n3,a,\n"), "2 edges have no weight");
        VERIFY_CONTAINS(assumptionsOf("graph [\nnode [ id 1 ]\nnode [ id 2 ]\nedge [ source 1 target 2 ]\n"
                                      "edge [ source 2 target 1 weight 3 ]\n]\n"),
                        "1 edge has no weight");
        QVERIFY(!assumptionsOf("source,target,weight\na,b,1\nb,c,5\n").contains("no weight"));
    }

    void faultsNameTheirPlace()
    {
        VERIFY_CONTAINS(m_scratch.refusal("g.csv", "source,target,weight\na,b,1\nb,c,NaN\n"),
                        "line 3: the weight 'NaN'");
        VERIFY_CONTAINS(m_scratch.refusal("g.csv", "source,target\na,b\nb,c\nc"),
                        "line 4: 'c' does not name two vertices");
        VERIFY_CONTAINS(m_scratch.refusal("g.txt", "# Nodes: 3 Edges: 5\n1 2\n"), "declares 5 edges, and it lists 1");
        VERIFY_CONTAINS(m_scratch.refusal("g.gr", "p sp 2 1\na 1 3 1\n"),
                        "line 2: a vertex must be a whole number from 1 to 2");
        VERIFY_CONTAINS(m_scratch.refusal("g.gr", "p sp 2 2\na 1 2 1\n"), "cut short");
    }

private:
    Scratch m_scratch;
};

SPECTAU_TEST(EdgesTest)

} // namespace spectau::test

#include "edges_test.moc"
