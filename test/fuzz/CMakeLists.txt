option(MPINDEX_FUZZ "Build the libFuzzer targets; test/fuzz/run sets the flags that they need" OFF)

# Declared in every build, so that clang-tidy knows how to read them.
foreach(module analysis eval)
    add_library(fuzz_${module}_code OBJECT EXCLUDE_FROM_ALL ${module}_fuzzer.cpp)
    target_link_libraries(fuzz_${module}_code PUBLIC mpindex_${module} mpindex_stream)
endforeach()
add_library(fuzz_input OBJECT EXCLUDE_FROM_ALL input_fuzzer.cpp ../input/reading.cpp)
target_include_directories(fuzz_input PRIVATE ..)
target_link_libraries(fuzz_input PUBLIC mpindex_input)
if(NOT MPINDEX_FUZZ)
    return()
endif()

# One program for each parser. Each takes the extension of the file that it reads from its own name.
add_custom_target(fuzzers)
foreach(extension csv html json tar trec trecweb tsv warc xml Z zip)
    add_executable(fuzz_${extension})
    target_link_libraries(fuzz_${extension} PRIVATE fuzz_input)
    target_link_options(fuzz_${extension} PRIVATE -fsanitize=fuzzer)
    add_dependencies(fuzzers fuzz_${extension})
endforeach()

foreach(module analysis eval)
    add_executable(fuzz_${module})
    target_link_libraries(fuzz_${module} PRIVATE fuzz_${module}_code)
    target_link_options(fuzz_${module} PRIVATE -fsanitize=fuzzer)
    add_dependencies(fuzzers fuzz_${module})
endforeach()
