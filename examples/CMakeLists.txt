# This folder also builds on its own, against an installed mpindex. -DSEARCH_ONLY=ON then needs no MPI.
cmake_minimum_required(VERSION 4.4)
project(mpindex_examples LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL AND SEARCH_ONLY)
    find_package(mpindex 0.2 REQUIRED COMPONENTS search)
elseif(PROJECT_IS_TOP_LEVEL)
    find_package(mpindex 0.2 REQUIRED)
endif()

add_executable(example_search search.cpp)
target_link_libraries(example_search PRIVATE mpindex::search)

if(TARGET mpindex::mpindex)
    foreach(name communicator experiment topics)
        add_executable(example_${name} ${name}.cpp)
        target_link_libraries(example_${name} PRIVATE mpindex::mpindex)
    endforeach()
endif()
