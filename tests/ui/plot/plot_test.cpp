#include "base/error.h"
#include "base/random.h"
#include "support/registry.h"
#include "ui/figures/presentation.h"
#include "ui/plot/render/figure_export.h"
#include "ui/plot/view/figure_view.h"

#include <QRegularExpression>
#include <QWheelEvent>

namespace spectau::test {
namespace {

QString labelsOf(const ui::Scale& scale)
{
    QStringList labels;
    for (const ui::Tick& tick : scale.ticks(300, 50))
        if (!tick.text.isEmpty())
            labels << (tick.exponent.isEmpty() ? tick.text : tick.text + "^" + tick.exponent);
    return labels.join(' ');
}

/// It has a zero, which a log axis cannot show and which must not hide the rest.
ui::Figure tinyCurve()
{
    return {"Curve",
            "Curve",
            {{"Panel",
              {.title = "τ", .unit = "s", .isLog = true},
              {.title = "σ", .isLog = true},
              {{.style = ui::Series::Style::LineAndPoints,
                .x = ui::Numbers(std::vector<double>{1, 10, 100, 110}),
                .y = ui::Numbers(std::vector{1e-14, 1e-15, 1e-16, 0.0})}}}}};
}

} // namespace

class PlotTest : public QObject {
    Q_OBJECT

private slots:
    void ticksSurviveTinyValues()
    {
        const ui::Axis log{.title = "σ", .isLog = true};
        QCOMPARE(labelsOf(ui::Scale(log, {-16.2, -12.9}, false)), "10^−17 10^−16 10^−15 10^−14 10^−13 10^−12");
        QCOMPARE(labelsOf(ui::Scale(log, {-14.9, -14.1}, false)), "10^−15 2×10^−15 5×10^−15 10^−14");

        const ui::Axis phase{.title = "Phase", .unit = "s", .takesPrefix = true};
        const ui::Scale scale(phase, {-1e-13, 3e-13}, false);
        QCOMPARE(scale.title(), "Phase (fs)");
        QCOMPARE(labelsOf(scale), "−100 0 100 200 300");
    }

    void aDenseLineKeepsItsSpikeAndItsGap()
    {
        std::vector<double> values(1'000'000);
        values[123'457] = 1;
        std::fill_n(values.begin() + 500'000, 50'000, NAN);
        const ui::Axis axis{"x"};
        const ui::Scale x(axis, {1, 1e6}, false);
        const ui::Scale y(axis, {-1, 1}, false);
        ui::Series series{.x = ui::sequence(values.size()), .y = ui::Numbers(values)};
        ui::addIndex(series);
        const ui::Trace trace = ui::traceOf(series, {x, y, {0, 0, 400, 200}});
        QCOMPARE(trace.runs.size(), 2U);
        QCOMPARE_LT(trace.runs[0].size(), 1000);
        QCOMPARE_LT(trace.runs[0].boundingRect().top(), 0.5);
    }

    void cancelEndsThePlottingOfARecord()
    {
        const Dataset record = ClockRecord{.samples = ui::sequence(100)};
        std::stop_source source;
        QVERIFY(!ui::presentData(record, {}, source.get_token()).figures.empty());
        source.request_stop();
        QVERIFY_THROWS_EXCEPTION(Cancelled, std::ignore = ui::presentData(record, {}, source.get_token()));
    }

    void theIndexFindsTheExtremesOfAnyRange()
    {
        Random random(1);
        std::vector<double> values(1000);
        std::ranges::generate(values, [&] { return random.normal(); });
        const ui::Series series{.x = ui::sequence(values.size()), .y = ui::Numbers(values)};
        const ui::SeriesIndex index(series);
        for (int round = 0; round < 300; ++round) {
            const std::size_t begin = random.below(values.size());
            const Range range{begin, begin + 1 + random.below(values.size() - begin)};
            const auto [low, high] = std::ranges::minmax(std::span(values).subspan(begin, range.size()));
            QCOMPARE(values[index.extremesOf(series.y, range).lowest], low);
            QCOMPARE(values[index.extremesOf(series.y, range).highest], high);
        }
    }

    void aRowOfATallImageIsDrawnInItsPlaceAtAnyZoom()
    {
        // Only the rows from 20,001 to 21,000 are bright, in the second of three columns.
        std::vector<double> values(60'001 * 3);
        for (std::size_t row = 20'000; row < 21'000; ++row)
            values[3 * row + 1] = 1;
        ui::Panel panel{.y = {.isReversed = true},
                        .image = ui::Image{.rows = 60'001,
                                           .columns = 3,
                                           .values = ui::Numbers(values),
                                           .hasSquareCells = false,
                                           .map = ui::ColourMap::Grey}};
        ui::FigureView view;
        view.resize(600, 400);
        view.show();
        for (const double reach : {20'000.0, 3000.0, 200.0, 4.0}) {
            panel.y.range = ui::Interval{20'000.5 - reach, 20'000.5 + reach};
            view.setFigure({"Image", "Image", {panel}}, ui::Theme::light());
            const QImage image = view.grab().toImage();
            const auto lightAt = [&](double column, int down) {
                return image.pixelColor(view.plots()[0]->projection().at(column, 20'000.5).toPoint() + QPoint(0, down))
                    .lightness();
            };
            QVERIFY2(lightAt(2, 2) > 240 && lightAt(2, -3) < 15 && lightAt(1.45, 2) < 15,
                     qPrintable(QString::number(reach)));
        }
    }

    void aCurveAt1e15IsDrawnInItsPlace()
    {
        const QImage image = ui::imageOf(tinyCurve(), {600, 400}, 1);
        const auto hasCurve = [&](const QRect& part) {
            for (int y = part.top(); y < part.bottom(); ++y)
                for (int x = part.left(); x < part.right(); ++x)
                    if (qBlue(image.pixel(x, y)) > qRed(image.pixel(x, y)) + 80)
                        return true;
            return false;
        };
        QVERIFY(hasCurve({130, 110, 50, 50}) && hasCurve({300, 250, 50, 50}));
        QVERIFY(!hasCurve({80, 250, 140, 90}) && !hasCurve({420, 70, 140, 100}));
    }

    void aZoomedSvgStaysWithinItsAxes()
    {
        ui::Figure figure = tinyCurve();
        figure.panels[0].x.range = ui::Interval{9, 11};
        const QString svg = ui::svgOf(figure, {600, 400});
        int seen = 0;
        for (auto all = QRegularExpression("(?:points=.|[ML])(-?[0-9.]+),").globalMatch(svg); all.hasNext(); ++seen) {
            const double x = all.next().captured(1).toDouble();
            QVERIFY2(x > -10 && x < 600, qPrintable(QString::number(x)));
        }
        QVERIFY(seen > 5);
    }

    void theMouseHoversZoomsPansAndFits()
    {
        ui::FigureView view;
        view.setFigure(tinyCurve(), ui::Theme::light());
        view.resize(600, 400);
        view.show();
        QVERIFY(QTest::qWaitForWindowExposed(&view));
        const auto place = [&] { return view.plots()[0]->projection().at(10, 1e-15).toPoint(); };
        const auto width = [&] { return view.plots()[0]->projection().x.range().width(); };
        const double fitted = width();

        QTest::mouseMove(view.viewport(), place() + QPoint(3, 2));
        QTRY_COMPARE(view.hoverText(), (QStringList{"τ: 10 s", "σ: 1e-15"}));

        QWheelEvent wheel(place(), view.mapToGlobal(place()), {}, {0, 120}, {}, {}, Qt::NoScrollPhase, false);
        QApplication::sendEvent(view.viewport(), &wheel);
        COMPARE_NEAR(width(), 0.8 * fitted, 1e-9);

        const QPoint from = place();
        QTest::mousePress(view.viewport(), Qt::LeftButton, {}, from);
        QTest::mouseMove(view.viewport(), from + QPoint(50, 0));
        QTest::mouseRelease(view.viewport(), Qt::LeftButton, {}, from + QPoint(50, 0));
        QCOMPARE(place().x(), from.x() + 50);
        COMPARE_NEAR(std::log10(view.asShown().panels[0].x.range->high / view.asShown().panels[0].x.range->low),
                     0.8 * fitted, 1e-9);

        QTest::mouseDClick(view.viewport(), Qt::LeftButton, {}, from);
        QCOMPARE(width(), fitted);
        QTest::keyClick(&view, Qt::Key_Plus);
        QCOMPARE_LT(width(), fitted);
    }
};

SPECTAU_TEST(PlotTest)

} // namespace spectau::test

#include "plot_test.moc"
