#include "base/error.h"
#include "base/text.h"
#include "data/groups.h"
#include "steps/step.h"

#include <filesystem>

namespace spectau::steps {
namespace {

struct VertexSheetParameters {
    std::string file;

    void describe(Describer& describer)
    {
        describer
            .add(file, {"vertex-sheet", "Vertex table",
                        "A table or workbook with a row for each vertex, which is joined by id. A column called label "
                        "names them"})
            .file()
            .unset("none");
    }
    [[nodiscard]] std::string name() const { return std::filesystem::path(file).filename().string(); }
    [[nodiscard]] std::string sentence() const
    {
        return file.empty() ? "" : "The vertices were annotated from " + name();
    }
};

std::optional<Graph> joinVertices(const Graph& graph, const VertexSheetParameters& parameters, Effects& effects,
                                  const StepContext& context)
{
    if (parameters.file.empty())
        return std::nullopt;
    const Sheet::Join join = context.sheet(parameters.file, {}).joinedTo(graph.ids());
    if (join.namesWithoutRow.size() == graph.vertexCount())
        throw InputError("no column of {} holds the ids of the vertices, such as {}", parameters.name(),
                         inQuotes(graph.ids()[0]));
    effects.warnings = join.warnings(parameters.name(), "vertex", "vertices", true);
    std::vector<Annotation> annotations = graph.annotations();
    for (const Annotation& annotation : join.annotations)
        setAnnotation(annotations,
                      {isOneOf(annotation.name, {"label"}) ? "label" : annotation.name, annotation.values});
    const auto name =
        std::ranges::find_if(join.annotations, [](const Annotation& each) { return isOneOf(each.name, {"name"}); });
    if (name != join.annotations.end() && std::ranges::count(annotations, "label", &Annotation::name) == 0)
        annotations.push_back({"label", name->values});
    return graph.withAnnotations(std::move(annotations));
}

} // namespace

Step vertexSheet()
{
    return Step{"vertex-sheet", "Vertex table", Kind::Graph}.with(joinVertices);
}

} // namespace spectau::steps
