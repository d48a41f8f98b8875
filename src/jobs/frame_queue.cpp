#include "jobs/frame_queue.h"

#include <utility>

#include "core/parallel.h"
#include "jobs/stopwatch.h"
#include "jobs/warnings.h"

namespace halation {

FrameReport& record(const Frame& frame, Dataset& dataset) {
    dataset.exposure = frame.exposure;
    dataset.spp = std::max(dataset.spp, frame.spp), dataset.device_rays += frame.device_rays;
    dataset.ms.prepare += frame.ms.prepare;
    dataset.ms.render += frame.ms.render;
    gather_warnings(frame.warnings, dataset.warnings);
    return dataset.frames.emplace_back(FrameReport{{}, frame.camera, frame.boxes, frame.blank});
}

void record(Saved saved, FrameReport& entry, Dataset& dataset) {
    gather_warnings(saved.warnings, dataset.warnings);
    dataset.files.insert(dataset.files.end(), saved.files.begin(), saved.files.end());
    entry.files = std::move(saved.files);
}

void FrameQueue::serve(const std::function<void()>& draw) {
    std::exception_ptr failure;
    for (const auto& step : {draw, std::function<void()>([this] { hand_over(), collect(); })}) {
        try {
            step();
        } catch (...) {
            if (!failure) failure = std::current_exception();
        }
    }
    if (failure) std::rethrow_exception(failure);
}

void FrameQueue::add(Frame frame) {
    if (strict_) refuse_warnings(frame.warnings);
    constexpr size_t most_pixels = 16 << 20;
    const size_t pixels = size_t(frame.camera.size.width) * frame.camera.size.height;
    // One that took seconds is not left at risk.
    const bool dear = frame.ms.render > 1000;
    waiting_.push_back({next_++, std::move(frame)});
    if (dear || std::ssize(waiting_) >= thread_count() || (waiting_.size() + 1) * pixels > most_pixels)
        hand_over();
}

void FrameQueue::keep(const Camera& camera, std::span<const std::string> layers) {
    waiting_.push_back({next_, {.camera = camera}, {files_for(pictures_[next_], layers)}});
    ++next_;
}

void FrameQueue::hand_over() {
    std::vector<Entry> entries =
        std::exchange(waiting_, {});  // They are dropped if earlier ones have failed.
    collect();
    saving_ = std::move(entries);
    errand_.start([this] {
        Stopwatch stopwatch;
        parallel_jobs(saving_.size(), [&](size_t i) {
            Entry& entry = saving_[i];
            try {
                if (entry.saved.files.empty())
                    entry.saved = save(entry.frame, pictures_[entry.number], options_);
            } catch (const std::exception&) {
                entry.failure = std::current_exception();
            }
        });
        if (!saving_.empty()) saving_.front().frame.ms.write = stopwatch.lap();
    });
}

void FrameQueue::collect() {
    errand_.wait();
    std::exception_ptr failure;
    for (Entry& entry : std::exchange(saving_, {})) {
        done_.ms.write += entry.frame.ms.write;
        const bool was_kept = entry.frame.color.pixels.empty() && entry.frame.linear.pixels.empty();
        if (was_kept) entry.frame.exposure = done_.exposure, ++done_.kept;
        if (!entry.failure) record(std::move(entry.saved), record(entry.frame, done_), done_);
        if (!failure) failure = entry.failure;
    }
    if (failure) std::rethrow_exception(failure);
    if (strict_) refuse_warnings(done_.warnings);
}

}  // namespace halation
