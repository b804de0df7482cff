#pragma once

#include "project/report_options.h"

class QWidget;

namespace spectau::ui {

/// Asks for the names and values that head a sheet. With none yet, it proposes the usual names.
void editFields(std::vector<project::Field> fields, QWidget* parent,
                const std::function<void(const std::vector<project::Field>&)>& use);

} // namespace spectau::ui
