// An image as it is explored: its picture, the spectra of pixels and regions, and the histogram that sets its stretch.

#include "base/text.h"
#include "numerics/colour.h"
#include "ui/figures/common/groupings.h"
#include "ui/figures/cube/cube_figures.h"
#include "ui/figures/cube/pictures.h"
#include "ui/figures/cube/regions.h"
#include "ui/figures/cube/spectral_axes.h"
#include "ui/plot/model/colours.h"
#include "ui/plot/model/typeset.h"

#include <algorithm>
#include <cmath>

namespace spectau::ui {
namespace {

/// The mean spectrum of pixels, with one standard deviation either side. Of more than `most` it takes an even sample.
Series spreadOf(const Array& values, std::span<const Range> pixels, std::size_t most)
{
    std::size_t count = 0;
    for (const Range range : pixels)
        count += range.size();
    const std::size_t stride = divideUp(count, std::min(most, count));
    std::vector<double> means(values.columns());
    std::vector<double> squares(values.columns());
    std::vector<double> counts(values.columns());
    std::size_t skipped = 0;
    for (const Range range : pixels) {
        std::size_t pixel = range.begin + skipped;
        for (; pixel < range.end; pixel += stride) {
            const std::vector<double> spectrum = values.row(pixel);
            for (std::size_t k = 0; k < spectrum.size(); ++k) {
                if (const double change = spectrum[k] - means[k]; std::isfinite(change)) {
                    means[k] += change / ++counts[k];
                    squares[k] += change * (spectrum[k] - means[k]);
                }
            }
        }
        skipped = pixel - range.end;
    }
    std::vector<double> lower(means.size());
    std::vector<double> upper(means.size());
    for (std::size_t k = 0; k < means.size(); ++k) {
        means[k] = counts[k] > 0 ? means[k] : NAN;
        lower[k] = means[k] - std::sqrt(squares[k] / std::max(counts[k] - 1, 1.0));
        upper[k] = 2 * means[k] - lower[k];
    }
    return {.style = Series::Style::Band, .y = Numbers(means), .lower = Numbers(lower), .upper = Numbers(upper)};
}

Series lineThrough(Series band)
{
    band.style = Series::Style::Line;
    band.lower = band.upper = {};
    return band;
}

Panel spectraPanel(const Tensor& tensor)
{
    // Each band's values at a thousand or two pixels that are spread over the image.
    const Array& values = tensor.values;
    const std::size_t count = std::min<std::size_t>(values.rows(), 1999);
    std::vector<std::vector<double>> sample(values.columns());
    for (std::size_t i = 0; i < count; ++i) {
        const std::vector<double> spectrum = values.row(i * values.rows() / count);
        for (std::size_t k = 0; k < spectrum.size(); ++k)
            sample[k].push_back(spectrum[k]);
    }
    const auto percentiles = [&](double share) {
        std::vector<double> ofBands(sample.size());
        std::ranges::transform(sample, ofBands.begin(), [&](const auto& band) { return percentile(band, share); });
        return Numbers(std::move(ofBands));
    };
    const Numbers medians = percentiles(0.5);
    const ModeAxis bands = ModeAxis::of(tensor, 2);
    // The range leaves room for any pixel's spectrum, so that the plot stands still while the pointer moves.
    const Interval range{percentile(percentiles(0.001), 0), percentile(percentiles(0.999), 1)};
    const auto spectrumAt = [values, positions = bands.positions](std::size_t row, std::size_t column) {
        return Series{.x = positions, .y = Numbers(values.row(row * values.shape()[1] + column)), .colour = inkColour};
    };
    const auto meanOf = [values, positions = bands.positions](const IndexSet& pixels) {
        // The GUI thread waits for this.
        constexpr std::size_t most = 2000;
        return Series{.name = pixels.count() > most ? "Mean of the selection, sampled" : "Mean of the selection",
                      .x = positions,
                      .y = spreadOf(values, pixels.ranges(), most).y,
                      .colour = inkColour,
                      .look = {.dashes = Dashes::Dashed}};
    };
    return {.title = "Spectra",
            .x = bands.axis,
            .y = {.title = qText(nameOf(tensor.valueKind)),
                  .range = Interval{range.low - 0.04 * range.width(), range.high + 0.04 * range.width()}},
            .series = {{.name = "Median", .x = bands.positions, .y = medians, .link = Link{Domain::Columns}},
                       {.name = "5 to 95% of pixels",
                        .style = Series::Style::Band,
                        .x = bands.positions,
                        .y = medians,
                        .lower = percentiles(0.05),
                        .upper = percentiles(0.95)}},
            .area = {0.56, 0, 0.44, 0.66},
            .hooks = {.atCursor = spectrumAt, .ofSelection = meanOf},
            .hint = "point at a pixel to add its own",
            .isTitleObvious = true};
}

/// Of the channels together, with the stretch marked. A drag across it sets the stretch.
Panel histogramOf(std::span<const Numbers> channels, const QString& quantity, Interval shares)
{
    std::vector<double> sample;
    for (const Numbers& channel : channels)
        for (std::size_t i = 0; i < channel.size(); i += (channel.size() / 20'000) | 1)
            if (std::isfinite(channel[i]))
                sample.push_back(channel[i]);
    std::ranges::sort(sample);
    const Numbers sorted(std::move(sample));
    const Interval range = stretchOf(sorted, 0.0005, 0.9995);
    const auto shareBelow = [sorted](double value) {
        return double(std::ranges::lower_bound(sorted, value) - sorted.begin()) /
               double(std::max<std::size_t>(sorted.size(), 1));
    };
    constexpr std::size_t bins = 64;
    const double width = range.width() / bins;
    std::vector<double> heights;
    for (std::size_t bin = 0; bin < bins; ++bin)
        heights.push_back(
            100 * (shareBelow(range.low + double(bin + 1) * width) - shareBelow(range.low + double(bin) * width)));
    const Interval stretch = stretchOf(sorted, shares.low, shares.high);
    const double top = std::ranges::max(heights);
    const auto stretchTo = [shareBelow](Interval span) {
        return Settings{{"from", readable(100 * shareBelow(span.low), 4)},
                        {"to", readable(100 * shareBelow(span.high), 4)}};
    };
    return {.title = "Stretch",
            .x = {quantity},
            .y = {"Pixels", "%"},
            .series = {{.style = Series::Style::Bars,
                        .x = sequence(bins, range.low + width / 2, width),
                        .y = Numbers(heights),
                        .colour = Series::grey},
                       {.x = Numbers(std::vector{stretch.low, stretch.high}),
                        .y = Numbers(std::vector{0.0, top}),
                        .colour = 1}},
            .area = {0.56, 0.66, 0.44, 0.34},
            .hooks = {.onSpan = stretchTo},
            .hint = "drag across it"};
}

class Explorer {
public:
    explicit Explorer(const Tensor& tensor) : m_tensor(tensor), m_spectra(spectraPanel(tensor))
    {
        std::vector<bool> usable;
        for (const double median : m_spectra.series[0].y)
            usable.push_back(std::isfinite(median));
        m_observer = numerics::Observer::of(tensor, usable);
        m_usual = usualBands(tensor, usable);
    }

    [[nodiscard]] std::vector<Parameter> controls() const
    {
        const std::size_t bands = m_tensor.values.columns();
        Parameter show{.type = Parameter::Type::OneOf,
                       .name = "show",
                       .label = "Show",
                       .choices = {{"bands", "Three bands"}, {"band", "One band"}}};
        if (m_observer)
            show.choices.insert(show.choices.begin(), {"colour", "True colour"});
        show.initial = bands < 3 ? "band" : show.choices[0].name;
        // Moving the band's slider shows that band, so it is always at hand.
        Parameter band = bandControl("band", "Band", m_usual[1], m_tensor);
        band.onlyWith("show", {"band", "colour", "bands"}).advanced();
        std::vector<Parameter> all{show, band};
        for (std::size_t c = 0; c < 3; ++c)
            all.push_back(bandControl(channelNames[c], capitalised(channelNames[c]), m_usual[c], m_tensor)
                              .onlyWith("show", {"bands"}));
        all.push_back({.type = Parameter::Type::Real,
                       .name = "from",
                       .label = "Stretch %",
                       .initial = "2",
                       .minimum = 0,
                       .maximum = 100});
        all.push_back({.type = Parameter::Type::Real,
                       .name = "to",
                       .label = "to",
                       .initial = "98",
                       .minimum = 0,
                       .maximum = 100});
        return all;
    }

    [[nodiscard]] Figure figure(const Settings& settings, const Settings& regions) const
    {
        const Interval shares{toNumber(settings.at("from")).value_or(2) / 100,
                              toNumber(settings.at("to")).value_or(98) / 100};
        auto [picture, histogram] =
            settings.at("show") == "band" ? oneBand(chosenIn(settings, "band"), shares) : inColour(settings, shares);
        picture.area = {0, 0, 0.56, 1};
        Panel spectra = m_spectra;
        addRegions(picture, spectra, regions);
        Figure figure{.name = "Image",
                      .title = "Image and spectra",
                      .panels = {picture, spectra, histogram},
                      .cardSize = {960, 520},
                      .key = "Data"};
        fitMaps(figure);
        return figure;
    }

private:
    static constexpr std::array channelNames{"red", "green", "blue"};

    [[nodiscard]] std::pair<Panel, Panel> oneBand(std::size_t band, Interval shares) const
    {
        const Numbers values(m_tensor.values.column(band));
        const QString quantity = qText(nameOf(m_tensor.valueKind));
        const std::vector<std::string>& labels = m_tensor.axes[2].labels;
        const QString title =
            QString("Band %1").arg(band + 1) + (!m_tensor.axes[2].coordinates.empty() ? ": " + bandName(m_tensor, band)
                                                : labels.empty()                      ? ""
                                                                                      : ": " + qText(labels[band]));
        return {mapPanel(m_tensor, title,
                         {.values = values,
                          .range = stretchOf(values, shares.low, shares.high),
                          .quantity = quantity,
                          .map = ColourMap::Grey}),
                histogramOf({&values, 1}, quantity, shares)};
    }

    [[nodiscard]] std::pair<Panel, Panel> inColour(const Settings& settings, Interval shares) const
    {
        const bool isTrue = settings.at("show") == "colour";
        std::array<std::size_t, 3> bands{};
        QStringList names;
        for (std::size_t c = 0; c < 3; ++c)
            names << bandName(m_tensor, bands[c] = chosenIn(settings, channelNames[c]));
        const Channels channels = channelsOf(m_tensor.values, [&](std::span<const double> spectrum) {
            return isTrue && m_observer ? numerics::linearRgb(m_observer->tristimulus(spectrum))
                                        : std::array{spectrum[bands[0]], spectrum[bands[1]], spectrum[bands[2]]};
        });
        const Panel histogram =
            histogramOf(channels, isTrue ? "Brightness" : qText(nameOf(m_tensor.valueKind)), shares);
        // One stretch for all three keeps true colours in balance.
        std::array<Interval, 3> stretches{};
        for (std::size_t c = 0; c < 3; ++c)
            stretches[c] = isTrue ? Interval{histogram.series[1].x[0], histogram.series[1].x[1]}
                                  : stretchOf(channels[c], shares.low, shares.high);
        return {mapPanel(m_tensor, isTrue ? "True colour" : "False colour: " + names.join(", "),
                         pictureOf(channels, stretches, isTrue)),
                histogram};
    }

    void addRegions(Panel& picture, Panel& spectra, const Settings& kept) const
    {
        const std::size_t width = m_tensor.values.shape()[1];
        for (std::size_t index = 0; const auto& [name, pixels] : drawnRegions(kept, m_tensor.imageFrame())) {
            const std::size_t own = index++;
            if (pixels.empty())
                continue;
            spectra.series[0].colour = spectra.series[1].colour = Series::grey;
            Series band = spreadOf(m_tensor.values, pixels, 20'000);
            band.x = spectra.series[0].x;
            colourAsClass(band, own, classColour(own));
            band.key = "spread " + qText(name);
            Series& line = spectra.series.emplace_back(lineThrough(band));
            line.key = qText(name);
            line.name = typeset(name);
            spectra.series.push_back(band);

            // The name stands at the end of the region's first run of pixels, and so beside it.
            const auto [row, column] = std::ldiv(long(pixels[0].end - 1), long(width));
            const bool isOnePixel = pixels.size() == 1 && pixels[0].size() == 1;
            Series& drawn = picture.series.emplace_back(
                Series{.style = Series::Style::Points,
                       .x = sequence(1, double(column + 1)),
                       .y = sequence(1, double(row + 1)),
                       .label = [text = qText(name)](std::size_t) { return text; },
                       .key = qText(name),
                       .look = {.width = 1.8,
                                .marker = isOnePixel ? std::nullopt : std::optional(Marker::None),
                                .markerScale = 1.5},
                       .chosenLabels = {{0, typeset(name)}},
                       .outline = outlineOfPixels(pixels, width)});
            colourAsClass(drawn, own, classColour(own));
        }
    }

    Tensor m_tensor;
    Panel m_spectra;
    std::optional<numerics::Observer> m_observer;
    std::array<std::size_t, 3> m_usual{};
};

} // namespace

Figure imageFigure(const Tensor& tensor)
{
    const auto explorer = std::make_shared<const Explorer>(tensor);
    return figureOf({.controls = explorer->controls(),
                     .make = [explorer](const Settings& settings,
                                        const Settings& regions) { return explorer->figure(settings, regions); },
                     .overridesKey = regionsKeyOf(tensor),
                     .settingsKey = "view of the image"});
}

Figure firstLookAt(const Tensor& tensor)
{
    const Shape& shape = tensor.stored.shape();
    const std::size_t stride = divideUp(std::max(shape[0], shape[1]), 128);
    const std::array bands = usualBands(tensor, std::vector(shape[2], true));
    Channels channels;
    std::array<Interval, 3> stretches{};
    for (std::size_t c = 0; c < 3; ++c)
        stretches[c] = stretchOf(channels[c] = Numbers(tensor.stored.glimpse(bands[c], stride)));
    Panel panel = mapPanel(tensor, "A first look", pictureOf(channels, stretches, false));
    Image& image = panel.image.emplace(Image(panel.image.value_or(Image())));
    image.rows = divideUp(shape[0], stride);
    image.columns = divideUp(shape[1], stride);
    image.cellLink.reset();
    image.hooks = {};
    image.hasScaleBar = false;
    panel.x.reading = panel.y.reading = Axis::Reading{1 - double(stride), double(stride)};
    return {"Data", "A first look", {panel}};
}

Spectra spectraOfRegions(const Tensor& tensor, const Settings& kept)
{
    Spectra spectra{.axis = tensor.axes.back()};
    for (const auto& [name, pixels] : drawnRegions(kept, tensor.imageFrame())) {
        if (!pixels.empty()) {
            const Numbers mean = spreadOf(tensor.values, pixels, SIZE_MAX).y;
            spectra.names.push_back(name);
            spectra.values.emplace_back(mean.begin(), mean.end());
        }
    }
    return spectra;
}

} // namespace spectau::ui
