#include "base/random.h"
#include "pipeline/catalog.h"
#include "support/devices.h"
#include "support/registry.h"

#include <numeric>

namespace spectau::test {
namespace {

using Values = std::vector<double>;
using Order = std::vector<std::size_t>;

constexpr std::size_t rows = 24;
constexpr std::size_t columns = 6;

/// Three groups of rows, in 64ths, so that adding an offset rounds nothing.
Values cellsFor(std::uint64_t seed)
{
    Values values = randomValues(rows * columns, seed);
    for (std::size_t i = 0; i < values.size(); ++i)
        values[i] = std::round(64 * values[i] + 1) / 64 + 8 * double((i / columns % 3 + 1) * (i % columns + 1) % 5);
    return values;
}

/// The numbers as whatever an analysis takes. Each row of a graph has an edge for each column.
Dataset datasetFor(const std::string& analysis, const Values& values, std::size_t width, const Order& order = {})
{
    const std::size_t height = values.size() / width;
    const auto rowAt = [&](std::size_t i) { return order.empty() ? i : order[i]; };
    const Kind kind = catalog::analysis(analysis).kinds[0];
    if (kind == Kind::Graph) {
        Edges edges;
        for (std::size_t k = 0; k < values.size(); ++k) {
            const std::size_t i = rowAt(k / width);
            edges.from.push_back(std::uint32_t(i));
            edges.to.push_back(std::uint32_t((i * i + k % width * 5 + 1) % height));
            edges.weights.push_back(values[i * width + k % width]);
        }
        return Graph(Labels::numbered(height), std::move(edges), true);
    }
    if (kind == Kind::Clock) {
        const ClockRecord first = ClockRecord().with(values);
        if (analysis != "hat")
            return first;
        return ClockRecord::of({first, first.with(Values(values.rbegin(), values.rend()))});
    }
    Values ordered;
    for (std::size_t k = 0; k < values.size(); ++k)
        ordered.push_back(values[rowAt(k / width) * width + k % width]);
    if (analysis == "mnf" || analysis == "ranks")
        return Tensor::of(Array(ordered, {height % 4 == 0 ? 4U : 1U, height / (height % 4 == 0 ? 4 : 1), width}));
    return Table::numbered(Array(ordered, {height, width}));
}

struct Subject {
    const char* analysis;
    Settings settings;
    const char* table;
    const char* column;
    int power; ///< Of the data's unit, in that column.
    bool ignoresOffset;
    bool ignoresOrder;
    double tolerance = 1e-4;
};

const std::map<std::string, Subject>& subjects()
{
    static const std::map<std::string, Subject> all{
        {"CP", {"ntf", {{"rank", "1"}}, "weights", "weight", 1, false, true}},
        {"NMF", {"ntf", {{"rank", "1"}, {"model", "nmf"}}, "weights", "weight", 1, false, true}},
        {"ranks", {"ranks", {{"ranks", "1-2"}, {"restarts", "2"}}, "ranks", "relative_error", 0, false, false, 1e-2}},
        {"PCA", {"pca", {{"components", "1"}}, "variance", "variance", 2, true, true}},
        {"NIPALS", {"pca", {{"components", "1"}, {"method", "nipals"}}, "variance", "variance", 2, true, true}},
        {"scaled PCA", {"pca", {{"components", "1"}, {"scale", "unit"}}, "variance", "variance", 0, true, true}},
        {"MNF", {"mnf", {{"components", "1"}}, "variance", "variance", 0, true, false}},
        {"k-means", {"cluster", {{"clusters", "3"}, {"method", "kmeans"}}, "clusters", "sse", 2, true, true}},
        {"PK-means", {"cluster", {{"clusters", "3"}}, "clusters", "sse", 2, true, true}},
        {"a tree", {"cluster", {{"clusters", "3"}, {"method", "hierarchical"}}, "merges", "height", 1, true, true}},
        {"Pearson", {"cluster", {{"clusters", "3"}, {"distance", "pearson"}}, "clusters", "sse", 0, true, true, 1e-3}},
        {"choose-k", {"choose-k", {{"clusters", "2-3"}}, "sweep", "sse", 2, true, true}},
        {"co-expression", {"coexpression", {{"threshold", "0.9"}}, "edges", "r", 0, true, true}},
        {"paths", {"graph", {{"algorithm", "sssp"}, {"source", "1"}}, "vertices", "value", 1, false, true, 1e-12}},
        {"PageRank", {"graph", {{"algorithm", "pagerank"}}, "vertices", "value", 0, false, true, 1e-9}},
        {"eigenvector", {"graph", {{"algorithm", "eigenvector"}}, "vertices", "value", 0, false, true}},
        {"Louvain", {"graph", {{"algorithm", "louvain"}}, "communities", "size", 0, false, false}},
        {"sigma-tau",
         {"stability",
          {{"stat", "oadev,mdev,hdev,totdev,mtotdev,theobr,pdev,mtie,tierms"}},
          "deviations",
          "deviation",
          1,
          true,
          false,
          1e-9}},
        {"intervals", {"stability", {}, "deviations", "edf", 0, true, false, 1e-9}},
        {"hat", {"hat", {}, "clocks", "variance", 2, true, false, 1e-9}},
        {"dynamic", {"dynamic", {{"window", "40"}}, "dynamic", "deviation", 1, true, false, 1e-9}},
        {"spectrum", {"spectrum", {}, "spectrum", "sx", 2, true, false, 1e-6}}};
    return all;
}

Result resultOf(const Subject& subject, const Values& values, std::size_t width = columns, const Order& order = {})
{
    const Analysis& analysis = catalog::analysis(subject.analysis);
    const Dataset data = datasetFor(subject.analysis, values, width, order);
    const Settings settings = completed(analysis.parameters, subject.settings);
    device::DeviceGroup devices({}, analysis.workload(data, settings));
    return Run(devices, {}).execute([&](Run& run) { return analysis.run(data, settings, run); });
}

Values answerIn(const Result& result, const Subject& subject, double unit = 1)
{
    Values answer = result.table(subject.table).column(subject.column);
    for (double& value : answer)
        value /= std::pow(unit, subject.power);
    if (std::ranges::none_of(answer, [](double value) { return std::isnan(value); }))
        std::ranges::sort(answer);
    return answer;
}

} // namespace

class HardNumbersTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data()
    {
        QTest::addColumn<QString>("name");
        for (const auto& [name, subject] : subjects())
            QTest::newRow(name.c_str()) << QString::fromStdString(name);
    }

    void unitsOffsetsAndOrderChangeNothing()
    {
        const Subject& subject = current();
        for (const std::uint64_t seed : {1, 2}) {
            const Values values = cellsFor(seed);
            const Values expected = answerIn(resultOf(subject, values), subject);
            QVERIFY(!expected.empty());
            const auto distanceAfter = [&](double unit, double offset, const Order& order = {}) {
                Values changed = values;
                for (double& value : changed)
                    value = value * unit + offset;
                return relativeDistance(answerIn(resultOf(subject, changed, columns, order), subject, unit), expected);
            };
            QCOMPARE_LT(distanceAfter(1e20, 0), subject.tolerance);
            QCOMPARE_LT(distanceAfter(1e-20, 0), subject.tolerance);
            if (subject.ignoresOffset)
                QCOMPARE_LT(distanceAfter(1, 1e9), std::max(subject.tolerance, 1e-6));
            Order order(rows);
            std::iota(order.begin(), order.end(), 0);
            Random(seed).shuffle(order);
            if (subject.ignoresOrder)
                QCOMPARE_LT(distanceAfter(1, 0, order), subject.tolerance);
        }
    }

    /// Readers make gaps of infinities in text, but an array may hold them.
    void anInfinityIsAGap()
    {
        const Subject& subject = current();
        if (catalog::analysis(subject.analysis).kinds[0] > Kind::Table)
            return;
        Values values = cellsFor(3);
        values[7] = missingValue;
        const Values expected = answerIn(resultOf(subject, values), subject);
        for (const double infinity : {HUGE_VAL, -HUGE_VAL}) {
            values[7] = infinity;
            QCOMPARE_LT(relativeDistance(answerIn(resultOf(subject, values), subject), expected), subject.tolerance);
        }
    }

    void degenerateDataAreRefusedOrGiveNumbers()
    {
        const Subject& subject = current();
        const Values values = cellsFor(4);
        Values repeated;
        for (std::size_t i = 0; i < values.size(); ++i)
            repeated.push_back(values[i % columns]);
        const std::map<std::string, std::pair<Values, std::size_t>> inputs{
            {"one cell", {{2}, 1}},
            {"one row", {{values.begin(), values.begin() + columns}, columns}},
            {"one column", {values, 1}},
            {"constant", {Values(values.size(), 0.1), columns}},
            {"zeros", {Values(values.size(), 0), columns}},
            {"duplicates", {repeated, columns}},
            {"all missing", {Values(values.size(), missingValue), columns}}};
        const Kind kind = catalog::analysis(subject.analysis).kinds[0];
        for (const auto& input : inputs) {
            const std::string& name = input.first;
            if (name == "all missing" && kind == Kind::Graph)
                continue; // No reader gives such weights.
            Result result;
            const QString refusal =
                failureOf([&] { result = resultOf(subject, input.second.first, input.second.second); });
            QVERIFY2(refusal.isEmpty() || refusal.startsWith("1: ") || refusal.startsWith("2: "), qPrintable(refusal));
            if (!refusal.isEmpty())
                continue;
            QVERIFY2(name != "all missing", "it has found something in nothing");
            for (const SummaryField& field : result.summary)
                QVERIFY2(!std::holds_alternative<double>(field.value) || !std::isnan(std::get<double>(field.value)),
                         (name + ": " + field.key).c_str());
            // What measures a spread finds none.
            const bool hasNoSpread =
                name == "constant" || name == "zeros" || (name == "duplicates" && kind < Kind::Graph);
            for (const double value : answerIn(result, subject))
                QVERIFY2(hasNoSpread && subject.ignoresOffset && subject.power > 0 ? std::abs(value) < 1e-12
                                                                                   : !std::isnan(value),
                         fmt::format("{}: {}", name, value).c_str());
        }
    }

private:
    static const Subject& current()
    {
        QFETCH_GLOBAL(QString, name);
        return subjects().at(name.toStdString());
    }
};

SPECTAU_TEST(HardNumbersTest)

} // namespace spectau::test

#include "hard_numbers_test.moc"
