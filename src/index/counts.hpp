#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace mpindex {

/// The unit of `Counts::verbosity`.
inline constexpr std::uint64_t verbosity_scale = 1 << 16;

/// Whether skips for this reason are of files, and not of records.
[[nodiscard]] bool is_about_a_file(std::string_view reason);

/// Of one text field of one document.
struct DocumentStats {
    std::uint32_t length = 0;
    std::uint32_t distinct_terms = 0;
    float cosine_norm = 0;  ///< the root of the sum of (1 + ln frequency)^2

    bool operator==(const DocumentStats&) const = default;
};

/// Totals of one text field.
struct FieldCounts {
    std::uint64_t documents = 0;  ///< those with a term in it
    std::uint64_t tokens = 0;
    std::uint64_t postings = 0;
    std::uint64_t verbosity = 0;

    bool operator==(const FieldCounts&) const = default;

    template <class Archive>
    void serialize(Archive& archive, unsigned /*version*/) {
        archive & documents & tokens & postings & verbosity;
    }
};

/// Totals over documents, and over their text fields.
struct Counts {
    std::uint64_t documents = 0;
    std::uint64_t empty_documents = 0;  ///< those without terms
    std::uint64_t tokens = 0;
    std::uint64_t postings = 0;
    std::uint64_t verbosity = 0;                   ///< the sum of length / distinct terms, each rounded down
    std::uint64_t bad_records = 0;                 ///< the skipped records that were errors
    std::map<std::string, std::uint64_t> skipped;  ///< by reason
    std::map<std::string, std::uint64_t> tallies;  ///< whatever else was counted
    std::vector<FieldCounts> fields;               ///< empty with one text field, or without documents

    void add_document(std::uint32_t length, std::uint32_t distinct_terms) {
        ++documents;
        tokens += length;
        postings += distinct_terms;
        if (length == 0) {
            ++empty_documents;
        } else {
            verbosity += length * verbosity_scale / distinct_terms;
        }
    }
    void add_document(std::span<const DocumentStats> by_field) {
        by_field.size() == 1 ? add_document(by_field[0].length, by_field[0].distinct_terms) : add_fields(by_field);
    }
    [[nodiscard]] FieldCounts of_field(std::uint32_t field) const;

    Counts& operator+=(const Counts& other);

    /// Takes out documents that these counts include. What was skipped or tallied stays.
    void remove_documents(const Counts& some);

    /// Each skip is of a record, or of a file whose records are unknown.
    [[nodiscard]] std::uint64_t skips() const;
    [[nodiscard]] std::uint64_t skipped_files() const;
    [[nodiscard]] std::uint64_t skipped_records() const { return skips() - skipped_files(); }
    bool operator==(const Counts&) const = default;

    template <class Archive>
    void serialize(Archive& archive, unsigned /*version*/) {
        archive & documents & empty_documents & tokens & postings & verbosity & bad_records & skipped & tallies &
            fields;
    }

private:
    void add_fields(std::span<const DocumentStats> by_field);
};

}  // namespace mpindex
