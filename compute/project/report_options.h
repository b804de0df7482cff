#pragma once

#include "project/project.h"

/// What the user has chosen for reports and sheets. It is kept among the edits of figures, so it is saved and undone
/// with those, and a new run takes it over.
namespace spectau::project {

/// The parts that a report may have, besides the user's notes.
[[nodiscard]] const Parameter& sectionsParameter();

/// These take a project's overrides. The value is one of that parameter.
[[nodiscard]] std::string sectionsIn(const FigureOverrides& overrides);
void setSections(FigureOverrides& overrides, const std::string& sections);

/// What heads a result's sheet and its report, such as the device and its serial number.
struct Field {
    std::string name, value;

    bool operator==(const Field&) const = default;
};

/// These take a result's overrides.
[[nodiscard]] std::vector<Field> fieldsIn(const FigureOverrides& overrides);
void setFields(FigureOverrides& overrides, const std::vector<Field>& fields);

} // namespace spectau::project
