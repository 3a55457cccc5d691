#include "cli/analyzer_arguments.hpp"

#include "mpindex/analysis.hpp"

namespace mpindex {

void declare_analyzer(Arguments& arguments, std::string& analyzer, std::string& stemmer, std::string& stopwords) {
    arguments.heading("Analysis");
    arguments.add("--analyzer", analyzer, "How text becomes terms; english stems and drops stop words")
        .one_of(analyzer_names())
        .by_default("standard")
        .usual();
    arguments.add("--stemmer", stemmer, "none, porter or a Snowball language")
        .named("NAME")
        .by_default("the analyzer's");
    arguments.add("--stopwords", stopwords, "none, english or a file").named("LIST").by_default("the analyzer's");
}

void declare_language(Arguments& arguments, std::string& language) {
    arguments.add("--language", language, "The analysis that suits a language, such as de or zh").named("CODE").usual();
}

}  // namespace mpindex
