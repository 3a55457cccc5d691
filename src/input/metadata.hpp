#pragma once

#include <memory>
#include <span>
#include <vector>

#include "base/content.hpp"
#include "input/formats/draft.hpp"
#include "input/slots.hpp"

namespace mpindex {

class WeightParser;

/// One record's keywords, numbers, dates and weights. A value of the wrong type throws BadInput, naming its key.
class Metadata {
public:
    Metadata();
    ~Metadata();

    /// A table's cells may have spaces around their values.
    void begin_piece(const InputOptions& options, bool trims);

    void clear() {
        keywords_.clear();
        weights_.clear();
        weight_sum_ = 0;
    }

    /// Takes the values of these slots, and counts their bytes.
    void take(std::span<Slot> slots, Draft& draft);

    /// `number` is as JSON writes it.
    void add_weight(std::string_view term, std::string_view number);

    [[nodiscard]] std::span<const KeywordValue> keywords() const { return keywords_; }
    [[nodiscard]] std::span<const std::int64_t> numbers() const { return numbers_; }
    [[nodiscard]] std::span<const TermWeight> weights() const { return weights_; }

private:
    void take_keywords(const Slot& slot);
    [[nodiscard]] std::int64_t number_in(const Slot& slot) const;
    void take_weights(std::span<Slot> slots, Draft& draft);
    [[nodiscard]] double scaled_weight(std::string_view term, std::string_view number) const;
    [[nodiscard]] std::string_view text_of(const KeyValue& value) const;

    bool trims_ = false;
    double scale_ = 0;
    std::string vector_key_;
    std::vector<KeywordValue> keywords_;
    std::vector<std::int64_t> numbers_;
    std::vector<TermWeight> weights_;
    std::uint64_t weight_sum_ = 0;
    std::unique_ptr<WeightParser> weight_parser_;
};

}  // namespace mpindex
