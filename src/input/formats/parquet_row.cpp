#include "input/formats/parquet_row.hpp"

#include <nlohmann/json.hpp>

namespace mpindex {
namespace {

template <class Visit>
void for_each_parquet_cell(std::string_view row, Visit visit) {
    for (row.remove_prefix(sizeof(std::uint64_t)); !row.empty();) {
        const auto cell = load<ParquetCell>(row.data());
        const std::string_view value = row.substr(sizeof(cell), cell.size);
        row.remove_prefix(sizeof(cell) + value.size());
        visit(cell, value);
    }
}

}  // namespace

void parse_parquet_row(std::string_view row, Mapper& mapper, Draft& draft) {
    for_each_parquet_cell(row, [&](ParquetCell cell, std::string_view value) {
        const Mapper::KeyNumber key = mapper.column(cell.column);
        if (cell.is_unread != 0) {
            mapper.count_unread(key, load<std::uint64_t>(value.data()));
        } else if (mapper.wants(key)) {
            mapper.offer(key, {draft.validate(value), static_cast<ValueType>(cell.type), cell.in_list != 0});
        } else {
            mapper.pass_over(key, value);
        }
    });
}

std::string_view parquet_row_as_json(std::string_view row, Draft& draft) {
    using Object = nlohmann::ordered_json;
    Object object = Object::object();
    for_each_parquet_cell(row, [&](ParquetCell cell, std::string_view text) {
        const auto type = static_cast<ValueType>(cell.type);
        Object value = type == ValueType::null   ? Object()
                       : type == ValueType::text ? Object(draft.validate(text))
                                                 : Object::parse(text);
        Object& member = object[draft.dialect().header[cell.column]];
        if (cell.in_list != 0) {
            member.push_back(std::move(value));
        } else {
            member = std::move(value);
        }
    });
    // A null list, an empty one and a list of one null all travel alike.
    for (Object& member : object) {
        if (member.is_array() && member.size() == 1 && member[0].is_null()) member.clear();
    }
    Bytes& json = draft.scratch();
    json.append(std::string_view(object.dump(-1, ' ', false, Object::error_handler_t::replace)));
    return json.view();
}

}  // namespace mpindex
