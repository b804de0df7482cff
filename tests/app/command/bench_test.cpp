#include "base/random.h"
#include "support/registry.h"
#include "support/serial_port.h"
#include "support/shell.h"

#include <QJsonDocument>
#include <QProcess>
#include <QRegularExpression>

namespace spectau::test {
namespace {

int samplesInResult(const std::filesystem::path& folder)
{
    return exists(folder / "result.json")
               ? QJsonDocument::fromJson(contentOf(folder / "result.json"))["summary"]["samples"].toInt()
               : 0;
}

} // namespace

class BenchTest : public QObject {
    Q_OBJECT

private slots:
    void aVerdictBecomesTheExitStatus()
    {
        const Scratch scratch;
        QCOMPARE(runLine(scratch, "spectau-cli noise a.txt --samples 1500 --white-pm 1e-8").status, 0);
        const auto statusOf = [&](const char* line) { return runLine(scratch, QString("spectau-cli ") + line).status; };
        QCOMPARE(statusOf("stability a.txt --mask g8273.2-a --require-pass"), 0);
        QCOMPARE(statusOf("stability a.txt --mask g8273.2-c"), 0);
        QCOMPARE(statusOf("stability a.txt --mask g8273.2-c --require-pass --out c --save-project c.spectau"), 4);
        QVERIFY(exists(scratch.path("c/requirements.csv")));
        QCOMPARE(statusOf("run c.spectau --require-pass"), 4);
        QCOMPARE(statusOf("stability a.txt --to 500 --mask g8273.2-a --require-pass"), 4);
        QCOMPARE(statusOf("spectrum a.txt --limit 0.1=-100,0.4=-100 --require-pass"), 4);
        QCOMPARE(statusOf("stability a.txt --require-pass"), 2);
    }

    void aSerialPortIsKeptOnDiskAndFollowed()
    {
        const Scratch scratch;
        SerialPort port;
        QProcess process;
        process.setWorkingDirectory(scratch.path().c_str());
        process.start(SPECTAU_BIN "/spectau-cli", {"stability", port.path().c_str(), "--follow", "--baud", "115200",
                                                   "--record-to", "kept.txt", "--out", "out"});
        QTRY_VERIFY_WITH_TIMEOUT(exists(scratch.path("kept.txt")), 30'000);
        QTest::qWait(200); // What comes at once is taken for the end of a line.
        port.send(0, 100);
        QTRY_COMPARE_WITH_TIMEOUT(samplesInResult(scratch.path("out")), 100, 60'000);
        port.send(100, 50);
        QTRY_COMPARE(contentOf(scratch.path("kept.txt")).count('\n'), 150);
        port.unplug();
        QVERIFY(process.waitForFinished(60'000));
        QCOMPARE(process.exitCode(), 0);
        QCOMPARE(samplesInResult(scratch.path("out")), 150);
        const SerialPort other;
        VERIFY_CONTAINS(runLine(scratch, "spectau-cli stability " + QString(other.path().c_str())).errors,
                        "record it with --follow");
    }

    void aPipeIsFollowedToItsEnd()
    {
        const Scratch scratch;
        const QString readings = "seq 200 | awk '{ print $1 * $1 % 17 * 1e-9 }'";
        const Exit piped = runLine(scratch, readings + " | spectau-cli stability - --follow --out out");
        QCOMPARE(piped.status, 0);
        QCOMPARE(samplesInResult(scratch.path("out")), 200);
        const QString kept = QRegularExpression("kept in (\\S+)").match(piped.errors).captured(1);
        QCOMPARE(contentOf(scratch.path(kept.toStdString())).count('\n'), 200);

        const QString named = "spectau-cli stability fifo --follow --record-to named.txt --out named";
        QCOMPARE(runLine(scratch, "mkfifo fifo; (" + readings + " > fifo &); " + named).status, 0);
        QCOMPARE(samplesInResult(scratch.path("named")), 200);
        VERIFY_CONTAINS(runLine(scratch, named).errors, "cannot be kept there");
        QCOMPARE(contentOf(scratch.path("named.txt")).count('\n'), 200);
    }

    void kalibrGetsSiUnits()
    {
        const Scratch scratch;
        Random random(1);
        std::string log = "time,gx,gy,ax\n";
        for (int i = 0; i < 20000; ++i) {
            const std::array noise{random.uniform(), 2 * random.uniform(), random.uniform()};
            log += fmt::format("{},{:.6f},{:.6f},{:.6f}\n", i / 200.0, noise[0], noise[1], noise[2]);
        }
        scratch.write("imu.csv", log);
        const QString command = "spectau-cli stability imu.csv --save-kalibr imu.yaml --gyro-unit deg/s";
        VERIFY_CONTAINS(runLine(scratch, command).errors, "give --accelerometer-unit");
        QCOMPARE(runLine(scratch, command + " --accelerometer-unit g").status, 0);
        const QString yaml = contentOf(scratch.path("imu.yaml"));
        const auto valueOf = [&](const QString& key) {
            return QRegularExpression(key + ": (\\S+)").match(yaml).captured(1).toDouble();
        };
        // A uniform number has the variance 1/12.
        COMPARE_NEAR(valueOf("gyroscope_noise_density"), 2 * 0.0174533 / std::sqrt(12 * 200), 0.03);
        COMPARE_NEAR(valueOf("accelerometer_noise_density"), 9.80665 / std::sqrt(12 * 200), 0.03);
        QCOMPARE_GT(valueOf("gyroscope_random_walk"), 0.0);
        QCOMPARE(valueOf("update_rate"), 200.0);
    }
};

SPECTAU_TEST(BenchTest)

} // namespace spectau::test

#include "bench_test.moc"
