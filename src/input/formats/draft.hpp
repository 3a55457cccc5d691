#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "input/dialect.hpp"
#include "input/stream/charset.hpp"
#include "input/tally.hpp"

namespace mpindex {

/// The document that a format's parser is making from one record, and the means to turn its bytes into text.
/// Every view stays valid until `begin`.
class Draft {
public:
    Draft(const InputOptions& input_options, std::uint64_t memory_bytes);

    void begin(const Dialect& dialect, std::string_view file_path);

    /// Converts from --encoding, else from the charset that the record declares. The result is not yet validated.
    [[nodiscard]] std::string_view convert(std::string_view bytes, std::string_view declared = {});

    /// Makes sure that `text` is UTF-8, by replacing what is not or by throwing BadInput.
    [[nodiscard]] std::string_view validate(std::string_view text);

    [[nodiscard]] std::string_view decode(std::string_view bytes) { return validate(convert(bytes)); }

    /// An empty buffer for the rest of this record.
    [[nodiscard]] Bytes& scratch();

    [[nodiscard]] const Dialect& dialect() const { return *dialect_; }

    const InputOptions& options;
    const std::uint64_t memory_limit;

    std::string_view path;
    std::optional<std::string_view> id;  ///< absent if the record is to be named by its place
    std::vector<std::string_view> fields;
    std::string_view title;  ///< of a page, if it has one; it is among the fields too
    bool is_document = true;
    std::vector<Tally> tallies;

private:
    Transcoder* transcoder_for(std::string_view declared);

    const Dialect* dialect_ = nullptr;
    std::unique_ptr<Transcoder> chosen_;
    std::map<std::string, std::unique_ptr<Transcoder>, std::less<>> declared_;
    std::vector<std::unique_ptr<Bytes>> buffers_;
    std::size_t buffers_used_ = 0;
};

}  // namespace mpindex
