// Prints the best document for each topic. Usage: search_topics INDEX TOPICS

#include <iostream>
#include <mpindex/eval.hpp>
#include <mpindex/index.hpp>

int main(int /*count*/, char** words) {
    const mpindex::Index index(words[1]);
    for (const mpindex::Topic& topic : mpindex::read_topics(words[2]).topics) {
        std::cout << topic.id << ' ' << index.search({topic.text}).at(0).id << '\n';
    }
}
