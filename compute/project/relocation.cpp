#include "project/relocation.h"

#include "base/text.h"
#include "pipeline/catalog.h"
#include "pipeline/preparation.h"

#include <algorithm>

namespace spectau::project {
namespace {

namespace fs = std::filesystem;

bool isPattern(const fs::path& named)
{
    return named.filename().native().find_first_of("*?[") != std::string::npos;
}

/// A setting that is no absolute path is one of its parameter's choices.
std::vector<fs::path> pathsIn(const Parameter& parameter, const Settings& settings)
{
    const auto given = settings.find(parameter.name);
    if (!parameter.isFile || given == settings.end() || !fs::path(given->second).is_absolute())
        return {};
    const std::vector<std::string_view> names = split(given->second, ";");
    return {names.begin(), names.end()};
}

/// Schema 1 unpacked all files into one folder, and gave a prefix to those of a name that was taken.
std::string ownNameOf(const fs::path& file)
{
    constexpr std::string_view prefix = "spectau-namesake-";
    constexpr std::size_t numberLength = 5;
    const std::string name = file.filename().string();
    return name.starts_with(prefix) ? name.substr(std::min(name.size(), prefix.size() + numberLength)) : name;
}

} // namespace

void Relocation::add(const fs::path& was, const fs::path& is)
{
    m_moves.push_back({was, is});
}

void Relocation::setMovedFolder(const fs::path& was, const fs::path& is)
{
    m_folder = {was, is};
}

void Relocation::matchByName(const pipeline::Steps& steps, const std::vector<pipeline::Stage>& stages)
{
    std::vector<fs::path> named;
    for (const pipeline::Stage& stage : stages) {
        std::ranges::move(pathsNamedBy(stage.steps), std::back_inserter(named));
        for (const Parameter& parameter : catalog::analysis(stage.analysis).parameters)
            std::ranges::move(pathsIn(parameter, stage.parameters), std::back_inserter(named));
    }
    std::ranges::move(pathsNamedBy(pipeline::inEffect(steps)), std::back_inserter(named));
    if (m_moves.empty())
        return;

    std::vector<Move> unclaimed(m_moves.begin() + 1, m_moves.end());
    std::erase_if(unclaimed, [&](const Move& move) { return std::ranges::count(named, move.was) > 0; });
    for (const fs::path& path : named) {
        if (byEntry(path) || unclaimed.empty())
            continue;
        if (isPattern(path)) {
            add(path, unclaimed.back().is.parent_path() / path.filename());
        } else if (const auto found = std::ranges::find(unclaimed, path.filename().string(),
                                                        [](const Move& move) { return ownNameOf(move.was); });
                   found != unclaimed.end()) {
            add(path, found->is);
            unclaimed.erase(found);
        }
    }
}

fs::path Relocation::placeOfFile(const fs::path& was) const
{
    const auto found = std::ranges::find(m_moves.rbegin(), m_moves.rend(), was, &Move::was);
    return found == m_moves.rend() ? was : found->is;
}

std::optional<fs::path> Relocation::byEntry(const fs::path& named) const
{
    for (auto move = m_moves.rbegin(); move != m_moves.rend(); ++move)
        if (move->was == named)
            return move->is;
    for (auto move = m_moves.rbegin(); move != m_moves.rend(); ++move) {
        if (move->was.parent_path() / "" == named / "")
            return move->is.parent_path() == move->was.parent_path() ? named : move->is.parent_path();
        if (isPattern(named) && move->was.parent_path() == named.parent_path())
            return move->is.parent_path() / named.filename();
    }
    return std::nullopt;
}

fs::path Relocation::placeOf(const fs::path& named) const
{
    if (const std::optional<fs::path> known = byEntry(named))
        return *known;
    if (m_folder.was == m_folder.is)
        return named;
    const fs::path moved = (m_folder.is / named.lexically_relative(m_folder.was)).lexically_normal();
    return system::filesMatching(moved).empty() ? named : moved;
}

void Relocation::apply(const std::vector<Parameter>& parameters, Settings& settings) const
{
    for (const Parameter& parameter : parameters) {
        std::vector<std::string> places;
        for (const fs::path& named : pathsIn(parameter, settings))
            places.push_back(placeOf(named).string());
        if (!places.empty())
            settings[parameter.name] = joined(places, ";");
    }
}

void Relocation::apply(const std::string& analysis, Settings& parameters) const
{
    apply(catalog::analysis(analysis).parameters, parameters);
}

void Relocation::apply(pipeline::Steps& steps) const
{
    for (pipeline::StepUse& use : steps)
        apply(catalog::parametersOfStep(use.name), use.settings);
}

void Relocation::apply(std::vector<pipeline::Stage>& stages) const
{
    for (pipeline::Stage& stage : stages) {
        apply(stage.steps);
        apply(stage.analysis, stage.parameters);
    }
}

std::vector<fs::path> pathsNamedBy(const pipeline::Steps& steps)
{
    std::vector<fs::path> paths;
    for (const pipeline::StepUse& use : steps)
        for (const Parameter& parameter : catalog::parametersOfStep(use.name))
            std::ranges::move(pathsIn(parameter, use.settings), std::back_inserter(paths));
    return paths;
}

} // namespace spectau::project
