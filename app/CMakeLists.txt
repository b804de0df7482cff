spectau_layer(command GLUE PUBLIC spectau_project PRIVATE CLI11::CLI11)

# Only the helper links the libraries that a damaged file can crash.
file(GLOB sources CONFIGURE_DEPENDS helper/*.cpp helper/*.h)
add_executable(spectau-helper ${sources})
spectau_unity(spectau-helper ${sources})
spectau_glue(spectau-helper)
target_include_directories(spectau-helper PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(spectau-helper PRIVATE spectau_pipeline HDF5::HDF5 matio::matio PkgConfig::Lzf)

# GDAL loads a hundred libraries, so it has a helper of its own.
file(GLOB sources CONFIGURE_DEPENDS gdal/*.cpp gdal/*.h)
add_executable(spectau-gdal ${sources})
spectau_unity(spectau-gdal ${sources})
spectau_glue(spectau-gdal)
target_include_directories(spectau-gdal PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(spectau-gdal PRIVATE spectau_io PkgConfig::Gdal)
add_dependencies(spectau-helper spectau-gdal) # Whatever needs the one needs the other.

add_executable(spectau-cli cli/main.cpp)
target_link_libraries(spectau-cli PRIVATE spectau_command)
add_dependencies(spectau-cli spectau-helper)
spectau_glue(spectau-cli)

if(SPECTAU_GUI)
    add_executable(spectau desktop/main.cpp)
    target_link_libraries(spectau PRIVATE spectau_command spectau_ui_window)
    add_dependencies(spectau spectau-helper)
    spectau_glue(spectau spectau_qt_headers)
endif()

file(GLOB sources CONFIGURE_DEPENDS bindings/c/*.cpp bindings/c/*.h)
add_library(spectau_c_api OBJECT ${sources})
target_link_libraries(spectau_c_api PRIVATE spectau_pipeline nlohmann_json::nlohmann_json)
spectau_unity(spectau_c_api ${sources})

# The soname rises only if the API breaks, which it must not. It is never unloaded, since a driver's threads outlive it.
add_library(libspectau SHARED)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/bindings/c/exports.map)
set_target_properties(libspectau PROPERTIES
    OUTPUT_NAME spectau EXPORT_NAME Spectau SOVERSION 1 VERSION 1.${PROJECT_VERSION} LINK_DEPENDS ${exports}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
target_include_directories(libspectau INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/bindings/c>)
target_link_libraries(libspectau PRIVATE spectau_c_api)
add_dependencies(libspectau spectau-helper)
target_link_options(libspectau PRIVATE -Wl,--version-script=${exports} -Wl,-z,nodelete)

# The +spectau package is laid out in the build folder as it is installed. MATLAB's own MEX comes from spectau.build.
set(package ${PROJECT_BINARY_DIR}/lib/spectau/matlab/+spectau)
file(GLOB_RECURSE scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/bindings/matlab/+spectau bindings/matlab/+spectau/*)
foreach(script IN LISTS scripts)
    configure_file(bindings/matlab/+spectau/${script} ${package}/${script} COPYONLY)
endforeach()
configure_file(bindings/c/spectau.h ${package}/+internal/spectau.h COPYONLY)
add_custom_command(
    OUTPUT matlab-functions.stamp
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/bindings/matlab/write-functions $<TARGET_FILE:spectau-cli> ${package}
    COMMAND ${CMAKE_COMMAND} -E touch matlab-functions.stamp
    DEPENDS spectau-cli bindings/matlab/write-functions
    COMMENT "Writing the functions for MATLAB and Octave")
add_custom_target(spectau_matlab_functions ALL DEPENDS matlab-functions.stamp)
find_program(MKOCTFILE mkoctfile)
if(MKOCTFILE)
    execute_process(COMMAND ${MKOCTFILE} -p OCTINCLUDEDIR OUTPUT_VARIABLE octave_headers OUTPUT_STRIP_TRAILING_WHITESPACE)
    add_library(spectau_mex MODULE bindings/matlab/+spectau/+internal/gateway.c)
    set_target_properties(spectau_mex PROPERTIES
        PREFIX "" OUTPUT_NAME gateway SUFFIX .mex LIBRARY_OUTPUT_DIRECTORY ${package}/+internal)
    target_include_directories(spectau_mex SYSTEM PRIVATE ${octave_headers})
    target_link_libraries(spectau_mex PRIVATE libspectau ${CMAKE_DL_LIBS})
endif()
