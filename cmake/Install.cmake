# What `cmake --install` copies, the Debian package that `cpack` makes of it, and what pip puts in a wheel.

if(SKBUILD)
    if(NOT TARGET mpindex_core)
        message(FATAL_ERROR "A wheel needs the Python package, which was left out; see the warning above.")
    endif()
    # A wheel may go into another conda environment than it was built in, and then takes that one's libraries.
    set_target_properties(mpindex PROPERTIES INSTALL_RPATH $ORIGIN/../lib)
    set_target_properties(mpindex_core PROPERTIES INSTALL_RPATH $ORIGIN/../../..)
    # The program itself, and no script that starts it, since ranks share only a command that the launcher started.
    install(TARGETS mpindex DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT wheel)
    install(TARGETS mpindex_core DESTINATION mpindex COMPONENT wheel)
    return()
endif()

include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/mpindex)
foreach(part search mpi)
    install(TARGETS library_${part} EXPORT ${part}-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    install(EXPORT ${part}-targets NAMESPACE mpindex:: DESTINATION ${package_dir})
endforeach()
write_basic_package_version_file(mpindexConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/mpindexConfig.cmake cmake/FindLibraries.cmake ${PROJECT_BINARY_DIR}/mpindexConfigVersion.cmake
    DESTINATION ${package_dir})

install(TARGETS mpindex)
install(DIRECTORY include/mpindex TYPE INCLUDE)
install(DIRECTORY docs/ TYPE DOC)
install(DIRECTORY cluster hostfiles DESTINATION ${CMAKE_INSTALL_DATADIR}/mpindex USE_SOURCE_PERMISSIONS)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "mpindex maintainers")
set(CPACK_PACKAGE_DESCRIPTION
    "Builds positional inverted indexes over MPI, and searches them. Holds the program, the C++ library and the Python package.
Programs that link to the library need GCC 16 and CMake 4.4.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION text)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS openmpi-bin)
# Only programs that link to the library need these.
string(JOIN ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS
    libarchive-dev libboost-filesystem-dev libboost-serialization-dev libfmt-dev libhwy-dev libicu-dev libisal-dev
    libbrotli-dev liblz4-dev liblzma-dev libopenmpi-dev libsimdjson-dev libstemmer-dev libxxhash-dev
    libzstd-dev libbz2-dev libexpat1-dev libre2-dev pkg-config)

# Only the .deb has the Python package, since only there is it known which folder its interpreter reads.
if(TARGET mpindex_core)
    set(for_debian DESTINATION lib/python3/dist-packages/mpindex COMPONENT python EXCLUDE_FROM_ALL)
    install(TARGETS mpindex_core ${for_debian})
    install(DIRECTORY python/mpindex/ ${for_debian} PATTERN __pycache__ EXCLUDE)
    set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} mpindex ALL / ${PROJECT_BINARY_DIR} mpindex python /)
    string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", python3-numpy, python3-tqdm")
endif()
include(CPack)
