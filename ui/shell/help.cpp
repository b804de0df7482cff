#include "ui/shell/help.h"

#include "catalog/catalog.h"
#include "ui/shell/appearance.h"

#include <QApplication>
#include <QDialog>
#include <QMessageBox>
#include <QTextBrowser>
#include <QVBoxLayout>

namespace spectau::ui {

void showHelp(QWidget* window)
{
    QString html = R"(
<h3>From a file to a figure</h3>
<p>Drop a file on the window. Its format is found from its content, and each guess is stated above the plot, with a
button to change it. Set the analysis on the right, and press Run. Every run adds a result under its file on the left.
Export saves the figure, the table or the report that you are looking at.</p>
<h3>In a plot</h3>
<table cellpadding="2">
<tr><td>Wheel, or + and −</td><td>Zoom; with Ctrl across only, with Shift up and down only</td></tr>
<tr><td>Drag, or arrow keys</td><td>Pan</td></tr>
<tr><td>Shift-drag</td><td>Zoom in on a box</td></tr>
<tr><td>Double click, or Home</td><td>Show all the data</td></tr>
<tr><td>Page Up, Page Down&nbsp;&nbsp;</td><td>Choose the panel that the keys act on</td></tr>
<tr><td>Hover</td><td>Read values. Over a spectral image, see that pixel's spectrum</td></tr>
</table>
<h3>Analyses</h3>)";
    for (const Analysis& analysis : catalog::analyses())
        html += QString("<p><b>%1.</b> %2</p>").arg(qText(analysis.title), qText(analysis.method));
    QStringList formats;
    for (const io::Reader& reader : catalog::readers())
        formats << qText(reader.title);
    html += "<h3>Formats</h3><p>" + formats.join(", ") + ". Any of them may be gzipped.</p>";

    auto* browser = new QTextBrowser;
    browser->document()->setDocumentMargin(16);
    browser->setHtml(html);
    browser->setFrameShape(QFrame::NoFrame);
    auto* dialog = new QDialog(window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Spectau help");
    dialog->resize(scaled(640), scaled(600));
    auto* layout = new QVBoxLayout(dialog);
    layout->setContentsMargins({});
    layout->addWidget(browser);
    dialog->show();
}

void showAbout(QWidget* window)
{
    QMessageBox::about(
        window, "About Spectau",
        QString("<h3>Spectau %1</h3><p>Spectral and timing analysis on OpenCL devices.</p>"
                "<p>Free software under version 3 of the GNU General Public License, with no warranty.</p>")
            .arg(QApplication::applicationVersion()));
}

} // namespace spectau::ui
