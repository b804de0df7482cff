#include "support/devices.h"
#include "support/registry.h"

namespace spectau::test {
namespace {

constexpr const char* conversions = R"(
kernel void convert(global const Float64* in, ulong count, global float* terms, global Float64* back, global long* wholes)
{
    FOR_EACH(i, count) {
        terms[i] = termOfFloat64(in[i]);
        back[i] = toFloat64(fromFloat64(in[i]));
        wholes[i] = wholeOfFloat64(in[i]);
    }
})";

} // namespace

/// The paired floats of kernels/common/wide.cl.
class WideTest : public QObject {
    Q_OBJECT

private slots:
    void doublesKeepFourteenDigitsAndRoundAsOnTheHost()
    {
        std::vector<double> values{0,           1,           -1,          16'777'217,           -2'147'483'647,
                                   1 - 0x1p-40, 1 + 0x1p-24, 1 + 0x3p-24, 1 + 0x1p-24 + 0x1p-52};
        const std::size_t wholes = 5;
        for (const double power : randomValues(301, 1, -20, 30))
            values.push_back(std::pow(10, power) * (values.size() % 2 == 0 ? 1 : -1));
        const std::size_t finite = values.size();
        values.insert(values.end(), {HUGE_VAL, -HUGE_VAL, 1e300, 1e-300, missingValue});

        device::DeviceSession& session = m_devices.cut(1).front().session;
        const auto terms = session.allocate<float>(values.size());
        const auto back = session.allocate<double>(values.size());
        const auto whole = session.allocate<std::int64_t>(values.size());
        session.build({{"common/sums.cl"}, {}, conversions})
            .launch("convert", session.over(values.size()), session.share(SharedSpan<const double>(values)),
                    values.size(), terms, back, whole);
        const std::vector<float> rounded = terms.read();
        const std::vector<double> kept = back.read();
        for (std::size_t i = 0; i < finite; ++i) {
            QVERIFY(rounded[i] == float(values[i]));
            QCOMPARE_LE(std::abs(kept[i] - values[i]), 2e-14 * std::abs(values[i]));
        }
        for (std::size_t i = 0; i < wholes; ++i)
            QCOMPARE(double(whole.read()[i]), values[i]);
        QCOMPARE(std::vector(kept.end() - 5, kept.end() - 1), (std::vector{HUGE_VAL, -HUGE_VAL, HUGE_VAL, 0.0}));
        QVERIFY(std::isnan(kept.back()) && std::isnan(rounded.back()));
    }

    void longSumsKeepWhatAFloatWouldLose()
    {
        device::DeviceSession& session = m_devices.cut(1).front().session;
        const device::Program program = session.build(device::sumsSource(false));
        for (const auto& [parts, length] : {std::pair<std::size_t, std::size_t>(1, 1), {17, 131}, {1057, 5}}) {
            const std::vector<double> values = randomValues(parts * length, 2, 1e6, 1e6 + 1);
            std::vector<double> expected(length, 0.125);
            const auto sums = session.share(SharedSpan<double>(expected));
            for (std::size_t i = 0; i < values.size(); ++i)
                expected[i % length] += values[i] / 3;
            program.launch("sumParts", session.overSums(length, parts), session.share(SharedSpan<const double>(values)),
                           parts, length, 1.0 / 3, 1, sums);
            QCOMPARE_LT(relativeDistance(sums.read(), expected), 1e-12);
        }
    }

private:
    device::DeviceGroup m_devices{{.kernels = device::Kernels::Gpu}};
};

SPECTAU_TEST(WideTest)

} // namespace spectau::test

#include "wide_test.moc"
