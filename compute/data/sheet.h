#pragma once

#include "base/summary.h"
#include "data/table.h"

namespace spectau {

/// Columns of text that describe samples, genes or vertices, one to a row.
struct Sheet {
    std::vector<Annotation> columns;

    struct Join {
        std::vector<Annotation> annotations; ///< For each of the names; blank where it has no row.
        std::vector<std::string> namesWithoutRow;
        std::vector<std::string> rowsWithoutName;
        std::vector<std::string> respelt;  ///< "X10 for 10", for each name that matched only in a looser form.
        std::vector<std::string> repeated; ///< Names with several rows, of which the first counts.
        std::string guessedKey; ///< The column that is joined on, where the row numbers would have matched too.

        /// What did not match. Rows with no name are listed only `withRows`.
        [[nodiscard]] Messages warnings(const std::string& file, std::string_view noun, std::string_view plural,
                                        bool withRows) const;
    };

    /// By the column that holds the most of these names, as they are or as R and aligners change them. The row
    /// numbers that R and pandas write serve only where no other column does.
    [[nodiscard]] Join joinedTo(const Labels& names) const;
};

} // namespace spectau
