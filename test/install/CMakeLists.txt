# scripts/check-install builds these against an installed mpindex.
cmake_minimum_required(VERSION 4.4)
project(mpindex_users LANGUAGES CXX)

function(program_without_mpi name library)
    add_executable(${name} ${name}.cpp)
    target_include_directories(${name} BEFORE PRIVATE no_mpi)
    target_link_libraries(${name} PRIVATE ${library})
    # The program then needs at run time all that the package says it links to.
    target_link_options(${name} PRIVATE LINKER:--no-as-needed)
endfunction()

if(SEARCH_ONLY)
    find_package(mpindex REQUIRED COMPONENTS search)
    program_without_mpi(search_topics mpindex::search)
else()
    find_package(mpindex REQUIRED)
    program_without_mpi(build_alone mpindex::mpindex)
endif()
