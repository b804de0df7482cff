#include "ui/plot/model/colours.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace spectau::ui {

Theme Theme::light()
{
    return {false,
            QColor(0xF4F5F7),
            QColor(0xFFFFFF),
            QColor(0x1C2128),
            QColor(0x57606A),
            QColor(0x0072B2),
            QColor(0xE4E7EB),
            QColor(0xC4CAD1)};
}

Theme Theme::dark()
{
    return {true,
            QColor(0x252930),
            QColor(0x1B1E23),
            QColor(0xE6E9ED),
            QColor(0xA0A8B3),
            QColor(0x56B4E9),
            QColor(0x30353D),
            QColor(0x5A626E)};
}

Theme Theme::paper()
{
    Theme theme = light();
    theme.text = theme.border = Qt::black;
    theme.muted = QColor(0x303030);
    theme.grid = QColor(0xE6E6E6);
    theme.isPaper = true;
    return theme;
}

QColor Theme::series(int index) const
{
    constexpr std::array<QRgb, distinctColours> onLight{0x0072B2, 0xD55E00, 0x009E73, 0xCC79A7, 0xE69F00, 0x56B4E9,
                                                        0x5D3A9B, 0x882255, 0x999933, 0x8C5A2B, 0x44AA99, 0x1C2128};
    constexpr std::array<QRgb, distinctColours> onDark{0x3D9BDB, 0xF0782B, 0x1FBE92, 0xD98CB7, 0xF0B429, 0x9AD6F7,
                                                       0xA68BE0, 0xD1497F, 0xBDBD4D, 0xB98552, 0x7FD6C7, 0xE6E9ED};
    if (index < 0 || index >= distinctColours)
        return {QRgb(isDark ? 0x767E89 : 0x9AA1AA)};
    return {(isDark ? onDark : onLight)[std::size_t(index)]};
}

QFont Theme::font(int pixelSize, bool bold) const
{
    const bool isExponent = pixelSize < 10;
    QFont chosen = plotFont(hasOneTextSize && !isExponent ? 12 : pixelSize, bold);
    if (!family.isEmpty())
        chosen.setFamily(family);
    return chosen;
}

QRgb scaleColour(ColourMap map, double share)
{
    static const std::array<std::vector<QRgb>, 5> maps{
        {{0x440154, 0x472D7B, 0x3B528B, 0x2C728E, 0x21918C, 0x28AE80, 0x5EC962, 0xADDC30, 0xFDE725},
         {0x00224E, 0x123570, 0x3B496C, 0x575D6D, 0x707173, 0x8A8678, 0xA59C74, 0xC3B369, 0xE1CC55, 0xFEE838},
         {0x000004, 0x1C1044, 0x4F127B, 0x812581, 0xB5367A, 0xE55064, 0xFB8761, 0xFEC287, 0xFCFDBF},
         {0x000000, 0xFFFFFF},
         {0x08386B, 0x1565A7, 0x5B9FD0, 0xB1D2E8, 0xF7F7F7, 0xFBD3A3, 0xF09B46, 0xCC5F0A, 0x7F3306}}};
    const std::vector<QRgb>& stops = maps[std::size_t(map)];
    const double place = std::clamp(share, 0.0, 1.0) * double(stops.size() - 1);
    const std::size_t below = std::min(std::size_t(place), stops.size() - 2);
    const auto mixed = [&](int (*channel)(QRgb)) {
        return int(std::lround(
            std::lerp(double(channel(stops[below])), double(channel(stops[below + 1])), place - double(below))));
    };
    return qRgb(mixed(qRed), mixed(qGreen), mixed(qBlue));
}

QRgb scaleColour(const ColourScale& scale, double share)
{
    const auto [low, high] = scale.range;
    const double value = std::lerp(low, high, std::clamp(share, 0.0, 1.0));
    if (scale.centre) {
        const double reach = value < *scale.centre ? *scale.centre - low : high - *scale.centre;
        share = reach > 0 ? 0.5 + 0.5 * (value - *scale.centre) / reach : 0.5;
    } else if (scale.map == ColourMap::BlueOrange && low < 0 && high > 0) {
        share = 0.5 + 0.5 * value / std::max(-low, high);
    }
    return scaleColour(scale.map, share);
}

bool isSigned(Interval range)
{
    return std::min(-range.low, range.high) > 0.1 * std::max(-range.low, range.high);
}

QFont plotFont(int pixelSize, bool bold)
{
    QFont font("Liberation Sans");
    font.setStyleHint(QFont::SansSerif);
    font.setPixelSize(pixelSize);
    font.setBold(bold);
    font.setHintingPreference(QFont::PreferVerticalHinting);
    return font;
}

} // namespace spectau::ui
