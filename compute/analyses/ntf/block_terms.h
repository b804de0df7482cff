#pragma once

#include "analyses/ntf/sweeper.h"
#include "base/random.h"
#include "numerics/matrix.h"

namespace spectau::ntf {

/// The maps of an LL1 model: each is the product of `blockRank` row profiles and as many column profiles.
///
/// The devices read the cube as they do for NMF, and give its contraction with the spectra. The profiles are updated
/// from that on the host. As CP with tied spectra, a sweep would cost the devices `blockRank` times as much.
class BlockTerms {
public:
    /// `maps` is pixels × rank. Each is factorised by itself, from a random start.
    BlockTerms(const std::vector<double>& maps, const Shape& shape, std::size_t blockRank, Random& random,
               const Run& run);

    /// As pixels × rank.
    [[nodiscard]] std::vector<double> maps() const;

    /// Follows Sweeper::mttkrp(0), and sets the first factor.
    void update(Sweeper& sweeper, Method method);

private:
    [[nodiscard]] numerics::MatrixXd imageOf(const std::vector<double>& values, numerics::Index component) const;

    numerics::Index m_rank, m_blockRank;
    numerics::MatrixXd m_down, m_across;
};

} // namespace spectau::ntf
