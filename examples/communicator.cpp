// Builds an index on the ranks of the program's own communicator.

#include <iostream>
#include <mpindex/build.hpp>

int main(int count, char** words) {
    if (count != 3) {
        std::cerr << "usage: mpirun example_communicator DOCUMENTS INDEX\n";
        return 2;
    }
    int threading = 0;
    MPI_Init_thread(&count, &words, MPI_THREAD_FUNNELED, &threading);
    int status = 0;
    try {
        const mpindex::Communicator ranks(MPI_COMM_WORLD);
        mpindex::BuildOptions options;
        options.inputs = {words[1]};
        const mpindex::JobSummary summary = mpindex::build_index(words[2], options, ranks);
        if (ranks.is_master()) std::cout << summary.documents << " documents on " << ranks.size() << " ranks\n";
    } catch (const mpindex::Error& error) {
        std::cerr << error.what() << '\n';
        status = 1;
    }
    MPI_Finalize();
    return status;
}
