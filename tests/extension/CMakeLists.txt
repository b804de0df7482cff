# The example of docs/architecture.md, in programs of its own. Its two lists come before the libraries on the linker's
# command line, and so take the place of the real ones.

set(example ${CMAKE_CURRENT_BINARY_DIR}/example)
set(core ${example}/compute/analyses/spread/spread.cpp ${example}/compute/pipeline/catalog.cpp)
set(figures ${example}/ui/figures/table/spread_figures.cpp ${example}/ui/figures/presenters.cpp)
add_custom_command(
    OUTPUT extracted.stamp
    BYPRODUCTS ${core} ${figures} ${example}/compute/analyses/spread/spread.h ${example}/ui/figures/table/spread_figures.h
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/extract.py ${PROJECT_SOURCE_DIR} ${example}
    COMMAND ${CMAKE_COMMAND} -E touch extracted.stamp
    DEPENDS extract.py ${PROJECT_SOURCE_DIR}/docs/architecture.md ${PROJECT_SOURCE_DIR}/compute/pipeline/catalog.cpp
        ${PROJECT_SOURCE_DIR}/ui/figures/presenters.cpp)
add_custom_target(spectau_example_sources DEPENDS extracted.stamp)

add_library(spectau_example_core OBJECT ${core})
target_link_libraries(spectau_example_core PUBLIC spectau_pipeline)
target_precompile_headers(spectau_example_core REUSE_FROM spectau_standard_headers)
add_library(spectau_example_figures OBJECT ${figures})
target_link_libraries(spectau_example_figures PUBLIC spectau_ui_figures)
target_precompile_headers(spectau_example_figures REUSE_FROM spectau_qt_headers)
foreach(target spectau_example_core spectau_example_figures)
    set_target_properties(${target} PROPERTIES AUTOMOC OFF)
    target_include_directories(${target} PRIVATE ${example} ${example}/compute)
    add_dependencies(${target} spectau_example_sources)
    spectau_glue(${target})
endforeach()

add_library(spectau_example_library SHARED)
target_link_libraries(spectau_example_library PRIVATE spectau_c_api spectau_example_core)

add_executable(extension-tests example_test.cpp ../support/window_main.cpp)
target_link_libraries(extension-tests PRIVATE spectau_example_core spectau_example_figures spectau_driver spectau_command)
target_precompile_headers(extension-tests REUSE_FROM spectau_qt_headers)
spectau_glue(extension-tests)
add_dependencies(extension-tests spectau_example_library)
add_test(NAME extension/example COMMAND extension-tests extension/example)
set_tests_properties(extension/example PROPERTIES TIMEOUT 900 ENVIRONMENT
    "SPECTAU_LIBRARY=$<TARGET_FILE:spectau_example_library>;PYTHONPATH=${PROJECT_SOURCE_DIR}/app/bindings/python;PYTHONDONTWRITEBYTECODE=1")
target_compile_definitions(extension-tests PRIVATE SPECTAU_PYTHON="${Python3_EXECUTABLE}")
