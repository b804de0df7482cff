// Gene matrices in HDF5: 10x Genomics' own, versions 2 and 3; AnnData's h5ad, old and new, and MuData; loom; and GCTX.

#include "base/error.h"
#include "base/text.h"
#include "data/embeddings.h"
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

StoredArray denseIn(const File& file, hid_t dataset, const std::string& path)
{
    const Shape shape = isGroup(dataset) ? Shape() : hdf5::shapeOf(dataset);
    if (shape.size() != 2 || elementCount(shape) == 0)
        throw InputError("its {} is not a matrix with values", path);
    return hdf5::readArray(file, dataset, shape, path);
}

StoredTexts numberedIds(std::size_t count)
{
    return {"id", Labels::numbered(count).toVector()};
}

/// The paths of a group's members; none if there is no such group.
Texts pathsIn(hid_t root, const std::string& path)
{
    if (!has(root, path) || !isGroup(child(root, path)))
        return {};
    Texts paths = childrenOf(child(root, path));
    for (std::string& name : paths)
        name.insert(0, path + "/");
    return paths;
}

/// Version 3 has the one group "matrix", and version 2 one for each genome.
Texts tenXMatrices(hid_t root)
{
    Texts groups = childrenOf(root);
    std::erase_if(groups, [&](const std::string& name) {
        return !has(root, name + "/barcodes") || !has(root, name + "/indptr");
    });
    return groups;
}

io::StoredMatrix tenXMatrix(const File& file, hid_t root, const std::string& name)
{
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

/// The path of each AnnData object, with its last slash. MuData has one for each modality, of which RNA is put first.
Texts annDataObjects(hid_t root)
{
    Texts objects = pathsIn(root, "mod");
    std::ranges::stable_partition(objects, [](const std::string& path) {
        return isOneOf(path, {"mod/rna", "mod/gex", "mod/gene expression"});
    });
    for (std::string& path : objects)
        path += '/';
    if (objects.empty())
        objects.emplace_back();
    return objects;
}

Texts annDataMatrices(hid_t root)
{
    Texts matrices;
    for (const std::string& object : annDataObjects(root)) {
        matrices.insert(matrices.end(), {object + "X", object + "raw/X", object + "raw.X"});
        std::ranges::copy(pathsIn(root, object + "layers"), std::back_inserter(matrices));
    }
    // Embeddings serve where the file has been saved without its values.
    const auto isAbsent = [&](const std::string& path) {
        return !has(root, path) || attributeOf(child(root, path), "encoding-type") == Texts{"null"};
    };
    std::erase_if(matrices, isAbsent);
    if (matrices.empty())
        std::ranges::copy_if(pathsIn(root, "obsm"), std::back_inserter(matrices),
                             [&](const std::string& path) { return !isGroup(child(root, path)); });
    return matrices;
}

/// Adds the two coordinates of each map in obsm to the annotations of the cells.
void addMapsOfCells(hid_t root, const std::string& object, std::vector<StoredTexts>& cells)
{
    for (const std::string& path : pathsIn(root, object + "obsm")) {
        const std::string name = path.substr(path.rfind('/') + 1);
        if (!Embedding::isNamed(name) || isGroup(child(root, path)))
            continue;
        const Shape shape = hdf5::shapeOf(child(root, path));
        if (shape.size() != 2 || shape[0] != lengthOf(cells) || shape[1] < 2 || shape[1] > 3)
            continue;
        const Texts places = textsIn(root, path);
        for (std::size_t axis = 0; axis < 2; ++axis) {
            cells.push_back({fmt::format("{} {}", name, axis + 1), {}});
            for (std::size_t at = axis; at < places.size(); at += shape[1])
                cells.back().texts.push_back(places[at]);
        }
    }
}

io::StoredMatrix annDataMatrix(const File& file, hid_t root, const std::string& path)
{
    const std::string object = path.starts_with("mod/") ? path.substr(0, path.find('/', 4) + 1) : "";
    const std::string name = path.substr(object.size());
    const Handle values = child(root, path);
    io::StoredMatrix matrix{.rows = frameIn(root, object + "obs")};
    addMapsOfCells(root, object, matrix.rows);
    if (name.starts_with("obsm/")) {
        matrix.values = denseIn(file, values, path);
        matrix.columns = {numberedIds(hdf5::shapeOf(values)[1])};
        return matrix;
    }
    matrix.columns = frameIn(root, object + (name.starts_with("raw") ? name.substr(0, 4) : "") + "var");
    if (!isGroup(values)) {
        matrix.values = denseIn(file, values, path);
        return matrix;
    }
    const bool isOld = H5Aexists(values, "h5sparse_format") > 0;
    const Texts format = attributeOf(values, isOld ? "h5sparse_format" : "encoding-type");
    if (format.empty() || !(format[0].starts_with("csr") || format[0].starts_with("csc")))
        throw InputError("its {} is neither dense nor a CSR or CSC matrix", path);
    matrix.values = sparseIn(file, values, attributeOf(values, isOld ? "h5sparse_shape" : "shape"),
                             format[0].starts_with("csr"), std::max(lengthOf(matrix.rows), lengthOf(matrix.columns)));
    return matrix;
}

/// A group's vectors, after the first of `idNames` that it has. Without one the ids are numbers.
std::vector<StoredTexts> vectorsIn(hid_t root, const std::string& path, std::size_t count,
                                   std::initializer_list<std::string_view> idNames)
{
    std::vector<StoredTexts> vectors;
    for (const std::string& member : pathsIn(root, path))
        if (const Handle dataset = child(root, member); !isGroup(dataset) && hdf5::shapeOf(dataset).size() == 1)
            vectors.push_back({member.substr(path.size() + 1), textsIn(root, member)});
    for (const std::string_view name : idNames) {
        const auto ids =
            std::ranges::find_if(vectors, [&](const StoredTexts& each) { return isOneOf(each.name, {name}); });
        if (ids != vectors.end()) {
            std::rotate(vectors.begin(), ids, ids + 1);
            return vectors;
        }
    }
    vectors.insert(vectors.begin(), numberedIds(count));
    return vectors;
}

Texts loomMatrices(hid_t root)
{
    Texts matrices = pathsIn(root, "layers");
    matrices.insert(matrices.begin(), "matrix");
    return matrices;
}

io::StoredMatrix loomMatrix(const File& file, hid_t root, const std::string& path)
{
    const StoredArray values = denseIn(file, child(root, path), path);
    return {values,
            vectorsIn(root, "row_attrs", values.shape[0],
                      {"gene", "var_names", "gene_names", "gene_name", "genename", "genes", "accession", "gene_ids",
                       "ensembl_ids", "rownames", "id", "name", "index"}),
            vectorsIn(root, "col_attrs", values.shape[1],
                      {"cellid", "obs_names", "cell_names", "cell_id", "cell_name", "barcode", "colnames", "id", "name",
                       "index"})};
}

constexpr const char* gctxValues = "0/DATA/0/matrix";

io::StoredMatrix gctxMatrix(const File& file, hid_t root, const std::string& path)
{
    const StoredArray values = denseIn(file, child(root, path), path);
    io::StoredMatrix matrix{values, vectorsIn(root, "0/META/ROW", values.shape[1], {"id"}),
                            vectorsIn(root, "0/META/COL", values.shape[0], {"id"}), true};
    // MATLAB pads its texts with spaces, and -666 stands for none.
    for (std::vector<StoredTexts>* vectors : {&matrix.rows, &matrix.columns})
        for (StoredTexts& vector : *vectors)
            for (std::string& text : vector.texts)
                text = toNumber(trimmed(text)) == -666 ? "" : std::string(trimmed(text));
    return matrix;
}

struct GeneFormat {
    std::string_view name;
    bool (*isOwn)(hid_t root);
    Texts (*matricesIn)(hid_t root);
    io::StoredMatrix (*read)(const File& file, hid_t root, const std::string& path);
};

/// Null if the file is of none.
const GeneFormat* geneFormatOf(hid_t root)
{
    static const std::vector<GeneFormat> formats{
        {"10x", [](hid_t top) { return !tenXMatrices(top).empty(); }, tenXMatrices, tenXMatrix},
        {"h5ad", [](hid_t top) { return has(top, "obs") && has(top, "var"); }, annDataMatrices, annDataMatrix},
        {"loom", [](hid_t top) { return has(top, "matrix") && has(top, "row_attrs") && has(top, "col_attrs"); },
         loomMatrices, loomMatrix},
        {"gctx", [](hid_t top) { return has(top, gctxValues); }, [](hid_t) { return Texts{gctxValues}; }, gctxMatrix}};
    const auto found = std::ranges::find_if(formats, [&](const GeneFormat& format) { return format.isOwn(root); });
    return found == formats.end() ? nullptr : &*found;
}

} // namespace

std::string geneFormat(File& file)
{
    const GeneFormat* format = geneFormatOf(hdf5::open(file));
    return format ? std::string(format->name) : "";
}

Texts geneMatrices(File& file)
{
    const Handle root = hdf5::open(file);
    const GeneFormat* format = geneFormatOf(root);
    return format ? format->matricesIn(root) : Texts();
}

io::StoredMatrix geneMatrix(File& file, const std::string& path)
{
    const Handle root = hdf5::open(file);
    const GeneFormat* format = geneFormatOf(root);
    if (!format)
        throw InputError("it changed while it was being read");
    return format->read(file, root, path);
}

} // namespace spectau::helper
