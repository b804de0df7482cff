// Single-cell matrices in HDF5: 10x Genomics' own, versions 2 and 3, and AnnData's h5ad, old and new.

#include "base/error.h"
#include "base/text.h"
#include "data/labels.h"
#include "helper/hdf5_file.h"
#include "io/limits.h"

#include <algorithm>

namespace spectau::helper {
namespace {

using hdf5::attributeOf;
using hdf5::child;
using hdf5::childrenOf;
using hdf5::Handle;
using hdf5::has;
using hdf5::isGroup;
using hdf5::textsOf;
using io::StoredTexts;

Texts textsIn(hid_t group, const std::string& name)
{
    const Handle dataset = child(group, name);
    return textsOf(Handle(H5Dget_type(dataset)), hdf5::countToRead(dataset),
                   [&](hid_t type, void* out) { hdf5::read(dataset, type, out, name); });
}

StoredArray numbersIn(const File& file, hid_t group, const std::string& name, hid_t type)
{
    const Handle dataset = child(group, name);
    return hdf5::readArray(file, dataset, {elementCount(hdf5::shapeOf(dataset))}, name, type);
}

/// `names` is the most rows or columns that have one.
io::StoredSparse sparseIn(const File& file, hid_t group, const Texts& sizes, bool isByRows, std::size_t names)
{
    const auto size = [&](std::size_t axis) {
        return std::size_t(sizes.size() == 2 ? toInteger(sizes[axis]).value_or(0) : 0);
    };
    io::StoredSparse lines{.width = size(isByRows ? 1 : 0),
                           .isByRows = isByRows,
                           .starts = numbersIn(file, group, "indptr", H5T_NATIVE_UINT64),
                           // HDF5 would turn a negative index into 0, were it read as unsigned.
                           .indices = numbersIn(file, group, "indices", H5T_NATIVE_INT32),
                           .values = numbersIn(file, group, "data", H5T_NATIVE_FLOAT)};
    if (lines.starts.shape[0] != size(isByRows ? 0 : 1) + 1 || lines.width > io::mostDeclared(names))
        throw InputError("its sparse matrix does not have the shape that it declares; it is damaged");
    return lines;
}

std::size_t lengthOf(const std::vector<StoredTexts>& columns)
{
    return columns.empty() ? 0 : columns[0].texts.size();
}

Texts decoded(const Texts& codes, const Texts& categories)
{
    std::vector<std::uint32_t> indices;
    for (const std::string& code : codes) {
        const auto index = std::size_t(toInteger(code).value_or(-1));
        indices.push_back(index < categories.size() ? std::uint32_t(index) : Labels::none);
    }
    return Labels(categories).picked(std::move(indices)).toVector();
}

/// An old file has one compound dataset, whose categories are kept apart.
std::vector<StoredTexts> recordsIn(hid_t file, hid_t dataset)
{
    std::vector<StoredTexts> columns;
    const Handle record(H5Dget_type(dataset));
    for (int member = 0; member < H5Tget_nmembers(record); ++member) {
        const std::unique_ptr<char, herr_t (*)(void*)> own(H5Tget_member_name(record, unsigned(member)), H5free_memory);
        const std::string name = own ? own.get() : "";
        const Texts texts = textsOf(Handle(H5Tget_member_type(record, unsigned(member))), hdf5::countToRead(dataset),
                                    [&](hid_t type, void* out) {
                                        const Handle single(H5Tcreate(H5T_COMPOUND, H5Tget_size(type)));
                                        H5Tinsert(single, name.c_str(), 0, type);
                                        hdf5::read(dataset, single, out, name);
                                    });
        const std::string categories = "uns/" + name + "_categories";
        columns.insert(name == "index" ? columns.begin() : columns.end(),
                       {name, has(file, categories) ? decoded(texts, textsIn(file, categories)) : texts});
    }
    return columns;
}

Texts columnIn(hid_t frame, const std::string& name)
{
    const Handle column = child(frame, name);
    if (!isGroup(column))
        return has(frame, "__categories/" + name)
                   ? decoded(textsIn(frame, name), textsIn(frame, "__categories/" + name))
                   : textsIn(frame, name);
    if (has(column, "codes"))
        return decoded(textsIn(column, "codes"), columnIn(column, "categories"));
    Texts texts = has(column, "values") ? textsIn(column, "values") : Texts();
    const Texts mask = has(column, "mask") ? textsIn(column, "mask") : Texts();
    for (std::size_t i = 0; i < std::min(texts.size(), mask.size()); ++i)
        texts[i] = mask[i] == "true" ? "" : texts[i];
    return texts;
}

std::vector<StoredTexts> frameIn(hid_t file, const std::string& path)
{
    const Handle frame = child(file, path);
    if (!isGroup(frame))
        return recordsIn(file, frame);
    Texts names = attributeOf(frame, "_index");
    names.resize(1, "_index");
    std::ranges::copy(attributeOf(frame, "column-order"), std::back_inserter(names));
    std::vector<StoredTexts> columns;
    for (const std::string& name : names)
        if (columns.empty() || has(frame, name))
            columns.push_back({name, columnIn(frame, name)});
    return columns;
}

} // namespace

/// Version 3 has the one group "matrix", and version 2 one for each genome.
Texts tenXMatrices(File& file)
{
    const Handle root = hdf5::open(file);
    Texts groups = childrenOf(root);
    std::erase_if(groups, [&](const std::string& name) {
        return !has(root, name + "/barcodes") || !has(root, name + "/indptr");
    });
    return groups;
}

io::StoredMatrix tenXMatrix(File& file, const std::string& name)
{
    const Handle root = hdf5::open(file);
    const Handle group = child(root, name);
    io::StoredMatrix matrix;
    for (const auto& [path, heading] : {std::pair("features/id", "id"),
                                        {"genes", "id"},
                                        {"features/name", "symbol"},
                                        {"gene_names", "symbol"},
                                        {"features/feature_type", "type"},
                                        {"features/genome", "genome"}})
        if (has(group, path))
            matrix.rows.push_back({heading, textsIn(group, path)});
    matrix.columns = {{"id", textsIn(group, "barcodes")}};
    matrix.values = sparseIn(file, group, textsIn(group, "shape"), false, lengthOf(matrix.rows));
    return matrix;
}

bool isAnnData(File& file)
{
    const Handle root = hdf5::open(file);
    return has(root, "obs") && has(root, "var") && (has(root, "X") || has(root, "layers"));
}

Texts annDataMatrices(File& file)
{
    const Handle root = hdf5::open(file);
    Texts matrices{"X", "raw/X", "raw.X"};
    for (const std::string& layer : has(root, "layers") ? childrenOf(child(root, "layers")) : Texts())
        matrices.push_back("layers/" + layer);
    std::erase_if(matrices, [&](const std::string& path) { return !has(root, path); });
    return matrices;
}

io::StoredMatrix annDataMatrix(File& file, const std::string& path)
{
    const Handle root = hdf5::open(file);
    const Handle values = child(root, path);
    io::StoredMatrix matrix{.rows = frameIn(root, "obs"),
                            .columns = frameIn(root, path.starts_with("raw") ? path.substr(0, 4) + "var" : "var")};
    if (isGroup(values)) {
        const bool isOld = H5Aexists(values, "h5sparse_format") > 0;
        const Texts format = attributeOf(values, isOld ? "h5sparse_format" : "encoding-type");
        if (format.empty() || !(format[0].starts_with("csr") || format[0].starts_with("csc")))
            throw InputError("its {} is neither dense nor a CSR or CSC matrix", path);
        matrix.values =
            sparseIn(file, values, attributeOf(values, isOld ? "h5sparse_shape" : "shape"),
                     format[0].starts_with("csr"), std::max(lengthOf(matrix.rows), lengthOf(matrix.columns)));
    } else {
        const Shape shape = hdf5::shapeOf(values);
        if (shape.size() != 2 || elementCount(shape) == 0)
            throw InputError("its {} is not a matrix with values", path);
        matrix.values = hdf5::readArray(file, values, shape, path);
    }
    return matrix;
}

} // namespace spectau::helper
