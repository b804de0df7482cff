#include "ui/plot/model/scale.h"

#include "base/calendar.h"
#include "base/text.h"
#include "ui/plot/model/date_ticks.h"

#include <algorithm>

namespace spectau::ui {
namespace {

QString withTrueMinus(QString text)
{
    return text.replace('-', QChar(0x2212));
}

QString superscript(int number)
{
    const QString digits = "⁰¹²³⁴⁵⁶⁷⁸⁹";
    QString text;
    for (const QChar c : QString::number(number))
        text += c == '-' ? QChar(0x207B) : digits[c.digitValue()];
    return text;
}

/// The least of 1, 2 or 5 times a power of ten that is at least `rough`.
double roundStep(double rough)
{
    const double power = std::pow(10.0, std::floor(std::log10(rough)));
    for (const double multiple : {1, 2, 5})
        if (multiple * power >= rough)
            return multiple * power;
    return 10 * power;
}

Interval fittedRange(const Axis& axis, Interval extent, bool padded)
{
    if (axis.range && axis.range->width() > 0)
        return axis.isLog ? Interval{std::log10(axis.range->low), std::log10(axis.range->high)} : *axis.range;
    if (!(extent.width() >= 0))
        return {0, 1};
    const double magnitude = std::max(std::abs(extent.low), std::abs(extent.high));
    if (extent.width() <= 1e-13 * magnitude) {
        const double half = axis.isLog || axis.isWhole || magnitude == 0 ? 1 : 0.1 * magnitude;
        return {extent.low - half, extent.high + half};
    }
    // Less than a factor of two would be a flat line between two decades.
    if (axis.isLog && extent.width() >= 0.3)
        return {std::floor(extent.low + 1e-9), std::ceil(extent.high - 1e-9)};
    // Data that start at zero keep zero as their edge.
    const double margin = padded ? 0.05 * extent.width() : 0;
    return {extent.low == 0 && !axis.isLog ? 0 : extent.low - margin, extent.high + margin};
}

/// A limit beyond the other end of the range takes that end with it.
Interval withinLimits(const Axis& axis, Interval range)
{
    const auto own = [&](std::optional<double> limit, double otherwise) {
        return !limit || (axis.isLog && *limit <= 0) ? otherwise : axis.isLog ? std::log10(*limit) : *limit;
    };
    const Interval limited{own(axis.least, range.low), own(axis.most, range.high)};
    if (limited.width() > 1e-11 * std::abs(limited.low) && std::isfinite(limited.width()))
        return limited;
    const double width = std::max(range.width(), 1e-3 * std::abs(axis.least ? limited.low : limited.high));
    return axis.least ? Interval{limited.low, limited.low + width} : Interval{limited.high - width, limited.high};
}

} // namespace

Scale::Scale(const Axis& axis, Interval extent, bool padded)
    : m_axis(&axis), m_fitted(axis.least || axis.most ? withinLimits(axis, fittedRange(axis, extent, padded))
                                                      : fittedRange(axis, extent, padded)),
      m_range(m_fitted)
{
}

double Scale::ownAt(double share) const
{
    return m_range.low + (m_axis->isReversed ? 1 - share : share) * m_range.width();
}

void Scale::show(double fromShare, double toShare)
{
    const Interval next{std::min(ownAt(fromShare), ownAt(toShare)), std::max(ownAt(fromShare), ownAt(toShare))};
    const double magnitude = std::max({std::abs(next.low), std::abs(next.high), m_fitted.width()});
    if (next.width() > 1e-11 * magnitude && next.width() < 100 * m_fitted.width() &&
        (!m_axis->isLog || magnitude < 300))
        m_range = next;
}

void Scale::zoomLike(const Scale& other)
{
    const Axis& axis = other.axis();
    if (other.m_range != other.m_fitted && axis.isLog == m_axis->isLog && axis.least == m_axis->least &&
        axis.most == m_axis->most)
        m_range = other.m_range;
}

int Scale::labelExponent() const
{
    if (m_axis->isLog)
        return m_axis->takesPrefix ? -9 : 0;
    const double magnitude = std::max(std::abs(m_range.low), std::abs(m_range.high));
    const int power = int(std::floor(std::log10(magnitude)));
    const int thousands = 3 * int(std::floor(power / 3.0));
    if (m_axis->takesPrefix && thousands >= -15)
        return std::min(thousands, 0);
    return power < -3 || (power > 5 && !m_axis->isWhole) ? thousands : 0;
}

Scale Scale::asRead(Axis& plain) const
{
    const auto [origin, step, form] = *m_axis->reading;
    plain = {.title = m_axis->title, .unit = m_axis->unit, .isLog = form == Axis::Reading::Form::Logarithm};
    Scale scale = *this;
    scale.m_axis = &plain;
    scale.m_range = {origin + step * m_range.low, origin + step * m_range.high};
    return scale;
}

QString Scale::title() const
{
    if (Axis plain; m_axis->reading) {
        const Scale read = asRead(plain);
        if (m_axis->reading->form != Axis::Reading::Form::Date)
            return read.title();
        return m_axis->title + (read.m_range.width() < 3 * calendar::secondsInDay
                                    ? ", from " + qText(calendar::toIso(read.m_range.low)).left(10)
                                    : "");
    }
    const int exponent = labelExponent();
    QString unit = m_axis->unit;
    if (m_axis->takesPrefix && exponent >= -15 && exponent <= 0)
        unit = QStringList{"", "m", "µ", "n", "p", "f"}[-exponent / 3] + unit;
    else if (exponent != 0)
        unit = QString("×10%1 %2").arg(superscript(exponent), unit).trimmed();
    const QString name = m_axis->symbol.isEmpty() ? m_axis->title : m_axis->title + " " + m_axis->symbol;
    return unit.isEmpty() ? name : QString("%1 (%2)").arg(name, unit);
}

QString textOf(const Axis& axis, double value, std::optional<int> digits)
{
    value = axis.valueAt(value);
    if (axis.reading && axis.reading->form == Axis::Reading::Form::Date)
        return qText(calendar::toIso(value, std::abs(value - std::round(value)) < 1e-3 ? 0 : 3));
    if (const double place = std::round(value); axis.category && place >= 1 && place <= double(axis.categories))
        return axis.category(std::size_t(place) - 1);
    if (axis.takesPrefix)
        return qText(withUnit(value, axis.unit.toStdString(), digits.value_or(axis.digits)));
    return (qText(readable(value, digits.value_or(axis.digits))) + " " + axis.unit).trimmed();
}

std::vector<Tick> Scale::linearTicks(double count) const
{
    const Interval range =
        m_axis->isLog ? Interval{std::pow(10.0, m_range.low), std::pow(10.0, m_range.high)} : m_range;
    double step = m_axis->category ? std::ceil(range.width() / count) : roundStep(range.width() / count);
    // One label tells nothing of the scale, and two tell little.
    const double labels = std::floor(range.high / step + 1e-9) - std::ceil(range.low / step - 1e-9) + 1;
    if (!m_axis->category && (labels < 2 || (labels < 4 && range.width() / roundStep(step / 2.6) <= 1.7 * count)))
        step = roundStep(step / 2.6);
    step = m_axis->isWhole || m_axis->category ? std::max(step, 1.0) : step;

    const double unit = std::pow(10.0, labelExponent());
    const int decimals = std::max(0, -int(std::floor(std::log10(step / unit) + 1e-9)));
    const double origin = m_axis->category ? 1 : 0;
    std::vector<Tick> ticks;
    for (auto i = std::int64_t(std::ceil((range.low - origin) / step - 1e-9));
         origin + double(i) * step <= range.high + 1e-9 * step; ++i) {
        const double value = origin + double(i) * step;
        if (m_axis->category && (value < 1 || value > double(m_axis->categories)))
            continue;
        const QString label = m_axis->category ? text(value)
                              : m_axis->isLog  ? withTrueMinus(QString::number(value / unit, 'g', 12))
                                               : withTrueMinus(QString::number(value / unit, 'f', decimals));
        ticks.push_back({toOwn(value), label});
    }
    return ticks;
}

std::vector<Tick> Scale::logTicks(double count) const
{
    const double labelsInDecade = count / m_range.width();
    const int stride = int(std::ceil(0.7 / labelsInDecade));
    // An axis of whole decades has powers of ten, whatever its length.
    const int shift = labelExponent();
    const bool plain = (m_range.width() < 2 || shift != 0) && m_range.low - shift > -3.5 &&
                       m_range.high - shift < (shift != 0 ? 4.1 : 3.9);
    std::vector<Tick> ticks;
    for (int power = int(std::floor(m_range.low)); power <= m_range.high + 1e-9; ++power) {
        for (int digit = 1; digit < (stride == 1 ? 10 : 2); ++digit) {
            Tick tick{power + std::log10(digit), {}};
            if (tick.position < m_range.low - 1e-9 || tick.position > m_range.high + 1e-9)
                continue;
            const bool between = m_range.width() < 2 &&
                                 (digit == 2 || digit == 5 || (m_range.width() < 0.9 && digit == 3)) &&
                                 labelsInDecade > 1.8;
            if ((digit == 1 && power % stride == 0) || between) {
                tick.text = plain        ? QString::number(digit * std::pow(10.0, power - shift))
                            : digit == 1 ? "10"
                                         : QString("%1×10").arg(digit);
                tick.exponent = plain ? "" : withTrueMinus(QString::number(power - shift));
            }
            ticks.push_back(tick);
        }
    }
    return ticks;
}

std::vector<Tick> Scale::ticks(double length, double spacing) const
{
    const double count = std::max(length / spacing, 1.0);
    if (!m_axis->namedPlaces.empty()) {
        std::vector<Tick> ticks;
        for (const auto& [position, name] : m_axis->namedPlaces)
            if (position >= m_range.low && position <= m_range.high)
                ticks.push_back({position, name});
        return ticks;
    }
    if (Axis plain; m_axis->reading) {
        const auto [origin, step, form] = *m_axis->reading;
        const Scale read = asRead(plain);
        // A large origin, as of MJD, makes long labels.
        std::vector<Tick> ticks = form == Axis::Reading::Form::Date
                                      ? dateTicks(read.m_range, count)
                                      : read.ticks(length, spacing * (origin > 1e4 ? 1.3 : 1));
        for (Tick& tick : ticks)
            tick.position = (tick.position - origin) / step;
        return ticks;
    }
    if (!m_axis->isLog)
        return linearTicks(count);
    std::vector<Tick> ticks = logTicks(count);
    const auto labelled = std::ranges::count_if(ticks, [](const Tick& tick) { return !tick.text.isEmpty(); });
    return labelled < 2 && m_range.width() < 1 ? linearTicks(count) : ticks;
}

} // namespace spectau::ui
