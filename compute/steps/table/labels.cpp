// Steps that change what a table's rows and columns are called and known by, and no value.

#include "base/error.h"
#include "base/index_list.h"
#include "base/text.h"
#include "data/groups.h"
#include "data/spectral_table.h"
#include "steps/table/name_parts.h"
#include "steps/table/table_steps.h"

#include <algorithm>
#include <set>

namespace spectau::steps {
namespace {

using Texts = std::vector<std::string>;

struct TransposeParameters {
    bool enabled = false;

    void describe(Describer& describer)
    {
        describer.add(
            enabled,
            {"transpose", "Transpose",
             "Swap rows and columns. The other steps take genes for rows, but find an h5ad's genes either way"});
    }
    [[nodiscard]] std::string sentence() const { return enabled ? "The table was transposed" : ""; }
};

std::optional<Table> transpose(const Table& table, const TransposeParameters& parameters, Effects& effects)
{
    if (!parameters.enabled)
        return std::nullopt;
    Table turned = table.transposed();
    effects.warnings = recogniseSpectra(turned);
    return turned;
}

template <bool IsOfSamples>
struct SheetParameters {
    static constexpr std::string_view noun = IsOfSamples ? "sample" : "gene";
    std::string file;
    std::string sheet;

    void describe(Describer& describer)
    {
        const std::string flag = std::string(noun) + "-sheet";
        describer
            .add(file,
                 {flag, capitalised(noun) + " sheet",
                  IsOfSamples
                      ? "A table or workbook with a row for each sample, which is joined by name"
                      : "A table, a workbook or a GEO platform file with a row for each gene, which is joined by id"})
            .file()
            .unset("none");
        describer.add(sheet, {flag + "-name", "Workbook's sheet", "The sheet to read, if that file is a workbook"})
            .unset("the first")
            .onlyWith(flag);
    }
    [[nodiscard]] std::string sentence() const
    {
        return file.empty() ? ""
                            : fmt::format("The {}s were annotated from {}", noun,
                                          std::filesystem::path(file).filename().string());
    }
};

template <bool IsOfSamples>
std::optional<Table> joinSheet(const Table& table, const SheetParameters<IsOfSamples>& parameters, Effects& effects,
                               const StepContext& context)
{
    if (parameters.file.empty())
        return std::nullopt;
    const bool isOfColumns = IsOfSamples && !table.bands; // Each spectrum is a sample, and a row.
    const Labels& names = isOfColumns ? table.names : table.ids;
    const std::string file = std::filesystem::path(parameters.file).filename().string();
    const Sheet::Join join = context.sheet(parameters.file, parameters.sheet).joinedTo(names);
    if (join.namesWithoutRow.size() == names.size() && (table.bands || table.geneAxis != Table::GeneAxis::Unstated))
        throw InputError("no column of {} holds the names of the table's {}s, such as {}", file, parameters.noun,
                         inQuotes(names[0]));
    if (join.namesWithoutRow.size() == names.size())
        throw InputError("no column of {} holds the names of the table's {}, such as {}", file,
                         IsOfSamples ? "columns" : "rows", inQuotes(names[0]))
            .withRemedy("if those are its {}, give --transpose first", IsOfSamples ? "genes" : "samples");
    effects.warnings = join.warnings(file, parameters.noun, {}, IsOfSamples);

    Table result = table;
    Texts added;
    for (const Annotation& annotation : join.annotations) {
        setAnnotation(isOfColumns ? result.columnAnnotations : result.rowAnnotations, annotation);
        added.push_back(annotation.name);
    }
    effects.remark = "Adds " + listed(added);
    return result;
}

struct LabelParameters {
    std::string annotation;

    void describe(Describer& describer)
    {
        describer
            .add(annotation, {"label", "Label rows by",
                              "The annotation, such as a gene symbol, that takes the place of the ids. Where it is "
                              "blank the id stays"})
            .unset("their ids")
            .naming = Parameter::Naming::RowAnnotation;
    }
    [[nodiscard]] std::string sentence() const
    {
        return annotation.empty() ? "" : "Rows were labelled by " + annotation;
    }
};

std::optional<Table> relabel(const Table& table, const LabelParameters& parameters, Effects& /*effects*/)
{
    if (parameters.annotation.empty())
        return std::nullopt;
    const Annotation& chosen = annotationNamed(table.rowAnnotations, parameters.annotation, "label");
    Texts ids = chosen.values.toVector();
    for (std::size_t i = 0; i < ids.size(); ++i)
        if (isOneOf(ids[i], {"", "---", "na", "n/a"}))
            ids[i] = table.ids[i];
    Table result = table;
    result.rowAnnotations[std::size_t(&chosen - table.rowAnnotations.data())] = {table.idName, table.ids};
    result.idName = chosen.name;
    result.ids = std::move(ids);
    return result;
}

struct TypedParameters {
    enum class Axis : std::uint8_t { Columns, Rows };

    std::string groups;
    std::string name = "group";
    Axis axis = Axis::Columns;

    void describe(Describer& describer)
    {
        describer
            .add(groups, {"annotate", "Values",
                          "A value for each sample in turn, as in a,a,b,b; or groups with their positions from 1, as "
                          "in a: 1-2; b: 3,4"})
            .unset("none");
        describer.add(name, {"annotation-name", "Name", "What the annotation is called. One of that name is amended"})
            .onlyWith("annotate");
        describer
            .add(axis, {"annotation-of", "Of", "Whether it describes the columns or the rows"},
                 {{"columns", "Columns"}, {"rows", "Rows"}})
            .onlyWith("annotate");
    }
    [[nodiscard]] std::string sentence() const
    {
        return groups.empty() ? "" : fmt::format("The annotation {} was entered directly", name);
    }
};

std::optional<Table> annotate(const Table& table, const TypedParameters& parameters, Effects& /*effects*/)
{
    if (parameters.groups.empty())
        return std::nullopt;
    Table result = table;
    const bool isOfRows = parameters.axis == TypedParameters::Axis::Rows;
    std::vector<Annotation>& annotations = isOfRows ? result.rowAnnotations : result.columnAnnotations;
    const std::size_t count = isOfRows ? table.rows() : table.columns();
    const auto old = std::ranges::find(annotations, parameters.name, &Annotation::name);
    Texts texts = old == annotations.end() ? Texts(count) : old->values.toVector();
    if (contains(parameters.groups, ":")) {
        for (const std::string_view group : split(parameters.groups, ";")) {
            const std::size_t colon = group.rfind(':');
            if (colon == std::string_view::npos || colon + 1 == group.size())
                throw UsageError("--annotate needs a value, a colon and positions, as in control: 1-3, not {}",
                                 inQuotes(group));
            for (const std::uint32_t i : indicesOf(rangesIn(group.substr(colon + 1), count, "annotate")))
                texts[i] = trimmed(group.substr(0, colon));
        }
    } else {
        const std::vector<std::string_view> values = split(parameters.groups, ",;\t\r\n");
        if (values.size() != count)
            throw InputError("--annotate has {} for {}", pluralise(values.size(), "value"),
                             pluralise(count, isOfRows ? "row" : "column"))
                .withRemedy("give one for each, with NA for none");
        texts.assign(values.begin(), values.end());
    }
    setAnnotation(annotations, {parameters.name, std::move(texts)});
    return result;
}

struct SplitParameters {
    bool enabled = false;
    std::string source;

    void describe(Describer& describer)
    {
        describer.add(enabled, {"split-names", "Split names",
                                "Cut the samples' names at spaces, points, commas, _ and -. Each part that forms "
                                "groups becomes an annotation"});
        describer.add(source, {"split-from", "From", "An annotation, such as the title, to cut in place of the names"})
            .unset("the names")
            .onlyWith("split-names", {"true"})
            .naming = Parameter::Naming::ColumnAnnotation;
    }
    [[nodiscard]] std::string sentence() const
    {
        return enabled
                   ? fmt::format("Sample groups were taken from the parts of each {}", source.empty() ? "name" : source)
                   : "";
    }
};

/// A decimal point stays within its number.
Texts wordsOf(std::string text)
{
    for (std::size_t i = 0; i < text.size(); ++i)
        if (text[i] == '.' && !(i > 0 && isDigit(text[i - 1]) && isDigit(text[i + 1])))
            text[i] = ' ';
    const std::vector<std::string_view> words = split(text, " _-,;");
    return {words.begin(), words.end()};
}

std::optional<Table> splitNames(const Table& table, const SplitParameters& parameters, Effects& effects)
{
    if (!parameters.enabled)
        return std::nullopt;
    const Labels names = shortened(
        parameters.source.empty() ? table.names
                                  : annotationNamed(table.columnAnnotations, parameters.source, "split-from").values);
    std::vector<Texts> parts;
    std::set<std::size_t> lengths;
    for (std::size_t j = 0; j < names.size(); ++j) {
        const Texts words = wordsOf(names[j]);
        lengths.insert(words.size());
        while (parts.size() < words.size())
            parts.emplace_back(names.size());
        for (std::size_t p = 0; p < words.size(); ++p)
            parts[p][j] = words[p];
    }
    // In free text a later word means something else in each name.
    if (lengths.size() > 2)
        parts.resize(*lengths.begin());
    // "ctl1, ctl2" has its replicate's number with no break before it.
    if (parts.size() == 1)
        for (std::string& word : parts[0])
            word.resize(word.find_last_not_of("0123456789.") + 1);

    Table result = table;
    for (std::size_t p = 0; p < parts.size(); ++p) {
        const Annotation part{fmt::format("{}{}", partOfNames, p + 1), parts[p]};
        const Groups groups = Groups::from(part);
        if (groups.names.size() < 2 || 2 * groups.names.size() > names.size())
            continue;
        effects.remark +=
            fmt::format("{}{}: {}", effects.remark.empty() ? "" : "\n", part.name, listed(groups.names, 3));
        setAnnotation(result.columnAnnotations, part);
    }
    if (effects.remark.empty())
        effects.warnings.push_back({"No part of the samples' names sorts them into groups.", "split-from"});
    return result;
}

} // namespace

Step onGenes(Step step)
{
    step.apply = [apply = std::move(step.apply)](const Dataset& data, const Settings& settings, Effects& effects,
                                                 const StepContext& context) -> std::optional<Dataset> {
        const auto& table = std::get<Table>(data);
        if (table.geneAxis != Table::GeneAxis::Columns)
            return apply(data, settings, effects, context);
        const std::optional<Dataset> turned = apply(table.transposed(), settings, effects, context);
        if (!turned)
            return std::nullopt;
        Table result = std::get<Table>(*turned).transposed();
        result.idName = table.idName;
        result.geneAxis = table.geneAxis;
        return result;
    };
    step.suits = [](const Dataset& data) { return !bandsOf(data); };
    return step;
}

Step transposing()
{
    return Step{"transpose", "Transpose", Kind::Table, {{"transpose", "true"}}, true}.with(transpose);
}

Step sampleSheet()
{
    Step step = onGenes(Step{"sample-sheet", "Sample sheet", Kind::Table}.with(joinSheet<true>));
    step.suits = nullptr;
    return step;
}

Step geneSheet()
{
    return onGenes(Step{"gene-sheet", "Gene annotations", Kind::Table}.with(joinSheet<false>));
}

Step labelling()
{
    return onGenes(Step{"label", "Label the rows", Kind::Table}.with(relabel));
}

Step typedAnnotation()
{
    return Step{"annotate", "Typed annotation", Kind::Table}.with(annotate);
}

Step nameSplitting()
{
    return onGenes(Step{"split-names", "Groups from names", Kind::Table, {{"split-names", "true"}}}.with(splitNames));
}

} // namespace spectau::steps
