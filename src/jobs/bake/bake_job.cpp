#include <halation/bake.h>
#include <halation/error.h>

#include <fmt/format.h>

#include <algorithm>

#include "core/files.h"
#include "core/pending_file.h"
#include "image/codecs.h"
#include "jobs/bake/products.h"
#include "jobs/conversion.h"
#include "jobs/file_job.h"
#include "jobs/output_files.h"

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

void spare_baked_inputs(std::span<const fs::path> inputs, const fs::path& model, BakeMode mode) {
    const IsProtected is_source = is_among(inputs);
    spare(is_source, model), spare(is_source, map_beside(model, mode));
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
    Stopwatch stopwatch;
    const Scene scene = load_input(job.input, job);
    gather_warnings(scene.warnings, report.warnings, job.strict);
    spare_baked_inputs(files_read(scene, job.options.render), job.output, job.options.mode);
    report.ms.load = stopwatch.lap();

    const Baked baked = bake(scene, job.options, job.on_progress);
    report.ms.render = stopwatch.lap();
    report.stopped = baked.stopped, report.exposure = baked.exposure, report.spp = baked.spp;
    report.resolution = baked.light_map.width, report.uv_set = baked.uv_set,
    report.texels_per_unit = baked.texels_per_unit;
    gather_warnings(baked.warnings, report.warnings, job.strict);
    if (baked.scene.meshes.empty()) return;

    const BakedFiles files(
        baked, baked.stopped ? partial_name(job.output, is_among(baked.scene.files)) : job.output);
    gather_warnings(files.warnings(), report.warnings, job.strict);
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
    check_stream(job.input, job.in);
    return report_on(job, bake_file);
}

}  // namespace halation
