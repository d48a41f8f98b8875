#include "watched_model.h"

#include <halation/error.h>
#include <halation/job.h>

#include <utility>

namespace halation::viewer {

namespace fs = std::filesystem;

WatchedModel::WatchedModel(fs::path file, LoadOptions load, RenderOptions options)
    : file_(std::move(file)), load_(std::move(load)), options_(std::move(options)) {
    watch({&file_, 1});
    try {
        edition_.model = read();
    } catch (const Error&) {
        throw Error(failure_of(file_));
    }
}

WatchedModel::Edition WatchedModel::current() const {
    const std::scoped_lock lock(edition_mutex_);
    return edition_;
}

void WatchedModel::refresh() {
    const std::scoped_lock one_at_a_time(refreshing_);
    Stamps now = when_read_;
    for (auto& [file, stamp] : now) stamp = stamp_of(file);
    if (std::exchange(when_last_seen_, now) != now || now == when_read_) return;

    when_read_ = std::move(now);
    Edition next{current().number + 1, current().model};
    try {
        next.model = read();
    } catch (const std::exception&) {
        next.error = failure_of(file_);
        watch(referenced_files(file_, load_));
    }
    const std::scoped_lock lock(edition_mutex_);
    edition_ = std::move(next);
}

// A missing file has a stamp too, so that its arrival is seen.
WatchedModel::Stamp WatchedModel::stamp_of(const fs::path& file) {
    std::error_code ignored;
    return {last_write_time(file, ignored), file_size(file, ignored)};
}

void WatchedModel::watch(std::span<const fs::path> files) {
    for (const fs::path& file : files) when_read_.try_emplace(file, stamp_of(file));
}

std::shared_ptr<Model> WatchedModel::read() {
    Scene scene = load(file_, load_);
    watch(scene.files);
    RenderOptions trial = with_settings(scene, options_);
    check(trial);
    if (const auto* sky = std::get_if<fs::path>(&trial.env)) watch({sky, 1});
    SceneInfo facts = info(scene);
    if (facts.bounds.empty()) throw Error("it has no triangles, lines or points");

    // Some faults show only in drawing. This also prepares the scene, while the old one still serves.
    auto model = std::make_shared<Model>(Model{std::move(facts), LiveScene(std::move(scene))});
    trial.size = {8, 8}, trial.spp = trial.repeat = 1;
    (void)model->live.render({}, trial);
    return model;
}

}  // namespace halation::viewer
