#pragma once

#include "data/array.h"
#include "data/labels.h"
#include "data/spectral_axis.h"

#include <string>
#include <string_view>
#include <vector>

namespace spectau {

/// Text that goes with each row, or with each column, of a table.
struct Annotation {
    std::string name;
    Labels values;
};

/// Rows with ids, and named numeric columns. NaN marks a missing cell.
struct Table {
    /// Steps take the rows for genes, unless the table is known to have them in its columns.
    enum class GeneAxis : std::uint8_t { Unstated, Rows, Columns };

    std::string idName = "id";
    Labels ids;
    Labels names;
    Array values;
    std::vector<Annotation> rowAnnotations = {};
    std::vector<Annotation> columnAnnotations = {};
    GeneAxis geneAxis = GeneAxis::Unstated;
    std::optional<TensorAxis> bands = {};     ///< Set if each row is a spectrum, and these are its columns.
    ValueKind valueKind = ValueKind::Unknown; ///< Of those spectra.

    [[nodiscard]] std::size_t rows() const { return values.rows(); }
    [[nodiscard]] std::size_t columns() const { return values.columns(); }

    /// Throws std::bad_optional_access if no column has this name.
    [[nodiscard]] std::vector<double> column(std::string_view name) const
    {
        return values.column(names.find(name).value());
    }

    /// The indices rise.
    [[nodiscard]] Table picked(const std::vector<std::uint32_t>& rows, const std::vector<std::uint32_t>& columns) const;
    /// With other values, whose rows have the ids and annotations of these rows.
    [[nodiscard]] Table relabelled(const std::vector<std::uint32_t>& rows, Array newValues) const;
    /// A stated gene axis turns with it.
    [[nodiscard]] Table transposed() const;

    /// A matrix whose rows and columns are numbered from 1.
    [[nodiscard]] static Table numbered(const Array& matrix)
    {
        return {.ids = Labels::numbered(matrix.rows()), .names = Labels::numbered(matrix.columns()), .values = matrix};
    }
};

} // namespace spectau
