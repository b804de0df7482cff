#include "support/driver.h"

#include "ui/shell/appearance.h"

#include <QAbstractButton>
#include <QComboBox>
#include <QDropEvent>
#include <QLineEdit>
#include <QMimeData>
#include <QTabWidget>
#include <QTest>

namespace spectau::test {
namespace {

void waitUntil(const std::function<bool()>& condition, const char* what)
{
    if (!QTest::qWaitFor(condition, 600'000))
        throw std::runtime_error(std::string("gave up waiting for ") + what);
}

/// Lets layouts settle, and widgets that are to be deleted go.
void settle()
{
    for (int round = 0; round < 3; ++round)
        QTest::qWait(0);
}

} // namespace

OffscreenApplication::OffscreenApplication(int& argc, char** argv)
{
    qputenv("QT_QPA_PLATFORM", "offscreen");
    for (const char* variable : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"})
        qputenv(variable, m_home.path().toUtf8());
    // The offscreen platform complains of its own limits at every dialog.
    static const QtMessageHandler usual =
        qInstallMessageHandler([](QtMsgType type, const QMessageLogContext& context, const QString& text) {
            if (!text.startsWith("This plugin does not support"))
                usual(type, context, text);
        });
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    m_application = std::make_unique<QApplication>(argc, argv);
    ui::prepareApplication();
}

Driver::Driver()
{
    m_window.resize(1280, 720);
    m_window.show();
    m_window.activateWindow();
    waitUntil([this] { return m_window.isActiveWindow(); }, "the window");
    waitForJobs();
}

void Driver::drop(const std::vector<std::filesystem::path>& files, QWidget* target)
{
    QList<QUrl> urls;
    for (const std::filesystem::path& file : files)
        urls << QUrl::fromLocalFile(ui::qText(std::filesystem::absolute(file).string()));
    QMimeData mime;
    mime.setUrls(urls);
    QDragEnterEvent enter({20, 20}, Qt::CopyAction, &mime, Qt::LeftButton, {});
    QApplication::sendEvent(target ? target : &m_window, &enter);
    QDropEvent release({20, 20}, Qt::CopyAction, &mime, Qt::LeftButton, {});
    QApplication::sendEvent(target ? target : &m_window, &release);
}

void Driver::waitForJobs()
{
    waitUntil([this] { return m_window.workbench().jobs().isIdle(); }, "the jobs");
    settle();
}

void Driver::click(const QString& name)
{
    auto& button = find<QAbstractButton>(name);
    QTest::mouseClick(&button, Qt::LeftButton, {}, {8, button.height() / 2});
    settle();
}

void Driver::trigger(const QString& action)
{
    find<QAction>(action).trigger();
    settle();
}

void Driver::type(const QString& field, const QString& text)
{
    auto& line = find<QLineEdit>(field);
    line.setFocus();
    line.selectAll();
    QTest::keyClicks(&line, text);
    line.clearFocus();
    settle();
}

void Driver::choose(const QString& field, const QString& value)
{
    auto& list = find<QComboBox>(field);
    if (list.findData(value) < 0)
        throw std::runtime_error("the list does not offer " + value.toStdString());
    list.setCurrentIndex(list.findData(value));
    emit list.activated(list.currentIndex());
    settle();
}

void Driver::showTab(const QString& title)
{
    auto& tabs = find<QTabWidget>("tabs");
    for (int i = 0; i < tabs.count(); ++i)
        if (tabs.tabText(i) == title)
            tabs.setCurrentIndex(i);
    settle();
}

void Driver::saveAs(const std::filesystem::path& path)
{
    waitUntil([] { return QApplication::activeModalWidget() != nullptr; }, "a file dialog");
    auto* name = QApplication::activeModalWidget()->findChild<QLineEdit*>("fileNameEdit");
    name->setText(ui::qText(path.string()));
    QTest::keyClick(name, Qt::Key_Return);
    settle();
    waitForJobs();
    m_window.activateWindow();
    settle();
}

QString Driver::visibleText()
{
    QString text;
    for (const QLabel* label : m_window.findChildren<QLabel*>())
        text += label->isVisible() ? label->text() + "\n" : "";
    return text;
}

} // namespace spectau::test
