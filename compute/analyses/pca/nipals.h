#pragma once

#include "analyses/pca/matrix.h"

namespace spectau::pca {

/// The residual matrix on the devices, cut by rows, and the steps of NIPALS on it.
///
/// A component is u, with a value for each row, and v, of length 1, with a value for each column. An iteration is
/// nextColumnVector() and pass(); neither waits for the device. Both vectors are kept orthogonal to the finished ones.
class Nipals {
public:
    struct Residual {
        double squares;      ///< Over the observed cells.
        std::size_t largest; ///< The column with the largest sum of absolute values.
    };

    struct Report {
        double change; ///< |v - the v before|.
        double length; ///< Of v before it was scaled.
        // The other three are of the term u v' as the last pass left it, and are set only for a matrix with gaps.
        double squares;
        double observedSquares; ///< Over the observed cells alone.
        double product;         ///< With the residual.
    };

    /// How the regressions treat missing cells. All zero leaves them out, which is plain NIPALS.
    struct Shrinkage {
        float ofRows = 0; ///< A missing cell counts as a 0 of this weight, from 0 to 1, in the regression of its row.
        float ofColumns = 0; ///< The same for its column.
        /// A row or column whose cells hold less than this share of the other vector's squares counts as holding that.
        float leastCoverage = 0;
    };

    /// Takes over the matrix's values, and changes them.
    Nipals(const Matrix& matrix, std::size_t components, device::DeviceGroup& devices);

    [[nodiscard]] static device::Source source(bool hasGaps);

    [[nodiscard]] Residual residual();

    /// Begins the next component, or begins it again, with u set to a column of the residual.
    void start(std::size_t column);

    /// For the regressions from now on.
    void setShrinkage(const Shrinkage& shrinkage) { m_shrinkage = shrinkage; }

    /// Regresses the columns on u, from the sums of the last pass.
    void nextColumnVector();

    /// Reads the matrix once: regresses the rows on v, and sums for the next v.
    void pass();

    [[nodiscard]] Report report() const;
    [[nodiscard]] std::vector<double> rowVector() const;
    [[nodiscard]] std::vector<double> columnVector() const;

    /// Finishes the component: takes scale × u v' from the residual.
    [[nodiscard]] Residual deflate(double scale);

    /// For PLS, on a matrix with no gaps, of which no component is ever finished.
    struct Product {
        std::vector<double> withColumns; ///< The residual's transpose times u.
        double squares;                  ///< Of u.
    };

    /// Sets u to the residual times a vector, in one read of the matrix.
    [[nodiscard]] Product multiply(std::span<const double> vector);

    /// Takes u times this vector from the residual.
    void subtractTimesU(std::span<const double> vector);

private:
    using Block = device::Block;

    static constexpr std::size_t reportLength = sizeof(Report) / sizeof(double);

    [[nodiscard]] std::size_t partsOf(const device::DeviceSession& session, std::size_t rows) const;
    [[nodiscard]] std::size_t parts(const Block& block) const { return partsOf(block.session, block.size()); }
    [[nodiscard]] device::Grid gridOf(const Block& block) const;
    [[nodiscard]] std::size_t workOf(const device::DeviceSession& session, std::size_t rows) const;
    [[nodiscard]] device::MemoryFootprint footprintOf(const device::DeviceSession& session, std::size_t rows,
                                                      std::size_t components) const;
    void setColumnVector(std::span<const double> vector);
    [[nodiscard]] Residual subtract(float scale);

    std::size_t m_columns;
    std::size_t m_pitch;
    std::size_t m_length; ///< Of the sums that a pass leaves.
    std::size_t m_done = 0;
    Shrinkage m_shrinkage;
    device::Partition m_blocks;
    device::PerBlock<device::Program> m_programs;
    device::Buffers<float> m_matrix, m_us, m_vs, m_coefficients, m_work;
    device::Buffers<double> m_partial, m_sums, m_squaresOfUs, m_quotients, m_report;
};

} // namespace spectau::pca
