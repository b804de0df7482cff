# spectau_layer(<folder> [PREFIX <prefix>] [PUBLIC <target>...] [PRIVATE <target>...])
#
# Makes the static library spectau_[<prefix>_]<folder> from the sources in and below <folder>. Its headers are included
# as "[<prefix>/]<folder>/name.h" through a directory that holds a link to that folder alone. So a layer sees only the
# layers that it links, and an include that points the wrong way does not compile.
function(spectau_layer folder)
    cmake_parse_arguments(ARG "" "PREFIX" "PUBLIC;PRIVATE" ${ARGN})
    string(JOIN "_" target spectau ${ARG_PREFIX} ${folder})
    set(root ${PROJECT_BINARY_DIR}/include/${target})
    file(MAKE_DIRECTORY ${root}/${ARG_PREFIX})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${folder} ${root}/${ARG_PREFIX}/${folder} SYMBOLIC)

    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
    add_library(${target} STATIC ${sources})
    target_include_directories(${target} PUBLIC ${root})
    target_link_libraries(${target} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
endfunction()
