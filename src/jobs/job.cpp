#include <halation/error.h>
#include <halation/job.h>

#include <cstring>

#include "core/limits.h"
#include "core/parallel.h"
#include "jobs/batch.h"
#include "jobs/option_text.h"
#include "jobs/output_names.h"
#include "jobs/picture.h"
#include "jobs/sheet.h"
#include "jobs/stopwatch.h"
#include "jobs/stored_picture.h"

namespace halation {
namespace {

namespace fs = std::filesystem;

void require(bool holds, std::string_view message) {
    if (!holds) throw std::invalid_argument(std::string(message));
}

void check_job(const RenderJob& job) {
    RenderOptions options = job.options;
    if (!job.views.empty()) options.view = job.views.front();
    check(options);
    for (const NamedView view : job.views) {
        require(std::ranges::count(job.views, view) == 1,
                fmt::format("view {} is given twice", Text<NamedView>::print(view)));
    }
    const bool piped_in = std::ranges::count(job.inputs, "-") > 0, piped_out = job.output == "-";
    require(!piped_in || job.inputs.size() == 1, "- must be the only input");
    require((!piped_in || job.in) && (!piped_out || job.out), "- needs a stream");
    require(piped_in || job.input_format.empty(), "input-format is only for the input -");
    require(!job.skip_existing || !(piped_in || piped_out), "skip-existing cannot be combined with -");
}

RenderOptions options_for(OutputFormat format, RenderOptions options) {
    constexpr Rgba8 light_grey{232, 232, 232, 255};
    if (!format.has_alpha && options.background == decltype(options.background)(Background::transparent))
        options.background = light_grey;
    return options;
}

bool is_there(const fs::path& output) {
    std::error_code error;
    return fs::file_size(output, error) > 0 && !error;
}

void require_geometry(const Scene& scene) {
    const auto is_empty = [](const Mesh& mesh) {
        return mesh.triangles.empty() && mesh.lines.empty() && mesh.points.empty();
    };
    if (std::ranges::all_of(scene.meshes, is_empty)) throw Error("it has no triangles, lines or points");
}

void summarise(std::span<const Frame> frames, std::span<const NamedView> views, Report& report) {
    report.exposure = frames.front().exposure;
    report.blank = std::ranges::all_of(frames, &Frame::blank);
    for (size_t i = 0; i < frames.size(); ++i) {
        report.spp = std::max(report.spp, frames[i].spp);
        report.ms.prepare += frames[i].ms.prepare;
        report.ms.render += frames[i].ms.render;
        for (const std::string& warning : frames[i].warnings) {
            if (i == 0 || std::ranges::count(report.warnings, warning) == 0)
                report.warnings.push_back(warning);
        }
        if (frames[i].blank && !report.blank)
            report.warnings.push_back(
                fmt::format("nothing shows in the {} view", Text<NamedView>::print(views[i])));
    }
    if (report.blank)
        report.warnings.emplace_back("nothing shows in the picture; try another camera or view");
}

// A job under way.
class Run {
public:
    explicit Run(const RenderJob& job)
        : job_(job),
          pattern_(job),
          options_(options_for(pattern_.format(), job.options)),
          makes_sheet_(job.views.size() > 1 && !pattern_.has_view()),
          inputs_(find_inputs(job.inputs)),
          names_(job, pattern_, inputs_),
          reports_(inputs_.size()) {
        require(!options_.checkpoint || (inputs_.size() == 1 && job.views.size() <= 1),
                "a checkpoint serves one input and one view only");
        if (job.views.size() == 1) options_.view = job.views.front();
        if (!makes_sheet_) return;
        const Size size = sheet_size(options_.size, job.views.size());
        require(std::max(size.width, size.height) <= limits::image_side,
                fmt::format("size is each view's, so the sheet would be {}; the limit is {} a side",
                            Text<Size>::print(size), limits::image_side));
    }

    bool render_all(const std::function<void(const Report&)>& on_done) {
        const auto carry_on = [&] { return !job_.on_progress || job_.on_progress({0, 0}); };
        if (!names_wait_for_scene() && names_.could_be_assets()) {
            const auto assets = assets_of(inputs_, job_.load, carry_on);
            if (!assets) return false;
            names_.protect(*assets);
        }
        try {
            environment_ = load_environment(options_);
        } catch (const Error& error) {
            environment_error_ = error.what();
        }

        bool all_done = true;
        BatchSteps steps{.do_alone = [&](size_t i) { attempt(i, false); },
                         .finish =
                             [&](size_t i) {
                                 all_done = all_done && !reports_[i].error;
                                 on_done(std::exchange(reports_[i], {}));
                             },
                         .carry_on = carry_on};
        if (pictures_are_quick()) steps.try_alongside_others = [&](size_t i) { return attempt(i, true); };
        return run_batch(inputs_, steps) && all_done;
    }

private:
    // A lone input tells what it refers to as it loads, and need not be read twice.
    [[nodiscard]] bool names_wait_for_scene() const { return inputs_.size() == 1 && !job_.skip_existing; }

    // Slow ones keep every core busy as they are, and timed ones must have the cores to themselves.
    [[nodiscard]] bool pictures_are_quick() const {
        const size_t pixels =
            size_t(options_.size.width) * options_.size.height * std::max<size_t>(job_.views.size(), 1);
        return options_.renderer != Renderer::path && options_.repeat == 1 && pixels <= size_t{2048} * 1024;
    }

    // Returns false if it should be tried again alone.
    bool attempt(size_t index, bool in_company) {
        Report& report = reports_[index] = {.input = inputs_[index].file};
        report.error = inputs_[index].error ? inputs_[index].error : environment_error_;
        try {
            return report.error || render_input(index, in_company, report);
        } catch (const std::exception& error) {
            report.error = failure_of(report.input);
            return dynamic_cast<const std::bad_alloc*>(&error) == nullptr;
        }
    }

    bool render_input(size_t index, bool in_company, Report& report) {
        report.skipped = job_.skip_existing && std::ranges::all_of(names_.outputs_of(index), is_there);
        if (report.skipped) {
            report.outputs = names_.outputs_of(index);
            return true;
        }
        Stopwatch stopwatch;
        const Scene scene = report.input == "-" ? load_stream(job_.in, job_.input_format, job_.load)
                                                : load(report.input, job_.load);
        if (in_company && !is_small(scene)) return false;
        report.warnings = scene.warnings;
        if (names_wait_for_scene()) names_.protect(scene.files);
        const std::vector<fs::path>& outputs = names_.outputs_of(index);
        require_geometry(scene);
        report.ms.load = stopwatch.lap();

        std::vector<Frame> frames =
            render({*instruction_sets().front().kernels, scene, options_, job_.on_progress}, environment_,
                   pattern_.format().linear ? Pixels::linear : Pixels::color, job_.views);
        summarise(frames, job_.views, report);
        if (job_.strict && !report.warnings.empty())
            throw Error(fmt::format("a warning counts as an error: {}", report.warnings.front()));

        stopwatch.lap();
        if (makes_sheet_) frames.front() = contact_sheet(frames, job_.views, options_);
        for (size_t i = 0; i < outputs.size(); ++i) report.outputs.push_back(write(frames[i], outputs[i]));
        report.ms.write = stopwatch.lap();
        return true;
    }

    // Returns the name that it went under.
    [[nodiscard]] fs::path write(const Frame& frame, fs::path output) const {
        const bool linear = pattern_.format().linear;
        if (job_.output == "-") {
            const std::string bytes = linear ? encode(frame.linear, pattern_.extension())
                                             : encode(frame.color, pattern_.extension());
            if (std::fwrite(bytes.data(), bytes.size(), 1, job_.out) != 1 || std::fflush(job_.out) != 0)
                throw FileError("<output>", fmt::format("cannot write: {}", std::strerror(errno)));
            return output;
        }
        if (frame.stopped) output = names_.partial(output);
        linear ? save(frame.linear, output) : save(frame.color, output);
        return output;
    }

    const RenderJob& job_;
    OutputPattern pattern_;
    RenderOptions options_;
    bool makes_sheet_;
    std::vector<Input> inputs_;
    OutputNames names_;
    std::vector<Report> reports_;
    Environment environment_;
    std::optional<std::string> environment_error_;
};

}  // namespace

std::string failure_of(const fs::path& input) try { throw; } catch (const FileError& error) {
    return error.what();
} catch (const std::bad_alloc&) {
    return FileError(input, "there is not enough memory").what();
} catch (const std::exception& error) {
    return FileError(input, error.what()).what();
}

bool run(const RenderJob& job, const std::function<void(const Report&)>& on_done) {
    check_job(job);
    bool all_done = false;
    with_threads(job.options.threads, [&] { all_done = Run(job).render_all(on_done); });
    return all_done;
}

}  // namespace halation
