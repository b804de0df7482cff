#include "ui/widgets/code_editor.h"

#include "ui/plot/render/marks.h"
#include "ui/widgets/appearance.h"

#include <QFontDatabase>
#include <QPainter>
#include <QRegularExpression>
#include <QSyntaxHighlighter>

namespace spectau::ui {
namespace {

class Highlighter : public QSyntaxHighlighter {
public:
    using QSyntaxHighlighter::QSyntaxHighlighter;

protected:
    void highlightBlock(const QString& text) override
    {
        // In the order of the groups: comments, directives, C's words, the contract's words, numbers.
        static const QRegularExpression token(
            R"((//.*|/\*.*?(?:\*/|$))|(^\s*#\s*\w+(?:\s+spectau\b)?))"
            R"(|\b(if|else|for|while|do|switch|case|default|break|continue|return|typedef|struct|const|static|sizeof)"
            R"(|void|bool|u?char|u?short|u?int|u?long|float|double|true|false)\b)"
            R"(|\b(real4?|Vertex|Gather|Edge|Ctx|SIGNAL|STAY|INFINITY|in_degree|out_degree|out_weight)\b)"
            R"(|\b(\d[\w.]*))");
        const Theme& theme = currentTheme();
        const std::array colours{theme.muted, theme.series(7), theme.series(0), theme.series(6), theme.series(1)};
        qsizetype start = 0;
        setCurrentBlockState(0);
        if (previousBlockState() == 1) {
            const qsizetype end = text.indexOf("*/");
            start = end < 0 ? text.size() : end + 2;
            setFormat(0, int(start), theme.muted);
            setCurrentBlockState(end < 0 ? 1 : 0);
        }
        for (const QRegularExpressionMatch& match : token.globalMatch(text, start)) {
            setFormat(int(match.capturedStart()), int(match.capturedLength()),
                      colours[std::size_t(match.lastCapturedIndex() - 1)]);
            if (match.captured().startsWith("/*") && !match.captured().endsWith("*/"))
                setCurrentBlockState(1);
        }
    }
};

} // namespace

CodeEditor::CodeEditor(QWidget* parent) : QPlainTextEdit(parent), m_numbers(new QWidget(this))
{
    QFont fixed = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    fixed.setPixelSize(scaled(13));
    setFont(fixed);
    setLineWrapMode(NoWrap);
    setViewportMargins(scaled(40), 0, 0, 0);
    new Highlighter(document());
    m_numbers->installEventFilter(this);
    connect(this, &QPlainTextEdit::updateRequest, m_numbers, qOverload<>(&QWidget::update));
}

void CodeEditor::markFaults(const QList<int>& lines)
{
    QTextCharFormat tint;
    tint.setBackground(faded(currentTheme().series(1), 0.22));
    tint.setProperty(QTextFormat::FullWidthSelection, true);
    QList<QTextEdit::ExtraSelection> marks;
    for (const int line : lines)
        if (const QTextBlock block = document()->findBlockByNumber(line - 1); block.isValid())
            marks.append({QTextCursor(block), tint});
    setExtraSelections(marks);
    if (!marks.isEmpty())
        setTextCursor(marks[0].cursor);
}

void CodeEditor::changeEvent(QEvent* event)
{
    QPlainTextEdit::changeEvent(event);
    if (auto* highlighter = document()->findChild<QSyntaxHighlighter*>();
        highlighter && event->type() == QEvent::StyleChange)
        highlighter->rehighlight();
}

void CodeEditor::resizeEvent(QResizeEvent* event)
{
    QPlainTextEdit::resizeEvent(event);
    m_numbers->setGeometry(contentsRect().left(), viewport()->y(), scaled(40), viewport()->height());
}

void CodeEditor::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Tab && event->modifiers() == Qt::NoModifier)
        return insertPlainText("    ");
    if (event->key() == Qt::Key_Return && event->modifiers() == Qt::NoModifier) {
        const QString before = textCursor().block().text().left(textCursor().positionInBlock());
        const qsizetype indent = (before + ".").indexOf(QRegularExpression(R"(\S)"));
        return insertPlainText("\n" + before.left(indent) + (before.endsWith('{') ? "    " : ""));
    }
    QPlainTextEdit::keyPressEvent(event);
}

bool CodeEditor::eventFilter(QObject* watched, QEvent* event)
{
    if (watched != m_numbers || event->type() != QEvent::Paint)
        return QPlainTextEdit::eventFilter(watched, event);
    QPainter painter(m_numbers);
    painter.setFont(font());
    painter.setPen(currentTheme().muted);
    for (QTextBlock block = firstVisibleBlock(); block.isValid(); block = block.next()) {
        const QRectF line = blockBoundingGeometry(block).translated(contentOffset());
        if (line.top() > m_numbers->height())
            break;
        painter.drawText(QRectF(0, line.top(), scaled(32), line.height()), Qt::AlignRight,
                         QString::number(block.blockNumber() + 1));
    }
    return true;
}

} // namespace spectau::ui
