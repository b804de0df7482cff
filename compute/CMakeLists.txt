spectau_precompiled_headers(spectau_standard_headers Threads::Threads)

spectau_layer(base PUBLIC fmt::fmt Threads::Threads PRIVATE FastFloat::fast_float PkgConfig::Icu ${CMAKE_DL_LIBS})
target_compile_definitions(spectau_base PRIVATE SPECTAU_VERSION="${PROJECT_VERSION}")

spectau_layer(data PUBLIC spectau_base)

spectau_layer(device GLUE PUBLIC spectau_base PRIVATE spectau_kernels OpenCL::OpenCL)
target_include_directories(spectau_device SYSTEM PRIVATE ${CLBLAST_HEADERS} ${OpenMpi_INCLUDE_DIRS})
target_compile_definitions(spectau_device PRIVATE CL_TARGET_OPENCL_VERSION=120)

spectau_layer(numerics PUBLIC spectau_data Eigen3::Eigen PRIVATE PkgConfig::Fftw PkgConfig::MuParser)
spectau_layer(io
    PUBLIC spectau_data cereal::cereal
    PRIVATE ZLIB::ZLIB PkgConfig::Nettle PkgConfig::Archive PkgConfig::Images
        PkgConfig::Icu pugixml::pugixml FastFloat::fast_float nlohmann_json::nlohmann_json)
spectau_layer(steps PUBLIC spectau_data PRIVATE spectau_numerics)
spectau_layer(analyses
    PUBLIC spectau_device spectau_numerics
    PRIVATE spectau_io spectau_kernels nlohmann_json::nlohmann_json)
target_include_directories(spectau_analyses SYSTEM PRIVATE ${BOOST_HEADERS})
spectau_layer(pipeline GLUE PUBLIC spectau_io spectau_steps spectau_analyses PRIVATE nlohmann_json::nlohmann_json)
spectau_layer(project GLUE PUBLIC spectau_pipeline PRIVATE PkgConfig::Archive nlohmann_json::nlohmann_json)
# A new line in a list compiles in seconds so, and tests/extension can link its own.
set_source_files_properties(pipeline/catalog.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

if(SPECTAU_FUZZERS)
    foreach(layer base data io project)
        target_compile_options(spectau_${layer} PRIVATE -fsanitize=fuzzer-no-link)
        set_target_properties(spectau_${layer} PROPERTIES DISABLE_PRECOMPILE_HEADERS ON) # They lack that option.
    endforeach()
endif()
