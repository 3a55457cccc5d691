#include "input/formats/page_keys.hpp"

#include "input/formats/http.hpp"
#include "input/stream/ascii.hpp"

namespace mpindex {

void fill_header_slots(std::string_view headers, std::string_view url, Mapper& mapper, Draft& draft) {
    // WARC 1.0 shows it in angle brackets, and some crawlers follow that.
    if (url.starts_with('<') && url.ends_with('>')) url = url.substr(1, url.size() - 2);
    for (Slot& slot : mapper.slots()) {
        if (!slot.values.empty()) continue;
        std::optional<std::string_view> value = header_value(headers, slot.name);
        if (ascii::is_one_of(slot.name, {"url", "WARC-Target-URI"}) && !url.empty()) value = url;
        if (!value && ascii::same(slot.name, "date")) value = header_value(headers, "WARC-Date");
        if (value) slot.values.push_back({draft.validate(*value)});
    }
}

void fill_page_slots(Mapper& mapper, Draft& draft, std::size_t kept) {
    const bool has_body = draft.fields.size() > kept + (draft.title.empty() ? 0 : 1);
    const auto offer = [&](std::initializer_list<std::string_view> names, std::string_view text) {
        bool is_indexed = !mapper.gives_text();
        for (Slot& slot : mapper.slots()) {
            if (!slot.values.empty() || !ascii::is_one_of(slot.name, names)) continue;
            slot.values.push_back({text, text.empty() ? ValueType::null : ValueType::text});
            is_indexed |= slot.role == KeyRole::text;
        }
        if (!is_indexed) mapper.pass_over(mapper.key(*names.begin()), text);
    };
    const std::string_view body = has_body ? draft.fields.back() : std::string_view();
    offer({"title"}, draft.title);
    offer({"text", "body", "content", "contents"}, body);
    if (mapper.gives_text()) draft.fields.clear();
}

}  // namespace mpindex
