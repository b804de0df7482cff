// An h5ad file, by version 0.1.0 of AnnData's layout.

#include "helper/writing.h"

#include "helper/hdf5_file.h"
#include "io/helper/ann_data.h"
#include "io/helper/wire.h"

namespace spectau::helper {
namespace {

using hdf5::check;
using hdf5::Handle;
using Extent = std::vector<hsize_t>;

hid_t newSpace(const Extent& extent)
{
    return extent.empty() ? H5Screate(H5S_SCALAR) : H5Screate_simple(int(extent.size()), extent.data(), nullptr);
}

struct TextType : Handle {
    TextType() : Handle(H5Tcopy(H5T_C_S1))
    {
        check(H5Tset_size(*this, H5T_VARIABLE));
        check(H5Tset_cset(*this, H5T_CSET_UTF8));
    }
};

/// It has one more at its end, so that even none have an address.
std::vector<const char*> pointersTo(const Texts& texts)
{
    std::vector<const char*> pointers(texts.size() + 1);
    std::ranges::transform(texts, pointers.begin(), [](const std::string& text) { return text.c_str(); });
    return pointers;
}

void setAttribute(hid_t object, const char* name, hid_t type, const Extent& extent, const void* values)
{
    check(H5Awrite(Handle(H5Acreate2(object, name, type, Handle(newSpace(extent)), H5P_DEFAULT, H5P_DEFAULT)), type,
                   values));
}

void setText(hid_t object, const char* name, const char* text)
{
    setAttribute(object, name, TextType(), {}, static_cast<const void*>(&text));
}

void setEncoding(hid_t object, const char* type, const char* version)
{
    setText(object, "encoding-type", type);
    setText(object, "encoding-version", version);
}

struct NewGroup : Handle {
    NewGroup(hid_t parent, const std::string& name, const char* type, const char* version)
        : Handle(H5Gcreate2(parent, name.c_str(), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT))
    {
        setEncoding(*this, type, version);
    }
};

void addArray(hid_t group, const std::string& name, hid_t type, const Extent& extent, const void* values)
{
    const Handle dataset(
        H5Dcreate2(group, name.c_str(), type, Handle(newSpace(extent)), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
    if (extent[0] > 0)
        check(H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    setEncoding(dataset, H5Tget_class(type) == H5T_STRING ? "string-array" : "array", "0.2.0");
}

void addTexts(hid_t group, const std::string& name, const Texts& texts)
{
    addArray(group, name, TextType(), {texts.size()}, static_cast<const void*>(pointersTo(texts).data()));
}

void addFrame(hid_t file, const std::string& name, const io::AnnData::Frame& frame)
{
    const NewGroup group(file, name, "dataframe", "0.2.0");
    setText(group, "_index", "_index");
    addTexts(group, "_index", frame.ids);
    const Handle truth(H5Tenum_create(H5T_NATIVE_INT8));
    const std::int8_t no = 0, yes = 1;
    check(H5Tenum_insert(truth, "FALSE", &no));
    check(H5Tenum_insert(truth, "TRUE", &yes));
    Texts columns;
    for (const auto& [column, categories] : frame.categories) {
        const NewGroup own(group, columns.emplace_back(column), "categorical", "0.2.0");
        setAttribute(own, "ordered", truth, {}, &no);
        addTexts(own, "categories", categories.names);
        addArray(own, "codes", H5T_NATIVE_INT32, {categories.of.size()}, categories.of.data());
    }
    for (const auto& [column, numbers] : frame.numbers)
        addArray(group, columns.emplace_back(column), H5T_NATIVE_DOUBLE, {numbers.size()}, numbers.data());
    setAttribute(group, "column-order", TextType(), {columns.size()},
                 static_cast<const void*>(pointersTo(columns).data()));
}

void addAnnData(hid_t file, const io::AnnData& data)
{
    setEncoding(file, "anndata", "0.1.0");
    const NewGroup values(file, "X", data.values.isByRows ? "csr_matrix" : "csc_matrix", "0.1.0");
    const std::array<std::uint64_t, 2> shape{data.cells.ids.size(), data.genes.ids.size()};
    setAttribute(values, "shape", H5T_NATIVE_INT64, {2}, shape.data());
    for (const auto& [name, type, array] : {std::tuple("indptr", H5T_NATIVE_INT64, &data.values.starts),
                                            {"indices", H5T_NATIVE_INT32, &data.values.indices},
                                            {"data", H5T_NATIVE_FLOAT, &data.values.values}})
        addArray(values, name, type, {array->shape[0]}, array->bytes.view.data());
    addFrame(file, "obs", data.cells);
    addFrame(file, "var", data.genes);
    const NewGroup embeddings(file, "obsm", "dict", "0.1.0");
    for (const auto& [name, places] : data.embeddings)
        addArray(embeddings, name, H5T_NATIVE_DOUBLE, {places.size() / 2, 2}, places.data());
}

} // namespace

void serveWriting(const system::Channel& parent)
{
    const auto data = wire::unpacked<io::AnnData>(parent.receive());
    if (!data)
        return;
    system::discardErrorStream();
    const auto content = std::make_shared<std::string>();
    try {
        const Handle access(H5Pcreate(H5P_FILE_ACCESS));
        check(H5Pset_fapl_core(access, 16 << 20, false));
        const Handle file(H5Fcreate("in memory", H5F_ACC_TRUNC, H5P_DEFAULT, access));
        addAnnData(file, *data);
        check(H5Fflush(file, H5F_SCOPE_GLOBAL));
        content->resize(std::size_t(H5Fget_file_image(file, nullptr, 0)));
        check(H5Fget_file_image(file, content->data(), content->size()));
    } catch (const std::exception&) {
        return;
    }
    (void)parent.send(wire::packed(system::Bytes{*content, content}));
}

} // namespace spectau::helper
