add_executable(bench_query query.cpp)
target_link_libraries(bench_query PRIVATE mpindex_search)
