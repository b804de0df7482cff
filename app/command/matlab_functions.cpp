#include "command/matlab_functions.h"

#include "base/text.h"
#include "pipeline/catalog.h"

#include <fmt/core.h>

#include <algorithm>

namespace spectau::command {
namespace {

std::string matlabName(std::string name)
{
    std::ranges::replace(name, '-', '_');
    return name;
}

/// The text as lines of a comment, of which the later ones have the `indent`.
std::string matlabComment(std::string_view text, std::string_view indent = {})
{
    constexpr std::size_t width = 96;
    std::string lines;
    std::string line = "%  ";
    for (const std::string_view word : split(text, " ")) {
        if (line.size() + word.size() >= width) {
            lines += line + '\n';
            line = fmt::format("%  {}", indent);
        }
        line += fmt::format(" {}", word);
    }
    return lines + line + '\n';
}

std::string matlabFunction(const Analysis& analysis)
{
    const std::string name = matlabName(analysis.name);
    std::string arguments = "X";
    std::string options;
    for (const Parameter& parameter : analysis.parameters) {
        const bool isNumber = parameter.type == Parameter::Type::Integer || parameter.type == Parameter::Type::Real;
        if (parameter.isRequired())
            arguments += fmt::format(", '{0}', {2}{1}{2}", matlabName(parameter.name), parameter.suggestion,
                                     isNumber ? "" : "'");
        std::vector<std::string> choices(parameter.choices.size());
        std::ranges::transform(parameter.choices, choices.begin(), &Choice::name);
        options += matlabComment(fmt::format("'{}': {}{}", matlabName(parameter.name), parameter.help,
                                             choices.empty() ? "" : " [" + joined(choices, ", ") + "]"),
                                 "    ");
    }
    return fmt::format("function r = {0}(varargin)\n%{1} {2}.\n%   r = spectau.{0}({3})\n%\n{4}%\n{5}%\n{6}%\n"
                       "%   See also SPECTAU.OPTIONS, which lists all options and says what they share.\n"
                       "    r = spectau.internal.analyse('{7}', varargin{{:}});\nend\n",
                       name, toUpper(name), analysis.title, arguments, matlabComment(analysis.method),
                       matlabComment(analysis.gives), options, analysis.name);
}

} // namespace

std::string matlabFunctions()
{
    std::string functions;
    for (const Analysis& analysis : catalog::analyses())
        functions += matlabFunction(analysis);
    return functions;
}

} // namespace spectau::command
