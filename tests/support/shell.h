#pragma once

#include "support/files.h"

#include <QProcessEnvironment>

namespace spectau::test {

struct Exit {
    int status; ///< -1 if a signal ended it.
    QByteArray out;
    QString errors;
};

/// Runs a program in the scratch folder, and waits for it.
[[nodiscard]] Exit runIn(const Scratch& scratch, const QString& program, const QStringList& arguments,
                         const QProcessEnvironment& environment = QProcessEnvironment::systemEnvironment());

/// A line as a user would paste it into a shell, with the spectau-cli that was built on the path.
[[nodiscard]] Exit runLine(const Scratch& scratch, const QString& line);

} // namespace spectau::test
