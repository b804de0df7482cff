# What "cmake --install" lays out, and the .deb that CPack makes of it. installer/package makes the other packages.

include(CMakePackageConfigHelpers)
set(made ${CMAKE_CURRENT_BINARY_DIR}/made)
set(data ${CMAKE_INSTALL_DATADIR})

install(TARGETS spectau-cli)
install(TARGETS spectau-helper spectau-gdal DESTINATION libexec) # compute/io/helper/helper.cpp looks for them there.
install(TARGETS libspectau EXPORT Spectau INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES ../app/bindings/c/spectau.h TYPE INCLUDE)
install(EXPORT Spectau NAMESPACE Spectau:: FILE SpectauConfig.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/Spectau)
write_basic_package_version_file(${made}/SpectauConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${made}/SpectauConfigVersion.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/Spectau)
file(RELATIVE_PATH headers_from_library ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(spectau.pc.in ${made}/spectau.pc @ONLY)
install(FILES ${made}/spectau.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(matlab ${CMAKE_INSTALL_LIBDIR}/spectau/matlab)
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/spectau/matlab/+spectau DESTINATION ${matlab} PATTERN *.mex EXCLUDE)
if(TARGET spectau_mex)
    set_target_properties(spectau_mex PROPERTIES INSTALL_RPATH $ORIGIN/../../../..)
    install(TARGETS spectau_mex DESTINATION ${matlab}/+spectau/+internal)
endif()

# Each of these is what a command prints.
set(generated "")
function(generate name destination)
    cmake_path(GET name PARENT_PATH folder)
    file(MAKE_DIRECTORY ${made}/${folder})
    add_custom_command(OUTPUT ${made}/${name} COMMAND ${ARGN} > ${made}/${name} DEPENDS spectau-cli spectau.1 changelog)
    install(FILES ${made}/${name} DESTINATION ${destination})
    set(generated ${generated} ${made}/${name} PARENT_SCOPE)
endfunction()
set(pack gzip -9 -n -c)
generate(spectau-cli.1.gz ${CMAKE_INSTALL_MANDIR}/man1 spectau-cli manual man | ${pack})
generate(bash/spectau-cli ${data}/bash-completion/completions spectau-cli manual bash)
generate(spectau-cli.fish ${data}/fish/vendor_completions.d spectau-cli manual fish)
set(manual ${data}/doc/spectau)
generate(changelog.gz ${manual} ${pack} ${CMAKE_CURRENT_SOURCE_DIR}/changelog)
install(FILES ../README.md ../CITATION.cff copyright DESTINATION ${manual})
foreach(package libeigen3-dev libboost-dev libcereal-dev libcli11-dev nlohmann-json3-dev libfast-float-dev)
    file(REAL_PATH /usr/share/doc/${package}/copyright notice)
    install(FILES ${notice} DESTINATION ${manual}/licences RENAME ${package} OPTIONAL)
endforeach()
install(DIRECTORY ../docs DESTINATION ${manual})
install(FILES ../CHANGELOG.md DESTINATION ${manual})

if(SPECTAU_GUI)
    install(TARGETS spectau)
    generate(spectau.1.gz ${CMAKE_INSTALL_MANDIR}/man1 ${pack} ${CMAKE_CURRENT_SOURCE_DIR}/spectau.1)
    install(FILES org.spectau.Spectau.desktop DESTINATION ${data}/applications)
    install(FILES org.spectau.Spectau.metainfo.xml DESTINATION ${data}/metainfo)
    install(FILES mime-types.xml DESTINATION ${data}/mime/packages RENAME org.spectau.Spectau.xml)
    install(FILES ../resources/icons/spectau.svg DESTINATION ${data}/icons/hicolor/scalable/apps
            RENAME org.spectau.Spectau.svg)
endif()

# All that is installed, without the tests.
add_custom_target(spectau_product ALL DEPENDS ${generated})
foreach(target spectau libspectau spectau_matlab_functions spectau_mex)
    if(TARGET ${target})
        add_dependencies(spectau_product ${target})
    endif()
endforeach()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME spectau)
set(CPACK_PACKAGE_CONTACT "Spectau maintainers <maintainers@spectau.invalid>" CACHE STRING "Who answers for the .deb")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "workbench for spectral and timing analysis")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
"Spectau factorises spectral images, finds principal components and clusters in
gene tables, runs graph algorithms, and computes Allan-family statistics of
clocks, on a GPU or on the CPU. This package has the window, the command line,
the C library and the functions for Octave.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA
    ${CMAKE_CURRENT_SOURCE_DIR}/triggers ${CMAKE_CURRENT_SOURCE_DIR}/postinst ${CMAKE_CURRENT_SOURCE_DIR}/postrm)
# These are loaded or run by name, which dpkg-shlibdeps cannot see.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "pocl-opencl-icd, binutils, qt6-qpa-plugins, fonts-liberation2 | fonts-liberation, fonts-dejavu-core")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "fonts-inter, libclblast1")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "octave, openmpi-bin")
set(CPACK_OUTPUT_CONFIG_FILE ${PROJECT_BINARY_DIR}/CPackConfig.cmake)
include(CPack)
