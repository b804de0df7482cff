#pragma once

#include <QProxyStyle>

#include <map>

namespace spectau::ui {

/// Draws as the style that it is made with, but under a style sheet keeps Qt's caches from growing with every widget
/// that there has ever been. Qt 6.4 loses about 20 kB so for each dataset that is opened, analysed and closed.
class TidyStyle : public QProxyStyle {
public:
    explicit TidyStyle(const QString& base);

    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override;
    void drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                     const QWidget* widget) const override;
    void drawComplexControl(ComplexControl control, const QStyleOptionComplex* option, QPainter* painter,
                            const QWidget* widget) const override;
    [[nodiscard]] QIcon standardIcon(StandardPixmap which, const QStyleOption* option,
                                     const QWidget* widget) const override;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void sharePalette(const QStyleOption* option) const;
    void enrolParts(QObject* owner);

    mutable QList<QPalette> m_palettes; ///< Each one that has been drawn with: a few for each theme.
    mutable std::map<StandardPixmap, QIcon> m_icons;
};

} // namespace spectau::ui
