#pragma once

#include "pipeline/recipe.h"

#include <QString>

namespace spectau::ui {

/// What the rows and the columns of a table are called in its field: genes and samples, or genes and cells.
struct Nouns {
    QString row = "row";
    QString column = "column";

    /// By the table's ids and headings, and failing those by the format of its file. Any other data have the plain
    /// ones.
    [[nodiscard]] static Nouns of(const Dataset& data, const std::string& format, const pipeline::Steps& steps);
    [[nodiscard]] static Nouns of(const pipeline::AnalysisRecord& record);

    /// A label of the product's own, with these in place of "row" and "column". Never give it a user's text.
    [[nodiscard]] QString in(QString label) const;
    [[nodiscard]] std::string inText(const std::string& label) const;
    /// With these in its label, and in those of its fixed choices.
    [[nodiscard]] Parameter inForm(Parameter parameter) const;

    bool operator==(const Nouns&) const = default;
};

} // namespace spectau::ui
