# Finds the libraries that mpindex links to. The installed package reads this file too.
# Nothing here stops at the first gap: mpindex_missing describes every library that was not found.

set(mpindex_missing "")

# Notes a library as missing unless the variable named `found` is true.
macro(mpindex_need found library debian_package conda_package)
    if(NOT ${found})
        string(APPEND mpindex_missing "    ${library} (Debian: ${debian_package}; conda-forge: ${conda_package})\n")
    endif()
endmacro()

# What only building an index needs. mpindex::search does without these.
set(mpindex_build_libraries MPI::MPI_CXX Boost::serialization LibArchive::LibArchive EXPAT::EXPAT)
macro(mpindex_find_build_libraries)
    set(MPI_CXX_SKIP_MPICXX ON)
    find_package(MPI QUIET COMPONENTS CXX)
    mpindex_need(MPI_CXX_FOUND "MPI, with mpicxx on the PATH" libopenmpi-dev openmpi)

    find_package(Boost 1.74 QUIET CONFIG COMPONENTS serialization)
    mpindex_need(Boost_FOUND "Boost.Serialization 1.74 or later" libboost-serialization-dev libboost-devel)

    find_package(LibArchive QUIET)
    mpindex_need(LibArchive_FOUND libarchive libarchive-dev libarchive)

    find_package(EXPAT QUIET)
    mpindex_need(EXPAT_FOUND Expat libexpat1-dev expat)

    # Optional: without it, a Parquet file gets a message that says how to get a build with it.
    find_package(Parquet QUIET CONFIG)
endmacro()

macro(mpindex_find_by_pkg_config name module library debian_package conda_package)
    if(PKG_CONFIG_FOUND)
        pkg_check_modules(${name} QUIET IMPORTED_TARGET ${module})
        mpindex_need(${name}_FOUND ${library} ${debian_package} ${conda_package})
    endif()
endmacro()

find_package(Threads REQUIRED)

find_package(Boost 1.74 QUIET CONFIG COMPONENTS filesystem)
mpindex_need(Boost_FOUND "Boost.Filesystem 1.74 or later" libboost-filesystem-dev libboost-devel)

find_package(ICU QUIET COMPONENTS uc data)
mpindex_need(ICU_FOUND ICU libicu-dev icu)

find_package(fmt 9 QUIET)
mpindex_need(fmt_FOUND "fmt 9 or later" libfmt-dev fmt)

find_package(simdjson QUIET)
mpindex_need(simdjson_FOUND simdjson libsimdjson-dev simdjson)

find_package(BZip2 QUIET)
mpindex_need(BZIP2_FOUND libbz2 libbz2-dev bzip2)

find_package(PkgConfig QUIET)
mpindex_need(PKG_CONFIG_FOUND pkg-config pkg-config pkg-config)
mpindex_find_by_pkg_config(brotlidec libbrotlidec Brotli libbrotli-dev brotli)
mpindex_find_by_pkg_config(hwy libhwy Highway libhwy-dev libhwy)
mpindex_find_by_pkg_config(isal libisal ISA-L libisal-dev isa-l)
mpindex_find_by_pkg_config(lz4 liblz4 LZ4 liblz4-dev lz4-c)
mpindex_find_by_pkg_config(lzma liblzma liblzma liblzma-dev xz)
mpindex_find_by_pkg_config(re2 re2 RE2 libre2-dev re2)
mpindex_find_by_pkg_config(xxhash libxxhash xxHash libxxhash-dev xxhash)
mpindex_find_by_pkg_config(zstd libzstd zstd libzstd-dev zstd)
