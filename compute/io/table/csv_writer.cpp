#include "base/large_arrays.h"
#include "base/text.h"
#include "io/writers.h"

#include <fmt/compile.h>

#include <array>
#include <cmath>

namespace spectau::io {
namespace {

void appendText(std::string& out, std::string_view text)
{
    const auto isPlain = [](char c) { return c > ',' && c != '=' && c != '@'; };
    if (!text.starts_with('-') && std::ranges::all_of(text, isPlain)) {
        out += text;
        return;
    }
    const std::string inert = inertText(text);
    if (inert.find_first_of(",\"\r\n") == std::string::npos && trimmed(inert).size() == inert.size()) {
        out += inert;
        return;
    }
    out += '"';
    for (const char c : inert)
        out.append(c == '"' ? 2 : 1, c);
    out += '"';
}

void appendNumber(std::string& out, double value, bool single)
{
    std::array<char, 32> digits{};
    if (std::abs(value) < 1e6 && value == double(std::int32_t(value)) && !std::signbit(value))
        out.append(digits.data(), fmt::format_to(digits.data(), FMT_COMPILE("{}"), std::int32_t(value)));
    else if (!std::isnan(value))
        out.append(digits.data(), single ? fmt::format_to(digits.data(), FMT_COMPILE("{}"), float(value))
                                         : fmt::format_to(digits.data(), FMT_COMPILE("{}"), value));
}

} // namespace

std::string inertText(std::string_view text)
{
    const std::string_view start = trimmed(text);
    const bool isFormula = !start.empty() && contains("=+-@", start.substr(0, 1)) && !toNumber(start);
    return (isFormula ? "'" : "") + std::string(text);
}

std::string csvOf(const Table& table, std::size_t leadingTexts)
{
    const auto leading = std::span(table.rowAnnotations).first(leadingTexts);
    const auto trailing = std::span(table.rowAnnotations).subspan(leadingTexts);
    std::string csv;
    appendText(csv, table.idName);
    for (const Annotation& annotation : leading)
        appendText(csv += ',', annotation.name);
    for (std::size_t j = 0; j < table.columns(); ++j)
        appendText(csv += ',', table.names[j]);
    for (const Annotation& annotation : trailing)
        appendText(csv += ',', annotation.name);
    csv += '\n';

    const Pieces pieces(table.rows(), 8 * (table.columns() + table.rowAnnotations.size()));
    std::vector<std::string> parts(pieces.size());
    pieces.forEach([&](std::size_t piece, Range range) {
        std::string& out = parts[piece];
        table.values.forEachRow(range, [&](std::size_t i, std::span<double> row) {
            appendText(out, table.ids[i]);
            for (const Annotation& annotation : leading)
                appendText(out += ',', annotation.values[i]);
            for (const double value : row)
                appendNumber(out += ',', value, table.values.type() == ValueType::F32);
            for (const Annotation& annotation : trailing)
                appendText(out += ',', annotation.values[i]);
            out += '\n';
        });
    });
    std::size_t size = csv.size();
    for (const std::string& part : parts)
        size += part.size();
    reserveLarge(csv, size);
    for (const std::string& part : parts)
        csv += part;
    return csv;
}

} // namespace spectau::io
