#include "ui/plot/model/typeset.h"

#include "ui/plot/model/figure.h"

#include <QRegularExpression>

namespace spectau::ui {
namespace {

/// Empty if there is none of that name.
QString symbolNamed(const QString& name)
{
    // In the order of Unicode, which has a final sigma before the usual one.
    static const QStringList greek = QString("alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi "
                                             "omicron pi rho - sigma tau upsilon phi chi psi omega")
                                         .split(' ');
    static const QHash<QString, QString> signs{{"pm", "±"},  {"times", "×"}, {"cdot", "·"},
                                               {"deg", "°"}, {"sqrt", "√"},  {"le", "≤"},
                                               {"ge", "≥"},  {"infty", "∞"}, {"approx", "≈"}};
    if (const qsizetype place = greek.indexOf(name.toLower()); place >= 0)
        return QChar((name[0].isUpper() ? 0x391 : 0x3B1) + int(place));
    return signs.value(name);
}

QString withSymbols(QString text)
{
    static const QRegularExpression command(R"(\\([A-Za-z]+)(\{\})?)");
    for (auto match = command.match(text); match.hasMatch(); match = command.match(text, match.capturedStart() + 1))
        if (const QString symbol = symbolNamed(match.captured(1)); !symbol.isEmpty())
            text.replace(match.capturedStart(), match.capturedLength(), symbol);
    return text;
}

} // namespace

QString typeset(std::string_view typed)
{
    static const QRegularExpression script(R"((?<!\\)(?:[_^]\{([^{}]*)\})"
                                           R"(|\^([-+−]?\d+(?:\.\d+)?|\p{L}(?![\p{L}\d])))"
                                           R"(|(?<=\b[Ll]og)_(\d+)|(?<=[A-Z])_(\d)(?=[A-Z])|(?<=\b[CNS]O)_(\d)\b)"
                                           R"(|(?<=\p{L})(?<![\p{L}\d_]\p{L})_([\p{L}\d])(?![\p{L}\d_])))");
    QString text = withSymbols(qText(typed));
    for (auto match = script.match(text); match.hasMatch(); match = script.match(text, match.capturedStart() + 1)) {
        const bool isRaised = match.captured().startsWith('^');
        QString content = match.captured(match.lastCapturedIndex());
        if (isRaised)
            content.replace('-', QChar(0x2212));
        text.replace(match.capturedStart(), match.capturedLength(),
                     (isRaised ? superscriptStart : subscriptStart) + content + scriptEnd);
    }
    return text.replace("\\_", "_").replace("\\^", "^");
}

QString plainText(QString text)
{
    return text.remove(subscriptStart).remove(superscriptStart).remove(scriptEnd);
}

} // namespace spectau::ui
