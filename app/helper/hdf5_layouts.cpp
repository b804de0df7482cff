// The conventions by which programs and products describe the axes of their arrays in HDF5.

#include "helper/hdf5_layouts.h"

#include "base/text.h"

#include <algorithm>
#include <bit>

#include <fmt/format.h>

namespace spectau::helper::hdf5 {
namespace {

using io::StoredVariable;
using Attributes = std::map<std::string, io::VariableAttribute>;
using Role = io::VariableAxis::Role;

/// With its last slash.
std::string groupOf(const std::string& path)
{
    return path.substr(0, path.rfind('/') + 1);
}

std::string lastPartOf(const std::string& path)
{
    return path.substr(path.rfind('/') + 1);
}

std::string textIn(const Attributes& attributes, const std::string& name)
{
    return attributes.contains(name) ? attributes.at(name).text : "";
}

std::optional<double> numberIn(const Attributes& attributes, const std::string& name)
{
    const auto found = attributes.find(name);
    if (found == attributes.end())
        return std::nullopt;
    return found->second.numbers.size() == 1 ? found->second.numbers[0] : toNumber(trimmed(found->second.text));
}

StoredVariable coordinateVariable(const std::string& name, const std::vector<double>& values, const std::string& unit)
{
    const system::Bytes bytes =
        system::ownedBytes(std::string(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(double)));
    return {.name = name,
            .values = {{values.size()}, ValueType::F64, std::endian::native == std::endian::big, bytes},
            .description = {.attributes = {{"units", {.text = unit}}}}};
}

/// An NXdata group names its signal and that signal's axes. Before 2014 the datasets themselves did.
void applyNeXus(const Attributes& group, StoredVariable& variable, const StoredVariables& variables)
{
    const Attributes& own = variable.description.attributes;
    const bool isSignal = textIn(group, "signal") == lastPartOf(variable.name) || numberIn(own, "signal") == 1;
    if (!isSignal && textIn(group, "NX_class") != "NXdata")
        return;
    // A monitor of the beam has a signal too.
    variable.description.isSignal = isSignal && isOneOf(textIn(group, "NX_class"), {"nxdata", ""});
    std::vector<io::VariableAxis>& axes = variable.description.axes;
    const std::string prefix = groupOf(variable.name);
    const auto tie = [&](std::string_view name, double axis) {
        if (axis >= 0 && axis < double(axes.size()) && name != ".")
            axes[std::size_t(axis)] = {std::string(name), prefix + std::string(name)};
    };
    for (const StoredVariable& other : variables) {
        const std::optional<double> axis = numberIn(other.description.attributes, "axis");
        if (!axis || groupOf(other.name) != prefix || !(*axis >= 1 && *axis <= double(axes.size())))
            continue;
        // The standard counted from the last axis, and most programs from the first.
        for (const double k : {double(axes.size()) - *axis, *axis - 1})
            if (other.values.shape == Shape{variable.values.shape[std::size_t(k)]} &&
                (k == *axis - 1 || other.values.shape != Shape{variable.values.shape[std::size_t(*axis - 1)]}))
                tie(lastPartOf(other.name), k);
    }
    const std::string list = textIn(isSignal && !own.contains("axes") ? group : own, "axes");
    const std::vector<std::string_view> names = split(list, ":,[]'\"");
    for (std::size_t k = 0; k < names.size(); ++k)
        tie(names[k],
            numberIn(group, std::string(names[k]) + "_indices").value_or(names.size() == axes.size() ? double(k) : -1));
    if (textIn(own, "interpretation") == "spectrum")
        axes.back().role = Role::Band;
}

/// HyperSpy has a group "axis-0" and so on beside the data, with an offset and a step, or with all the values.
void applyHyperSpy(hid_t root, StoredVariable& variable, StoredVariables& added)
{
    std::vector<io::VariableAxis>& axes = variable.description.axes;
    std::vector<std::size_t> navigating;
    std::vector<std::size_t> ofSignal;
    for (std::size_t k = 0; k < axes.size() && lastPartOf(variable.name) == "data"; ++k) {
        const std::string path = fmt::format("{}axis-{}", groupOf(variable.name), k);
        if (!has(root, path))
            return;
        const Attributes axis = attributesOf(child(root, path));
        variable.description.isSignal = true;
        axes[k] = {textIn(axis, "name"), path};
        (numberIn(axis, "navigate") == 0 ? ofSignal : navigating).push_back(k);
        const std::size_t size = variable.values.shape[k];
        if (has(root, path + "/axis")) {
            const Handle values = child(root, path + "/axis");
            if (std::vector<double> all(countToRead(values)); !all.empty()) {
                read(values, H5T_NATIVE_DOUBLE, all.data(), path);
                added.push_back(coordinateVariable(path, all, textIn(axis, "units")));
            }
        } else if (axis.contains("axis")) {
            added.push_back(coordinateVariable(path, axis.at("axis").numbers, textIn(axis, "units")));
        } else if (numberIn(axis, "scale") && couldDescribeAxis({size})) {
            std::vector<double> values(size);
            for (std::size_t i = 0; i < size; ++i)
                values[i] = numberIn(axis, "offset").value_or(0) + double(i) * *numberIn(axis, "scale");
            added.push_back(coordinateVariable(path, values, textIn(axis, "units")));
        }
    }
    if (ofSignal.size() == 1)
        axes[ofSignal[0]].role = Role::Band;
    else if (ofSignal.size() == 2 && navigating.size() == 1)
        axes[navigating[0]].role = Role::Band;
}

/// PRISMA's cubes have their bands in the middle, and the wavelengths and scales among the attributes of the root.
void applyPrisma(const Attributes& root, StoredVariable& variable)
{
    const std::string name = lastPartOf(variable.name);
    const std::string detector = name == "VNIR_Cube" ? "Vnir" : "Swir";
    if ((name != "VNIR_Cube" && name != "SWIR_Cube") || variable.values.shape.size() != 3)
        return;
    variable.description.axes = {{}, {.name = "bands"}, {}};
    Attributes& own = variable.description.attributes;
    if (root.contains("List_Cw_" + detector)) {
        own["wavelength"] = own["good_wavelengths"] = root.at("List_Cw_" + detector); // A dead band has 0 there.
        own["wavelength_units"] = {.text = "nm"};
    }
    if (root.contains("List_Fwhm_" + detector))
        own["fwhm"] = root.at("List_Fwhm_" + detector);
    const std::optional<double> least = numberIn(root, "L2Scale" + detector + "Min");
    const std::optional<double> most = numberIn(root, "L2Scale" + detector + "Max");
    if (least && most) {
        own["scale_factor"] = {{(*most - *least) / 65'535}};
        own["add_offset"] = {{*least}};
    } else if (const std::optional<double> divisor = numberIn(root, "ScaleFactor_" + detector)) {
        own["scale_factor"] = {{1 / *divisor}};
        own["add_offset"] = {{-numberIn(root, "Offset_" + detector).value_or(0)}};
    }
}

/// HDF-EOS describes all its fields in one text.
std::string eosStructureOf(hid_t root)
{
    const std::string path = "HDFEOS INFORMATION/StructMetadata.0";
    if (!has(root, path))
        return "";
    const Handle dataset = child(root, path);
    return joined(textsOf(Handle(H5Dget_type(dataset)), countToRead(dataset),
                          [&](hid_t type, void* out) { read(dataset, type, out, path); }),
                  "");
}

/// The field's name is followed by a line such as DimList=("Band","YDim","XDim").
void applyEos(std::string_view structure, StoredVariable& variable)
{
    const std::size_t field = structure.find(fmt::format("FieldName=\"{}\"", lastPartOf(variable.name)));
    const std::size_t list = structure.find("DimList=(", field);
    if (list == std::string_view::npos)
        return;
    const std::string_view rest = structure.substr(structure.find('(', list));
    const std::vector<std::string_view> names = split(rest.substr(0, rest.find(')')), "(\",");
    std::vector<io::VariableAxis>& axes = variable.description.axes;
    for (std::size_t k = 0; k < axes.size() && names.size() == axes.size(); ++k)
        if (axes[k].name.empty())
            axes[k].name = names[k];
}

} // namespace

Attributes attributesOf(hid_t object)
{
    Texts names;
    const auto collect = [](hid_t, const char* name, const H5A_info_t*, void* all) -> herr_t {
        static_cast<Texts*>(all)->emplace_back(name);
        return 0;
    };
    check(H5Aiterate2(object, H5_INDEX_NAME, H5_ITER_NATIVE, nullptr, collect, &names));
    Attributes attributes;
    for (const std::string& name : names) {
        const Handle own(H5Aopen(object, name.c_str(), H5P_DEFAULT));
        const Handle type(H5Aget_type(own));
        const hssize_t count = H5Sget_simple_extent_npoints(Handle(H5Aget_space(own)));
        if (count <= 0 || !couldDescribeAxis({std::size_t(count)}))
            continue;
        if (H5Tget_class(type) == H5T_STRING) {
            attributes[name].text = joined(attributeOf(object, name.c_str()), ",");
        } else if (holdsNumbers(type)) {
            attributes[name] = {std::vector<double>(std::size_t(count)), "", H5Tget_class(type) == H5T_FLOAT};
            check(H5Aread(own, H5T_NATIVE_DOUBLE, attributes[name].numbers.data()));
        }
    }
    return attributes;
}

void applyLayouts(hid_t root, StoredVariables& variables)
{
    const std::string structure = eosStructureOf(root);
    std::map<std::string, Attributes> groups;
    const auto attributesOfGroup = [&](const std::string& path) -> const Attributes& {
        if (!groups.contains(path))
            groups[path] = attributesOf(Handle(H5Oopen(root, ("/" + path).c_str(), H5P_DEFAULT)));
        return groups[path];
    };
    StoredVariables added;
    for (StoredVariable& variable : variables) {
        if (variable.description.isElsewhere)
            variable.description.isSignal =
                textIn(attributesOfGroup(groupOf(variable.name)), "signal") == lastPartOf(variable.name);
        if (variable.values.shape.size() < 3)
            continue;
        applyNeXus(attributesOfGroup(groupOf(variable.name)), variable, variables);
        applyHyperSpy(root, variable, added);
        applyEos(structure, variable);
        applyPrisma(attributesOfGroup(""), variable);
    }
    std::ranges::move(added, std::back_inserter(variables));
}

} // namespace spectau::helper::hdf5
