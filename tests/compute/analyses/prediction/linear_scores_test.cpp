#include "analyses/prediction/linear_scores.h"
#include "support/devices.h"
#include "support/registry.h"

namespace spectau::test {

class LinearScoresTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { addDeviceRows(); }

    void scoresMatchPlainLoops_data()
    {
        QTest::addColumn<Shape>("sizes"); // Rows, bands and scores.
        QTest::newRow("one band") << Shape{3, 1, 1};
        QTest::newRow("fewer bands than lanes") << Shape{37, 7, 4};
        QTest::newRow("three rounds of scores") << Shape{53, 131, 9};
        QTest::newRow("many tiles") << Shape{isSimulated() ? 301U : 70001U, 35, 5};
    }

    void scoresMatchPlainLoops()
    {
        QFETCH(Shape, sizes);
        const std::size_t rows = sizes[0], bands = sizes[1], count = sizes[2];
        std::vector<double> values = randomValues(rows * bands, 1, 100, 300);
        prediction::LinearModel model{.centres = randomValues(bands, 2, 150, 250), .offsets = randomValues(count, 3)};
        for (std::size_t c = 0; c < count; ++c)
            model.weights.push_back(randomValues(bands, 4 + c, -1, 1));
        // A band that the model leaves out may hold anything.
        if (bands > 1)
            model.centres[1] = values[1] = missingValue;

        std::vector<double> scores(rows * count), lengths(rows);
        for (std::size_t i = 0; i < rows; ++i) {
            std::ranges::copy(model.offsets, scores.begin() + std::ptrdiff_t(i * count));
            for (std::size_t k = 0; k < bands; k += k == 0 ? 2 : 1) {
                const double centred = values[i * bands + k] - model.centres[k];
                lengths[i] += centred * centred;
                for (std::size_t c = 0; c < count; ++c)
                    scores[i * count + c] += centred * model.weights[c][k];
            }
        }

        std::vector<double> foundScores(scores.size()), foundLengths(rows);
        device::DeviceGroup devices = currentDevices();
        spectau::Run run(devices, {});
        model.forEachRow(Array(values, {rows, bands}), run, [&](std::size_t i, std::span<const double> found) {
            std::ranges::copy(found.first(count), foundScores.begin() + std::ptrdiff_t(i * count));
            foundLengths[i] = found[count];
        });
        QCOMPARE_LT(relativeDistance(foundScores, scores), 2e-6);
        QCOMPARE_LT(relativeDistance(foundLengths, lengths), 2e-6);
    }
};

SPECTAU_TEST(LinearScoresTest)

} // namespace spectau::test

#include "linear_scores_test.moc"
