#pragma once

#include "numerics/pixel_pool.h"

/// The geometry of mixtures. Mixed pixels lie in the cone whose edges, its vertices, are the pure materials.
namespace spectau::numerics {

/// N-FINDR (Winter 1999): the columns that span the largest volume, as many as `points` has rows.
[[nodiscard]] std::vector<Index> largestSimplex(const MatrixXd& points);

/// Moves each facet of a cone to where the pool's points end, within their scatter. That finds materials of which no
/// pixel is pure, as long as some pixels lack each of them. The vertices are columns of length 1 in the pool's first
/// axes, as many as there are vertices.
[[nodiscard]] MatrixXd withFacetsFitted(MatrixXd vertices, const PixelPool& pool, const Watch& watch);

} // namespace spectau::numerics
