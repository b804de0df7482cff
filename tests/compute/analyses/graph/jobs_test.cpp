// Direction and weights, data on the vertices and edges, statistics, and graphs that are made from graphs.

#include "analyses/graph/arrangements.h"
#include "base/text.h"
#include "pipeline/questions.h"
#include "pipeline/recipe.h"
#include "support/devices.h"
#include "support/files.h"
#include "support/graphs.h"
#include "support/registry.h"

#include <numeric>

namespace spectau::test {
namespace {

using Column = std::vector<double>;

constexpr const char* withColumns = R"(#pragma spectau reduce sum
#pragma spectau column log2_FC
#pragma spectau edgecolumn km
#pragma spectau output own reach
typedef struct { real own, reach, around; } Vertex;
typedef real4 Gather;
Gather identity(void) { return 0; }
int init(Ctx c, uint id, Vertex* v) { v->own = column_log2_FC(c, id); return SIGNAL; }
Gather gather(Ctx c, const Vertex* self, const Vertex* other, const Edge* e)
{
    return (real4)(isnan(other->own) ? 0 : other->own * e->km, e->km, 0, 0);
}
int apply(Ctx c, uint id, Vertex* v, Gather g) { v->around = g.x; v->reach = g.y; return 0; }
real value(const Vertex* v) { return v->around; }
)";

std::string warningsOf(const Result& result)
{
    std::string all;
    for (const Message& warning : result.warnings)
        all += warning.text();
    return all;
}

} // namespace

class GraphJobsTest : public QObject {
    Q_OBJECT

    pipeline::AnalysisRecord run(const std::string& text, const Settings& parameters, const Settings& options = {},
                                 const Settings& steps = {}, const std::string& name = "edges.csv")
    {
        return pipeline::run({{m_scratch.write(name, text), options}, pipeline::stepsIn(steps), "graph", parameters},
                             currentDeviceOptions(), {.allowsProgram = [](const std::string&) { return true; }});
    }

    Column values(const std::string& text, const Settings& parameters, const Settings& steps = {})
    {
        return run(text, parameters, {{"undirected", "true"}}, steps).result.table("vertices").column("value");
    }

    std::string errorOf(const std::function<void()>& action)
    {
        try {
            action();
        } catch (const Error& error) {
            return error.what();
        }
        return "no error";
    }

    Scratch m_scratch;

private slots:
    void initTestCase_data() { addDeviceRows(); }

    void theEdgesAreEvidenceOfDirection()
    {
        const auto questionsOn = [&](const std::string& rows, const Settings& options = {}) {
            const pipeline::Loaded loaded =
                pipeline::load({m_scratch.write("e.csv", "source,target\n" + rows), options}, {});
            return pipeline::questionsOn(loaded, *loaded.data);
        };
        QVERIFY(contains(questionsOn("a,b\na,c\nb,c\nc,c\n").at(0).evidence, "no cycle"));
        QVERIFY(contains(questionsOn("a,b\nb,c\nc,a\n").at(0).evidence, "each pair once"));
        QVERIFY(questionsOn("a,b\nb,a\nb,c\nc,b\n").at(0).answers[0].options.contains("pairs-once"));
        QVERIFY(questionsOn("a,b\nb,a\nb,c\n").empty());
        QVERIFY(questionsOn("a,b\na,c\n", {{"directed", "true"}}).empty());

        const std::string sorted = "source,target\na,b\na,c\nb,c\n";
        QVERIFY(contains(warningsOf(run(sorted, {{"algorithm", "pagerank"}}).result), "probably undirected"));
        QCOMPARE(warningsOf(run(sorted, {{"algorithm", "louvain"}}).result), "");
        QCOMPARE(warningsOf(run(sorted, {{"algorithm", "pagerank"}}, {{"directed", "true"}}).result), "");
    }

    void aPairThatIsListedBothWaysCanCountOnce()
    {
        const Result result = run("source,target,weight\na,b,2\nb,a,4\nb,c,5\nb,c,1\nc,b,5\nc,c,1\n",
                                  {{"algorithm", "degree"}}, {{"pairs-once", "true"}})
                                  .result;
        QCOMPARE(result.table("vertices").column("value"), (Column{1, 3, 4}));
        QCOMPARE(result.table("vertices").column("strength"), (Column{3, 9, 8}));
    }

    void aWeightIsTakenForWhatItIs()
    {
        const std::string rows = "\na,b,1\nb,c,1\na,c,4\n";
        const Settings paths{{"algorithm", "sssp"}, {"source", "a"}};
        Settings inverted = paths;
        inverted["invert-weights"] = "true";
        QCOMPARE(values("from,to,Distance (km)" + rows, paths), (Column{0, 1, 2}));
        QCOMPARE(values("from,to,distance" + rows, paths, {{"weights", "none"}}), (Column{0, 1, 1}));
        QCOMPARE(values("from,to,score" + rows, paths, {{"weights", "score"}}), (Column{0, 1, 1}));
        QCOMPARE(values("from,to,score" + rows, inverted, {{"weights", "score"}}), (Column{0, 1, 0.25}));
        QCOMPARE(values("from,to,score" + rows, paths, {{"weights", "score"}, {"weights-are", "lengths"}}),
                 (Column{0, 1, 2}));
        QCOMPARE(values("from,to,weight" + rows, {{"algorithm", "betweenness"}}), (Column{0, 0, 0}));
        QCOMPARE(values("from,to,weight" + rows, {{"algorithm", "betweenness"}}, {{"weights-are", "lengths"}}),
                 (Column{0, 1, 0}));

        const std::string roads = "p sp 3 6\na 1 2 1\na 2 1 1\na 2 3 1\na 3 2 1\na 1 3 9\na 3 1 9\n";
        const Result ranks = run(roads, {{"algorithm", "pagerank"}}, {}, {}, "roads.gr").result;
        QCOMPARE_LT(relativeDistance(ranks.table("vertices").column("value"), Column(3, 1.0 / 3)), 1e-6);
        QVERIFY(contains(warningsOf(ranks), "--invert-weights"));
        const Result near =
            run(roads, {{"algorithm", "pagerank"}, {"invert-weights", "true"}}, {}, {}, "roads.gr").result;
        QCOMPARE(textOf(near.summary, "top"), "2");
    }

    void edgesKeepTheirTypes()
    {
        for (const auto& [name, text] :
             {std::pair("t.csv", "source,interaction,target\na,binds,b\nb,cuts,c\na,binds,c\n"),
              {"t.sif", "a binds b\nb cuts c\na binds c\n"}}) {
            const pipeline::Loaded loaded = pipeline::load({m_scratch.write(name, text)}, {});
            const Graph part = std::get<Graph>(*loaded.data).subgraph({1, 2});
            QCOMPARE(part.edges().types.size(), 1U);
            QCOMPARE(part.edges().types.begin()->second.labels().toVector(), std::vector<std::string>{"cuts"});
        }
    }

    void aProgramReadsColumnsAndWritesSeveral()
    {
        const std::string edges = "from,to,km,road\na,b,2,x\nb,c,3,x\nc,d,5,y\nb,d,7,x\n";
        const auto sheet = [&](const std::string& text) {
            return Settings{{"vertex-sheet", m_scratch.write("v.csv", text).string()}};
        };
        const auto runWith = [&](const Settings& steps, const std::string& assignments = {}) {
            return run(edges, {{"algorithm", "program"}, {"program-text", withColumns}, {"param", assignments}},
                       {{"undirected", "true"}}, steps)
                .result;
        };
        const Settings joined = sheet("gene,log2 FC,kind\nd,-1,up\nb,10,up\na,1,down\n");
        const Table table = runWith(joined).table("vertices");
        QCOMPARE(table.column("value"), (Column{20, 2 - 7, 30 - 5, 70}));
        QCOMPARE(table.column("reach"), (Column{2, 12, 8, 12}));
        QVERIFY(std::isnan(table.column("own")[2]));
        QCOMPARE(runWith(joined, "log2_FC=degree").table("vertices").column("own"), (Column{1, 3, 2, 2}));
        QVERIFY(contains(errorOf([&] { runWith({}); }), "no column 'log2_FC'"));
        QVERIFY(contains(errorOf([&] { runWith(joined, "log2_FC=kind"); }), "'kind' of the vertices is not numeric"));
        QVERIFY(contains(errorOf([&] { runWith(joined, "km=road"); }), "'road' of the edges is not numeric"));
        QVERIFY(contains(errorOf([&] { runWith(sheet("gene,log2 FC\nx,1\ny,2\n")); }), "no column of v.csv"));
    }

    void aSheetGivesTheSameColumnHoweverItIsSaved()
    {
        const auto diffused = [&](const std::string& sheet) {
            return run("from,to\na,b\nb,c\nc,d\n", {{"algorithm", "diffusion"}}, {{"undirected", "true"}},
                       {{"vertex-sheet", m_scratch.write("v.csv", sheet).string()}})
                .result.table("vertices")
                .column("value");
        };
        const auto withCell = [](const std::string& cell) {
            return "id,change,p\na,0.5,0.1\nb," + cell + ",0.2\nc,-1.25,0.3\nd,2,0.4\n";
        };
        const Column clean = diffused(withCell(""));
        QCOMPARE_LT(std::abs(std::reduce(clean.begin(), clean.end()) - 1.25), 1e-5);
        for (const char* missing : {"NA", "#N/A", "#DIV/0!", "n.d.", "None"})
            QCOMPARE(diffused(withCell(missing)), clean);
        QCOMPARE(diffused("id;change;p\na;0,5;0,1\nb;#NV;0,2\nc;-1,25;0,3\nd;2;0,4\n"), clean);
        QCOMPARE(diffused("id\tchange\tp\na\t0,5\t0,1\nb\t\t0,2\nc\t−1,25\t0,3\nd\t2\t0,4\n"), clean);
        QVERIFY(contains(errorOf([&] { diffused(withCell("failed")); }), "'change' of the vertices is not numeric"));
        QVERIFY(contains(errorOf([&] { diffused(withCell("Inf")); }), "'change' is infinite"));
        QVERIFY(contains(errorOf([&] { diffused("id\treads\na\t1,234\nb\t987\nc\t12,500\nd\t2\n"); }), "'1,234'"));
    }

    void aSheetOfTwoColumnsKeepsItsHeadingUnderATitle()
    {
        for (const std::string head : {"id,fc\n", "fc\n", ",fc\n", "Run 2,\nid,fc\n", "Run 2\nOf May\nid,fc\n"}) {
            const Settings steps{{"vertex-sheet", m_scratch.write("v.csv", head + "a,1\nb,2\nc,4\n").string()}};
            const Result result =
                run("from,to\na,b\nb,c\n", {{"algorithm", "diffusion"}, {"diffuse", "fc"}}, {}, steps).result;
            QCOMPARE(result.table("vertices").column("initial"), (Column{1, 2, 4}));
        }
    }

    void aLeadingXIsDroppedOnlyWhereRMayHavePutIt()
    {
        const auto joined = [&](const std::string& sheet) {
            return run("from,to\n10,20\n20,30\n", {{"algorithm", "degree"}}, {{"undirected", "true"}},
                       {{"vertex-sheet", m_scratch.write("v.csv", sheet).string()}})
                .result;
        };
        QVERIFY(contains(warningsOf(joined("code,kind\nX10,a\nX20,b\nX30,a\n")), "X10 for 10"));
        QVERIFY(contains(errorOf([&] { joined("code,kind\nX10,a\nX20,b\n00M,a\n"); }), "no column of v.csv"));
    }

    void aProjectionAssumesNoDirection()
    {
        const auto assumesDirection = [&](const Settings& steps) {
            const auto record = run("from,to\na,x\nb,x\nb,y\n", {{"algorithm", "degree"}}, {}, steps);
            return std::ranges::count(record.input.assumptions, "undirected", &Message::parameter) > 0;
        };
        QVERIFY(assumesDirection({}));
        QVERIFY(!assumesDirection({{"project-onto", "first"}}));
    }

    void hitsSettlesOnADenseGraph()
    {
        const Result result = analyse("graph", graphOf(61, randomEdges(61, 2000, 6, 1), true), {{"algorithm", "hits"}});
        QCOMPARE_LT(numberOf(result.summary, "iterations"), 60);
    }

    void diffusionSolvesTheWalkWithRestart()
    {
        constexpr std::size_t n = 67;
        const Arcs arcs = randomEdges(n, 120, 4, 1);
        const Column start = withGaps(randomValues(n, 5, -2, 2), 0.3);
        const auto diffused = [&](const std::function<double(double)>& heatOf) {
            Column out(n), heat(n);
            for (const reference::Arc& arc : arcs)
                out[arc.from] += arc.weight;
            for (int step = 0; step < 200; ++step) {
                Column next(n);
                for (std::size_t v = 0; v < n; ++v)
                    next[v] = 0.3 * (std::isnan(start[v]) ? 0 : heatOf(start[v])) + (out[v] == 0 ? 0.7 * heat[v] : 0);
                for (const reference::Arc& arc : arcs)
                    next[arc.to] += 0.7 * heat[arc.from] * arc.weight / out[arc.from];
                heat = next;
            }
            return heat;
        };
        const Graph graph = graphOf(n, arcs, true).withAnnotations({{"fc", Labels::ofValues(start)}});
        const Table found = analyse("graph", graph, {{"algorithm", "diffusion"}, {"diffuse", "FC"}, {"restart", "0.3"}})
                                .table("vertices");
        const Column heat = diffused([](double value) { return value; });
        const Column mass = diffused([](double) { return 1; });
        QCOMPARE_LT(relativeDistance(found.column("value"), heat), 2e-6);
        for (std::size_t v = 0; v < n; ++v)
            QVERIFY(mass[v] == 0 ? std::isnan(found.column("mean")[v])
                                 : std::abs(found.column("mean")[v] - heat[v] / mass[v]) < 1e-4);
    }

    void theDiffusedMeanSettlesFarFromAnyValue()
    {
        constexpr std::size_t n = 61;
        Arcs arcs;
        for (std::uint32_t v = 1; v < n; ++v)
            arcs.push_back({v - 1, v, 1});
        Column start(n, missingValue);
        start.front() = 1;
        start.back() = 3;
        const Graph chain = graphOf(n, arcs, false).withAnnotations({{"fc", Labels::ofValues(start)}});
        const Column means =
            analyse("graph", chain, {{"algorithm", "diffusion"}, {"diffuse", "fc"}}).table("vertices").column("mean");
        // Along a chain, what arrives falls by 2 - √3 with each hop.
        for (std::size_t v = 25; v <= 35; ++v) {
            const double odds = std::pow(2 - std::sqrt(3), 60 - 2 * double(v));
            COMPARE_NEAR(means[v], (1 + 3 * odds) / (1 + odds), 1e-4);
        }
    }

    void hubsAndAuthoritiesAreTheSingularVectors()
    {
        constexpr std::size_t n = 41;
        const Arcs arcs = randomEdges(n, 150, 6, 1);
        Column hubs(n, 1), authorities;
        for (int step = 0; step < 500; ++step) {
            authorities.assign(n, 0);
            for (const reference::Arc& arc : arcs)
                authorities[arc.to] += arc.weight * hubs[arc.from];
            hubs.assign(n, 0);
            for (const reference::Arc& arc : arcs)
                hubs[arc.from] += arc.weight * authorities[arc.to];
            for (Column* scores : {&hubs, &authorities})
                std::ranges::transform(*scores, scores->begin(),
                                       [top = std::ranges::max(*scores)](double x) { return x / top; });
        }
        const Table found = analyse("graph", graphOf(n, arcs, true), {{"algorithm", "hits"}}).table("vertices");
        QCOMPARE_LT(relativeDistance(found.column("value"), authorities), 1e-4);
        QCOMPARE_LT(relativeDistance(found.column("hub"), hubs), 1e-4);
    }

    void theStatisticsOfAStarAndAPair()
    {
        const std::string edges = "from,to\nh,a\nh,b\nh,c\nh,c\nx,y\n";
        const Result result =
            run(edges, {{"algorithm", "statistics"}}, {{"undirected", "true"}}, {{"simplify", "true"}}).result;
        QCOMPARE(numberOf(result.summary, "diameter"), 2);
        QCOMPARE(numberOf(result.summary, "mean_path"), 10.0 / 7);
        QCOMPARE(numberOf(result.summary, "assortativity"), -0.6);
        QCOMPARE(result.table("path_lengths").column("pairs"), (Column{4, 3}));
        QCOMPARE(result.table("vertices").column("betweenness"), (Column{3, 0, 0, 0, 0, 0}));
        QCOMPARE(result.table("vertices").column("pagerank"),
                 values(edges, {{"algorithm", "pagerank"}}, {{"simplify", "true"}}));
        const Result sampled = run(edges, {{"algorithm", "statistics"}, {"samples", "3"}}).result;
        QVERIFY(contains(warningsOf(sampled), "estimated from 3 of the 6"));
        QCOMPARE(run(edges, {{"algorithm", "edge-betweenness"}}, {{"undirected", "true"}})
                     .result.table("edges")
                     .column("value"),
                 (Column{3, 3, 1.5, 1.5, 1}));
    }

    void communitiesAndModesMakeGraphs()
    {
        const pipeline::AnalysisRecord record =
            run("from,to,weight\na,b,5\nb,c,5\nc,a,5\nd,c,1\nb,e,2\nd,e,9\nd,d,1\n", {{"algorithm", "louvain"}});
        const pipeline::Loaded fed = pipeline::tableOf(record, "links");
        const auto& communities = std::get<Graph>(*fed.data);
        QCOMPARE(communities.edges().weights, Column{3});
        QCOMPARE(communities.annotation("members")->toVector(), (std::vector<std::string>{"3", "2"}));
        QCOMPARE(communities.annotation("inner_weight")->toVector(), (std::vector<std::string>{"15", "10"}));

        const std::string attendance = "from,to\nann,x\nann,y\nbo,x\nbo,y\ncy,y\ncy,y\n";
        const auto strengthsIn = [&](const std::string& text, const char* mode) {
            return run(text, {{"algorithm", "degree"}}, {}, {{"project-onto", mode}})
                .result.table("vertices")
                .column("strength");
        };
        QCOMPARE(strengthsIn(attendance, "first"), (Column{3, 3, 2}));
        QCOMPARE(strengthsIn(attendance, "second"), (Column{2, 2}));
        QVERIFY(contains(errorOf([&] { strengthsIn(attendance + "x,y\n", "first"); }), "not a two-mode graph"));
    }

    void arrangementsKeepTheirRules()
    {
        Arcs edges = randomEdges(50, 90, 8);
        std::erase_if(edges, [](const reference::Arc& arc) { return arc.from >= arc.to; });
        const graph::Positions layers = graph::inLayers(graphOf(50, edges, true));
        for (const reference::Arc& arc : edges)
            QCOMPARE_GT(layers.y[arc.from], layers.y[arc.to]);
        const graph::Positions circle = graph::onCircle(graphOf(50, edges, true));
        const graph::Positions turned = graph::transformed(circle, 2, 90);
        for (std::size_t v = 0; v < 50; ++v) {
            QCOMPARE(std::hypot(circle.x[v], circle.y[v]), std::hypot(circle.x[0], circle.y[0]));
            QCOMPARE_LT(std::hypot(turned.x[v] + 2 * circle.y[v], turned.y[v] - 2 * circle.x[v]), 1e-9);
        }
    }

    void isolatedVerticesDoNotTakeThePage()
    {
        const Graph graph = graphOf(2100, plantedEdges(2, 50, 20), false);
        const Table places = analyse("graph", graph, {{"algorithm", "layout"}, {"iterations", "30"}}).table("vertices");
        const Column x = places.column("x");
        const auto widthOf = [](std::span<const double> some) {
            return std::ranges::max(some) - std::ranges::min(some);
        };
        QCOMPARE_GT(widthOf(std::span(x).first(100)), 0.7 * widthOf(x));
    }
};

SPECTAU_TEST(GraphJobsTest)

} // namespace spectau::test

#include "jobs_test.moc"
