#pragma once

#include "data/spectra.h"
#include "pipeline/recipe.h"
#include "ui/figures/graph/vertices.h"
#include "ui/figures/nouns.h"
#include "ui/plot/model/figure_edits.h"

/// How each kind of data and each analysis is shown. The window and the report ask here.
/// It makes no widget, so jobs call it on their own threads.
namespace spectau::ui {

struct ShownTable : ResultTable {
    std::optional<Domain> domain = {};    ///< Set if its rows are the dataset's rows, or its columns, in their order.
    std::vector<std::size_t> digest = {}; ///< The rows that a report lists, if the first ones would mislead.
    bool isOnlyDrawn = false;           ///< Its rows are the bins or the points of a figure, and no report lists them.
    std::optional<Table> exported = {}; ///< The result's own table, where this one has been put into a reader's units.
};

/// The components or clusters of a result, which the user may name.
struct Components {
    QString noun = {};   ///< "component" or "cluster", which is also what the id column of their own tables is called.
    QString prefix = {}; ///< Before the number in a usual name: "Component ", "PC".
    std::size_t count = 0;
    /// What tells a part from the others, and stays much the same in a like result.
    std::function<std::vector<double>(std::size_t part)> profile = {};
};

struct Presentation {
    std::vector<Figure> figures; ///< The main one first. An analysis that has none shows its tables.
    std::vector<ShownTable> tables;
    /// If set, the first table is a ranking by its first numeric column, in this order, and goes with the figure.
    std::optional<Qt::SortOrder> ranking = {};
    /// What the user has asked, in a few numbers. By default, the first of the summary.
    Summary answer = {};
    /// How to read the result, where that is often got wrong.
    QString remark = {};
    Components components = {};
    /// Settings that it suggests for other analyses. Their forms take them.
    std::map<std::string, Settings> advice = {};
    QString adviceLabel = {}; ///< Of the button that runs the first of those analyses.
    /// Its page starts with the data below it, and a span that is dragged across those previews the result of that
    /// span.
    bool standsOverData = false;
    bool standsOverTable = false; ///< Its first table is the answer, and starts below it in place of the data.
    /// Of a graph: those that its drawing and its table show.
    std::shared_ptr<const Vertices> vertices = {};

    /// Roughly what its numbers take.
    [[nodiscard]] std::size_t bytes() const;
};

[[nodiscard]] Presentation presentData(const Dataset& data, const Nouns& nouns = {}, const std::stop_token& stop = {});

/// It needs only the outline of the input. The result's names for its parts are in all figures and tables.
[[nodiscard]] Presentation presentResult(const pipeline::AnalysisRecord& record);

/// For a graph, the drawing and the vertex table show all its results together. With `own`, the presentation is that of
/// the first of them, and else that of the data.
[[nodiscard]] Presentation withGraph(Presentation presentation, const Vertices& vertices,
                                     const std::vector<GraphResult>& results, bool own);

/// Further figures of a result, for while its data are at hand.
[[nodiscard]] std::vector<Figure> figuresNeedingData(const pipeline::AnalysisRecord& record, const DatasetPtr& data);

/// Something to show at once of a large image, while all of it is being read.
[[nodiscard]] std::optional<Figure> firstLookAt(const Dataset& data);

/// With the name of what it shows after its title.
[[nodiscard]] Figure titled(Figure figure, const std::string& subject);

/// With its figures titled, and edited. One that takes long to finish, such as a large drawing, is left out unless this
/// `waits`.
[[nodiscard]] Presentation styled(Presentation presentation, const std::string& subject,
                                  const FigureOverrides& overrides, bool waits = true);

/// The overrides, with some controls of a figure set as --style types them. Throws UsageError.
[[nodiscard]] FigureOverrides withControlsSet(FigureOverrides overrides, const Figure& figure, const Settings& values);

/// The figure that shows the input in a report. That of a graph is not its drawing, which the result has.
[[nodiscard]] Figure inputFigureOf(Presentation data, const std::string& subject, const FigureOverrides& overrides);

/// HTML for a mask's name and its verdict, in colour; empty if the summary has none.
[[nodiscard]] QString verdictBadge(const Summary& fields);

/// A result in a few words, for a list: "OADEV, MDEV", "Clustering (6)".
[[nodiscard]] QString titleOf(const pipeline::Recipe& recipe);

/// "Seed: 2", or the label of a switch that is on.
[[nodiscard]] QString phraseOf(const Parameter& parameter, const std::string& value);

/// The steps of a record, and its settings that are not defaults, but for those that its title tells.
[[nodiscard]] QStringList detailsOf(const pipeline::AnalysisRecord& record);

/// Whether a field tells how the numbers were computed, and not what they are.
[[nodiscard]] bool isAboutTheRun(const SummaryField& field);

/// A field's value with few digits, for a headline or a sheet.
[[nodiscard]] QString briefly(SummaryField field);

/// A step in a few words, with its settings: "Remove: Offset and drift".
[[nodiscard]] QString titleOf(const pipeline::StepUse& use, Kind kind, const Nouns& nouns = {});

} // namespace spectau::ui
