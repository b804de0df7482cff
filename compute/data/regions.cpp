#include "data/regions.h"

#include "base/error.h"
#include "base/text.h"

namespace spectau {
namespace {

/// Sets the marks of the pixels that a text names in the whole image.
void markPixels(std::vector<std::uint8_t>& marks, std::string_view text, const ImageFrame& frame, std::string_view flag)
{
    const std::size_t width = frame.wholeColumns();
    const auto mark = [&](std::size_t first, Range range) {
        std::fill_n(&marks[first + range.begin], range.size(), 1);
    };
    const std::vector<std::string_view> sides = split(text, "xX");
    if (sides.empty() || sides.size() > 2)
        throw UsageError("--{} needs pixels, such as 1-100, or rows x columns, such as 10-20 x 5-8", flag);
    if (sides.size() == 1) {
        for (const Range range : rangesIn(text, marks.size(), flag))
            mark(0, range);
        return;
    }
    const Ranges columns = rangesIn(sides[1], width, flag);
    for (const std::uint32_t row : indicesOf(rangesIn(sides[0], frame.wholeRows(), flag)))
        for (const Range range : columns)
            mark(row * width, range);
}

Ranges pixelsOfAll(const std::vector<std::string_view>& texts, const ImageFrame& frame, std::string_view flag)
{
    std::vector<std::uint8_t> marks(frame.wholeRows() * frame.wholeColumns());
    for (const std::string_view text : texts)
        markPixels(marks, text, frame, flag);
    return frame.fromWhole(rangesOf(marks));
}

} // namespace

Ranges pixelsNamed(std::string_view text, const ImageFrame& frame, std::string_view flag)
{
    return pixelsOfAll({text}, frame, flag);
}

std::vector<Region> regionsIn(std::string_view text, const ImageFrame& frame, std::string_view flag)
{
    std::vector<Region> regions;
    std::vector<std::vector<std::string_view>> lists;
    for (const std::string_view part : split(text, ";")) {
        const std::size_t colon = part.rfind(':');
        if (colon == std::string_view::npos || colon == 0)
            throw UsageError("--{} needs a name, a colon and pixels, as in leaf: 10-20 x 5-8, not {}", flag,
                             inQuotes(part));
        const std::string name(trimmed(part.substr(0, colon)));
        const auto index = std::size_t(std::ranges::find(regions, name, &Region::name) - regions.begin());
        if (index == regions.size()) {
            regions.push_back({name, {}});
            lists.emplace_back();
        }
        lists[index].push_back(part.substr(colon + 1));
    }
    for (std::size_t r = 0; r < regions.size(); ++r)
        regions[r].pixels = pixelsOfAll(lists[r], frame, flag);
    return regions;
}

std::uint32_t classColour(std::size_t index)
{
    // The first six are Okabe and Ito's, which stay distinct in colour blindness.
    constexpr std::array<std::uint32_t, 20> colours{
        0x0072B2, 0xD55E00, 0x009E73, 0xCC79A7, 0xE69F00, 0x56B4E9, 0x5D3A9B, 0x882255, 0x999933, 0x8C5A2B,
        0x44AA99, 0xF0E442, 0xE41A1C, 0xB8A6E0, 0x117733, 0xF4C2D7, 0x332288, 0xA6DBA0, 0xDDCC77, 0x607080};
    const auto round = std::uint32_t(index / colours.size());
    return (colours[index % colours.size()] + round * 0x2F1753) & 0xFFFFFF;
}

} // namespace spectau
