#include "pipeline/pipeline.hpp"

#include "pipeline/damage.hpp"
#include "pipeline/slice_marker.hpp"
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
        if (intake_ != nullptr) exchange_.guard([&] { start_master(); });
        exchange_.run(
            [&](int from, Bytes bytes) {
                Message message = decode(bytes);
                std::visit([&](auto& each) { take(from, each, bytes); }, message);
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
        master_ =
            std::make_unique<Master>(plan.summaries(), intake_->schedule(), options, send, [this](FinishedSlice slice) {
                disk_.add([this, finished = std::move(slice)] { intake_->publish(job_, finished); });
            });
    }

    template <class T>
    void take(int from, T& message, Bytes& body) {
        if constexpr (std::is_same_v<T, Ready> || std::is_same_v<T, SegmentDone>) {
            master_->take(message);
        } else if constexpr (std::is_same_v<T, SplitDone>) {
            master_->take(from, std::move(message));
            Progress progress = master_->progress();
            progress.seconds = job_.timeline.seconds();
            progress.stage = "reading";
            if (options_.on_progress) options_.on_progress(progress);
        } else if constexpr (std::is_same_v<T, ParcelLabel>) {
            collector_.take(message, body.view());
        } else if constexpr (std::is_same_v<T, SliceClosed>) {
            collector_.take(std::move(message));
        } else if constexpr (std::is_same_v<T, LendRank>) {
            bool is_late = false;
            exchange_.update([&] {
                is_late = mail_.ended_streams.contains(message.stream);
                if (!is_late) mail_.helpers.push_back(message);
            });
            if (is_late) exchange_.send(0, encode(Ready{message.helper, message.stream}));
        } else {
            exchange_.update([&] {
                if constexpr (std::is_same_v<T, ParseUnits>) mail_.units = std::move(message);
                if constexpr (std::is_same_v<T, ReadStream>) mail_.stream = std::move(message);
                if constexpr (std::is_same_v<T, SplitNumbered>) mail_.numbered.push_back(message);
                if constexpr (std::is_same_v<T, AllDone>) mail_.all_done = true;
                if constexpr (std::is_same_v<T, ForwardedGrain>)
                    mail_.grains[message.position] = {message, std::move(body)};
            });
        }
    }

    Job& job_;
    const AddOptions& options_;
    Intake* intake_;
    std::uint64_t split_bytes_;
    Exchange exchange_;
    Mailbox mail_;
    RunCollector collector_;
    std::unique_ptr<Master> master_;
    Background disk_;  // last, so that its chores end while all they use is there
};

}  // namespace

void run_pipeline(Job& job, const AddOptions& options, Intake* intake) {
    const auto damage = find_damage(job, job.index, [&] { return marked_slices(job.index); });
    if (intake != nullptr) intake->keep_finished_slices(job, damage);
    Pipeline(job, options, intake).run();
}

}  // namespace mpindex
