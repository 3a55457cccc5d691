// Runs a file of topics into a TREC run, showing progress, and scores the run. Under mpirun the ranks share the topics.

#include <iostream>
#include <mpindex/batch.hpp>
#include <mpindex/launcher.hpp>

int main(int count, char** words) {
    if (count != 5) {
        std::cerr << "usage: example_topics INDEX TOPICS QRELS RUN\n";
        return 2;
    }
    try {
        const mpindex::Launcher launcher;
        mpindex::run_together(launcher.ranks(), [&] {
            mpindex::RunOptions options;
            options.only_judged = words[3];
            options.watch.on_progress = [](const mpindex::Progress& progress) {
                if (progress.done % 1000 == 0) std::cerr << progress.done << " of " << progress.total << " topics\n";
            };
            mpindex::write_run(mpindex::Index(words[1]), words[2], words[4], options, launcher.ranks());
        });
        if (!launcher.ranks().is_master()) return 0;
        std::cout << mpindex::evaluate(mpindex::read_qrels(words[3]), mpindex::read_run(words[4])).value("map") << '\n';
    } catch (const mpindex::Error& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
