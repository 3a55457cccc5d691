# What `cmake --install` copies, and the Debian package that `cpack` makes of it.

include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/mpindex)
foreach(part search mpi)
    install(TARGETS library_${part} EXPORT ${part}-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    install(EXPORT ${part}-targets NAMESPACE mpindex:: DESTINATION ${package_dir})
endforeach()
write_basic_package_version_file(mpindexConfigVersion.cmake COMPATIBILITY SemanticVersion)
install(FILES cmake/mpindexConfig.cmake cmake/FindLibraries.cmake ${PROJECT_BINARY_DIR}/mpindexConfigVersion.cmake
    DESTINATION ${package_dir})

install(TARGETS mpindex)
install(DIRECTORY include/mpindex TYPE INCLUDE)
install(DIRECTORY docs/ TYPE DOC)
install(DIRECTORY cluster hostfiles DESTINATION ${CMAKE_INSTALL_DATADIR}/mpindex USE_SOURCE_PERMISSIONS)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "mpindex maintainers")
set(CPACK_PACKAGE_DESCRIPTION
    "Builds positional inverted indexes over MPI, and searches them. Holds the program and the C++ library.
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
include(CPack)
