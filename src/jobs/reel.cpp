#include "jobs/reel.h"

#include "core/files.h"
#include "jobs/output_files.h"
#include "jobs/warnings.h"

namespace halation {

Reel::Reel(const Scene& scene, const std::filesystem::path& output, const RenderOptions& options,
           bool skip_existing)
    : plan_(plan_footage(scene, output, options)), layers_(options.layers) {
    if (is_video()) check_fit_for_video(options);
    const std::vector<bool> there =
        is_video() ? std::vector(plan_.frames, is_there(output)) : which_are_there(plan_.pictures, layers_);
    for (size_t number = 0; number < plan_.frames; ++number) {
        if (!(skip_existing && there[number])) wanted_.push_back(number);
    }
    if (is_video() && !wanted_.empty()) writer_ = open_footage(output, options, done_.warnings);
}

void Reel::add(const ColorImage& picture, std::span<const std::string> warnings) {
    writer_->add(picture), gather_warnings(warnings, done_.warnings), ++added_;
}

void Reel::add_files(std::span<const std::string_view> contents, std::span<const std::string> warnings) {
    const std::vector<std::filesystem::path> files = files_of(plan_.pictures[wanted_.at(added_)], layers_);
    if (contents.size() != files.size())
        throw std::invalid_argument("a frame came with the wrong number of files");
    for (size_t i = 0; i < files.size(); ++i) write_file(files[i], std::as_bytes(std::span(contents[i])));
    gather_warnings(warnings, done_.warnings), ++added_;
}

Dataset Reel::finish() {
    done_.stopped = added_ < wanted_.size(), done_.kept = plan_.frames - wanted_.size();
    if (!is_video()) {
        for (size_t number = 0; number < (done_.stopped ? wanted_[added_] : plan_.frames); ++number)
            std::ranges::copy(files_of(plan_.pictures[number], layers_), std::back_inserter(done_.files));
    } else if (added_ > 0 || !done_.stopped) {
        done_.files = {done_.stopped ? plan_.partial : plan_.pictures.front()};
        if (writer_) writer_->finish(done_.files.front());
    }
    return done_;
}

}  // namespace halation
