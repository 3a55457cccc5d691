#include "mpindex/output.hpp"

#include "output/result_file.hpp"

namespace mpindex {

struct Output::State : ResultFile {
    using ResultFile::ResultFile;
};

Output::Output(const std::string& path, const std::string& index, std::span<const std::string> inputs)
    : state_(std::make_unique<State>(path, index, inputs)) {}

Output::~Output() = default;

void Output::write(std::string_view bytes) {
    state_->write(bytes);
}

void Output::flush() {
    state_->flush();
}

void Output::finish() {
    state_->finish();
}

}  // namespace mpindex
