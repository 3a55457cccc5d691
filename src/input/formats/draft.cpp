#include "input/formats/draft.hpp"

#include "base/utf8.hpp"
#include "input/skip.hpp"
#include "input/stream/ascii.hpp"

namespace mpindex {

Draft::Draft(const InputOptions& input_options, std::uint64_t memory_bytes)
    : options(input_options), memory_limit(memory_bytes), chosen_(Transcoder::open(options.encoding)) {}

void Draft::begin(const Dialect& dialect, std::string_view file_path) {
    constexpr std::size_t kept_bytes = 4 << 20;
    dialect_ = &dialect;
    path = file_path;
    id.reset();
    fields.clear();
    title = {};
    is_document = true;
    for (; buffers_used_ > 0; --buffers_used_) {
        Bytes& buffer = *buffers_[buffers_used_ - 1];
        if (buffer.capacity() > kept_bytes) buffer = Bytes();
        buffer.clear();
    }
}

Bytes& Draft::scratch() {
    if (buffers_used_ == buffers_.size()) buffers_.push_back(std::make_unique<Bytes>());
    return *buffers_[buffers_used_++];
}

Transcoder* Draft::transcoder_for(std::string_view declared) {
    constexpr std::size_t most_kept = 256;
    if (dialect_->is_utf8) return nullptr;
    if (chosen_ || declared.empty() || ascii::same(declared, "utf-8")) return chosen_.get();
    auto found = declared_.find(declared);
    if (found == declared_.end()) {
        if (declared_.size() >= most_kept) declared_.clear();
        found = declared_.emplace(declared, Transcoder::open_labelled(declared)).first;
    }
    if (!found->second) add_tally(tallies, tallies::unknown_charset);
    return found->second.get();
}

std::string_view Draft::convert(std::string_view bytes, std::string_view declared) {
    Transcoder* transcoder = transcoder_for(declared);
    if (transcoder == nullptr || transcoder->leaves_alone(bytes)) return bytes;
    Bytes& converted = scratch();
    transcoder->convert(bytes, true, converted);
    return converted.view();
}

std::string_view Draft::validate(std::string_view text) {
    constexpr std::size_t short_bytes = 128;  // below which the call costs more than the check
    if ((text.size() <= short_bytes && is_ascii(text)) || is_valid_utf8(text)) return text;
    const Framing framing = dialect_->framing;
    if (!options.replace_invalid.value_or(framing == Framing::trec || framing == Framing::warc)) {
        const std::string expected = !options.encoding.empty()          ? options.encoding
                                     : dialect_->format == Format::html ? "UTF-8 or the charset that it declares"
                                                                        : "UTF-8";
        throw BadInput(reasons::bad_encoding, "the text is not valid " + expected +
                                                  "; name its encoding with --encoding, such as windows-1252, or give "
                                                  "--replace-invalid");
    }
    Bytes& repaired = scratch();
    add_tally(tallies, tallies::replaced, append_repaired(text, repaired));
    return repaired.view();
}

}  // namespace mpindex
