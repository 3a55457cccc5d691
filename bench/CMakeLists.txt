add_executable(bench_query query.cpp)
target_link_libraries(bench_query PRIVATE mpindex_search)

foreach(study strategies codes scaling)
    file(GLOB sources CONFIGURE_DEPENDS ${study}/*.cpp)
    add_executable(bench_${study} ${sources})
    target_include_directories(bench_${study} PRIVATE .)
    target_link_libraries(bench_${study} PRIVATE mpindex_build)
endforeach()
