// Builds an index in this process, and prints how many documents it holds. Usage: build_alone INPUT INDEX

#include <iostream>
#include <mpindex/writing.hpp>

int main(int /*count*/, char** words) {
    mpindex::BuildOptions options;
    options.inputs = {words[1]};
    std::cout << mpindex::build_index(words[2], options).documents << '\n';
}
