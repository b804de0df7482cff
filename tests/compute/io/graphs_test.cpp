#include "base/text.h"
#include "pipeline/export/exports.h"
#include "support/containers.h"
#include "support/files.h"
#include "support/registry.h"

#include <fmt/core.h>

namespace spectau::test {
namespace {

/// All that a graph holds, on one line.
QString contentsOfGraph(const Dataset& data)
{
    const auto& graph = std::get<Graph>(data);
    const Edges& edges = graph.edges();
    std::string text = joined(graph.ids().toVector(), ",") + ":";
    for (std::size_t e = 0; e < graph.edgeCount(); ++e) {
        text += fmt::format(" {}{}{}", graph.ids()[edges.from[e]], graph.isDirected() ? ">" : "-",
                            graph.ids()[edges.to[e]]);
        text += graph.isWeighted() ? fmt::format("={}", edges.weights[e]) : "";
        for (const auto& [name, values] : edges.attributes)
            text += std::isnan(values[e]) ? "" : fmt::format("({} {})", name, values[e]);
    }
    for (const Annotation& annotation : graph.annotations())
        text += " | " + annotation.name + ": " + joined(annotation.values.toVector(), ",");
    return QString::fromStdString(text);
}

constexpr std::string_view gml =
    "Creator \"x\"\n# note\ngraph\n[ edge [ source 7 target 10000000000 value 2 ] directed 1\n"
    "node [ id 7 label \"A &amp; <&#233;\" graphics [ x 1 y 2 line [ x 9 ] ] ]\nnode [ id 10000000000 source \"s\" ]\n"
    "edge [ source 7 target 7 cost 3 ] ]";

} // namespace

class GraphsTest : public QObject {
    Q_OBJECT

private slots:
    void formatsAreKnownByTheirContent_data()
    {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("contents");
        const auto add = [](const char* name, std::string_view text, const char* contents) {
            QTest::newRow(name) << QByteArray(text.data(), qsizetype(text.size())) << QString(contents);
        };
        add("Matrix Market", "%%MatrixMarket matrix coordinate real symmetric\n%\n3 3 2\n2 1 .1\n2 2 0\n",
            "1,2,3: 2-1=0.1 2-2=0");
        add("a rectangular matrix", "%%MatrixMarket matrix coordinate pattern general\n1 2 1\n1 2\n", "1,2,3: 1-3");
        add("METIS", "% c\n4 2 011\n5 2 7\n6 1 7 4 8\n1\n2 2 8\n", "1,2,3,4: 1-2=7 2-4=8 | weight 1: 5,6,1,2");
        add("METIS with a lone vertex", "4 2\n2\n1 4\n\n2\n", "1,2,3,4: 1-2 2-4");
        add("an edge list that begins like METIS", "3 3\n1 2\n2 3\n1 3\n", "3,1,2: 3>3 1>2 2>3 1>3");
        add("plain lines among others", "1 2 .5\n2  3 2\n3\t4 3\n4 5\n 5 6 4 \n6 7 1e1\r\n",
            "1,2,3,4,5,6,7: 1>2=0.5 2>3=2 3>4=3 4>5=1 5>6=4 6>7=10");
        add("a padded id after plain ones", "1,2\n2,7\n7,07\n", "1,2,7,07: 1>2 2>7 7>07");
        add("KONECT", "% sym positive\n1 2 5\n", "1,2: 1-2=5");
        add("bipartite KONECT", "% bip unweighted\n% 2 3 2\n1 1\n2 1\n", "1,4,2: 1-4 2-4");
        add("GML", gml, "7,10000000000: 7>10000000000=2 7>7=1(cost 3) | label: A & <é, | x: 1, | y: 2, | source: ,s");
        add("Pajek",
            "*Partition p\n*Vertices 3\n1\n1\n2\n*Network n\n*VERTICES 3\n2 \"b c\" 0.5 0.25\n*Arcs\n*Edges\n1 2 4 c "
            "Red\n*Edgeslist\n3 1 2\n*Vector v\n*Vertices 3\n9\n",
            "1,2,3: 1-2=4 3-1=1 3-2=1 | label: ,b c, | x: ,0.5, | y: ,0.25,");
        add("mixed Pajek", "*Vertices 2\n*Matrix\n0 3\n0 0\n*Edges\n1 2\n", "1,2: 1>2=3 1>2=1 2>1=1");
        add("SIF", "a b\tpp\tc\td\n", "a b,c,d: a b-c a b-d");
        add("SIF with both types of relation", "a pp b\nb pd c\n", "a,b,c: a>b b>c b>a");
        add("Matrix Market with one %", "%MatrixMarket matrix coordinate pattern general\n2 2 1\n1 2\n", "1,2: 1>2");
        add("GML in capitals",
            "Graph [ Directed 1 Node [ ID 1 Label \"a\" ] node [ id 2 ID 7 ] Edge [ Source 1 Target 2 Weight 5 ] ]",
            "1,2: 1>2=5 | label: a, | ID: ,7");
        add("names as labels", "graph [ node [ id 1 name \"TP53\" ] edge [ source 1 target 1 ] ]",
            "1: 1-1 | label: TP53 | name: TP53");
        add("Pajek with a title and relations", "Friends\nof 1977\n*Vertices 2\n*Arcs :1 \"likes\"\n1 2\n2: 2 1 3\n",
            "1,2: 1>2=1(relation 1) 2>1=3(relation 2)");
        add("DIMACS flow", "p max 2 1\nn 1 s\nn 2 t\na 1 2 9\n", "1,2: 1>2=9 | terminal: s,t");
        add("node-link JSON",
            R"({"directed": true, "graph": {}, "nodes": [{"id": 2, "club": "x"}, {"id": 0, "club": NaN}, {"id": 1}],)"
            R"("edges": [{"source": 0, "target": 2.0, "key": 0, "weight": 0.5, "cost": 3}]})",
            "2,0,1: 0>2=0.5(cost 3) | club: x,,");
        add("d3's positions",
            R"({"nodes": [{"name": "1"}, {"name": "0"}], "links": [{"source": 0, "target": 1, "value": 4}]})",
            "1,0: 1>0=4");
        add("old networkx's positions",
            R"({"directed": false, "nodes": [{"id": "a"}, {"id": "b"}], "links": [{"source": 1, "target": 0}]})",
            "a,b: b-a");
        add("networkx's adjacency",
            R"({"directed": false, "nodes": [{"id": "a"}, {"id": "b"}],)"
            R"("adjacency": [[{"id": "b", "weight": 2}], [{"id": "a", "weight": 2}, {"id": "b", "weight": 3}]]})",
            "a,b: a-b=2 b-b=3");
        add("cyjs",
            R"({"data": {"name": "n"}, "elements": {"nodes": [{"data": {"id": "7", "name": "A"}, "position": {"x": 1,)"
            R"("y": 2}}], "edges": [{"data": {"id": "8", "SUID": 8, "source": "7", "target": "7"}}]}})",
            "7: 7>7 | label: A | name: A | x: 1 | y: 2");
        add("Cytoscape's one list",
            R"([{"data": {"id": "e", "source": "a", "target": "b"}}, {"data": {"id": "b"}}, {"data": {"id": "a"}}])",
            "b,a: a>b");
        add("JGF",
            R"({"graph": {"directed": false, "nodes": {"a": {"label": "A"}, "b": {}}, "edges": [{"source": "a",)"
            R"("target": "b", "metadata": {"weight": 2}}]}})",
            "a,b: a-b=2 | label: A,");
        add("CX",
            R"([{"numberVerification": []}, {"nodes": [{"@id": 5, "n": "A"}]}, {"nodes": [{"@id": 0, "n": "B"}]},)"
            R"({"edges": [{"@id": 5, "s": 0, "t": 5}]}, {"edgeAttributes": [{"po": 5, "n": "weight", "v": "1.5"}]}])",
            "5,0: 0>5=1.5 | label: A,B | name: A,B");
        add("CX2",
            R"([{"CXVersion": "2.0"}, {"attributeDeclarations": [{"edges": {"weight": {"a": "w"}}}]},)"
            R"({"nodes": [{"id": 1, "v": {"k": 2}}]}, {"edges": [{"id": 0, "s": 1, "t": 1, "v": {"w": 3}}]}])",
            "1: 1>1=3 | k: 2");
        add("JSON records", R"([{"From": "a", "To": "b"}])", "a,b: a>b");
        add("JSON lines", "{\"src\": 1, \"dst\": 2}\n{\"src\": 2, \"dst\": 3}\n", "1,2,3: 1>2 2>3");
        add("DOT",
            "/* c */ // d\n# 1\nDiGraph \"g\" { rankdir=LR; node [shape=box]\n a:p:n -> \"b \\\"\" + \"c\" -> {d e} "
            "[weight=2][len=1e-1];\n subgraph s { node [shape=oval] f [label=<<b>F</b>>, pos=\"1,2!\"] } f -> -1.5 }",
            "a,b \"c,d,e,f,-1.5: a>b \"c=2(len 0.1) b \"c>d=2(len 0.1) b \"c>e=2(len 0.1) f>-1.5=1 | label: "
            ",,,,<b>F</b>, | "
            "shape: box,box,box,box,oval,box | x: ,,,,1, | y: ,,,,2,");
        add("DOT that starts like GML", "digraph G { graph [label=x] a -> b }", "a,b: a>b");
        add("strict DOT", "strict graph{edge[weight=3] a--b;b--a[weight=4] a,b--c}", "a,b,c: a-b=4 a-c=3 b-c=3");
        add("GDF",
            "nodedef>name VARCHAR, label VARCHAR,age INT default 1\na,'O'Neil, Ann',\nb,Bo,3\n"
            "edgedef>node1 VARCHAR,node2 VARCHAR,directed BOOLEAN,weight DOUBLE\na,b,false,2\n",
            "a,b: a-b=2 | label: O'Neil, Ann,Bo | age: ,3");
        add("VNA", "*Node data\nID age\n\"a b\" 3\n*Tie data\nfrom to talk strength\n\"a b\" c 1 2\n",
            "a b,c: a b>c=2(talk 1) | age: 3,");
        add("TGF", "1 First one\n2 Second\n#\n1 2 knows\n", "1,2: 1>2 | label: First one,Second");
        add("LGL", "# a\nb 2\nc 3\n# b\nc 4\n", "a,b,c: a-b=2 a-c=3 b-c=4");
        add("DL's edges", "dl n=3 format=edgelist1\nlabels embedded:\ndata:\na b 2\n\"c d\" a 1\n",
            "a,b,c d: a>b=2 c d>a=1");
        add("DL's neighbours", "DL N = 3, FORMAT = NODELIST1\nlabels:\nx,y,z\ndata:\n1 2 3\n",
            "1,2,3: 1>2 1>3 | label: x,y,z");
        add("DL's matrix",
            "DL\nN=2\nFORMAT = FULLMATRIX DIAGONAL PRESENT\nROW LABELS:\n\"x\"\ny\nCOLUMN LABELS:\nx\ny\nDATA:\n0 2\n2 "
            "0\n",
            "1,2: 1-2=2 | label: x,y");
        add("GraphML",
            R"(<?xml version="1.0"?><graphml><key id="d0" for="edge" attr.name="Weight"><default>2</default></key><key id="d1" for="node" attr.name="kind"/>)"
            R"(<graph edgedefault="undirected"><edge source="a" target="b" directed="true"><data key="d0">5</data></edge>)"
            R"(<node id="b"><data key="d1">k</data><graph><node id="a"/></graph></node><edge source="a" target="b"/></graph></graphml>)",
            "b,a: a>b=5 a>b=2 b>a=2 | kind: k,");
        add("GEXF",
            R"(<gexf><graph><attributes class="node"><attribute id="0" title="age"><default>1</default></attribute></attributes><nodes>)"
            R"(<node id="4.0" label="x"><attvalues><attvalue for="0" value="9"/></attvalues><v:color r="255" g="0" b="16"/></node><node id="5"/></nodes>)"
            R"(<edges><edge source="4.0" target="5"/><edge source="5" target="5" weight="3"/></edges></graph></gexf>)",
            "4.0,5: 4.0-5=1 5-5=3 | label: x, | age: 9,1 | colour: #ff0010,");
    }

    void formatsAreKnownByTheirContent()
    {
        QFETCH(QByteArray, text);
        QFETCH(QString, contents);
        QCOMPARE(contentsOfGraph(*m_scratch.load("data", text.toStdString()).data), contents);
        QCOMPARE(contentsOfGraph(*m_scratch.load("data", text.replace('\n', '\r').toStdString()).data), contents);
    }

    void faultsAreNamed()
    {
        VERIFY_CONTAINS(m_scratch.refusal("g.graph", "3 2\n2\n1 3\n"),
                        "line 1: it declares 2 edges, and the lines below list 3 neighbours");
        VERIFY_CONTAINS(m_scratch.refusal("g.graph", "3 1\n2\n\n1\n"), "only one of the vertices 1 and 2");
        VERIFY_CONTAINS(m_scratch.refusal("g", "%%MatrixMarket matrix coordinate real general\n2 2 1\n1 2 nan\n"),
                        "from 1 to 2 is not a finite number");
        VERIFY_CONTAINS(m_scratch.refusal("g", "% sym unweighted\n% 3 2 2\n1 2\n"), "declares 3 edges");
        VERIFY_CONTAINS(m_scratch.refusal("g", "*Vertices 2\n*Arcs\n1 3\n"),
                        "line 3: a vertex must be a whole number from 1 to 2");
        VERIFY_CONTAINS(m_scratch.refusal("g", "*Vertices 2\n*Arcs\n1 2 NaN\n"), "line 3: the weight 'NaN'");
        VERIFY_CONTAINS(m_scratch.refusal("g", gml.substr(0, gml.size() - 1)), "cut short");
        VERIFY_CONTAINS(m_scratch.refusal("g", "graph [ node [ id 1 ]\nedge [ source 1 target 2 ] ]"),
                        "line 2: the target of this edge, '2'");
        VERIFY_CONTAINS(m_scratch.refusal("g", "<graphml><graph>\n<node id='a'/>\n<node"), "line 3: the XML is broken");
        VERIFY_CONTAINS(m_scratch.refusal("g", "<gexf><graph><node id='a'/>\n<node id='a'/></graph></gexf>"),
                        "line 2: each node needs an id of its own");
    }

    void faultsOfJsonAndDotAreNamed()
    {
        VERIFY_CONTAINS(m_scratch.refusal("g", R"({"nodes": [1, 2], "edges": [[1, 2])"), "cut short");
        VERIFY_CONTAINS(m_scratch.refusal("g", "{\"nodes\":\n[1 2], \"edges\": []}"), "line 2: its JSON is broken");
        VERIFY_CONTAINS(m_scratch.refusal("g", R"({"nodes": 3})"), "JSON with no list of edges");
        VERIFY_CONTAINS(m_scratch.refusal("g", R"({"edges": [{"source": 1}]})"), "edge 1 of its JSON lacks");
        VERIFY_CONTAINS(m_scratch.refusal("g", "{\"edges\":" + std::string(100'000, '[')), "nested over 200");
        VERIFY_CONTAINS(m_scratch.refusal("g", "graph " + std::string(100'000, '{')), "nested over 200");
        VERIFY_CONTAINS(m_scratch.refusal("g", "graph { a -- \"b }"), "never closed");
        VERIFY_CONTAINS(m_scratch.refusal("g", "graph {\na -- ; }"), "line 2: DOT needs a name here, not ';'");
        std::string many;
        for (int v = 0; v < 10'000; ++v)
            many += fmt::format("{} ", v);
        VERIFY_CONTAINS(m_scratch.refusal("g", fmt::format("graph {{ {{{0}}} -- {{{0}}} }}", many)), "the limit is");
        VERIFY_CONTAINS(m_scratch.refusal("g", "dl nr=2 nc=3\ndata:\n"), "UCINET DL with 'nr'");
    }

    void aPreviewReadsTheStartOfJsonAndDot()
    {
        for (const char* text : {"{\"links\": [\n{\"source\": 1, \"target\": 2},\n{\"source\": 2,\n\"target\": 3}]}",
                                 "digraph { /* the first edge of two */\n1 -> 2 [color=\nred]\n2 -> 3 }"}) {
            const pipeline::Loaded loaded = pipeline::load({m_scratch.write("g", text)}, {}, {}, 45);
            QCOMPARE(contentsOfGraph(*loaded.data), "1,2: 1>2");
        }
    }

    void aLineOfSifWithNoSourceIsLeftOut()
    {
        const pipeline::Loaded loaded = m_scratch.load("g.sif", "a\tpp\tb\n\tpp\tc\td\n", {{"directed", "true"}});
        QCOMPARE(contentsOfGraph(*loaded.data), "a,b: a>b");
        VERIFY_CONTAINS(textOf(loaded.notices), "no source, from line 2");
    }

    void writtenGraphsReadBackAsThemselves()
    {
        const Edges edges{{1, 2, 2, 1}, {0, 1, 2, 0}, {0.1, -1e-300, 0, 1.0 / 3}, {{"a<b", {1, missingValue, 3, 4}}}};
        const std::vector<std::string> ids{"007", "a \"b\" & <c>", "é", "lone"};
        const std::vector<Annotation> annotations{{"label", std::vector<std::string>{"1", "x", "", "y"}},
                                                  {"code", std::vector<std::string>{"01", "", "2", "3"}}};
        const auto again = [&](const Graph& graph, const char* name) {
            const DatasetPtr data = std::make_shared<const Dataset>(graph);
            (void)pipeline::save(pipeline::graphExport(), {.data = data}, m_scratch.path(name));
            return contentsOfGraph(*pipeline::load({m_scratch.path(name)}).data);
        };
        for (const bool isDirected : {false, true}) {
            for (const bool isWeighted : {false, true}) {
                Edges own = edges;
                own.weights.resize(isWeighted ? own.weights.size() : 0);
                const Graph graph(ids, own, isDirected, annotations);
                QCOMPARE(again(graph, "o.graphml"), contentsOfGraph(graph));
                QCOMPARE(again(graph, "o.gexf"), contentsOfGraph(graph));
                own.attributes.clear();
                const Graph numbered(Labels::numbered(ids.size()), own, isDirected);
                QCOMPARE(again(numbered, "o.mtx"), contentsOfGraph(numbered));
            }
        }
    }

    void verticesMayBeListedBesideTheEdges()
    {
        m_scratch.write("g.v", "3\n2\n1\n");
        QCOMPARE(contentsOfGraph(*m_scratch.load("g.e", "1 2 0.5\n", {{"kind", "graph"}}).data), "3,2,1: 1>2=0.5");
    }

    void aSquareTableIsAnAdjacencyMatrix()
    {
        QCOMPARE(
            contentsOfGraph(*m_scratch.load("m.csv", ",a,b,c\na,0,2,\nb,2,1,0\nc,0,0,0\n", {{"kind", "graph"}}).data),
            "a,b,c: a-b=2 b-b=1");
        QCOMPARE(contentsOfGraph(*m_scratch.load("m.csv", ",1,2\n1,0,1\n2,0,0\n", {{"kind", "graph"}}).data),
                 "1,2: 1>2");
    }

    void anArchiveGivesItsOneGraph()
    {
        writeZip(m_scratch.path("n.zip"),
                 {{"n.txt", "About it"}, {"d/n.sif", "a binds b\n"}, {"__MACOSX/._n.sif", "x"}});
        QCOMPARE(contentsOfGraph(*pipeline::load({m_scratch.path("n.zip")}).data), "a,b: a>b");
        writeZip(m_scratch.path("n.zip"), {{"a.sif", "a binds b\n"}, {"b.sif", "a binds b\n"}});
        VERIFY_CONTAINS(failureOf([&] { (void)pipeline::load({m_scratch.path("n.zip")}); }),
                        "archive with no single data file");

        for (const char* name : {"k.tar", "k.tar.gz", "k.tar.bz2", "k.tar.xz"}) {
            writeTar(m_scratch.path(name), {{"k/out.k", "% sym unweighted\n1 2\n"}, {"k/README.k", "About it\n"}});
            QCOMPARE(contentsOfGraph(*pipeline::load({m_scratch.path(name)}).data), "1,2: 1-2");
        }
        const std::string packed = contentOf(m_scratch.path("k.tar.xz")).toStdString();
        VERIFY_CONTAINS(m_scratch.refusal("cut.xz", packed.substr(0, 90)), "cut short");
    }

    void exportsReadBackWithTheirResults()
    {
        const pipeline::AnalysisRecord record = pipeline::run(
            {{m_scratch.write("g.gml", gml)}, {}, "graph", {{"algorithm", "bfs"}, {"source", "A & <é"}}}, {});
        QCOMPARE(record.result.table("vertices").rowAnnotations.back().values[0], "A & <é");
        const auto again = [&](const char* name) {
            (void)pipeline::save(pipeline::graphExport(), {.data = record.prepared, .records = {record}},
                                 m_scratch.path(name));
            return contentsOfGraph(*pipeline::load({m_scratch.path(name)}).data);
        };
        const QString edges = "7,10000000000: 7>10000000000=2 7>7=1(cost 3)";
        QCOMPARE(again("o.graphml"), edges + " | label: A & <é, | x: 1, | y: 2, | bfs: 0,1 | source: ,s");
        QCOMPARE(again("o.gexf"), edges + " | label: A & <é, | bfs: 0,1 | x: 1, | y: 2, | source: ,s");
        QCOMPARE(again("o.csv").left(36), edges.left(36));
        QCOMPARE(again("o.mtx"), "1,2: 1>2=2 1>1=1");
    }

    void aTableOfVerticesIsJoinedAndFollowsACrop()
    {
        const std::string sheet = m_scratch.write("nodes.csv", "Id,Label,age\nc,Cy,3\nb,Bo,2\n").string();
        const pipeline::Loaded loaded = m_scratch.load("e.csv", "source,target\na,b\nb,c\n");
        QCOMPARE(contentsOfGraph(*pipeline::prepare(loaded, pipeline::stepsIn({{"vertex-sheet", sheet},
                                                                               {"keep-vertices", "2-"},
                                                                               {"simplify", "true"}}))
                                      .data),
                 "b,c: b>c | label: Bo,Cy | age: 2,3");

        const std::string ofPandas = m_scratch.write("nodes.csv", ",id,name\n0,1,one\n1,0,zero\n").string();
        QCOMPARE(contentsOfGraph(*pipeline::prepare(m_scratch.load("e.csv", "source,target\n0,1\n"),
                                                    pipeline::stepsIn({{"vertex-sheet", ofPandas}}))
                                      .data),
                 "0,1: 0>1 | name: zero,one | label: zero,one");
    }

private:
    Scratch m_scratch;
};

SPECTAU_TEST(GraphsTest)

} // namespace spectau::test

#include "graphs_test.moc"
