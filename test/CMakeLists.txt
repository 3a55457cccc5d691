add_library(faulty_io MODULE faults/faulty_io.cpp)
target_link_libraries(faulty_io PRIVATE ${CMAKE_DL_LIBS})
target_compile_options(faulty_io PRIVATE -fno-sanitize=all)

set(MPINDEX_TEST_FILTER "" CACHE STRING "More of Catch2's test spec for CTest's runs, such as ~[search]")
set(skipped_status 77)
file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
mpindex_separate_sources(test_support)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC mpindex_base Catch2::Catch2)
target_compile_definitions(test_support PRIVATE MPINDEX_SHARED_DIR="${PROJECT_SOURCE_DIR}/../shared"
    MPINDEX_PROGRAM="$<TARGET_FILE:mpindex>" MPINDEX_MPIRUN="${MPIEXEC_EXECUTABLE}"
    MPINDEX_FAULTY_IO="$<TARGET_FILE:faulty_io>" MPINDEX_SKIPPED_STATUS=${skipped_status})
if(MPINDEX_SANITIZE)
    target_compile_definitions(test_support PUBLIC MPINDEX_SANITIZED)
endif()

file(GLOB oracle_sources CONFIGURE_DEPENDS oracle/*.cpp)
add_library(test_oracle STATIC ${oracle_sources})
target_link_libraries(test_oracle PUBLIC test_support mpindex_update)
target_compile_options(test_oracle PRIVATE -O1)

# One program per folder. Tests spend their time in the product, so compiling them for speed would only slow the build.
function(mpindex_test name)
    file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
    if(NOT sources)
        return()
    endif()
    add_executable(test_${name} ${sources})
    target_link_libraries(test_${name} PRIVATE test_support ${ARGN})
    target_compile_options(test_${name} PRIVATE -O0)
    # The cases that run under ThreadSanitizer start no program, so they need not wait for it to compile.
    if(NOT MPINDEX_SANITIZE STREQUAL thread)
        add_dependencies(test_${name} mpindex faulty_io)
    endif()
    add_test(NAME ${name} COMMAND test_${name} "~[optional]~[.]${MPINDEX_TEST_FILTER}")
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE ${skipped_status})

    set(listing ${CMAKE_CURRENT_BINARY_DIR}/optional_${name}.cmake)
    configure_file(optional_cases.cmake.in ${listing}.in @ONLY)
    file(GENERATE OUTPUT ${listing} INPUT ${listing}.in)
    set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${listing})
endfunction()
target_compile_options(test_support PRIVATE -O0)

mpindex_test(input mpindex_input)
# Independent parsers to compare with, where they are packaged.
foreach(oracle csv gumbo)
    find_library(${oracle}_LIBRARY ${oracle})
    find_file(${oracle}_HEADER ${oracle}.h)
    if(${oracle}_LIBRARY AND ${oracle}_HEADER)
        string(TOUPPER ${oracle} macro)
        target_compile_definitions(test_input PRIVATE MPINDEX_HAS_${macro})
        target_link_libraries(test_input PRIVATE ${${oracle}_LIBRARY})
    endif()
endforeach()
add_subdirectory(fuzz)

mpindex_test(analysis mpindex_analysis)

mpindex_test(eval mpindex_eval)

mpindex_test(codec mpindex_codec)
mpindex_test(invert test_oracle)
mpindex_test(pipeline test_oracle mpindex_search mpindex_export)
mpindex_test(update test_oracle mpindex_search mpindex_export)
target_compile_definitions(test_update PRIVATE MPINDEX_FIXTURES_DIR="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")

mpindex_test(report test_oracle mpindex_report)

mpindex_test(cli test_oracle)

mpindex_test(export mpindex_export mpindex_update mpindex_search)

mpindex_test(batch mpindex_batch mpindex_update mpindex_report mpindex_export)

mpindex_test(import mpindex_import mpindex_search mpindex_export mpindex_eval)

mpindex_test(selection test_oracle mpindex_selection)

mpindex_test(study test_oracle)
target_include_directories(test_study PRIVATE ${PROJECT_SOURCE_DIR}/bench)
target_compile_definitions(test_study PRIVATE BENCH_STRATEGIES="$<TARGET_FILE:bench_strategies>")
add_dependencies(test_study bench_strategies)
mpindex_test(search mpindex_update mpindex_search mpindex_eval)
add_dependencies(test_search example_search example_experiment)
set_source_files_properties(search/published.cpp PROPERTIES
    COMPILE_DEFINITIONS MPINDEX_EXAMPLES="${PROJECT_BINARY_DIR}/examples")

# The folders that test the library in one process, and are fast enough to run under sanitizers on every change.
add_custom_target(quick_tests)
foreach(name analysis codec eval export input invert search)
    add_dependencies(quick_tests test_${name})
    set_tests_properties(${name} PROPERTIES LABELS quick)
endforeach()
