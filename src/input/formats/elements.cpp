#include "input/formats/elements.hpp"

#include "input/stream/ascii.hpp"

namespace mpindex {
namespace {

enum class TagMatch : std::uint8_t { none, inner, from_record };

TagMatch match_key(std::span<const Element> elements, std::uint32_t number, std::string_view key) {
    for (; number != Element::none; number = elements[number].parent) {
        const std::string_view name = elements[number].name;
        if (name.empty() || name.size() > key.size() || !ascii::same(key.substr(key.size() - name.size()), name)) break;
        key.remove_suffix(name.size());
        if (key.empty()) return elements[number].parent == Element::none ? TagMatch::from_record : TagMatch::inner;
        if (!key.ends_with('.')) break;
        key.remove_suffix(1);
    }
    return TagMatch::none;
}

std::vector<std::uint32_t> elements_for(const Slot& slot, std::span<const Element> elements) {
    std::vector<std::uint32_t> all;
    std::vector<std::uint32_t> own;
    for (std::uint32_t i = 0; i < elements.size(); ++i) {
        const TagMatch match = match_key(elements, i, slot.name);
        if (match != TagMatch::none) all.push_back(i);
        if (match == TagMatch::from_record) own.push_back(i);
    }
    if (slot.role == KeyRole::text) return all;
    if (own.empty() && !slot.is_guess) own = std::move(all);
    if (slot.role == KeyRole::id && own.size() > 1) own.resize(1);
    return own;
}

struct ElementUse {
    bool is_taken = false;
    std::uint64_t text_fields = 0;  ///< a bit for each that takes it
    bool holds_taken = false;
    std::uint64_t outer_text_fields = 0;
    bool is_covered = false;  ///< by an outer element that is taken or left out as a whole
};

std::string dotted_name(std::span<const Element> elements, const Element& element) {
    const std::string name(element.name);
    return element.parent == Element::none ? name : dotted_name(elements, elements[element.parent]) + '.' + name;
}

}  // namespace

void match_elements(std::span<const Element> elements, std::string_view text, Mapper& mapper) {
    const auto content = [&](const Element& element) {
        return text.substr(element.begin, element.end - element.begin);
    };
    std::vector<ElementUse> uses(elements.size());
    std::vector<std::vector<std::uint32_t>> matches;
    for (const Slot& slot : mapper.slots()) {
        for (const std::uint32_t number : matches.emplace_back(elements_for(slot, elements))) {
            uses[number].is_taken = true;
            if (slot.role == KeyRole::text) uses[number].text_fields |= std::uint64_t{1} << slot.place;
            for (auto outer = elements[number].parent; outer != Element::none; outer = elements[outer].parent) {
                uses[outer].holds_taken = true;
            }
        }
    }
    for (std::size_t i = 0; i < elements.size(); ++i) {
        const Element& element = elements[i];
        ElementUse& use = uses[i];
        if (element.parent != Element::none) {
            const ElementUse& outer = uses[element.parent];
            use.outer_text_fields = element.is_attribute ? 0 : outer.text_fields | outer.outer_text_fields;
            use.is_covered = outer.is_covered || outer.is_taken || !outer.holds_taken;
        }
        if (use.is_taken || use.holds_taken || use.is_covered) continue;
        const bool is_left_out = mapper.gives_text() || element.is_attribute;
        mapper.pass_over(mapper.key(dotted_name(elements, element)), ascii::trim(content(element)),
                         is_left_out ? Passed::text : Passed::in_rest);
    }
    for (std::size_t i = 0; i < matches.size(); ++i) {
        Slot& slot = mapper.slots()[i];
        for (const std::uint32_t number : matches[i]) {
            const bool is_repeat =
                slot.role == KeyRole::text && (uses[number].outer_text_fields >> slot.place & 1) != 0;
            slot.values.push_back(is_repeat ? KeyValue{{}, ValueType::null}
                                            : KeyValue{ascii::trim(content(elements[number]))});
        }
    }
}

}  // namespace mpindex
