#pragma once

#include "base/error.h"
#include "data/table.h"

namespace spectau {

/// The groups into which an annotation sorts its rows or columns.
struct Groups {
    static constexpr std::uint32_t none = Labels::none;
    static constexpr std::size_t mostNumbered = 12; ///< Numbers of more values are a measurement.

    std::string title;
    std::vector<std::string> names;   ///< Numbers in order; other texts as they first occur.
    std::vector<std::uint32_t> of;    ///< For each item; `none` where its text is blank or NA.
    std::vector<double> numbers = {}; ///< For each item, if the annotation is a measurement: numbers of many values.

    [[nodiscard]] static Groups from(const Annotation& annotation);

    /// The annotation that a text names, as a term of a linear model: a line if it has `numbers`, and else blocks. An
    /// ending :line or :blocks decides; without one, whole numbers that mostly repeat are blocks. Throws InputError.
    [[nodiscard]] static Groups termNamed(const std::vector<Annotation>& annotations, std::string_view text,
                                          std::string_view flag);

    /// For such a term of numbers, a note on how it is fitted.
    [[nodiscard]] std::optional<Message> noteOnFit(std::string_view text, const std::string& flag) const;

    /// Those annotations that tell some items from others, but not each from all; short names and few groups first.
    [[nodiscard]] static std::vector<Groups> among(const std::vector<Annotation>& annotations);

    /// The share of the variance of these values that it explains: by its groups' means, or a measurement by a line.
    [[nodiscard]] double explainedShareOf(std::span<const double> values) const;
};

/// In any case. Throws InputError, with the names that there are, if there is none. `flag` is what asked for it.
[[nodiscard]] const Annotation& annotationNamed(const std::vector<Annotation>& annotations, std::string_view name,
                                                std::string_view flag);

/// Adds it, in place of any of its name.
void setAnnotation(std::vector<Annotation>& annotations, Annotation annotation);

/// Without the words with which all of them begin, and the file ending that they share: a folder and ".sorted.bam".
[[nodiscard]] Labels shortened(const Labels& labels);

} // namespace spectau
