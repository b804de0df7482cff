#include "io/arrays/variables.h"
#include "io/formats.h"
#include "io/gzip.h"
#include "io/limits.h"

#include "base/text.h"

#include <matio.h>

#include <bit>
#include <map>

namespace spectau::io {
namespace {

constexpr std::size_t headerSize = 128;

// matio reports faults through one global callback. readGuarded() lets in one thread at a time.
std::string matioComplaint;

void onMatioMessage(int level, char* message)
{
    if (level <= MATIO_LOG_LEVEL_CRITICAL && matioComplaint.empty())
        matioComplaint = trimmed(std::string_view(message).substr(0, std::string_view(message).find('\n')));
}

/// Version 5's variables, with none of them compressed; or nothing, if none was. matio checks neither lengths nor
/// checksums, and fills what is missing with zeros.
std::optional<std::string> checkedAndUnpacked(std::string_view bytes, const std::stop_token& stop)
{
    constexpr std::size_t compressed = 15;
    const bool bigEndian = bytes[126] == 'M';
    const auto wordAt = [&](std::string_view from, std::size_t at) {
        std::size_t word = 0;
        for (std::size_t i = 0; i < 4; ++i)
            word = word << 8 | static_cast<unsigned char>(from[at + (bigEndian ? i : 3 - i)]);
        return word;
    };
    std::optional<std::string> plain;
    for (std::size_t at = headerSize, end = 0; at < bytes.size() && bytes.find_first_not_of('\0', at) != bytes.npos;
         at = end) {
        end = at + 8 + (at + 8 <= bytes.size() ? wordAt(bytes, at + 4) : 0);
        if (end > bytes.size())
            throw InputError("it is cut short: a variable runs to byte {}, and the file has {}; fetch it again",
                             grouped(end), grouped(bytes.size()));
        if (wordAt(bytes, at) == compressed) {
            const std::string variable = unpackedZlib(bytes.substr(at + 8, end - at - 8), stop);
            if (variable.size() < 8 || wordAt(variable, 4) > variable.size() - 8)
                throw InputError("the variable at byte {} is damaged; fetch or save the file again", grouped(at));
            if (!plain)
                plain = bytes.substr(0, at);
            plain->append(variable, 0, 8 + wordAt(variable, 4));
            checkExpansion(plain->size(), end);
        } else if (plain) {
            plain->append(bytes.substr(at, end - at));
        }
    }
    return plain;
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
    const std::string_view bytes = input.bytes().view;
    if (bytes.size() < headerSize)
        throw InputError("it is cut short within its MAT header, at byte {}; fetch it again", bytes.size());
    if (bytes[bytes[126] == 'M' ? 124 : 125] != 1)
        return hdf5Variables(input, true);
    if (bytes.size() > 16 << 20)
        system::endAnyRehearsal(); // Nearly all of such a file is values, which matio only copies.
    const std::optional<std::string> plain = checkedAndUnpacked(bytes, input.stopToken());
    Mat_LogInitFunc("spectau", onMatioMessage);
    matioComplaint.clear();

    Variables found;
    const auto readAll = [&](const std::string& path) {
        const std::unique_ptr<mat_t, decltype(&Mat_Close)> file(Mat_Open(path.c_str(), MAT_ACC_RDONLY), Mat_Close);
        if (!file)
            throw InputError("it is a MAT file that is cut short or damaged; fetch or save it again");
        // It would take memory for whatever size a variable claims. A value has a byte or more, unless it is sparse.
        while (const std::shared_ptr<matvar_t> claim{Mat_VarReadNextInfo(file.get()), Mat_VarFree})
            if (claim->class_type != MAT_C_SPARSE && claim->dims &&
                elementCount({claim->dims, claim->dims + claim->rank}) > (plain ? plain->size() : bytes.size()))
                throw InputError("its variable {} claims more values than the file holds; it is damaged",
                                 inQuotes(claim->name ? claim->name : ""));
        Mat_Rewind(file.get());
        while (matvar_t* next = Mat_VarReadNext(file.get())) {
            const std::shared_ptr<matvar_t> variable(next, Mat_VarFree);
            input.throwIfCancelled();
            if (variable->name && variable->name[0] != '\0')
                collect(*variable, variable->name, variable, found);
        }
    };
    if (input.isPlainFile() && !plain)
        readAll(input.path());
    else
        system::withTemporaryFile(plain ? *plain : bytes, readAll);
    if (!matioComplaint.empty())
        throw InputError("the MAT file is damaged ({}); fetch or save it again", matioComplaint);
    return found;
}

namespace {

Match matchMat(const Input& input)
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
    return {.format = "mat",
            .title = "MATLAB file",
            .kinds = {Kind::Cube, Kind::Table, Kind::Clock},
            .match = matchMat,
            .read = [](Input& input) { return datasetAmong(matVariables(input), input); },
            .endings = {".mat"}};
}

} // namespace spectau::io
