#pragma once

#include <string_view>

/// Each gives any bytes to some of our parsers. A refusal of bad input is caught; all other exceptions come through.
namespace spectau::fuzz {

/// As a data file. Its length picks the kind that is asked for.
void readers(std::string_view bytes);

/// As the project.json of a project, and as a whole project.
void project(std::string_view bytes);

/// As a sample sheet, a spectral library, a mask, a vertex program, a date, and the value of every setting.
void texts(std::string_view bytes);

} // namespace spectau::fuzz
