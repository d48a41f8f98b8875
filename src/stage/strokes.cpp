#include "stage/strokes.h"

#include <halation/error.h>
#include <halation/transform.h>

#include <fmt/format.h>

#include <cstring>
#include <numbers>

#include "core/limits.h"
#include "core/parallel.h"
#include "stage/marks.h"
#include "stage/optics.h"
#include "stage/ribbons.h"

namespace halation {
namespace {

constexpr float smallest_point = 1;     // Its radius in pixels. One in each pixel leaves hardly a gap.
constexpr float lift_off_faces = 1.3f;  // In line widths.

// One instance's strokes, in the camera's space: it looks down -Z.
class Stroker {
public:
    Stroker(const Stage& stage, const StageInstance& instance, const View& view, const Pen& pen)
        : strokes_(stage.parts.strokes.at(instance.mesh)),
          meshes_(stage.meshes),
          source_(stage.meshes.meshes[instance.mesh]),
          first_line_(stage.parts.plans[instance.mesh].mesh->triangles.size()),
          line_count_(stage.parts.plans[instance.mesh].mesh->lines.size()),
          view_(view),
          pen_(pen),
          to_camera_(inverse(view.camera_to_stage) * to_stage(instance)),
          normals_to_camera_(normal_matrix(Mat4d(to_camera_))),
          scale_((length(to_camera_[0]) + length(to_camera_[1]) + length(to_camera_[2])) / 3),
          lone_radius_(bead_radius * float(length(stage.bounds.size()))),
          pixel_(float(2 * view.half_height / view.height)),
          principal_point_(view.principal_point()) {}

    void offer(std::vector<Marks>& sets) {
        const auto point = [this](size_t i) {
            const Vec3f at = position(strokes_.points[i]);
            return Mark{on_screen(at), -at.z, -at.z < view_.near ? -1 : radius(i, at) / pixel_at(at)};
        };
        const auto line = [this](size_t i) {
            const auto [a, b] = visible_part(strokes_.lines[i]);
            const Vec2f start = on_screen(a.position), end = on_screen(b.position);
            return Mark{(start + end) / 2.f, -(a.position.z + b.position.z) / 2,
                        a.share < b.share ? distance(start, end) / 2 : -1};
        };
        sets.push_back({strokes_.points.size(), 3, point, points_}),
            sets.push_back({strokes_.lines.size(), 1, line, lines_});
    }

    // `total` counts the strokes of all instances.
    void reserve(StageMeshes& meshes, uint64_t total) {
        // Few points are large, and need round rims. An even count keeps each ribbon's first triangle even.
        sides_ = std::clamp<size_t>(size_t(view_.width) * view_.height / (3 * total + 1), 4, 16) / 2 * 2;

        const size_t points = points_.size(), lines = lines_.size();
        meshes.add(points * sides_ + lines * 4, source_.stride, points * (sides_ - 2) + lines * 2);
    }

    void write(StageMeshes& meshes, StageMesh& mesh) const {
        const size_t points = points_.size();
        mesh.sources.resize(mesh.triangle_count);
        std::vector<Vec2f> rim;
        for (size_t i = 0; i < sides_; ++i) {
            // The polygon has the area of the circle.
            const double step = 2 * std::numbers::pi / double(sides_), angle = step * (double(i) + 0.5);
            rim.emplace_back(Vec2d(std::cos(angle), std::sin(angle)) * std::sqrt(step / std::sin(step)));
        }
        parallel_ranges(points + lines_.size(), 4096, [&](size_t begin, size_t end) {
            for (size_t i = begin; i < end; ++i) {
                const size_t discs = std::min(i, points), first = discs * sides_ + (i - discs) * 4;
                if (i < points) {
                    write_disc(points_[i], rim, meshes.row(mesh, first));
                } else {
                    write_ribbon(strokes_.lines[lines_[i - points]], meshes.row(mesh, first));
                }
                const size_t source =
                    first_line_ + (i < points ? line_count_ + points_[i] : lines_[i - points]);
                for (size_t j = 2, triangle = first - 2 * i; j < (i < points ? sides_ : 4); ++j, ++triangle) {
                    meshes.triangles[mesh.first_triangle + triangle] = {
                        uint32_t(first), uint32_t(first + j - 1), uint32_t(first + j)};
                    mesh.sources[triangle] = strokes_.is_ink ? -1 : int32_t(source);
                }
            }
        });
        for (int32_t i = 0; i < mesh.vertex_count; ++i) mesh.bounds.add(meshes.position(mesh, i));
    }

private:
    struct End {
        Vec3f position;
        float share;  // Of the way along the line.
    };

    [[nodiscard]] const float* row(uint32_t vertex) const { return meshes_.row(source_, vertex); }
    [[nodiscard]] Vec3f position(uint32_t vertex) const {
        return to_camera_ * Vec4f(meshes_.position(source_, int32_t(vertex)), 1);
    }
    [[nodiscard]] Vec3f to_eye(const Vec3f& at) const {
        return view_.ortho ? Vec3f(0, 0, 1) : -normalize(at);
    }
    [[nodiscard]] float pixel_at(const Vec3f& at) const { return view_.ortho ? pixel_ : pixel_ * -at.z; }
    [[nodiscard]] Vec2f on_screen(const Vec3f& at) const {
        return Vec2f(at.x / float(view_.pixel_aspect), -at.y) / pixel_at(at) + principal_point_;
    }

    [[nodiscard]] float radius(size_t point, const Vec3f& at) const {
        if (pen_.point_size) return float(*pen_.point_size / 2) * pixel_at(at);
        const float closing = strokes_.splats.radii[point] * scale_;
        return std::max(closing > 0 ? closing : lone_radius_, 0.999f * smallest_point * pixel_at(at));
    }

    // On the eye's side; zero if there is none.
    [[nodiscard]] Vec3f seen_normal(const Vec3f& stored, const Vec3f& at) const {
        const Vec3d normal = normals_to_camera_ * Vec3d(stored);
        if (!(length(normal) > 0)) return Vec3f(0);
        return normalize(dot(normal, Vec3d(to_eye(at))) < 0 ? -normal : normal);
    }

    [[nodiscard]] std::array<End, 2> visible_part(const Line& line) const {
        const Vec3f a = position(line[0]), b = position(line[1]);
        const auto near = float(view_.near);
        const float crossing = (-near - a.z) / (b.z - a.z);
        const float first = -a.z < near ? (-b.z < near ? 1 : crossing) : 0,
                    last = -b.z < near ? (-a.z < near ? 0 : crossing) : 1;
        const auto end = [&](float share) {
            const Vec3f at = mix(a, b, share);
            return End{{at.x, at.y, std::min(at.z, -near)}, share};
        };
        return {end(first), end(last)};
    }

    // Vertices are stored on the stage, where floats hold them better than they would far from a camera.
    void place(const Vec3f& at, const Vec3f& normal, float* words) const {
        const Vec3f on_stage = view_.camera_to_stage * Vec4d(at, 1),
                    turned = view_.camera_to_stage * Vec4d(normal, 0);
        std::memcpy(words, &on_stage, sizeof on_stage);
        std::memcpy(words + 4, &turned, sizeof turned);
    }

    // A point on a surface is a disc that lies in it (Pfister et al. 2000, "Surfels"). Any other faces the
    // camera, and is shaded as a ball.
    void write_disc(size_t point, std::span<const Vec2f> rim, float* words) const {
        const float* source = row(strokes_.points[point]);
        const Vec3f at = position(strokes_.points[point]);
        const float size = radius(point, at);
        const std::vector<Vec3f>& found = strokes_.splats.normals;
        const Vec3f normal =
            seen_normal(found.empty() ? Vec3f(source[4], source[5], source[6]) : found[point], at);
        Vec3f right(1, 0, 0), up(0, 1, 0);
        if (normal != Vec3f(0) && !pen_.point_size && size > 1.5f * smallest_point * pixel_at(at)) {
            const Vec3f facing = normalize(normal + 0.3f * to_eye(at));  // So that none is seen edge-on.
            right = normalize(cross(std::abs(facing.y) < 0.9f ? up : right, facing));
            up = cross(facing, right);
        }
        for (const Vec2f& corner : rim) {
            const Vec3f outwards = right * corner.x + up * corner.y;
            std::copy_n(source, source_.stride, words);
            place(at + outwards * size, normal == Vec3f(0) ? outwards + 0.6f * to_eye(at) : normal, words);
            words += source_.stride;
        }
    }

    void write_ribbon(const Line& line, float* words) const {
        const auto ends = visible_part(line);
        const Vec2f run = (on_screen(ends[1].position) - on_screen(ends[0].position)) * Vec2f(1, -1);
        const Vec2f along = (length(run) > 1e-6f ? normalize(run) : Vec2f(1, 0)) * float(pen_.line_width / 2),
                    across(-along.y, along.x);
        const float *first = row(line[0]), *second = row(line[1]);
        for (const auto& [end, offset] : {std::pair(ends[0], -along + across),
                                          {ends[0], -along - across},
                                          {ends[1], along - across},
                                          {ends[1], along + across}}) {
            for (int i = 0; i < source_.stride; ++i) words[i] = glm::mix(first[i], second[i], end.share);
            Vec3f at = end.position + Vec3f(offset * pixel_at(end.position), 0);
            if (strokes_.on_faces) {
                const float room = (-at.z - float(view_.near)) / 2;
                at += to_eye(at) * std::min(lift_off_faces * float(pen_.line_width) * pixel_at(at), room);
            }
            place(at, seen_normal({words[4], words[5], words[6]}, at), words);
            words += source_.stride;
        }
    }

    const Strokes& strokes_;
    const StageMeshes& meshes_;
    const StageMesh source_;
    const size_t first_line_, line_count_;  // As the triangle layer counts.
    const View& view_;
    const Pen& pen_;
    const glm::mat4 to_camera_;
    const Mat3d normals_to_camera_;
    const float scale_, lone_radius_, pixel_;
    const Vec2f principal_point_;
    std::vector<uint32_t> points_, lines_;
    size_t sides_ = 4;
};

}  // namespace

void draw_strokes(Stage& stage, View view, const Pen& pen) {
    erase_strokes(stage);
    if (stage.parts.strokes.empty()) return;
    // A wide lens sees beyond a pinhole's picture.
    if (view.is_distorted() || has_real_lens(view)) view.width *= 2, view.height *= 2, view.half_height *= 2;
    if (pen.previews_fibres) draw_ribbons(stage, view);
    const size_t fixed_meshes = stage.meshes.meshes.size();
    std::vector<Stroker> strokers;
    std::vector<size_t> instances;
    uint64_t total = 0;
    for (size_t i = 0; i < stage.fixed_instances; ++i) {
        const auto strokes = stage.parts.strokes.find(stage.instances[i].mesh);
        if (strokes == stage.parts.strokes.end()) continue;
        total += strokes->second.points.size() + strokes->second.lines.size();
        strokers.emplace_back(stage, stage.instances[i], view, pen);
        instances.push_back(i);
    }
    if (total > limits::strokes)
        throw Error(
            fmt::format("there are {} points and lines to draw; the limit is {}", total, limits::strokes));

    std::vector<Marks> sets;
    for (Stroker& stroker : strokers) stroker.offer(sets);
    choose_marks(sets, view);
    for (Stroker& stroker : strokers) stroker.reserve(stage.meshes, total);
    stage.meshes.allocate(fixed_meshes);
    parallel_for(strokers.size(),
                 [&](size_t i) { strokers[i].write(stage.meshes, stage.meshes.meshes[fixed_meshes + i]); });
    for (size_t i = 0; i < strokers.size(); ++i) {
        if (stage.meshes.meshes[fixed_meshes + i].triangle_count == 0) continue;
        add_strokes(stage, instances[i], fixed_meshes + i,
                    stage.materials.of_mesh[stage.instances[instances[i]].mesh]);
    }
}

}  // namespace halation
