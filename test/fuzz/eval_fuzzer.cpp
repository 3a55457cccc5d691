// Reads arbitrary bytes as topics, as queries, as judgments and as a run. Besides crashing, it fails if anything but
// Error is thrown, if a topic is not UTF-8, or if a measure is not a number.

#include <fmt/core.h>
#include <sys/mman.h>

#include <cmath>
#include <cstdlib>

#include "base/file.hpp"
#include "input/stream/charset.hpp"
#include "mpindex/eval.hpp"
#include "mpindex/lists.hpp"

using namespace mpindex;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const std::string path = fmt::format("/proc/self/fd/{}", memfd_create("input", 0));
    File::create(path).write({reinterpret_cast<const char*>(data), size});
    const auto unless_refused = [](auto action) {
        try {
            action();
        } catch (const Error&) {
            return;
        }
    };
    const auto check_measures = [](const Qrels& qrels, const Run& run) {
        for (const Measurement& line : evaluate(qrels, run, {.measures = {"all_trec"}, .complete = true}).summary) {
            if (!std::isfinite(line.value)) std::abort();
        }
    };
    unless_refused([&] {
        const auto fields = size % 4 == 0 ? std::vector<std::string>{"title", "desc"} : std::vector<std::string>{};
        for (const Topic& topic : read_topics(path, fields).topics) {
            if (topic.id.empty() || !is_valid_utf8(topic.text)) std::abort();
        }
    });
    unless_refused([&] {
        for_each_query({path}, [](const ListedQuery& query) {
            if (query.id.empty() || query.line == 0) std::abort();
        });
    });
    unless_refused([&] { check_measures(read_qrels(path), {"t", {{"1", {{"a", 2}, {"b", 1}}}}}); });
    unless_refused([&] { check_measures({{"1", {{"a", 2}, {"b", 0}}}}, read_run(path)); });
    return 0;
}
