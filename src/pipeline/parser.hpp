#pragma once

#include "comm/exchange.hpp"
#include "invert/split_inverter.hpp"
#include "pipeline/job.hpp"

namespace mpindex {

/// The parser role: turns the grains of one split after another into parcels, and sends them to their inverters.
class Parser : private DocumentSink {
public:
    Parser(Job& job, const AddOptions& options, Exchange& exchange);

    void begin_split(const SliceTarget& slice, Position begin);

    /// Comes before the grains of each unit that the split holds whole.
    void begin_unit(std::uint64_t unit, UnitKind kind);
    void parse(Grain& grain, Position position);

    /// Whether a record of this split stops the job, so that the rest need not be read.
    [[nodiscard]] bool is_stopped() const { return done_.complaint.stops_job; }

    /// Sends what is left, and reports to the master.
    void finish_split(const SplitBounds& bounds);

    /// Sends the ids that waited for the numbers of their records.
    void take(const SplitNumbered& numbered);

    /// Between splits, gives back the memory that a merge is about to need.
    void release_memory();

private:
    struct Waiting {
        DeferredIds ids;
        SliceTarget slice;
        std::uint32_t next_parcel = 0;
    };

    void document(const Document& document) override;
    void skip(const Place& place, SkipReason reason, std::string_view cause) override;
    void tally(std::string_view what, std::uint64_t count) override;

    void complain(const Place& place, std::string cause, bool stops_job);
    [[nodiscard]] ParcelSink parcel_sink(const SliceTarget& slice, Position split, std::uint32_t first_parcel);

    Job& job_;
    const AddOptions& options_;
    Exchange& exchange_;
    GrainParser records_;
    std::unique_ptr<SplitInverter> inverter_;
    SplitDone done_;
    GrainOrigin origin_;
    bool is_byte_range_ = false;
    std::map<Position, Waiting> waiting_;
};

}  // namespace mpindex
