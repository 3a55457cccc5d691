#include "input/formats/json.hpp"

#include <fmt/core.h>
#include <simdjson.h>

#include <charconv>

#include "base/text.hpp"
#include "input/field_names.hpp"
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

}  // namespace

// Here so that simdjson.h is compiled once.
bool is_valid_utf8(std::string_view text) {
    return simdjson::validate_utf8(text.data(), text.size());
}

/// Records of one file nearly always have the same keys, so what each key means is remembered by its position.
class JsonParser::Walker {
public:
    explicit Walker(const InputOptions& options) : options_(options) {}

    void parse(std::string_view record, Draft& draft) {
        record = ascii::trim(ascii::without_bom(draft.convert(record)));
        if (!record.starts_with('{')) throw fault_of(Frame::not_json_object);
        simdjson::error_code error = walk(record);
        if (error != simdjson::SUCCESS) {
            Bytes& repaired = draft.scratch();
            repaired.append(draft.validate(record));
            const std::uint64_t replaced = replace_lone_surrogates(repaired);
            error = walk(repaired.view());
            if (error == simdjson::MEMALLOC) throw std::bad_alloc();
            if (error != simdjson::SUCCESS) {
                throw BadInput(reasons::malformed, fmt::format("not valid JSON: {}", describe_json_error(error)));
            }
            add_tally(draft.tallies, tallies::replaced, replaced);
        }
        fill(draft);
    }

private:
    enum class Use : std::uint8_t { none, value, parent };
    enum class Shape : std::uint8_t { scalar, null, array, object };

    struct Member {
        Use use = Use::none;
        Shape shape = Shape::scalar;
        std::size_t first_value = 0;
        std::size_t end_value = 0;
    };

    simdjson::error_code walk(std::string_view record) {
        constexpr std::size_t kept_bytes = 4 << 20;
        if (parser_.capacity() > std::max(kept_bytes, record.size())) parser_ = ondemand::parser();
        seen_ = 0;
        values_.clear();
        ondemand::document document;
        ondemand::object object;
        SIMDJSON_TRY(parser_.iterate(record.data(), record.size(), record.size() + buffer_padding).get(document));
        SIMDJSON_TRY(document.get_object().get(object));
        SIMDJSON_TRY(walk_object(object, {}));
        if (document.current_location().error() == simdjson::SUCCESS) {
            throw BadInput(reasons::malformed,
                           "more follows the JSON object on its line; put each on a line of its own");
        }
        return simdjson::SUCCESS;
    }

    simdjson::error_code walk_object(ondemand::object& object, const std::string& prefix) {
        for (auto result : object) {
            ondemand::field field;
            std::string_view key;
            ondemand::json_type type{};
            SIMDJSON_TRY(std::move(result).get(field));
            SIMDJSON_TRY(field.unescaped_key().get(key));
            const std::size_t number = prefix.empty() ? note_key(key) : note_key(prefix + std::string(key));
            if (members_[number].use == Use::none) continue;
            if (members_[number].use == Use::value) {
                Member& member = members_[number];
                member.shape = Shape::scalar;
                member.first_value = values_.size();
                SIMDJSON_TRY(collect(field.value(), member, 0));
                member.end_value = values_.size();
            } else if (field.value().type().get(type) == simdjson::SUCCESS && type == ondemand::json_type::object) {
                ondemand::object inner;
                SIMDJSON_TRY(field.value().get_object().get(inner));
                SIMDJSON_TRY(walk_object(inner, names_[number] + '.'));
            }
        }
        return simdjson::SUCCESS;
    }

    std::size_t note_key(std::string_view name) {
        if (seen_ >= names_.size() || names_[seen_] != name) {
            check_field_count(seen_ + 1);
            forget_from(seen_);
            names_.emplace_back(name);
            const bool is_wanted = is_id_name(name, options_) || is_text_name(name, options_);
            members_.push_back({is_wanted ? Use::value : is_parent(names_.back() + '.') ? Use::parent : Use::none});
        }
        return seen_++;
    }

    void forget_from(std::size_t count) {
        names_.resize(count);
        members_.resize(count);
        columns_.reset();
    }

    [[nodiscard]] bool is_parent(std::string_view prefix) const {
        const auto is_child = [&](const std::string& name) { return ascii::starts(name, prefix); };
        return is_child(options_.id_field) ||
               std::any_of(options_.text_fields.begin(), options_.text_fields.end(), is_child);
    }

    simdjson::error_code collect(ondemand::value value, Member& member, unsigned depth) {
        ondemand::json_type type{};
        // Python writes NaN for a missing value.
        if (value.raw_json_token().starts_with("NaN")) {
            type = ondemand::json_type::null;
        } else {
            SIMDJSON_TRY(value.type().get(type));
        }
        if (type == ondemand::json_type::string) return value.get_string().get(values_.emplace_back());
        if (type == ondemand::json_type::array) return collect_array(value, member, depth + 1);
        if (type == ondemand::json_type::object) {
            member.shape = Shape::object;
            return simdjson::SUCCESS;
        }
        const std::string_view token = ascii::trim(value.raw_json_token());
        if (type == ondemand::json_type::null) {
            member.shape = std::max(member.shape, Shape::null);
            return token == "null" || token == "NaN" ? simdjson::SUCCESS : simdjson::TAPE_ERROR;
        }
        values_.push_back(token);  // as written, so that a long number keeps its digits
        const bool is_number = token.find_first_not_of("0123456789+-.eE") == ascii::npos;
        return is_number || token == "true" || token == "false" ? simdjson::SUCCESS : simdjson::TAPE_ERROR;
    }

    simdjson::error_code collect_array(ondemand::value value, Member& member, unsigned depth) {
        if (depth > max_field_depth) {
            throw BadInput(reasons::too_deep,
                           fmt::format("a field has more than {} levels of arrays", max_field_depth));
        }
        member.shape = std::max(member.shape, Shape::array);
        ondemand::array array;
        SIMDJSON_TRY(value.get_array().get(array));
        for (auto result : array) {
            ondemand::value element;
            SIMDJSON_TRY(result.get(element));
            SIMDJSON_TRY(collect(element, member, depth));
            check_field_count(values_.size());
        }
        return simdjson::SUCCESS;
    }

    void fill(Draft& draft) {
        if (seen_ < names_.size()) forget_from(seen_);
        if (!columns_) columns_ = choose_columns(names_, FieldKind::key, options_);
        if (draft.report != nullptr) *draft.report = FieldReport::of(names_, *columns_);
        if (columns_->id != Columns::none) {
            const Member& member = members_[columns_->id];
            if (member.shape != Shape::scalar) {
                throw BadInput(reasons::bad_id,
                               fmt::format("'{}' is not a string or a number; name the id with --id-field",
                                           printable(names_[columns_->id])));
            }
            draft.id = values_[member.first_value];
        }
        for (const std::uint32_t column : columns_->text) {
            const Member& member = members_[column];
            if (member.shape == Shape::object) {
                throw BadInput(reasons::no_text, fmt::format("'{0}' holds an object, not text; name a key in it with "
                                                             "--text-field {0}.KEY",
                                                             printable(names_[column])));
            }
            for (std::size_t i = member.first_value; i < member.end_value; ++i) draft.fields.push_back(values_[i]);
        }
    }

    const InputOptions& options_;
    ondemand::parser parser_;
    std::vector<std::string> names_;
    std::vector<Member> members_;
    std::optional<Columns> columns_;
    std::size_t seen_ = 0;
    std::vector<std::string_view> values_;
};

JsonParser::JsonParser(const InputOptions& options) : walker_(std::make_unique<Walker>(options)) {}

JsonParser::~JsonParser() = default;

void JsonParser::parse(std::string_view record, Draft& draft) {
    walker_->parse(record, draft);
}

}  // namespace mpindex
