#include "jobs/batch.h"

#include <utility>

#include "core/files.h"
#include "core/parallel.h"

namespace halation {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t small_bytes = 16 << 20;

bool looks_small(const fs::path& file) {
    const auto size_of = [](const fs::path& path) {
        std::error_code error;
        const uint64_t size = fs::file_size(path, error);
        return error ? 0 : size;
    };
    // A .gltf file's bulk is beside it.
    return size_of(file) + size_of(fs::path(file).replace_extension(".bin")) <= small_bytes;
}

bool stands_alone(const fs::path& model) {
    const std::string extension = extension_of(model);
    return extension == ".stl" || extension == ".xyz" || extension == ".off" || extension == ".3mf" ||
           extension == ".bpt" || extension == ".hair";
}

}  // namespace

bool is_small(const Scene& scene) {
    uint64_t bytes = 0;
    for (const EncodedImage& image : scene.images) bytes += image.bytes.size();
    for (const Mesh& mesh : scene.meshes)
        bytes += mesh.positions.size() * sizeof(Vec3f) + mesh.triangles.size() * sizeof(Triangle);
    for (const Node& node : scene.nodes)
        bytes += (1 + node.copies.size()) * node.meshes.size() * sizeof(Mat4d);
    return bytes <= small_bytes;
}

bool run_batch(std::span<const Input> inputs, const BatchSteps& steps) {
    // Long enough that cores seldom wait for a round's last input, and short enough that reports keep coming.
    const size_t round = thread_count() > 1 && steps.try_alongside_others ? 16 * thread_count() : 1;
    for (size_t first = 0; first < inputs.size(); first += round) {
        if (!steps.carry_on()) return false;
        std::vector<uint8_t> done(std::min(round, inputs.size() - first));
        if (done.size() > 1) {
            parallel_jobs(done.size(), [&](size_t i) {
                done[i] = looks_small(inputs[first + i].file) && steps.try_alongside_others(first + i);
            });
        }
        bool stopped = false;
        for (size_t i = 0; i < done.size(); ++i) {
            if (!done[i]) {
                stopped = stopped || (i > 0 && !steps.carry_on());
                if (stopped) continue;
                steps.do_alone(first + i);
            }
            steps.finish(first + i);
        }
        if (stopped) return false;
    }
    return true;
}

std::optional<std::vector<fs::path>> assets_of(std::span<const Input> inputs, const LoadOptions& options,
                                               const std::function<bool()>& carry_on) {
    std::vector<std::vector<fs::path>> each(inputs.size());
    std::vector<fs::path> all;
    const auto try_reading = [&](size_t i) {
        try {
            if (!inputs[i].error && !stands_alone(inputs[i].file))
                each[i] = referenced_files(inputs[i].file, options);
            return true;
        } catch (const std::exception&) {
            return false;  // As when memory runs out. Rendering it will say so.
        }
    };
    const auto gather = [&](size_t i) {
        for (fs::path& file : std::exchange(each[i], {})) all.push_back(std::move(file));
    };
    if (!run_batch(inputs, {try_reading, try_reading, gather, carry_on})) return std::nullopt;
    return all;
}

}  // namespace halation
