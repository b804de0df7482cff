#include "io/formats.h"
#include "io/variables.h"

#include "base/text.h"

#include <matio.h>

#include <bit>
#include <map>
#include <mutex>

namespace spectau::io {
namespace {

// matio reports faults through one global callback, and the HDF5 library is not thread-safe.
std::mutex matioMutex;
std::string matioComplaint;

void onMatioMessage(int level, char* message)
{
    if (level <= MATIO_LOG_LEVEL_CRITICAL && matioComplaint.empty())
        matioComplaint = trimmed(std::string_view(message).substr(0, std::string_view(message).find('\n')));
}

/// matio fills an array that is cut short with zeros, so the lengths of version 5's elements are checked first.
/// Returns false if the file is of a later version.
bool checkLengths(std::string_view bytes)
{
    constexpr std::size_t headerSize = 128;
    if (bytes.size() < headerSize)
        throw InputError("it is cut short within its MAT header, at byte {}; fetch it again", bytes.size());
    const bool bigEndian = bytes[126] == 'M';
    if (bytes[bigEndian ? 124 : 125] != 1)
        return false;
    for (std::size_t at = headerSize; at + 8 <= bytes.size();) {
        std::size_t length = 0;
        for (std::size_t i = 0; i < 4; ++i)
            length = length << 8 | static_cast<unsigned char>(bytes[at + (bigEndian ? 4 + i : 7 - i)]);
        at += 8 + length;
        if (at > bytes.size())
            throw InputError("it is cut short: a variable runs to byte {}, and the file has {}; fetch it again",
                             grouped(at), grouped(bytes.size()));
    }
    return true;
}

void collect(matvar_t& variable, const std::string& name, const std::shared_ptr<matvar_t>& owner, Variables& found)
{
    using enum ValueType;
    static const std::map<matio_classes, ValueType> types{
        {MAT_C_DOUBLE, F64}, {MAT_C_SINGLE, F32}, {MAT_C_INT8, I8},    {MAT_C_UINT8, U8},  {MAT_C_INT16, I16},
        {MAT_C_UINT16, U16}, {MAT_C_INT32, I32},  {MAT_C_UINT32, U32}, {MAT_C_INT64, I64}, {MAT_C_UINT64, U64}};
    if (!variable.data)
        return;
    const Shape shape(std::reverse_iterator(variable.dims + variable.rank), std::reverse_iterator(variable.dims));
    if (variable.class_type == MAT_C_STRUCT && elementCount(shape) == 1) {
        for (std::size_t i = 0; i < Mat_VarGetNumberOfFields(&variable); ++i)
            if (matvar_t* field = Mat_VarGetStructFieldByIndex(&variable, i, 0); field && field->name)
                collect(*field, name + "." + field->name, owner, found);
    } else if (types.contains(variable.class_type) && variable.isComplex == 0 && elementCount(shape) > 0) {
        const system::Bytes bytes{{static_cast<const char*>(variable.data), variable.nbytes}, owner};
        found.push_back(
            {name, Array(bytes, shape, types.at(variable.class_type), std::endian::native == std::endian::big)
                       .reversedAxes()});
    }
}

} // namespace

Variables matVariables(const Input& input)
{
    const std::scoped_lock lock(matioMutex);
    if (!checkLengths(input.bytes().view))
        return hdf5Variables(input, true);
    Mat_LogInitFunc("spectau", onMatioMessage);
    matioComplaint.clear();

    Variables found;
    const auto readAll = [&](const std::string& path) {
        const std::unique_ptr<mat_t, decltype(&Mat_Close)> file(Mat_Open(path.c_str(), MAT_ACC_RDONLY), Mat_Close);
        if (!file)
            throw InputError("it is a MAT file that is cut short or damaged; fetch or save it again");
        while (matvar_t* next = Mat_VarReadNext(file.get())) {
            const std::shared_ptr<matvar_t> variable(next, Mat_VarFree);
            input.throwIfCancelled();
            if (variable->name && variable->name[0] != '\0')
                collect(*variable, variable->name, variable, found);
        }
    };
    if (input.isPlainFile())
        readAll(input.path());
    else
        system::withTemporaryFile(input.bytes().view, readAll);
    if (!matioComplaint.empty())
        throw InputError("the MAT file is damaged ({}); fetch or save it again", matioComplaint);
    return found;
}

namespace {

Match match(const Input& input)
{
    const std::string_view bytes = input.bytes().view;
    const bool marked = bytes.size() >= 128 && (bytes.substr(124, 4) == std::string_view("\0\1IM", 4) ||
                                                bytes.substr(124, 4) == std::string_view("\1\0MI", 4));
    return marked || bytes.starts_with("MATLAB 5.0 MAT") || bytes.starts_with("MATLAB 7.3 MAT") ? Match::Certain
                                                                                                : Match::No;
}

} // namespace

Reader matReader()
{
    return {"mat", "MATLAB file", {Kind::Cube, Kind::Table, Kind::Clock}, match, [](Input& input) {
                return datasetAmong(matVariables(input), input);
            }};
}

} // namespace spectau::io
