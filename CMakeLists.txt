cmake_minimum_required(VERSION 4.4)
project(mpindex VERSION 0.2.0 DESCRIPTION "A distributed inverted-index builder" LANGUAGES C CXX)

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
    message(FATAL_ERROR "mpindex needs GCC 16 or later, and ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}. "
        "Put a newer one first on the PATH, or name it in CC and CXX, and start with an empty build folder. "
        "docs/install.md shows how to get one.")
endif()

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# An installed program goes on finding libraries that came from site modules or conda.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

option(MPINDEX_TESTS "Build the tests" ON)
option(MPINDEX_PYTHON "Build the Python package, where Python's headers and pybind11 are found" ON)
option(MPINDEX_WERROR "Treat compiler warnings as errors" OFF)
set(MPINDEX_SANITIZE "" CACHE STRING "Sanitizers to build with: address,undefined or thread")

# Fused multiply-adds would make scores differ between machines.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -ffp-contract=off)
# The libraries also go into shared objects, where calls among their functions may still be inlined.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options(-fno-semantic-interposition)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${MPINDEX_WERROR})
if(MPINDEX_SANITIZE)
    add_compile_options(-fsanitize=${MPINDEX_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -g1)
    add_link_options(-fsanitize=${MPINDEX_SANITIZE})
endif()

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/Modules.cmake)
if(MPINDEX_TESTS)
    enable_testing()
endif()
add_subdirectory(src)
# An interpreter cannot load a module that needs a sanitizer's library to come first.
if(MPINDEX_PYTHON AND NOT MPINDEX_SANITIZE)
    add_subdirectory(python)
endif()
include(cmake/Install.cmake)
add_subdirectory(bench)
if(MPINDEX_TESTS)
    add_subdirectory(test)
    add_subdirectory(examples)
endif()
