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
        inverter.add(corpus[i].id, "source", i + 1, std::array<std::string_view, 2>{corpus[i].title, corpus[i].text});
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
    test::Random random(GENERATE(range(0U, 6U)));
    const test::Corpus corpus = test::random_corpus(random, 8000);
    const IndexSettings settings{make_analyzer_settings(random.one_in(2) ? "standard" : "english"),
                                 static_cast<PostingsLevel>(random.below(3)), random.one_in(2)};
    const Inverted roomy = invert(corpus, settings, 1 << 28, 1 << 28);
    const Inverted tight = invert(corpus, settings, 1 << 20, 1 << 16);
    CHECK(roomy.flushes == 1);
    CHECK(tight.flushes > 4);
    CHECK(tight.segments == roomy.segments);
    CHECK(tight.counts == roomy.counts);
}
