#pragma once

#include "cli/command.hpp"

namespace mpindex {

/// The options with which `build` and `analyze` choose an analyzer.
void declare_analyzer(Arguments& arguments, std::string& analyzer, std::string& stemmer, std::string& stopwords);
void declare_language(Arguments& arguments, std::string& language);

}  // namespace mpindex
