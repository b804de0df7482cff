#include "analyses/common/device_survey.h"
#include "analyses/cube/misfit.h"
#include "support/devices.h"
#include "support/registry.h"

#include <numeric>

namespace spectau::test {

/// The passes over the data that a GPU takes from the host.
class DevicePassesTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data()
    {
        QTest::addColumn<Shape>("sizes");
        QTest::newRow("one cell") << Shape{1, 1};
        QTest::newRow("wider than a group") << Shape{19, 131};
        QTest::newRow("several slices") << Shape{4111, 5};
    }

    void aSurveyMatchesPlainLoops()
    {
        QFETCH_GLOBAL(Shape, sizes);
        const std::vector<double> drawn = withGaps(randomValues(elementCount(sizes), 1, -1, 3), 0.05);
        const std::vector<float> values(drawn.begin(), drawn.end());
        const std::vector<double> centres = randomValues(sizes[1], 2);
        const std::vector<double> zeros(sizes[1]);
        ColumnSurvey expected{
            zeros, zeros, zeros, zeros, zeros, std::vector(sizes[1], HUGE_VAL), std::vector(sizes[1], -HUGE_VAL)};
        for (std::size_t i = 0; i < values.size(); ++i) {
            const std::size_t j = i % sizes[1];
            const double value = values[i];
            if (std::isnan(value))
                continue;
            expected.sums[j] += value - centres[j];
            expected.squares[j] += (value - centres[j]) * (value - centres[j]);
            expected.counts[j] += 1;
            (value < 0 ? expected.negatives : expected.positives)[j] += 1;
            expected.lows[j] = std::min(expected.lows[j], value);
            expected.highs[j] = std::max(expected.highs[j], value);
        }
        const ColumnSurvey survey =
            ColumnSurvey::onDevices(Array(values, sizes), m_run, centres).value_or(ColumnSurvey());
        QCOMPARE_LT(relativeDistance(survey.sums, expected.sums), 2e-7);
        QCOMPARE_LT(relativeDistance(survey.squares, expected.squares), 4e-7);
        for (const auto field : {&ColumnSurvey::counts, &ColumnSurvey::negatives, &ColumnSurvey::positives,
                                 &ColumnSurvey::lows, &ColumnSurvey::highs})
            QCOMPARE(survey.*field, expected.*field);
    }

    void valuesWhoseSquaresOverflowAreLeftToTheHost()
    {
        QFETCH_GLOBAL(Shape, sizes);
        QVERIFY(!ColumnSurvey::onDevices(Array(std::vector(elementCount(sizes), 1e25F), sizes), m_run));
    }

    void aMisfitMatchesPlainLoops()
    {
        QFETCH_GLOBAL(Shape, sizes);
        constexpr std::size_t rank = 5;
        const auto [pixels, bands] = std::pair(sizes[0], sizes[1]);
        const cube::Model model{sizes, Array(randomValues(pixels * rank, 3, 0, 1e-6), {pixels, rank}),
                                randomValues(rank * bands, 4, 0, 1e9), randomValues(bands, 5, 0, 100)};
        const std::vector<double> fitted = model.values().toVector();
        std::vector<double> values = withGaps(randomValues(fitted.size(), 6, -50, 50), 0.01);
        std::ranges::transform(values, fitted, values.begin(),
                               [](double noise, double fit) { return float(fit + noise); });

        std::vector<double> ofBands(bands);
        std::vector<double> ofPixels;
        double angles = 0;
        for (std::size_t p = 0; p < pixels; ++p) {
            std::array<double, 5> sums{}; // Of e e, 1, x y, x x and y y.
            for (std::size_t k = 0; k < bands; ++k) {
                const auto [x, y] = std::pair(values[p * bands + k], fitted[p * bands + k]);
                if (std::isnan(x))
                    continue;
                ofBands[k] += (x - y) * (x - y);
                std::ranges::transform(sums, std::array{(x - y) * (x - y), 1.0, x * y, x * x, y * y}, sums.begin(),
                                       std::plus());
            }
            ofPixels.push_back(std::sqrt(sums[0] / sums[1]));
            angles += std::acos(std::min(sums[2] / std::sqrt(sums[3] * sums[4]), 1.0));
        }
        for (const Array& stored :
             {Array(values, sizes), Array(std::vector<float>(values.begin(), values.end()), sizes)}) {
            const cube::Misfit misfit = cube::Misfit::of(stored, model, {}, m_run);
            QVERIFY(m_devices.cut(1).front().session.hasWorked());
            QCOMPARE_LT(relativeDistance(misfit.squaresOfBands, ofBands), 1e-4);
            QCOMPARE_LT(relativeDistance({misfit.errorsOfPixels.begin(), misfit.errorsOfPixels.end()}, ofPixels), 1e-4);
            QCOMPARE_LT(std::abs(misfit.angles - angles) / double(pixels), 2e-5);
            QCOMPARE(misfit.spectra, double(pixels));
            QCOMPARE(std::reduce(misfit.countsOfBands.begin(), misfit.countsOfBands.end()),
                     double(std::ranges::count_if(values, [](double x) { return !std::isnan(x); })));
        }
    }

private:
    device::DeviceGroup m_devices{{.kernels = device::Kernels::Gpu}};
    Run m_run{m_devices, {}};
};

SPECTAU_TEST(DevicePassesTest)

} // namespace spectau::test

#include "device_passes_test.moc"
