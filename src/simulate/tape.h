#pragma once

#include <deque>
#include <fstream>
#include <memory>
#include <string>

#include "core/pending_file.h"

namespace halation::simulate {

// What a run leaves behind: samples, as bytes in the order of their ticks, and the means to go on. Samples
// that do not fit in a little memory go to a temporary file. docs/simulation.md gives the saved layout.
class Tape {
public:
    Tape() = default;
    // A sample is read, and checked, only when it is wanted. Throws FileError, as do the other calls.
    explicit Tape(const std::filesystem::path& saved);

    void add(int64_t ticks, std::string bytes);
    void drop_before(size_t index);

    [[nodiscard]] bool empty() const { return samples_.empty(); }
    [[nodiscard]] size_t size() const { return samples_.size(); }
    [[nodiscard]] int64_t tick_of(size_t index) const { return samples_[index].tick; }
    // -1 if it is empty.
    [[nodiscard]] int64_t last_tick() const { return empty() ? -1 : samples_.back().tick; }
    [[nodiscard]] size_t last_size() const { return empty() ? 0 : samples_.back().size; }
    // The last sample that is no later. There must be one.
    [[nodiscard]] size_t index_at(int64_t ticks) const;
    [[nodiscard]] std::string read(size_t index);

    // Whole or not at all. It may be the file that this was read from.
    void save(const std::filesystem::path& file);
    [[noreturn]] void refuse_as_damaged() const;

    uint64_t fingerprint = 0;
    uint64_t layout = 0;  // Tells apart builds whose solvers keep different things.
    std::string ending;   // What Run::transfer gave after the last sample. Empty if the run had blown up.
    size_t memory_limit = 64 << 20;

private:
    enum class Home : uint8_t { memory, saved, spill };

    struct Sample {
        int64_t tick;
        uint64_t size, checksum;
        Home home;
        uint64_t offset = 0;
        std::string bytes = {};
    };

    [[nodiscard]] std::string read_saved(uint64_t offset, uint64_t size);
    [[nodiscard]] std::string bytes_of(const Sample& sample);

    std::deque<Sample> samples_;
    std::filesystem::path name_;
    std::ifstream saved_;
    std::unique_ptr<PendingFile> spill_;
    uint64_t in_memory_ = 0, spilt_ = 0;
};

}  // namespace halation::simulate
