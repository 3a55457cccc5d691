// Prints the ten best documents for a query, and how many match.

#include <iostream>
#include <mpindex/index.hpp>

int main(int count, char** words) {
    if (count != 3) {
        std::cerr << "usage: example_search INDEX QUERY\n";
        return 2;
    }
    try {
        const mpindex::Index index(words[1]);
        const mpindex::Query query{words[2]};
        for (const mpindex::Hit& hit : index.search(query, {.k = 10, .ranking = {.model = "bm25"}})) {
            std::cout << hit.id << '\t' << hit.score << '\n';
        }
        std::cout << index.count(query).documents << " of " << index.stats().documents << " documents match\n";
    } catch (const mpindex::Error& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
