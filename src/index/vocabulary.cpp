#include "index/vocabulary.hpp"

namespace mpindex {

bool Vocabulary::Cursor::next() {
    const bool found = std::exchange(started, true) || prefix.empty() ? terms.next() : terms.seek(prefix);
    return found && terms.term().starts_with(prefix) && field_of(terms.term()) <= last_field;
}

Vocabulary::Vocabulary(const IndexReader& index, TermScope scope, std::size_t range, std::size_t ranges)
    : prefix_(key_of(scope.field.value_or(0), scope.prefix)) {
    const std::uint32_t last_field = scope.field.value_or(index.settings().schema.texts() - 1);
    for (const SliceReader& slice : index.slices()) {
        const std::size_t nested = slice.segments().size() / ranges;
        for (const SegmentFile& segment :
             slice.segments() | std::views::drop(range * nested) | std::views::take(nested)) {
            cursors_.push_back({&slice, TermCursor(segment, index.settings().postings), prefix_, last_field});
        }
    }
    merger_.emplace(cursors_);
}

bool Vocabulary::next() {
    TermMerger<Cursor>& merger = *merger_;
    entries_.clear();
    live_ = {};
    while (entries_.empty() && !merger.done()) {
        key_.clear();
        key_.append(merger.top().term());
        do {
            const Cursor& top = merger.top();
            const ListCounts live = top.slice->deleted().live_counts(top.terms.info());
            if (live.documents > 0) entries_.push_back({top.slice, top.terms.info()});
            live_.documents += live.documents;
            live_.occurrences += live.occurrences;
            merger.pop();
        } while (!merger.done() && merger.top().term() == key_.view());
    }
    return !entries_.empty();
}

std::uint64_t count_terms(const IndexReader& index, const Meter* meter) {
    std::uint64_t terms = 0;
    if (index.slices().size() == 1 && index.slices()[0].info().deleted == 0 &&
        index.settings().schema.keywords() == 0) {
        for (const SegmentInfo& segment : index.slices()[0].info().segments) terms += segment.terms;
    } else {
        for (Vocabulary vocabulary(index); vocabulary.next(); ++terms) {
            if (meter != nullptr) meter->check();
        }
    }
    return terms;
}

}  // namespace mpindex
