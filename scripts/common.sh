# shellcheck shell=bash
# What the scripts in this folder share. Sourcing it changes to the top of the checkout.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit
build_dir=${MPINDEX_BUILD_DIR:-build}

# One job per core, but no more than fit in memory at 1.5 GB a compiler.
job_count() {
    awk -v cores="$(nproc)" '/^MemAvailable:/ {
        fit = int($2 / 1500000)
        print (fit < 1 ? 1 : fit < cores ? fit : cores)
    }' /proc/meminfo
}

# install_libraries GROUP...: from Debian, unless an active conda environment brings its own.
install_libraries() {
    [[ -n ${CONDA_PREFIX:-} && -f $CONDA_PREFIX/bin/mpicxx ]] || scripts/install-packages "$@"
}

# CMake's own refusal would not say where to get a newer one.
require_cmake() {
    local found
    found=$(cmake --version 2>/dev/null | awk 'NR == 1 { print $3 }') || true
    printf '%s\n' 4.4 "$found" | sort --version-sort --check=quiet && return
    echo "mpindex needs CMake 4.4 or later on the PATH, and found ${found:-none}. docs/install.md shows how to get it." >&2
    return 1
}

# configure [CMAKE_OPTION...]: a new build folder gets Ninja and a unity build; an existing one keeps its choices.
configure() {
    local first_time=()
    require_cmake || return
    if [[ ! -f $build_dir/CMakeCache.txt ]]; then
        first_time=(-DCMAKE_UNITY_BUILD=ON)
        if command -v ninja >/dev/null; then first_time+=(-G Ninja); fi
    fi
    if ! cmake -S . -B "$build_dir" --log-level=WARNING "${first_time[@]}" "$@"; then
        # The cache would hold the next try to the same compiler.
        if ((${#first_time[@]})); then rm -f "$build_dir/CMakeCache.txt"; fi
        return 1
    fi
    # Left to "sudo cmake --install", this file would be root's, and the user's later installs and cpack would fail.
    [[ -e $build_dir/install_manifest.txt ]] || touch "$build_dir/install_manifest.txt"
}

# Prints the option that gives Clang the C++ library of g++. By itself it would take the system's, which may be older.
clang_library_option() {
    echo "--gcc-install-dir=$(dirname "$(g++ -print-libgcc-file-name)")"
}

# compile TARGET...
compile() {
    cmake --build "$build_dir" --parallel "$(job_count)" --target "$@"
}

# run_tests [CTEST_OPTION...]
# shellcheck disable=SC2120 # the options are optional
run_tests() {
    ctest --test-dir "$build_dir" --parallel "$(job_count)" --timeout 600 --output-on-failure --no-tests=error "$@"
}

# Lets Open MPI 4 and 5 run as root and with more ranks than cores, and skips their search for network hardware.
allow_local_mpirun() {
    export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
    export OMPI_MCA_hwloc_base_binding_policy=none PRTE_MCA_hwloc_default_binding_policy=none
    export OMPI_MCA_pml=ob1 OMPI_MCA_btl=^ofi,uct,usnic,openib,tcp OMPI_MCA_ess_singleton_isolated=1
    export UCX_MEM_MMAP_HOOK_MODE=none
}
