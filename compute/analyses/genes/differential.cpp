// Which genes differ between groups of samples.

#include "analyses/common/plausibility.h"
#include "analyses/genes/design.h"
#include "analyses/genes/genes.h"
#include "analyses/genes/significance.h"
#include "analyses/genes/voom.h"
#include "base/error.h"
#include "base/parallel.h"
#include "base/text.h"
#include "data/moments.h"

#include <boost/math/distributions/fisher_f.hpp>

namespace spectau::genes {
namespace {

enum class Measured : std::uint8_t { Counts, Logarithms, Intensities, PerMillion };

struct DifferentialParameters {
    std::string between;
    std::string adjust;
    double fdr = usualFdr;
    std::optional<Measured> values;
    bool keepsWeak = false;

    void describe(Describer& describer)
    {
        describer
            .add(between, {"between", "Compare",
                           "An annotation and two of its groups, as in dex=treated,control, for the first over the "
                           "second. Its name alone tests for any difference among all its groups"})
            .unset("with the controls")
            .naming = Parameter::Naming::Comparison;
        describer
            .add(adjust,
                 {"adjust", "Adjust for", "Annotations such as a batch, a donor or an age, with commas between"})
            .unset("nothing")
            .naming = Parameter::Naming::ColumnAnnotation;
        describer.add(fdr, {"fdr", "False discovery rate", "Genes up to this one count as significant"}).between(0, 1);
        describer
            .add(values,
                 {"values", "The values are",
                  "Counts get TMM and voom. Of intensities the log2 is taken, and of TPM log2(x + 1)"},
                 {{"counts", "Counts"},
                  {"logs", "Logarithms"},
                  {"intensities", "Intensities"},
                  {"tpm", "TPM, CPM or FPKM"}})
            .unset("as they look")
            .advanced();
        describer
            .add(keepsWeak,
                 {"keep-weak", "Test weak genes too", "Do not leave them out of counts that have not been filtered"})
            .advanced();
    }
};

/// Counts may have fractions, as from Salmon, but unlike intensities they go down to single reads. Unlike TPM, many are
/// whole, or they sum to millions.
Measured measuredAs(const RowMajorMatrix& values, const ValueScale& scale, std::optional<Measured> stated)
{
    const auto seen = values.array().isFinite();
    const double least = seen.select(values, HUGE_VAL).minCoeff();
    const double most = seen.select(values, -HUGE_VAL).maxCoeff();
    const bool areWhole = (!seen || values.array() == values.array().round()).all();
    if (stated == Measured::Counts && (least < 0 || (!areWhole && most < 40)))
        throw InputError("its values run from {:.3g} to {:.3g}, so they are logarithms and not counts", least, most)
            .withRemedy("give --values logs, or the table of counts");
    if (stated)
        return *stated;
    const bool reachNothing = 100 * (values.array() <= 5).count() > values.size() && least == 0;
    if (least >= 0 && areWhole && most >= 40)
        return Measured::Counts;
    if (scale.isRaw && reachNothing) {
        const auto isPositive = values.array() > 0;
        const bool haveWhole =
            5 * (isPositive && values.array() == values.array().round()).count() > isPositive.count();
        return haveWhole || seen.select(values, 0).sum() > 2e6 * double(values.cols()) ? Measured::Counts
                                                                                       : Measured::PerMillion;
    }
    return scale.isRaw || most > 1000 ? Measured::Intensities : Measured::Logarithms;
}

/// Makes the rows missing that have no counts. If they are many, no filter has been applied, and those are taken too
/// that lack about ten reads in as many samples as the smallest group has (Chen, Lun and Smyth 2016).
void leaveOutWeakGenes(RowMajorMatrix& counts, const Design& design, bool keepsWeak, Run& run)
{
    const RowMajorMatrix seen = counts.array().isFinite().select(counts, 0);
    const VectorXd totals = seen.rowwise().sum();
    const Eigen::RowVectorXd libraries = seen.colwise().sum();
    const double usual = quantileOfSorted(sortedValues({libraries.data(), std::size_t(libraries.size())}), 0.5);
    const auto group = double(design.smallestGroup());
    const double enough = std::min(group, 10 + 0.7 * (group - 10));
    const bool filters = !keepsWeak && 20 * (totals.array() == 0).count() > totals.size();
    std::size_t weak = 0;
    for (Index i = 0; i < counts.rows(); ++i) {
        const auto reaching = double((seen.row(i).array() * usual >= 10 * libraries.array()).count());
        if (totals(i) == 0 || (filters && (totals(i) < 15 || reaching < enough))) {
            counts.row(i).setConstant(missingValue);
            ++weak;
        }
    }
    if (filters)
        run.tell(done(Phrase::format("{} too few reads to be tested.", pluralise(weak, "gene has", "genes have")),
                      "keep-weak", "To test all that have any, give --keep-weak."));
}

/// For all values but counts. Genes that never vary, or hardly reach 1 in a million, would spoil the prior of the
/// variances.
void takeLogarithms(RowMajorMatrix& values, Measured measured, const Design& design, bool keepsWeak, Run& run)
{
    std::size_t flat = 0;
    for (Index i = 0; i < values.rows(); ++i) {
        const Moments own = Moments::of({&values(i, 0), std::size_t(values.cols())});
        const bool isWeak = measured == Measured::PerMillion && !keepsWeak &&
                            std::size_t((values.row(i).array() >= 1).count()) < design.smallestGroup();
        if (isWeak || (own.count > 1 && own.low == own.high)) {
            values.row(i).setConstant(missingValue);
            ++flat;
        }
    }
    if (flat > 0)
        run.tell(done(Phrase::format("{} absent or the same in all samples, and not tested.",
                                     pluralise(flat, "gene is", "genes are"))));
    if (measured == Measured::PerMillion)
        values.array() += 1;
    if (measured != Measured::Logarithms)
        values = (values.array() > 0).select(values.array().log() / std::log(2.0), missingValue);
}

/// Says what it guesses. The logarithms of single cells are natural ones, and are turned into log2.
void noteValues(RowMajorMatrix& values, Measured measured, bool isStated, bool areCells, Run& run)
{
    if (areCells)
        run.warn("Each column counts as a replicate. If they are single cells, the p-values are far too small.", {},
                 "Add up each sample's cells first, or use markers.");
    if (isStated)
        return;
    if (measured == Measured::Intensities)
        run.tell(assumed("The values look like intensities, so their log2 is analysed. Those up to 0 count as missing.",
                         "values"));
    if (measured == Measured::PerMillion)
        run.tell(assumed(
            "The values look like TPM, CPM or FPKM, so log2(x + 1) is analysed. Counts would give a better test.",
            "values"));
    if (measured == Measured::Logarithms && areCells && !(values.array() < 0).any()) {
        values /= std::log(2.0);
        run.tell(assumed("The values are taken as natural logarithms, and are turned into log2.", "values"));
    }
}

struct Experiment {
    Design design;
    RowMajorMatrix logs; ///< Genes by samples.
    std::vector<double> means = {};
    std::vector<GeneFit> fits = {};

    void fitAll(Run& run, const std::function<VectorXd(const GeneFit&)>& weightsOf)
    {
        fits.resize(std::size_t(logs.rows()));
        means.resize(fits.size());
        Pieces(fits.size(), std::size_t(design.matrix.size())).forEach([&](std::size_t, Range range) {
            run.throwIfCancelled();
            for (std::size_t i = range.begin; i < range.end; ++i) {
                fits[i] = GeneFit::of(design.matrix, logs.row(Index(i)), weightsOf(fits[i]));
                means[i] = Moments::of({&logs(Index(i), 0), std::size_t(logs.cols())}).mean;
            }
        });
    }
};

/// Turns the counts into log2 counts per million. Returns the libraries, after their factors.
VectorXd scaleCounts(RowMajorMatrix& counts, const Labels& names, TableBuilder& samples)
{
    const VectorXd sums = counts.array().isFinite().select(counts, 0).colwise().sum();
    for (Index j = 0; j < sums.size(); ++j)
        if (!(sums(j) > 0))
            throw InputError("the sample {} has no counts", inQuotes(names[std::size_t(j)])).withRemedy("leave it out");
    const VectorXd factors = trimmedMeanFactorsOf(counts, sums);
    samples.column("library", "Library size", {sums.begin(), sums.end()})
        .column("factor", "TMM factor", {factors.begin(), factors.end()});
    VectorXd libraries = sums.cwiseProduct(factors);
    counts = ((counts.array() + 0.5).rowwise() / (libraries.transpose().array() + 1) * 1e6).log() / std::log(2.0);
    return libraries;
}

/// Returns the table `differential`.
ResultTable testGenes(const Experiment& experiment, const VariancePrior& prior, const Table& table)
{
    const std::vector<GeneFit>& fits = experiment.fits;
    const Index tested = experiment.design.tested;
    double pooled = 0;
    for (const GeneFit& fit : fits)
        pooled += fit.freedom;
    std::vector<double> changes(fits.size(), missingValue), statistics = changes, p = changes;
    Pieces(fits.size(), 1000).forEach([&](std::size_t, Range range) {
        for (std::size_t i = range.begin; i < range.end; ++i) {
            const ArrayXd effects = fits[i].effects.tail(tested);
            const ArrayXd coefficients = fits[i].coefficients.tail(tested);
            const auto count = double(effects.isFinite().count());
            const double ratio =
                effects.isFinite().select(effects, 0).square().sum() / count / prior.moderated(fits[i]);
            const double freedom = std::min(fits[i].freedom + prior.freedom, pooled);
            if (!std::isfinite(ratio) || freedom == 0)
                continue;
            const ArrayXd levels = coefficients.isFinite().select(coefficients, 0);
            changes[i] = tested == 1 ? levels(0) : std::max(levels.maxCoeff(), 0.0) - std::min(levels.minCoeff(), 0.0);
            statistics[i] = tested == 1 ? std::copysign(std::sqrt(ratio), effects(0)) : ratio;
            p[i] = cdf(complement(boost::math::fisher_f(count, freedom), ratio));
        }
    });
    TableBuilder builder("differential", "All genes");
    builder.ids("id", "Gene", table.ids)
        .column("log2fc", tested == 1 ? "log2 fold change" : "Largest log2 fold change", changes)
        .column("mean", "Mean log2", experiment.means)
        .column(tested == 1 ? "t" : "f", tested == 1 ? "Moderated t" : "Moderated F", statistics)
        .column("p", "p", p)
        .column("fdr", "FDR", discoveryRatesOf(p));
    // A platform's further annotations run to pages.
    for (const Annotation& annotation :
         std::span(table.rowAnnotations).first(std::min<std::size_t>(table.rowAnnotations.size(), 3)))
        if (!isOneOf(annotation.name, {"id", "log2fc", "mean", "t", "f", "p", "fdr"}))
            builder.text(annotation.name, annotation.name, annotation.values);
    return builder.build();
}

/// The significant genes, from the least p.
ResultTable hitsAmong(ResultTable all, double fdr)
{
    const std::vector<double> rates = all.table.column("fdr");
    std::vector<std::uint32_t> order = risingOrderOf(all.table.column("p"));
    std::erase_if(order, [&](std::uint32_t i) { return rates[i] > fdr; });
    std::vector<double> values;
    for (const std::uint32_t i : order)
        std::ranges::copy(all.table.values.row(i), std::back_inserter(values));
    return {"hits", "Significant genes",
            all.table.relabelled(order, Array(std::move(values), {order.size(), all.table.columns()})), all.headings};
}

Result compareGroups(const Dataset& data, const DifferentialParameters& parameters, Run& run)
{
    const Table table = withGenesInRows(std::get<Table>(data));
    Design design = Design::of(table, parameters.between, parameters.adjust, run);
    if (table.rows() * design.samples.size() > 300'000'000)
        throw InputError("{} samples are too many for a linear model of each gene", grouped(design.samples.size()))
            .withRemedy("for single cells, use markers");
    run.devices().creditHost();
    const Array chosen = table.values.columnsAt(design.samples);
    const Labels names = table.names.picked(design.samples);
    RowMajorMatrix values(Index(chosen.rows()), Index(chosen.columns()));
    chosen.readRows({0, chosen.rows()}, values.data());
    const Measured measured = measuredAs(values, ValueScale::of(chosen), parameters.values);

    std::vector<double> groups(design.samples.size()), columns = groups;
    std::ranges::transform(design.groups.of, groups.begin(), [](std::uint32_t group) { return group + 1; });
    std::ranges::transform(design.samples, columns.begin(), [](std::uint32_t column) { return column + 1; });
    TableBuilder samples("samples", "Samples");
    samples.ids("id", "Sample", names)
        .column("position", "Position", columns)
        .column("level", "Group's number", groups)
        .text("group", design.groups.title, Labels(design.groups.names).picked(design.groups.of));
    noteValues(values, measured, parameters.values.has_value(),
               table.geneAxis != Table::GeneAxis::Unstated && names.size() >= 100, run);
    VectorXd libraries;
    if (measured == Measured::Counts) {
        leaveOutWeakGenes(values, design, parameters.keepsWeak, run);
        libraries = scaleCounts(values, names, samples);
        if (table.rows() < 500)
            run.warn(Phrase::format("The library sizes rest on only {}, so a change in many of them biases all.",
                                    pluralise(table.rows(), "gene")));
    } else {
        takeLogarithms(values, measured, design, parameters.keepsWeak, run);
    }

    Experiment experiment{std::move(design), std::move(values)};
    const MatrixXd& matrix = experiment.design.matrix;
    experiment.fitAll(run, [&](const GeneFit&) -> VectorXd { return VectorXd::Ones(matrix.rows()); });
    if (measured == Measured::Counts) {
        run.checkpoint({0.5, "weights"});
        const VarianceTrend trend(experiment.fits, experiment.means, libraries);
        experiment.fitAll(run, [&](const GeneFit& fit) { return trend.weightsOf(fit, matrix); });
    }
    const VariancePrior prior = VariancePrior::of(experiment.fits);
    const ResultTable all = testGenes(experiment, prior, table);
    ResultTable hits = hitsAmong(all, parameters.fdr);

    const std::vector<double> changes = hits.table.column("log2fc");
    const std::int64_t up = std::ranges::count_if(changes, [](double change) { return change > 0; });
    Summary summary{{"comparison", "Comparison", experiment.design.comparison()},
                    {"significant", "Significant", std::int64_t(changes.size())}};
    if (experiment.design.tested == 1)
        summary.insert(summary.end(), {{"up", "Up", up}, {"down", "Down", std::int64_t(changes.size()) - up}});
    summary.insert(
        summary.end(),
        {{"tested", "Genes tested", std::int64_t(Moments::of(all.table.column("p")).count)},
         {"samples", "Samples", std::int64_t(names.size())},
         {"values", "Values", std::string(std::array{"counts", "logs", "intensities", "tpm"}[std::size_t(measured)])},
         {"prior_df", "Prior degrees of freedom", std::min(prior.freedom, 1e9)},
         {"prior_variance", "", prior.variance},
         {"adjusted_for", "", experiment.design.adjustment}});
    const double* logs = experiment.logs.data();
    return {std::move(summary),
            {std::move(hits), all, samples.build()},
            {{"values", Array(std::vector<float>(logs, logs + experiment.logs.size()), chosen.shape())}}};
}

void writeDifferentialMethods(Methods& methods, const Settings& settings, const Summary& summary)
{
    const auto textOf = [&](std::string_view key) { return spectau::textOf(summary, key); };
    if (textOf("values") == "counts") {
        const std::string tmm =
            methods.cite("Robinson MD, Oshlack A (2010). A scaling normalization method for differential "
                         "expression analysis of RNA-seq data. Genome Biology 11, R25.");
        const std::string voom =
            methods.cite("Law CW, Chen Y, Shi W, Smyth GK (2014). voom: precision weights unlock linear "
                         "model analysis tools for RNA-seq read counts. Genome Biology 15, R29.");
        methods.add(fmt::format("The libraries were scaled by the trimmed mean of M-values {}, and the log2 counts per "
                                "million of {} genes were weighted by their mean-variance trend {}",
                                tmm, textOf("tested"), voom));
    } else if (textOf("values") == "intensities") {
        methods.add("The log2 of the positive intensities was taken");
    } else if (textOf("values") == "tpm") {
        methods.add(fmt::format("Each value x of {} expressed genes was replaced by log2(x + 1)", textOf("tested")));
    }
    methods.add(fmt::format(
        "A linear model of each gene compared {}{}, with variances moderated by empirical Bayes {}",
        textOf("comparison"), textOf("adjusted_for").empty() ? "" : ", adjusted for " + textOf("adjusted_for"),
        methods.cite(
            "Smyth GK (2004). Linear models and empirical Bayes methods for assessing differential expression in "
            "microarray experiments. Statistical Applications in Genetics and Molecular Biology 3, 3.")));
    methods.add(fmt::format("Genes with a false discovery rate of at most {} by Benjamini and Hochberg's method were "
                            "called significant",
                            settings.at("fdr")));
}

} // namespace

Analysis differentialExpression()
{
    const auto check = [](const Dataset&, const Settings&, const Result& result) {
        plausibility::requireAll("a false discovery rate", result.table("differential").column("fdr"), 0, 1);
    };
    return Analysis{
        .name = "differential",
        .title = "Differential expression",
        .method = "Tests each gene for a difference between groups of samples, by a linear model with "
                  "moderated variances. Counts get TMM and voom.",
        .kinds = {Kind::Table},
        .gives = "The table differential has each gene's log2fc, mean, t, p and fdr, and hits the significant ones.",
        .writeMethods = writeDifferentialMethods,
        .check = check,
        .goals = {{"Find the genes that differ"}},
        .resultTitle = [](const Settings&) { return std::string("Differential expression"); },
        .suits = [](const Dataset& data) { return !std::get<Table>(data).bands; },
        .scalesCounts = true}
        .with(compareGroups);
}

} // namespace spectau::genes
