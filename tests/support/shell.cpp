#include "support/shell.h"

namespace spectau::test {

Exit runIn(const Scratch& scratch, const QString& program, const QStringList& arguments,
           const QProcessEnvironment& environment)
{
    QProcess process;
    process.setWorkingDirectory(QString::fromStdString(scratch.path()));
    process.setProcessEnvironment(environment);
    process.start(program, arguments);
    process.waitForFinished(300'000);
    return {process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1, process.readAllStandardOutput(),
            process.readAllStandardError()};
}

Exit runLine(const Scratch& scratch, const QString& line)
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("PATH", SPECTAU_BIN ":" + environment.value("PATH"));
    return runIn(scratch, "bash", {"-c", line}, environment);
}

} // namespace spectau::test
