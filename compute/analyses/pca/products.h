#pragma once

#include "analyses/pca/centred.h"

namespace spectau::pca {

/// Vectors of one length, side by side: row after row.
struct Vectors {
    std::size_t count = 0;
    std::vector<double> values = {};

    [[nodiscard]] std::size_t length() const { return values.size() / count; }
};

using Columns = std::vector<std::vector<double>>;

/// The centred matrix M on the devices, with its shorter side across, as something to multiply by.
class Products {
public:
    /// The columns of a block come in multiples of this, and so must the pitch of a dense matrix.
    static constexpr std::size_t panel = 16;

    Products() = default;
    Products(const Products&) = delete;
    Products& operator=(const Products&) = delete;
    virtual ~Products() = default;

    /// The kernels. They may `centre` the matrix as they read it, and a GPU's tiles suit blocks of that `width`.
    [[nodiscard]] static device::Source source(bool centres, std::size_t width);

    /// Of all of M. It may come free after gramTimes().
    [[nodiscard]] virtual double squares() = 0;
    /// M V, as its columns.
    [[nodiscard]] virtual Columns times(const Vectors& vectors) = 0;
    /// M' M V.
    [[nodiscard]] virtual Vectors gramTimes(const Vectors& vectors) = 0;
};

class DenseProducts final : public Products {
public:
    /// No block will have over `widest` vectors.
    DenseProducts(const Centred& centred, std::size_t widest, bool formsGram, device::DeviceGroup& devices);

    [[nodiscard]] double squares() override;
    [[nodiscard]] Columns times(const Vectors& vectors) override;
    [[nodiscard]] Vectors gramTimes(const Vectors& vectors) override;
    /// M' M, from one read of M.
    [[nodiscard]] Vectors gram();

private:
    /// For some rows of a block, which count from its first.
    void queueProduct(const device::Block& block, Range rows, const device::Buffer<float>& vectors, std::size_t width,
                      const device::Buffer<float>& out) const;
    /// Adds up the `length` sums that `queue` has each of so many parts of a block leave.
    template <typename Queue>
    void sumByParts(const device::Block& block, std::size_t parts, std::size_t length,
                    const device::Buffer<double>& sums, Queue queue) const;
    /// M' B, in the GPU shape.
    void queueCrossProduct(const device::Block& block, const device::Buffer<float>& other, std::size_t width,
                           bool isGram, const device::Buffer<double>& sums) const;

    std::size_t m_columns;
    std::size_t m_pitch;
    std::size_t m_tileWidth; ///< That of the blocks for which the program is built.
    bool m_centres;
    device::Partition m_blocks;
    device::PerBlock<device::Program> m_programs;
    device::Buffers<float> m_matrix, m_centring;
    std::optional<double> m_squares;
};

/// The matrix stays sparse: its centring and scaling are applied to the vectors.
class SparseProducts final : public Products {
public:
    /// `observations` has one in each row.
    SparseProducts(const Sparse& observations, const Centred& centred, std::size_t widest,
                   device::DeviceGroup& devices);

    /// If so, gramTimes() takes at most a panel of vectors. They stay in the cache, and it reads the matrix once.
    [[nodiscard]] bool takesNarrowBlocks() const { return !m_byVariables; }

    [[nodiscard]] double squares() override { return m_squares; }
    [[nodiscard]] Columns times(const Vectors& vectors) override;
    [[nodiscard]] Vectors gramTimes(const Vectors& vectors) override;

private:
    /// The matrix or its transpose, cut by rows.
    struct Side {
        Side(const CompressedRows& rows, std::size_t columns, std::size_t widest, device::DeviceGroup& devices);
        [[nodiscard]] Vectors times(const Vectors& vectors) const;

        device::Partition blocks;
        device::PerBlock<device::Program> programs;
        device::Buffers<std::uint64_t> starts;
        device::Buffers<std::uint32_t> indices;
        device::Buffers<float> values;
    };

    /// Scales the loadings, and returns what the means add to their products.
    [[nodiscard]] std::vector<double> prepare(Vectors& loadings) const;
    /// Takes from products with the matrix what its means add, for scores with these sums, and scales them.
    void centre(Vectors& loadings, std::span<const double> sums) const;
    [[nodiscard]] Vectors gramTimesInOneRead(Vectors loadings) const;
    [[nodiscard]] Vectors scoresOf(Vectors loadings) const;
    [[nodiscard]] Vectors loadingsOf(const Side& byVariables, const Vectors& scores) const;

    Side m_byObservations;
    std::optional<Side> m_byVariables;
    std::vector<double> m_means;
    std::vector<double> m_scales;
    double m_squares;
    bool m_isTransposed;
};

} // namespace spectau::pca
