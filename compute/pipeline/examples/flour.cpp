// Near-infrared absorbances of flours of three varieties, with their protein and moisture. The size of the particles
// shifts and tilts each spectrum by far more than its protein does. A second table has new samples.

#include "base/random.h"
#include "pipeline/examples/examples.h"

#include <fmt/core.h>

#include <cmath>

namespace spectau::examples {
namespace {

constexpr int flourFirstNm = 1100, flourStepNm = 8, flourLastNm = 2492;

/// The shares are in percent.
double flourAbsorbance(double nm, double protein, double moisture, double oil)
{
    const auto peak = [&](double centre, double width) { return std::exp(-std::pow((nm - centre) / width, 2)); };
    const double ofStarch = 0.12 * peak(1200, 45) + 0.42 * peak(1470, 85) + 0.3 * peak(1770, 110) +
                            0.75 * peak(2100, 85) + 0.55 * peak(2290, 70) + 0.9 * peak(2490, 110);
    const double ofProtein = 0.1 * peak(1190, 40) + 0.4 * peak(1505, 50) + 0.3 * peak(1710, 50) + 0.7 * peak(2055, 40) +
                             0.85 * peak(2180, 45);
    const double ofWater = 0.9 * peak(1445, 60) + 2.6 * peak(1935, 65);
    const double ofOil = 0.9 * peak(1725, 25) + 1.6 * peak(2310, 22) + 1.3 * peak(2350, 20);
    return ((100 - protein - moisture - oil) * ofStarch + protein * ofProtein + moisture * ofWater + oil * ofOil) / 100;
}

std::string flourTable(char series, int samples, Random& random)
{
    constexpr std::array varieties{"soft", "hard", "durum"};
    std::string text = "sample,variety,protein,moisture";
    for (int nm = flourFirstNm; nm <= flourLastNm; nm += flourStepNm)
        text += fmt::format(",{} nm", nm);
    for (int i = 0; i < samples; ++i) {
        const std::size_t variety = random.below(varieties.size());
        const double protein = 9.5 + 2 * double(variety) + 1.1 * random.normal();
        const double moisture = 13 + 0.9 * random.normal();
        const double oil = std::array{1.0, 2.2, 1.5}[variety] + 0.12 * random.normal();
        const double gain = 1 + 0.06 * double(variety) + 0.07 * random.normal();
        const double offset = 0.2 + 0.03 * random.normal();
        const double tilt = 5e-5 * (1 + 0.3 * random.normal());
        text += fmt::format("\n{}{:03},{},{:.2f},{:.2f}", series, i + 1, varieties[variety],
                            protein + 0.12 * random.normal(), moisture + 0.08 * random.normal());
        for (int nm = flourFirstNm; nm <= flourLastNm; nm += flourStepNm)
            text +=
                fmt::format(",{:.5f}", offset + tilt * (nm - flourFirstNm) +
                                           gain * flourAbsorbance(nm, protein, moisture, oil) + 4e-4 * random.normal());
    }
    return text + "\n";
}

} // namespace

std::vector<File> flour(const std::string& file)
{
    Random random(1975);
    return {{file, flourTable('F', 120, random)},
            {std::filesystem::path(file).stem().string() + "-new.csv", flourTable('N', 30, random)}};
}

} // namespace spectau::examples
