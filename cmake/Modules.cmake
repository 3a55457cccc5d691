# How a folder becomes a library.

# With -DCMAKE_UNITY_BUILD=ON each folder is one translation unit, which builds several times faster.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
if(CMAKE_UNITY_BUILD)
    # GCC takes a source that a unity unit includes for a header.
    add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
endif()

# Keeps out of the unity unit those sources of `target` that must see a header first, or include themselves.
function(mpindex_separate_sources target)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.cpp$")
    foreach(source IN LISTS sources)
        file(STRINGS ${source} marks REGEX "foreach_target\\.h|define (CATCH_CONFIG_|XXH_)")
        if(marks)
            set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
        endif()
        # Vector code is too slow to test until its many small calls are inlined.
        if(marks MATCHES "foreach_target|XXH_")
            set_property(SOURCE ${source} APPEND PROPERTY COMPILE_OPTIONS $<$<CONFIG:None>:-O1>)
        endif()
    endforeach()
endfunction()

# What users link to. Each module joins one of the two, by whether it needs what only building does.
add_library(library_search INTERFACE)
add_library(library_mpi INTERFACE)
set_target_properties(library_search PROPERTIES EXPORT_NAME search)
set_target_properties(library_mpi PROPERTIES EXPORT_NAME mpindex)
target_compile_features(library_search INTERFACE cxx_std_23)
target_link_libraries(library_mpi INTERFACE library_search)
add_library(mpindex::search ALIAS library_search)
add_library(mpindex::mpindex ALIAS library_mpi)

# mpindex_module(FOLDER LIBRARY...) makes a static library, mpindex_ and the folder's own name, of the sources below
# FOLDER that no earlier module has taken.
function(mpindex_module folder)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    if(NOT sources)
        return()
    endif()
    list(REMOVE_ITEM sources ${mpindex_taken_sources})
    set(mpindex_taken_sources ${mpindex_taken_sources} ${sources} PARENT_SCOPE)
    cmake_path(GET folder FILENAME name)
    set(target mpindex_${name})
    add_library(${target} STATIC ${sources})
    mpindex_separate_sources(${target})
    target_include_directories(${target} PUBLIC
        "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include;${PROJECT_SOURCE_DIR}/src>")

    set(part search)
    get_target_property(mpi_modules library_mpi INTERFACE_LINK_LIBRARIES)
    foreach(library IN LISTS ARGN)
        if(library IN_LIST mpindex_build_libraries OR library IN_LIST mpi_modules)
            set(part mpi)
        endif()
        if(library MATCHES "^nlohmann_json::")
            # Header-only, so a user of the installed library does not need it.
            set(library $<BUILD_INTERFACE:${library}>)
        endif()
        target_link_libraries(${target} PUBLIC ${library})
    endforeach()
    target_link_libraries(library_${part} INTERFACE ${target})
    install(TARGETS ${target} EXPORT ${part}-targets)
endfunction()
