#include "analyses/genes/neighbours.h"
#include "analyses/genes/umap.h"
#include "support/devices.h"
#include "support/registry.h"

#include <complex>

namespace spectau::test {
namespace {

using Place = std::complex<double>;

std::uint32_t scrambledWord(std::uint32_t x)
{
    x = (x ^ (x >> 16)) * 0x85EBCA6BU;
    x = (x ^ (x >> 13)) * 0xC2B2AE35U;
    return x ^ (x >> 16);
}

/// As kernels/genes/umap.cl describes it.
std::vector<Place> afterEpoch(const std::vector<Place>& places, const Adjacency& arcs, const genes::Umap& umap,
                              std::uint32_t epoch)
{
    constexpr double a = 0.583, b = 1.334;
    const double rate = 1 - double(epoch) / umap.epochs;
    std::vector<Place> moved = places;
    for (std::size_t i = 0; i < places.size(); ++i) {
        for (std::uint32_t arc = arcs.offsets[i]; arc < arcs.offsets[i + 1]; ++arc) {
            if (std::floor((epoch + 1) * arcs.weights[arc]) == std::floor(epoch * arcs.weights[arc]))
                continue;
            const Place along = places[arcs.neighbours[arc]] - moved[i];
            const double square = std::norm(along);
            Place move =
                along * std::min(1.0, rate * 4 * a * b * std::pow(square, b - 1) / (1 + a * std::pow(square, b)));
            for (std::uint32_t draw = 0; draw < 4; ++draw) {
                const std::uint32_t salt = scrambledWord(scrambledWord(umap.seed) + 4 * epoch + draw);
                const Place away = moved[i] - places[scrambledWord(salt ^ arc) * places.size() >> 32];
                const Place push =
                    away * 2.0 * b / ((0.001 + std::norm(away)) * (1 + a * std::pow(std::norm(away), b)));
                move += 1.25 * rate * Place(std::clamp(push.real(), -4.0, 4.0), std::clamp(push.imag(), -4.0, 4.0));
            }
            moved[i] += move;
        }
    }
    return moved;
}

} // namespace

class UmapTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { addDeviceRows(); }

    void epochsMatchPlainLoops()
    {
        for (const std::uint32_t count : {37U, isSimulated() ? 301U : 5003U}) {
            Edges edges;
            for (std::uint32_t i = 0; i < count; ++i) {
                edges.from.push_back(i);
                edges.to.push_back((i + 1 + i * i % 7) % count);
                edges.weights.push_back(i % 3 == 0 ? 1 : 0.25 * (i % 3));
            }
            const Graph graph(Labels::numbered(count), std::move(edges), false);
            const std::vector<double> drawn = randomValues(2 * std::size_t(count), 1, 0, 10);
            const std::vector<float> start(drawn.begin(), drawn.end());
            std::vector<Place> expected;
            for (std::size_t i = 0; i < count; ++i)
                expected.emplace_back(start[2 * i], start[2 * i + 1]);
            const genes::Umap umap{2, 5};
            for (std::uint32_t epoch = 0; epoch < umap.epochs; ++epoch)
                expected = afterEpoch(expected, graph.out(), umap, epoch);

            device::DeviceGroup devices = currentDevices();
            spectau::Run run(devices, {});
            const std::vector<float> found = umap.layOut(graph.out(), start, run);
            // Near another point the push is so steep that it magnifies rounding.
            std::size_t apart = 0;
            for (std::size_t i = 0; i < count; ++i)
                apart += std::abs(expected[i] - Place(found[2 * i], found[2 * i + 1])) < 2e-3 ? 0 : 1;
            QCOMPARE_LE(apart, count / 50);
        }
    }

    void neighboursAreExact()
    {
        constexpr std::size_t dimensions = 7, wanted = 5;
        const std::size_t count = isSimulated() ? 71 : 523;
        const std::vector<double> values = randomValues(count * dimensions, 2);
        std::vector<double> expected;
        for (std::size_t i = 0; i < count; ++i) {
            std::vector<double> squares(count);
            for (std::size_t at = 0; at < values.size(); ++at)
                squares[at / dimensions] += std::pow(values[at] - values[i * dimensions + at % dimensions], 2);
            std::ranges::sort(squares);
            for (std::size_t k = 1; k <= wanted; ++k)
                expected.push_back(std::sqrt(squares[k]));
        }
        device::DeviceGroup devices = currentDevices();
        spectau::Run run(devices, {});
        std::vector<double> found;
        for (const cluster::Near& each : genes::nearestNeighboursOf(Array(values, {count, dimensions}), wanted, run))
            found.push_back(each.distance);
        QCOMPARE_LT(relativeDistance(found, expected), 1e-5);
    }
};

SPECTAU_TEST(UmapTest)

} // namespace spectau::test

#include "umap_test.moc"
