#include "simulate/tape.h"

#include <halation/error.h>

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "simulate/fingerprint.h"

namespace halation::simulate {
namespace {

namespace fs = std::filesystem;

struct TapeHeader {
    std::array<char, 20> magic = std::to_array("halation simulation");
    uint32_t version = 4;  // It rises with any change to a sample, a solver's transfer or BodyKind.
    uint64_t fingerprint = 0, layout = 0;
    uint64_t rows = 0;
    uint64_t checksum = 0;  // Of the header while this is 0, and then the rows.
};

// One for each sample, and a last one for the ending.
struct TapeRow {
    int64_t tick;
    uint64_t size, checksum;
};

template <class T>
std::string_view chars_of(const T* first, size_t count) {
    return {reinterpret_cast<const char*>(first), count * sizeof(T)};
}

uint64_t checksum_of_front(TapeHeader header, std::string_view rows) {
    header.checksum = 0;
    return checksum_of(rows, checksum_of(chars_of(&header, 1)));
}

}  // namespace

Tape::Tape(const fs::path& saved) : name_(saved) {
    std::error_code error;
    const uint64_t size = fs::file_size(saved, error);  // It refuses a pipe, whose opening would wait.
    if (error) throw FileError(saved, fmt::format("cannot read: {}", error.message()));
    saved_.open(saved, std::ios::binary);
    if (!saved_)
        throw FileError(saved, fmt::format("cannot read: {}", std::generic_category().message(errno)));

    TapeHeader header;
    const std::string front = read_saved(0, std::min<uint64_t>(size, sizeof header));
    front.copy(reinterpret_cast<char*>(&header), sizeof header);
    if (header.magic != TapeHeader().magic) throw FileError(saved, "this is not a saved simulation");
    if (header.version != TapeHeader().version) {
        throw FileError(saved, fmt::format("this saved simulation is of version {}, and this halation reads "
                                           "version {}; simulate again",
                                           header.version, TapeHeader().version));
    }
    if (size < sizeof header || header.rows < 2 || header.rows > (size - sizeof header) / sizeof(TapeRow))
        refuse_as_damaged();
    const std::string rows = read_saved(sizeof header, header.rows * sizeof(TapeRow));
    if (header.checksum != checksum_of_front(header, rows)) refuse_as_damaged();

    uint64_t offset = sizeof header + rows.size();
    for (size_t i = 0; i < header.rows; ++i) {
        TapeRow row{};
        std::memcpy(&row, &rows[i * sizeof row], sizeof row);
        if (row.size > size - offset || (i == 0 ? row.tick != 0 : row.tick <= last_tick()))
            refuse_as_damaged();
        samples_.push_back({row.tick, row.size, row.checksum, Home::saved, offset});
        offset += row.size;
    }
    if (offset != size) refuse_as_damaged();
    fingerprint = header.fingerprint, layout = header.layout, ending = bytes_of(samples_.back());
    samples_.pop_back();
}

void Tape::add(int64_t ticks, std::string bytes) {
    Sample sample{ticks, bytes.size(), checksum_of(bytes), Home::memory};
    if (in_memory_ + sample.size <= memory_limit) {
        in_memory_ += sample.size, sample.bytes = std::move(bytes);
    } else {
        if (!spill_)
            spill_ = std::make_unique<PendingFile>(fs::temp_directory_path() / "the simulation's past");
        spill_->append(std::as_bytes(std::span(bytes)));
        sample.home = Home::spill, sample.offset = spilt_, spilt_ += sample.size;
    }
    samples_.push_back(std::move(sample));
}

void Tape::drop_before(size_t index) {
    for (; index > 0; --index, samples_.pop_front()) in_memory_ -= samples_.front().bytes.size();
}

size_t Tape::index_at(int64_t ticks) const {
    return std::ranges::upper_bound(samples_, ticks, {}, &Sample::tick) - samples_.begin() - 1;
}

std::string Tape::read(size_t index) { return bytes_of(samples_[index]); }

std::string Tape::read_saved(uint64_t offset, uint64_t size) {
    std::string bytes(size, 0);
    if (!saved_.seekg(std::streamoff(offset)).read(bytes.data(), std::ssize(bytes))) refuse_as_damaged();
    return bytes;
}

std::string Tape::bytes_of(const Sample& sample) {
    if (sample.home == Home::memory) return sample.bytes;
    std::string bytes =
        sample.home == Home::saved ? read_saved(sample.offset, sample.size) : std::string(sample.size, 0);
    if (sample.home == Home::spill) spill_->read(sample.offset, std::as_writable_bytes(std::span(bytes)));
    if (checksum_of(bytes) != sample.checksum) refuse_as_damaged();
    return bytes;
}

void Tape::save(const fs::path& file) {
    std::vector<TapeRow> rows;
    rows.reserve(samples_.size() + 1);
    for (const Sample& sample : samples_) rows.push_back({sample.tick, sample.size, sample.checksum});
    rows.push_back({INT64_MAX, ending.size(), checksum_of(ending)});
    TapeHeader header{.fingerprint = fingerprint, .layout = layout, .rows = rows.size()};
    header.checksum = checksum_of_front(header, chars_of(rows.data(), rows.size()));

    PendingFile pending(file);
    const auto append = [&](std::string_view bytes) { pending.append(std::as_bytes(std::span(bytes))); };
    append(chars_of(&header, 1)), append(chars_of(rows.data(), rows.size()));
    for (const Sample& sample : samples_) append(bytes_of(sample));
    append(ending);
    pending.keep_as(file);
}

void Tape::refuse_as_damaged() const {
    throw FileError(name_, "this saved simulation is cut short or damaged; delete it, and simulate again");
}

}  // namespace halation::simulate
