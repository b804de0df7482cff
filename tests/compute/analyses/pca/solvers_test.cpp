#include "data/sparse.h"
#include "support/devices.h"
#include "support/files.h"
#include "support/registry.h"

#include <Eigen/SVD>

namespace spectau::test {
namespace {

using Matrix = Eigen::MatrixXd;

Matrix randomMatrix(Eigen::Index rows, Eigen::Index columns, std::uint64_t seed)
{
    return Matrix::Map(randomValues(std::size_t(rows * columns), seed, -1, 1).data(), rows, columns);
}

Array denseOf(const Matrix& matrix)
{
    return Array(std::vector(matrix.data(), matrix.data() + matrix.size()),
                 {std::size_t(matrix.cols()), std::size_t(matrix.rows())})
        .reversedAxes();
}

Array sparseOf(const Matrix& matrix)
{
    std::vector<std::uint64_t> starts{0};
    std::vector<std::uint32_t> indices;
    std::vector<float> values;
    for (Eigen::Index j = 0; j < matrix.cols(); ++j) {
        for (Eigen::Index i = 0; i < matrix.rows(); ++i) {
            if (matrix(i, j) != 0) {
                indices.push_back(std::uint32_t(i));
                values.push_back(float(matrix(i, j)));
            }
        }
        starts.push_back(values.size());
    }
    return Array(Sparse({std::size_t(matrix.rows()), SharedSpan<const std::uint64_t>(starts),
                         SharedSpan<const std::uint32_t>(indices), SharedSpan<const float>(values)})
                     .transposed());
}

/// The largest relative error of the variances, and of the scores of each component.
double errorOf(const Result& result, Matrix matrix, bool scales = false)
{
    matrix.rowwise() -= matrix.colwise().mean();
    for (Eigen::Index j = 0; j < matrix.cols() && scales; ++j)
        matrix.col(j) = matrix.col(j).normalized() * std::sqrt(matrix.rows() - 1);
    const Eigen::JacobiSVD<Matrix> svd(matrix, Eigen::ComputeThinV);
    double error = 0;
    for (std::size_t c = 0; c < result.table("variance").rows(); ++c) {
        const Eigen::VectorXd axis = svd.matrixV().col(Eigen::Index(c));
        const Eigen::VectorXd scores = matrix * axis * (axis.maxCoeff() > -axis.minCoeff() ? 1 : -1);
        error = std::max(
            {error, relativeDistance(result.table("scores").values.column(c), {scores.begin(), scores.end()}),
             std::abs(result.table("variance").column("explained")[c] * matrix.squaredNorm() / scores.squaredNorm() -
                      1)});
    }
    return error;
}

QString methodOf(const Result& result)
{
    return QString::fromStdString(std::ranges::find(result.summary, "method", &SummaryField::key)->shown());
}

} // namespace

class SolversTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { addDeviceRows(); }

    void theGramMatrixGivesTheSingularVectors()
    {
        for (const Matrix& matrix : {randomMatrix(131, 7, 1), randomMatrix(19, 45, 2), randomMatrix(2, 1, 3)}) {
            const Result result = analyse("pca", Table::numbered(denseOf(matrix)), {{"components", "3"}});
            QCOMPARE(methodOf(result), "gram");
            QCOMPARE_LT(errorOf(result, matrix), 1e-4);
        }
    }

    void aGramMatrixOfManyTilesAndRunsIsRight()
    {
        if (isSimulated())
            QSKIP("It is too large to simulate");
        Matrix matrix = randomMatrix(20011, 3, 1) * Eigen::Vector3d(4, 2, 1).asDiagonal() * randomMatrix(3, 141, 2);
        matrix += randomMatrix(20011, 141, 3);
        QCOMPARE_LT(errorOf(analyse("pca", Table::numbered(denseOf(matrix)), {{"components", "3"}}), matrix), 1e-4);
    }

    void storedFloatsAreCentredAsTheyAreRead()
    {
        const Eigen::MatrixXf turned = (randomMatrix(21, 135, 9).array() + 1000).cast<float>();
        std::vector<float> values(turned.data(), turned.data() + turned.size());
        const Result result =
            analyse("pca", Table::numbered(Array(values, {135, 21})), {{"components", "3"}, {"scale", "unit"}});
        QCOMPARE_LT(errorOf(result, turned.transpose().cast<double>(), true), 1e-4);
        values[50] = NAN;
        QCOMPARE(methodOf(analyse("pca", Table::numbered(Array(values, {135, 21})),
                                  {{"components", "1"}, {"iterations", "2"}})),
                 "nipals");
    }

    void weakComponentsAreRefinedOnTheData()
    {
        const Eigen::Vector4d strengths(1, 1e-1, 1e-3, 1e-4);
        const Matrix matrix = randomMatrix(133, 4, 4) * strengths.asDiagonal() * randomMatrix(4, 19, 5);
        const Result result = analyse("pca", Table::numbered(denseOf(matrix)), {{"components", "4"}});
        QCOMPARE_GT(numberOf(result.summary, "iterations"), 1.0);
        QCOMPARE_LT(errorOf(result, matrix), 2e-3);
    }

    void sparseTablesAreCentredImplicitly()
    {
        for (Matrix matrix : {randomMatrix(53, 37, 6), randomMatrix(21, 140, 7)}) {
            matrix = ((matrix.array() - 0.4).max(0) * 20).round();
            matrix.col(2).setZero();
            for (const bool scales : {false, true}) {
                const Result result = analyse("pca", Table::numbered(sparseOf(matrix)),
                                              {{"components", "3"}, {"scale", scales ? "unit" : "none"}});
                QCOMPARE(methodOf(result), "sparse-lanczos");
                QCOMPARE_LT(errorOf(result, matrix, scales), 1e-4);
                QCOMPARE(result.table("loadings").values.row(2), std::vector(3, 0.0));
            }
        }
    }

    void moreSparseComponentsThanABlockSurviveRestarts()
    {
        if (isSimulated())
            QSKIP("It is too large to simulate");
        const Matrix matrix = ((randomMatrix(1103, 211, 8).array() - 0.7).max(0) * 20).round();
        const Result result =
            analyse("pca", Table::numbered(sparseOf(matrix)), {{"components", "21"}, {"tolerance", "1e-6"}});
        QCOMPARE(methodOf(result), "sparse-lanczos");
        QCOMPARE_LT(errorOf(result, matrix), 2e-3);
    }

    void lanczosSettlesOnAFlatSpectrumOrSaysThatItHasNot()
    {
        if (isSimulated())
            return; // The same kernels ran above, and this would take minutes.
        const std::vector<double> values = randomValues(std::size_t(811) * 773, 8);
        const Table table = Table::numbered(Array(std::vector<float>(values.begin(), values.end()), {811, 773}));
        const Result result = analyse("pca", table, {{"components", "3"}});
        const Result byGram = analyse("pca", table, {{"components", "11"}});
        QCOMPARE(methodOf(result) + methodOf(byGram), "lanczosgram");
        for (std::size_t c = 0; c < 3; ++c)
            QCOMPARE_LT(
                relativeDistance(result.table("scores").values.column(c), byGram.table("scores").values.column(c)),
                1e-3);
        COMPARE_NEAR(result.table("variance").column("explained")[0], byGram.table("variance").column("explained")[0],
                     1e-6);
        VERIFY_CONTAINS(textOf(analyse("pca", table, {{"components", "3"}, {"iterations", "2"}}).warnings),
                        "had not converged after 2");
    }

    void annotationsExplainComponents()
    {
        Table table = Table::numbered(Array(std::vector<double>{0, 0, 2, 0, 6, 0, 8, 0}, {4, 2}));
        table.rowAnnotations = {{"batch", std::vector<std::string>{"a", "a", "b", "b"}},
                                {"dose", std::vector<std::string>{"1", "2", "4", "5"}}};
        const Result result = analyse("pca", table, {{"components", "1"}});
        QCOMPARE_LT(relativeDistance(result.table("associations").column("pc1"), {0.9, 1}), 1e-6);
    }
};

SPECTAU_TEST(SolversTest)

} // namespace spectau::test

#include "solvers_test.moc"
