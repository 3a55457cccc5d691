// Builds an index in this process, then prints the mean average precision of every model.

#include <iostream>
#include <mpindex/build.hpp>
#include <mpindex/eval.hpp>
#include <mpindex/index.hpp>

int main(int count, char** words) {
    if (count != 5) {
        std::cerr << "usage: example_experiment DOCUMENTS TOPICS QRELS INDEX\n";
        return 2;
    }
    try {
        mpindex::BuildOptions options;
        options.inputs = {words[1]};
        options.analyzer = "english";
        mpindex::build_index(words[4], options);

        const mpindex::Index index(words[4]);
        const std::vector<mpindex::Topic> topics = mpindex::read_topics(words[2]).topics;
        const mpindex::Qrels qrels = mpindex::read_qrels(words[3]);
        for (const std::string& model : mpindex::model_names()) {
            mpindex::Run run;
            for (const mpindex::Topic& topic : topics) {
                for (const mpindex::Hit& hit : index.search({topic.text, mpindex::Syntax::plain}, {1000, {model}})) {
                    // An evaluator orders equal scores in its own way, so give it the ranks.
                    std::vector<mpindex::Retrieved>& ranking = run.topics[topic.id];
                    ranking.push_back({hit.id, -static_cast<double>(ranking.size())});
                }
            }
            std::cout << model << '\t' << mpindex::evaluate(qrels, run).value("map") << '\n';
        }
    } catch (const mpindex::Error& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
