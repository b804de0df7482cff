#include "base/error.h"
#include "base/text.h"
#include "data/groups.h"
#include "steps/steps.h"

#include <filesystem>
#include <unordered_set>

namespace spectau::steps {
namespace {

struct VertexSheetParameters {
    std::string file;

    void describe(Describer& describer)
    {
        describer
            .add(file, {"vertex-sheet", "Vertex table",
                        "A table or workbook with a row for each vertex, which is joined by id or by label. A column "
                        "called label names them"})
            .file()
            .unset("none");
    }
    [[nodiscard]] std::string name() const { return std::filesystem::path(file).filename().string(); }
    [[nodiscard]] std::string sentence() const
    {
        return file.empty() ? "" : "The vertices were annotated from " + name();
    }
};

/// Whether a column is meant as a measurement. A few gaps or stray words must not hand its place to the next one.
bool isMeasured(const Annotation& column)
{
    std::vector<std::string> texts = column.values.toVector();
    std::erase_if(texts, isMissingWord);
    const std::size_t filled = texts.size();
    std::erase_if(texts, [](const std::string& text) { return !toNumber(text.substr(0, text.find(','))); });
    const std::size_t distinct = std::unordered_set(texts.begin(), texts.end()).size();
    const bool hasFractions =
        !std::ranges::all_of(texts, [](const std::string& text) { return toInteger(text).has_value(); });
    return 2 * texts.size() > filled && (hasFractions || distinct == texts.size() || distinct > Groups::mostNumbered);
}

/// The column that the user most likely wants to see: a fold change, a cluster, or else the first of numbers.
std::string featuredAmong(const std::vector<Annotation>& columns)
{
    for (const Annotation& column : columns)
        if (isOneOf(column.name, {"log2fc", "logfc", "log2foldchange", "log2_fold_change", "avg_log2fc", "cluster"}))
            return column.name;
    for (const Annotation& column : columns)
        if (!isOneOf(column.name, {"x", "y", "label", "name"}) && isMeasured(column))
            return column.name;
    const std::vector<Groups> groups = Groups::among(columns);
    return groups.empty() ? "" : groups[0].title;
}

/// By the ids, or by the labels where more of those match.
Sheet::Join joinOf(const Sheet& sheet, const Graph& graph)
{
    Sheet::Join join = sheet.joinedTo(graph.ids());
    if (const Labels* labels = graph.annotation("label"); labels && !join.namesWithoutRow.empty())
        if (Sheet::Join other = sheet.joinedTo(*labels); other.namesWithoutRow.size() < join.namesWithoutRow.size())
            return other;
    return join;
}

std::optional<Graph> joinVertices(const Graph& graph, const VertexSheetParameters& parameters, Effects& effects,
                                  const StepContext& context)
{
    if (parameters.file.empty())
        return std::nullopt;
    const Sheet::Join join = joinOf(context.sheet(parameters.file, {}), graph);
    if (join.namesWithoutRow.size() == graph.vertexCount())
        throw InputError("no column of {} holds the ids of the vertices, such as {}", parameters.name(),
                         inQuotes(graph.ids()[0]));
    effects.remark = fmt::format("{} of {}", grouped(graph.vertexCount() - join.namesWithoutRow.size()),
                                 pluralise(graph.vertexCount(), "vertex", "vertices"));
    effects.warnings = join.warnings(parameters.name(), "vertex", "vertices", true);
    std::vector<Annotation> annotations = graph.annotations();
    for (const Annotation& annotation : join.annotations)
        setAnnotation(annotations,
                      {isOneOf(annotation.name, {"label"}) ? "label" : annotation.name, annotation.values});
    const auto name =
        std::ranges::find_if(join.annotations, [](const Annotation& each) { return isOneOf(each.name, {"name"}); });
    if (name != join.annotations.end() && std::ranges::count(annotations, "label", &Annotation::name) == 0)
        annotations.push_back({"label", name->values});
    return graph.withAnnotations(std::move(annotations)).featuring(featuredAmong(join.annotations));
}

} // namespace

Step vertexSheet()
{
    return Step{"vertex-sheet", "Vertex table", Kind::Graph}.with(joinVertices);
}

} // namespace spectau::steps
