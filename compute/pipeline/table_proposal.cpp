#include "pipeline/table_proposal.h"

#include "base/text.h"
#include "data/groups.h"
#include "data/moments.h"
#include "pipeline/catalog.h"

#include <algorithm>

namespace spectau::pipeline {
namespace {

/// What the values of a table were measured as.
enum class Measure : std::uint8_t { Other, CellCounts, SampleCounts, Intensities, SignedIntensities };

/// Evenly spaced rows of a table.
class Excerpt {
public:
    explicit Excerpt(const Array& values) : m_columns(values.columns())
    {
        for (const std::uint32_t i : evenlySpaced(values.rows(), std::max<std::size_t>(20, 100'000 / m_columns)))
            std::ranges::copy(values.row(i), std::back_inserter(m_cells));
        m_nonZero = sortedValues(m_cells);
        const auto finite = double(m_nonZero.size());
        m_zeroShare = double(std::erase(m_nonZero, 0.0)) / std::max(finite, 1.0);
    }

    [[nodiscard]] double zeroShare() const { return m_zeroShare; }
    /// These two are of the values that are not 0.
    [[nodiscard]] double quantile(double share) const { return quantileOfSorted(m_nonZero, share); }
    [[nodiscard]] double wholeShare() const
    {
        const auto isWhole = [](double value) { return value == std::round(value); };
        return double(std::ranges::count_if(m_nonZero, isWhole)) / double(m_nonZero.size());
    }

    /// Whether the columns spread over like ranges, as samples do, and unlike the variables of an ordinary table.
    [[nodiscard]] bool hasLikeColumns(bool takesLogarithm) const
    {
        std::vector<double> middles;
        std::vector<double> spreads;
        for (std::size_t j = 0; j < m_columns; ++j) {
            std::vector<double> column;
            for (std::size_t at = j; at < m_cells.size(); at += m_columns)
                column.push_back(takesLogarithm ? std::log1p(std::max(m_cells[at], 0.0)) : m_cells[at]);
            column = sortedValues(column);
            if (column.empty())
                continue;
            middles.push_back(quantileOfSorted(column, 0.75));
            spreads.push_back(quantileOfSorted(column, 0.95) - quantileOfSorted(column, 0.05));
        }
        if (spreads.empty())
            return false;
        const double narrowest = std::ranges::min(spreads);
        return std::ranges::max(spreads) < 4 * narrowest &&
               std::ranges::max(middles) - std::ranges::min(middles) < narrowest;
    }

private:
    std::size_t m_columns;
    std::vector<double> m_cells;
    std::vector<double> m_nonZero; ///< Sorted.
    double m_zeroShare = 0;
};

bool areCellCounts(const Table& table, const Excerpt& excerpt)
{
    if (excerpt.quantile(0) < 0 || excerpt.wholeShare() < 1 || !(excerpt.quantile(1) > 1))
        return false;
    // Most genes of a cell have no molecule, and most of the others a few. A bulk sample's are in the tens and up.
    return table.values.sparse() ||
           (table.rows() >= 100 && table.columns() >= 20 && excerpt.zeroShare() > 0.6 && excerpt.quantile(0.5) <= 4);
}

/// Of values that are positive and skewed. Salmon, kallisto and RSEM share reads out among genes, so their counts have
/// fractions. Unlike intensities, they still go down to single reads and to 0.
bool areSampleCounts(const Table& table, const Excerpt& excerpt)
{
    const bool reachNothing = excerpt.zeroShare() >= 0.005 && excerpt.quantile(0.02) <= 5;
    return table.rows() >= 200 && table.rows() > table.columns() && (excerpt.wholeShare() > 0.3 || reachNothing);
}

/// As early microarrays have them: mostly positive, with a long tail into the thousands.
bool areSignedIntensities(const Table& table, const Excerpt& excerpt)
{
    const double high = excerpt.quantile(0.99);
    const double middle = excerpt.quantile(0.5);
    return table.rows() >= 1000 && high > 2000 && middle > 0 && high > 10 * middle &&
           high > -4 * excerpt.quantile(0.01);
}

Measure measureOf(const Table& table, const Excerpt& excerpt, bool columnsAreSamples)
{
    if (areCellCounts(table, excerpt))
        return Measure::CellCounts;
    if (ValueScale::of(table.values).isRaw)
        return areSampleCounts(table, excerpt) && (columnsAreSamples || excerpt.hasLikeColumns(true))
                   ? Measure::SampleCounts
                   : Measure::Intensities;
    return columnsAreSamples && areSignedIntensities(table, excerpt) ? Measure::SignedIntensities : Measure::Other;
}

/// Samples are usually the columns, and fewer than the genes. So are the variables of any other table, so where there
/// are few, they must be alike, and the rows must have names.
bool areColumnsSamples(const Table& table, const Excerpt& excerpt, const std::string& format)
{
    if (table.columns() <= 2)
        return false;
    if (const io::Reader* reader = catalog::readerOf(format);
        (reader && reader->holdsGenes) || !table.columnAnnotations.empty())
        return true;
    if (table.columns() > 5)
        return table.rows() > 5 * table.columns();
    return table.rows() >= 500 && table.ids[0] != "1" && excerpt.hasLikeColumns(ValueScale::of(table.values).isRaw);
}

void proposeLabels(Settings& steps, const Table& table)
{
    const auto symbols = std::ranges::find_if(table.rowAnnotations, [](const Annotation& each) {
        return isOneOf(each.name, {"symbol", "gene symbol", "gene_symbol", "gene.symbol", "gene_sym", "hgnc_symbol",
                                   "gene_name", "identifier"});
    });
    if (symbols != table.rowAnnotations.end() && symbols->values.toVector() != table.ids.toVector())
        steps["label"] = symbols->name;

    const bool hasTitles = std::ranges::count(table.columnAnnotations, "title", &Annotation::name) > 0;
    const std::vector<Groups> groupings = Groups::among(table.columnAnnotations);
    if (table.columns() > 1000 || (!groupings.empty() && (!hasTitles || groupings[0].names[0].size() < 25)))
        return;
    Settings splitting{{"split-names", "true"}};
    if (hasTitles)
        splitting["split-from"] = "title";
    steps::Effects effects;
    (void)catalog::step("split-names", Kind::Table).apply(table, splitting, effects, {});
    if (effects.warnings.empty())
        steps.merge(splitting);
}

void proposeScale(Proposal& proposal, Measure measure, std::size_t samples)
{
    Settings& steps = proposal.steps;
    switch (measure) {
    case Measure::CellCounts:
        steps["library-size"] = "cells";
        proposal.notices.push_back(
            assumed("The values look like counts of single cells, so each cell is scaled and logarithms are taken.",
                    "library-size")
                .inBrief("Counts of cells"));
        break;
    case Measure::SampleCounts:
        steps.insert({{"min-cpm", "1"}, {"library-size", "cpm"}, {"log2", "true"}});
        steps["min-samples"] = std::to_string(std::clamp<std::size_t>(samples / 3, 1, 10));
        proposal.notices.push_back(
            assumed(
                "The values look like counts, so weak genes are left out, and log2 of counts per million is analysed.",
                "library-size")
                .inBrief("Counts"));
        break;
    case Measure::Intensities:
        steps["log2"] = "true";
        proposal.notices.push_back(
            assumed("The values look like counts or raw intensities, so their log2 is analysed.", "log2")
                .inBrief("Not yet logarithms"));
        break;
    case Measure::SignedIntensities:
        steps.insert({{"log2", "true"}, {"log-floor", "20"}});
        proposal.notices.push_back(
            assumed("The values look like raw intensities less their background. Those under 20 are "
                    "raised to that, and their log2 is analysed.",
                    "log2")
                .inBrief("Not yet logarithms"));
        break;
    case Measure::Other:
        break;
    }
}

/// The scaling of cells takes a logarithm of its own, and the values must get exactly one.
void takeOneLogarithm(Settings& steps, const Settings& chosen)
{
    const auto size = chosen.find("library-size");
    const bool proposesCells = steps.contains("library-size") && steps.at("library-size") == "cells";
    if (size != chosen.end() && toLower(size->second) == "cells") {
        steps.erase("log2");
        steps.erase("log-floor");
    } else if (proposesCells && (size != chosen.end() || chosen.contains("log2"))) {
        steps["library-size"] = "cpm";
        steps["log2"] = "true";
    }
}

/// Samples and cells are set out by the genes that vary most. Every other use of the table keeps all its genes.
void proposeVariableGenes(Proposal& proposal, Measure measure, std::size_t genes, const Settings& chosen)
{
    const bool isOfCells = measure == Measure::CellCounts;
    const std::size_t count = isOfCells ? 2000 : 500;
    if ((!isOfCells && measure != Measure::SampleCounts) || genes <= count ||
        std::ranges::any_of(chosen, [](const auto& each) {
            return isOneOf(each.first, {"top-variable", "top-different", "keep-genes", "keep-rows"});
        }))
        return;
    for (auto& [analysis, settings] : proposal.parameters)
        if (settings.contains("observations"))
            proposal.ownSteps[analysis] = {{"top-variable", std::to_string(count)}};
    proposal.notices.push_back(
        assumed(Phrase::format("This result is of the {} most variable genes.", grouped(count)), "top-variable")
            .inBrief(fmt::format("Top {} genes", grouped(count))));
}

} // namespace

Proposal proposalForTable(const Table& given, const std::string& format, const Settings& chosen)
{
    Proposal proposal{"pca"};
    const bool hasCellsInRows = given.geneAxis == Table::GeneAxis::Columns;
    const auto turning = chosen.find("transpose");
    const bool turns = turning == chosen.end() ? hasCellsInRows : turning->second == "true";
    // The proposal is worked out with the genes in the rows, also where the analysis will have them in the columns.
    const bool keepsCellsInRows = given.geneAxis == (turns ? Table::GeneAxis::Rows : Table::GeneAxis::Columns);
    const Table table = turns != keepsCellsInRows ? given.transposed() : given;
    if (turns && hasCellsInRows) {
        proposal.steps["transpose"] = "true";
        proposal.notices.push_back(
            done("The file has a row for each cell, so a step transposes it, to make genes the rows.", "transpose"));
    }

    const Excerpt excerpt(table.values);
    bool byColumns = areColumnsSamples(table, excerpt, format);
    const Measure measure = measureOf(table, excerpt, byColumns);
    byColumns |= table.columns() > 2 && (measure == Measure::CellCounts || measure == Measure::SampleCounts);
    if (measure == Measure::CellCounts && std::min(table.rows(), table.columns()) >= 100)
        proposal.analysis = "cells";
    proposeScale(proposal, measure, table.columns());
    takeOneLogarithm(proposal.steps, chosen);

    const std::size_t possible = byColumns ? table.columns() - 1 : std::min(table.rows() - 1, table.columns());
    proposal.parameters["pca"]["components"] = std::to_string(std::clamp<std::size_t>(possible, 1, 5));
    if (!byColumns)
        return proposal;

    proposal.parameters["pca"]["observations"] = "columns";
    if (proposal.notices.empty())
        proposal.notices.push_back(
            assumed("Each column is taken as one point, as is usual for the samples of a gene table.", "observations")
                .inBrief("Comparing samples", "rows"));
    // Cells are clustered themselves. Genes belong together by the shape of their profiles, and not by their level.
    for (const char* analysis : {"cluster", "choose-k"})
        proposal.parameters[analysis] =
            measure == Measure::CellCounts ? Settings{{"observations", "columns"}} : Settings{{"distance", "pearson"}};
    proposeLabels(proposal.steps, table);
    proposeVariableGenes(proposal, measure, table.rows(), chosen);
    for (auto& [analysis, settings] : proposal.parameters)
        if (keepsCellsInRows && settings.erase("observations") == 0)
            settings["observations"] = "columns";
    return proposal;
}

} // namespace spectau::pipeline
