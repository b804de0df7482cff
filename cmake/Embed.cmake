# Script: writes OUTPUT, a C++ file that holds each of FILES (relative to ROOT) for spectau::embeddedSource().

set(entries "")
foreach(name IN LISTS FILES)
    file(READ ${ROOT}/${name} hex HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${hex}")
    string(APPEND entries "        {\"${name}\", \"${bytes}\"},\n")
endforeach()

file(WRITE ${OUTPUT} "#include \"kernels/embedded.h\"

#include <map>

std::string_view spectau::embeddedSource(std::string_view path)
{
    static const std::map<std::string_view, std::string_view> sources{
${entries}    };
    return sources.at(path);
}
")
