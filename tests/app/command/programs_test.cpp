#include "support/registry.h"
#include "support/shell.h"

namespace spectau::test {

class ProgramsTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        m_scratch.write("roads.csv", "# Directed\nsource,target,weight\na,b,5\nb,c,3\na,c,1\nd,a,9\n");
        m_scratch.write("scaled.cl", R"(#pragma spectau gather in
#pragma spectau reduce sum
#pragma spectau param real factor
#pragma spectau param int offset 100
typedef real Vertex;
typedef real Gather;
Gather identity(void) { return 0; }
int init(Ctx c, uint id, Vertex* v) { return STAY; }
Gather gather(Ctx c, const Vertex* self, const Vertex* other, const Edge* e) { return e->weight; }
int apply(Ctx c, uint id, Vertex* v, Gather g) { *v = c->factor * g + c->offset; return 0; }
real value(const Vertex* v) { return *v; }
)");
    }

    void aProgramTakesItsParameters()
    {
        QCOMPARE(graph("--program scaled.cl --param factor=2 --param offset=1 --out one").errors, "");
        QCOMPARE(contentOf(m_scratch.path("one/vertices.csv")), "id,value\na,19\nb,11\nc,9\nd,1\n");
        QCOMPARE(graph("--program widest-path --source a --out two").errors, "");
        QCOMPARE(contentOf(m_scratch.path("two/vertices.csv")), "id,value\na,inf\nb,5\nc,3\nd,0\n");
        VERIFY_CONTAINS(graph("--program scaled.cl").errors, "--param factor=VALUE");
        VERIFY_CONTAINS(graph("--program scaled.cl --param factor=1 --param size=2").errors, "no parameter 'size'");
        VERIFY_CONTAINS(graph("--program scaled.cl --param factor=1 --param offset=0.5").errors, "whole number");
    }

    void oneSignalEndsAProgramThatNeverDoes()
    {
        QString text = contentOf(m_scratch.path("scaled.cl"));
        m_scratch.write("endless.cl", text.replace("return 0; }\nreal value",
                                                   "for (volatile int i = 0; i < 1;) {} return 0; }\nreal value")
                                          .toStdString());
        QCOMPARE(
            runLine(
                m_scratch,
                "timeout --preserve-status -k 60 4 spectau-cli graph roads.csv --program endless.cl --param factor=1")
                .status,
            130);
    }

    void aCompilerErrorNamesTheUsersLine()
    {
        m_scratch.write("bad.cl", contentOf(m_scratch.path("scaled.cl")).replace("e->weight", "e->wait").toStdString());
        const Exit exit = graph("--program bad.cl --param factor=1");
        QCOMPARE(exit.status, 1);
        VERIFY_CONTAINS(exit.errors, "bad.cl, line 9");
        VERIFY_CONTAINS(exit.errors, "wait");
    }

    void aProjectsProgramRunsOnlyWhenAllowed()
    {
        m_scratch.write("gone.cl", contentOf(m_scratch.path("scaled.cl")).toStdString());
        QCOMPARE(graph("--program gone.cl --param factor=2 --save-project p.spectau --out first").errors, "");
        std::filesystem::remove(m_scratch.path("gone.cl"));
        const Exit refused = runLine(m_scratch, "spectau-cli run p.spectau --out refused");
        QCOMPARE(refused.status, 1);
        VERIFY_CONTAINS(refused.errors, "--allow-programs");
        QVERIFY(!std::filesystem::exists(m_scratch.path("refused/1/vertices.csv")));
        QCOMPARE(runLine(m_scratch, "spectau-cli run p.spectau --allow-programs --out again").errors, "");
        QCOMPARE(contentOf(m_scratch.path("again/1/vertices.csv")), contentOf(m_scratch.path("first/vertices.csv")));
    }

    void theDrawingIsTheFigure()
    {
        QCOMPARE(graph("--algorithm louvain --plot drawing.svg").errors, "");
        const QByteArray svg = contentOf(m_scratch.path("drawing.svg"));
        QVERIFY(svg.contains(">Community<") && svg.contains(">d<") && svg.contains(">Weight:<"));
    }

private:
    [[nodiscard]] Exit graph(const QString& flags) const
    {
        return runLine(m_scratch, "spectau-cli graph roads.csv " + flags);
    }

    Scratch m_scratch;
};

SPECTAU_TEST(ProgramsTest)

} // namespace spectau::test

#include "programs_test.moc"
