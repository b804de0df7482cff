#include "ui/widgets/wording.h"

#include "pipeline/catalog.h"
#include "ui/plot/model/figure.h"

#include <QRegularExpression>

namespace spectau::ui {
namespace {

std::map<QString, Parameter> allParameters()
{
    std::map<QString, Parameter> all;
    const auto add = [&](const std::vector<Parameter>& parameters) {
        for (const Parameter& parameter : parameters)
            all.emplace(qText(parameter.name), parameter);
    };
    add(parametersOf<io::ReadOptions>());
    add(parametersOf<device::DeviceOptions>());
    for (const steps::Step& step : catalog::steps())
        add(step.parameters);
    for (const Analysis& analysis : catalog::analyses())
        add(analysis.parameters);
    return all;
}

} // namespace

QString forWindow(QString message, const std::vector<Parameter>& own)
{
    static const std::map<QString, Parameter> parameters = allParameters();
    static const QRegularExpression flag(R"((?<![\w'-])--([a-z][a-z0-9-]*)(?: ([a-z-]+))?)");
    for (auto found = flag.match(message); found.hasMatch(); found = flag.match(message, found.capturedStart() + 2)) {
        const auto known = parameters.find(found.captured(1));
        const auto mine = std::ranges::find(own, found.captured(1).toStdString(), &Parameter::name);
        if (known == parameters.end() && mine == own.end())
            continue;
        const Parameter& parameter = mine != own.end() ? *mine : known->second;
        const auto choice = std::ranges::find(parameter.choices, found.captured(2).toStdString(), &Choice::name);
        const bool hasChoice = choice != parameter.choices.end();
        message.replace(found.capturedStart(), found.capturedEnd(hasChoice ? 2 : 1) - found.capturedStart(),
                        qText("“" + parameter.label + (hasChoice ? ": " + choice->label : "") + "”"));
    }
    // A file's name keeps its case.
    if (!message.isEmpty() && !message.section(' ', 0, 0).contains(QRegularExpression("[./_]")))
        message[0] = message[0].toUpper();
    return message.isEmpty() || message.endsWith('.') ? message : message + ".";
}

QString forWindow(QString message, const QString& path)
{
    return forWindow(message.startsWith(path) ? message.mid(path.size() + 2) : std::move(message));
}

QString shortenedByClauses(QString text, const std::function<bool(const QString&)>& fits)
{
    static const QRegularExpression lastClause(", ((?!, )[^·])*(?= · |$)");
    while (!fits(text) && text.contains(lastClause))
        text.remove(lastClause);
    return text;
}

} // namespace spectau::ui
