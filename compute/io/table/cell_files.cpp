// Single-cell matrices in HDF5: 10x Genomics' own, versions 2 and 3, and AnnData's h5ad, old and new.
// The helper opens the file.

#include "base/text.h"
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
        return file.arrayOf(*dense);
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

/// The one that the options name, or the first.
std::string chosenAmong(const Texts& names, Input& input)
{
    if (names.empty())
        throw InputError("it has no matrix of values");
    for (const std::string& name : names)
        input.offers["variable"].push_back({name, name});
    std::string wanted = input.options().variable;
    wanted.erase(0, wanted.starts_with('/') ? 1 : 0);
    if (!wanted.empty() && std::ranges::count(names, wanted) == 0)
        throw InputError("it has no matrix {}; --variable can be {}", inQuotes(wanted), listed(names, 20));
    if (wanted.empty() && names.size() > 1)
        input.assumptions.push_back(
            {Phrase::format("The first of its matrices is read: {}.", listed(names)), "variable"});
    return wanted.empty() ? names[0] : wanted;
}

Table readCellMatrix(Input& input, const std::string& format)
{
    const std::shared_ptr<GuardedFile> file = GuardedFile::of(input);
    const std::string name = chosenAmong(file->ask<Texts>(format + " matrices"), input);
    auto matrix = file->ask<StoredMatrix>(format + " matrix", name);
    Table table{.values = valuesOf(matrix, *file)};
    std::tie(table.ids, table.rowAnnotations) = labelsOfAxis(std::move(matrix.rows), table.rows());
    std::tie(table.names, table.columnAnnotations) = labelsOfAxis(std::move(matrix.columns), table.columns());
    checkIds(table.ids.toVector(), input);
    return table;
}

Dataset readTenX(Input& input)
{
    return readCellMatrix(input, "10x");
}

Dataset readAnnData(Input& input)
{
    return readCellMatrix(input, "h5ad");
}

} // namespace

Reader tenXReader()
{
    const auto match = [](const Input& input) {
        return isHdf5(input) && !GuardedFile::of(input)->ask<Texts>("10x matrices").empty() ? Match::Certain
                                                                                            : Match::No;
    };
    return {.format = "10x",
            .title = "10x Genomics matrix",
            .kinds = {Kind::Table},
            .match = match,
            .read = readTenX,
            .endings = {".h5"}};
}

Reader annDataReader()
{
    const auto match = [](const Input& input) {
        return isHdf5(input) && GuardedFile::of(input)->ask<bool>("is h5ad") ? Match::Certain : Match::No;
    };
    return {.format = "h5ad",
            .title = "AnnData file",
            .kinds = {Kind::Table},
            .match = match,
            .read = readAnnData,
            .endings = {".h5ad"},
            .hasCellsInRows = true};
}

} // namespace spectau::io
