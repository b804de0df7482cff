#pragma once

#include "ui/document/datasets.h"

namespace spectau::ui {

/// Asks for levels of power-law noise, and opens a generated clock record with them.
void askForNoise(Datasets& datasets, QWidget* parent);

} // namespace spectau::ui
