#include <catch2/catch.hpp>
#include <cerrno>
#include <cmath>
#include <deque>

#include "input/arrow_interface.hpp"
#include "mpindex/error.hpp"
#include "mpindex/records.hpp"

using namespace mpindex;

namespace {

/// A column laid out by hand, as Arrow's specification has it. An empty buffer is absent.
struct ArrowColumn {
    const char* name;
    const char* format;
    std::vector<std::string> buffers;
    std::vector<ArrowColumn> children;
    std::int64_t offset = 0;
    bool has_dictionary = false;  ///< which is then its child
};

template <class T>
std::string packed(std::initializer_list<T> values) {
    return {reinterpret_cast<const char*>(values.begin()), values.size() * sizeof(T)};
}

/// Gives its table `batches` times, and then ends or fails.
class ArrowTable {
public:
    ArrowTable(std::vector<ArrowColumn> columns, std::int64_t rows) : table_{"", "+s", {""}, std::move(columns)} {
        lay_out(table_);
        nodes_.front().array.length = rows;
        stream.private_data = this;
        stream.get_schema = [](ArrowArrayStream* self, ArrowSchema* schema) {
            *schema = of(self).nodes_.front().schema;
            schema->release = [](ArrowSchema* used) { ++of(used).releases, used->release = nullptr; };
            schema->private_data = self->private_data;
            return 0;
        };
        stream.get_next = [](ArrowArrayStream* self, ArrowArray* batch) {
            *batch = {};
            if (of(self).batches-- == 0) return of(self).last_status;
            *batch = of(self).nodes_.front().array;
            batch->release = [](ArrowArray* used) { ++of(used).releases, used->release = nullptr; };
            batch->private_data = self->private_data;
            return 0;
        };
        stream.get_last_error = [](ArrowArrayStream*) { return "the line is down"; };
        stream.release = [](ArrowArrayStream* used) { ++of(used).releases, used->release = nullptr; };
    }

    [[nodiscard]] std::string lines() {
        const RecordSource source = arrow_records(&stream);
        std::string all;
        RecordWriter writer;
        for (bool has_more = true; has_more; writer.clear()) {
            has_more = source(writer);
            all += writer.lines();
        }
        return all;
    }

    ArrowArrayStream stream{};
    int batches = 1;
    int last_status = 0;
    int releases = 0;

private:
    struct Node {
        ArrowSchema schema{};
        ArrowArray array{};
        std::vector<const void*> buffers;
        std::vector<ArrowSchema*> schemas;
        std::vector<ArrowArray*> arrays;
    };

    static ArrowTable& of(auto* part) { return *static_cast<ArrowTable*>(part->private_data); }

    Node& lay_out(const ArrowColumn& column) {
        Node& node = nodes_.emplace_back();
        for (const std::string& buffer : column.buffers)
            node.buffers.push_back(buffer.empty() ? nullptr : buffer.data());
        for (const ArrowColumn& child : column.children) {
            Node& inner = lay_out(child);
            (column.has_dictionary ? node.schema.dictionary : node.schemas.emplace_back()) = &inner.schema;
            (column.has_dictionary ? node.array.dictionary : node.arrays.emplace_back()) = &inner.array;
        }
        node.schema = {column.format,       column.name,           nullptr, 0, std::ssize(node.schemas),
                       node.schemas.data(), node.schema.dictionary};
        node.array = {0,
                      -1,
                      column.offset,
                      std::ssize(node.buffers),
                      std::ssize(node.arrays),
                      node.buffers.data(),
                      node.arrays.data(),
                      node.array.dictionary};
        return node;
    }

    ArrowColumn table_;
    std::deque<Node> nodes_;
};

const ArrowColumn arrow_words{"word", "u", {"", packed<std::int32_t>({0, 3, 8, 12}), "owlotter\"ox\""}};

}  // namespace

TEST_CASE("each Arrow type becomes its JSON value", "[arrow]") {
    using Ints = std::initializer_list<std::int32_t>;
    const auto [column, first, second] = GENERATE(table<ArrowColumn, std::string, std::string>({
        {{"c", "u", {"\x02", arrow_words.buffers[1], arrow_words.buffers[2]}}, "null", R"("otter")"},
        {{"c", "U", {"", packed<std::int64_t>({0, 1, 1, 3}), "abc"}, {}, 1}, R"("")", R"("bc")"},
        {{"c",
          "vu",
          {"", packed(Ints{3}) + "owl         " + packed(Ints{13}) + "thir" + packed(Ints{0, 2}), "..thirteen more"}},
         R"("owl")",
         R"("thirteen more")"},
        {{"c", "n", {}}, "null", "null"},
        {{"c", "b", {"", "\x04"}, {}, 1}, "false", "true"},
        {{"c", "c", {"", "\xFF\x01"}}, "-1", "1"},
        {{"c", "L", {"", packed<std::uint64_t>({0, UINT64_MAX})}}, "0", "18446744073709551615"},
        {{"c", "f", {"", packed({0.1F, NAN})}}, "0.1", "null"},
        {{"c", "d:5,2", {"", packed<std::int64_t>({-5, -1, 12345, 0})}}, "-0.05", "123.45"},
        {{"c", "tdD", {"", packed(Ints{-1, 19875})}}, R"("1969-12-31")", R"("2024-06-01")"},
        {{"c", "tsn:UTC", {"", packed<std::int64_t>({-1, 1500000000})}},
         R"("1969-12-31T23:59:59.999999Z")",
         R"("1970-01-01T00:00:01.5Z")"},
        {{"c", "c", {"", packed<char>({2, 0})}, {arrow_words}, 0, true}, R"("\"ox\"")", R"("owl")"},
        {{"c", "+l", {"", packed(Ints{0, 0, 2})}, {arrow_words}}, "[]", R"(["owl","otter"])"},
        {{"c", "+w:1", {""}, {arrow_words}, 1}, R"(["otter"])", R"(["\"ox\""])"},
        {{"c", "+s", {"\x02"}, {arrow_words}, 1}, R"({"word":"otter"})", "null"},
        {{"c",
          "+m",
          {"", packed(Ints{0, 2, 2})},
          {{"entries", "+s", {""}, {arrow_words, {"value", "i", {"", packed(Ints{7, 8})}}}}}},
         R"({"owl":7,"otter":8})",
         "{}"},
    }));
    CAPTURE(column.format);
    CHECK(ArrowTable({column}, 2).lines() == "{\"c\":" + first + "}\n{\"c\":" + second + "}\n");
}

TEST_CASE("an Arrow stream is read once and released, and its failure is no end", "[arrow]") {
    ArrowTable whole({arrow_words}, 1);
    whole.batches = 2;
    CHECK(whole.lines() == "{\"word\":\"owl\"}\n{\"word\":\"owl\"}\n");
    CHECK(whole.releases == 4);
    CHECK_THROWS_AS(whole.lines(), UsageError);

    ArrowTable broken({arrow_words}, 1);
    broken.last_status = EIO;
    CHECK_THROWS_WITH(broken.lines(), "the Arrow stream failed: the line is down");
    CHECK(broken.releases == 3);

    ArrowTable odd({{"outer", "+s", {""}, {{"span", "tiM", {"", ""}}}}}, 1);
    CHECK_THROWS_WITH(odd.lines(), Catch::Contains("the column \"outer.span\" has a type that cannot be read"));
    CHECK(odd.releases == 2);
}
