# With -DCMAKE_UNITY_BUILD=ON each folder is one translation unit, which builds several times faster.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

# Keeps out of the unity unit those sources of `target` that must see a header first, or include themselves.
function(mpindex_separate_sources target)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.cpp$")
    foreach(source IN LISTS sources)
        file(STRINGS ${source} marks REGEX "foreach_target\\.h|define (CATCH_CONFIG_|XXH_)")
        if(marks)
            set_source_files_properties(${source} TARGET_DIRECTORY ${target} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
        endif()
    endforeach()
endfunction()
