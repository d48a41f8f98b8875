#pragma once

#include <halation/dataset.h>

#include "core/errand.h"

namespace halation {

// Adds a frame's times, warnings, camera and boxes, and returns its entry.
FrameReport& record(const Frame& frame, Dataset& dataset);

// Adds a frame's files to its entry, and to the whole.
void record(Saved saved, FrameReport& entry, Dataset& dataset);

// Saves numbered pictures while later ones are drawn. A picture is compressed by one thread, so frames wait
// here until there is one for each.
class FrameQueue {
public:
    // Each of `pictures` is for one frame. `done` lists them in order, as they are finished.
    FrameQueue(std::span<const std::filesystem::path> pictures, const SaveOptions& options, bool strict,
               Dataset& done)
        : pictures_(pictures), options_(options), strict_(strict), done_(done) {}

    // Runs `draw`, which calls the functions below, and waits until its frames are saved, even if it throws.
    void serve(const std::function<void()>& draw);

    // The number of the frame that is due.
    [[nodiscard]] size_t next() const { return next_; }
    void add(Frame frame);
    // For one whose files are there already.
    void keep(const Camera& camera, std::span<const std::string> layers);

private:
    struct Entry {
        size_t number;
        Frame frame;
        Saved saved;  // From the start, if it is kept.
        std::exception_ptr failure;
    };

    void hand_over();
    void collect();

    std::span<const std::filesystem::path> pictures_;
    const SaveOptions& options_;
    bool strict_;
    Dataset& done_;
    size_t next_ = 0;
    std::vector<Entry> waiting_, saving_;
    Errand errand_;
};

}  // namespace halation
