// The steps that make a plot of an experiment clearer: taking a batch out, and averaging replicates.

#include "base/error.h"
#include "base/text.h"
#include "data/groups.h"
#include "data/moments.h"
#include "numerics/decompositions.h"
#include "steps/table/table_steps.h"

#include <regex>

namespace spectau::steps {
namespace {

using numerics::appendColumns, numerics::Index, numerics::MatrixXd, numerics::VectorXd;

struct BatchParameters {
    std::string batch;
    std::string kept;

    void describe(Describer& describer)
    {
        describer
            .add(batch, {"remove-batch", "Batch",
                         "The annotation whose effect is taken from each gene's logarithms, for plots. Tests pass over "
                         "this step"})
            .unset("none")
            .naming = Parameter::Naming::ColumnAnnotation;
        describer
            .add(kept, {"keep-effect", "Keep the effect of",
                        "The annotation of interest, in case the batches hold its groups unevenly"})
            .unset("nothing")
            .onlyWith("remove-batch")
            .naming = Parameter::Naming::ColumnAnnotation;
    }
    [[nodiscard]] std::string sentence() const
    {
        return batch.empty() ? ""
                             : fmt::format("The effect of {} was regressed out of each gene{}", batch,
                                           kept.empty() ? "" : ", keeping that of " + kept);
    }
};

/// A centred measurement; or for each group but the last, 1 in it and -1 in the last. So the effects sum to 0.
MatrixXd contrastsOf(const Table& table, const std::string& name, const char* flag, Effects& effects)
{
    Groups groups = Groups::termNamed(table.columnAnnotations, name, flag);
    if (const std::optional<Message> note = groups.noteOnFit(name, flag))
        effects.warnings.push_back(*note);
    if (const auto blank = std::ranges::find(groups.of, Groups::none); blank != groups.of.end())
        throw InputError("the sample {} has no {}, which --{} needs",
                         inQuotes(table.names[std::size_t(blank - groups.of.begin())]), name, flag);
    if (!groups.numbers.empty()) {
        standardise(groups.numbers, true);
        return Eigen::Map<const VectorXd>(groups.numbers.data(), std::ssize(groups.numbers));
    }
    MatrixXd columns = MatrixXd::Zero(std::ssize(groups.of), std::ssize(groups.names) - 1);
    for (Index j = 0; j < columns.rows(); ++j) {
        if (const Index group = groups.of[std::size_t(j)]; group < columns.cols())
            columns(j, group) = 1;
        else
            columns.row(j).setConstant(-1);
    }
    return columns;
}

std::optional<Table> removeBatch(const Table& table, const BatchParameters& parameters, Effects& effects)
{
    if (parameters.batch.empty())
        return std::nullopt;
    if (ValueScale::of(table.values).isRaw)
        throw InputError("--remove-batch needs logarithms, and these look like counts or intensities")
            .withRemedy("give --log2 first");
    const MatrixXd batches = contrastsOf(table, parameters.batch, "remove-batch", effects);
    MatrixXd design = MatrixXd::Ones(batches.rows(), 1);
    if (!parameters.kept.empty())
        appendColumns(design, contrastsOf(table, parameters.kept, "keep-effect", effects));
    appendColumns(design, batches);
    const numerics::PseudoInverse inverse = numerics::pseudoInverseOf(design);
    if (inverse.rank < design.cols())
        throw InputError("{} is confounded with {}, so its effect cannot be taken out alone",
                         inQuotes(parameters.batch), inQuotes(parameters.kept));
    Table result = table;
    result.values = table.values.mapped([=](std::span<double> row) {
        Eigen::Map<VectorXd> values(row.data(), std::ssize(row));
        const VectorXd isSeen = values.array().isFinite().cast<double>();
        const numerics::PseudoInverse own =
            values.allFinite() ? inverse : numerics::pseudoInverseOf(isSeen.asDiagonal() * design);
        if (own.rank == design.cols())
            values -= batches * (own.matrix.bottomRows(batches.cols()) * values.array().isFinite().select(values, 0));
    });
    return result;
}

struct ReplicateParameters {
    std::string by;

    void describe(Describer& describer)
    {
        describer
            .add(by, {"average-replicates", "Replicates share",
                      "The annotations, with commas between, that replicates share; or names, if those differ only in "
                      "an ending such as _2 or rep3"})
            .unset("nothing")
            .proposing({{"names", "Their names"}})
            .naming = Parameter::Naming::ColumnAnnotation;
    }
    [[nodiscard]] std::string sentence() const
    {
        return by.empty() ? "" : fmt::format("Samples that share their {} were averaged", by);
    }
};

/// What each sample has in common with its replicates.
std::vector<std::string> conditionsOf(const Table& table, const std::string& by)
{
    std::vector<std::string> keys(table.columns());
    if (toLower(by) == "names") {
        static const std::regex ending(
            R"(([ _.-]?(replicate|repl|rep)[ _.-]?[0-9a-z]{1,2}|[ _.-](r?[0-9]|[a-f])| \([0-9]+\))$)",
            std::regex::icase);
        for (std::size_t j = 0; j < keys.size(); ++j)
            keys[j] = std::regex_replace(table.names[j], ending, "");
        return keys;
    }
    for (const std::string_view name : split(by, ",")) {
        const Labels& values = annotationNamed(table.columnAnnotations, trimmed(name), "average-replicates").values;
        for (std::size_t j = 0; j < keys.size(); ++j)
            keys[j] = trimmed(keys[j] + " " + (values[j].empty() ? table.names[j] : values[j]));
    }
    return keys;
}

std::optional<Table> averageReplicates(const Table& table, const ReplicateParameters& parameters, Effects& effects)
{
    if (parameters.by.empty())
        return std::nullopt;
    std::vector<std::string> names;
    std::vector<std::vector<std::uint32_t>> members;
    for (std::uint32_t j = 0; const std::string& key : conditionsOf(table, parameters.by)) {
        const auto place = std::size_t(std::ranges::find(names, key) - names.begin());
        if (place == names.size()) {
            names.push_back(key);
            members.emplace_back();
        }
        members[place].push_back(j++);
    }
    if (names.size() == table.columns())
        throw InputError("no two samples share their {}, so --average-replicates finds none", parameters.by);
    effects.remark = listed(names, 4);

    std::vector<double> means;
    std::vector<double> own;
    table.values.forEachRow({0, table.rows()}, [&](std::size_t, std::span<double> row) {
        for (const std::vector<std::uint32_t>& group : members) {
            own.resize(group.size());
            std::ranges::transform(group, own.begin(), [&](std::uint32_t j) { return row[j]; });
            means.push_back(Moments::of(own).mean);
        }
    });
    Table result = table;
    result.values = Array(std::move(means), {table.rows(), names.size()});
    result.names = std::move(names);
    result.columnAnnotations.clear();
    for (const auto& [name, values] : table.columnAnnotations) {
        std::vector<std::uint32_t> firsts;
        for (const std::vector<std::uint32_t>& group : members)
            if (const std::vector<std::string> texts = values.picked(group).toVector();
                std::ranges::count(texts, texts[0]) == std::ssize(texts))
                firsts.push_back(group[0]);
        if (firsts.size() == members.size())
            result.columnAnnotations.push_back({name, values.picked(firsts)});
    }
    return result;
}

} // namespace

Step batchRemoval()
{
    return onGenes(Step{"remove-batch", "Take a batch out, for plots", Kind::Table}.with(removeBatch));
}

Step replicateAveraging()
{
    return onGenes(Step{"average-replicates", "Average replicates", Kind::Table, {}, true}.with(averageReplicates));
}

} // namespace spectau::steps
