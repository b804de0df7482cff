#include "ui/figures/nouns.h"

#include "base/text.h"
#include "data/moments.h"
#include "pipeline/catalog.h"
#include "ui/plot/model/figure.h"

#include <QRegularExpression>

namespace spectau::ui {
namespace {

bool mostMatch(const Labels& labels, const QRegularExpression& pattern)
{
    const std::vector<std::uint32_t> sample = evenlySpaced(labels.size(), 20);
    const auto matches = [&](std::uint32_t i) { return qText(labels[i]).contains(pattern); };
    return 2 * std::size_t(std::ranges::count_if(sample, matches)) > sample.size();
}

bool areBarcodes(const Labels& labels)
{
    static const QRegularExpression barcode("[ACGT]{12}");
    return mostMatch(labels, barcode);
}

/// The ids of Ensembl, Affymetrix, Illumina, RefSeq, yeast, Arabidopsis, the fly and the worm; or symbols, among which
/// there is always a housekeeping gene.
bool areGenes(const Labels& labels)
{
    static const QRegularExpression id(
        R"(^(ENS[A-Z]*[GT]\d|ILMN_|[NX][MR]_\d|Y[A-P][LR]\d{3}[WC]|AT\dG\d|FBgn|WBGene)|_at$)");
    if (mostMatch(labels, id))
        return true;
    for (std::size_t i = 0; i < labels.size() && labels.size() < 100'000; ++i)
        if (isOneOf(labels[i], {"actb", "gapdh", "rpl13", "tp53"}))
            return true;
    return false;
}

bool hasHeadingOfGenes(const Table& table)
{
    static const QRegularExpression heading("gene(?!ra)|probe|^orf$|^yorf$|id_ref|transcript",
                                            QRegularExpression::CaseInsensitiveOption);
    return qText(table.idName).contains(heading) ||
           std::ranges::any_of(table.rowAnnotations,
                               [](const Annotation& each) { return qText(each.name).contains(heading); });
}

} // namespace

Nouns Nouns::of(const Dataset& data, const std::string& format, const pipeline::Steps& steps)
{
    const auto* table = std::get_if<Table>(&data);
    if (!table)
        return {};
    if (table->bands)
        return {"sample", "band"};
    if (table->geneAxis == Table::GeneAxis::Rows || areBarcodes(table->names))
        return {"gene", "cell"};
    if (table->geneAxis == Table::GeneAxis::Columns || areBarcodes(table->ids))
        return {"cell", "gene"};
    if (areGenes(table->ids))
        return {"gene", "sample"};
    if (areGenes(table->names))
        return {"sample", "gene"};
    const io::Reader* reader = catalog::readerOf(format);
    if (!(reader && reader->holdsGenes) && !hasHeadingOfGenes(*table))
        return {};
    const bool isTurned = std::ranges::count(pipeline::inEffect(steps), "transpose", &pipeline::StepUse::name) % 2 == 1;
    return isTurned && !hasHeadingOfGenes(*table) ? Nouns{"sample", "gene"} : Nouns{"gene", "sample"};
}

Nouns Nouns::of(const pipeline::AnalysisRecord& record)
{
    return of(*record.prepared, record.input.format, record.recipe.steps);
}

QString Nouns::in(QString label) const
{
    static const QRegularExpression word(R"(\b(?:([Rr]ow)|[Cc]olumn)(?=s?\b))");
    for (auto match = word.match(label); match.hasMatch();) {
        QString noun = match.lastCapturedIndex() == 1 ? row : column;
        if (match.captured()[0].isUpper())
            noun[0] = noun[0].toUpper();
        label.replace(match.capturedStart(), match.capturedLength(), noun);
        match = word.match(label, match.capturedStart() + noun.size());
    }
    return label;
}

std::string Nouns::inText(const std::string& label) const
{
    return in(qText(label)).toStdString();
}

Parameter Nouns::inForm(Parameter parameter) const
{
    parameter.label = inText(parameter.label);
    for (Choice& choice : parameter.choices)
        if (parameter.type == Parameter::Type::OneOf)
            choice.label = inText(choice.label);
    return parameter;
}

} // namespace spectau::ui
