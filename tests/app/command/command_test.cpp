#include "pipeline/examples/examples.h"
#include "support/registry.h"
#include "support/shell.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
#include <QXmlStreamReader>

#include <csignal>

namespace spectau::test {

class CommandTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        QCOMPARE(run({"examples", "."}).status, 0);
        m_scratch.write("empty.csv", "");
        m_scratch.write("sly.csv", "id,<b>a</b>,b & c,d\n=cmd(),1,2,4\n<script>,2,1,3\nz,5,5,1\ny,0,7,7\n");
    }

    void everyExampleGivesTablesAndJson()
    {
        for (const examples::Example& example : examples::all()) {
            QStringList arguments{QString::fromStdString(example.analysis),
                                  QString::fromStdString(example.file),
                                  "--json",
                                  "--out",
                                  QString::fromStdString(example.analysis),
                                  "--seed",
                                  "2"};
            for (const auto& [name, value] : example.parameters)
                arguments << QString::fromStdString(fmt::format("--{}={}", name, value));
            const Exit record = run(arguments);
            QCOMPARE(record.errors, "");
            QCOMPARE(record.out, contentOf(m_scratch.path(example.analysis + "/result.json")));
            const QJsonObject json = QJsonDocument::fromJson(record.out).object();
            QCOMPARE(json["schema"].toInt(), 1);
            QCOMPARE(json["analysis"].toString(), arguments[0]);
            QCOMPARE(json["devices"].toArray().size(), 1);
            QVERIFY(json["seconds"].toObject()["compute"].toDouble() > 0);
        }
        for (const auto& [file, header] : std::map<std::string, QByteArray>{
                 {"ntf/spectra", "band,wavelength,c1,c2,c3,c4,c5\n"},
                 {"ntf/weights", "component,weight\n"},
                 {"cluster/assignments", "id,cluster\n"},
                 {"cluster/centroids", "cluster,WT 0 min,"},
                 {"graph/vertices", "id,value\n"},
                 {"stability/deviations", "stat,tau,m,n,deviation,lower,upper,alpha,edf"}})
            QCOMPARE(contentOf(m_scratch.path(file + ".csv")).left(header.size()), header);
    }

    void theLastOfARepeatedFlagWins()
    {
        const Exit record = run({"graph", "synthetic-proteins.csv", "--algorithm", "bfs", "--undirected", "--directed",
                                 "--algorithm", "components", "--json"});
        const QJsonObject json = QJsonDocument::fromJson(record.out).object();
        QCOMPARE(json["parameters"].toObject()["algorithm"].toString(), "components");
        QVERIFY(json["input"].toObject()["options"].toObject()["directed"].toBool());
    }

    void figuresAndReportsKeepTextAsText()
    {
        for (const char* name : {"p.png", "p.pdf", "p.svg"})
            QCOMPARE(run({"pca", "sly.csv", "--components", "2", "--plot", name, "--report",
                          name[2] == 's' ? "r.html" : "r.pdf", "--sections", "figure,tables,repeat", "--out", "sly"})
                         .status,
                     0);
        QVERIFY(contentOf(m_scratch.path("p.png")).startsWith("\x89PNG"));
        QVERIFY(contentOf(m_scratch.path("p.pdf")).startsWith("%PDF"));
        QVERIFY(contentOf(m_scratch.path("r.pdf")).startsWith("%PDF"));
        VERIFY_CONTAINS(contentOf(m_scratch.path("sly/scores.csv")), "\n'=cmd(),");

        QString texts;
        QXmlStreamReader svg(contentOf(m_scratch.path("p.svg")));
        while (!svg.atEnd())
            texts += svg.readNext() == QXmlStreamReader::Characters ? svg.text().toString() : "";
        QVERIFY2(!svg.hasError(), qPrintable(svg.errorString()));
        VERIFY_CONTAINS(texts.simplified(), "<script>");

        const QString html = contentOf(m_scratch.path("r.html"));
        QVERIFY(html.contains("&lt;script&gt;") && html.contains("data:image/svg+xml") &&
                html.contains("spectau-cli pca sly.csv --components 2"));
        QVERIFY(!html.contains("<script") && !html.contains("<b>") && !html.contains("http"));
    }

    void badInputGetsOneMessageAndItsStatus_data()
    {
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("message");
        QTest::newRow("info absent.csv") << 1 << "absent.csv: there is no such file";
        QTest::newRow("info empty.csv") << 1 << "empty.csv: the file is empty";
        QTest::newRow("stability synthetic-heat-shock.csv") << 1 << "looks like a table, not a clock record";
        QTest::newRow("graph synthetic-farmland.hdr --algorithm bfs") << 1 << "it is a cube, not a graph";
        QTest::newRow("pca synthetic-proteins.csv --components 2") << 1 << "it is a graph, not a table";
        QTest::newRow("info sly.csv --out empty.csv/x") << 1 << "the folder cannot be made";
        QTest::newRow("ntf absent.hdr --rank 0") << 2 << "--rank must be from 1 to 1024, not 0";
        QTest::newRow("ntf synthetic-farmland.hdr") << 2 << "--rank is needed";
        QTest::newRow("pca sly.csv --components 1 --plot x.bmp") << 2 << ".png or .svg or .pdf";
        QTest::newRow("pca sly.csv --rank 2") << 2 << "spectau-cli pca --help";
        QTest::newRow("factorise x") << 2 << "'factorise' is not a command";
        QTest::newRow("pca sly.csv --components 1 --device 99") << 3 << "there is no device 99";
    }

    void badInputGetsOneMessageAndItsStatus()
    {
        QFETCH(int, status);
        QFETCH(QString, message);
        const Exit record = run(QString(QTest::currentDataTag()).split(' '));
        VERIFY_CONTAINS(record.errors, message);
        QCOMPARE(record.errors.count('\n'), 1);
        QCOMPARE(record.out, "");
        QCOMPARE(record.status, status);
    }

    void withNoDeviceOnlyInfoWorks()
    {
        std::filesystem::create_directory(m_scratch.path("vendors"));
        QProcessEnvironment bare = QProcessEnvironment::systemEnvironment();
        bare.insert("OCL_ICD_VENDORS", QString::fromStdString(m_scratch.path("vendors")));
        bare.remove("OCL_ICD_FILENAMES");
        const Exit record = run({"pca", "sly.csv", "--components", "1"}, bare);
        QCOMPARE(record.status, 3);
        VERIFY_CONTAINS(record.errors, "pocl-opencl-icd");
        QCOMPARE(run({"devices"}, bare).status, 3);
        QCOMPARE(run({"info", "sly.csv"}, bare).status, 0);
    }

    void anInterruptEndsWith130AndWritesNothing()
    {
        QProcess process;
        process.setWorkingDirectory(QString::fromStdString(m_scratch.path()));
        process.start(SPECTAU_BIN "/spectau-cli", {"ntf", "synthetic-farmland.hdr", "--rank", "4", "--iterations",
                                                   "999999999", "--tolerance", "0", "--out", "never"});
        // Once OpenCL's threads are up, its driver has had its chance to replace the signal handlers.
        QTRY_VERIFY_WITH_TIMEOUT(QDir(QString("/proc/%1/task").arg(process.processId())).count() > 4, 60'000);
        kill(pid_t(process.processId()), SIGINT);
        QVERIFY(process.waitForFinished(60'000));
        QCOMPARE(process.exitCode(), 130);
        QVERIFY(!std::filesystem::exists(m_scratch.path("never")));
    }

private:
    [[nodiscard]] Exit run(const QStringList& arguments,
                           const QProcessEnvironment& environment = QProcessEnvironment::systemEnvironment()) const
    {
        return runIn(m_scratch, SPECTAU_BIN "/spectau-cli", arguments, environment);
    }

    Scratch m_scratch;
};

SPECTAU_TEST(CommandTest)

} // namespace spectau::test

#include "command_test.moc"
