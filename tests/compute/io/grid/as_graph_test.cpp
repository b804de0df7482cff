#include "support/files.h"
#include "support/registry.h"

namespace spectau::test {

/// Edge lists as other programs write them.
class AsGraphTest : public QObject {
    Q_OBJECT

private slots:
    void eachGivesItsEdges_data()
    {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("edges");
        QTest::addColumn<QString>("told");
        const auto row = [](const char* name, const QByteArray& text, const QString& edges, const QString& told = "") {
            QTest::newRow(name) << text << edges << told;
        };
        row("hashtags", "from\tto\n#a\t#b\n# a comment\n#b\tc\n", "#a>#b #b>c", "1 line is among the edges");
        row("hashtags, no header", "u,#a\n#a,#b\n#b,u\n", "u>#a #a>#b #b>u");
        row("an edge that is commented out", "1,2\n#2,9\n2,3\n3,1\n", "1>2 2>3 3>1", "comment");
        row("hashtags between blanks", "u #a\n#a #b\n#b v\nv u\n", "u>#a #a>#b #b>v v>u");
        row("remarks", "a b # met at school\nb c\nc a # 1990\n", "a>b b>c c>a");
        row("a database as the source", "TF,target,source\na,b,ChEA\nb,c,ChEA\nc,a,TRRUST\n", "a>b b>c c>a");
        row("pandas' header", "0,1\na,b\nb,c\nc,a\n", "a>b b>c c>a");
        row("a line of counts", "3 3\n1 2 5\n2 3 6\n3 1 7\n", "1>2:5 2>3:6 3>1:7", "Skipped line 1");
        row("longer dictionaries", "0 1 {'weight': 4}\n1 2 {'weight': 2, 'k': 'x'}\n2 3 {'weight': 3, 'k': 'y'}\n",
            "0>1:4 1>2:2 2>3:3");
        row("triples", "a likes b\nb likes c\nc hates a\nd likes a\n", "a>b b>c c>a d>a", "relation");
        row("headed triples", "tf,interaction,gene\na,up,b\nc,down,d\ne,up,f\n", "a>b c>d e>f");
        row("lists", "1 2 3 4 5\n2 3\n3\n", "1>2 1>3 1>4 1>5 2>3", "neighbours");
        row("lists of names", "a,b,c\nb,c\nc,a,b\n", "a>b a>c b>c c>a c>b", "neighbours");
        row("a bare matrix", "0 2 0\n2 0 1\n0 1 0\n", "1-2:2 2-3:1", "adjacency matrix");
        row("R's matrix", "\"IL.6\" \"X7a\"\n\"IL-6\" 0 3\n\"7a\" 0 0\n", "IL-6>7a:3");
        row("floats", "u,v\n1.0,2\n2.0,1e+05\n100000.0,1\n", "1>2 2>100000 100000>1", "whole numbers");
        row("no partner", "source,target\n1,2\n3,NA\n2,4\n5,\n", "1>2 2>4", "2 rows give a vertex");
        row("NA among quoted names", "\"from\",\"to\"\n\"a\",\"NA\"\n\"b\",NA\n", "a>NA", "1 row gives a vertex");
        row("a type of relation", "Source,Target,Type\na,b,cites\nb,c,reviews\n", "a>b b>c", "states no direction");
        row("times in ms", "a b 1700000000000\nb c 1700000060000\n", "a>b b>c", "Unix times");
        row("pandas' index", ",u,v\n0,7,8\n1,8,9\n2,7,9\n", "7>8 8>9 7>9");
        row("R's row names", "\"V1\" \"V2\"\n\"1\" \"a\" \"b\"\n\"2\" \"b\" \"c\"\n\"3\" \"a\" \"c\"\n", "a>b b>c a>c");
        row("dictionaries", "0 1 {'colour': 'red', 'weight': np.float64(0.5)}\n1 2 {}\n", "0>1:0.5 1>2:1");
        row("empty dictionaries", "0 1 {}\n1 2 {}\n", "0>1 1>2");
        row("STRING's links", "protein1 protein2 combined_score\n9.a 9.b 700\n9.b 9.a 700\n", "9.a-9.b", "counts once");
        row("BioGRID 1",
            "INTERACTOR_A\tINTERACTOR_B\tOFFICIAL_SYMBOL_A\tOFFICIAL_SYMBOL_B\nE1\tE2\tAA\tBB\nE2\tE3\tBB\tCC\n",
            "AA-BB BB-CC", "BioGRID");
        row("both ways", "1 2\n2 1\n2 3\n3 2\n", "1>2 2>1 2>3 3>2", "both directions");
        row("our own guards", "Source,Target\n'=a,'-b\n", "=a>-b");
    }

    void eachGivesItsEdges()
    {
        QFETCH(QByteArray, text);
        QFETCH(QString, edges);
        QFETCH(QString, told);
        const pipeline::Loaded loaded = pipeline::load({m_scratch.write("g.txt", text.toStdString())}, {Kind::Graph});
        QCOMPARE(edgesOf(loaded), edges);
        VERIFY_CONTAINS(textOf(loaded.notices) + textOf(loaded.assumptions), told);
    }

    void listsOrEdgesIsAQuestion()
    {
        const std::string text = "1 2 3\n2 3\n3 1 2\n";
        VERIFY_CONTAINS(m_scratch.refusal("g.txt", text, {{"kind", "graph"}}), "--shape lists or --shape plain");
        QCOMPARE(edgesOf(m_scratch.load("g.txt", text, {{"shape", "lists"}})), "1>2 1>3 2>3 3>1 3>2");
        QCOMPARE(edgesOf(m_scratch.load("g.txt", text, {{"shape", "plain"}, {"kind", "graph"}})), "1>2:3 2>3:1 3>1:2");
    }

    void rolesAreObeyed()
    {
        const std::string text = "source,target,weight,year\na,b,2,1990\nb,c,3,1995\n";
        QCOMPARE(edgesOf(m_scratch.load("g.csv", text, {{"roles", "2=source,4=weight"}})), "b>a:1990 c>b:1995");
        QCOMPARE(edgesOf(m_scratch.load("g.csv", text, {{"roles", "3=left-out,line 2=left-out"}})), "b>c");
    }

private:
    static QString edgesOf(const pipeline::Loaded& loaded)
    {
        const auto& graph = std::get<Graph>(*loaded.data);
        QStringList found;
        for (std::size_t e = 0; e < graph.edgeCount(); ++e)
            found << QString::fromStdString(graph.ids()[graph.edges().from[e]] + (graph.isDirected() ? ">" : "-") +
                                            graph.ids()[graph.edges().to[e]]) +
                         (graph.isWeighted() ? ":" + QString::number(graph.edges().weights[e]) : "");
        return found.join(' ');
    }

    Scratch m_scratch;
};

SPECTAU_TEST(AsGraphTest)

} // namespace spectau::test

#include "as_graph_test.moc"
