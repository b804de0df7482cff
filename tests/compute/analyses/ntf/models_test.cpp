#include "analyses/cube/library.h"
#include "analyses/cube/model.h"
#include "pipeline/catalog.h"
#include "pipeline/export/result_files.h"
#include "reference/reference.h"
#include "support/cubes.h"
#include "support/devices.h"
#include "support/files.h"
#include "support/registry.h"

#include <Eigen/SVD>

namespace spectau::test {
namespace {

double worstAngleToSpectra(const Result& result, const Spectra& truth)
{
    double worst = 0;
    for (const std::vector<double>& spectrum : truth.values) {
        double least = HUGE_VAL;
        for (const std::vector<double>& found : cube::spectraOf(result).values)
            least = std::min(least, angleBetween(spectrum, found));
        worst = std::max(worst, least);
    }
    return worst;
}

Tensor trilinear(const Shape& shape, std::size_t rank)
{
    std::vector<std::vector<double>> factors;
    for (const std::size_t size : shape)
        for (double& value : factors.emplace_back(randomValues(size * rank, size)))
            value *= value;
    std::vector<double> values = reference::cpModel(shape, factors);
    std::ranges::transform(values, randomValues(values.size(), 3, -0.005, 0.005), values.begin(), std::plus());
    Tensor tensor = Tensor::of(Array(std::move(values), shape));
    tensor.isImage = false;
    return tensor;
}

} // namespace

class ModelsTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { addDeviceRows(); }

    void nmfFindsThePureSpectraAndItsErrorIsTheResidual()
    {
        const Mixture scene(13, 11, 29, 0.002);
        for (const char* constraint : {"false", "true"}) {
            const Result result =
                analyse("ntf", scene.tensor, {{"rank", "3"}, {"model", "nmf"}, {"sum-to-one", constraint}});
            QCOMPARE_LT(worstAngleToSpectra(result, scene.spectra), 0.02);
            const Array model = cube::Model::of(result, {13, 11, 29}).values();
            const Eigen::VectorXd data = Eigen::VectorXd::Map(scene.tensor.values.toVector().data(), 4147);
            const double residual = (Eigen::VectorXd::Map(model.toVector().data(), 4147) - data).norm();
            COMPARE_NEAR(numberOf(result.summary, "relative_error"), residual / data.norm(), 1e-3);
            COMPARE_NEAR(numberOf(result.summary, "rmse"), residual / std::sqrt(4147), 1e-6);
            COMPARE_NEAR(numberOf(result.summary, "psnr"),
                         20 * std::log10(data.maxCoeff() / numberOf(result.summary, "rmse")), 1e-9);
            const std::vector<double> maps = result.array("maps").toVector();
            QCOMPARE(std::abs(maps[50] + maps[193] + maps[336] - 1) < 1e-5, std::string_view(constraint) == "true");
        }
    }

    void leastSquaresReachesTheErrorOfTheTruncatedSvd()
    {
        const Scene scene({.materials = 3, .side = 12, .bands = 20, .variability = 0.05});
        const Eigen::VectorXd singular =
            Eigen::MatrixXd::Map(scene.values.data(), 20, 144).jacobiSvd().singularValues();
        const double least = singular.tail(17).norm() / singular.norm();
        for (Settings settings : {Settings{{"least-squares", "true"}}, Settings{{"iterations", "400"}}}) {
            settings.insert({{"rank", "3"}, {"model", "nmf"}});
            COMPARE_NEAR(numberOf(analyse("ntf", scene.tensor(), settings).summary, "relative_error"), least, 2e-3);
        }
    }

    void theMapsOfLl1HaveTheirRank()
    {
        const Mixture scene(13, 11, 9);
        const Result result =
            analyse("ntf", scene.tensor, {{"rank", "3"}, {"model", "ll1"}, {"block-rank", "2"}, {"iterations", "60"}});
        const std::vector<double> maps = result.array("maps").toVector();
        const Eigen::VectorXd singular = Eigen::MatrixXd::Map(maps.data(), 11, 13).jacobiSvd().singularValues();
        QVERIFY(singular[1] > 1e-3 * singular[0] && singular[2] < 1e-5 * singular[0]);
        const Result plain = analyse("ntf", scene.tensor, {{"rank", "3"}});
        QCOMPARE_LT(numberOf(result.summary, "relative_error"), numberOf(plain.summary, "relative_error"));
    }

    void knownSpectraStayAndMatchesAreRanked()
    {
        const Mixture scene(13, 11, 29, 0.01);
        const Scratch scratch;
        io::write(catalog::libraryWriters(), {{"leaf"}, {scene.spectra.values[1]}, scene.spectra.axis},
                  {scratch.path("known.csv")});
        io::write(catalog::libraryWriters(), scene.spectra, {scratch.path("all.csv")});
        for (const char* model : {"cp", "nmf"}) {
            const Result result = analyse("ntf", scene.tensor,
                                          {{"rank", "3"},
                                           {"model", model},
                                           {"iterations", "40"},
                                           {"known", scratch.path("known.csv").string()},
                                           {"library", scratch.path("all.csv").string()}});
            const auto own = std::size_t(std::ranges::find(result.names, "leaf") - result.names.begin());
            const Table& matches = result.table("matches");
            QCOMPARE(matches.rowAnnotations[0].values[3 * own], "leaf");
            QCOMPARE_LT(matches.column("angle").at(3 * own), 1e-5);
            QCOMPARE_LT(matches.column("angle")[3 * own + 1], matches.column("angle")[3 * own + 2]);
        }
    }

    void aSavedResultGoesOnWhereItEnded()
    {
        const Tensor tensor = trilinear({7, 9, 11}, 3);
        pipeline::AnalysisRecord record{pipeline::checked({{}, {}, "ntf", {{"rank", "3"}}}),
                                        {},
                                        std::make_shared<const Dataset>(tensor),
                                        analyse("ntf", tensor, {{"rank", "3"}})};
        const Scratch scratch;
        pipeline::writeResult(record, scratch.path());
        const Result again =
            analyse("ntf", tensor, {{"rank", "3"}, {"iterations", "1"}, {"start", scratch.path().string()}});
        COMPARE_NEAR(numberOf(again.summary, "relative_error"), numberOf(record.result.summary, "relative_error"),
                     1e-3);
        VERIFY_CONTAINS(
            failureOf([&] {
                (void)analyse("ntf", trilinear({7, 8, 11}, 3), {{"rank", "3"}, {"start", scratch.path().string()}});
            }),
            "has 9 values along axis 2, and the data have 8");
    }

    void theSurveySeesTheTrueRank()
    {
        const Result result = analyse("ranks", trilinear({9, 12, 14}, 3), {{"ranks", "2-4"}, {"restarts", "2"}});
        const Table& table = result.table("ranks");
        QCOMPARE(numberOf(result.summary, "suggested_rank"), 3.0);
        QVERIFY(table.column("core_consistency")[1] > 99 && table.column("stability")[1] > 0.999);
    }

    void slabsGiveWhatTheWholeGives()
    {
        QFETCH_GLOBAL(QString, shape);
        // With many bands the contraction stays on the device, and with few it is formed anew.
        for (const Shape& sizes : {Shape{61, 37, 150}, Shape{211, 53, 7}}) {
            Tensor tensor = trilinear(sizes, 3);
            tensor.values = Array(withGaps(tensor.values.toVector(), 0.01), sizes);
            const auto fit = [&](const char* megabytes) {
                device::DeviceGroup devices(
                    parsed<device::DeviceOptions>({{"kernels", shape.toStdString()}, {"device-memory", megabytes}}));
                return Run(devices, {}).execute([&](Run& run) {
                    return catalog::analysis("ntf").run(tensor, {{"rank", "3"}, {"restarts", "1"}, {"iterations", "5"}},
                                                        run);
                });
            };
            QCOMPARE_LT(relativeDistance(fit("0.6").table("factor_2").values.toVector(),
                                         fit("1000").table("factor_2").values.toVector()),
                        1e-4);
            VERIFY_CONTAINS(failureOf([&] { (void)fit("0.02"); }), "3: this analysis needs");
        }
    }
};

SPECTAU_TEST(ModelsTest)

} // namespace spectau::test

#include "models_test.moc"
