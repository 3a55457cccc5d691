#include "base/column_value.hpp"
#include "index/index_reader.hpp"
#include "invert/segment_builder.hpp"
#include "invert/split_inverter.hpp"
#include "oracle/corpus.hpp"

using namespace mpindex;

namespace {

struct Inverted {
    std::vector<SegmentInfo> segments;
    Counts counts;
    std::uint32_t flushes = 0;
};

void add_record(SplitInverter& inverter, const test::Record& record, std::uint64_t number, const Schema& schema) {
    const std::array<std::string_view, 2> texts{record.title, record.text};
    const std::array<std::uint32_t, 2> field_ends{1, 2};
    std::vector<KeywordValue> keywords;
    if (!record.language.empty()) keywords.push_back({0, record.language});
    for (const std::string& tag : record.tags) keywords.push_back({1, tag});
    const std::array numbers{record.score.transform(column_value).value_or(no_value), record.time.value_or(no_value)};
    std::vector<TermWeight> weights;
    if (record.vector) {
        for (const auto& [term, weight] : *record.vector) weights.push_back({term, weight + 1});
    }
    inverter.add(record.id, "source", number,
                 {texts, std::span(field_ends).first(schema.texts() > 1 ? 2 : 0), keywords,
                  std::span(numbers).first(schema.numbers()), weights, record.text});
}

/// Inverts a corpus as one split into two ranges, with that much memory for each stage.
Inverted invert(const test::Corpus& corpus, const IndexSettings& settings, std::uint64_t parse_bytes,
                std::uint64_t merge_bytes) {
    const test::TempDir dir;
    BlobStore store(merge_bytes, dir.path());
    std::vector<std::vector<PlacedParcel>> parcels(2);
    SplitInverter inverter(settings, parse_bytes);
    inverter.begin_split(2, [&](std::uint32_t range, std::uint32_t first_document, const Bytes& parcel) {
        parcels[range].push_back({store.keep(parcel.view()), 0, first_document});
    });
    for (std::size_t i = 0; i < corpus.size(); ++i) {
        if (i % 500 == 0) inverter.begin_grain(i / 500, {});
        add_record(inverter, corpus[i], i + 1, settings.schema);
        if (i % 97 == 0) inverter.skip({0, i + 1, 0, "source", "reason", "cause"});
    }
    const InvertedSplit split = inverter.finish_split();
    Inverted result{{}, split.counts, split.flushes};
    for (std::vector<PlacedParcel>& range : parcels) {
        File file = File::scratch(dir.path());
        result.segments.push_back(build_segment(file, std::move(range), settings, {merge_bytes, dir.path()}));
    }
    return result;
}

}  // namespace

TEST_CASE("many flushes, spilled runs and several merge passes give the segments of one flush", "[invert]") {
    const unsigned round = GENERATE(range(0U, 9U));
    test::Random random(round);
    const auto shape = static_cast<test::Shape>(round % 3);
    const test::Corpus corpus = test::random_corpus(random, shape, 8000);
    IndexSettings settings{make_analyzer_settings(random.one_in(2) ? "standard" : "english"),
                           static_cast<PostingsLevel>(random.below(3)), random.one_in(2)};
    settings.store_records = settings.store && random.one_in(2);
    settings.schema = schema_of(test::keys_of(shape));
    if (shape == test::Shape::weights) settings.postings = PostingsLevel::freqs;
    const Inverted roomy = invert(corpus, settings, 1 << 28, 1 << 28);
    const Inverted tight = invert(corpus, settings, shape == test::Shape::flat ? 1 << 20 : 2 << 20, 1 << 16);
    CHECK(roomy.flushes == 1);
    CHECK(tight.flushes > 4);
    CHECK(tight.segments == roomy.segments);
    CHECK(tight.counts == roomy.counts);
}
