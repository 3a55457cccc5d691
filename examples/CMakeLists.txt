add_executable(example_search search.cpp)
target_link_libraries(example_search PRIVATE mpindex::search)

add_executable(example_experiment experiment.cpp)
target_link_libraries(example_experiment PRIVATE mpindex::mpindex)
