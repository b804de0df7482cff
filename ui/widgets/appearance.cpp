#include "ui/widgets/appearance.h"

#include "base/platform/system.h"

#include <QApplication>
#include <QFile>
#include <QFontDatabase>
#include <QIconEngine>
#include <QLayout>
#include <QPainter>
#include <QProxyStyle>
#include <QScreen>
#include <QStyleOption>
#include <QSvgRenderer>

#include <clocale>

namespace spectau::ui {
namespace {

Theme& theme()
{
    static Theme current = Theme::light();
    return current;
}

QColor mixed(const QColor& base, const QColor& other, float share)
{
    return QColor::fromRgbF(std::lerp(base.redF(), other.redF(), share),
                            std::lerp(base.greenF(), other.greenF(), share),
                            std::lerp(base.blueF(), other.blueF(), share));
}

class ThemedIcon : public QIconEngine {
public:
    explicit ThemedIcon(QByteArray svg) : m_svg(std::move(svg)) {}

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State /*state*/) override
    {
        const QColor colour = mode == QIcon::Disabled ? theme().border : theme().text;
        QSvgRenderer renderer(QByteArray(m_svg).replace("currentColor", colour.name().toLatin1()));
        renderer.setAspectRatioMode(Qt::KeepAspectRatio);
        renderer.render(painter, rect);
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override
    {
        // A style asks for this when a layout has left a button no room. Nothing can be painted on it.
        if (size.isEmpty())
            return {};
        QPixmap picture(size);
        picture.fill(Qt::transparent);
        QPainter painter(&picture);
        paint(&painter, picture.rect(), mode, state);
        return picture;
    }

    [[nodiscard]] QIconEngine* clone() const override { return new ThemedIcon(m_svg); }

private:
    QByteArray m_svg;
};

class AdjustedFusion : public QProxyStyle {
public:
    AdjustedFusion() : QProxyStyle("Fusion") {}

    /// A wheel that scrolls a form must not change the lists that pass under it.
    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* extra) const override
    {
        return hint == SH_ComboBox_AllowWheelScrolling || hint == SH_DialogButtonBox_ButtonsHaveIcons
                   ? 0
                   : QProxyStyle::styleHint(hint, option, widget, extra);
    }

    /// Fusion draws outlines darker than the window, which on a dark one leaves nothing to see.
    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override
    {
        QProxyStyle::drawPrimitive(element, option, painter, widget);
        if (element == PE_IndicatorCheckBox)
            outline(*painter, *option, mixed(theme().muted, theme().panel, 0.25F), 0);
        else if (element == PE_PanelMenu && theme().isDark)
            outline(*painter, *option, theme().border, 0);
    }

    void drawComplexControl(ComplexControl control, const QStyleOptionComplex* option, QPainter* painter,
                            const QWidget* widget) const override
    {
        QProxyStyle::drawComplexControl(control, option, painter, widget);
        if ((control == CC_SpinBox || control == CC_ComboBox) && theme().isDark)
            outline(*painter, *option, theme().border, 2);
    }

private:
    static void outline(QPainter& painter, const QStyleOption& option, const QColor& colour, double radius)
    {
        painter.save();
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(option.state & State_HasFocus ? theme().accent : colour);
        painter.setBrush(Qt::NoBrush);
        painter.drawRoundedRect(QRectF(option.rect).adjusted(0.5, 0.5, -0.5, -0.5), radius, radius);
        painter.restore();
    }
};

class IconLabel : public QWidget {
public:
    explicit IconLabel(QIcon picture) : m_icon(std::move(picture)) {}

protected:
    void paintEvent(QPaintEvent* /*event*/) override
    {
        QPainter painter(this);
        m_icon.paint(&painter, rect());
    }

private:
    QIcon m_icon;
};

} // namespace

void prepareApplication()
{
    // Qt has just applied the user's locale, under which C libraries would read "1.5" as 1.
    std::setlocale(LC_NUMERIC, "C");
    QApplication::setOrganizationName("spectau");
    QApplication::setApplicationName("spectau");
    QApplication::setApplicationVersion(qText(system::version()));
    QApplication::setDesktopFileName("org.spectau.Spectau");
    QApplication::setWindowIcon(icon("spectau"));
    theme() = QApplication::palette().window().color().lightness() < 128 ? Theme::dark() : Theme::light();
    QApplication::setStyle(new AdjustedFusion);

    // A package that carries its libraries has its fonts too.
    for (const std::filesystem::path& font :
         system::filesMatching(system::programDirectory() / "../share/spectau/fonts/*"))
        QFontDatabase::addApplicationFont(qText(font.string()));

    // A desktop's own choice of font stands. Without one, Qt's fallback is wide enough to cramp the forms.
    if (QFontInfo(QApplication::font()).family() == "DejaVu Sans" && QFontDatabase::hasFamily("Inter")) {
        QFont font("Inter");
        font.setPointSizeF(9.5);
        QApplication::setFont(font);
    }
}

const Theme& currentTheme()
{
    return theme();
}

void applyTheme(const Theme& next)
{
    theme() = next;
    QPalette palette(next.isDark ? next.grid : next.plot, next.panel);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, next.text);
        palette.setColor(QPalette::Disabled, role, mixed(next.muted, next.panel, 0.3F));
    }
    palette.setColor(QPalette::Base, next.plot);
    palette.setColor(QPalette::AlternateBase, next.panel);
    palette.setColor(QPalette::PlaceholderText, next.muted);
    palette.setColor(QPalette::Highlight, next.accent);
    palette.setColor(QPalette::HighlightedText, next.plot);
    palette.setColor(QPalette::Link, next.accent);
    QApplication::setPalette(palette);

    QString sheet = resource(":/style.qss");
    const std::initializer_list<std::pair<const char*, QColor>> colours{
        {"@panel", next.panel},
        {"@plot", next.plot},
        {"@text", next.text},
        {"@muted", next.muted},
        {"@accent", next.accent},
        {"@grid", next.grid},
        {"@border", next.border},
        {"@tint", mixed(next.panel, next.accent, next.isDark ? 0.25F : 0.15F)},
        {"@marked", markColour()},
        {"@notice", QColor(next.isDark ? 0x3A321C : 0xFFF5DB)},
        {"@danger", QColor(next.isDark ? 0xFF9B8A : 0xB3261E)}};
    for (const auto& [name, colour] : colours)
        sheet.replace(name, colour.name());
    qApp->setStyleSheet(sheet);
}

QIcon icon(const QString& name)
{
    return QIcon(new ThemedIcon(resource(QString(":/icons/%1.svg").arg(name))));
}

QLabel* plainLabel(const QString& text, const char* role)
{
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setProperty("role", role);
    return label;
}

QLabel* paragraph(const QString& text, const char* role)
{
    QLabel* label = plainLabel(text, role);
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label->setMinimumWidth(1); // A long word, such as a path, must not widen the window.
    return label;
}

QWidget* iconLabel(const QString& name, QSize size)
{
    auto* label = new IconLabel(icon(name));
    label->setFixedSize(size);
    return label;
}

QToolButton* toolButton(const QString& picture, const QString& text, const QString& tip)
{
    auto* button = new QToolButton;
    button->setObjectName(text);
    button->setText(text);
    button->setAccessibleName(text);
    button->setIcon(icon(picture));
    button->setToolTip(toolTipOf(tip));
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    return button;
}

QToolButton* iconButton(const QString& picture, const QString& name)
{
    QToolButton* button = toolButton(picture, name, name);
    button->setToolButtonStyle(Qt::ToolButtonIconOnly);
    button->setProperty("role", "small");
    return button;
}

QToolButton* linkButton(const QString& text)
{
    auto* button = new QToolButton;
    button->setObjectName(text);
    button->setProperty("role", "link");
    button->setText(QString(text).replace('&', "&&"));
    button->setCursor(Qt::PointingHandCursor);
    return button;
}

void retire(QWidget* widget, const QObject* listener)
{
    for (QObject* part : widget->findChildren<QObject*>() + QObjectList{widget}) {
        part->disconnect(listener);
        part->setObjectName({});
    }
    if (QWidget* parent = widget->parentWidget(); parent && parent->layout())
        parent->layout()->removeWidget(widget);
    widget->hide();
    widget->deleteLater();
}

void showUnder(QWidget& popup, const QWidget& anchor)
{
    const QRect screen = anchor.screen()->availableGeometry() | anchor.window()->geometry();
    const QPoint wanted = anchor.mapToGlobal(anchor.rect().bottomLeft());
    popup.move(std::max(screen.left(), std::min(wanted.x(), anchor.window()->geometry().right() - popup.width())),
               std::max(screen.top(), std::min(wanted.y() + 2, screen.bottom() - popup.height())));
    popup.show();
}

QColor markColour()
{
    return mixed(theme().plot, theme().series(4), theme().isDark ? 0.22F : 0.25F);
}

QByteArray resource(const QString& path)
{
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

QString toolTipOf(const QString& text)
{
    return "<qt>" + text.toHtmlEscaped().replace('\n', "<br>") + "</qt>";
}

void scaleFont(QWidget& widget, double factor, QFont::Weight weight)
{
    QFont font = QApplication::font();
    font.setPointSizeF(QFontInfo(font).pointSizeF() * factor);
    font.setWeight(weight);
    widget.setFont(font);
}

int scaled(int pixels)
{
    return pixels * std::max(QFontInfo(QApplication::font()).pixelSize(), 13) / 13;
}

} // namespace spectau::ui
