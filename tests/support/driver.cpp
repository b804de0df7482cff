#include "support/driver.h"

#include "ui/widgets/appearance.h"

#include <QAbstractButton>
#include <QComboBox>
#include <QDropEvent>
#include <QLineEdit>
#include <QMessageBox>
#include <QMimeData>
#include <QTabBar>
#include <QTest>
#include <QTreeWidget>

namespace spectau::test {
namespace {

void waitUntil(const std::function<bool()>& condition, const char* what)
{
    if (!QTest::qWaitFor(condition, 300'000))
        throw std::runtime_error(std::string("gave up waiting for ") + what);
}

/// Lets layouts settle, and widgets that are to be deleted go.
void settle()
{
    for (int round = 0; round < 4; ++round)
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

const Samples& samples()
{
    static const Scratch folder;
    const auto write = [](std::size_t index) { return examples::write(examples::all()[index], folder.path()); };
    static const Samples written{write(0), write(1), write(2), write(3)};
    return written;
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

const ui::ResultNode& Driver::result()
{
    if (const ui::ResultNode* shown = document().result(document().current()))
        return *shown;
    throw std::runtime_error("no result is shown, but: " + visibleText().toStdString());
}

QObject& Driver::findObject(const QString& path, const QMetaObject& type)
{
    QObject* dialog = type.inherits(&QWidget::staticMetaObject) ? QApplication::activeModalWidget() : nullptr;
    QObject* outer = path.contains('/') ? &findObject(path.section('/', 0, 0), QWidget::staticMetaObject)
                     : dialog           ? dialog
                                        : &m_window;
    const QString name = path.section('/', -1);
    for (QObject* found : outer->findChildren<QObject*>())
        if (found->metaObject()->inherits(&type) && (name.isEmpty() || found->objectName() == name) &&
            (!found->isWidgetType() || qobject_cast<QWidget*>(found)->isVisible()))
            return *found;
    throw std::runtime_error("the window shows no " + std::string(type.className()) + " " + path.toStdString());
}

void Driver::open(const std::vector<std::filesystem::path>& files)
{
    drop(files);
    waitForJobs();
}

void Driver::waitForJobs()
{
    const auto isIdle = [this] { return m_window.workbench().jobs().isIdle(); };
    do {
        waitUntil(isIdle, "the jobs");
        settle();
    } while (!isIdle());
}

void Driver::click(const QString& name)
{
    auto& button = find<QAbstractButton>(name);
    if (button.focusPolicy() & Qt::ClickFocus)
        button.setFocus();
    const bool isInDialog = button.window() != &m_window;
    QTest::mouseClick(&button, Qt::LeftButton, {}, {8, button.height() / 2});
    settle();
    if (isInDialog)
        afterDialog();
}

void Driver::trigger(const QString& action)
{
    auto& found = find<QAction>(action);
    if (!found.isEnabled())
        throw std::runtime_error(action.toStdString() + " is not on offer");
    found.trigger();
    settle();
}

void Driver::press(const QString& keys)
{
    QTest::keySequence(QApplication::focusWidget() ? QApplication::focusWidget() : &m_window, QKeySequence(keys));
    settle();
}

void Driver::type(const QString& field, const QString& text)
{
    auto& editor = find<QWidget>(field);
    editor.setFocus();
    QTest::keySequence(&editor, QKeySequence::SelectAll);
    QTest::keyClick(&editor, Qt::Key_Backspace);
    QTest::keyClicks(&editor, text);
    editor.clearFocus();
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

void Driver::showTab(const QString& title, const QString& tabs)
{
    QTabBar& bar = find<QTabBar>(tabs);
    for (int i = 0; i < bar.count(); ++i) {
        if (bar.tabText(i) == title) {
            QTest::mouseClick(&bar, Qt::LeftButton, {}, bar.tabRect(i).center());
            return settle();
        }
    }
    throw std::runtime_error("there is no tab " + title.toStdString());
}

void Driver::clickRow(int row, Qt::KeyboardModifiers modifiers)
{
    auto& tree = find<QTreeWidget>("project");
    QTreeWidgetItemIterator item(&tree);
    item += row;
    tree.setFocus();
    tree.scrollToItem(*item);
    QTest::mouseClick(tree.viewport(), Qt::LeftButton, modifiers, tree.visualItemRect(*item).center());
    settle();
}

void Driver::drag(ui::FigureView& view, std::size_t panel, const QList<QPointF>& shares,
                  Qt::KeyboardModifiers modifiers)
{
    const QRectF area = view.plots().at(panel)->projection().area;
    const auto placeOf = [&](QPointF share) {
        return view.mapFromScene(area.topLeft() + QPointF(share.x() * area.width(), share.y() * area.height()));
    };
    QTest::mousePress(view.viewport(), Qt::LeftButton, modifiers, placeOf(shares.front()));
    for (const QPointF share : shares.mid(1))
        QTest::mouseMove(view.viewport(), placeOf(share));
    QTest::mouseRelease(view.viewport(), Qt::LeftButton, modifiers, placeOf(shares.back()));
    settle();
}

void Driver::afterDialog()
{
    // With no window manager, nothing else gives the focus back.
    (QApplication::activeModalWidget() ? QApplication::activeModalWidget() : &m_window)->activateWindow();
    settle();
}

void Driver::giveFiles(const std::vector<std::filesystem::path>& paths)
{
    QStringList names;
    for (const std::filesystem::path& path : paths)
        names << (paths.size() > 1 ? QString("\"%1\"") : QString("%1")).arg(ui::qText(path.string()));
    auto& name = find<QLineEdit>("fileNameEdit");
    name.setText(names.join(' '));
    QTest::keyClick(&name, Qt::Key_Return);
    settle();
    waitForJobs();
    afterDialog();
}

QString Driver::answer(const QString& button)
{
    const auto box = [] { return qobject_cast<QMessageBox*>(QApplication::activeModalWidget()); };
    if (!QTest::qWaitFor([&] { return box() != nullptr; }, 30'000))
        throw std::runtime_error("no message came to answer with " + button.toStdString());
    QString message = box()->text();
    for (QAbstractButton* each : box()->buttons())
        if (each->text().remove('&') == button)
            each->click();
    settle();
    afterDialog();
    return message;
}

void Driver::exportFigure(const std::filesystem::path& path)
{
    trigger("Export figure");
    click("save");
    giveFile(path);
}

QString Driver::visibleText()
{
    QString text;
    for (const QLabel* label : m_window.findChildren<QLabel*>())
        text += label->isVisible() ? label->text() + "\n" : "";
    return text;
}

} // namespace spectau::test
