// PLS by NIPALS (Wold, Sjöström and Eriksson 2001), on the kernels of PCA.
//
// The responses stand beside the bands in one matrix [X Y]. A pass multiplies it by a vector and, in the same read, by
// the transpose. A vector that picks one response so gives X'y, and a weight w gives t = X w, with X't and Y't for the
// loadings. Both X and Y are then deflated in place. Without that, float32 would lose the later components of spectra,
// whose variance can be 1e-8 of the first's.

#include "analyses/prediction/pls_model.h"

#include "analyses/pca/nipals.h"
#include "base/error.h"
#include "numerics/decompositions.h"
#include "numerics/linear_algebra.h"

namespace spectau::prediction {
namespace {

using numerics::Index;
using numerics::MatrixXd;
using numerics::VectorXd;

/// Less than this share of a sum of squares is the rounding of float32.
constexpr double roundingShare = 1e-13;

/// This rank's rows of the matrix whose rows are the columns of both.
pca::Matrix sideBySide(const MatrixXd& spectra, const MatrixXd& responses, const device::DeviceGroup& devices)
{
    const auto columns = std::size_t(spectra.rows() + responses.rows());
    pca::Matrix matrix{{}, std::size_t(spectra.cols()), columns, roundUp(columns, devices.vectorWidth()), false};
    const Range own = devices.ownPart(matrix.rows);
    matrix.values = SharedSpan<float>::allocate(own.size() * matrix.pitch);
    for (std::size_t i = own.begin; i < own.end; ++i) {
        const std::span<float> row = matrix.values.subspan((i - own.begin) * matrix.pitch, matrix.pitch);
        const auto afterBands = std::ranges::copy(spectra.col(Index(i)), row.begin()).out;
        std::fill(std::ranges::copy(responses.col(Index(i)), afterBands).out, row.end(), 0.0F);
    }
    return matrix;
}

std::span<const double> spanOfVector(const VectorXd& vector)
{
    return {vector.data(), std::size_t(vector.size())};
}

/// The direction of the residual bands that has the largest covariance with the residual responses. It is where
/// NIPALS's inner iteration ends. Empty if the responses are explained.
VectorXd nextWeight(pca::Nipals& nipals, Index bands, Index responses, double leastSquares)
{
    MatrixXd products(bands, responses);
    double squares = 0;
    for (Index m = 0; m < responses; ++m) {
        const pca::Nipals::Product product =
            nipals.multiply(spanOfVector(VectorXd::Unit(bands + responses, bands + m)));
        products.col(m) = VectorXd::Map(product.withColumns.data(), bands);
        squares += product.squares;
    }
    if (!(squares > leastSquares) || products.isZero(0))
        return {};
    VectorXd mixture = numerics::axesOf(numerics::crossProduct(products, products)).vectors.col(0);
    mixture *= std::ranges::max(mixture, {}, [](double value) { return std::abs(value); }) < 0 ? -1 : 1;
    return numerics::thinProduct(products, mixture).normalized();
}

} // namespace

PlsModel PlsModel::fit(const MatrixXd& spectra, const MatrixXd& responses, std::size_t components, bool unitVariance,
                       Run& run)
{
    const Index bands = spectra.rows();
    PlsModel model{spectra.rowwise().mean(), VectorXd::Ones(bands), responses.rowwise().mean()};
    for (Index k = 0; k < bands && unitVariance; ++k)
        if (const double deviation =
                std::sqrt((spectra.row(k).array() - model.centres[k]).square().sum() / double(spectra.cols() - 1));
            deviation > 1e-12 * std::abs(model.centres[k]))
            model.scales[k] = deviation;
    const MatrixXd x = model.standardised(spectra);
    const MatrixXd y = responses.colwise() - model.responseCentres;
    model.totalSquares = x.squaredNorm();
    if (!(model.totalSquares > 0))
        throw InputError("all the spectra are the same, so they predict nothing");
    // Units of their own keep the squares inside the range of a float.
    const double unit = x.cwiseAbs().maxCoeff();
    const double responseUnit = y.isZero(0) ? 1 : y.cwiseAbs().maxCoeff();
    pca::Nipals nipals(sideBySide(x / unit, y / responseUnit, run.devices()), 1, run.devices());

    model.weights = model.rotations = model.loadings = MatrixXd(bands, 0);
    model.responseLoadings = MatrixXd(y.rows(), 0);
    std::vector<double> squares;
    while (squares.size() < components) {
        run.throwIfCancelled();
        const VectorXd weight = nextWeight(nipals, bands, y.rows(), roundingShare * (y / responseUnit).squaredNorm());
        if (weight.size() == 0)
            break;
        const pca::Nipals::Product product = nipals.multiply(spanOfVector(weight));
        if (!(product.squares * unit * unit > roundingShare * model.totalSquares))
            break;
        const VectorXd loading = VectorXd::Map(product.withColumns.data(), bands + y.rows()) / product.squares;
        nipals.subtractTimesU(spanOfVector(loading));
        // The rotation gives the same scores from the spectra as the weight does from their residual.
        numerics::appendColumns(
            model.rotations,
            weight - numerics::thinProduct(model.rotations, numerics::crossProduct(model.loadings, weight)));
        numerics::appendColumns(model.weights, weight);
        numerics::appendColumns(model.loadings, loading.head(bands));
        numerics::appendColumns(model.responseLoadings, loading.tail(y.rows()) * responseUnit / unit);
        squares.push_back(product.squares * unit * unit);
    }
    model.squares = VectorXd::Map(squares.data(), std::ssize(squares));
    return model;
}

MatrixXd PlsModel::standardised(const MatrixXd& spectra) const
{
    return (spectra.colwise() - centres).array().colwise() / scales.array();
}

MatrixXd PlsModel::scoresOf(const MatrixXd& spectra) const
{
    return numerics::crossProduct(standardised(spectra), rotations).transpose();
}

MatrixXd PlsModel::coefficients() const
{
    return numerics::thinProduct(rotations, responseLoadings.transpose()).array().colwise() / scales.array();
}

VectorXd PlsModel::importances() const
{
    const VectorXd explained = responseLoadings.colwise().squaredNorm().transpose().cwiseProduct(squares);
    return (numerics::thinProduct(weights.cwiseAbs2(), explained) * double(weights.rows()) / explained.sum())
        .cwiseSqrt();
}

} // namespace spectau::prediction
