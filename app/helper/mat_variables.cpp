// MATLAB's files of version 5, through matio.

#include "base/error.h"
#include "base/text.h"
#include "helper/reading.h"
#include "io/gzip.h"
#include "io/limits.h"

#include <matio.h>

#include <bit>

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

/// A variable at the top of the file, with its tag, and not compressed.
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
std::optional<StoredArray> valuesInPlace(const matvar_t& variable, const Element& element)
{
    const std::optional<NumberClass> numbers = numberClassOf(variable);
    const Shape shape = reversedShapeOf(variable);
    const std::string_view bytes = element.bytes.view;
    const std::size_t size = numbers ? elementCount(shape) * sizeOf(numbers->type) : 0;
    if (!numbers || size < tagSize || roundUp(size, tagSize) + tagSize > bytes.size())
        return std::nullopt;
    const std::size_t start = bytes.size() - roundUp(size, tagSize);
    if (wordAt(bytes, start - tagSize, element.isBigEndian) != std::size_t(numbers->stored) ||
        wordAt(bytes, start - 4, element.isBigEndian) != size)
        return std::nullopt;
    StoredArray array{shape, numbers->type, element.isBigEndian};
    if (element.offsetInFile)
        array.offsetInFile = *element.offsetInFile + start;
    else
        array.bytes = {bytes.substr(start, size), element.bytes.owner};
    return array;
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
            read(*mat, variables[i], elements[i]);
    }

private:
    void read(mat_t& mat, const std::shared_ptr<matvar_t>& variable, const Element& element)
    {
        const std::string name = variable->name ? variable->name : "";
        // matio would take memory for whatever size it claims. A value has a byte or more, unless it is sparse.
        if (variable->class_type != MAT_C_SPARSE &&
            elementCount(reversedShapeOf(*variable)) > element.bytes.view.size())
            throw InputError("its variable {} claims more values than the file holds; it is damaged", inQuotes(name));
        if (name.empty() || (!numberClassOf(*variable) && variable->class_type != MAT_C_STRUCT))
            return;
        if (const std::optional<StoredArray> values = valuesInPlace(*variable, element))
            add(name, *values);
        else if (Mat_VarReadDataAll(&mat, variable.get()) == 0)
            collect(*variable, name, variable);
    }

    void collect(matvar_t& variable, const std::string& name, const std::shared_ptr<matvar_t>& owner)
    {
        const Shape shape = reversedShapeOf(variable);
        if (!variable.data || elementCount(shape) == 0)
            return;
        if (variable.class_type == MAT_C_STRUCT && elementCount(shape) == 1) {
            for (std::size_t i = 0; i < Mat_VarGetNumberOfFields(&variable); ++i)
                if (matvar_t* field = Mat_VarGetStructFieldByIndex(&variable, i, 0); field && field->name)
                    collect(*field, name + "." + field->name, owner);
        } else if (const std::optional<NumberClass> numbers = numberClassOf(variable)) {
            const system::Bytes bytes{{static_cast<const char*>(variable.data), variable.nbytes}, owner};
            add(name, {shape, numbers->type, std::endian::native == std::endian::big, bytes});
        }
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
    const std::vector<Element> elements = checkedElements(bytes);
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
