#pragma once

#include "analyses/common/run.h"
#include "numerics/matrix.h"

namespace spectau::prediction {

/// Partial least squares of some responses on spectra. A spectrum or a set of responses is a column.
struct PlsModel {
    numerics::VectorXd centres;
    numerics::VectorXd scales; ///< What each band is divided by, after its centre.
    numerics::VectorXd responseCentres;
    /// These have a column for each component, and are of the centred and scaled spectra.
    numerics::MatrixXd weights, rotations, loadings, responseLoadings;
    numerics::VectorXd squares; ///< Of each component's scores.
    double totalSquares = 0;    ///< Of the centred and scaled spectra.

    /// By NIPALS on the devices. It has fewer components than are asked for if those leave nothing to explain.
    /// Throws InputError if no band varies.
    [[nodiscard]] static PlsModel fit(const numerics::MatrixXd& spectra, const numerics::MatrixXd& responses,
                                      std::size_t components, bool unitVariance, Run& run);

    [[nodiscard]] numerics::Index components() const { return squares.size(); }

    [[nodiscard]] numerics::MatrixXd standardised(const numerics::MatrixXd& spectra) const;

    /// Components × spectra.
    [[nodiscard]] numerics::MatrixXd scoresOf(const numerics::MatrixXd& spectra) const;

    /// Bands × responses, for centred spectra in their own unit.
    [[nodiscard]] numerics::MatrixXd coefficients() const;

    /// Each band's variable importance in projection. The mean of their squares is 1.
    [[nodiscard]] numerics::VectorXd importances() const;
};

} // namespace spectau::prediction
