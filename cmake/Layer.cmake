# spectau_unity(<target> <source>...)
#
# Compiles the sources of each folder as one unit, so that they share the work on headers and templates. Names in their
# unnamed namespaces must therefore differ within a folder.
function(spectau_unity target)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${SPECTAU_UNITY} UNITY_BUILD_MODE GROUP)
    foreach(source IN LISTS ARGN)
        cmake_path(ABSOLUTE_PATH source)
        cmake_path(GET source PARENT_PATH folder)
        cmake_path(RELATIVE_PATH folder OUTPUT_VARIABLE group)
        string(MAKE_C_IDENTIFIER ${group} group)
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endforeach()
endfunction()

# spectau_glue(<target>...)
#
# For code with no loops over data. It compiles in far less time, and runs no slower.
function(spectau_glue)
    foreach(target IN LISTS ARGN)
        target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
    endforeach()
endfunction()

# spectau_precompiled_headers(<target> <library> <header>...)
#
# Compiles headers of other libraries once, for all the targets that reuse them.
function(spectau_precompiled_headers target library)
    file(CONFIGURE OUTPUT ${target}.cpp CONTENT "")
    add_library(${target} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${target}.cpp)
    set_target_properties(${target} PROPERTIES AUTOMOC OFF)
    target_link_libraries(${target} PRIVATE ${library} fmt::fmt)
    target_precompile_headers(${target} PRIVATE
        <algorithm> <array> <chrono> <cmath> <deque> <filesystem> <functional> <map> <memory> <mutex> <numeric> <optional>
        <span> <stop_token> <string> <variant> <vector> <fmt/format.h> ${ARGN})
endfunction()

# spectau_layer(<folder> [PREFIX <prefix>] [HEADERS <precompiled>] [PUBLIC <target>...] [PRIVATE <target>...])
#
# Makes the static library spectau_[<prefix>_]<folder> from the sources in and below <folder>. Its headers are included
# as "[<prefix>/]<folder>/name.h" through a directory that holds a link to that folder alone. So a layer sees only the
# layers that it links, and an include that points the wrong way does not compile.
function(spectau_layer folder)
    cmake_parse_arguments(ARG "" "PREFIX;HEADERS" "PUBLIC;PRIVATE" ${ARGN})
    string(JOIN "_" target spectau ${ARG_PREFIX} ${folder})
    set(root ${PROJECT_BINARY_DIR}/include/${target})
    file(MAKE_DIRECTORY ${root}/${ARG_PREFIX})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${folder} ${root}/${ARG_PREFIX}/${folder} SYMBOLIC)

    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
    add_library(${target} STATIC ${sources})
    target_include_directories(${target} PUBLIC ${root})
    target_link_libraries(${target} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
    if(NOT ARG_HEADERS)
        set(ARG_HEADERS spectau_standard_headers)
    endif()
    target_precompile_headers(${target} REUSE_FROM ${ARG_HEADERS})
    spectau_unity(${target} ${sources})
endfunction()
