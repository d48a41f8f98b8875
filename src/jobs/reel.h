#pragma once

#include <halation/video.h>

#include "image/video/video.h"
#include "jobs/video.h"

namespace halation {

// The files of render_video, for frames that are drawn elsewhere and arrive in order.
class Reel {
public:
    // `options` have the scene's settings. Throws as render_video does.
    Reel(const Scene& scene, const std::filesystem::path& output, const RenderOptions& options,
         bool skip_existing);

    [[nodiscard]] bool is_video() const { return halation::is_video(plan_.pictures.front()); }
    [[nodiscard]] const std::vector<std::filesystem::path>& pictures() const { return plan_.pictures; }
    // The frames that are not there yet.
    [[nodiscard]] const std::vector<size_t>& wanted() const { return wanted_; }

    // The next of those: for a video, or else as the contents of its picture and of its layers' files.
    void add(const ColorImage& picture, std::span<const std::string> warnings);
    void add_files(std::span<const std::string_view> contents, std::span<const std::string> warnings);
    // A video that lacks frames is kept as NAME.partial.EXT.
    [[nodiscard]] Dataset finish();

private:
    FootagePlan plan_;
    std::vector<std::string> layers_;
    std::vector<size_t> wanted_;
    size_t added_ = 0;
    std::unique_ptr<VideoWriter> writer_;
    Dataset done_;
};

}  // namespace halation
