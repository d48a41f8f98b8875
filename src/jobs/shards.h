#pragma once

// Splitting one job among processes that know nothing of each other. docs/clusters.md explains it.
#include <halation/job.h>
#include <halation/live_scene.h>

#include "jobs/checkpoint.h"
#include "jobs/output_pattern.h"

namespace halation {

// The items from `begin` up to `end`.
struct ItemRange {
    size_t begin, end;

    [[nodiscard]] bool holds(size_t item) const { return item >= begin && item < end; }
    template <class T>
    [[nodiscard]] std::span<const T> of(std::span<const T> items) const {
        return items.subspan(begin, end - begin);
    }
};

// Each shard gets a run of them, as frames that follow each other share work.
[[nodiscard]] ItemRange share_of(size_t count, const JobShard& shard);

enum class Split : uint8_t { nothing, frames, files, views, samples };

// It goes by how the job is put, not by how many models a folder holds. Throws std::invalid_argument if the
// job cannot be split.
[[nodiscard]] Split split_of(const RenderJob& job, const OutputPattern& pattern);

// `options` have the scene's settings. Throws std::invalid_argument if their samples cannot be split.
void check(const SampleShards& shards, const RenderOptions& options);

// One shard's samples of a picture, and their file.
struct SamplePart {
    SamplePart(const SampleShards& shards, int index, int spp, uint64_t fingerprint);

    ItemRange samples;
    Checkpoint checkpoint;
};

// Adds all the shards' samples. Throws FileError if one is missing, unfinished, or of another picture.
void merge_samples(const SampleShards& shards, int spp, uint64_t fingerprint, Accumulation& sum);

}  // namespace halation
