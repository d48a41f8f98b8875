#include "stage/ribbons.h"

#include <cstring>

#include "core/parallel.h"
#include "stage/marks.h"
#include "stage/strands.h"
#include "stage/thicket.h"

namespace halation {
namespace {

// Samples would break a fibre thinner than a pixel into dashes, so it is drawn wider and fainter. Blending is
// slow, and behind more fibres than this the dashes merge anyway.
constexpr float deepest_faint = 1.5f, most_widening = 8;

// One instance's ribbons: those of true width, and the faint ones.
class Ribboner {
public:
    Ribboner(const Stage& stage, size_t index, const View& view)
        : instance(index),
          stage_(stage),
          strands_(stage, index),
          view_(view),
          to_camera_(inverse(view.camera_to_stage)),
          tangents_(strands_.mesh.vertex_count, Vec3f(0)),
          is_faint_(strands_.segments.size()) {
        for (size_t i = 0; i < strands_.segments.size(); ++i) {
            const auto [a, b] = strands_.ends(i);
            // A line that runs against its neighbour must not cancel it.
            for (const uint32_t vertex : strands_.segments[i].vertices) {
                const Vec3f run = b - a;
                tangents_[vertex] += dot(tangents_[vertex], run) < 0 ? -run : run;
            }
        }
    }

    Marks marks() {
        const auto at = [this, focal = Vec2f(view_.focal_length()),
                         middle = Vec2f(view_.principal_point())](size_t i) {
            const auto [a, b] = strands_.ends(i);
            const Vec3f centre = (a + b) / 2.f, seen = to_camera_ * Vec4f(centre, 1);
            const float reach = distance(Vec3f(a), centre) + std::max(a.w, b.w), depth = depth_of(centre);
            is_faint_[i] = strands_.own.faint_material && a.w + b.w < pixel_at(centre) && is_exposed(centre);
            const bool is_close = !view_.ortho && depth < 2 * reach;
            return Mark{middle + Vec2f(seen.x, -seen.y) * focal / depth, -seen.z,
                        reach - seen.z < view_.near ? -1
                        : is_close                  ? INFINITY
                                                    : 4 * reach / pixel_at(centre) + 1};
        };
        return {strands_.segments.size(), -1, at, chosen_};
    }

    // After the marks are chosen.
    [[nodiscard]] std::vector<uint32_t> segments(bool faint) const {
        std::vector<uint32_t> some;
        std::ranges::copy_if(chosen_, std::back_inserter(some),
                             [&](uint32_t i) { return bool(is_faint_[i]) == faint; });
        return some;
    }
    [[nodiscard]] int32_t material(bool faint) const {
        return faint ? *strands_.own.faint_material : strands_.own.ribbon_material;
    }

    void write(std::span<const uint32_t> some, bool faint, StageMeshes& meshes, StageMesh& mesh) const {
        const size_t first_line = stage_.parts.plans[stage_.instances[instance].mesh].mesh->triangles.size();
        mesh.sources.resize(mesh.triangle_count);
        parallel_ranges(some.size(), 4096, [&](size_t begin, size_t end) {
            for (uint32_t i = begin; i < end; ++i) {
                write_ribbon(some[i], faint, meshes.row(mesh, 4 * size_t(i)));
                for (uint32_t half = 0; half < 2; ++half) {
                    meshes.triangles[mesh.first_triangle + 2 * i + half] = {4 * i, 4 * i + half + 1,
                                                                            4 * i + half + 2};
                    mesh.sources[2 * i + half] = int32_t(first_line + some[i]);
                }
            }
        });
        for (int32_t i = 0; i < mesh.vertex_count; ++i) mesh.bounds.add(meshes.position(mesh, i));
    }

    const size_t instance;

private:
    [[nodiscard]] float depth_of(const Vec3f& at) const {
        return view_.ortho ? 1 : std::max(-(to_camera_ * Vec4f(at, 1)).z, float(view_.near));
    }
    [[nodiscard]] float pixel_at(const Vec3f& at) const {
        return float(2 * view_.half_height / view_.height) * depth_of(at);
    }
    [[nodiscard]] Vec3f to_eye(const Vec3f& at) const {
        return direction_of(view_.ortho ? Vec3f(view_.camera_to_stage[2])
                                        : Vec3f(view_.camera_to_stage[3]) - at);
    }
    static Vec3f direction_of(const Vec3f& v) { return v / std::max(length(v), 1e-30f); }

    [[nodiscard]] bool is_exposed(const Vec3f& at) const {
        return scalar::Depths(stage_.strands->data.thicket, scalar::splat(at))
                   .towards(scalar::splat(to_eye(at))) < deepest_faint;
    }

    void write_ribbon(uint32_t segment, bool faint, float* words) const {
        const StageMaterial& staged = stage_.materials.materials[material(faint)];
        const auto ends = strands_.ends(segment);
        for (int corner = 0; corner < 4; ++corner, words += staged.layout.stride) {
            const uint32_t vertex = strands_.segments[segment].vertices[corner / 2];
            const Vec4f& end = ends[corner / 2];
            const Vec3f facing = to_eye(end), smooth = direction_of(tangents_[vertex]);
            const Vec3f tangent = dot(smooth, Vec3f(ends[1] - ends[0])) < 0 ? -smooth : smooth;
            const Vec3f side = direction_of(cross(tangent, facing)) * (corner % 3 == 0 ? -1.f : 1.f);
            const float radius = faint ? std::clamp(pixel_at(end) / 2, end.w, most_widening * end.w) : end.w;
            const Vec3f position = Vec3f(end) + side * radius;
            const Vec3f normal = staged.fibre && !is_classic(stage_.shading)
                                     ? tangent
                                     : side + 0.7f * direction_of(facing - tangent * dot(tangent, facing));
            std::fill_n(words, staged.layout.stride, 1.f);
            std::copy_n(stage_.meshes.row(strands_.mesh, vertex), strands_.mesh.stride, words);
            std::memcpy(words, &position, sizeof position), std::memcpy(words + 4, &normal, sizeof normal);
            if (faint) words[staged.layout.color + 3] = radius > 0 ? end.w / radius : 1 / most_widening;
        }
    }

    const Stage& stage_;
    const PlacedStrands strands_;
    const View& view_;
    const glm::mat4x3 to_camera_;
    std::vector<Vec3f> tangents_;
    std::vector<uint8_t> is_faint_;
    std::vector<uint32_t> chosen_;
};

}  // namespace

void draw_ribbons(Stage& stage, const View& view) {
    std::deque<Ribboner> ribboners;
    std::vector<Marks> sets;
    for (size_t i = 0; i < stage.fixed_instances; ++i) {
        if (stage.strands->of_mesh(stage.instances[i].mesh))
            sets.push_back(ribboners.emplace_back(stage, i, view).marks());
    }
    choose_marks(sets, view);

    struct Sheaf {
        const Ribboner& ribboner;
        bool faint;
        std::vector<uint32_t> segments;
    };
    std::vector<Sheaf> sheaves;
    const size_t first_mesh = stage.meshes.meshes.size();
    for (const Ribboner& ribboner : ribboners) {
        for (const bool faint : {false, true}) {
            std::vector<uint32_t> segments = ribboner.segments(faint);
            if (segments.empty()) continue;
            stage.meshes.add(4 * segments.size(),
                             stage.materials.materials[ribboner.material(faint)].layout.stride,
                             2 * segments.size());
            sheaves.push_back({ribboner, faint, std::move(segments)});
        }
    }
    stage.meshes.allocate(first_mesh);
    for (size_t mesh = first_mesh; const auto& [ribboner, faint, segments] : sheaves) {
        ribboner.write(segments, faint, stage.meshes, stage.meshes.meshes[mesh]);
        add_strokes(stage, ribboner.instance, mesh++, ribboner.material(faint));
    }
    stage.strands->ribbon_instances = sheaves.size();
}

}  // namespace halation
