# Finds everything that the build needs, and names all that is missing in one message.

# With conda's compiler, take conda's headers: the system's belong to other versions of the same libraries.
set(conda_prefix "$ENV{CONDA_PREFIX}")
cmake_path(IS_PREFIX conda_prefix "${CMAKE_CXX_COMPILER}" is_conda_compiler)
if(conda_prefix AND is_conda_compiler)
    list(APPEND CMAKE_PREFIX_PATH ${conda_prefix})
    list(APPEND CMAKE_IGNORE_PATH /usr/include /usr/local/include)
endif()

include(${CMAKE_CURRENT_LIST_DIR}/FindLibraries.cmake)
mpindex_find_build_libraries()

# The newest fmt keeps fmt::format in its light header, fmt/core.h, only on request.
add_compile_definitions(FMT_DEPRECATED_HEAVY_CORE)

find_package(nlohmann_json QUIET)
mpindex_need(nlohmann_json_FOUND nlohmann-json nlohmann-json3-dev nlohmann_json)

find_package(CLI11 QUIET)
mpindex_need(CLI11_FOUND CLI11 libcli11-dev cli11)

if(MPINDEX_TESTS)
    find_package(Catch2 2 QUIET)
    mpindex_need(Catch2_FOUND "Catch2 version 2, unless -DMPINDEX_TESTS=OFF" catch2 catch2=2)
endif()

if(mpindex_missing)
    message(FATAL_ERROR "mpindex needs these libraries, which were not found:\n${mpindex_missing}"
        "Install them, load their modules, or name their folders in CMAKE_PREFIX_PATH. "
        "docs/install.md shows how, with and without root.")
endif()

find_library(STEMMER_LIBRARY stemmer)
find_path(STEMMER_INCLUDE_DIR libstemmer.h)
