#include <halation/bake.h>
#include <halation/error.h>

#include <fmt/format.h>

#include <algorithm>

#include "core/files.h"
#include "core/pending_file.h"
#include "image/codecs.h"
#include "jobs/bake/products.h"
#include "jobs/conversion.h"
#include "jobs/inputs.h"
#include "jobs/stopwatch.h"

namespace halation {
namespace {

namespace fs = std::filesystem;

void check_is_glb(const fs::path& file) {
    if (extension_of(file) != ".glb")
        throw std::invalid_argument(printable(fmt::format("output '{}' must end in .glb", file.string())));
}

fs::path map_beside(fs::path model, BakeMode mode) {
    return model.replace_extension(mode == BakeMode::light ? ".light.exr" : ".occlusion.png");
}

fs::path partial_glb(fs::path model) { return model.replace_extension(".partial.glb"); }

void spare_baked_inputs(std::span<const fs::path> inputs, const fs::path& model, BakeMode mode) {
    for (const fs::path& file : {model, map_beside(model, mode)}) {
        if (std::ranges::count(inputs, resolved(file), resolved) > 0)
            throw FileError(file, "will not replace an input, or a file that one refers to");
    }
}

// A bake's files, made in memory so that nothing is written unless all is well.
class BakedFiles {
public:
    BakedFiles(const Baked& baked, const fs::path& file) : files_{file} {
        if (baked.scene.meshes.empty())
            throw std::invalid_argument("the bake was stopped before it had anything to save");
        spare_baked_inputs(baked.scene.files, file, baked.mode);
        const auto& images = baked.scene.images;
        const auto shared = std::ranges::find(images, baking::shared_picture_name, &EncodedImage::name);
        model_ =
            glb_of(baked.scene, file,
                   shared == images.end() ? std::nullopt : std::optional(uint32_t(shared - images.begin())));
        if (baked.light_map.pixels.empty()) return;
        files_.push_back(map_beside(file, baked.mode));
        map_ = baked.mode == BakeMode::light ? encode(baked.light_map, "exr")
                                             : baking::occlusion_file(baked.light_map);
    }

    [[nodiscard]] const std::vector<std::string>& warnings() const { return model_.warnings; }

    // Neither gets its name until both are on the disk, since a map is no use with another bake's UVs.
    [[nodiscard]] std::vector<fs::path> write() const {
        for (const fs::path& file : files_) {
            if (is_folder(file)) throw FileError(file, "cannot write: it is a folder");
        }
        PendingFile model(files_.front());
        model.append(model_.bytes);
        if (files_.size() > 1) write_encoded(files_.back(), map_);
        model.keep_as(files_.front());
        return files_;
    }

private:
    std::vector<fs::path> files_;
    EncodedModel model_;
    std::string map_;
};

void bake_file(const BakeJob& job, BakeReport& report) {
    const auto add_warnings = [&](std::span<const std::string> warnings) {
        report.warnings.insert(report.warnings.end(), warnings.begin(), warnings.end());
        if (job.strict && !report.warnings.empty())
            throw Error(fmt::format("a warning counts as an error: {}", report.warnings.front()));
    };
    Stopwatch stopwatch;
    const Scene scene =
        job.input == "-" ? load_stream(job.in, job.input_format, job.load) : load(job.input, job.load);
    add_warnings(scene.warnings);
    spare_baked_inputs(files_read(scene, job.options.render), job.output, job.options.mode);
    report.ms.load = stopwatch.lap();

    const Baked baked = bake(scene, job.options, job.on_progress);
    report.ms.render = stopwatch.lap();
    report.stopped = baked.stopped, report.exposure = baked.exposure, report.spp = baked.spp;
    report.resolution = baked.light_map.width, report.uv_set = baked.uv_set,
    report.texels_per_unit = baked.texels_per_unit;
    add_warnings(baked.warnings);
    if (baked.scene.meshes.empty()) return;

    const BakedFiles files(baked, baked.stopped ? partial_glb(job.output) : job.output);
    add_warnings(files.warnings());
    report.outputs = files.write();
    report.ms.write = stopwatch.lap();
}

}  // namespace

SavedModel save(const Baked& baked, const fs::path& file) {
    check_is_glb(file);
    const BakedFiles files(baked, file);
    return {files.write(), files.warnings()};
}

BakeReport run(const BakeJob& job) {
    check_is_glb(job.output);
    check(job.options);
    if (job.input == "-" && job.in == nullptr) throw std::invalid_argument("- needs a stream");
    BakeReport report;
    report.input = job.input;
    try {
        bake_file(job, report);
    } catch (const std::exception&) {
        report.error = failure_of(job.input);
    }
    return report;
}

}  // namespace halation
