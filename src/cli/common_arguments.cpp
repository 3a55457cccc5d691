#include "cli/common_arguments.hpp"

#include <fmt/core.h>

namespace mpindex {
namespace {

constexpr const char* output_names = "-o,--output";

}  // namespace

Arguments::Argument declare_output(Arguments& arguments, std::string& path, std::string_view results) {
    const bool is_printed = path == "-";
    const std::string help =
        fmt::format("The file for {}, gzipped if it ends in .gz{}", results, is_printed ? "" : ", or - to print");
    Arguments::Argument output = arguments.add(output_names, path, help).named("FILE");
    return is_printed ? output.by_default("standard output") : output.required();
}

Arguments::Argument declare_new_index(Arguments& arguments, std::string& folder, bool& overwrite) {
    Arguments::Argument output = arguments.add(output_names, folder, "The folder of the new index").named("INDEX");
    arguments.flag("--overwrite", overwrite, "Replace a finished index, atomically");
    return output;
}

void declare_term_field(Arguments& arguments, std::string& field, const std::string& help) {
    arguments.add("--field", field, help).named("NAME").not_empty().by_default("the first");
}

}  // namespace mpindex
