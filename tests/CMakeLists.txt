find_package(Qt6 REQUIRED COMPONENTS Test Xml)
find_package(rapidcheck REQUIRED)
# The tests of the bindings need NumPy, so the system's Python goes before one that merely comes first on the path.
find_program(Python3_EXECUTABLE python3 HINTS ${CMAKE_PREFIX_PATH} /usr PATH_SUFFIXES bin)
find_package(Python3 REQUIRED)
set(CMAKE_AUTOMOC ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
set(SPECTAU_FIELD_DATA ${PROJECT_SOURCE_DIR}/../shared/data CACHE PATH
    "Published data files; the tests that read them are skipped without them")

# One executable holds many test classes. Each *_test.cpp is a test of its own to CTest, named after its file.
function(spectau_tests target)
    cmake_parse_arguments(ARG "" "" "FOLDERS;SOURCES;LINK" ${ARGN})
    list(TRANSFORM ARG_FOLDERS APPEND /*_test.cpp)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${ARG_FOLDERS})
    add_executable(${target} ${sources} ${ARG_SOURCES})
    spectau_glue(${target})
    spectau_unity(${target} ${sources} ${ARG_SOURCES})
    target_link_libraries(${target} PRIVATE spectau_test_support ${ARG_LINK})
    foreach(source IN LISTS sources)
        string(REPLACE _test.cpp "" name ${source})
        add_test(NAME ${name} COMMAND ${target} ${name})
        set_tests_properties(${name} PROPERTIES TIMEOUT 900 SKIP_RETURN_CODE 77)
    endforeach()
endfunction()

set(sources registry clocks containers cubes devices files graphs heap shell)
list(TRANSFORM sources REPLACE .+ support/\\0.cpp)
add_library(spectau_test_support STATIC ${sources})
spectau_unity(spectau_test_support ${sources})
target_compile_definitions(spectau_test_support PUBLIC SPECTAU_BIN="${PROJECT_BINARY_DIR}/bin" SPECTAU_TESTS="${CMAKE_CURRENT_SOURCE_DIR}")
target_include_directories(spectau_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(spectau_test_support PUBLIC spectau_pipeline Qt6::Test HDF5::HDF5 PRIVATE PkgConfig::Archive)

file(GLOB references CONFIGURE_DEPENDS reference/*.cpp)
spectau_tests(compute-tests
    FOLDERS compute app
    SOURCES support/compute_main.cpp fuzz/targets.cpp ${references}
    LINK spectau_command ZLIB::ZLIB matio::matio
        PkgConfig::Archive HDF5::HDF5 PkgConfig::Images Eigen3::Eigen rapidcheck)
target_compile_definitions(compute-tests PRIVATE CL_TARGET_OPENCL_VERSION=120 SPECTAU_FIELD_DATA="${SPECTAU_FIELD_DATA}")
target_include_directories(compute-tests SYSTEM PRIVATE ${Gdal_INCLUDE_DIRS} ${CLBLAST_HEADERS} ${OpenCL_INCLUDE_DIRS})
target_precompile_headers(compute-tests PRIVATE <QTest> <deque> <filesystem> <span> <stop_token> <fmt/format.h>)
add_dependencies(compute-tests spectau-cli)
set_tests_properties(compute/device/faults PROPERTIES ENVIRONMENT "POCL_DEVICES=pthread basic")
# Open MPI leaks from plugins that it then unloads, so that no suppression can name them.
set_tests_properties(app/command/ranks PROPERTIES ENVIRONMENT LSAN_OPTIONS=detect_leaks=0)

add_library(spectau-mock-gpu MODULE cards/mock_gpu.cpp)
set_target_properties(spectau-mock-gpu PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}
                      CXX_VISIBILITY_PRESET default)
target_compile_definitions(spectau-mock-gpu PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(spectau-mock-gpu PRIVATE OpenCL::OpenCL ${CMAKE_DL_LIBS})
target_compile_definitions(compute-tests PRIVATE SPECTAU_MOCK_GPU="$<TARGET_FILE:spectau-mock-gpu>")
add_dependencies(compute-tests spectau-mock-gpu)

add_executable(spectau-programs cards/programs.cpp)
target_include_directories(spectau-programs PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(spectau-programs PRIVATE spectau_analyses)

add_library(spectau_fuzz_entry OBJECT fuzz/main.cpp)
target_include_directories(spectau_fuzz_entry PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(spectau_fuzz_entry PUBLIC spectau_project)
if(SPECTAU_FUZZERS)
    add_executable(spectau-fuzz fuzz/targets.cpp)
    target_compile_definitions(spectau-fuzz PRIVATE SPECTAU_TESTS="${CMAKE_CURRENT_SOURCE_DIR}")
    target_link_libraries(spectau-fuzz PRIVATE spectau_fuzz_entry -fsanitize=fuzzer)
endif()

add_library(spectau_driver OBJECT support/driver.cpp support/remains.cpp)
target_link_libraries(spectau_driver PUBLIC spectau_test_support spectau_ui_window)

spectau_tests(window-tests FOLDERS ui SOURCES support/window_main.cpp LINK spectau_driver Qt6::Xml)
add_dependencies(window-tests spectau spectau-cli)
# glibc counts the freed blocks in each thread's cache as in use, and those caches fill by more than this test allows.
set_tests_properties(ui/window/memory PROPERTIES ENVIRONMENT GLIBC_TUNABLES=glibc.malloc.tcache_count=0)

add_subdirectory(extension)

# The walk alone, which builds far sooner under a sanitizer.
add_executable(spectau-walk EXCLUDE_FROM_ALL ui/window/walk_test.cpp support/window_main.cpp)
target_link_libraries(spectau-walk PRIVATE spectau_driver)
set_target_properties(spectau-walk PROPERTIES EXPORT_COMPILE_COMMANDS OFF) # Lint checks its files as part of window-tests.

add_executable(spectau-gallery gallery/gallery.cpp)
target_link_libraries(spectau-gallery PRIVATE spectau_driver)

add_executable(spectau-window-bench bench/window_bench.cpp)
target_link_libraries(spectau-window-bench PRIVATE spectau_driver)

foreach(target spectau_driver window-tests spectau-walk spectau-gallery spectau-window-bench)
    spectau_glue(${target} spectau_qt_headers)
endforeach()

pkg_check_modules(OpenBlas REQUIRED IMPORTED_TARGET openblas)
set(SPECTAU_BASELINE_ARCH native CACHE STRING "The processor that the benchmark's serial baselines are compiled for")
file(READ bench/kernels/dedicated.cl dedicated)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS bench/kernels/dedicated.cl)
file(CONFIGURE OUTPUT generated/dedicated.h CONTENT "inline const char* const dedicatedSource = R\"cl(@dedicated@)cl\";\n" @ONLY)
file(GLOB sources CONFIGURE_DEPENDS bench/kernels/*.cpp)
add_executable(spectau-bench ${sources})
spectau_unity(spectau-bench ${sources})
set_source_files_properties(bench/kernels/serial.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
    COMPILE_OPTIONS "-O3;-march=${SPECTAU_BASELINE_ARCH};-ffp-contract=fast")
target_include_directories(spectau-bench SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(spectau-bench PRIVATE spectau_analyses PkgConfig::OpenBlas)

add_library(spectau_bench_processes OBJECT bench/processes.cpp)
target_include_directories(spectau_bench_processes PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(spectau_bench_processes PUBLIC spectau_pipeline)
target_compile_definitions(spectau_bench_processes PUBLIC SPECTAU_CLI="$<TARGET_FILE:spectau-cli>")
foreach(kind clock cube graph table devices)
    add_executable(spectau-${kind}-bench bench/${kind}_bench.cpp)
    target_link_libraries(spectau-${kind}-bench PRIVATE spectau_bench_processes)
    spectau_glue(spectau-${kind}-bench)
    add_dependencies(spectau-${kind}-bench spectau-cli)
endforeach()
target_link_libraries(spectau-cube-bench PRIVATE spectau_ui_figures)
target_compile_definitions(spectau-cube-bench PRIVATE SPECTAU_PYTHON="${Python3_EXECUTABLE}")
target_link_libraries(spectau-devices-bench PRIVATE nlohmann_json::nlohmann_json)
target_link_libraries(spectau-table-bench PRIVATE spectau_test_support)

# The tests of kernels run again on a simulated GPU, which finds races and stray accesses.
set(kernel_tests ntf/sweeper pca/nipals pca/solvers cluster/assigner cluster/trees graph/engine graph/forces graph/kernels clock/deviations
    common/device_passes prediction/linear_scores genes/umap)
list(TRANSFORM kernel_tests PREPEND compute/analyses/)
foreach(name compute/device/streaming compute/device/wide ${kernel_tests})
    add_test(NAME oclgrind/${name}
             COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/support/under-oclgrind $<TARGET_FILE:compute-tests> ${name})
    set_tests_properties(oclgrind/${name} PROPERTIES TIMEOUT 900 SKIP_RETURN_CODE 77)
endforeach()
# The longest start first, also on a first run, so that no core idles at the end.
set_tests_properties(oclgrind/compute/device/streaming app/command/cards app/command/ranks PROPERTIES COST 100)

# The library as its users meet it.
set(bindings SPECTAU_LIBRARY=$<TARGET_FILE:libspectau> PYTHONPATH=${PROJECT_SOURCE_DIR}/app/bindings/python
    PYTHONDONTWRITEBYTECODE=1 OCTAVE_PATH=${PROJECT_BINARY_DIR}/lib/spectau/matlab)
add_test(NAME app/bindings/c COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/app/bindings/c/installed ${PROJECT_BINARY_DIR})
add_test(NAME app/bindings/python COMMAND Python3::Interpreter -m pytest -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/app/bindings/python)
add_test(NAME app/bindings/octave
         COMMAND octave --no-gui --norc --no-history --quiet --eval
                 "[passed, tried] = test('spectau_test.m', 'quiet', stdout), exit(tried == 0 || passed < tried)"
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/app/bindings/matlab)
add_test(NAME app/bindings/manual COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/app/bindings/manual ${PROJECT_BINARY_DIR} ${Python3_EXECUTABLE})
set_tests_properties(app/bindings/c app/bindings/python app/bindings/octave app/bindings/manual
                     PROPERTIES TIMEOUT 900 ENVIRONMENT "${bindings}")

# So that the C sources of the first are checked as all code is.
add_library(spectau_c_users OBJECT app/bindings/c/user.c app/bindings/c/released.c)
target_link_libraries(spectau_c_users PRIVATE libspectau)
