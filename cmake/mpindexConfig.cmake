# find_package(mpindex) gives mpindex::mpindex and mpindex::search.
# find_package(mpindex COMPONENTS search) gives only the second, and needs no MPI, libarchive or Arrow.

include(${CMAKE_CURRENT_LIST_DIR}/FindLibraries.cmake)

set(mpindex_wanted search)
if(NOT "${mpindex_FIND_COMPONENTS}" STREQUAL "search")
    mpindex_find_build_libraries()
    list(APPEND mpindex_wanted mpi)
endif()

if(mpindex_missing)
    set(mpindex_FOUND FALSE)
    set(mpindex_NOT_FOUND_MESSAGE "mpindex links to these libraries, which were not found:\n${mpindex_missing}")
    return()
endif()

foreach(mpindex_part IN LISTS mpindex_wanted)
    include(${CMAKE_CURRENT_LIST_DIR}/${mpindex_part}-targets.cmake)
endforeach()
