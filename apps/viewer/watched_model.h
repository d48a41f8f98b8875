#pragma once

#include <halation/info.h>
#include <halation/live_scene.h>
#include <halation/load.h>

#include <map>
#include <mutex>

namespace halation::viewer {

struct Model {
    SceneInfo facts;
    LiveScene live;
};

// A model that is read again when its file changes, or one that it refers to. Any thread may call it.
class WatchedModel {
public:
    struct Edition {
        int number = 0;
        std::shared_ptr<Model> model;  // The last that could be read.
        std::string error;             // Why the files cannot be read as they are now.
    };

    // Throws std::invalid_argument if the options make no sense, and Error if the model cannot be drawn.
    WatchedModel(std::filesystem::path file, LoadOptions load, RenderOptions options);

    [[nodiscard]] Edition current() const;

    // Reads the files again if they have changed, but not since the call before this one: a program that is
    // still writing them gets time to finish.
    void refresh();

private:
    using Stamp = std::pair<std::filesystem::file_time_type, uintmax_t>;
    using Stamps = std::map<std::filesystem::path, Stamp>;

    [[nodiscard]] static Stamp stamp_of(const std::filesystem::path& file);
    void watch(std::span<const std::filesystem::path> files);
    [[nodiscard]] std::shared_ptr<Model> read();

    const std::filesystem::path file_;
    const LoadOptions load_;
    const RenderOptions options_;
    std::mutex refreshing_;
    Stamps when_read_, when_last_seen_;
    mutable std::mutex edition_mutex_;
    Edition edition_;
};

}  // namespace halation::viewer
