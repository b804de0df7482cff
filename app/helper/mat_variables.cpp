// MATLAB's files of version 5, through matio.

#include "base/error.h"
#include "base/text.h"
#include "helper/reading.h"
#include "io/gzip.h"
#include "io/limits.h"

#include <matio.h>

#include <bit>

#include <algorithm>

namespace spectau::helper {
namespace {

constexpr std::size_t matHeaderSize = 128;
constexpr std::size_t tagSize = 8;

/// matio reports faults through one global callback.
std::string matioComplaint;

void listenToMatio()
{
    // The message is const only in newer versions.
    Mat_LogInitFunc("spectau", [](int level, auto* message) {
        const std::string_view text = message;
        if (level <= MATIO_LOG_LEVEL_CRITICAL && matioComplaint.empty())
            matioComplaint = trimmed(text.substr(0, text.find('\n')));
    });
}

std::size_t wordAt(std::string_view bytes, std::size_t at, bool isBigEndian)
{
    std::size_t word = 0;
    for (std::size_t i = 0; i < 4; ++i)
        word = word << 8 | static_cast<unsigned char>(bytes[at + (isBigEndian ? i : 3 - i)]);
    return word;
}

/// A variable or a field, with its tag, and not compressed.
struct Element {
    system::Bytes bytes;
    std::optional<std::size_t> offsetInFile; ///< Not set if it has been unpacked.
    bool isBigEndian;
};

/// matio checks neither lengths nor checksums, and fills what is missing with zeros.
std::vector<Element> checkedElements(const system::Bytes& file)
{
    const std::string_view bytes = file.view;
    const bool isBigEndian = bytes[126] == 'M';
    std::vector<Element> elements;
    std::size_t unpacked = 0;
    for (std::size_t at = matHeaderSize, end = 0; bytes.find_first_not_of('\0', at) != bytes.npos; at = end) {
        end = at + tagSize + (at + tagSize <= bytes.size() ? wordAt(bytes, at + 4, isBigEndian) : 0);
        if (end > bytes.size())
            throw InputError("it is cut short: a variable runs to byte {}, and the file has {}", grouped(end),
                             grouped(bytes.size()))
                .withRemedy("fetch it again");
        if (wordAt(bytes, at, isBigEndian) != MAT_T_COMPRESSED) {
            elements.push_back({{bytes.substr(at, end - at), file.owner}, at, isBigEndian});
            continue;
        }
        allowTimeFor(10 * (end - at));
        system::Bytes own = system::ownedBytes(io::unpackedZlib(bytes.substr(at + tagSize, end - at - tagSize), {}));
        if (own.view.size() < tagSize || wordAt(own.view, 4, isBigEndian) > own.view.size() - tagSize)
            throw InputError("the variable at byte {} is damaged", grouped(at))
                .withRemedy("fetch or save the file again");
        own.view = own.view.substr(0, tagSize + wordAt(own.view, 4, isBigEndian));
        io::checkExpansion(unpacked += own.view.size(), end);
        allowTimeFor(own.view.size());
        elements.push_back({own, std::nullopt, isBigEndian});
    }
    return elements;
}

/// With its tag and its padding.
std::size_t sizeOfPart(std::string_view bytes, std::size_t at, bool isBigEndian)
{
    const bool isWithinTag = wordAt(bytes, at, isBigEndian) > 0xFFFF;
    return tagSize + (isWithinTag ? 0 : roundUp(wordAt(bytes, at + 4, isBigEndian), tagSize));
}

/// The parts of a struct's or a cell array's element that are arrays.
std::vector<Element> fieldsIn(const Element& structure)
{
    const std::string_view bytes = structure.bytes.view;
    std::vector<Element> fields;
    for (std::size_t at = tagSize, size = 0; at + tagSize <= bytes.size(); at += size) {
        const std::size_t type = wordAt(bytes, at, structure.isBigEndian);
        size = sizeOfPart(bytes, at, structure.isBigEndian);
        if (type != MAT_T_MATRIX)
            continue;
        Element& field = fields.emplace_back(structure);
        field.bytes.view = bytes.substr(at, size);
        if (field.offsetInFile)
            *field.offsetInFile += at;
    }
    return fields;
}

/// matio does not read an object of an old-style class, such as PLS_Toolbox's dataset. But for the name of its class,
/// which is its fourth part, it is laid out as a struct, so it is rewritten as one.
Element withObjectAsStruct(const Element& element)
{
    const std::string_view bytes = element.bytes.view;
    const bool isBigEndian = element.isBigEndian;
    const std::size_t classAt = 2 * tagSize + (isBigEndian ? 3 : 0);
    if (bytes.size() < 3 * tagSize || bytes[classAt] != MAT_C_OBJECT)
        return element;
    std::size_t start = 0;
    std::size_t end = tagSize;
    for (int part = 0; part < 4 && end + tagSize <= bytes.size(); ++part)
        start = std::exchange(end, end + sizeOfPart(bytes, end, isBigEndian));
    if (end + tagSize > bytes.size())
        return element;

    std::string rewritten = std::string(bytes.substr(0, start)).append(bytes.substr(end));
    rewritten[classAt] = MAT_C_STRUCT;
    for (std::size_t i = 0; i < 4; ++i)
        rewritten[4 + (isBigEndian ? 3 - i : i)] = char((rewritten.size() - tagSize) >> 8 * i);
    return {system::ownedBytes(std::move(rewritten)), std::nullopt, isBigEndian};
}

struct NumberClass {
    ValueType type;
    matio_types stored; ///< MATLAB may also store the values in a narrower type.
};

/// Nothing for what is not a real, full, numeric array.
std::optional<NumberClass> numberClassOf(const matvar_t& variable)
{
    using enum ValueType;
    static const std::map<matio_classes, NumberClass> classes{
        {MAT_C_DOUBLE, {F64, MAT_T_DOUBLE}}, {MAT_C_SINGLE, {F32, MAT_T_SINGLE}}, {MAT_C_INT8, {I8, MAT_T_INT8}},
        {MAT_C_UINT8, {U8, MAT_T_UINT8}},    {MAT_C_INT16, {I16, MAT_T_INT16}},   {MAT_C_UINT16, {U16, MAT_T_UINT16}},
        {MAT_C_INT32, {I32, MAT_T_INT32}},   {MAT_C_UINT32, {U32, MAT_T_UINT32}}, {MAT_C_INT64, {I64, MAT_T_INT64}},
        {MAT_C_UINT64, {U64, MAT_T_UINT64}}};
    const auto found = classes.find(variable.class_type);
    return found == classes.end() || variable.isComplex != 0 ? std::nullopt : std::optional(found->second);
}

Shape reversedShapeOf(const matvar_t& variable)
{
    return variable.dims
               ? Shape(std::reverse_iterator(variable.dims + variable.rank), std::reverse_iterator(variable.dims))
               : Shape{0};
}

/// An array's values are the last part of its element. If they have the type of its class, they need no reading.
std::optional<StoredArray> valuesInPlace(const Shape& shape, NumberClass numbers, const Element& element)
{
    const std::string_view bytes = element.bytes.view;
    const std::size_t size = elementCount(shape) * sizeOf(numbers.type);
    if (size < tagSize || roundUp(size, tagSize) + tagSize > bytes.size())
        return std::nullopt;
    const std::size_t start = bytes.size() - roundUp(size, tagSize);
    if (wordAt(bytes, start - tagSize, element.isBigEndian) != std::size_t(numbers.stored) ||
        wordAt(bytes, start - 4, element.isBigEndian) != size)
        return std::nullopt;
    StoredArray array{shape, numbers.type, element.isBigEndian};
    if (element.offsetInFile)
        array.offsetInFile = *element.offsetInFile + start;
    else
        array.bytes = {bytes.substr(start, size), element.bytes.owner};
    return array;
}

/// The ASCII letters of a character array, whose values are its fourth part, in any encoding.
std::string textOfCell(const Element& cell)
{
    const std::string_view bytes = cell.bytes.view;
    std::size_t at = tagSize;
    for (int part = 0; part < 3 && at + tagSize <= bytes.size(); ++part)
        at += sizeOfPart(bytes, at, cell.isBigEndian);
    if (at + tagSize > bytes.size() || bytes[2 * tagSize + (cell.isBigEndian ? 3 : 0)] != MAT_C_CHAR)
        return "";
    const bool isWithinTag = wordAt(bytes, at, cell.isBigEndian) > 0xFFFF;
    std::string text(bytes.substr(at + (isWithinTag ? 4 : tagSize), 200));
    std::erase_if(text, [](char letter) { return letter < ' ' || letter > '~'; });
    return text;
}

class MatReading {
public:
    explicit MatReading(File& file) : m_file(file) {}

    StoredVariables found;

    /// Reads a file that holds these elements.
    void readAll(const std::string& path, std::span<const Element> elements)
    {
        const std::unique_ptr<mat_t, decltype(&Mat_Close)> mat(Mat_Open(path.c_str(), MAT_ACC_RDONLY), Mat_Close);
        if (!mat)
            throw InputError("it is a MAT file that is cut short or damaged").withRemedy("fetch or save it again");
        std::vector<std::shared_ptr<matvar_t>> variables;
        while (matvar_t* next = variables.size() < elements.size() ? Mat_VarReadNextInfo(mat.get()) : nullptr)
            variables.emplace_back(next, Mat_VarFree);
        for (std::size_t i = 0; i < variables.size(); ++i)
            if (const char* name = variables[i]->name; name && *name != '\0')
                read(*mat, *variables[i], name, elements[i], variables[i]);
    }

private:
    /// `owner` is the variable at the top, of which this one may be a field.
    void read(mat_t& mat, matvar_t& variable, const std::string& name, const Element& element,
              const std::shared_ptr<matvar_t>& owner)
    {
        const Shape shape = reversedShapeOf(variable);
        if (variable.class_type == MAT_C_STRUCT && variable.data && elementCount(shape) == 1)
            return readFields(mat, variable, name, element, owner);
        const std::optional<NumberClass> numbers = numberClassOf(variable);
        if (!numbers || elementCount(shape) == 0)
            return;
        // matio would take memory for whatever size it claims. A value has a byte or more.
        if (elementCount(shape) > element.bytes.view.size())
            throw InputError("its variable {} claims more values than the file holds; it is damaged", inQuotes(name));
        if (const std::optional<StoredArray> values = valuesInPlace(shape, *numbers, element)) {
            add(name, *values);
        } else if (Mat_VarReadDataAll(&mat, &variable) == 0 && variable.data) {
            const system::Bytes bytes{{static_cast<const char*>(variable.data), variable.nbytes}, owner};
            add(name, {shape, numbers->type, std::endian::native == std::endian::big, bytes});
        }
    }

    void readFields(mat_t& mat, matvar_t& structure, const std::string& name, const Element& element,
                    const std::shared_ptr<matvar_t>& owner)
    {
        const std::vector<Element> fields = fieldsIn(element);
        if (fields.size() != Mat_VarGetNumberOfFields(&structure))
            throw InputError("its struct {} lacks some of its fields", inQuotes(name))
                .withRemedy("fetch or save it again");
        for (std::size_t i = 0; i < fields.size(); ++i)
            if (matvar_t* field = Mat_VarGetStructFieldByIndex(&structure, i, 0); field && field->name)
                read(mat, *field, name + "." + field->name, fields[i], owner);
        for (std::size_t i = 0; i < fields.size(); ++i)
            if (matvar_t* field = Mat_VarGetStructFieldByIndex(&structure, i, 0);
                field && field->name && std::string_view(field->name) == "axisscale")
                readAxisScales(mat, *field, name, fields[i], owner);
    }

    /// A PLS_Toolbox dataset has a cell array with a row for each axis of its data: the coordinates, and their name.
    void readAxisScales(mat_t& mat, matvar_t& scales, const std::string& dataset, const Element& element,
                        const std::shared_ptr<matvar_t>& owner)
    {
        const auto data =
            std::size_t(std::ranges::find(found, dataset + ".data", &io::StoredVariable::name) - found.begin());
        if (data == found.size() || scales.class_type != MAT_C_CELL || !scales.data)
            return;
        const std::vector<Element> cells = fieldsIn(element);
        const std::size_t rank = found[data].values.shape.size();
        const Shape shape = reversedShapeOf(scales);
        if (shape.empty() || shape.back() != rank || cells.size() != elementCount(shape) || cells.size() < 2 * rank)
            return;
        std::vector<io::VariableAxis> axes(rank);
        for (std::size_t k = 0; k < rank; ++k) {
            axes[k].name = textOfCell(cells[rank + k]);
            axes[k].dimension = fmt::format("{}.axisscale{}", dataset, k + 1);
            if (matvar_t* values = Mat_VarGetCell(&scales, int(k)))
                read(mat, *values, axes[k].dimension, cells[k], owner);
        }
        axes[0].role = io::VariableAxis::Role::Sample; // Its images are stored as matrices.
        found[data].description.axes.assign(axes.rbegin(), axes.rend());
    }

    void add(const std::string& name, const StoredArray& values)
    {
        io::StoredVariable variable{.name = name, .values = {values.shape}, .isColumnMajor = true};
        if (values.shape.empty() || couldDescribeAxis(values.shape))
            variable.values = values;
        else
            variable.ticket = m_file.postpone([values] { return values; });
        found.push_back(std::move(variable));
    }

    File& m_file;
};

} // namespace

StoredVariables mat5Variables(File& file)
{
    const system::Bytes bytes = file.path.empty() ? file.content : system::readFile(file.path);
    if (bytes.view.size() != file.size)
        throw InputError("it changed while it was being read").withRemedy("read it again when it is complete");
    std::vector<Element> elements = checkedElements(bytes);
    std::ranges::transform(elements, elements.begin(), withObjectAsStruct);
    listenToMatio();
    MatReading reading(file);
    const auto readAll = [&](const std::string& path) { reading.readAll(path, elements); };
    if (!file.path.empty() &&
        std::ranges::all_of(elements, [](const Element& each) { return bool(each.offsetInFile); })) {
        readAll(file.path);
    } else {
        std::vector pieces{bytes.view.substr(0, matHeaderSize)};
        for (const Element& element : elements)
            pieces.push_back(element.bytes.view);
        system::withTemporaryFile(pieces, readAll);
    }
    if (!matioComplaint.empty())
        throw InputError("the MAT file is damaged ({})", matioComplaint).withRemedy("fetch or save it again");
    return std::move(reading.found);
}

} // namespace spectau::helper
