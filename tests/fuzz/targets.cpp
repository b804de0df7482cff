#include "fuzz/targets.h"

#include "analyses/clock/masks.h"
#include "analyses/clock/taus.h"
#include "analyses/graph/vertex_program.h"
#include "base/index_list.h"
#include "base/text.h"
#include "io/cube/cube_files.h"
#include "io/grid/preview.h"
#include "io/table/sheets.h"
#include "io/writers.h"
#include "pipeline/catalog.h"
#include "pipeline/export/result_files.h"
#include "project/archive.h"
#include "project/project.h"

namespace spectau::fuzz {
namespace {

namespace fs = std::filesystem;

struct Folder {
    Folder() { system::writeFile(path / "specimen.img", std::string(120, '\1')); }
    Folder(const Folder&) = delete;
    Folder& operator=(const Folder&) = delete;
    ~Folder()
    {
        std::error_code ignored;
        fs::remove_all(path, ignored);
    }

    fs::path path = fs::temp_directory_path() / fmt::format("spectau-fuzz-{}", system::processId());
};

fs::path place(const std::string& name)
{
    static const Folder folder;
    return folder.path / name;
}

fs::path written(const std::string& name, std::string_view bytes)
{
    system::writeFile(place(name), bytes);
    return place(name);
}

template <typename Action>
void mayRefuse(Action action)
{
    try {
        (void)action();
    } catch (const InputError&) { // NOLINT(bugprone-empty-catch)
    } catch (const UsageError&) { // NOLINT(bugprone-empty-catch)
    }
}

/// A few bytes may declare millions of empty rows, which is allowed, and would slow the search.
bool isSmall(const Dataset& data)
{
    if (const auto* graph = std::get_if<Graph>(&data))
        return graph->vertexCount() < 10'000;
    return kindOf(data) == Kind::Clock || elementCount(cellsOf(data).shape()) < 100'000;
}

void useAll(const project::Project& opened)
{
    for (const project::SavedDataset& dataset : opened.datasets) {
        for (const project::SavedResult& result : dataset.results) {
            (void)pipeline::jsonOf(result.record);
            (void)pipeline::commandLineOf(result.record.recipe);
            for (const ResultTable& table : result.record.result.tables)
                if (table.table.rows() < 1000 && table.table.columns() < 1000)
                    (void)io::csvOf(table.table);
        }
    }
}

} // namespace

void readers(std::string_view bytes)
{
    const fs::path path = written(bytes.starts_with("ENVI") ? "specimen.hdr" : "data", bytes);
    Settings options;
    if (const std::size_t choice = bytes.size() % 8; choice < 3)
        options["kind"] = nameOf(Kind(choice + 1));
    else if (choice == 3)
        options = {{"column", "all"}, {"stamps", "sort"}, {"decimal", "comma"}};
    else if (choice == 4)
        options = {{"roles", std::array{"line 2=header,2=time", "1=left-out,3=source",
                                        "2=sample,line 3=annotation"}[bytes.size() / 8 % 3]}};
    mayRefuse([&] {
        const pipeline::Loaded loaded = pipeline::load({path, options});
        return isSmall(*loaded.data) ? pipeline::jsonOf(pipeline::describeFile(loaded)) : "";
    });
}

void project(std::string_view bytes)
{
    static const auto arrays =
        project::unzipped(system::readFile(SPECTAU_TESTS "/compute/project/schemas/1.spectau").view,
                          [](std::string_view name) { return name.starts_with("arrays/"); }, {});
    // Inputs are sought around a project, so it lies apart.
    const fs::path path = place("project") / "specimen.spectau";
    if (bytes.starts_with("PK")) {
        system::writeFile(path, bytes);
    } else {
        project::ZipWriter zip(path, {});
        zip.add("project.json", bytes, false);
        for (const auto& [name, array] : arrays)
            if (contains(bytes, name))
                zip.add(name, array.view, false);
        zip.finish().commit();
    }
    mayRefuse([&] { useAll(project::open(path)); });
}

void texts(std::string_view bytes)
{
    const fs::path path = written("text.csv", bytes);
    const std::string text(bytes);
    const clock::Statistic& oadev = clock::Statistic::named("oadev");
    mayRefuse([&] {
        io::Input input(path, {});
        return io::readSheet(input);
    });
    mayRefuse([&] { return io::GridPreview::of(path, {}, {}); });
    mayRefuse([&] { return io::StatedRoles::parse(text); });
    mayRefuse([&] { return io::readSpectra(path); });
    mayRefuse([&] { return clock::Mask::named(path, oadev); });
    mayRefuse([&] { return graph::VertexProgram::parse("program.cl", text).source(true); });
    mayRefuse([&] { return graph::assignmentsIn(text); });
    mayRefuse([&] { return clock::TauList(text, nullptr).stretches(oadev, 100, 0.1); });
    mayRefuse([&] { return indicesOf(rangesIn(text, 100, "keep-rows")); });
    (void)calendar::fromText(text);
    for (const Analysis& analysis : catalog::analyses())
        for (const Parameter& parameter : analysis.parameters)
            if (bytes.size() < 24)
                mayRefuse([&] { return parameter.shown(parameter.checked(text)); });
}

} // namespace spectau::fuzz
