#include "ui/document/input_files.h"

#include "project/inputs.h"

namespace spectau::ui {
namespace {

/// Copies the files of each folder from which one has gone, since partner files must stay together. Of several with
/// one path, the last is taken.
void copyFoldersWithGaps(const io::InputFiles& files, project::Relocation& moves)
{
    std::map<std::filesystem::path, io::InputFiles> folders;
    for (const io::InputFile& file : files) {
        io::InputFiles& folder = folders[file.path.parent_path()];
        std::erase_if(folder, [&](const io::InputFile& other) { return other.path == file.path; });
        if (file.bytes.owner && !system::hasChanged(file.bytes))
            folder.push_back(file);
    }
    const auto isThere = [](const io::InputFile& file) {
        std::error_code ignored;
        return exists(file.path, ignored);
    };
    for (const auto& [folder, originals] : folders) {
        if (std::ranges::all_of(originals, isThere))
            continue;
        io::InputFiles copies = originals;
        project::store(copies);
        for (std::size_t i = 0; i < copies.size(); ++i)
            moves.add(originals[i].path, copies[i].path);
    }
}

void relocate(io::InputFiles& files, const project::Relocation& moves)
{
    for (io::InputFile& file : files)
        file.path = moves.placeOfFile(file.path);
}

} // namespace

EmbeddedCopies::EmbeddedCopies(const DatasetNode& node, Reach reach)
{
    if (!node.isEmbedded)
        return;
    io::InputFiles ofResults;
    for (const auto& [id, result] : node.results)
        std::ranges::copy(result.record().ownFiles, std::back_inserter(ofResults));
    copyFoldersWithGaps(ofResults, m_ofResults);

    io::InputFiles ofSteps = node.spareFiles;
    io::InputFiles ofSource;
    for (const io::InputFile& file : node.files)
        (file.isOfStep ? ofSteps : ofSource).push_back(file);
    if (reach >= Reach::Steps)
        copyFoldersWithGaps(ofSteps, m_ofDataset);
    if (reach >= Reach::Source && !node.table)
        copyFoldersWithGaps(ofSource, m_ofDataset);
}

void EmbeddedCopies::applyTo(pipeline::Recipe& recipe) const
{
    pipeline::Steps steps = pipeline::stepsOfDataset(recipe.steps);
    pipeline::Steps ownSteps = pipeline::ownStepsIn(recipe.steps);
    m_ofDataset.apply(steps);
    m_ofResults.apply(ownSteps);
    recipe.steps = pipeline::withOwnSteps(steps, ownSteps);
    recipe.input.path = m_ofDataset.placeOfFile(recipe.input.path);
    m_ofResults.apply(recipe.analysis, recipe.parameters);
}

void EmbeddedCopies::applyTo(DatasetNode& node) const
{
    node.source.path = m_ofDataset.placeOfFile(node.source.path);
    m_ofDataset.apply(node.steps);
    relocate(node.files, m_ofDataset);
    relocate(node.spareFiles, m_ofDataset);
    for (auto& [analysis, parameters] : node.parameters)
        m_ofResults.apply(analysis, parameters);
    for (auto& [analysis, steps] : node.ownSteps)
        m_ofResults.apply(steps);
    for (auto& [id, result] : node.results) {
        pipeline::Recipe recipe = result.record().recipe;
        applyTo(recipe);
        if (recipe == result.record().recipe)
            continue;
        OpenResult moved = *result.open;
        moved.record.recipe = std::move(recipe);
        relocate(moved.record.input.files, m_ofDataset);
        relocate(moved.record.ownFiles, m_ofResults);
        result.open = std::make_shared<const OpenResult>(std::move(moved));
    }
}

Checksums checksumsOfOwnFiles(const DatasetNode& node, const std::stop_token& stop)
{
    Checksums found;
    for (const auto& [id, result] : node.results) {
        for (const io::InputFile& file : result.record().ownFiles) {
            if (found.contains(file.path))
                continue;
            try {
                found[file.path] = io::sha256Of(system::readFile(file.path).view, stop);
            } catch (const InputError&) {
                found[file.path] = "";
            }
        }
    }
    return found;
}

} // namespace spectau::ui
