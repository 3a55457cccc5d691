#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/buffer.hpp"
#include "mpindex/eval.hpp"

namespace mpindex {

/// One topic's results, in fewer bytes than their lines.
class PackedResults {
public:
    /// Lines must ascend, and an id must hold no zero byte.
    void add(std::string_view id, double score, std::uint64_t line) {
        std::array<char, head_bytes> head;
        store(store(head.data(), score), static_cast<std::uint32_t>(line - last_line_));
        bytes_.append(head.data(), head.size()).append(id) += '\0';
        last_line_ = line;
        ++size_;
    }

    /// Gives back spare room, unless too little was added since the last time to pay for the copy.
    void trim() {
        if (bytes_.size() < 2 * trimmed_bytes_) return;
        bytes_.shrink_to_fit();
        trimmed_bytes_ = bytes_.size();
    }

    [[nodiscard]] std::size_t size() const { return size_; }

    /// Calls `visit(id, score, line)` in the order of adding. The ids last until the next change.
    template <class Visit>
    void for_each(Visit visit) const {
        std::uint64_t line = 0;
        for (const char* at = bytes_.data(); at != bytes_.data() + bytes_.size();) {
            const std::string_view id(at + head_bytes);
            visit(id, load<double>(at), line += load<std::uint32_t>(at + sizeof(double)));
            at += head_bytes + id.size() + 1;
        }
    }

    [[nodiscard]] std::vector<Retrieved> unpack() const {
        std::vector<Retrieved> documents;
        documents.reserve(size_);
        for_each(
            [&](std::string_view id, double score, std::uint64_t) { documents.emplace_back(std::string(id), score); });
        return documents;
    }

private:
    /// The score, and the lines since the last result. The id and a zero follow.
    static constexpr std::size_t head_bytes = sizeof(double) + sizeof(std::uint32_t);

    std::string bytes_;
    std::size_t trimmed_bytes_ = 0;
    std::size_t size_ = 0;
    std::uint64_t last_line_ = 0;
};

/// A Run for those who need one topic at a time.
struct PackedRun {
    std::string tag;
    std::map<std::string, PackedResults, std::less<>> topics;
};

/// As `read_run`.
[[nodiscard]] PackedRun read_packed_run(const std::string& path);

/// As the public `evaluate`.
[[nodiscard]] Evaluation evaluate(const Qrels& qrels, const PackedRun& run, const EvalOptions& options);

}  // namespace mpindex
