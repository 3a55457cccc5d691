#include "mpindex/term_counts.hpp"

#include <algorithm>

#include "index/postings_cursor.hpp"
#include "index/vocabulary.hpp"
#include "search/index_state.hpp"
#include "search/text_terms.hpp"

namespace mpindex {
namespace {

DocumentVector vector_from_postings(const IndexReader& index, DocumentAddress address, std::uint32_t field) {
    DocumentVector vector;
    PageReleaser pages(index);
    for (Vocabulary terms(index, {field}); terms.next();) {
        for (const Vocabulary::Entry& entry : terms.entries()) {
            constexpr std::uint64_t usual_bytes_read = 64;
            pages.note_read(usual_bytes_read);
            if (entry.slice != address.slice) continue;
            PostingsCursor cursor(entry.info);
            if (const std::optional<std::uint32_t> place = cursor.place_of(address.document)) {
                vector.emplace_back(terms.term(), cursor.frequency(*place));
            }
        }
    }
    return vector;
}

}  // namespace

TermCounts count_term(const Index& index, std::string_view term, std::string_view field) {
    const std::uint32_t number = index.state().field_with_terms(field);
    TermCounts counts{term};
    trapped([&] {
        for (const SliceReader& slice : index.state().reader.slices()) {
            const ListCounts live =
                slice.deleted().remembered_live_counts(slice.find_term(term, number).value_or(TermInfo{}));
            counts.documents += live.documents;
            counts.occurrences += live.occurrences;
        }
    });
    return counts;
}

DocumentVector document_vector(const Index& index, DocumentNumber document, std::string_view field) {
    const IndexSettings& settings = index.settings();
    const std::uint32_t number = index.state().field_with_terms(field);
    Index::State& state = index.state();
    if (!settings.store || settings.schema[number].kind != FieldKind::text) {
        return trapped([&] { return vector_from_postings(state.reader, state.address_of(document), number); });
    }
    const std::vector<FieldValues> fields = index.fields(document);
    TermFrequencies frequencies;
    state.with_workspace([&](Workspace& workspace) {
        for (const std::string& text : fields[number].values) add_terms_of(text, workspace.analyzer, frequencies);
    });
    DocumentVector vector;
    for (const auto& [term, frequency] : frequencies) {
        vector.emplace_back(term, settings.postings == PostingsLevel::docs ? 1 : frequency);
    }
    std::ranges::sort(vector);
    return vector;
}

}  // namespace mpindex
