#pragma once

#include "analyses/ntf/slabs.h"

namespace spectau::ntf {

/// For each mode, its indices × rank values, row by row.
using Factors = std::vector<std::vector<double>>;

enum class Method : std::uint8_t { Hals, Multiplicative };

/// The tensor and the factors on the devices, and the steps of a CP sweep.
///
/// The first mode is cut among the blocks. Each factor has an extrapolated copy, from which the
/// other modes' updates are built. A sweep calls mttkrp() and update() for each mode in order. It reads the tensor
/// twice: for the first mode, whose contraction the middle modes use again, and for the last.
///
/// "The model" is the last mode's factor with the other modes' extrapolated copies: the one whose error comes free with
/// a sweep. All values are in the scaled unit of the Problem.
class Sweeper {
public:
    struct Fit {
        double cross;   ///< <X, model>
        double squares; ///< |model|^2
    };

    /// Throws DeviceError if the factors do not fit the devices.
    Sweeper(const Problem& problem, std::size_t rank, device::DeviceGroup& devices);
    Sweeper(const Sweeper&) = delete;
    Sweeper& operator=(const Sweeper&) = delete;

    /// The kernels, for a rank that is rounded up to whole vectors.
    [[nodiscard]] static device::Source source(std::size_t padded);

    [[nodiscard]] std::size_t rank() const { return m_rank; }

    /// Sets the factors and their copies, and fills the gaps with the mean.
    void start(const Factors& factors);
    void setFactor(std::size_t mode, const std::vector<double>& values);

    /// Forms the mode's product with the tensor (the MTTKRP), and the joint Gram matrix of the other modes.
    void mttkrp(std::size_t mode);

    /// What mttkrp(mode) formed, as indices × rank.
    [[nodiscard]] std::vector<double> product(std::size_t mode) const;

    /// The Gram matrix that it formed, as rank × rank.
    [[nodiscard]] std::vector<double> jointGram() const;

    /// These follow mttkrp(mode). An update leaves the first `fixed` columns alone.
    [[nodiscard]] Fit fit(std::size_t mode) const;
    void update(std::size_t mode, Method method, double beta, std::size_t fixed = 0);

    /// Ends a sweep: refills the gaps from the model, and returns its squared error over the observed entries.
    /// That comes from Gram matrices by cancellation, so its noise is about 1e-7 of the tensor's squares.
    [[nodiscard]] double finishSweep();

    /// The same error by a pass over the tensor, free of that noise.
    [[nodiscard]] double directError();

    void dropExtrapolation();
    void scaleColumns(std::size_t mode, const std::vector<double>& scales);

    /// Gives each component equal norms in all modes, which keeps floats in range. The model does not change.
    void balance();

    void rememberModel();
    [[nodiscard]] Factors rememberedModel() const;
    /// The first columns of the last factor.
    [[nodiscard]] std::vector<std::vector<double>> lastProfiles(std::size_t most) const;

private:
    using Block = device::Block;
    using GramPair = std::array<device::Buffer<double>, 2>;

    struct Mode {
        device::Buffers<float> factor, extrapolated, remembered;
        device::Buffers<double> product, gram;
    };

    [[nodiscard]] std::size_t lastMode() const { return m_modes.size() - 1; }
    [[nodiscard]] std::size_t rows(std::size_t mode, const Block& block) const;
    [[nodiscard]] std::size_t innerSize(std::size_t mode) const;
    [[nodiscard]] std::size_t projectParts(const Block& block) const;
    [[nodiscard]] device::Grid projectGrid(const Block& block, std::size_t parts) const;
    [[nodiscard]] bool usesBlas(const Block& block) const;
    template <typename T>
    [[nodiscard]] std::vector<double> download(std::size_t mode, const device::Buffers<T>& buffers) const;

    void formGram(std::size_t mode);
    void formMiddle(const Block& block, std::size_t without);
    /// Two matrices whose elementwise product is the joint Gram matrix of all modes but this.
    [[nodiscard]] GramPair gramsBeside(std::size_t mode, const Block& block) const;
    void contract(const Block& block, const Slabs::Slab& slab);
    /// Adds the parts in m_partial to `out`, or for a block's first slab sets it.
    void gatherParts(const Block& block, const Slabs::Slab& slab, std::size_t parts, std::size_t length,
                     const device::Buffer<double>& out, double scale = 1);
    void mttkrpFirst(const Block& block);
    void mttkrpMiddle(std::size_t mode);
    void mttkrpLast(const Block& block);
    void mttkrpLastByBlas(const Block& block);

    /// Returns the sum of squared changes. NaN fills from the model.
    double refill(float value);

    const Problem& m_problem;
    std::size_t m_rank;
    std::size_t m_padded;
    std::size_t m_columns; ///< All middle modes together.
    std::size_t m_bands;
    double m_gapSquares = 0;
    device::Partition m_blocks;
    device::PerBlock<device::Program> m_programs;
    std::vector<Mode> m_modes;
    device::Buffers<float> m_middle, m_work;
    device::Buffers<double> m_folded, m_joint, m_otherGrams, m_partial, m_sums;
    device::PerBlock<Slabs> m_slabs;
};

} // namespace spectau::ntf
