#pragma once

// What the calls for many queries have in common. A lone rank serialises nothing.

#include <boost/serialization/utility.hpp>
#include <expected>

#include "base/wire.hpp"
#include "comm/task_farm.hpp"
#include "mpindex/index.hpp"
#include "mpindex/lists.hpp"

namespace mpindex {

template <class Archive>
void serialize(Archive& archive, Topic& topic, unsigned /*version*/) {
    auto& [id, text, vector] = topic;
    bool has_vector = vector.has_value();
    archive & id & text & has_vector;
    if (has_vector) archive&(vector ? *vector : vector.emplace());
}

template <class Archive>
void serialize(Archive& archive, ListedQuery& query, unsigned /*version*/) {
    archive& static_cast<Topic&>(query) & query.line & query.is_blank & query.error;
}

MPINDEX_SERIALIZE(Hit, id, score, document)
MPINDEX_SERIALIZE(ListCounts, documents, occurrences)
MPINDEX_SERIALIZE(Expansion, query_factor, terms)

}  // namespace mpindex

namespace mpindex::batch {

/// Runs `make` on the master alone, and returns its result everywhere.
template <class Make>
auto from_master(const Communicator& ranks, Make make) {
    if (ranks.size() == 1) return make();
    return from_wire<decltype(make())>(on_master(ranks, [&] { return to_wire(make()); }));
}

/// The result of `ask`, or why the index refused that query. A failure that is not the query's own is thrown.
template <class Ask>
auto unless_refused(Ask ask) -> std::expected<decltype(ask()), std::string> {
    try {
        return ask();
    } catch (const CorruptFile&) {
        throw;
    } catch (const IoError&) {
        throw;
    } catch (const Cancelled&) {
        throw;
    } catch (const Error& error) {
        return std::unexpected(error.what());
    }
}

}  // namespace mpindex::batch
