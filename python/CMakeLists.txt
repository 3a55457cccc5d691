# The target mpindex_python leaves a package that imports from this folder of the build.

# Outside an environment, the system's interpreter is the one that the system's pybind11 and NumPy belong to.
if(NOT DEFINED Python_ROOT_DIR AND NOT DEFINED ENV{VIRTUAL_ENV} AND NOT DEFINED ENV{CONDA_PREFIX})
    set(Python_ROOT_DIR /usr)
endif()
find_package(Python 3.11 QUIET COMPONENTS Interpreter Development.Module)
set(PYBIND11_NOPYTHON ON)
find_package(pybind11 2.10 QUIET CONFIG)
if(NOT Python_FOUND OR NOT pybind11_FOUND)
    message(WARNING "The Python package is left out: it needs the headers of Python 3.11 or later, and pybind11 "
        "(Debian: python3-dev pybind11-dev; conda-forge: python pybind11). -DMPINDEX_PYTHON=OFF silences this.")
    return()
endif()

set(package ${CMAKE_CURRENT_BINARY_DIR}/mpindex)
file(GLOB binding_sources CONFIGURE_DEPENDS bindings/*.cpp)
Python_add_library(mpindex_core MODULE WITH_SOABI ${binding_sources})
# Each source would compile pybind11 again.
set_target_properties(mpindex_core PROPERTIES
    OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package} CXX_VISIBILITY_PRESET hidden UNITY_BUILD ON)
target_compile_definitions(mpindex_core PRIVATE MPINDEX_VERSION="${PROJECT_VERSION}")
# The time is spent in the library.
target_compile_options(mpindex_core PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(mpindex_core PRIVATE mpindex::mpindex pybind11::headers)
# It brings its own libstdc++, since the system's may be older, and shows none of it to the process's other modules.
target_link_options(mpindex_core PRIVATE $<$<CXX_COMPILER_ID:GNU>:-static-libstdc++>
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/bindings/exports.map)

file(GLOB_RECURSE package_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/mpindex
    mpindex/*.py mpindex/*.pyi mpindex/py.typed)
foreach(file IN LISTS package_files)
    add_custom_command(OUTPUT ${package}/${file} DEPENDS mpindex/${file}
        COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/mpindex/${file} ${package}/${file})
endforeach()
list(TRANSFORM package_files PREPEND ${package}/)
add_custom_target(mpindex_python ALL DEPENDS ${package_files})
add_dependencies(mpindex_python mpindex_core)

if(MPINDEX_TESTS)
    file(GLOB test_files CONFIGURE_DEPENDS tests/test_*.py)
    foreach(file IN LISTS test_files)
        string(REGEX REPLACE ".*/test_(.*)\\.py" "python: \\1" name ${file})
        add_test(NAME ${name} COMMAND Python::Interpreter -B -m pytest -q -ra -p no:cacheprovider ${file})
        # A file whose tests are all skipped ends with the status for "no tests".
        set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 5 ENVIRONMENT_MODIFICATION
            "PYTHONPATH=path_list_prepend:${CMAKE_CURRENT_BINARY_DIR};PATH=path_list_prepend:${PROJECT_BINARY_DIR}")
    endforeach()
endif()
