#include "ui/widgets/wording.h"

#include "pipeline/wording.h"
#include "ui/plot/model/figure.h"

#include <QRegularExpression>

namespace spectau::ui {

QString forWindow(const Message& message, const std::vector<Parameter>& own)
{
    const auto label = [](const Parameter& parameter, const Choice* choice) {
        return fmt::format("“{}{}”", parameter.label, choice ? ": " + choice->label : "");
    };
    QString text = qText(pipeline::worded(message, label, own));
    // A file's name keeps its case.
    if (!text.isEmpty() && message.places.empty() && !text.section(' ', 0, 0).contains(QRegularExpression("[./_]")))
        text[0] = text[0].toUpper();
    return text.isEmpty() || text.endsWith('.') ? text : text + ".";
}

QString forWindow(const Message& message, const std::filesystem::path& path)
{
    return forWindow(message.withoutPlace(path.string()));
}

QString shortenedByClauses(QString text, const std::function<bool(const QString&)>& fits)
{
    static const QRegularExpression lastClause(", ((?!, )[^·])*(?= · |$)");
    while (!fits(text) && text.contains(lastClause))
        text.remove(lastClause);
    return text;
}

} // namespace spectau::ui
