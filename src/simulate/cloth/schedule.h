#pragma once

// An order for Gauss-Seidel sweeps that suits both threads and lanes, and depends on the number of neither.
//
// Points are numbered so that neighbours have close numbers. The constraints within one block of consecutive
// points are one task. Those that span blocks are tasks of the next level, whose blocks are larger. Within a
// task they are coloured, so that no two in a batch share a point.
#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "core/denormals.h"
#include "core/parallel.h"
#include "geometry/buckets.h"
#include "simulate/cloth/constraints.h"

namespace halation::simulate::cloth {

inline constexpr std::array block_bits{10, 14, 18, 31};  // For each level.
inline constexpr size_t block_size = size_t{1} << block_bits[0];

// Calls work(i) for each i below `count`. A thread takes the same run each time, which stays in its cache.
void share_out(size_t count, const auto& work) {
    constexpr size_t fewest_for_a_thread = 2;
    const size_t runs = std::clamp<size_t>(count / fewest_for_a_thread, 1, count > 3 ? thread_count() : 1);
    const auto run = [&](size_t index) {
        const FlushDenormals flush;
        for (size_t i = index * count / runs; i < (index + 1) * count / runs; ++i) work(i);
    };
    runs == 1 ? run(0) : parallel_for(runs, run);
}

// The same for things too small to be worth a thread, unless there are `grain` of them.
void share_out(size_t count, size_t grain, const auto& work) {
    share_out((count + grain - 1) / grain, [&](size_t run) {
        for (size_t i = run * grain; i < std::min(count, (run + 1) * grain); ++i) work(i);
    });
}

template <class Item>
class Schedule {
public:
    using Batch = Item::Batch;

    void plan(std::span<const Item> items, size_t point_count) {
        for (size_t level = 0; level < block_bits.size(); ++level)
            first_task_[level + 1] = first_task_[level] + ((point_count - 1) >> block_bits[level]) + 1;
        tasks_.resize(first_task_.back()), colors_at_.resize(point_count);
        Buckets<uint32_t> members(tasks_.size(), [&](const auto& put) {
            for (size_t i = items.size(); i-- > 0;) put(task_of(items[i]), i);
        });
        for (size_t level = 0; level < block_bits.size(); ++level) {
            share_out(first_task_[level + 1] - first_task_[level], [&](size_t block) {
                std::vector<Batch>& batches = tasks_[first_task_[level] + block];
                batches.clear();
                for (std::span left = members[first_task_[level] + block]; !left.empty();)
                    left = left.first(add_batches(items, left, batches));
            });
        }
    }

    [[nodiscard]] std::span<Batch> within(size_t block) { return tasks_[block]; }

    // Calls visit(batches) for the tasks of any level that start at this block. They may share points.
    void owned_by(size_t block, const auto& visit) {
        for (size_t level = 0; level < block_bits.size(); ++level) {
            const int bits = block_bits[level] - block_bits[0];
            if (block >> bits << bits == block)
                visit(std::span(tasks_[first_task_[level] + (block >> bits)]));
        }
    }

    // Calls solve(batches) for all that `within` leaves out.
    void across_blocks(const auto& solve) {
        for (size_t level = 1; level < block_bits.size(); ++level) {
            const std::span tasks(tasks_.data() + first_task_[level], tasks_.data() + first_task_[level + 1]);
            if (std::ranges::all_of(tasks, &std::vector<Batch>::empty)) continue;
            share_out(tasks.size(), [&](size_t i) { solve(std::span(tasks[i])); });
        }
    }

private:
    [[nodiscard]] uint32_t task_of(const Item& item) const {
        uint32_t differing = 0;
        for (const uint32_t point : item.points) differing |= point ^ item.points[0];
        size_t level = 0;
        while (differing >> block_bits[level] != 0) ++level;
        return first_task_[level] + (item.points[0] >> block_bits[level]);
    }

    // Greedy colouring. Those that find no free colour move to the front of `chosen`, and are counted.
    size_t add_batches(std::span<const Item> items, std::span<uint32_t> chosen, std::vector<Batch>& batches) {
        constexpr int color_count = 64;
        std::vector<uint8_t> colors(chosen.size());
        std::array<uint32_t, color_count + 1> counts{}, next{};
        for (size_t i = 0; i < chosen.size(); ++i) {
            uint64_t taken = 0;
            for (const uint32_t point : items[chosen[i]].points) taken |= colors_at_[point];
            ++counts[colors[i] = std::countr_one(taken)];
            for (const uint32_t point : items[chosen[i]].points) colors_at_[point] |= ~taken & (taken + 1);
        }
        next[0] = batches.size();
        for (int color = 0; color < color_count; ++color)
            next[color + 1] = next[color] + (counts[color] + batch_size - 1) / batch_size;
        batches.resize(next.back());
        size_t left = 0;
        for (size_t i = 0; i < chosen.size(); ++i) {
            const Item& item = items[chosen[i]];
            for (const uint32_t point : item.points) colors_at_[point] = 0;
            if (colors[i] == color_count) {
                chosen[left++] = chosen[i];
                continue;
            }
            Batch& batch = batches[next[colors[i]]];
            batch.add(item);
            if (--counts[colors[i]] == 0) batch.pad(item);
            if (batch.count == batch_size) ++next[colors[i]];
        }
        return left;
    }

    std::array<size_t, block_bits.size() + 1> first_task_{};
    std::vector<std::vector<Batch>> tasks_;
    std::vector<uint64_t> colors_at_;  // For each point, a set.
};

}  // namespace halation::simulate::cloth
