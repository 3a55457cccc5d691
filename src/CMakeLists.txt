# One static library per folder. What each links to is the layering: nothing points back up, and
# scripts/check-layers holds the includes to it.

mpindex_module(base Boost::filesystem fmt::fmt ICU::uc PkgConfig::hwy PkgConfig::xxhash Threads::Threads)

mpindex_module(input/stream mpindex_base simdjson::simdjson BZip2::BZip2 PkgConfig::brotlidec PkgConfig::isal
    PkgConfig::lzma PkgConfig::zstd)
mpindex_module(input mpindex_stream LibArchive::LibArchive EXPAT::EXPAT Boost::serialization
    nlohmann_json::nlohmann_json)
if(Parquet_FOUND)
    target_compile_definitions(mpindex_input PUBLIC MPINDEX_HAS_ARROW)
    target_link_libraries(mpindex_input PUBLIC Parquet::parquet_shared)
else()
    message(STATUS "Arrow was not found: Parquet files will be refused")
endif()

mpindex_module(analysis mpindex_base ICU::uc ICU::data)
if(STEMMER_LIBRARY AND STEMMER_INCLUDE_DIR)
    target_compile_definitions(mpindex_analysis PUBLIC MPINDEX_HAS_SNOWBALL)
    target_include_directories(mpindex_analysis SYSTEM PRIVATE ${STEMMER_INCLUDE_DIR})
    target_link_libraries(mpindex_analysis PUBLIC ${STEMMER_LIBRARY})
else()
    message(STATUS "Snowball (libstemmer) was not found: --stemmer will offer only none and porter")
endif()

mpindex_module(eval mpindex_stream)

mpindex_module(codec mpindex_base PkgConfig::hwy)
mpindex_module(index mpindex_codec nlohmann_json::nlohmann_json PkgConfig::lz4)
mpindex_module(invert mpindex_index mpindex_analysis)
mpindex_module(comm mpindex_base MPI::MPI_CXX)
mpindex_module(commit mpindex_index)
mpindex_module(pipeline mpindex_commit mpindex_comm mpindex_invert mpindex_input Boost::serialization)
mpindex_module(update mpindex_pipeline)
mpindex_module(import mpindex_update)

mpindex_module(search mpindex_index mpindex_analysis PkgConfig::re2)

mpindex_module(output mpindex_index PkgConfig::isal)
mpindex_module(export mpindex_output)

mpindex_module(report mpindex_output mpindex_commit)

mpindex_module(batch mpindex_search mpindex_eval mpindex_output mpindex_comm Boost::serialization)
mpindex_module(selection mpindex_batch mpindex_update)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(mpindex ${cli_sources})
set_target_properties(mpindex PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set_source_files_properties(cli/command_line.cpp PROPERTIES
    COMPILE_DEFINITIONS MPINDEX_VERSION="${PROJECT_VERSION}" COMPILE_OPTIONS -O1 SKIP_UNITY_BUILD_INCLUSION ON)
foreach(module comm index analysis update search eval export report batch import selection)
    target_link_libraries(mpindex PRIVATE $<TARGET_NAME_IF_EXISTS:mpindex_${module}>)
endforeach()
target_link_libraries(mpindex PRIVATE CLI11::CLI11)
# The system's libstdc++ may be older than the compiler's, on a compute node or where the package is installed.
if(NOT MPINDEX_SANITIZE)
    target_link_options(mpindex PRIVATE $<$<CXX_COMPILER_ID:GNU>:-static-libstdc++>)
endif()
