#include "ui/window/dialogs/help.h"

#include "pipeline/catalog.h"
#include "ui/widgets/appearance.h"

#include <QApplication>
#include <QDialog>
#include <QMessageBox>
#include <QScrollBar>
#include <QTextBrowser>
#include <QVBoxLayout>

namespace spectau::ui {
namespace {

QString tableOf(const std::vector<Parameter>& parameters)
{
    QString rows;
    for (const Parameter& parameter : parameters)
        rows += QString("<tr><td width='190'>%1</td><td>%2</td></tr>")
                    .arg(qText(parameter.label).toHtmlEscaped(), qText(parameter.help).toHtmlEscaped());
    return "<table cellpadding='2'>" + rows + "</table>";
}

/// Links take their colour when the text is set, so it is set again for another theme.
class HelpBrowser : public QTextBrowser {
public:
    explicit HelpBrowser(QString html) : m_html(std::move(html))
    {
        document()->setDocumentMargin(16);
        document()->setDefaultStyleSheet("h2 { font-size: large; margin-top: 16px; margin-bottom: 4px; }");
        setHtml(m_html);
    }

protected:
    void changeEvent(QEvent* event) override
    {
        QTextBrowser::changeEvent(event);
        if (event->type() != QEvent::StyleChange)
            return;
        const int scrolled = verticalScrollBar()->value();
        setHtml(m_html);
        verticalScrollBar()->setValue(scrolled);
    }

private:
    QString m_html;
};

} // namespace

void showHelp(QWidget* window, const std::string& analysis)
{
    QString contents =
        "<a href='#plots'>Plots</a> · <a href='#comparing'>Comparing</a> · <a href='#figures'>Figures</a> · "
        "<a href='#projects'>Projects</a> · <a href='#steps'>Steps</a> · <a href='#formats'>Formats</a><br>";
    QString html = resource(":/help.html");
    std::vector<Analysis> analyses = catalog::analyses();
    std::stable_partition(analyses.begin(), analyses.end(),
                          [&](const Analysis& each) { return each.name == analysis; });
    for (const Analysis& each : analyses) {
        contents += QString("%1<a href='#%2'>%3</a>")
                        .arg(&each == analyses.data() ? "" : " · ", qText(each.name), qText(each.title));
        html += QString("<h2 id='%1'>%2</h2><p>%3</p>").arg(qText(each.name), qText(each.title), qText(each.method)) +
                tableOf(each.parameters);
    }
    html += "<h2 id='steps'>Steps</h2>";
    for (const steps::Step& step : catalog::steps())
        html += QString("<p><b>%1</b>, for %2</p>").arg(qText(step.title), qText(phraseFor(step.kind))) +
                tableOf(step.parameters);
    QStringList formats;
    for (const io::Reader& reader : catalog::readers())
        formats << qText(reader.title);
    html += "<h2 id='formats'>Formats</h2><p>" + formats.join(", ") + ". Any of them may be gzipped.</p>" +
            tableOf(parametersOf<io::ReadOptions>());

    auto* browser = new HelpBrowser("<p>" + contents + "</p>" + html);
    browser->setAccessibleName("Help");
    browser->setFrameShape(QFrame::NoFrame);
    auto* dialog = new QDialog(window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setObjectName("help");
    dialog->setWindowTitle("Spectau help");
    dialog->resize(scaled(700), scaled(620));
    auto* layout = new QVBoxLayout(dialog);
    layout->setContentsMargins({});
    layout->addWidget(browser);
    dialog->show();
}

void showAbout(QWidget* window)
{
    auto* box = new QMessageBox(
        QMessageBox::NoIcon, "About Spectau",
        QString("<h3>Spectau %1</h3><p>Spectral and timing analysis on OpenCL devices.</p>"
                "<p>Free software under version 3 of the GNU General Public License, with no warranty.</p>")
            .arg(QApplication::applicationVersion()),
        QMessageBox::Close, window);
    box->setIconPixmap(window->windowIcon().pixmap(scaled(64)));
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->open();
}

} // namespace spectau::ui
