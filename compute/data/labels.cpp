#include "data/labels.h"

#include "base/shared_span.h"

#include <fmt/core.h>

#include <cmath>

namespace spectau {

Labels::Labels(std::size_t size, std::function<std::string(std::size_t)> text) : m_size(size), m_text(std::move(text))
{
}

Labels::Labels(std::vector<std::string> texts)
    : m_size(texts.size()),
      m_text([shared = SharedSpan<const std::string>(std::move(texts))](std::size_t i) { return shared[i]; })
{
}

Labels Labels::numbered(std::size_t count)
{
    return {count, [](std::size_t i) { return std::to_string(i + 1); }};
}

Labels Labels::ofNumbers(std::vector<std::uint64_t> numbers)
{
    const SharedSpan<const std::uint64_t> shared(std::move(numbers));
    return {shared.size(), [shared](std::size_t i) { return std::to_string(shared[i]); }};
}

Labels Labels::ofValues(std::vector<double> values)
{
    const SharedSpan<const double> shared(std::move(values));
    return {shared.size(),
            [shared](std::size_t i) { return std::isnan(shared[i]) ? "" : fmt::format("{}", shared[i]); }};
}

Labels Labels::picked(std::vector<std::uint32_t> indices) const
{
    const SharedSpan<const std::uint32_t> shared(std::move(indices));
    return {shared.size(),
            [shared, text = m_text](std::size_t i) { return shared[i] == none ? std::string() : text(shared[i]); }};
}

std::optional<std::size_t> Labels::find(std::string_view label) const
{
    for (std::size_t i = 0; i < m_size; ++i)
        if (m_text(i) == label)
            return i;
    return std::nullopt;
}

std::vector<std::string> Labels::toVector() const
{
    std::vector<std::string> texts(m_size);
    for (std::size_t i = 0; i < m_size; ++i)
        texts[i] = m_text(i);
    return texts;
}

} // namespace spectau
