#include "support/files.h"
#include "support/registry.h"
#include "support/shell.h"

#include <QJsonDocument>
#include <QJsonObject>

namespace spectau::test {

/// Classes, predictions and saved factors, from the examples to the files that a user gets.
class SpectralJobsTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { QCOMPARE(runLine(m_scratch, "spectau-cli examples .").status, 0); }

    void aRegionKeepsItsPixelsThroughACropAndBinning()
    {
        const QString command = "regions synthetic-seeds.hdr --regions 'a: 9-16 x 21-28' ";
        QCOMPARE(summaryOf(command + "--out whole")["pixels"].toInt(), 64);
        QCOMPARE(summaryOf(command + "--keep-rows 5-40 --keep-columns 11-50 --bin 2 --out binned")["pixels"].toInt(),
                 16);
        QCOMPARE_LT(relativeDistance(columnOf("binned/means.csv", "c1"), columnOf("whole/means.csv", "c1")), 1e-6);
    }

    void classesAreMappedExportedAndApplied()
    {
        for (const QString method : {"lda", "angle"}) {
            QCOMPARE_GT(summaryOf(m_classify + " --out classes --save-classes " + method + ".hdr --method " +
                                  method)["accuracy"]
                            .toDouble(),
                        0.95);
            VERIFY_CONTAINS(QString(contentOf(m_scratch.path(method.toStdString() + ".hdr"))), "wheat, oat, tray}");
            const std::vector<double> map = valuesOf(method.toStdString() + ".hdr");
            QCOMPARE(map.at(10 * 160 + 10), 1.0);
            QCOMPARE(map.at(10 * 160 + 50), 2.0);
            QCOMPARE(map.at(60 * 160 + 0), 3.0);
            (void)summaryOf("project synthetic-seeds.hdr --suggested --onto classes --out again");
            QCOMPARE(valuesOf("again/classes.npy"), valuesOf("classes/classes.npy"));
        }
    }

    void aClassOfTooFewPixelsIsNamed() { VERIFY_CONTAINS(errorOf(m_classify + " --regions 'speck: 1-2'"), "speck"); }

    void aModelBringsItsStepsAndPredictsWhatItFitted()
    {
        (void)summaryOf("pls synthetic-flour.csv --msc --savgol 9,2,1 --response protein --out protein");
        (void)summaryOf("project synthetic-flour.csv --onto protein --out same");
        QCOMPARE_LT(relativeDistance(columnOf("same/predictions.csv", "predicted"),
                                     columnOf("protein/predictions.csv", "fitted")),
                    1e-5);
        QCOMPARE_LT(summaryOf("project synthetic-flour-new.csv --onto protein")["rmsep"].toDouble(), 0.4);
    }

    void otherBandsAreRefusedUnlessInterpolated()
    {
        const auto write = [&](const char* name, int first, int step, int bands) {
            std::string text = "id,y";
            for (int k = 0; k < bands; ++k)
                text += fmt::format(",{} nm", first + k * step);
            for (int i = 0; i < 12; ++i) {
                text += fmt::format("\ns{},{}", i, i + 0.5);
                for (int k = 0; k < bands; ++k)
                    text += fmt::format(",{}", i * (first + k * step) / 100.0 + i * i % 5);
            }
            m_scratch.write(name, text);
        };
        write("rising.csv", 900, 4, 25);
        write("falling.csv", 1010, -3, 40);
        (void)summaryOf("pls rising.csv --savgol 5,2,1 --response y --components 1 --out slope");
        VERIFY_CONTAINS(errorOf("project falling.csv --onto slope"), "--interpolate");
        QCOMPARE_LT(summaryOf("project falling.csv --onto slope --interpolate")["rmsep"].toDouble(1), 1e-4);
    }

    void savedFactorsAreSmallAndOpenAsTheModel()
    {
        const QJsonObject summary =
            summaryOf("ntf synthetic-farmland.hdr --model nmf --rank 5 --save-factors farm.npz --save-model model.hdr");
        const auto sizeOf = [&](const char* name) { return double(std::filesystem::file_size(m_scratch.path(name))); };
        COMPARE_NEAR(summary["compression_bytes"].toDouble(), sizeOf("synthetic-farmland.img") / sizeOf("farm.npz"),
                     0.01);
        QCOMPARE_GT(summary["compression_bytes"].toDouble(), 5);
        QCOMPARE_LT(relativeDistance(valuesOf("farm.npz"), valuesOf("model.hdr")), 1e-3);
        const auto bandsIn = [&](const char* name) {
            return std::get<Tensor>(*pipeline::load({m_scratch.path(name)}).data).axes[2].coordinates;
        };
        QCOMPARE(bandsIn("farm.npz"), bandsIn("synthetic-farmland.hdr"));
    }

private:
    QJsonObject summaryOf(const QString& arguments)
    {
        const Exit exit = runLine(m_scratch, "spectau-cli " + arguments + " --json");
        if (exit.status != 0)
            throw std::runtime_error(exit.errors.toStdString());
        return QJsonDocument::fromJson(exit.out)["summary"].toObject();
    }

    QString errorOf(const QString& arguments)
    {
        const Exit exit = runLine(m_scratch, "spectau-cli " + arguments);
        return exit.status == 0 ? QString() : exit.errors;
    }

    std::vector<double> valuesOf(const std::string& file)
    {
        return std::visit(
            [](const auto& data) {
                if constexpr (requires { data.values.toVector(); })
                    return data.values.toVector();
                else
                    return std::vector<double>();
            },
            *pipeline::load({m_scratch.path(file)}).data);
    }

    std::vector<double> columnOf(const std::string& file, const std::string& name)
    {
        return std::get<Table>(*pipeline::load({m_scratch.path(file), {{"kind", "table"}, {"shape", "plain"}}}).data)
            .column(name);
    }

    Scratch m_scratch;
    QString m_classify = "classify synthetic-seeds.hdr --suggested --regions 'wheat: 8-14 x 8-14; wheat: 8-14 x 28-34; "
                         "oat: 8-14 x 49-53; oat: 8-14 x 68-74; tray: 20-22 x 1-60; tray: 100-102 x 101-160'";
};

SPECTAU_TEST(SpectralJobsTest)

} // namespace spectau::test

#include "spectral_jobs_test.moc"
