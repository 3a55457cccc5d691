#pragma once

// Queries are evaluated a window of documents at a time. Each call handles an array, so the inner loops have few
// branches and the virtual calls cost nothing. A `floor` is the score below which the caller has no use for a match.

#include <cstdint>
#include <limits>
#include <span>

#include "base/buffer.hpp"
#include "index/format.hpp"

namespace mpindex {

inline constexpr double no_floor = -std::numeric_limits<double>::infinity();

/// The documents [begin, end) of a slice.
struct DocumentWindow {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
};

/// Ascending documents, each with a score.
struct Matches {
    Buffer<std::uint32_t> documents;
    Buffer<double> scores;

    [[nodiscard]] std::size_t size() const { return documents.size(); }
    [[nodiscard]] bool empty() const { return documents.empty(); }
    void resize(std::size_t size) {
        documents.resize(size);
        scores.resize(size);
    }
    void push_back(std::uint32_t document, double score) {
        documents.push_back(document);
        scores.push_back(score);
    }

    /// Keeps the matches for whose index `keep` is true. It is asked in order, before that match is moved.
    template <class Keep>
    void keep_if(Keep keep) {
        std::size_t kept = 0;
        for (std::size_t i = 0, count = size(); i < count; ++i) {
            const bool wanted = keep(i);
            documents[kept] = documents[i];
            scores[kept] = scores[i];
            kept += wanted;
        }
        resize(kept);
    }

    void keep_from(double floor) {
        std::uint32_t* const numbers = documents.data();
        double* const values = scores.data();
        std::size_t kept = 0;
        for (std::size_t i = 0, count = size(); i < count; ++i) {
            const double score = values[i];
            numbers[kept] = numbers[i];
            values[kept] = score;
            kept += score >= floor;
        }
        resize(kept);
    }
};

/// Matches among some candidates. `documents` holds their indexes in the candidates.
struct Found : Matches {
    /// Turns documents, all of which are candidates, into such indexes.
    void index_by(const Matches& candidates) {
        std::uint32_t index = 0;
        for (std::uint32_t& document : documents) {
            while (candidates.documents[index] != document) ++index;
            document = index;
        }
    }
};

/// Finds and scores the matches of a query, or of a part of one, in one slice; deleted documents match too.
/// Calls move forward through the slice, and each window has at most one `collect` or `probe`.
/// A floor may be given only if the model has bounds.
class Matcher {
public:
    virtual ~Matcher() = default;

    /// Lets the calls start from the beginning of the slice again.
    virtual void restart() = 0;

    /// The slice has no more matches than this.
    [[nodiscard]] virtual std::uint64_t most_matches() const = 0;

    /// No match in the slice scores more.
    [[nodiscard]] virtual double highest() const = 0;

    /// No match in the window scores more.
    [[nodiscard]] virtual double bound(DocumentWindow window) = 0;

    /// No match from `document` on that reaches the floor comes earlier than this; `no_document` if none is left.
    [[nodiscard]] virtual std::uint32_t first_from(std::uint32_t document, double floor) = 0;

    /// Sets `out` to the matches in the window that reach the floor.
    virtual void collect(DocumentWindow window, double floor, Matches& out) = 0;

    /// Sets `out` to the candidates that match, with this matcher's scores. It may leave out those for which that and
    /// the candidate's own score do not reach the floor together. There must be a candidate.
    virtual void probe(const Matches& candidates, double floor, Found& out) = 0;
};

}  // namespace mpindex
