// MATLAB's files, of versions 5 and 7.3. The helper opens them.

#include "io/formats.h"
#include "io/helper/guarded_file.h"

namespace spectau::io {
namespace {

Variables matVariables(const Input& input)
{
    const std::string_view bytes = input.bytes().view;
    if (bytes.size() < 128)
        throw InputError("it is cut short within its MAT header, at byte {}", bytes.size())
            .withRemedy("fetch it again");
    const bool isVersion5 = bytes[bytes[126] == 'M' ? 124 : 125] == 1;
    return guardedVariables(input, isVersion5 ? "mat5 variables" : "mat73 variables");
}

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
            .endings = {".mat"},
            .options = {"variable"}};
}

} // namespace spectau::io
