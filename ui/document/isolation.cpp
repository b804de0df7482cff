#include "ui/document/isolation.h"

#include "base/error.h"
#include "io/writers.h"
#include "pipeline/catalog.h"
#include "project/project.h"
#include "ui/plot/model/figure.h"

#include <QProcess>
#include <QRegularExpression>
#include <QStandardPaths>
#include <QTemporaryDir>

namespace spectau::ui {

Result runInChild(const Dataset& data, const Settings& parameters, const Settings& deviceOptions,
                  const std::stop_token& cancel)
{
    const QString home = qText(system::programDirectory().string());
    const QString program = QStandardPaths::findExecutable("spectau-cli", {home, home + "/../bin"});
    if (program.isEmpty())
        throw InputError("spectau-cli runs vertex programs for the window, and it is not in {}", home.toStdString());
    const QTemporaryDir folder;
    if (!folder.isValid())
        throw OutputError("no temporary folder could be made: {}", folder.errorString().toStdString());

    const auto& graph = std::get<Graph>(data);
    const Labels* labels = graph.annotation("label");
    const QString input = folder.filePath("graph.graphml");
    const QString output = folder.filePath("result.spectau");
    (void)io::graphMlWriter().write(
        graph.withAnnotations(labels ? std::vector<Annotation>{{"label", *labels}} : std::vector<Annotation>()),
        {input.toStdString()});
    QStringList arguments{"graph", input, "--save-project", output};
    const std::vector<Parameter>& known = catalog::analysis("graph").parameters;
    for (const Settings& settings : {withoutUnused(known, withoutDefaults(known, parameters)), deviceOptions})
        for (const auto& [name, value] : settings)
            arguments << qText("--" + name + "=" + value);

    QProcess child;
    child.setStandardOutputFile(QProcess::nullDevice());
    child.setChildProcessModifier(system::endWithParent);
    child.start(program, arguments);
    if (!child.waitForStarted())
        throw InputError("{} could not be started: {}", program.toStdString(), child.errorString().toStdString());
    while (child.state() != QProcess::NotRunning && !child.waitForFinished(30)) {
        if (cancel.stop_requested()) {
            child.kill();
            child.waitForFinished();
            throw Cancelled();
        }
    }
    if (child.exitStatus() == QProcess::CrashExit)
        throw InputError("the vertex program crashed, and nothing else was harmed. Look for a pointer or an index that "
                         "leaves its vertex");
    if (child.exitCode() != 0) {
        QString message = QString::fromUtf8(child.readAllStandardError());
        message = message.mid(std::max<qsizetype>(0, message.indexOf("spectau-cli: ")));
        message.remove(QRegularExpression("^spectau-cli: (error: )?")).remove(input + ": ");
        throw InputError("{}", message.trimmed().toStdString());
    }
    return project::open(output.toStdString(), cancel).datasets.at(0).results.at(0).record.result;
}

} // namespace spectau::ui
