#pragma once

#include "ui/figures/presentation.h"

namespace spectau::ui {

/// Puts the names of the parts into the tables, in place of their numbers or beside them.
void nameInTables(Presentation& presentation, const std::vector<std::string>& names);

/// The names for the parts of a later run. Numbers may stand for other things there, so a name goes only to a part
/// whose profile is plainly the old one's: each is the other's best match, with a correlation of 0.9 or more.
[[nodiscard]] std::vector<std::string> carriedNames(const Components& old, const std::vector<std::string>& names,
                                                    const Components& next);

} // namespace spectau::ui
