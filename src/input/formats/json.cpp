#include "input/formats/json.hpp"

#include <fmt/core.h>
#include <simdjson.h>

#include <charconv>

#include "input/formats/faults.hpp"
#include "input/formats/json_weights.hpp"
#include "input/limits.hpp"
#include "input/stream/ascii.hpp"

namespace mpindex {
namespace {

namespace ondemand = simdjson::ondemand;

static_assert(buffer_padding >= simdjson::SIMDJSON_PADDING);

/// The UTF-16 unit of the \uXXXX escape that `text` starts with, or 0.
unsigned escaped_unit(std::string_view text) {
    unsigned unit = 0;
    if (text.size() >= 6 && text.starts_with("\\u")) std::from_chars(text.data() + 2, text.data() + 6, unit, 16);
    return unit;
}

/// simdjson refuses half a surrogate pair, which JavaScript and Python write freely.
std::uint64_t replace_lone_surrogates(Bytes& record) {
    const std::string_view text = record.view();
    std::uint64_t replaced = 0;
    for (std::size_t at = text.find('\\'); at != ascii::npos; at = text.find('\\', at + 2)) {
        const unsigned half = escaped_unit(text.substr(at)) & 0xFC00;
        if (half == 0xD800 && (escaped_unit(text.substr(at + 6)) & 0xFC00) == 0xDC00) {
            at += 6;
        } else if (half == 0xD800 || half == 0xDC00) {
            std::copy_n("fffd", 4, &record[at + 2]);
            ++replaced;
        }
    }
    return replaced;
}

std::string_view describe_json_error(simdjson::error_code error) {
    switch (error) {
        case simdjson::UNCLOSED_STRING:
            return "a string never closes";
        case simdjson::UNESCAPED_CHARS:
            return "a string holds a raw control character, such as a tab or a line end";
        case simdjson::STRING_ERROR:
            return "a string holds a bad escape";
        case simdjson::INCOMPLETE_ARRAY_OR_OBJECT:
            return "the object does not close at the end of the record";
        default:
            return "a comma, colon, quote or bracket is missing or misplaced";
    }
}

simdjson::error_code walk_weights(ondemand::object& object, Metadata& metadata) {
    for (auto result : object) {
        ondemand::field field;
        std::string_view term;
        SIMDJSON_TRY(std::move(result).get(field));
        SIMDJSON_TRY(field.unescaped_key().get(term));
        metadata.add_weight(term, ascii::trim(field.value().raw_json_token()));
    }
    return simdjson::SUCCESS;
}

}  // namespace

class JsonParser::Walker {
public:
    explicit Walker(Mapper& mapper) : mapper_(mapper) {}

    void parse(std::string_view record, Draft& draft) {
        record = ascii::trim(ascii::without_bom(draft.convert(record)));
        if (!record.starts_with('{')) throw fault_of(Frame::not_json_object);
        most_values_ = most_values(draft.memory_limit);
        path_ = draft.path;
        simdjson::error_code error = walk(record);
        if (error != simdjson::SUCCESS) {
            Bytes& repaired = draft.scratch();
            repaired.append(draft.validate(record));
            const std::uint64_t replaced = replace_lone_surrogates(repaired);
            mapper_.begin_record();
            error = walk(repaired.view());
            if (error == simdjson::MEMALLOC) throw std::bad_alloc();
            if (error != simdjson::SUCCESS) {
                throw BadInput(reasons::malformed, fmt::format("not valid JSON: {}", describe_json_error(error)));
            }
            add_tally(draft.tallies, tallies::replaced, replaced);
        }
    }

private:
    using KeyNumber = Mapper::KeyNumber;

    simdjson::error_code walk(std::string_view record) {
        constexpr std::size_t kept_bytes = 4 << 20;
        if (parser_.capacity() > std::max(kept_bytes, record.size())) parser_ = ondemand::parser();
        values_ = 0;
        ondemand::document document;
        ondemand::object object;
        SIMDJSON_TRY(parser_.iterate(record.data(), record.size(), record.size() + buffer_padding).get(document));
        SIMDJSON_TRY(document.get_object().get(object));
        SIMDJSON_TRY(walk_object(object, {}, 0));
        if (document.current_location().error() == simdjson::SUCCESS) {
            throw BadInput(reasons::malformed,
                           "more follows the JSON object on its line; put each on a line of its own");
        }
        return simdjson::SUCCESS;
    }

    /// `lists` is the number of arrays around the object, and `prefix` the dotted name that leads to it.
    simdjson::error_code walk_object(ondemand::object& object, const std::string& prefix, unsigned lists) {
        for (auto result : object) {
            ondemand::field field;
            std::string_view name;
            SIMDJSON_TRY(std::move(result).get(field));
            SIMDJSON_TRY(field.unescaped_key().get(name));
            const KeyNumber key = prefix.empty() ? mapper_.key(name) : mapper_.key(prefix + std::string(name));
            if (mapper_.wants(key) || mapper_.leads_on(key)) {
                SIMDJSON_TRY(walk_value(field.value(), key, lists));
            } else {
                SIMDJSON_TRY(read_as_written(field.value(), name));
                mapper_.pass_over(key, name, Passed::json);
            }
            count_value();
        }
        return simdjson::SUCCESS;
    }

    static simdjson::error_code read_as_written(ondemand::value& value, std::string_view& json) {
        json = value.raw_json_token();
        if (json.starts_with('{') || json.starts_with('[')) return simdjson::to_json_string(value).get(json);
        return simdjson::SUCCESS;
    }

    simdjson::error_code walk_value(ondemand::value& value, KeyNumber key, unsigned lists) {
        KeyValue found{value.raw_json_token(), ValueType::text, lists > 0};
        if (found.text.starts_with('[')) return walk_array(value, key, lists + 1);
        if (found.text.starts_with('{') && mapper_.takes_weights(key) && lists == 0) {
            ondemand::object weights;
            SIMDJSON_TRY(value.get_object().get(weights));
            mapper_.offer(key, {{}, ValueType::object});
            return walk_weights(weights, mapper_.metadata());
        }
        if (found.text.starts_with('{') && mapper_.leads_on(key)) {
            ondemand::object inner;
            SIMDJSON_TRY(value.get_object().get(inner));
            return walk_object(inner, mapper_.name_of_key(key) + '.', lists);
        }
        if (found.text.starts_with('"')) {
            SIMDJSON_TRY(value.get_string().get(found.text));
        } else if (found.text.starts_with('{')) {
            found.type = ValueType::object;
            SIMDJSON_TRY(read_as_written(value, found.text));
        } else {
            found.text = ascii::trim(found.text);  // as written, so that a long number keeps its digits
            // Python writes NaN for a missing value.
            if (found.text == "null" || found.text == "NaN") {
                mapper_.offer_nothing(key);
                return simdjson::SUCCESS;
            }
            found.type = found.text == "true" || found.text == "false" ? ValueType::boolean : ValueType::number;
            if (found.type == ValueType::number && !is_number_token(found.text)) return simdjson::TAPE_ERROR;
        }
        if (mapper_.wants(key)) {
            mapper_.offer(key, found);
        } else {
            mapper_.pass_over(key, found.text);
        }
        return simdjson::SUCCESS;
    }

    static bool is_number_token(std::string_view token) {
        if (token == "Infinity" || token == "-Infinity") return true;  // as Python writes them
        return (token.starts_with('-') || (!token.empty() && ascii::is_digit(token[0]))) &&
               token.find_first_not_of("0123456789+-.eE") == ascii::npos;
    }

    simdjson::error_code walk_array(ondemand::value& value, KeyNumber key, unsigned lists) {
        if (lists > max_field_depth) {
            throw BadInput(reasons::too_deep,
                           fmt::format("a field has more than {} levels of arrays", max_field_depth));
        }
        ondemand::array array;
        SIMDJSON_TRY(value.get_array().get(array));
        const std::size_t before = values_;
        for (auto result : array) {
            ondemand::value element;
            SIMDJSON_TRY(result.get(element));
            SIMDJSON_TRY(walk_value(element, key, lists));
            count_value();
        }
        if (values_ == before) mapper_.offer_nothing(key);
        return simdjson::SUCCESS;
    }

    void count_value() {
        if (++values_ > most_values_) refuse_values(values_, path_);
    }

    Mapper& mapper_;
    ondemand::parser parser_;
    std::size_t values_ = 0;
    std::size_t most_values_ = 0;
    std::string_view path_;
};

JsonParser::JsonParser(Mapper& mapper) : walker_(std::make_unique<Walker>(mapper)) {}

JsonParser::~JsonParser() = default;

void JsonParser::parse(std::string_view record, Draft& draft) {
    walker_->parse(record, draft);
}

struct WeightParser::State {
    ondemand::parser parser;
};

WeightParser::WeightParser() : state_(std::make_unique<State>()) {}

WeightParser::~WeightParser() = default;

bool WeightParser::parse(std::string_view json, Metadata& metadata, Draft& draft) {
    Bytes& padded = draft.scratch();
    padded.append(json);
    ondemand::document document;
    ondemand::object object;
    return state_->parser.iterate(padded.data(), padded.size(), padded.size() + buffer_padding).get(document) ==
               simdjson::SUCCESS &&
           document.get_object().get(object) == simdjson::SUCCESS &&
           walk_weights(object, metadata) == simdjson::SUCCESS &&
           document.current_location().error() != simdjson::SUCCESS;
}

}  // namespace mpindex
