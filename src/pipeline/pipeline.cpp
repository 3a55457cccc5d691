#include "pipeline/pipeline.hpp"

#include "pipeline/worker.hpp"

namespace mpindex {
namespace {

/// One rank's roles, and which of them takes each message.
class Pipeline {
public:
    Pipeline(Job& job, const AddOptions& options, Intake* intake)
        : job_(job),
          options_(options),
          intake_(intake),
          split_bytes_(split_bytes_for(options.slice_size)),
          exchange_(job.ranks, job.memory.messages()),
          collector_(job,
                     [this](MergeTask task) { exchange_.update([&] { mail_.merges.push_back(std::move(task)); }); }),
          disk_(exchange_) {}

    void run() {
        const std::stop_callback cancel(job_.options.stop, [&] { exchange_.guard([] { throw Cancelled(); }); });
        if (intake_ != nullptr) exchange_.guard([&] { start_master(); });
        exchange_.run(
            [&](int from, Bytes bytes) {
                Message message = decode(bytes);
                std::visit([&](auto& each) { take(std::move(each), {from, bytes}); }, message);
            },
            [&] {
                Worker(job_, options_, split_bytes_, exchange_, mail_, disk_).run();
                job_.timeline.enter(Activity::write);
                disk_.wait_for(0);
                job_.timeline.enter(Activity::wait);
            });
        job_.counters.bytes_sent = exchange_.bytes_sent();
        job_.counters.bytes_received = exchange_.bytes_received();
        job_.counters.bytes_spilled = collector_.spilled_bytes();
        if (!master_) return;
        job_.summary.text_bytes = master_->progress().text_bytes;
        const std::size_t first_new = job_.manifest.slices.size();
        intake_->finish(job_, master_->first_complaint());
        job_.folder().spend(std::span(job_.manifest.slices).subspan(first_new));
    }

private:
    void start_master() {
        const auto ranks = static_cast<std::uint32_t>(job_.ranks.size());
        const MasterOptions options{job_.ranks.size(),
                                    options_.inverters > 0 ? std::min(options_.inverters, ranks) : ranks, split_bytes_,
                                    options_.max_errors};
        const InputPlan& plan = intake_->plan();
        const auto send = [this, &plan](int rank, Message message) {
            if (auto* const stream = std::get_if<ReadStream>(&message)) stream->unit = plan.unit(stream->begin.unit);
            if (auto* const split = std::get_if<ParseUnits>(&message)) {
                for (auto unit = split->bounds.begin.unit; unit < split->bounds.end.unit; ++unit)
                    split->units.push_back(plan.unit(unit));
            }
            exchange_.send(rank, encode(message));
        };
        master_ = std::make_unique<Master>(plan.summaries(), intake_->schedule(), options, send,
                                           [this](FinishedSlice slice) { publish(std::move(slice)); });
        report_reading();
    }

    /// Slices that finish while the disk is busy are published together.
    void publish(FinishedSlice slice) {
        const std::lock_guard lock(unpublished_mutex_);
        unpublished_.push_back(std::move(slice));
        if (unpublished_.size() == 1) disk_.add([this] { intake_->publish(job_, take_unpublished()); });
    }

    std::vector<FinishedSlice> take_unpublished() {
        const std::lock_guard lock(unpublished_mutex_);
        return std::exchange(unpublished_, {});
    }

    void report_reading() {
        const Progress& read = job_.meter.progress = master_->progress();
        job_.meter.report("reading", read.bytes_done, read.bytes_total);
    }

    // An overload for each message, so that a new one does not compile until it has its own.

    struct Delivery {
        int from;
        Bytes& body;
    };

    void take(Ready ready, Delivery) { master_->take(ready); }
    void take(SegmentDone segment, Delivery) { master_->take(segment); }
    void take(SplitDone split, Delivery delivery) {
        master_->take(delivery.from, std::move(split));
        report_reading();
    }

    void take(ParcelLabel label, Delivery delivery) { collector_.take(label, delivery.body.view()); }
    void take(SliceClosed slice, Delivery) { collector_.take(std::move(slice)); }

    void take(ParseUnits order, Delivery) {
        exchange_.update([&] { mail_.units = std::move(order); });
    }
    void take(ReadStream order, Delivery) {
        exchange_.update([&] { mail_.stream = std::move(order); });
    }
    void take(SplitNumbered numbered, Delivery) {
        exchange_.update([&] { mail_.numbered.push_back(numbered); });
    }
    void take(AllDone, Delivery) {
        exchange_.update([&] { mail_.all_done = true; });
    }
    void take(ForwardedGrain grain, Delivery delivery) {
        exchange_.update([&] { mail_.grains[grain.position] = {grain, std::move(delivery.body)}; });
    }
    void take(LendRank lent, Delivery) {
        bool is_late = false;
        exchange_.update([&] {
            is_late = mail_.ended_streams.contains(lent.stream);
            if (!is_late) mail_.helpers.push_back(lent);
        });
        if (is_late) exchange_.send(0, encode(Ready{lent.helper, lent.stream}));
    }

    Job& job_;
    const AddOptions& options_;
    Intake* intake_;
    std::uint64_t split_bytes_;
    Exchange exchange_;
    Mailbox mail_;
    RunCollector collector_;
    std::unique_ptr<Master> master_;
    std::mutex unpublished_mutex_;
    std::vector<FinishedSlice> unpublished_;
    Background disk_;  // last, so that its chores end while all they use is there
};

}  // namespace

void run_pipeline(Job& job, const AddOptions& options, Intake* intake) {
    Pipeline(job, options, intake).run();
}

}  // namespace mpindex
