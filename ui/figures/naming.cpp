#include "ui/figures/naming.h"

#include "base/text.h"
#include "data/moments.h"

#include <cmath>

namespace spectau::ui {
namespace {

std::pair<std::size_t, double> bestMatch(const std::vector<double>& profile, const Components& among)
{
    std::pair<std::size_t, double> best{0, -1};
    for (std::size_t part = 0; part < among.count; ++part) {
        const std::vector<double> other = among.profile(part);
        if (const double r = other == profile                 ? 2
                             : other.size() == profile.size() ? correlationOf(profile, other)
                                                              : 0;
            r > best.second)
            best = {part, r};
    }
    return best;
}

} // namespace

void nameInTables(Presentation& presentation, const std::vector<std::string>& names)
{
    if (std::ranges::all_of(names, std::mem_fn(&std::string::empty)))
        return;
    const Components& parts = presentation.components;
    const std::string noun = parts.noun.toStdString();
    std::vector<std::string> all = names;
    all.resize(parts.count);
    for (std::size_t i = 0; i < all.size(); ++i)
        all[i] = all[i].empty() ? parts.prefix.toStdString() + std::to_string(i + 1) : all[i];

    for (ShownTable& shown : presentation.tables) {
        Table& table = shown.table;
        if (table.idName == noun && table.rows() == parts.count) {
            table.rowAnnotations.push_back({"name", all});
            shown.headings.emplace_back("Name");
        } else if (table.columns() == 1 && table.names[0] == noun) {
            std::vector<std::uint32_t> members;
            for (const double number : table.values.column(0))
                members.push_back(std::isnan(number) ? Labels::none : std::uint32_t(number - 1));
            table.rowAnnotations.push_back({"name", Labels(all).picked(std::move(members))});
            shown.headings.emplace_back("Name");
        } else {
            std::vector<std::string> columns = table.names.toVector();
            for (std::size_t j = 0; j < columns.size(); ++j) {
                const std::string_view heading = shown.headings[j + 1];
                const bool isPart = heading.starts_with(parts.prefix.toStdString());
                const auto part = std::size_t(
                    isPart ? toInteger(heading.substr(std::size_t(parts.prefix.size()))).value_or(0) - 1 : -1);
                if (part < names.size() && !names[part].empty())
                    columns[j] = shown.headings[j + 1] = names[part];
            }
            table.names = std::move(columns);
        }
    }
}

std::vector<std::string> carriedNames(const Components& old, const std::vector<std::string>& names,
                                      const Components& next)
{
    std::vector<std::string> carried;
    for (std::size_t part = 0; part < std::min(names.size(), old.count) && next.count > 0; ++part) {
        if (names[part].empty())
            continue;
        const auto [match, likeness] = bestMatch(old.profile(part), next);
        if (likeness >= 0.9 && bestMatch(next.profile(match), old).first == part) {
            carried.resize(next.count);
            carried[match] = names[part];
        }
    }
    return carried;
}

} // namespace spectau::ui
