#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace spectau {

/// A paragraph for the methods section of a paper, and the works that it cites.
struct Methods {
    std::string text;
    std::vector<std::string> references;

    /// Appends a sentence, which lacks its full stop.
    void add(std::string_view sentence);
    /// Lists a work if it is new, and returns its number in brackets.
    [[nodiscard]] std::string cite(std::string_view reference);
};

} // namespace spectau
