cmake_minimum_required(VERSION 3.25)
project(mpindex VERSION 0.1.0 DESCRIPTION "A distributed inverted-index builder" LANGUAGES C CXX)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

option(MPINDEX_TESTS "Build the tests" ON)
option(MPINDEX_WERROR "Treat compiler warnings as errors" OFF)

# Fused multiply-adds would make scores differ between machines.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -ffp-contract=off)
if(MPINDEX_WERROR)
    add_compile_options(-Werror)
endif()

include(cmake/Dependencies.cmake)
add_subdirectory(src)
if(MPINDEX_TESTS)
    enable_testing()
    add_subdirectory(test)
endif()
