#include "input/formats/xml.hpp"

#include <expat.h>
#include <fmt/core.h>

#include <set>

#include "base/text.hpp"
#include "input/formats/elements.hpp"
#include "input/limits.hpp"
#include "input/stream/ascii.hpp"
#include "input/stream/entities.hpp"

namespace mpindex {
namespace {

constexpr std::size_t max_element_depth = 256;

/// They can stand inside a word, as in H<sub>2</sub>O.
bool is_inline_element(std::string_view name) {
    return ascii::is_one_of(name, {"b", "i", "u", "em", "strong", "sub", "sup", "italic", "bold", "sc"});
}

}  // namespace

/// Reads one record with Expat into its text and a list of its elements.
class XmlParser::Reader {
public:
    Reader() : expat_(XML_ParserCreate("UTF-8"), XML_ParserFree) {
        if (!expat_) throw std::bad_alloc();
    }

    void parse(std::string_view record, Mapper& mapper, Draft& draft) {
        const Dialect& dialect = draft.dialect();
        read(draft.validate(draft.convert(dialect.doctype, dialect.charset)),
             draft.validate(draft.convert(record, dialect.charset)), draft);
        if (dialect.root == XmlRoot::mediawiki && !is_article()) {
            draft.is_document = false;
            return add_tally(draft.tallies, tallies::not_documents);
        }
        match_elements(elements_, text_->view(), mapper);
        if (!mapper.gives_text()) add_all_but_ids(mapper, draft);
    }

private:
    void read(std::string_view doctype, std::string_view record, Draft& draft) {
        text_ = &draft.scratch();
        attributes_ = &draft.scratch();
        most_text_ = std::max<std::uint64_t>(record.size(), largest_record(draft.memory_limit));
        path_ = draft.path;
        elements_.clear();
        open_.clear();
        if (names_.size() > max_element_depth) names_.clear();

        XML_Parser expat = expat_.get();
        XML_ParserReset(expat, "UTF-8");
        XML_SetUserData(expat, this);
        // No DTD is ever loaded, so the entities that one would declare are skipped, and are no errors.
        XML_UseForeignDTD(expat, XML_TRUE);
        XML_SetElementHandler(expat, callback<&Reader::open, const char*, const char**>,
                              callback<&Reader::close, const char*>);
        XML_SetCharacterDataHandler(expat, callback<&Reader::add_text, const char*, int>);
        XML_SetSkippedEntityHandler(expat, callback<&Reader::add_entity, const char*, int>);
        feed(doctype, false);
        feed(record, true);

        body_size_ = text_->size();
        text_->append(attributes_->view());
        for (Element& element : elements_) {
            if (!element.is_attribute) continue;
            element.begin += body_size_;
            element.end += body_size_;
        }
    }

    /// In parts, since Expat copies what it is given.
    void feed(std::string_view text, bool is_last) {
        constexpr std::size_t part_bytes = 1 << 20;
        do {
            const std::string_view part = text.substr(0, part_bytes);
            text.remove_prefix(part.size());
            if (XML_Parse(expat_.get(), part.data(), static_cast<int>(part.size()), is_last && text.empty() ? 1 : 0) ==
                XML_STATUS_OK)
                continue;
            if (failure_) std::rethrow_exception(std::exchange(failure_, {}));
            const XML_Error error = XML_GetErrorCode(expat_.get());
            if (error == XML_ERROR_NO_MEMORY) throw std::bad_alloc();
            throw BadInput(reasons::malformed, fmt::format("not valid XML: {}", XML_ErrorString(error)));
        } while (!text.empty());
    }

    /// No exception may pass through Expat.
    template <auto Handler, class... Arguments>
    static void callback(void* self, Arguments... arguments) {
        auto& reader = *static_cast<Reader*>(self);
        try {
            if (!reader.failure_) (reader.*Handler)(arguments...);
        } catch (...) {
            reader.failure_ = std::current_exception();
            XML_StopParser(reader.expat_.get(), XML_FALSE);
        }
    }

    std::uint32_t add_element(std::string_view name, std::size_t begin, std::size_t end, bool is_attribute) {
        check_field_count(elements_.size() + 1);
        auto kept = names_.find(name);
        if (kept == names_.end()) kept = names_.emplace(name).first;
        elements_.push_back({*kept, open_.back(), begin, end, is_attribute});
        return static_cast<std::uint32_t>(elements_.size() - 1);
    }

    void open(const char* name, const char** attributes) {
        if (open_.size() > max_element_depth) {
            throw BadInput(reasons::too_deep,
                           fmt::format("the record has more than {} levels of elements", max_element_depth));
        }
        part_words(name);
        open_.push_back(open_.empty() ? Element::none : add_element(name, text_->size(), text_->size(), false));
        for (; *attributes != nullptr; attributes += 2) {
            const std::size_t begin = attributes_->size();
            attributes_->append(std::string_view(attributes[1]));
            add_element(attributes[0], begin, attributes_->size(), true);
        }
    }

    void close(const char* name) {
        if (open_.back() != Element::none) elements_[open_.back()].end = text_->size();
        open_.pop_back();
        part_words(name);
    }

    void part_words(std::string_view name) {
        if (!text_->empty() && text_->view().back() != '\n' && !is_inline_element(name)) text_->push_back('\n');
    }

    void add_text(const char* text, int size) {
        text_->append(std::string_view(text, static_cast<std::size_t>(size)));
        if (text_->size() <= most_text_) return;
        // Entities can make far more text than the record has bytes.
        if (text_->size() > max_record_bytes)
            throw BadInput(reasons::too_large, "the record's entities make too much text");
        throw_record_needs_memory(path_, text_->size());
    }

    /// Those of HTML are the ones that DTDs declare, as DBLP's does.
    void add_entity(const char* name, int /*is_parameter*/) {
        const std::string reference = fmt::format("&{};", name);
        char* out = text_->room(2 * reference.size());
        if (decode_entity(reference, out) == reference.size()) {
            text_->set_end(out);
        } else {
            text_->append(std::string_view(reference));
        }
    }

    [[nodiscard]] bool is_article() const {
        return std::ranges::none_of(elements_, [&](const Element& element) {
            const std::string_view content = text_->view().substr(element.begin, element.end - element.begin);
            return element.parent == Element::none &&
                   (element.name == "redirect" || (element.name == "ns" && ascii::trim(content) != "0"));
        });
    }

    void add_all_but_ids(Mapper& mapper, Draft& draft) const {
        const std::string_view body = text_->view().substr(0, body_size_);
        std::vector<std::string_view> ids;
        for (const std::string_view id : mapper.id_values()) {
            if (id.data() < body.end()) ids.push_back(id);
        }
        std::ranges::sort(ids, {}, [](std::string_view id) { return id.data(); });
        ids.push_back(body.substr(body.size()));
        const char* from = body.data();
        for (const std::string_view id : ids) {
            const std::string_view field = ascii::trim({from, std::max(from, id.data())});
            if (!field.empty()) draft.fields.push_back(field);
            from = std::max(from, id.data() + id.size());
        }
    }

    std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> expat_;
    std::exception_ptr failure_;
    std::string_view path_;
    Bytes* text_ = nullptr;  // of the elements, and in the end that of the attributes after it
    Bytes* attributes_ = nullptr;
    std::size_t body_size_ = 0;
    std::uint64_t most_text_ = 0;
    std::vector<Element> elements_;
    std::vector<std::uint32_t> open_;
    std::set<std::string, std::less<>> names_;
};

XmlParser::XmlParser() = default;

XmlParser::~XmlParser() = default;

void XmlParser::parse(std::string_view record, Mapper& mapper, Draft& draft) {
    if (!reader_) reader_ = std::make_unique<Reader>();
    reader_->parse(record, mapper, draft);
}

}  // namespace mpindex
