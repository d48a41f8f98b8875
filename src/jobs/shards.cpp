#include "jobs/shards.h"

#include <halation/error.h>

#include <fmt/format.h>

#include <algorithm>

#include "jobs/inputs.h"

namespace halation {
namespace {

constexpr int most_shards = 1'000'000;

void check_shard(const JobShard& shard) {
    if (shard.index >= 1 && shard.index <= shard.count && shard.count <= most_shards) return;
    throw std::invalid_argument(
        fmt::format("shard must be I/N, with I from 1 to N, and N up to {}; not {}/{}", most_shards,
                    shard.index, shard.count));
}

}  // namespace

std::filesystem::path SampleShards::file(int shard) const {
    return std::filesystem::path(picture) += fmt::format(".{}-of-{}.samples", shard, count);
}

ItemRange share_of(size_t count, const JobShard& shard) {
    return {count * (shard.index - 1) / shard.count, count * shard.index / shard.count};
}

Split split_of(const RenderJob& job, const OutputPattern& pattern) {
    const auto refuse_if = [](bool is_wrong, const char* message) {
        if (is_wrong) throw std::invalid_argument(message);
    };
    if (!job.shard && !job.merge) return Split::nothing;
    refuse_if(job.shard && job.merge,
              "shard cannot be combined with merge, which comes after all the shards");
    check_shard(job.shard.value_or(JobShard{1, job.merge.value_or(1)}));
    refuse_if(job.output == "-", "shard and merge need an output with a name");
    const Split split = pattern.has_frames()                                                  ? Split::frames
                        : job.inputs.size() > 1 || std::ranges::any_of(job.inputs, is_folder) ? Split::files
                        : job.views.size() > 1 && pattern.has_view()                          ? Split::views
                                                                     : Split::samples;
    refuse_if(job.merge && split != Split::samples,
              "merge is for the samples of one still; other shards' files are final");
    refuse_if(split == Split::samples && pattern.is_video(),
              "one video cannot be split; write numbered frames, such as {frame}.png");
    refuse_if(split == Split::samples && job.views.size() > 1,
              "a sheet cannot be split; put {view} in the output's name");
    return split;
}

void check(const SampleShards& shards, const RenderOptions& options) {
    check_shard({shards.index.value_or(1), shards.count});
    if (options.renderer != Renderer::path || options.diagnostic || options.light_field)
        throw std::invalid_argument("one still can be split only by its samples, which needs renderer path");
    if (options.spp < shards.count)
        throw std::invalid_argument(
            fmt::format("{} shards need an spp of at least that, not {}", shards.count, options.spp));
    const bool adapts = options.adaptive == Switch::on && std::ranges::count(options.given, "adaptive") > 0;
    if (adapts || options.time_limit || options.checkpoint)
        throw std::invalid_argument(
            "shards of samples take no adaptive, time-limit or checkpoint; each resumes from its own file");
}

SamplePart::SamplePart(const SampleShards& shards, int index, int spp, uint64_t fingerprint)
    : samples(share_of(spp, {index, shards.count})),
      checkpoint(shards.file(index), fingerprint ^ (samples.begin << 32 | samples.end)) {}

void merge_samples(const SampleShards& shards, int spp, uint64_t fingerprint, Accumulation& sum) {
    for (int index = 1; index <= shards.count; ++index) {
        const SamplePart part(shards, index, spp, fingerprint);
        Accumulation own(sum.width, sum.height);
        part.checkpoint.load(own);
        if (size_t(std::ranges::min(own.tile_samples)) != part.samples.end) {
            throw FileError(
                shards.file(index),
                fmt::format("it is {}; run shard {}/{}",
                            is_there(shards.file(index)) ? "unfinished" : "missing", index, shards.count));
        }
        for (size_t i = 0; i < sum.pixels.size(); ++i) {
            auto& [light, glow, albedo, brightness2, normal, ground_light, ground_lit, unlit] = sum.pixels[i];
            const PixelSums& more = own.pixels[i];
            light += more.light, glow += more.glow, albedo += more.albedo, brightness2 += more.brightness2;
            normal += more.normal, ground_light += more.ground_light, ground_lit += more.ground_lit,
                unlit += more.unlit;
        }
        sum.dropped += own.dropped;
    }
    std::ranges::fill(sum.tile_samples, spp);
}

}  // namespace halation
