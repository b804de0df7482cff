#pragma once

#include "ui/document/follower.h"

class QWidget;

namespace spectau::ui {

/// Asks for a serial port or a pipe, and for the file to keep its readings in, and starts to record.
void askToRecord(Follower& follower, QWidget* parent, const std::filesystem::path& proposed = {});

} // namespace spectau::ui
