// Searches a small index for arbitrary bytes, in each syntax. Besides crashing, it fails on any error but a QueryError
// that points into the query, if the hits are not as many as the count, or if pruning changes the best of them.

#include <algorithm>
#include <boost/filesystem/operations.hpp>
#include <cstdlib>

#include "base/file.hpp"
#include "mpindex/index.hpp"
#include "mpindex/writing.hpp"

using namespace mpindex;

namespace {

class QueriedFolder {
public:
    QueriedFolder() {
        fs::create_directory(path_);
        BuildOptions options;
        options.inputs = {(path_ / "in.jsonl").string()};
        File::create(options.inputs[0]).write(R"(
{"id":1,"t":"The red foxes","u":"wi-fi 北京大学 แมวกินปลา 3.14 é","k":["a","b c"],"n":1,"d":"2020-01-31"}
{"id":2,"t":"fox","u":"a fox of the red den","k":"a","n":-0.5,"d":"2020-02-01T12:00Z"}
{"id":3,"t":"red red fix","u":"","k":"é"}
{"id":4,"t":"the","u":"b c 1 2","n":2,"d":"1969"}
)");
        options.input.fields = {"t", "u"};
        options.input.keywords = {"k"};
        options.input.numbers = {"n"};
        options.input.dates = {"d"};
        options.stemmer = "porter";
        options.stopwords = "english";
        options.store = true;
        build_index(index(), options);
    }
    ~QueriedFolder() { fs::remove_all(path_); }

    [[nodiscard]] std::string index() const { return (path_ / "index").string(); }

private:
    fs::path path_ = fs::temp_directory_path() / fs::unique_path("mpindex-fuzz-%%%%%%%%");
};

void check_query(const Index& index, const Query& query) {
    const std::vector<Hit> all = index.search(query, {.exhaustive = true});
    if (all.size() != index.count(query).documents) std::abort();
    if (all.empty()) return;
    if (index.search(query, {.k = 1}) != std::vector{all[0]}) std::abort();
    (void)index.snippet(all[0].document, query);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const QueriedFolder folder;
    static const Index index(folder.index());
    const std::string text(reinterpret_cast<const char*>(data), size);
    for (const Query& query : {Query{text}, Query{.text = text, .pretokenized = true}, Query{text, Syntax::phrase},
                               Query{text, Syntax::exact}}) {
        try {
            check_query(index, query);
        } catch (const QueryError& error) {
            if (error.offset() >= std::max<std::size_t>(size, 1)) std::abort();
        }
    }
    return 0;
}
