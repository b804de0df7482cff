#include "ui/document/dropped_sheets.h"

#include "base/error.h"
#include "base/text.h"
#include "data/moments.h"

namespace spectau::ui {
namespace {

namespace fs = std::filesystem;

bool isDataInItsOwnRight(const pipeline::Loaded& file)
{
    if (const auto* table = std::get_if<Table>(file.data.get()))
        return table->columns() > table->rowAnnotations.size();
    // Samples and their groups read as edges too, but no such edge leads on to another.
    if (const auto* graph = std::get_if<Graph>(file.data.get()))
        return std::ranges::any_of(graph->edges().to, [&](std::uint32_t v) { return graph->out().degree(v) > 0; });
    return std::ranges::count(file.assumptions, "kind", &Message::parameter) == 0;
}

} // namespace

std::optional<pipeline::Steps> withSampleSheet(const OpenData& table, const fs::path& path, const std::stop_token& stop)
{
    if (std::error_code ignored; table.kind() != Kind::Table || fs::file_size(path, ignored) > 1'000'000)
        return std::nullopt;
    pipeline::Steps steps = table.steps;
    steps.insert(std::ranges::find_if(steps, [](const pipeline::StepUse& use) { return use.name != "transpose"; }),
                 {"sample-sheet", {{"sample-sheet", path.string()}}});
    try {
        if (isDataInItsOwnRight(pipeline::load({path}, {}, stop)))
            return std::nullopt;
    } catch (const InputError&) { // NOLINT(bugprone-empty-catch): a sheet of nothing but text is no dataset.
    }
    try {
        (void)pipeline::prepare(table.loaded, steps, {.cancel = stop});
        return steps;
    } catch (const InputError&) {
        return std::nullopt;
    }
}

std::vector<fs::path> tableAndItsSheet(std::vector<fs::path> files, const JobControl& control)
{
    const auto sizeOfFile = [](const fs::path& file) {
        std::error_code ignored;
        return fs::file_size(file, ignored);
    };
    std::ranges::sort(files, std::greater(), sizeOfFile);
    // The table is read once more for this, so it must not be large.
    if (files.size() != 2 || sizeOfFile(files[0]) > 50'000'000 || 10 * sizeOfFile(files[1]) > sizeOfFile(files[0]))
        return {};
    try {
        const auto table = openDataAnyway(pipeline::load({files[0]}, {}, control.cancel), {}, {}, control);
        return withSampleSheet(*table, files[1], control.cancel) ? files : std::vector<fs::path>();
    } catch (const InputError&) {
        return {};
    }
}

SheetMatch matchToVertices(const OpenData& graph, const fs::path& path, const std::stop_token& stop)
{
    constexpr std::size_t mostColumns = 24; // A table of more samples is data of its own.
    if (std::error_code ignored; fs::file_size(path, ignored) > 50'000'000)
        return SheetMatch::NoSheet;
    try {
        const pipeline::Loaded file = pipeline::load({path}, {}, stop);
        const auto* table = std::get_if<Table>(file.data.get());
        // Numbered rows alone would be the ids of almost any graph.
        const auto isNumbered = [&] {
            return table->ids[0] == "1" && !isOneOf(table->idName, {"id", "node", "vertex"}) &&
                   table->rowAnnotations.empty();
        };
        if (table ? table->columns() > mostColumns || table->bands || isNumbered() : isDataInItsOwnRight(file))
            return SheetMatch::NoSheet;
    } catch (const InputError&) { // NOLINT(bugprone-empty-catch): a sheet of nothing but text is no dataset.
    }
    try {
        (void)pipeline::prepare(graph.loaded, withVertexSheet({}, path), {.cancel = stop});
        return SheetMatch::Joins;
    } catch (const InputError&) {
        return SheetMatch::NamesNone;
    }
}

pipeline::Steps withVertexSheet(pipeline::Steps steps, const fs::path& path)
{
    const auto isOther = [](const pipeline::StepUse& use) { return !isOneOf(use.name, {"vertex-sheet", "weights"}); };
    steps.insert(std::ranges::find_if(steps, isOther), {"vertex-sheet", {{"vertex-sheet", path.string()}}});
    return steps;
}

} // namespace spectau::ui
