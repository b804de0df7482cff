#pragma once

#include "analyses/prediction/classes.h"
#include "base/index_list.h"
#include "data/groups.h"

namespace spectau::prediction {

/// The pixels of an image, or the rows of a table, that are known to be of one class.
struct Labelled {
    Class label;
    Ranges rows;
};

/// The parameters that say which pixels of an image are of which class.
struct ImageLabels {
    std::string file;
    std::string regions;

    void describe(Describer& describer);

    /// A file goes before the regions. Throws UsageError if there is neither, and InputError.
    [[nodiscard]] std::vector<Labelled> on(const Tensor& image, Run& run) const;
};

/// Whether the data are an image, or a table whose samples may be its rows.
[[nodiscard]] bool hasSpectraToLabel(const Dataset& data);

/// A class for each of the groups.
[[nodiscard]] std::vector<Labelled> labelledBy(const Groups& groups);

/// What is to be predicted for each row of a table: an annotation, or else a column of numbers. Throws UsageError if
/// `name` is empty, and InputError if there is none of that name.
[[nodiscard]] Annotation responseIn(const Table& table, const std::string& name);

/// The table with those columns missing that must not predict the response: itself, and in a table whose columns are
/// mostly numbered alike, as x1 to x100 are, the few others, which are further measurements.
[[nodiscard]] Table predictorsIn(const Table& table, const std::string& response, Run& run);

} // namespace spectau::prediction
