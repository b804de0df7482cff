// Gene matrices in HDF5: 10x Genomics' own, AnnData's h5ad and MuData, loom, and GCTX. The helper opens the file.

#include "io/table/cell_files.h"

#include "base/text.h"
#include "data/moments.h"
#include "data/sparse.h"
#include "io/arrays/hdf5.h"
#include "io/formats.h"
#include "io/helper/guarded_file.h"
#include "io/table/table_cells.h"

#include <algorithm>
#include <cstring>

namespace spectau::io {
namespace {

using Texts = std::vector<std::string>;

/// What lies in the file is copied: an index that changed after its check could point anywhere.
template <typename T>
SharedSpan<const T> numbersOf(const StoredArray& stored, const GuardedFile& file)
{
    const system::Bytes bytes = file.bytesOf(stored);
    const std::size_t count = bytes.view.size() / sizeof(T);
    if (!stored.offsetInFile)
        return {{reinterpret_cast<const T*>(bytes.view.data()), count}, bytes.owner};
    const auto numbers = SharedSpan<T>::allocate(count);
    Pieces(count, 1).forEach([&](std::size_t, Range range) {
        std::memcpy(&numbers[range.begin], &bytes.view[range.begin * sizeof(T)], range.size() * sizeof(T));
    });
    system::releasePages(bytes);
    return numbers;
}

Array valuesOf(const StoredMatrix& matrix, const GuardedFile& file)
{
    if (const auto* dense = std::get_if<StoredArray>(&matrix.values))
        return matrix.isTransposed ? file.arrayOf(*dense).reversedAxes() : file.arrayOf(*dense);
    const auto& stored = std::get<StoredSparse>(matrix.values);
    CompressedRows lines{stored.width, numbersOf<std::uint64_t>(stored.starts, file),
                         numbersOf<std::uint32_t>(stored.indices, file), numbersOf<float>(stored.values, file)};
    lines.check();
    const Sparse sparse(std::move(lines));
    return Array(stored.isByRows ? sparse : sparse.transposed());
}

/// The first texts give the ids, and the others that are as long are annotations.
std::pair<Labels, std::vector<Annotation>> labelsOfAxis(std::vector<StoredTexts> all, std::size_t count)
{
    const std::size_t names = all.empty() ? 0 : all[0].texts.size();
    if (all.empty() || names != count)
        throw InputError("its matrix has {} along an axis for which it has {}; it is damaged",
                         pluralise(count, "entry", "entries"), pluralise(names, "name"));
    std::vector<Annotation> annotations;
    for (StoredTexts& each : std::span(all).subspan(1))
        if (each.texts.size() == count)
            annotations.push_back({each.name, std::move(each.texts)});
    return {std::move(all[0].texts), std::move(annotations)};
}

/// The one that is wanted, or the first.
std::string chosenAmong(const Texts& names, std::string wanted, Input& input)
{
    if (names.empty())
        throw InputError("it has no matrix of values").withRemedy("save it with its X, or with a layer");
    for (const std::string& name : names)
        input.offers["variable"].push_back({name, name});
    wanted.erase(0, wanted.starts_with('/') ? 1 : 0);
    if (!wanted.empty() && std::ranges::count(names, wanted) == 0)
        throw InputError("it has no matrix {}; --variable can be {}", inQuotes(wanted), listed(names, 20));
    if (wanted.empty() && names.size() > 1)
        input.assumptions.push_back(
            {Phrase::format("The first of its matrices is read: {}.", listed(names)), "variable"});
    return wanted.empty() ? names[0] : wanted;
}

Table readGeneMatrix(const std::string& name, Input& input)
{
    const std::shared_ptr<GuardedFile> file = GuardedFile::of(input);
    auto matrix = file->ask<StoredMatrix>("gene matrix", name);
    Table table{.values = valuesOf(matrix, *file)};
    std::tie(table.ids, table.rowAnnotations) = labelsOfAxis(std::move(matrix.rows), table.rows());
    std::tie(table.names, table.columnAnnotations) = labelsOfAxis(std::move(matrix.columns), table.columns());
    checkIds(table.ids.toVector(), input);
    return table;
}

Texts geneMatricesOf(const Input& input)
{
    return GuardedFile::of(input)->ask<Texts>("gene matrices");
}

Dataset readGenesInRows(Input& input)
{
    return readGeneMatrix(chosenAmong(geneMatricesOf(input), input.options().variable, input), input);
}

/// Version 2 may have a matrix for each genome. Version 3 has one, and there --variable may name a type of features.
Dataset readTenX(Input& input)
{
    const Texts names = geneMatricesOf(input);
    const std::string& variable = input.options().variable;
    const bool namesType = names == Texts{"matrix"} && !isOneOf(variable, {"matrix", "/matrix"});
    const Table table = readGeneMatrix(chosenAmong(names, namesType ? "" : variable, input), input);
    return withFeatureType(table, namesType ? variable : "", input);
}

/// Whether most of them hold a run of bases, as "AAACCTGAGCGTAGTG-1" does.
bool areBarcodes(const Labels& names)
{
    const std::vector<std::uint32_t> sample = evenlySpaced(names.size(), 100);
    const auto isBarcode = [&](std::uint32_t i) {
        std::size_t run = 0;
        return std::ranges::any_of(names[i], [&](char letter) {
            run = contains("ACGT", {&letter, 1}) ? run + 1 : 0;
            return run >= 12;
        });
    };
    return 2 * std::ranges::count_if(sample, isBarcode) > std::ssize(sample);
}

Dataset readAnnData(Input& input)
{
    const std::string name = chosenAmong(geneMatricesOf(input), input.options().variable, input);
    Table table = readGeneMatrix(name, input);
    if (name.starts_with("obsm/"))
        input.tell(
            assumed(Phrase::format("It has no values of genes, so its embedding {} is read.", name), "variable"));
    else if (areBarcodes(table.names) && !areBarcodes(table.ids)) // Some converters from R leave it so.
        input.assumptions.push_back({"Unusually, its var has the barcodes of cells, so its rows are taken as genes."});
    else
        table.geneAxis = Table::GeneAxis::Columns;
    return table;
}

Match matchGeneFormat(const Input& input, std::string_view format)
{
    return isHdf5(input) && GuardedFile::of(input)->ask<std::string>("gene format") == format ? Match::Certain
                                                                                              : Match::No;
}

} // namespace

Table withFeatureType(const Table& table, const std::string& wanted, Input& input)
{
    const auto annotation = std::ranges::find(table.rowAnnotations, "type", &Annotation::name);
    const Texts types = annotation == table.rowAnnotations.end() ? Texts() : annotation->values.toVector();
    std::map<std::string, std::size_t> counts;
    for (const std::string& type : types)
        ++counts[type];
    const std::string kept = wanted.empty() ? "Gene Expression" : wanted;
    Texts known{"all"};
    Texts others;
    for (const auto& [type, count] : counts) {
        known.push_back(type);
        if (type != kept)
            others.push_back(fmt::format("{} of {}", pluralise(count, "feature"), inQuotes(type)));
    }
    if (!wanted.empty() && std::ranges::count(known, wanted) == 0)
        throw InputError("it has no features of the type {}; --variable can be {}", inQuotes(wanted),
                         listed(known, 20));
    if (!counts.contains(kept) && kept != "all")
        return table;
    for (const std::string& type : counts.size() > 1 ? known : Texts())
        input.offers["variable"].push_back({type, type});
    if (kept == "all" || others.empty())
        return table;

    if (wanted.empty())
        input.tell(done(Phrase::format("Only Gene Expression is read. That leaves out {}.", listed(others)), "variable",
                        "For another type, give its name or all as --variable."));
    std::vector<std::uint32_t> rows = evenlySpaced(table.rows());
    std::erase_if(rows, [&](std::uint32_t i) { return types[i] != kept; });
    return table.picked(rows, evenlySpaced(table.columns()));
}

Reader tenXReader()
{
    return {.format = "10x",
            .title = "10x Genomics matrix",
            .kinds = {Kind::Table},
            .match = [](const Input& input) { return matchGeneFormat(input, "10x"); },
            .read = readTenX,
            .endings = {".h5"},
            .holdsGenes = true,
            .options = {"variable"}};
}

Reader annDataReader()
{
    return {.format = "h5ad",
            .title = "AnnData file",
            .kinds = {Kind::Table},
            .match = [](const Input& input) { return matchGeneFormat(input, "h5ad"); },
            .read = readAnnData,
            .endings = {".h5ad", ".h5mu"},
            .holdsGenes = true,
            .options = {"variable"}};
}

Reader loomReader()
{
    return {.format = "loom",
            .title = "Loom file",
            .kinds = {Kind::Table},
            .match = [](const Input& input) { return matchGeneFormat(input, "loom"); },
            .read = readGenesInRows,
            .endings = {".loom"},
            .holdsGenes = true,
            .options = {"variable"}};
}

Reader gctxReader()
{
    return {.format = "gctx",
            .title = "GCTX table",
            .kinds = {Kind::Table},
            .match = [](const Input& input) { return matchGeneFormat(input, "gctx"); },
            .read = readGenesInRows,
            .endings = {".gctx"},
            .holdsGenes = true,
            .options = {"variable"}};
}

} // namespace spectau::io
