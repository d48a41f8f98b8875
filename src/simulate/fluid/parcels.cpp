#include "simulate/fluid/parcels.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <numeric>
#include <ranges>
#include <thread>

#include "core/denormals.h"
#include "core/parallel.h"
#include "core/sorting.h"

namespace halation::simulate::fluid {
namespace {

size_t floats_for(const Bucket& bucket, size_t count) {
    return (count + Bucket::bundle - 1) / Bucket::bundle * Bucket::bundle * bucket.channels;
}

void copy_particle(const Bucket& from, size_t i, Bucket& to, size_t j) {
    const float* source = &from.at(i, 0);
    float* target = &to.at(j, 0);
    for (int channel = 0; channel < from.channels; ++channel)
        target[channel * Bucket::bundle] = source[channel * Bucket::bundle];
}

// Adds a particle, whose channels are 0, to whichever of the buckets holds this position in `near`'s block.
Bucket& append_near(std::vector<Bucket>& buckets, const Bucket& near, Vec3f& position) {
    const Vec3f blocks = floor(position / float(block_side));
    const Int3 place = near.place + Int3(blocks);
    position = min(position - blocks * float(block_side), 7.9999995f);  // Just below 0 would round to 8.
    const auto latest_first = std::views::reverse(buckets);
    const auto found = std::ranges::find(latest_first, place, &Bucket::place);
    Bucket& bucket =
        found != latest_first.end() ? *found : buckets.emplace_back(Bucket{place, near.body, near.channels});
    if (bucket.count++ % Bucket::bundle == 0) bucket.values.resize(floats_for(bucket, bucket.count));
    bucket.low = min(bucket.low, Int3(position)), bucket.high = max(bucket.high, Int3(position));
    return bucket;
}

// The last ones fill the gaps.
void drop_leavers(Bucket& bucket) {
    for (; !bucket.leavers.empty(); bucket.leavers.pop_back())
        copy_particle(bucket, --bucket.count, bucket, bucket.leavers.back());
    bucket.values.resize(floats_for(bucket, bucket.count));
    if (bucket.values.capacity() > 3 * bucket.values.size()) bucket.values.shrink_to_fit();
}

void pour_into(Bucket& bucket, Bucket& other) {
    const size_t floats = floats_for(bucket, bucket.count + other.count);
    if (floats > bucket.values.capacity()) bucket.values.reserve(floats + floats / 8);
    bucket.values.resize(floats);
    for (size_t i = 0; i < other.count; ++i) copy_particle(other, i, bucket, bucket.count++);
    bucket.low = min(bucket.low, other.low), bucket.high = max(bucket.high, other.high);
    bucket.top_speed = std::max(bucket.top_speed, other.top_speed);
    other.count = 0, other.values = std::vector<float>();
}

// Where each run of equal neighbours starts, and then the end.
std::vector<size_t> runs_in(std::span<const Bucket> buckets, const auto& key) {
    std::vector<size_t> starts;
    for (size_t i = 0; i < buckets.size(); ++i) {
        if (i == 0 || key(buckets[i]) != key(buckets[i - 1])) starts.push_back(i);
    }
    starts.push_back(buckets.size());
    return starts;
}

uint32_t id_of(const Bucket& bucket, size_t i) { return std::bit_cast<uint32_t>(bucket.at(i, channel::id)); }

}  // namespace

void Parcels::add(uint32_t body, std::span<const Vec3f> points, const Endow& endow) {
    constexpr size_t run = 4096;
    if (points.empty()) return;
    if (born_[body] + points.size() > UINT32_MAX)
        throw Error("a fluid has emitted 4 billion particles, which is the limit; raise its cell");
    std::vector<std::vector<Bucket>> arrivals((points.size() + run - 1) / run);
    parallel_ranges(points.size(), run, [&](size_t begin, size_t end) {
        const Bucket origin{Int3(0), body, channels_};
        for (size_t i = begin; i < end; ++i) {
            Vec3f position = points[i] - origin.corner();
            Bucket& bucket = append_near(arrivals[begin / run], origin, position);
            const size_t last = bucket.count - 1;
            bucket.set(last, channel::position, position);
            bucket.at(last, channel::id) = std::bit_cast<float>(uint32_t(born_[body] + i));
            if (!endow) continue;
            endow(bucket, last, i);
            bucket.top_speed = std::max(bucket.top_speed, length(bucket.vector(last, channel::velocity)));
        }
    });
    born_[body] += points.size();
    absorb(std::move(arrivals));
}

void Parcels::settle() {
    std::vector<std::vector<Bucket>> arrivals(buckets_.size());
    parallel_ranges(buckets_.size(), 4, [&](size_t begin, size_t end) {
        for (size_t index = begin; index < end; ++index) {
            Bucket& from = buckets_[index];
            for (const uint32_t i : from.leavers) {
                Vec3f position = from.vector(i, channel::position);
                Bucket& to = append_near(arrivals[index], from, position);
                copy_particle(from, i, to, to.count - 1);
                to.set(to.count - 1, channel::position, position), to.top_speed = from.top_speed;
            }
            drop_leavers(from);
        }
    });
    absorb(std::move(arrivals));
}

void Parcels::absorb(std::vector<std::vector<Bucket>> arrivals) {
    const auto rank = [](const Bucket& bucket) { return std::pair(key_of(bucket.place), bucket.body); };
    const size_t settled = buckets_.size();
    for (std::vector<Bucket>& some : arrivals) std::ranges::move(some, std::back_inserter(buckets_));
    if (buckets_.size() > settled) {
        sort_stably(buckets_, rank);
        const std::vector<size_t> starts = runs_in(buckets_, rank);
        parallel_ranges(starts.size() - 1, 4, [&](size_t begin, size_t end) {
            for (size_t run = begin; run < end; ++run) {
                for (size_t i = starts[run] + 1; i < starts[run + 1]; ++i)
                    pour_into(buckets_[starts[run]], buckets_[i]);
            }
        });
    }
    std::erase_if(buckets_, [](const Bucket& bucket) { return bucket.count == 0; });
}

void Parcels::remove_if(const std::function<bool(const Box3f&)>& may_hold_any,
                        const std::function<bool(const Vec3f&)>& goes) {
    for_each([&](Bucket& bucket) {
        if (!may_hold_any(bucket.bounds())) return;
        for (uint32_t i = 0; i < bucket.count; ++i) {
            if (goes(bucket.point(i))) bucket.leavers.push_back(i);
        }
        drop_leavers(bucket);
    });
    absorb({});
}

void Parcels::lay_out(BlockGrid& grid, int margin) {
    std::vector<Int3> places;
    for (const Bucket& bucket : buckets_)
        add_places(bucket.place * block_side + bucket.low - margin,
                   bucket.place * block_side + bucket.high + 2, places);
    grid.assign(std::move(places));
    for (Bucket& bucket : buckets_) bucket.block = grid.find(bucket.place);
}

void Parcels::for_each(const std::function<void(Bucket&)>& visit) {
    parallel_for(buckets_.size(), [&](size_t i) {
        [[maybe_unused]] const FlushDenormals flushing;
        visit(buckets_[i]);
    });
}

// Blocks whose coordinates are equally odd and even have a whole block between them, and share a turn. A
// block comes after its neighbours of earlier turns: it visits those that no thread has taken up, and waits
// for the rest.
void Parcels::for_each_apart(const std::function<void(Bucket&)>& visit) {
    const std::vector<size_t> starts = runs_in(buckets_, [](const Bucket& bucket) { return bucket.place; });
    const auto turn_of = [](const Int3& place) {
        return (place.x & 1) + 2 * (place.y & 1) + 4 * (place.z & 1);
    };
    const auto key_at = [&](size_t start) { return key_of(buckets_[start].place); };
    const std::span firsts = std::span(starts).first(starts.size() - 1);
    enum Progress : uint8_t { waiting, taken, done };
    std::vector<std::atomic<Progress>> progress(firsts.size());
    const std::function<void(size_t)> take_up = [&](size_t run) noexcept {
        if (Progress was = progress[run];
            was != waiting || !progress[run].compare_exchange_strong(was, taken))
            return;
        const Int3 place = buckets_[starts[run]].place;
        std::array<size_t, 26> earlier;
        size_t count = 0;
        for (int i = 0; i < 27; ++i) {
            const Int3 near = place + Int3(i % 3, i / 3 % 3, i / 9) - 1;
            if (turn_of(near) >= turn_of(place)) continue;
            const auto found = std::ranges::lower_bound(firsts, key_of(near), {}, key_at);
            if (found != firsts.end() && buckets_[*found].place == near)
                take_up(earlier[count++] = found - firsts.begin());
        }
        for (const size_t other : std::span(earlier).first(count)) {
            while (progress[other] != done) std::this_thread::yield();
        }
        [[maybe_unused]] const FlushDenormals flushing;
        for (size_t i = starts[run]; i < starts[run + 1]; ++i) visit(buckets_[i]);
        progress[run] = done;
    };
    parallel_for(firsts.size(), take_up);
}

size_t Parcels::count(uint32_t body) const {
    size_t sum = 0;
    for (const Bucket& bucket : buckets_) sum += bucket.body == body ? bucket.count : 0;
    return sum;
}

std::vector<uint32_t> Parcels::in_order(
    uint32_t body, const std::function<void(const Bucket&, size_t, size_t)>& visit) const {
    std::vector<uint64_t> alive(count(body) < born_[body] ? born_[body] / 64 + 1 : 0);  // A bit for each.
    for (const Bucket& bucket : alive.empty() ? std::span<const Bucket>() : buckets()) {
        for (size_t i = 0; bucket.body == body && i < bucket.count; ++i)
            alive[id_of(bucket, i) / 64] |= uint64_t{1} << id_of(bucket, i) % 64;
    }
    std::vector<uint32_t> earlier(alive.size()), ids(alive.empty() ? 0 : count(body));
    std::transform_exclusive_scan(alive.begin(), alive.end(), earlier.begin(), 0U, std::plus(),
                                  [](uint64_t bits) { return uint32_t(std::popcount(bits)); });
    parallel_for(buckets_.size(), [&](size_t index) {
        const Bucket& bucket = buckets_[index];
        for (size_t i = 0; bucket.body == body && i < bucket.count; ++i) {
            const uint32_t id = id_of(bucket, i);
            const uint32_t rank =
                alive.empty()
                    ? id
                    : earlier[id / 64] + std::popcount(alive[id / 64] & ((uint64_t{1} << id % 64) - 1));
            if (!alive.empty()) ids[rank] = id;
            visit(bucket, i, rank);
        }
    });
    return ids;
}

void Parcels::transfer(Archive& archive) {
    uint64_t count = buckets_.size();
    archive(born_, count);
    buckets_.resize(count);
    for (Bucket& bucket : buckets_) {
        archive(bucket.place, bucket.body, bucket.channels, bucket.count, bucket.low, bucket.high,
                bucket.top_speed, bucket.values);
    }
}

}  // namespace halation::simulate::fluid
