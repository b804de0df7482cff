#include "command/manual.h"

#include "base/error.h"
#include "base/text.h"
#include "command/matlab_functions.h"
#include "command/request.h"

#include <algorithm>

namespace spectau::command {
namespace {

/// Flags that the same commands have, in the same group.
struct Section {
    std::string group;
    std::vector<std::string> commands;
    std::vector<FlagHelp> flags;
};

std::string escaped(std::string_view text, std::string_view special)
{
    std::string out;
    for (const char c : text)
        (out += special.find(c) == std::string_view::npos ? "" : "\\") += c;
    return out;
}

bool isShared(const FlagHelp& flag)
{
    return flag.group != "Analysis" && flag.group != "Noise" && flag.name.starts_with('-');
}

std::vector<Section> sharedSections(const std::vector<CommandHelp>& commands)
{
    std::vector<Section> sections;
    for (const CommandHelp& command : commands) {
        for (const FlagHelp& flag : command.flags) {
            const auto isSame = [&](const FlagHelp& other) {
                return other.name == flag.name && other.help == flag.help;
            };
            std::vector<std::string> owners;
            for (const CommandHelp& each : commands)
                if (std::ranges::any_of(each.flags, isSame))
                    owners.push_back(each.name);
            if (!isShared(flag) || owners[0] != command.name)
                continue;
            const auto found = std::ranges::find_if(
                sections, [&](const Section& each) { return each.group == flag.group && each.commands == owners; });
            (found == sections.end() ? sections.emplace_back(Section{flag.group, owners, {}}) : *found)
                .flags.push_back(flag);
        }
    }
    std::ranges::stable_sort(sections, {}, &Section::group);
    return sections;
}

/// How a form writes the parts of the reference.
struct Style {
    std::string (*heading)(const std::string& title, const std::string& text);
    std::string (*list)(const std::vector<FlagHelp>& flags);
};

std::string reference(const std::vector<CommandHelp>& commands, const Style& style)
{
    std::string text;
    for (const CommandHelp& command : commands) {
        std::vector<FlagHelp> own;
        std::ranges::copy_if(command.flags, std::back_inserter(own), std::not_fn(isShared));
        text += style.heading(command.name, std::string(trimmed(command.title + ". " + command.about)));
        text += own.empty() ? "" : style.list(own);
    }
    std::string group;
    for (const Section& section : sharedSections(commands)) {
        const bool isNew = std::exchange(group, section.group) != section.group;
        text += style.heading(isNew ? group : "", "For " + joined(section.commands, ", ") + ":") +
                style.list(section.flags);
    }
    return text;
}

std::string markdown(const std::vector<CommandHelp>& commands)
{
    const auto heading = [](const std::string& title, const std::string& text) {
        return (title.empty() ? "" : "\n## " + title + "\n") + "\n" + text + "\n";
    };
    const auto list = [](const std::vector<FlagHelp>& flags) {
        std::string table = "\n| Argument | Meaning |\n|---|---|\n";
        for (const FlagHelp& flag : flags)
            table += fmt::format("| `{}` | {} |\n", escaped(trimmed(flag.name + " " + flag.placeholder), "|"),
                                 escaped(flag.help, "|*<"));
        return table;
    };
    return "# Commands and flags\n\nThis page is the output of `spectau-cli manual markdown`. [The command "
           "line](command-line.md) describes the results.\n" +
           reference(commands, {heading, list});
}

std::string roff(std::string_view text)
{
    return "\\&" + escaped(text, "\\-");
}

std::string manPage(const std::vector<CommandHelp>& commands)
{
    const auto heading = [](const std::string& title, const std::string& text) {
        return (title.empty() ? ".PP" : ".SS " + roff(title)) + "\n" + roff(text) + "\n";
    };
    const auto list = [](const std::vector<FlagHelp>& flags) {
        std::string items;
        for (const FlagHelp& flag : flags) {
            std::string breakable;
            for (const char c : roff(flag.placeholder))
                (breakable += c) += c == '|' || c == ',' ? "\\:" : "";
            items += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff(flag.name), breakable, roff(flag.help));
        }
        return items;
    };
    return fmt::format(".\\\" -*- coding: UTF-8 -*-\n.TH SPECTAU\\-CLI 1 \"\" \"Spectau {}\"\n.ad l\n"
                       ".SH NAME\nspectau\\-cli \\- spectral and timing analysis with no display\n"
                       ".SH SYNOPSIS\n.B spectau\\-cli\n.I COMMAND FILE\n.RI [ FLAG ]...\n.SH COMMANDS AND FLAGS\n{}"
                       ".SH EXIT STATUS\n0 done; 1 the input cannot be used, or the output cannot be written; 2 wrong "
                       "usage; 3 no device could do it; 130 interrupted.\n.SH SEE ALSO\n.BR spectau (1)\n",
                       system::version(), reference(commands, {heading, list}));
}

/// With spaces between them; empty if it takes any text.
std::string choicesOf(const FlagHelp& flag)
{
    std::string words = flag.placeholder == toUpper(flag.placeholder) ? "" : flag.placeholder;
    std::ranges::replace_if(
        words, [](char c) { return c == '|' || c == ','; }, ' ');
    return words;
}

std::string bashCompletion(const std::vector<CommandHelp>& commands)
{
    std::string names;
    std::string cases;
    std::string flags;
    for (const CommandHelp& command : commands) {
        names += command.name + " ";
        flags += fmt::format("    {}:*:-*) words='--help", command.name);
        for (const FlagHelp& flag : command.flags) {
            flags += flag.name.starts_with('-') ? " " + flag.name : "";
            if (!choicesOf(flag).empty())
                cases += fmt::format("    {}:{}:*) words='{}' ;;\n", command.name, flag.name, choicesOf(flag));
        }
        flags += "' ;;\n";
    }
    return fmt::format("# Completes spectau-cli in bash.\n_spectau_cli() {{\n    local words=\n"
                       "    ((COMP_CWORD > 1)) || words='{}'\n    case ${{COMP_WORDS[1]}}:$3:$2 in\n{}{}    esac\n"
                       "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n}}\n"
                       "complete -o default -F _spectau_cli spectau-cli\n",
                       trimmed(names), cases, flags);
}

std::string fishCompletion(const std::vector<CommandHelp>& commands)
{
    std::string script;
    for (const CommandHelp& command : commands) {
        script += fmt::format("complete -c spectau-cli -f -n __fish_use_subcommand -a {} -d '{}'\n", command.name,
                              escaped(command.title, "\\'"));
        for (const FlagHelp& flag : command.flags)
            if (flag.name.starts_with("--"))
                script += fmt::format("complete -c spectau-cli -n '__fish_seen_subcommand_from {}' -l {}{} -d '{}'\n",
                                      command.name, flag.name.substr(2),
                                      !choicesOf(flag).empty()   ? " -x -a '" + choicesOf(flag) + "'"
                                      : flag.placeholder.empty() ? ""
                                                                 : " -r",
                                      escaped(flag.help.substr(0, flag.help.find(". ")), "\\'"));
    }
    return script;
}

} // namespace

std::string manual(std::string_view form)
{
    if (form == "markdown")
        return markdown(commandHelp());
    if (form == "man")
        return manPage(commandHelp());
    if (form == "bash")
        return bashCompletion(commandHelp());
    if (form == "fish")
        return fishCompletion(commandHelp());
    if (form == "matlab")
        return matlabFunctions();
    throw UsageError("the manual comes as markdown, man, bash, fish or matlab, not as {}", inQuotes(form));
}

} // namespace spectau::command
