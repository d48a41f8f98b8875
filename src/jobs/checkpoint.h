#pragma once

#include <halation/options.h>

#include "render/tracing.h"

namespace halation {

// Of all that decides what the samples are. How many there are, and how they are developed, may change.
[[nodiscard]] uint64_t fingerprint_of(const Scene& scene, const std::optional<Moment>& moment,
                                      const RenderOptions& o, const std::optional<Camera>& v,
                                      float sky_intensity);

// A file from which a path tracer's render goes on. docs/formats.md gives its layout.
class Checkpoint {
public:
    Checkpoint(std::filesystem::path file, uint64_t fingerprint)
        : file_(std::move(file)), fingerprint_(fingerprint) {}

    // Does nothing if there is no such file. Throws FileError if it is not a checkpoint of this very render.
    void load(Accumulation& accumulation) const;
    void save(const Accumulation& accumulation) const;

private:
    std::filesystem::path file_;
    uint64_t fingerprint_;
};

}  // namespace halation
