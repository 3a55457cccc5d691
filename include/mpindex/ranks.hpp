#pragma once

namespace mpindex {

/// Defined in mpindex/communicator.hpp, which brings in mpi.h.
class Communicator;

/// This process alone, for the calling thread's use. MPI is never started.
[[nodiscard]] const Communicator& this_process();

}  // namespace mpindex
