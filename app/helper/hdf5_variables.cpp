// HDF5, and so NeXus, NetCDF-4 and MAT 7.3. The last is read here too, because matio finds nothing in those that other
// programs than MATLAB have written.

#include "base/text.h"
#include "helper/hdf5_layouts.h"

#include <algorithm>

namespace spectau::helper {
namespace {

using hdf5::Handle;

struct Link {
    std::string path;
    H5L_type_t type;
};

std::vector<Link> linksIn(hid_t root)
{
    std::vector<Link> links;
    const auto collect = [](hid_t, const char* name, const H5L_info_t* link, void* all) -> herr_t {
        if (name[0] != '#') // MATLAB's cells and objects keep their parts under #refs#.
            static_cast<std::vector<Link>*>(all)->push_back({name, link->type});
        return 0;
    };
    hdf5::check(H5Lvisit(root, H5_INDEX_NAME, H5_ITER_INC, collect, &links));
    return links;
}

/// Lists the numeric datasets of a file.
class VariableLister {
public:
    VariableLister(File& file, bool isMat) : m_file(file), m_root(hdf5::open(file)), m_isMat(isMat) {}

    StoredVariables list()
    {
        const std::vector<Link> links = linksIn(m_root);
        for (const Link& link : links)
            if (link.type == H5L_TYPE_HARD)
                noteDimension(link.path);
        for (const Link& link : links)
            add(link);
        if (!m_isMat)
            hdf5::applyLayouts(m_root, m_found);
        return std::move(m_found);
    }

private:
    void noteDimension(const std::string& path)
    {
        const Handle object = hdf5::child(m_root, path);
        m_isNetCdf |= H5Aexists(object, "_Netcdf4Dimid") > 0;
        hobj_ref_t reference{};
        if (hdf5::attributeOf(object, "CLASS") == Texts{"DIMENSION_SCALE"} &&
            H5Rcreate(&reference, m_root, path.c_str(), H5R_OBJECT, -1) >= 0)
            m_dimensions.emplace(reference, path);
    }

    /// For each axis, the path of its first dimension scale, or an empty one.
    [[nodiscard]] Texts dimensionsOf(hid_t dataset, std::size_t rank) const
    {
        Texts paths(rank);
        if (H5Aexists(dataset, "DIMENSION_LIST") <= 0)
            return paths;
        const Handle list(H5Aopen(dataset, "DIMENSION_LIST", H5P_DEFAULT));
        std::vector<hvl_t> scales(rank);
        if (H5Sget_simple_extent_npoints(Handle(H5Aget_space(list))) != hssize_t(rank) ||
            H5Aread(list, Handle(H5Tvlen_create(H5T_STD_REF_OBJ)), scales.data()) < 0)
            return paths;
        for (std::size_t k = 0; k < rank; ++k) {
            const auto* references = static_cast<const hobj_ref_t*>(scales[k].p);
            if (scales[k].len > 0 && m_dimensions.contains(references[0]))
                paths[k] = m_dimensions.at(references[0]);
            H5free_memory(scales[k].p);
        }
        return paths;
    }

    [[nodiscard]] std::vector<io::VariableAxis> axesOf(hid_t dataset, const std::string& path, std::size_t rank) const
    {
        const bool isScale = rank == 1 && hdf5::attributeOf(dataset, "CLASS") == Texts{"DIMENSION_SCALE"};
        std::vector<io::VariableAxis> axes;
        for (const std::string& dimension : isScale ? Texts{path} : dimensionsOf(dataset, rank))
            axes.push_back({dimension.substr(dimension.rfind('/') + 1), dimension});
        for (const char* key : {"dims", "dimensions", "DimensionNames", "_ARRAY_DIMENSIONS", "DIMENSION_LABELS"}) {
            Texts labels = hdf5::attributeOf(dataset, key);
            if (const std::string list = labels.size() == 1 ? labels[0] : ""; !list.empty()) {
                const std::vector<std::string_view> words = split(list, ", ");
                labels.assign(words.begin(), words.end());
            }
            for (std::size_t k = 0; k < rank && labels.size() == rank; ++k)
                if (!labels[k].empty() && !toNumber(labels[k]))
                    axes[k].name = labels[k];
        }
        return axes;
    }

    void add(const Link& link)
    {
        std::string name = link.path;
        std::ranges::replace(name, '/', m_isMat ? '.' : '/');
        const io::StoredVariable elsewhere{.name = name, .description = {.isElsewhere = true}};
        if (link.type != H5L_TYPE_HARD && hdf5::leadsElsewhere(m_root, link.path))
            return m_found.push_back(elsewhere);
        if (link.type != H5L_TYPE_HARD && (!isInNeXusData(link.path) || !resolves(link.path)))
            return;
        const auto object = std::make_shared<Handle>(H5Oopen(m_root, link.path.c_str(), H5P_DEFAULT));
        if (H5Aexists(*object, "MATLAB_sparse") > 0)
            m_sparseGroup = link.path + "/";
        if (H5Iget_type(*object) != H5I_DATASET || link.path.starts_with(m_sparseGroup) || !isNumeric(*object))
            return;
        if (hdf5::hasValuesElsewhere(*object))
            return m_found.push_back(elsewhere);
        addValues(name, object);
    }

    /// An open dataset keeps its file open.
    void addValues(const std::string& name, const std::shared_ptr<Handle>& dataset)
    {
        Shape shape = hdf5::shapeOf(*dataset);
        shape.resize(std::max<std::size_t>(shape.size(), m_isMat ? 2 : 1), 1);
        if (H5Sget_simple_extent_npoints(Handle(H5Dget_space(*dataset))) == 0)
            return;
        const auto read = [=, &file = m_file] { return hdf5::readArray(file, *dataset, shape, name); };
        io::StoredVariable variable{.name = name, .values = {shape}, .isColumnMajor = m_isMat};
        variable.description = {hdf5::attributesOf(*dataset), axesOf(*dataset, name, shape.size()), m_isNetCdf};
        if (couldDescribeAxis(shape))
            variable.values = read();
        else
            variable.ticket = m_file.postpone(read);
        m_found.push_back(std::move(variable));
    }

    [[nodiscard]] bool resolves(const std::string& path) const
    {
        return H5Oexists_by_name(m_root, path.c_str(), H5P_DEFAULT) > 0;
    }

    /// There a soft link gives the data their place among their axes. Elsewhere it is only a second name.
    [[nodiscard]] bool isInNeXusData(const std::string& path) const
    {
        const Handle group(H5Oopen(m_root, ("/" + path.substr(0, path.rfind('/') + 1)).c_str(), H5P_DEFAULT));
        return hdf5::attributeOf(group, "NX_class") == Texts{"NXdata"};
    }

    /// MATLAB stores text and logical arrays as integers, with a note on how to decode them. NetCDF stores a dimension
    /// that has no coordinates as a dataset that is never written.
    [[nodiscard]] static bool isNumeric(hid_t dataset)
    {
        return hdf5::holdsNumbers(Handle(H5Dget_type(dataset))) && H5Aexists(dataset, "MATLAB_empty") <= 0 &&
               H5Aexists(dataset, "MATLAB_int_decode") <= 0 &&
               !joined(hdf5::attributeOf(dataset, "NAME"), "").starts_with("This is a netCDF dimension but not");
    }

    File& m_file;
    Handle m_root;
    bool m_isMat;
    bool m_isNetCdf = H5Aexists(m_root, "_NCProperties") > 0 || H5Aexists(m_root, "_nc3_strict") > 0;
    std::map<hobj_ref_t, std::string> m_dimensions; ///< The paths of the dimension scales.
    std::string m_sparseGroup = "#";
    StoredVariables m_found;
};

} // namespace

StoredVariables hdf5Variables(File& file)
{
    return VariableLister(file, false).list();
}

StoredVariables mat73Variables(File& file)
{
    return VariableLister(file, true).list();
}

} // namespace spectau::helper
