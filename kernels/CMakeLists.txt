file(GLOB_RECURSE embedded CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     *.cl ${PROJECT_SOURCE_DIR}/resources/programs/*.cl)
list(TRANSFORM embedded PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE embedded_paths)

add_custom_command(
    OUTPUT embedded.cpp
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DFILES=${embedded}"
            -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    DEPENDS ${embedded_paths} ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    COMMENT "Embedding the OpenCL sources"
    VERBATIM)

set(root ${PROJECT_BINARY_DIR}/include/spectau_kernels)
file(MAKE_DIRECTORY ${root})
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/kernels SYMBOLIC)
add_library(spectau_kernels STATIC embedded.cpp)
target_include_directories(spectau_kernels PUBLIC ${root})
